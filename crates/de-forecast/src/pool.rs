//! Rows as the caller gives them, and as the rules see them.

use fearless_simd::Simd;

use crate::passes::{extremes, greater, lesser, mean, weighted_sum, widened};
use crate::team::Team;
use crate::{Error, Expert, Loss};

/// The experts' forecasts of one outcome.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// What is forecast, such as a region.
    pub series: &'a str,
    /// Who forecasts it. Ascending order is the fastest.
    pub experts: &'a [Expert],
    /// One for each of them. An expert whose value is NaN or infinite is absent from the row.
    pub values: &'a [f64],
}

impl<'a> Row<'a> {
    /// A row of the series without a name.
    pub fn new(experts: &'a [Expert], values: &'a [f64]) -> Self {
        Self { series: "", experts, values }
    }
}

/// A row's finite values, in ascending order of expert. No rule is given an empty one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    pub(crate) team: Team,
    pub(crate) values: Vec<f64>,
    pub(crate) least: f64,
    pub(crate) greatest: f64,
}

impl Pool {
    pub(crate) fn ends(&self) -> (f64, f64) {
        (self.least, self.greatest)
    }

    /// The mean under weights of any total. If there is none, all count equally.
    #[inline(always)]
    pub(crate) fn blend(&self, simd: impl Simd, weights: &[f64]) -> f64 {
        self.blend_by(simd, [&self.values, weights], |[_, weight]| weight)
    }

    /// The same for the first of some columns, with each weight made from its place in them all.
    #[inline(always)]
    pub(crate) fn blend_by<const N: usize>(
        &self,
        simd: impl Simd,
        columns: [&[f64]; N],
        weight: impl Fn([f64; N]) -> f64,
    ) -> f64 {
        let (total, weighted) = weighted_sum(simd, columns, weight);
        if total.is_normal() {
            self.confine(weighted / total)
        } else {
            self.mean_of(simd, columns[0])
        }
    }

    #[inline(always)]
    pub(crate) fn mean_of(&self, simd: impl Simd, values: &[f64]) -> f64 {
        self.confine(mean(simd, values))
    }

    /// Rounding must not lead outside the experts' range, least of all when they agree.
    #[inline(always)]
    pub(crate) fn confine(&self, forecast: f64) -> f64 {
        lesser(greater(forecast, self.least), self.greatest)
    }
}

/// Makes pools of rows. It remembers the experts of earlier rows, whom the next most likely has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Intake {
    latest: Team,
    /// The experts of the last untidy row, and the same in order, each with its place in it.
    untidy: Vec<Expert>,
    order: Vec<(Expert, usize)>,
    present: Vec<Expert>,
}

impl Intake {
    /// Checks the row of this number, whose experts must be below `known`, and fills the pool.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        pool: &mut Pool,
        (row, Row { experts, values, .. }): (usize, &Row<'_>),
        known: usize,
        loss: Loss,
    ) -> Result<(), Error> {
        if experts.len() != values.len() {
            return Err(Error::WrongLength { row, experts: experts.len(), values: values.len() });
        }
        pool.values.clear();
        // A pool is used again and again, and must not keep the room of one very long row.
        pool.values.shrink_to(4 * values.len() + 64);
        (pool.least, pool.greatest) = ends(values);
        if !pool.least.is_nan() && self.follows_or_leads(experts, known) {
            pool.values.extend_from_slice(values);
        } else {
            self.sort(row, experts, known)?;
            self.gather(pool, values);
        }
        pool.team.set(&self.latest);
        if !(loss.admits(pool.least) && loss.admits(pool.greatest))
            && let Some(cell) = pool.values.iter().position(|&value| !loss.admits(value))
        {
            let (expert, value) = (pool.team[cell], pool.values[cell]);
            return Err(Error::BadForecast { row, expert, value, loss });
        }
        Ok(())
    }

    /// Whether these are the latest experts, or are fit to be and have become them.
    #[inline(always)]
    fn follows_or_leads(&mut self, experts: &[Expert], known: usize) -> bool {
        *self.latest == *experts
            || is_ascending_below(experts, known)
                .then(|| self.latest = Team::new(experts))
                .is_some()
    }

    #[inline(never)]
    fn sort(&mut self, row: usize, experts: &[Expert], known: usize) -> Result<(), Error> {
        let Self { untidy, order, .. } = self;
        if untidy == experts && order.len() == experts.len() {
            return Ok(());
        }
        untidy.clear();
        order.clear();
        order.extend(experts.iter().copied().zip(0..experts.len()));
        // The stable sort is quick on a few ascending runs, which is what late joiners make.
        order.sort_by_key(|&(expert, _)| expert);
        let sorted = order.iter().map(|&(expert, _)| expert);
        if let Some(expert) = sorted.clone().next_back().filter(|&last| last >= known) {
            return Err(Error::UnknownExpert { row, expert });
        }
        if let Some((expert, _)) = sorted.clone().zip(sorted.skip(1)).find(|(a, b)| a == b) {
            return Err(Error::RepeatedExpert { row, expert });
        }
        untidy.extend(experts);
        Ok(())
    }

    /// Takes the sorted row's finite values, with no branch for random absences to mispredict.
    #[inline(never)]
    fn gather(&mut self, pool: &mut Pool, values: &[f64]) {
        pool.values.resize(values.len(), 0.0);
        self.present.resize(values.len(), 0);
        let (kept, present, mut count) = (&mut pool.values[..], &mut self.present[..], 0);
        for &(expert, place) in &self.order {
            (present[count], kept[count]) = (expert, values[place]);
            count += usize::from(values[place].is_finite());
        }
        pool.values.truncate(count);
        (pool.least, pool.greatest) = ends(&pool.values);
        if *self.latest != present[..count] {
            self.latest = Team::new(&present[..count]);
        }
    }
}

#[inline(always)]
fn ends(values: &[f64]) -> (f64, f64) {
    widened!(simd => extremes(simd, values))
}

pub(crate) fn is_ascending_below(experts: &[Expert], known: usize) -> bool {
    experts.is_sorted_by(|a, b| a < b) && experts.last().is_none_or(|&last| last < known)
}
