//! An experiment checked from end to end, and the playing of its trials.

mod checks;

use std::collections::BTreeMap;

use de_adversary::Value;
use rayon::prelude::*;

pub use self::checks::{MAX_CELLS, MAX_LEARNERS, MAX_REGRETS};
use self::checks::{Readers, check_shape};
use crate::protocols::PROTOCOLS;
use crate::results::{Cell, Layout};
use crate::{
    Contest, Experiment, ExperimentError, Key, Problem, Protocol, Results, RunError, Score, Seat,
    Trial,
};

/// An experiment whose every name and value has been accepted.
pub struct Plan {
    pub(crate) layout: Layout,
    /// One for each cell of the layout.
    contests: Vec<Box<dyn Contest>>,
}

impl Experiment {
    /// Checks the experiment under the protocol that it names.
    pub fn plan(&self) -> Result<Plan, ExperimentError> {
        let names = PROTOCOLS.iter().map(|&(name, _)| name);
        let wanted = self.protocol.as_deref().or(names.clone().next()).unwrap_or_default();
        match PROTOCOLS.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted.trim())) {
            Some((_, protocol)) => self.plan_with(protocol().as_ref()),
            None => {
                Err(Key::Field("protocol".into())
                    .error(Problem::unknown("protocol", wanted, names)))
            }
        }
    }

    /// Checks the experiment under a protocol of the caller's, which may know more learners or adversaries.
    pub fn plan_with(&self, protocol: &dyn Protocol) -> Result<Plan, ExperimentError> {
        let curve = check_shape(self)?;
        let (mut cells, mut contests) = (Vec::new(), Vec::new());
        let mut readers = Readers::new(self);
        for (index, entry) in self.adversaries.iter().enumerate() {
            for point in self.points() {
                let adversary = Seat::new(self, &point, ("adversaries", index), entry);
                let seat = |(index, entry)| Seat::new(self, &point, ("learners", index), entry);
                let learners: Vec<Seat> = self.learners.iter().enumerate().map(seat).collect();
                let contest = protocol.prepare(&adversary, &learners)?;
                readers.note(index, &adversary, &learners);
                cells.push(Cell { adversary: entry.caption(), point, terms: contest.terms() });
                contests.push(contest);
            }
        }
        readers.check_all_read(self)?;
        let experiment = Self { curve: Some(curve), ..self.clone() };
        Ok(Plan { layout: Layout { experiment, cells }, contests })
    }

    /// Checks the experiment and plays all its trials.
    pub fn run(&self) -> Result<Results, RunError> {
        self.plan()?.run()
    }

    /// Every combination of the swept values. The x axis varies fastest, so a line's rows are together.
    fn points(&self) -> Vec<BTreeMap<String, Value>> {
        let mut sweeps: Vec<_> = self.sweep.iter().collect();
        sweeps.sort_by_key(|&(name, _)| Some(name.as_str()) == self.x_axis());
        let mut points = vec![BTreeMap::new()];
        for (name, values) in sweeps {
            let extend = |point: BTreeMap<_, _>| {
                values.iter().map(move |value| {
                    point.clone().into_iter().chain([(name.clone(), value.clone())]).collect()
                })
            };
            points = points.into_iter().flat_map(extend).collect();
        }
        points
    }
}

impl Plan {
    /// Plays every trial on the current rayon pool.
    pub fn run(&self) -> Result<Results, RunError> {
        let games: Vec<u64> = (0..self.layout.games()).collect();
        Ok(self.layout.summarise(&self.play(&games, |_, _| Ok(()))?))
    }

    /// Plays the numbered `games`, tells `finished` of each, and returns their scores in order.
    pub(crate) fn play(
        &self,
        games: &[u64],
        finished: impl Fn(u64, &[Score]) -> Result<(), RunError> + Sync,
    ) -> Result<Vec<Vec<Score>>, RunError> {
        let play = |&game| {
            let scores = self.play_one(game)?;
            finished(game, &scores).map(|()| scores)
        };
        // A sweep's games differ widely in cost, so each may be stolen on its own.
        games.par_iter().with_max_len(1).map(play).collect()
    }

    fn play_one(&self, game: u64) -> Result<Vec<Score>, RunError> {
        let (cell, index) = self.layout.locate(game);
        let checkpoints = self.layout.checkpoints(cell);
        let trial = Trial { seed: self.layout.experiment.seed, index, checkpoints: &checkpoints };
        let failure = |reason| RunError::Trial {
            cell: self.layout.cells[cell].caption(),
            trial: index,
            reason,
        };
        let scores = self.contests[cell].play(&trial).map_err(failure)?;
        if !self.layout.fits(game, &scores) {
            return Err(failure("a score is missing or is not a finite number".into()));
        }
        Ok(scores)
    }
}
