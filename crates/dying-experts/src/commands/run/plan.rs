//! What is settled before the first round: the experts' columns, and what the rule is told.

use de_core::{Expert, Game, Order, Setting};

use super::Args;
use super::attendance::Attendance;
use crate::error::Result;
use crate::output::notice;
use crate::table::{Layout, Table, quoted};

pub(super) struct Plan<'a> {
    pub(super) args: &'a Args,
    pub(super) table: &'a Table,
    /// A *slot* is a position in its numbers. They are sorted by name, so that the order of the
    /// columns changes nothing, not even a tie.
    pub(super) layout: Layout,
    pub(super) horizon: Option<u64>,
    nights: Option<usize>,
    /// The columns of each `--night` or `--tier`.
    groups: Vec<Vec<usize>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(args: &'a Args, table: &'a Table) -> Result<Self> {
        let rule = args.rule;
        let free = table.free_columns(&[]);
        let numbers = Vec::from_iter(table.columns_by_name().filter(|&column| free[column]));
        if numbers.is_empty() {
            return Err(table.error("no column is left for an expert"));
        }
        let (option, lists) = args.order();
        let groups = lists.chunks(1).map(|list| table.find_all(list, option));
        let groups = groups.collect::<Result<Vec<_>>>()?;
        if !groups.is_empty() && !rule.uses_order() {
            notice(format_args!("note: {option} changes nothing, as {rule} uses no order"));
        }
        if args.exact && !rule.has_exact_form() {
            notice(format_args!("note: --exact changes nothing, as {rule} has only one form"));
        }

        let layout = Layout { numbers, ..Layout::default() };
        let is_tuned = rule.takes_rate() && args.eta.is_none() || rule.needs_schedule();
        let horizon = is_tuned.then(|| table.count_rows()).transpose()?;
        let nights = rule.needs_schedule().then(|| count_nights(table, &layout)).transpose()?;
        Ok(Self { args, table, layout, horizon, nights, groups })
    }

    pub(super) fn name(&self, slot: usize) -> &'a str {
        &self.table.columns()[self.layout.numbers[slot]]
    }

    /// The game for those present in the first round, which is on `line`.
    pub(super) fn game(&self, first: &Attendance, line: u64) -> Result<Game> {
        let option = self.args.order().0;
        let expert = |&column: &usize| {
            let name = &*self.table.columns()[column];
            // The first round's experts are numbered in the order of their names.
            first.slots().binary_search_by_key(&name, |&slot| self.name(slot)).map_err(|_| {
                let name = quoted(name);
                let problem = format_args!("{option} names {name}, who is not in the first round");
                self.table.error_at(line, None, problem)
            })
        };
        let groups = self.groups.iter().map(|group| group.iter().map(expert).collect());
        let groups: Vec<Vec<Expert>> = groups.collect::<Result<_>>()?;
        let order = match (groups.is_empty(), self.args.tier.is_empty()) {
            (true, _) => Order::Unknown,
            (false, true) => Order::Known(groups),
            (false, false) => Order::Predicted(groups),
        };
        let setting = Setting {
            horizon: self.horizon,
            nights: self.nights,
            order,
            rate: self.args.eta,
            exact: self.args.exact,
            ..Setting::new(first.present().len())
        };
        let game = self.args.rule.build(&setting).and_then(|learner| Game::new(vec![learner]));
        game.map_err(|refusal| self.explain(refusal, first, line))
    }
}

impl Args {
    /// The option that gives an order of leaving, and its values.
    pub(super) fn order(&self) -> (&'static str, &[String]) {
        if self.tier.is_empty() { ("--night", &self.night) } else { ("--tier", &self.tier) }
    }
}

fn count_nights(table: &Table, layout: &Layout) -> Result<usize> {
    let start = || Ok((Attendance::new(layout.numbers.len()), 0));
    let counted = table.read(layout, start, |(attendance, nights), block| {
        for row in block.rows().map(|row| row.numbers()) {
            if !attendance.fits(row) && !row.iter().all(|loss| loss.is_nan()) {
                *nights += usize::from(attendance.losses(row).any(f64::is_nan));
                attendance.update(row, 0);
            }
        }
        Ok(())
    });
    Ok(counted?.1)
}
