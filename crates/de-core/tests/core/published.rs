//! The four experiments of de Rooij, van Erven, Grünwald and Koolen (2014).

use de_core::{Order, Rate, Rule, Setting};

use crate::games::{Table, assert_within, play, setting};

fn sequence(first: f64, target: fn(f64) -> f64) -> Table {
    let (mut table, mut difference) = (vec![vec![Some(first), Some(0.0)]], first);
    for t in 2..=1000 {
        let first_loses = difference < target(f64::from(t));
        difference += if first_loses { 1.0 } else { -1.0 };
        table.push(vec![Some(f64::from(first_loses)), Some(f64::from(!first_loses))]);
    }
    table
}

#[test]
fn final_regrets_match_the_published_experiments() {
    let experiments = [
        (sequence(0.5, |_| 0.0), [499.75, 122.5869, 9.5479, 13.1703, 31.6728]),
        (sequence(1.0, |_| 1.5), [0.5, 75.4885, 10.2410, 13.3841, 0.5]),
        (sequence(1.0, |t| t.powf(0.4)), [0.5, 2.0354, 13.5047, 14.6600, 0.5]),
        (sequence(1.0, |t| t.powf(0.6)), [0.5, 1.2520, 11.7643, 1.4723, 0.5]),
    ];
    let one = Rate::new(1.0).ok();
    let rules =
        [("ftl", None), ("hpu", one), ("hpu-tight", None), ("adahedge", None), ("flipflop", None)];
    for (table, regrets) in experiments {
        for ((name, rate), expected) in rules.into_iter().zip(regrets) {
            for exact in [false, true] {
                let setting = Setting { rate, ..setting(&table, Order::Unknown, exact) };
                let learner = name.parse::<Rule>().unwrap().build(&setting).unwrap();
                let regret = play(learner, &table).1.ranking_regret.unwrap();
                assert_within!(regret - expected, 1e-3, "{name} should have {expected}");
            }
        }
    }
}
