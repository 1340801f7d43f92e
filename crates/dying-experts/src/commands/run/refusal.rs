//! A learner's refusal, told with the table's lines and names and the command's options.

use de_core::{Error as Refusal, Expert, LossRange};

use super::attendance::Attendance;
use super::plan::Plan;
use crate::error::Error;
use crate::table::quoted;

const WRONG_ORDER: &str = "correct --night, or give the order with --tier, which may be wrong";

impl Plan<'_> {
    pub(super) fn explain(&self, refusal: Refusal, attendance: &Attendance, line: u64) -> Error {
        let (rule, (option, order)) = (self.args.rule, self.args.order());
        let name = |expert: Expert| quoted(self.name(attendance.slots()[expert]));
        let at = |expert: Expert, problem: String| {
            let column = self.layout.numbers[attendance.slots()[expert]];
            self.table.error_at(line, Some(column), problem)
        };
        match refusal {
            Refusal::LossOutOfRange { expert, loss, range, .. } => {
                let remedy = if range == LossRange::Unit && LossRange::Any.contains(loss) {
                    "rescale the losses, or use the default rule, which takes any scale"
                } else {
                    "correct it, or declare it a missing value with --missing"
                };
                at(
                    expert,
                    format!("the loss {loss:?} is outside {range}, as {rule} needs; {remedy}"),
                )
            }
            Refusal::UnannouncedExit { leaver } => {
                at(leaver, format!("the expert leaves, but no --night names it; {WRONG_ORDER}"))
            }
            Refusal::AgainstOrder { leaver, stayer } => {
                let stayer = name(stayer);
                at(
                    leaver,
                    format!(
                        "the expert leaves before {stayer}, against the order given; {WRONG_ORDER}"
                    ),
                )
            }
            Refusal::CannotJoin { expert, reason } => {
                let remedy = match (order.is_empty(), self.args.exact) {
                    (false, _) => format!("the default rule without {option}"),
                    (true, true) => "the default rule without --exact".to_owned(),
                    (true, false) => "the default rule".to_owned(),
                };
                at(
                    expert,
                    format!(
                        "the expert joins or returns, but {reason} covers only experts that leave; use {remedy}"
                    ),
                )
            }
            Refusal::RepeatedExpert { expert } => {
                Error::input(format_args!("{option} names {} twice", name(expert)))
            }
            Refusal::LastExpert { .. } => Error::input(format_args!(
                "{option} names every expert; leave out those that stay to the end"
            )),
            Refusal::RuleNeeds { .. } => {
                Error::input(format_args!("{refusal}; give it with --night or --tier"))
            }
            Refusal::RuleRefuses { .. } => Error::input(format_args!(
                "{refusal}; leave out --eta, or choose a rule such as hpu"
            )),
            other => self.table.error_at(line, None, other),
        }
    }
}
