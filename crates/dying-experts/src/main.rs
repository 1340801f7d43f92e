//! Online learning and forecast combination when experts leave, sleep or join.

mod commands;
mod error;
mod experiments;
mod output;
mod table;

use std::process::ExitCode;

use clap::Parser;

/// Online learning and forecast combination when experts leave, sleep or join.
#[derive(Parser)]
#[command(name = "dying-experts", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
Examples:
  dying-experts run losses.csv --plot plots
  dying-experts combine forecasts.csv --target sales --output combined.csv
  dying-experts simulate experiment.toml --out results
  dying-experts reproduce --out figures

Exit status: 0 on success, 2 for bad input or usage, 1 for anything else.";

fn main() -> ExitCode {
    match Cli::parse().command.execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::notice(format_args!("error: {error}"));
            error.exit_code()
        }
    }
}
