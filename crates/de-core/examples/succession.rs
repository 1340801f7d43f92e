//! Why the hand-over matters: `cargo run --example succession`.
//!
//! Each day's best expert was the worst until then, and leaves that night. A learner that merely
//! drops the leaver's weight must first forget its successor's past.

use de_core::{Error, Game, Move, Rule, Setting};

const EXPERTS: usize = 8;
const ROUNDS_A_DAY: usize = 1000;

fn main() -> Result<(), Error> {
    let rules = ["adahedge", "adahedge-renormalised"];
    let learners = rules.map(|name| name.parse::<Rule>()?.build(&Setting::new(EXPERTS)));
    let mut game = Game::new(learners.into_iter().collect::<Result<_, _>>()?)?;

    for leader in 0..EXPERTS - 1 {
        // The last expert is mediocre throughout.
        let loss = |expert| match expert {
            _ if expert == leader => 0.1,
            _ if expert == EXPERTS - 1 => 0.5,
            _ => 0.9,
        };
        let row: Vec<f64> = (leader..EXPERTS).map(loss).collect();
        game.apply(Move::Losses(&row.repeat(ROUNDS_A_DAY)))?;
        game.apply(Move::Retire(&[leader]))?;
    }

    for (seat, name) in rules.iter().enumerate() {
        let report = game.report(seat);
        let regret = report.ranking_regret.unwrap_or(f64::NAN);
        println!("{name}: ranking regret {regret:.1}, guarantee {:.1?}", report.guarantee);
    }
    Ok(())
}
