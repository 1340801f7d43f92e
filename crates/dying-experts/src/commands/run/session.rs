//! Turns rows into the moves of a game.

use std::ops::Range;

use de_core::{Game, Learner, Move, Rate};

use super::attendance::Attendance;
use super::plan::Plan;
use super::plots::Plots;
use super::summary::Summary;
use super::weights::WeightsFile;
use crate::error::Result;
use crate::output::notice;
use crate::table::{Block, Row, quoted};

pub(super) struct Session<'a> {
    plan: &'a Plan<'a>,
    attendance: Attendance,
    /// It starts at the first row in which anybody is present.
    game: Option<Game>,
    first_rate: Option<Rate>,
    /// The first label and the latest.
    span: Option<[String; 2]>,
    empty_rows: u64,
    weights_file: Option<WeightsFile>,
    plots: Option<Plots>,
    losses: Vec<f64>,
    weights: Vec<f64>,
}

impl<'a> Session<'a> {
    pub(super) fn new(plan: &'a Plan) -> Result<Self> {
        let (args, slots) = (plan.args, plan.layout.numbers.len());
        Ok(Self {
            plan,
            attendance: Attendance::new(slots),
            game: None,
            first_rate: None,
            span: None,
            empty_rows: 0,
            // First, as the weights may go into the folder that this makes.
            plots: args.plot.as_deref().map(|folder| Plots::create(folder, slots)).transpose()?,
            weights_file: args
                .weights
                .as_deref()
                .map(|path| WeightsFile::create(path, plan))
                .transpose()?,
            losses: Vec::new(),
            weights: Vec::new(),
        })
    }

    pub(super) fn feed(&mut self, block: &Block) -> Result<()> {
        let span = self.span.get_or_insert_with(|| [block.row(0).label().into(), String::new()]);
        block.row(block.len() - 1).label().clone_into(&mut span[1]);

        // Rows with the same experts are played together, unless each one's weights are wanted.
        let is_watched = self.weights_file.is_some() || self.plots.is_some();
        let mut start = 0;
        for (index, row) in block.rows().enumerate() {
            if self.game.is_none() || !self.attendance.fits(row.numbers()) {
                self.play(block, start..index)?;
                start = index;
                if row.numbers().iter().all(|loss| loss.is_nan()) {
                    self.skip(row)?;
                    start += 1;
                    continue;
                }
                self.turn_over(row)?;
            }
            if is_watched {
                self.play_watched(block, index)?;
                start += 1;
            }
        }
        self.play(block, start..block.len())
    }

    fn skip(&mut self, row: Row) -> Result<()> {
        self.empty_rows += 1;
        self.weights_file.as_mut().map_or(Ok(()), |file| file.write(row.label(), &[], &[]))
    }

    fn turn_over(&mut self, row: Row) -> Result<()> {
        let played = self.game.as_ref().map_or(0, |game| game.view().rounds());
        self.attendance.update(row.numbers(), played);
        self.weights.resize(self.attendance.present().len(), 0.0);
        if let Some(game) = &mut self.game {
            let changed = game.apply(Move::Present(self.attendance.present()));
            return changed
                .map_err(|refusal| self.plan.explain(refusal, &self.attendance, row.line()));
        }
        let game = self.game.insert(self.plan.game(&self.attendance, row.line())?);
        self.first_rate = game.players()[0].learner().rate();
        Ok(())
    }

    /// Plays rows in all of which the same experts are present.
    fn play(&mut self, block: &Block, rows: Range<usize>) -> Result<()> {
        let Some(game) = self.game.as_mut().filter(|_| !rows.is_empty()) else { return Ok(()) };
        let losses = self.attendance.gather(block.numbers(rows.clone()), &mut self.losses);
        let before = game.view().rounds();
        game.apply(Move::Losses(losses)).map_err(|refusal| {
            let accepted = (game.view().rounds() - before) as usize;
            self.plan.explain(refusal, &self.attendance, block.row(rows.start + accepted).line())
        })
    }

    fn play_watched(&mut self, block: &Block, index: usize) -> Result<()> {
        self.game.iter().for_each(|game| game.view().weights_into(&mut self.weights));
        self.play(block, index..index + 1)?;
        let row = block.row(index);
        if let (Some(plots), Some(game)) = (&mut self.plots, &self.game) {
            plots.record(row, game, &self.weights);
        }
        let slots = self.attendance.present_slots();
        self.weights_file
            .as_mut()
            .map_or(Ok(()), |file| file.write(row.label(), slots, &self.weights))
    }

    /// Completes the files, and sums up.
    pub(super) fn finish(mut self) -> Result<Summary<'a>> {
        let (plan, name) = (self.plan, self.plan.table.name());
        let (Some(game), Some(span)) = (&self.game, self.span) else {
            return Err(plan.table.error("no expert has a loss in any row"));
        };
        if self.empty_rows > 0 {
            let count = self.empty_rows;
            notice(format_args!(
                "note: {name}: rows with nobody present are not rounds; there are {count}"
            ));
        }
        if let Some(slot) = self.attendance.unseen().next() {
            let (count, first) = (self.attendance.unseen().count(), quoted(plan.name(slot)));
            notice(format_args!(
                "note: {name}: empty columns, such as {first}, are not experts; there are {count}"
            ));
        }
        let names: Vec<&str> =
            self.attendance.slots().iter().map(|&slot| plan.name(slot)).collect();
        if let Some(plots) = self.plots {
            plots.finish(plan, game, &names)?;
        }
        if let Some(file) = self.weights_file {
            file.commit()?;
        }
        let rounds = self.attendance.settle(game.view().rounds());
        let rate = self.first_rate.filter(|_| plan.args.rule.takes_rate());
        Ok(Summary {
            empty_rows: self.empty_rows,
            span,
            rate: rate.map(Rate::get),
            ..Summary::new(plan, game, &names, rounds)
        })
    }
}
