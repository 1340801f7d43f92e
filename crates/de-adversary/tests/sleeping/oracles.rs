//! The oracles against a list of all their actions.

use de_adversary::sleeping::{BATCH, Oracle, Paths, Singles, Subsets};
use de_adversary::{Stream, stream};
use rand::RngExt;
use rand::seq::SliceRandom;

/// Checks the awake components and the cheapest action, under random availability and costs of both
/// signs.
fn assert_agrees(mut oracle: impl Oracle, actions: &[Vec<usize>], stream: &mut Stream) {
    let shape = oracle.shape();
    assert_eq!(Some(shape.largest_action), actions.iter().map(Vec::len).max());
    for _ in 0..30 {
        let up: Vec<bool> = (0..shape.components).map(|_| stream.random_bool(0.75)).collect();
        let open: Vec<_> = actions.iter().filter(|action| action.iter().all(|&i| up[i])).collect();
        let mut awake = Vec::new();
        oracle.open(&up, &mut awake);
        let used = (0..shape.components).filter(|i| open.iter().any(|action| action.contains(i)));
        assert_eq!(awake, used.collect::<Vec<_>>());
        if open.is_empty() {
            continue;
        }

        let costs: Vec<[f64; BATCH]> =
            awake.iter().map(|_| [(); BATCH].map(|()| stream.random_range(-3.0..2.0))).collect();
        let mut batch: [Vec<usize>; BATCH] = Default::default();
        oracle.cheapest_of_each(&costs, &mut batch);
        for (lane, from_batch) in batch.into_iter().enumerate() {
            let cost = |i: &usize| costs[awake.binary_search(i).unwrap()][lane];
            let total = |action: &[usize]| action.iter().map(cost).sum::<f64>();
            let mut best =
                open.iter().min_by(|a, b| total(a).total_cmp(&total(b))).unwrap().to_vec();
            best.sort_unstable();
            let mut alone = Vec::new();
            oracle.cheapest(&awake.iter().map(cost).collect::<Vec<_>>(), &mut alone);
            for mut picks in [alone, from_batch] {
                picks.sort_unstable();
                assert_eq!(picks.iter().map(|&place| awake[place]).collect::<Vec<_>>(), best);
            }
        }
    }
}

fn all_paths(edges: &[(usize, usize)], from: usize, to: usize) -> Vec<Vec<usize>> {
    if from == to {
        return vec![Vec::new()];
    }
    let leaving = edges.iter().enumerate().filter(|(_, edge)| edge.0 == from);
    let through = |(number, edge): (usize, &(usize, usize))| {
        all_paths(edges, edge.1, to).into_iter().map(move |rest| [vec![number], rest].concat())
    };
    leaving.flat_map(through).collect()
}

#[test]
fn paths_in_random_graphs() {
    let mut graphs = 0;
    for trial in 0..300 {
        let mut stream = stream(1, trial);
        // Neither nodes nor edges come in topological order, and some edges are parallel or lead
        // nowhere.
        let mut nodes: Vec<usize> = (0..8).map(|node| node * 1000).collect();
        nodes.shuffle(&mut stream);
        let edge = |_| {
            let tail = stream.random_range(0..7);
            (nodes[tail], nodes[stream.random_range(tail + 1..8)])
        };
        let edges: Vec<_> = (0..20).map(edge).collect();
        let paths = all_paths(&edges, nodes[1], nodes[6]);
        let oracle = Paths::new(&edges, nodes[1], nodes[6]);
        assert_eq!(oracle.is_ok(), !paths.is_empty());
        if let Ok(oracle) = oracle {
            assert_agrees(oracle, &paths, &mut stream);
            graphs += 1;
        }
    }
    assert!(graphs > 150);
}

#[test]
fn paths_in_a_grid() {
    let edges = [
        (0, 1),
        (0, 3),
        (1, 2),
        (1, 4),
        (2, 5),
        (3, 4),
        (3, 6),
        (4, 5),
        (4, 7),
        (5, 8),
        (6, 7),
        (7, 8),
    ];
    assert_agrees(Paths::grid(3).unwrap(), &all_paths(&edges, 0, 8), &mut stream(2, 0));
    let shape = Paths::grid(10).unwrap().shape();
    assert_eq!((shape.components, shape.largest_action), (180, 18));
}

#[test]
fn singles_and_subsets() {
    let of_size = |size: u32| -> Vec<Vec<usize>> {
        let members = |bits: u32| (0..6).filter(|i| bits >> i & 1 == 1).collect();
        (0..64_u32).filter(|bits| bits.count_ones() == size).map(members).collect()
    };
    assert_agrees(Singles(6), &of_size(1), &mut stream(3, 0));
    for size in 1..=6 {
        assert_agrees(Subsets::new(6, size as usize).unwrap(), &of_size(size), &mut stream(4, 0));
    }
}

/// An oracle as a user would write it, with no batches of its own.
struct Unbatched(Singles);

impl Oracle for Unbatched {
    fn shape(&self) -> de_adversary::sleeping::Shape {
        self.0.shape()
    }

    fn open(&mut self, up: &[bool], awake: &mut Vec<usize>) {
        self.0.open(up, awake);
    }

    fn cheapest(&mut self, costs: &[f64], picks: &mut Vec<usize>) {
        self.0.cheapest(costs, picks);
    }
}

#[test]
fn batches_come_free_with_an_oracle() {
    assert_agrees(Unbatched(Singles(3)), &[vec![0], vec![1], vec![2]], &mut stream(5, 0));
}
