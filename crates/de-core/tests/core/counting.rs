//! Theorem 3.1.

use de_core::orderings::{self, BigUint};

use crate::games::{Losses, assert_within, dying, nights};
use crate::literal;

#[test]
fn the_count_and_the_list_are_the_distinct_behaviours() {
    for seed in 0..30 {
        let experts = 1 + seed as usize % 7;
        let table = dying(seed, experts, 20, Losses::Coins);
        let behaviours = |orders: Vec<Vec<usize>>| {
            let mut all: Vec<_> = orders.iter().map(|o| literal::behaviour(o, &table)).collect();
            all.sort();
            all
        };
        let expected = behaviours(literal::effective(&table).into_iter().map(|(o, _)| o).collect());
        assert_eq!(behaviours(orderings::enumerate(experts, &nights(&table)).unwrap()), expected);
        let sizes: Vec<usize> = nights(&table).iter().map(Vec::len).collect();
        let survivors = experts - sizes.iter().sum::<usize>();
        assert_eq!(orderings::count(&sizes, survivors), expected.len().into());
        let ln_count = orderings::ln_count(&sizes, survivors);
        assert_within!(ln_count - (expected.len() as f64).ln(), 1e-14, "seed {seed}");
    }
    assert_eq!(orderings::count(&[1; 1999], 1), BigUint::from(1u8) << 1999);
}

/// Every way to write `deaths` as an ordered sum of night sizes.
fn schedules(deaths: usize) -> Vec<Vec<usize>> {
    if deaths == 0 {
        return vec![vec![]];
    }
    let starting = |n| schedules(deaths - n).into_iter().map(move |rest| [vec![n], rest].concat());
    (1..=deaths).flat_map(starting).collect()
}

#[test]
fn the_three_regimes_maximise_the_count() {
    for experts in 1..=10 {
        let all: Vec<Vec<usize>> = (0..experts).flat_map(schedules).collect();
        let survivors = |sizes: &[usize]| experts - sizes.iter().sum::<usize>();
        let count = |sizes: &Vec<usize>| orderings::count(sizes, survivors(sizes));
        let check = |ours: Result<Vec<usize>, _>, allowed: &dyn Fn(&[usize]) -> bool| {
            assert!(ours.iter().all(|ours| allowed(ours)));
            let most = all.iter().filter(|sizes| allowed(sizes)).map(count).max();
            assert_eq!(ours.ok().as_ref().map(count), most);
        };
        for (m, a) in (0..=experts).flat_map(|m| (0..=experts + 1).map(move |a| (m, a))) {
            let both = orderings::worst_given_nights_and_survivors(experts, m, a);
            check(both, &|sizes| sizes.len() == m && survivors(sizes) == a);
            check(orderings::worst_given_survivors(experts, a), &|sizes| survivors(sizes) == a);
            check(orderings::worst_given_nights(experts, m), &|sizes| sizes.len() == m);
        }
    }
}
