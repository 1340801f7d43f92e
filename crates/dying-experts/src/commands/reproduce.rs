//! `dying-experts reproduce`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use de_bench::{CATALOGUE, Claim, Effort, Exhibit};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::experiments::{ClaimsFile, Threads, compare_table, draw, progress_bar, write_table};
use crate::output;

/// Make the catalogue of figures, and test what each is claimed to show
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dying-experts reproduce --out figures
  dying-experts reproduce --only minimax --quick
  dying-experts reproduce --check

It exits with 1 if a claim fails, or if --check finds a difference.")]
pub(crate) struct Args {
    /// The folder for NAME.png, NAME.csv and claims.json
    #[arg(long, value_name = "DIR", default_value = "docs/figures")]
    out: PathBuf,
    /// Make only these figures
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(CATALOGUE.iter().map(|exhibit| exhibit.name)))]
    only: Vec<String>,
    /// Play smaller games, with wider tolerances. If DIR holds full figures, use DIR/quick
    #[arg(long)]
    quick: bool,
    /// Compare fresh tables with those in DIR, and write nothing
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    threads: Threads,
}

/// What came of one figure.
struct Outcome {
    name: &'static str,
    claims: Vec<Claim>,
    /// How its table differs from the stored one.
    difference: Option<String>,
}

pub(crate) fn execute(args: &Args) -> Result<()> {
    args.threads.start()?;
    let effort = if args.quick { Effort::Quick } else { Effort::Full };
    let mut folder = args.out.clone();
    if args.quick && ClaimsFile::has_full_figures(&folder) {
        folder.push("quick");
    }
    if !args.check {
        output::create_dir(&folder)?;
    }

    let wanted = |exhibit: &&Exhibit| {
        args.only.is_empty() || args.only.iter().any(|name| name == exhibit.name)
    };
    let (timed, untimed): (Vec<&Exhibit>, Vec<_>) =
        CATALOGUE.iter().filter(wanted).partition(|exhibit| exhibit.timed);
    let bar = progress_bar(0, (timed.len() + untimed.len()) as u64, "figures");
    let make =
        |exhibit: &&Exhibit| make(exhibit, effort, &folder, args.check).inspect(|_| bar.inc(1));
    // A figure of times has the machine to itself.
    let mut outcomes: Vec<Outcome> = timed.iter().map(make).collect::<Result<_>>()?;
    outcomes.extend(untimed.par_iter().with_max_len(1).map(make).collect::<Result<Vec<_>>>()?);
    outcomes
        .sort_by_key(|outcome| CATALOGUE.iter().position(|exhibit| exhibit.name == outcome.name));
    drop(bar);

    if !args.check {
        let mut file = ClaimsFile::read(&folder);
        outcomes.iter().for_each(|outcome| file.replace(outcome.name, &outcome.claims, effort));
        file.write(&folder)?;
    }
    output::print(report(&outcomes))?;
    let claims = outcomes.iter().flat_map(|outcome| &outcome.claims);
    let (stated, failed) = (claims.clone().count(), claims.filter(|claim| !claim.holds).count());
    let differing = outcomes.iter().filter(|outcome| outcome.difference.is_some()).count();
    let folder = folder.display();
    match (failed, differing, args.check) {
        (0, 0, true) => output::print(format_args!(
            "All {stated} claims hold, and the tables in {folder} agree"
        )),
        (0, 0, false) => {
            output::print(format_args!("All {stated} claims hold. The figures are in {folder}"))
        }
        (0, ..) => Err(Error::failed(format_args!(
            "{differing} of the tables in {folder} differ from this run"
        ))),
        _ => Err(Error::failed(format_args!("{failed} of {stated} claims do not hold"))),
    }
}

fn make(exhibit: &Exhibit, effort: Effort, folder: &Path, check: bool) -> Result<Outcome> {
    let name = exhibit.name;
    let evidence =
        (exhibit.make)(effort).map_err(|error| Error::failed(format_args!("{name}: {error}")))?;
    let (table, mut difference) = (folder.join(format!("{name}.csv")), None);
    if !check {
        write_table(&evidence.figure, &table)?;
        output::write_file(&table.with_extension("png"), &draw(&evidence.figure)?)?;
    } else if !exhibit.timed {
        difference = compare_table(&evidence.figure, &table).err();
    }
    Ok(Outcome { name, claims: evidence.claims, difference })
}

fn report(outcomes: &[Outcome]) -> String {
    let mut report = String::new();
    for Outcome { name, claims, difference } in outcomes {
        let _ = writeln!(report, "{name}");
        for Claim { claim, measured, holds } in claims {
            let verdict = if *holds { "holds" } else { "FAILS" };
            let tiny = *measured != 0.0 && measured.abs() < 1e-3;
            let measured = if tiny { format!("{measured:.1e}") } else { format!("{measured:.3}") };
            let _ = writeln!(report, "  {verdict}  {claim}: {measured}");
        }
        if let Some(difference) = difference {
            let _ = writeln!(report, "  DIFFERS  {difference}");
        }
    }
    report + "\n"
}
