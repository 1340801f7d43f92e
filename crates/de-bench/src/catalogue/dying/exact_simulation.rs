//! Theorems 5.1 and 5.2: HPU and HPK play what Hedge over the listed orderings plays.

use de_adversary::{LossProcess, RandomWalk, stream};
use de_core::{
    Error, Expert, ExplicitHedge, Game, Hedge, Learner, Move, PrintedHpk, Prior, Rate, orderings,
};

use crate::catalogue::claim::largest;
use crate::{Axis, Claim, Effort, Evidence, Figure, Panel, Role, RunError, Series};

const EXPERTS: usize = 7;
const RATE: f64 = 0.3;
const PRINTED: &str = "Algorithm 2 as printed";
/// A distance of 0 has no place on a logarithmic axis.
const RESOLUTION: f64 = 1e-17;

pub(in crate::catalogue) fn make(effort: Effort) -> Result<Evidence, RunError> {
    let (games, rounds) = effort.pick((10, 240), (2, 120));
    let rate = Rate::new(RATE)?;
    let one_by_one: Vec<Vec<Expert>> = (0..EXPERTS - 1).map(|expert| vec![expert]).collect();
    let in_groups = vec![vec![4, 1], vec![6], vec![0, 3], vec![5]];

    let mut panels = Vec::new();
    for (title, nights) in
        [("one death a night", &one_by_one), ("nights of 2, 1 and 2 deaths", &in_groups)]
    {
        let all = ExplicitHedge::new(orderings::all(EXPERTS)?, rate)?;
        let effective = ExplicitHedge::new(orderings::enumerate(EXPERTS, nights)?, rate)?;
        let trial = Comparison { nights, games, rounds };
        let mut series = vec![
            trial.distance("hpu", &Hedge::new(Prior::uniform(EXPERTS)?, rate), &all)?,
            trial.distance(
                "hpk",
                &Hedge::new(Prior::known_order(EXPERTS, nights)?, rate),
                &effective,
            )?,
        ];
        if *nights == one_by_one {
            series.push(trial.distance(PRINTED, &PrintedHpk::new(EXPERTS, rate)?, &effective)?);
        }
        panels.push(Panel::new(
            title,
            Axis::linear("round"),
            Axis::log("largest difference in a weight"),
            series,
        ));
    }

    let worst = |label: &str| {
        let series =
            panels.iter().flat_map(|panel| &panel.series).filter(|series| series.label == label);
        largest(series.flat_map(|series| &series.points).map(|point| point.y))
    };
    let claims = vec![
        Claim::at_most("hpu's distance from Hedge over all orderings", worst("hpu"), 1e-12),
        Claim::at_most(
            "hpk's distance from Hedge over the effective orderings",
            worst("hpk"),
            1e-12,
        ),
        Claim::at_least("the distance of Algorithm 2 as printed", worst(PRINTED), 0.1),
    ];
    let figure = Figure {
        title: "HPU and HPK equal Hedge over orderings; Algorithm 2 as printed does not".to_owned(),
        note: format!(
            "Theorems 5.1 and 5.2 at K = {EXPERTS} and rate {RATE}: the worst of {games} games of random-walk losses."
        ),
        panels,
    };
    Ok(Evidence { figure, claims })
}

struct Comparison<'a> {
    nights: &'a [Vec<Expert>],
    games: u64,
    rounds: usize,
}

impl Comparison<'_> {
    /// Round by round, the largest difference between the two learners' weights in any game.
    fn distance(
        &self,
        name: &str,
        fast: &(impl Learner + Clone + 'static),
        explicit: &ExplicitHedge,
    ) -> Result<Series, Error> {
        let mut distances = vec![RESOLUTION; self.rounds];
        // The game ends before the last night, since one expert alone has nothing to weigh.
        let day = self.rounds.div_ceil(self.nights.len());
        for trial in 0..self.games {
            let mut losses =
                RandomWalk::new(EXPERTS, 0.5, stream(0, trial)).expect("the step is a fraction");
            let mut game = Game::<Box<dyn Learner>>::new(vec![
                Box::new(fast.clone()),
                Box::new(explicit.clone()),
            ])?;
            for (round, distance) in distances.iter_mut().enumerate() {
                if round > 0 && round % day == 0 {
                    game.apply(Move::Retire(&self.nights[round / day - 1]))?;
                }
                let [mut row, reference] = [0, 1].map(|player| game.players()[player].weights());
                *distance = largest(
                    row.iter().zip(reference).map(|(a, b)| (a - b).abs()).chain([*distance]),
                );
                losses.draw(game.view().present(), &mut row);
                game.apply(Move::Losses(&row))?;
            }
        }
        let points = (1..).map(f64::from).zip(distances);
        Ok(Series::new(name, Role::Measured, points).about(name))
    }
}
