//! The result of a run, for people.

use std::fmt::{Display, Formatter, Result};

use super::summary::Summary;
use crate::output::{count, list, number, printable, table};

/// The experts that are listed. `--json` has them all.
pub(super) const MOST_LISTED: usize = 12;

pub(super) struct Report<'a>(pub(super) &'a Summary<'a>);

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.setting(f)?;
        writeln!(f)?;
        self.regrets(f)?;
        self.standings(f)
    }
}

impl Report<'_> {
    fn setting(&self, f: &mut Formatter) -> Result {
        let Summary {
            rule, rate, tuned_to_rows, rounds, experts, nights, only_exits, span, ..
        } = self.0;
        let [first, last] = span.each_ref().map(|label| printable(label));
        let changes = match (only_exits, nights) {
            (true, 0) => "nobody leaves",
            (true, _) => "experts only leave",
            (false, _) => "experts also join or return",
        };
        let (rounds, experts) = (count(*rounds, "round"), count(*experts as u64, "expert"));
        writeln!(f, "Table  {rounds}, from {first} to {last}")?;
        writeln!(f, "       {experts}, {}: {changes}", count(*nights as u64, "night"))?;
        writeln!(f, "Rule   {rule}: {}", rule.summary())?;
        match (rate, tuned_to_rows.map(|rows| count(rows, "row"))) {
            (Some(rate), Some(rows)) => {
                writeln!(f, "Rate   {rate}; the rule is tuned to the file's {rows}")
            }
            (Some(rate), None) => writeln!(f, "Rate   {rate}"),
            (None, _) => Ok(()),
        }
    }

    fn regrets(&self, f: &mut Formatter) -> Result {
        let summary = self.0;
        let estimate = |remark| if summary.best_ordering_exact { "" } else { remark };
        for (name, value, remark) in [
            ("Learner's loss", Some(summary.learner_loss), ""),
            (
                "Best ordering's loss",
                summary.best_ordering_loss,
                estimate("an estimate: the best may lose less"),
            ),
            ("Ranking regret", summary.ranking_regret, estimate("an estimate: it may be more")),
            (
                "Classical regret",
                summary.classical_regret,
                "to the best expert that was never absent",
            ),
            (
                "Regret to an expert",
                Some(summary.expert_regret),
                "the largest, over that expert's own rounds",
            ),
        ] {
            if let Some(value) = value {
                writeln!(
                    f,
                    "{}",
                    format!("{name:<20}  {:>12}  {remark}", number(value)).trim_end()
                )?;
            }
        }
        write!(f, "\nGuarantee      ")?;
        match (summary.regret_bound, summary.expert_regret_bound) {
            (Some(bound), _) => writeln!(f, "the ranking regret is at most {}", number(bound)),
            (None, Some(bound)) => writeln!(
                f,
                "the regret to each expert is at most {}; none covers the ranking regret",
                number(bound)
            ),
            (None, None) => writeln!(f, "{} has none for this table", summary.rule),
        }?;
        let Some(order) = &summary.best_ordering else {
            return writeln!(
                f,
                "Best ordering  not found: too many different sets of experts were present"
            );
        };
        writeln!(f, "Best ordering  {}", list(order, MOST_LISTED))
    }

    fn standings(&self, f: &mut Formatter) -> Result {
        let Summary { standings, experts, .. } = self.0;
        let rows = standings.iter().map(|standing| {
            vec![
                printable(standing.name),
                standing.weight.map_or("absent".to_owned(), |weight| format!("{weight:.4}")),
                standing.rounds.to_string(),
                number(standing.loss / standing.rounds as f64),
                number(standing.regret),
            ]
        });
        table(f, &["<Expert", "next weight", "rounds", "mean loss", "regret to it"], rows)?;
        if *experts > standings.len() {
            writeln!(f, "and {} more, which --json lists", experts - standings.len())?;
        }
        Ok(())
    }
}
