//! `dying-experts simulate`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use de_bench::{Experiment, ExperimentError, Plan, Shard};
use encoding_rs_io::DecodeReaderBytes;

use crate::error::{Error, Result};
use crate::experiments::{RESULT_FILES, Threads, progress_bar, publish};
use crate::output;

const MAX_FILE_BYTES: u64 = 1 << 20;

/// Play an experiment file, and write its tables and figures
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dying-experts simulate experiment.toml --out results
  dying-experts simulate experiment.toml --out shards --shard 2/8

A small experiment file:
  trials = 100
  learners = [\"adahedge\", \"hpu\", \"resetting\"]
  adversaries = [\"unknown-order\"]
  parameters = { experts = 16, nights = 7 }
  sweep = { rounds = [1000, 4000, 16000] }

An interrupted run resumes when the same command is given again.")]
pub(crate) struct Args {
    /// The experiment, in TOML; `-` is standard input
    experiment: PathBuf,
    /// The folder for the tables and figures, or for the shard
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// Play only part I of N, counted from 1, for `merge` to put together
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(args: &Args) -> Result<()> {
    output::check_distinct([&args.experiment], RESULT_FILES.map(|name| args.out.join(name)))?;
    let plan = read_plan(&args.experiment)?;
    args.threads.start()?;
    let mut sitting = plan.sit(&args.out, args.shard.unwrap_or(Shard::WHOLE))?;
    let (played, due) = (sitting.played(), sitting.due());
    if played > 0 {
        output::notice(format_args!("resuming with {played} of {due} trials already played"));
    }
    let bar = progress_bar(played, due, "trials");
    sitting.play(|| bar.inc(1))?;
    drop(bar);

    match args.shard {
        Some(shard) if args.json => {
            output::print_json(&serde_json::json!({ "shard": shard, "trials": due }))
        }
        Some(shard) => output::print(format_args!(
            "Wrote shard {shard}, {due} trials, to {}",
            args.out.display()
        )),
        None => {
            publish(&sitting.results().expect("every trial is played"), &args.out, args.json)?;
            Ok(sitting.discard()?)
        }
    }
}

fn read_plan(path: &Path) -> Result<Plan> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(Error::reading(path))?),
    };
    let mut decoded = DecodeReaderBytes::new(source).take(MAX_FILE_BYTES + 1);
    let text = io::read_to_string(&mut decoded);
    if decoded.limit() == 0 {
        return Err(Error::input(format_args!(
            "{} is over 1 MiB, the limit for an experiment",
            path.display()
        )));
    }
    let text = text.map_err(Error::reading(path))?;
    let refusal = |error: ExperimentError| {
        let line =
            error.key.line_in(&text).map(|line| format!(", line {line}")).unwrap_or_default();
        Error::input(format_args!("{}{line}: {error}", path.display()))
    };
    Experiment::from_toml(&text).and_then(|experiment| experiment.plan()).map_err(refusal)
}
