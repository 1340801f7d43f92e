use de_core::{Game, Move};

use crate::games::{Losses, dying, every_form};

#[test]
fn no_rule_allocates_in_a_round() {
    let table = dying(1, 13, 50, Losses::Real);
    let rows: Vec<f64> = (0..13 * 500).map(|n| f64::from(n * n % 17) / 16.0).collect();
    for (rule, setting) in every_form(&table) {
        let mut game = Game::new(vec![rule.build(&setting).unwrap()]).unwrap();
        game.apply(Move::Retire(&crate::games::nights(&table)[0])).unwrap();
        let mut weights = game.players()[0].weights();
        let mut play = || {
            for row in rows.chunks_exact(weights.len()) {
                game.players()[0].weights_into(&mut weights);
                game.apply(Move::Losses(row)).unwrap();
            }
        };
        // The exact form sets up its interpolation once.
        if setting.exact {
            play();
        }
        assert_eq!(allocation_counter::measure(play).count_total, 0, "{rule}, {setting:?}");
    }
}
