//! Who leaves, and when.

use de_core::{Expert, Move, Source, View};
use rand::seq::index;

use super::calendar::{Calendar, Step};
use crate::{Deal, Dimensions, MAX_ROUNDS, ParameterError, Parameters, Stream, Value};

/// How a night picks those who leave. Ties go to the lower number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leavers {
    /// In an order drawn before the game.
    Random,
    /// Those with the least loss so far.
    Leader,
    /// Those with the most loss so far.
    Laggard,
    /// Those on whom the learner is about to bet most.
    Favourite,
}

/// A game's size and its deaths, apart from its losses.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    dimensions: Dimensions,
    deaths: Deaths,
}

#[derive(Clone, Debug, PartialEq)]
enum Deaths {
    Even { leavers: Leavers, per_night: usize },
    Given(Vec<(u64, Vec<Expert>)>),
}

impl Schedule {
    /// Days of equal length, with `per_night` experts leaving after each but the last.
    pub fn even(
        dimensions: Dimensions,
        leavers: Leavers,
        per_night: usize,
    ) -> Result<Self, ParameterError> {
        let most = (dimensions.experts - 1) / dimensions.nights.max(1);
        let rule = format_args!("from 1 to {most}, so that somebody stays");
        ParameterError::unless((1..=most).contains(&per_night), "per_night", per_night, rule)?;
        Ok(Self { dimensions, deaths: Deaths::Even { leavers, per_night } })
    }

    /// Each night as the number of rounds before it and the experts that leave.
    pub fn given(
        experts: usize,
        rounds: u64,
        nights: Vec<(u64, Vec<Expert>)>,
    ) -> Result<Self, ParameterError> {
        Dimensions::new(experts, rounds, 0)?;
        let (mut gone, mut living, mut last) = (vec![false; experts], experts, 0);
        for (round, leavers) in &nights {
            let night = format_args!("a list with the night {round}: {leavers:?}");
            let rule = format_args!("in ascending order of rounds, from 1 to {}", rounds - 1);
            ParameterError::unless(last < *round && *round < rounds, "schedule", night, rule)?;
            let leaves = |&expert: &Expert| {
                gone.get_mut(expert).is_some_and(|gone| !std::mem::replace(gone, true))
            };
            let possible = (1..living).contains(&leavers.len()) && leavers.iter().all(leaves);
            let rule = format_args!(
                "made of experts from 0 to {} that leave once, and not all of them",
                experts - 1
            );
            ParameterError::unless(possible, "schedule", night, rule)?;
            (living, last) = (living - leavers.len(), *round);
        }
        Ok(Self {
            dimensions: Dimensions::new(experts, rounds, nights.len())?,
            deaths: Deaths::Given(nights),
        })
    }

    /// Reads `experts` and `rounds`, and either `schedule`, or `nights`, `per_night` and `leavers`.
    pub fn read(parameters: &Parameters, default: Leavers) -> Result<Self, ParameterError> {
        let rule = "a list of nights [round, expert, ...], such as [[100, 0], [250, 3, 4]]";
        if let Some(nights) = parameters.read("schedule", rule, nights_from)? {
            return Self::given(parameters.experts()?, parameters.rounds()?, nights);
        }
        let choices = [
            ("random", Leavers::Random),
            ("leader", Leavers::Leader),
            ("laggard", Leavers::Laggard),
            ("favourite", Leavers::Favourite),
        ];
        let leavers = parameters.choice("leavers", &choices)?.unwrap_or(default);
        let per_night = parameters.count("per_night")?.unwrap_or(1);
        Self::even(Dimensions::read(parameters)?, leavers, per_night)
    }

    pub(crate) fn dimensions(&self) -> Dimensions {
        self.dimensions
    }

    pub(crate) fn is_oblivious(&self) -> bool {
        !matches!(self.deaths, Deaths::Even { leavers: Leavers::Favourite, .. })
    }

    /// A game with these deaths, whose days `daylight` fills.
    pub(crate) fn deal(&self, mut stream: Stream, daylight: impl Daylight + 'static) -> Deal {
        let Dimensions { experts, rounds, nights } = self.dimensions;
        let even = || Calendar::even(self.dimensions);
        let (calendar, choice) = match self.deaths {
            Deaths::Given(ref nights) => (
                Calendar::with_nights_after(nights.iter().map(|night| night.0), rounds),
                Choice::Settled(nights.iter().map(|night| night.1.clone()).collect()),
            ),
            Deaths::Even { leavers, per_night } if leavers == Leavers::Random || nights == 0 => {
                let order = index::sample(&mut stream, experts, nights * per_night).into_vec();
                (even(), Choice::Settled(order.chunks(per_night).map(<[_]>::to_vec).collect()))
            }
            Deaths::Even { leavers, per_night } => (
                even(),
                Choice::Ranked(Ranking {
                    leavers,
                    per_night,
                    merits: Vec::new(),
                    chosen: Vec::new(),
                }),
            ),
        };
        let order = if let Choice::Settled(order) = &choice { Some(order.clone()) } else { None };
        Deal { source: Box::new(Scheduled { calendar, choice, daylight }), order }
    }
}

fn nights_from(value: &Value) -> Option<Vec<(u64, Vec<Expert>)>> {
    let night = |night: &Value| {
        let Value::List(night) = night else { return None };
        let mut numbers = night.iter().map(|number| number.whole(&(0..=MAX_ROUNDS)));
        Some((
            numbers.next()??,
            numbers.map(|expert| expert?.try_into().ok()).collect::<Option<_>>()?,
        ))
    };
    let Value::List(nights) = value else { return None };
    nights.iter().map(night).collect()
}

/// The losses of a game, apart from its deaths.
pub(crate) trait Daylight {
    /// From one to `left` rounds of the given day.
    fn rounds(&mut self, view: &View<'_>, day: usize, left: u64) -> Move<'_>;
}

struct Scheduled<D> {
    calendar: Calendar,
    choice: Choice,
    daylight: D,
}

enum Choice {
    Settled(Vec<Vec<Expert>>),
    Ranked(Ranking),
}

impl<D: Daylight> Source for Scheduled<D> {
    fn next_move(&mut self, view: &View<'_>) -> Option<Move<'_>> {
        Some(match (self.calendar.step(view)?, &mut self.choice) {
            (Step::Day { day, left, .. }, _) => self.daylight.rounds(view, day, left),
            (Step::Night(night), Choice::Settled(order)) => Move::Retire(&order[night]),
            (Step::Night(_), Choice::Ranked(ranking)) => Move::Retire(ranking.choose(view)),
        })
    }
}

/// The learner's weights on a coarse scale, so that rounding does not decide among equals.
pub(crate) fn favour_into(view: &View<'_>, favour: &mut [f64]) {
    view.weights_into(favour);
    favour.iter_mut().for_each(|weight| *weight = (*weight * (1_u64 << 32) as f64).round());
}

struct Ranking {
    leavers: Leavers,
    per_night: usize,
    merits: Vec<f64>,
    chosen: Vec<Expert>,
}

impl Ranking {
    /// The present experts of greatest merit.
    fn choose(&mut self, view: &View<'_>) -> &[Expert] {
        let Self { leavers, per_night, merits, chosen } = self;
        merits.clear();
        merits.extend(
            view.totals().map(|total| if *leavers == Leavers::Leader { -total } else { total }),
        );
        if *leavers == Leavers::Favourite {
            favour_into(view, merits);
        }
        chosen.clear();
        chosen.extend(0..merits.len());
        chosen.select_nth_unstable_by(*per_night, |&a, &b| {
            merits[b].total_cmp(&merits[a]).then(a.cmp(&b))
        });
        chosen.truncate(*per_night);
        chosen.iter_mut().for_each(|slot| *slot = view.present()[*slot]);
        chosen
    }
}
