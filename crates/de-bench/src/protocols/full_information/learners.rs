//! From a learner's parameters to the learner.

use de_adversary::{Dimensions, Parameters, Stream};
use de_core::{AnyLearner, Expert, Order, Rule};
use rand::seq::{SliceRandom, index};

use crate::AnyError;

/// What a learner may know before a game.
#[derive(Debug)]
pub struct Briefing<'a> {
    /// The experts, rounds and nights.
    pub dimensions: Dimensions,
    /// Who leaves on each night, if the adversary settles that before the game.
    pub order: Option<&'a [Vec<Expert>]>,
    /// The learner's parameters in the experiment.
    pub parameters: &'a Parameters,
    /// Random numbers of this trial that the adversary does not see. All learners get the same.
    pub stream: Stream,
}

/// Reads only the parameters that the rule has a use for, so that any other is refused.
pub(super) fn from_rule(rule: Rule, mut briefing: Briefing<'_>) -> Result<AnyLearner, AnyError> {
    let (mut setting, parameters) = (briefing.dimensions.setting(), briefing.parameters);
    if rule.takes_rate() {
        setting.rate = parameters.rate()?;
    }
    if rule.has_exact_form() {
        setting.exact = parameters.flag("exact")?.unwrap_or(false);
    }
    if rule.uses_order() {
        setting.order = told_order(rule, &mut briefing)?;
    }
    Ok(rule.build(&setting)?)
}

#[derive(Clone, Copy, PartialEq)]
enum Told {
    Nothing,
    Truth,
    Prediction,
}

fn told_order(rule: Rule, briefing: &mut Briefing<'_>) -> Result<Order, AnyError> {
    let misplaced = || briefing.parameters.fraction("misplaced");
    let choices =
        [("unknown", Told::Nothing), ("known", Told::Truth), ("predicted", Told::Prediction)];
    let told = match briefing.parameters.choice("order", &choices)? {
        Some(told) => told,
        None if !rule.needs_order() => Told::Nothing,
        None if misplaced()?.is_some() => Told::Prediction,
        None => Told::Truth,
    };
    if told == Told::Nothing {
        return Ok(Order::Unknown);
    }
    let order = briefing.order.ok_or(
        "it is told the order of leaving, but this adversary picks its leavers during the game",
    )?;
    if told == Told::Truth {
        return Ok(Order::Known(order.to_vec()));
    }
    let (experts, share) = (briefing.dimensions.experts(), misplaced()?.unwrap_or(0.0));
    Ok(Order::Predicted(misplace(order, experts, share, &mut briefing.stream)))
}

/// The order, after a random `share` of the experts have drawn lots for each other's places.
fn misplace(
    order: &[Vec<Expert>],
    experts: usize,
    share: f64,
    stream: &mut Stream,
) -> Vec<Vec<Expert>> {
    let places =
        index::sample(stream, experts, (share * experts as f64).round() as usize).into_vec();
    let mut takers = places.clone();
    takers.shuffle(stream);
    let mut stand_in = Vec::from_iter(0..experts);
    places.into_iter().zip(takers).for_each(|(place, taker)| stand_in[place] = taker);
    let rename = |&expert: &Expert| stand_in.get(expert).copied().unwrap_or(expert);
    order.iter().map(|night| night.iter().map(rename).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stated_share_of_an_order_is_misplaced() {
        let order: Vec<Vec<Expert>> = (0..1000).map(|expert| vec![expert]).collect();
        for (share, expected) in [(0.0, 0..=0), (0.3, 294..=300), (1.0, 994..=1000)] {
            let mut told = misplace(&order, 1000, share, &mut de_adversary::stream(1, 0));
            // A shuffle leaves one place unchanged on average.
            assert!(expected.contains(&told.iter().zip(&order).filter(|(a, b)| a != b).count()));
            told.sort();
            assert_eq!(told, order);
        }
    }
}
