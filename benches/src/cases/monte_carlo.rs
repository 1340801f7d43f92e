//! Whole experiments on the coin-flip constructions: generation, learning, hindsight and summary.

use de_bench::{Entry, Experiment};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Bench, Build, Case, Failure, Run};

const ROUNDS: usize = 8192;
const DAYS: usize = 16;
const RATE: f64 = 0.05;

/// One of the three constructions, at one size.
#[derive(Clone, Copy)]
struct Simulation {
    game: &'static str,
    experts: usize,
    trials: usize,
}

impl Simulation {
    /// The nights, and the experts that leave in each.
    fn nights(self) -> (usize, usize) {
        match self.game {
            "coins" => (0, 0),
            "unknown-order" => (DAYS - 1, 1),
            _ => (DAYS, 2),
        }
    }

    /// The losses of living experts in all the trials.
    fn cells(self) -> usize {
        let living = (0..DAYS).map(|day| self.experts - day * self.nights().1);
        living.sum::<usize>() * (ROUNDS / DAYS) * self.trials
    }

    fn ours(self, pool: &ThreadPool) -> Result<Run, Failure> {
        let (rule, deaths) = match self.nights() {
            (nights, 2) => ("hpk", Entry::new(self.game).with("deaths", 2 * nights)),
            (nights, _) => ("hpu", Entry::new(self.game).with("nights", nights)),
        };
        let experiment = Experiment::new([rule], [deaths], self.trials as u64)
            .with("experts", self.experts)
            .with("rounds", ROUNDS)
            .with("rate", RATE);
        Run::of(|| Ok(vec![pool.install(|| experiment.run())?.rows[0].regret.mean]))
    }

    fn against_c(self, bench: &mut Bench, case: Case, factors: &str) -> Result<(), Failure> {
        let case = case.per(self.cells(), "ns/cell");
        let Some(program) = bench.c(&case, "monte_carlo", Build::Plain)? else { return Ok(()) };
        let Self { game, experts, trials } = self;
        let line =
            format!("{game} {factors} {experts} {ROUNDS} {} {RATE} {trials}", self.nights().0);
        let (arguments, pool) = (Vec::from_iter(line.split(' ')), pool(1)?);
        bench.compare(case, || self.ours(&pool), || program.run(&arguments))
    }
}

fn pool(threads: usize) -> Result<ThreadPool, Failure> {
    Ok(ThreadPoolBuilder::new().num_threads(threads).build()?)
}

pub(super) fn one_thread(bench: &mut Bench) -> Result<(), Failure> {
    for game in ["coins", "unknown-order", "known-order"] {
        for (experts, trials) in [(64, 16), (1024, 1)] {
            let case = Case::new(format!("Monte Carlo, {game}, K = {experts} / plain C"));
            Simulation { game, experts, trials }.against_c(bench, case.target(20.0), "exp")?;
        }
    }
    // How much of the lead is only that the baseline calls `exp` on losses of 0 and 1.
    let case = Case::new("Monte Carlo, unknown-order, K = 64 / plain C with a table for exp");
    Simulation { game: "unknown-order", experts: 64, trials: 16 }.against_c(bench, case, "table")
}

pub(super) fn two_threads(bench: &mut Bench) -> Result<(), Failure> {
    let simulation = Simulation { game: "unknown-order", experts: 64, trials: 400 };
    let case = Case::new("Monte Carlo on two threads / one thread")
        .per(simulation.cells(), "ns/cell")
        .target(1.8);
    let (one, two) = (pool(1)?, pool(2)?);
    bench.compare(case, || simulation.ours(&two), || simulation.ours(&one))
}
