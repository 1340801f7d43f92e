//! `dying-experts merge`.

use std::path::PathBuf;

use crate::error::Result;
use crate::experiments::publish;

/// Put the shards of an experiment together, with the digits of a single run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dying-experts merge shards --out results")]
pub(crate) struct Args {
    /// Folders that `simulate --shard` wrote to; one may hold several shards
    #[arg(required = true, value_name = "SHARD_DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the tables and figures
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(args: &Args) -> Result<()> {
    publish(&de_bench::merge(&args.shards)?, &args.out, args.json)
}
