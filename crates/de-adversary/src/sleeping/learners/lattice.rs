//! Hedge over all orderings, without listing them.
//!
//! An ordering is a path from the empty set of experts to the full one, which takes in one expert
//! at each step. In a round it pays at one step alone: the one that leads from a set of sleepers
//! to an awake expert. So the K! orderings share K 2^(K-1) steps, and a round touches only those
//! that leave a set of sleepers.

use std::iter::successors;

use de_core::elementwise;

pub(super) const MAX_EXPERTS: usize = 8;

/// A number for each expert.
pub(super) type ByExpert = [f64; MAX_EXPERTS];

/// A bit for each expert.
pub(super) type Set = usize;

#[derive(Clone, Debug)]
pub(super) struct Lattice {
    experts: usize,
    rate: f64,
    /// By set.
    nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
struct Node {
    /// For each step, how far the best way on through it is behind the best way on of all. It is
    /// infinite where there is no step.
    lags: ByExpert,
    /// `exp(-rate * lag)`. A path weighs the product of its steps' factors.
    factors: ByExpert,
    /// The weight of all ways on, which is at least 1.
    onward: f64,
    /// The weight of all ways here, while the weights are taken.
    reach: f64,
    /// What the best way on has lost in the round that is being learned, and otherwise 0.
    lead: f64,
}

impl Lattice {
    pub(super) fn new(experts: usize, rate: f64) -> Self {
        let node = |set: Set| {
            let is_open = std::array::from_fn(|expert| expert < experts && set >> expert & 1 == 0);
            Node {
                lags: is_open.map(|is_open| if is_open { 0.0 } else { f64::INFINITY }),
                factors: is_open.map(f64::from),
                onward: (1..=experts as u32 - set.count_ones()).product::<u32>().into(),
                reach: 0.0,
                lead: 0.0,
            }
        };
        Self { experts, rate, nodes: (0..1 << experts).map(node).collect() }
    }

    pub(super) fn experts(&self) -> usize {
        self.experts
    }

    /// For each expert, the weight of the orderings in which it is the first that is awake.
    pub(super) fn weights(&mut self, asleep: Set) -> ByExpert {
        let (nodes, mut weights) = (&mut self.nodes[..], ByExpert::default());
        subsets(asleep).for_each(|set| nodes[set].reach = f64::from(set == 0));
        for set in subsets(asleep).map(|others| asleep - others) {
            let Node { reach, factors, .. } = nodes[set];
            for (expert, weight) in weights.iter_mut().enumerate().take(self.experts) {
                let (next, flow) = (&mut nodes[set | 1 << expert], reach * factors[expert]);
                next.reach += flow;
                *weight += flow * next.onward;
            }
        }
        std::array::from_fn(|expert| weights[expert] * f64::from(asleep >> expert & 1 == 0))
    }

    /// Takes in a round in which somebody is awake. A sleeper's loss must be 0.
    pub(super) fn learn(&mut self, asleep: Set, losses: &ByExpert) {
        let (nodes, experts) = (&mut self.nodes[..], 0..self.experts);
        for set in subsets(asleep) {
            let mut lead = f64::INFINITY;
            for expert in experts.clone() {
                nodes[set].lags[expert] += losses[expert] + nodes[set | 1 << expert].lead;
                lead = lead.min(nodes[set].lags[expert]);
            }
            let node = &mut nodes[set];
            (node.lead, node.lags) = (lead, node.lags.map(|lag| lag - lead));
            node.factors = node.lags.map(|lag| -self.rate * lag);
            elementwise::exp(&mut node.factors);
        }
        for set in subsets(asleep) {
            let through =
                |expert: usize| nodes[set].factors[expert] * nodes[set | 1 << expert].onward;
            (nodes[set].onward, nodes[set].lead) = (experts.clone().map(through).sum(), 0.0);
        }
    }
}

/// All subsets of a set, each before its own.
fn subsets(set: Set) -> impl Iterator<Item = Set> {
    successors(Some(set), move |subset| Some(subset.checked_sub(1)? & set))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stream;

    #[test]
    fn the_weights_are_those_of_the_listed_orderings() {
        let mut random = stream(1, 0);
        for (experts, rounds) in [(1, 3), (2, 500), (5, 500), (MAX_EXPERTS, 10)] {
            let orderings = de_core::orderings::all(experts).unwrap();
            for rate in [0.02, 3.0, 1e100] {
                let mut lattice = Lattice::new(experts, rate);
                let mut totals = vec![0.0; orderings.len()];
                for _ in 0..rounds {
                    let asleep: Set = random.random_range(0..(1 << experts) - 1);
                    let is_awake = |&expert: &usize| asleep >> expert & 1 == 0;
                    let (mut expected, mut losses) = ([0.0; MAX_EXPERTS], [0.0; MAX_EXPERTS]);
                    // Eighths add up exactly, so both sides see the same ties.
                    for expert in (0..experts).filter(is_awake) {
                        losses[expert] = f64::from(random.random_range(0..=8)) / 8.0;
                    }
                    let least = totals.iter().copied().fold(f64::INFINITY, f64::min);
                    for (ordering, total) in orderings.iter().zip(&mut totals) {
                        let played = ordering.iter().copied().find(is_awake).unwrap();
                        expected[played] += f64::exp(rate * (least - *total));
                        *total += losses[played];
                    }
                    let (found, mass) = (lattice.weights(asleep), expected.iter().sum::<f64>());
                    for expert in 0..MAX_EXPERTS {
                        assert!((found[expert] - expected[expert]).abs() < 1e-12 * mass, "{rate}");
                    }
                    lattice.learn(asleep, &losses);
                }
            }
        }
    }
}
