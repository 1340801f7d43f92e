//! `dying-experts run`: one rule on a table of losses.

mod attendance;
mod plan;
mod plots;
mod refusal;
mod report;
mod session;
mod summary;
mod weights;

use std::path::PathBuf;

use de_core::{Rate, Rule};

use crate::error::Result;
use crate::output;
use crate::table::{ReadOptions, Table};
use plan::Plan;
use session::Session;

/// Play a rule on a table of losses, and report its regret
///
/// The table has a column of labels, then one column for each expert. An empty cell means that
/// the expert is not available in that round.
#[derive(clap::Args)]
#[command(after_help = after_help())]
pub(crate) struct Args {
    /// The table, or - for standard input
    #[arg(value_name = "LOSSES.csv")]
    losses: PathBuf,

    /// One of the rules listed below
    #[arg(long, default_value_t)]
    rule: Rule,

    /// A fixed learning rate [default: tuned to the table's size, for rules that have one]
    #[arg(long, value_name = "X", value_parser = rate, allow_negative_numbers = true)]
    eta: Option<Rate>,

    /// Equal the rule run over all orderings, at more than O(K) a round
    #[arg(long)]
    exact: bool,

    /// Experts that will leave together. Repeat it in the order of the nights; the rest must stay
    #[arg(long, value_name = "A,B")]
    night: Vec<String>,

    /// Experts predicted to leave before those of the next --tier. The prediction may be wrong
    #[arg(long, value_name = "A,B", conflicts_with = "night")]
    tier: Vec<String>,

    /// Write the weights played in each round, before its losses were seen
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,

    /// Draw weights.png and regret.png in this folder
    #[arg(long, value_name = "DIR")]
    plot: Option<PathBuf>,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: ReadOptions,
}

fn rate(text: &str) -> Result<Rate, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Rate::new(text.parse()?)?)
}

fn after_help() -> String {
    let rules = Rule::all().iter().map(|rule| format!("  {rule:<22} {}\n", rule.summary()));
    format!(
        "Rules:\n{}
Examples:
  dying-experts run losses.csv
  dying-experts run losses.csv --rule hpu --eta 0.1 --weights weights.csv --plot plots
  dying-experts run losses.csv --rule hpk --night alder --night birch,cedar --json",
        rules.collect::<String>()
    )
}

pub(crate) fn execute(args: &Args) -> Result<()> {
    let pictures = args.plot.iter().flat_map(|folder| plots::paths(folder));
    output::check_distinct([&args.losses], pictures.chain(args.weights.clone()))?;
    let table = Table::open(&args.losses, &args.reading)?;
    let plan = Plan::new(args, &table)?;
    let summary = table.read(&plan.layout, || Session::new(&plan), Session::feed)?.finish()?;
    if args.json { output::print_json(&summary) } else { output::print(report::Report(&summary)) }
}
