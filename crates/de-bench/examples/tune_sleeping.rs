//! Chooses the practical parameters of the sleeping figures, by one search for every learner.
//!
//!     cargo run --release -p de-bench --example tune_sleeping [FIGURE]
//!
//! It rewrites `src/catalogue/sleeping/tunings.toml`, for one figure or for all. The file says
//! which games there are and which parameters each learner may tune; its values play no part in the
//! search.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::fmt::Write;

use de_bench::{Entry, Experiment};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/catalogue/sleeping/tunings.toml");
const HEADER: &str = "\
# The games of the sleeping figures, and each learner's practical parameters on them.
# The example `tune_sleeping` chooses the values, from `trials` games that no figure shows.
";

/// The figures use the seed 0.
const SEED: u64 = 1;

const CANDIDATES: [(&str, &[f64]); 6] = [
    ("rate", &[0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0]),
    ("cap", &[2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0]),
    ("exploration", &[0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0]),
    ("warm_up", &[3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0]),
    ("floor", &[0.0, 0.05, 0.2, 0.5]),
    ("caution", &[0.0, 0.001, 0.01, 0.1, 1.0]),
];

/// Starts in the middle of each list, and moves one parameter at a time to its best value until
/// none moves.
fn tune(game: &Experiment, learner: &Entry) -> Result<Entry, Box<dyn Error>> {
    let knobs = || CANDIDATES.iter().filter(|(name, _)| learner.parameters.contains_key(*name));
    let middle = |entry: Entry, (name, values): &(&str, &[f64])| {
        entry.with(name, values[(values.len() - 1) / 2])
    };
    let mut best = knobs().fold(learner.clone(), middle);
    let mut regrets = HashMap::new();
    let key = |entry: &Entry| format!("{:?}", entry.parameters);
    loop {
        let before = best.clone();
        for (name, values) in knobs() {
            let line: Vec<Entry> =
                values.iter().map(|&value| best.clone().with(name, value)).collect();
            let learners: Vec<_> =
                line.iter().filter(|entry| !regrets.contains_key(&key(entry))).cloned().collect();
            if !learners.is_empty() {
                let results =
                    Experiment { learners, seed: SEED, curve: Some(0), ..game.clone() }.run()?;
                let tried = results.experiment.learners.iter().map(key);
                regrets.extend(tried.zip(results.rows.iter().map(|row| row.regret.mean)));
            }
            for entry in line {
                if regrets[&key(&entry)] < regrets[&key(&best)] {
                    best = entry;
                }
            }
        }
        if best == before {
            return Ok(best);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let only = std::env::args().nth(1);
    let figures: BTreeMap<String, Vec<Experiment>> =
        toml::from_str(&std::fs::read_to_string(FILE)?)?;
    if let Some(only) = only.as_ref().filter(|&only| !figures.contains_key(only)) {
        return Err(format!("{only} is not one of {:?}", figures.keys()).into());
    }
    let mut text = HEADER.to_owned();
    for (figure, games) in &figures {
        for game in games {
            writeln!(text, "\n[[{figure}]]")?;
            if let Some(protocol) = &game.protocol {
                writeln!(text, "protocol = {protocol:?}")?;
            }
            let adversaries = toml::Value::try_from(&game.adversaries)?;
            writeln!(text, "trials = {}\nadversaries = {adversaries}\nlearners = [", game.trials)?;
            for learner in &game.learners {
                let wanted = only.as_ref().is_none_or(|only| only == figure);
                let learner = if wanted { tune(game, learner)? } else { learner.clone() };
                writeln!(text, "    {},", toml::Value::try_from(learner)?)?;
            }
            writeln!(text, "]")?;
        }
    }
    Ok(std::fs::write(FILE, text)?)
}
