//! What `simulate`, `merge` and `reproduce` share: de-bench's numbers as tables, pictures and reports.

mod claims;
mod drawing;
mod figure_table;
mod results;

pub(crate) use claims::ClaimsFile;
use de_bench::RunError;
pub(crate) use drawing::draw;
pub(crate) use figure_table::{compare_table, write_table};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub(crate) use results::{RESULT_FILES, publish};

use crate::error::{Error, Result};

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Write { .. } | RunError::Busy { .. } => Self::failed(error),
            _ => Self::input(error),
        }
    }
}

/// The option that sizes the pool of threads.
#[derive(clap::Args)]
pub(crate) struct Threads {
    /// Threads to play on, which changes no digit [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub(crate) fn start(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().map_err(Error::failed)
    }
}

/// A bar on standard error, drawn only on a terminal and cleared when dropped.
pub(crate) fn progress_bar(done: u64, due: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
        .expect("a valid template");
    ProgressBar::new(due)
        .with_style(style)
        .with_position(done)
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}
