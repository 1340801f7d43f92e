//! What `cargo xtask bench` runs.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use benches::{Bench, Failure, cases};
use clap::Parser;

/// Times this project and its baselines side by side. A ratio is the baseline's time over ours.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// Print a JSON list in place of the table
    #[arg(long)]
    json: bool,
    /// A real file of forecasts (date, series, y, experts), or a folder of them, for `combine`
    #[arg(long, value_name = "PATH")]
    data: Vec<PathBuf>,
    /// Run only the cases whose name holds this text
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
}

fn main() -> ExitCode {
    let outcome = run(Options::parse());
    outcome
        .map_err(|failure| eprintln!("error: {failure}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(options: Options) -> Result<(), Failure> {
    let mut bench = Bench::new(options.only, options.data, !options.json)?;
    cases::ALL.iter().try_for_each(|cases| cases(&mut bench))?;
    if options.json {
        writeln!(stdout(), "{}", serde_json::to_string_pretty(bench.rows())?)?;
    }
    Ok(())
}
