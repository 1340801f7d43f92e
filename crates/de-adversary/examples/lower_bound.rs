//! Sets three learners against Theorem 4.2's construction, which none of them can beat.

use de_adversary::{Adversary, Dimensions, UnknownOrder, stream};
use de_core::{Game, Rule};

const RULES: [&str; 3] = ["adahedge", "resetting", "hpu"];
const TRIALS: u64 = 50;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adversary = UnknownOrder(Dimensions::new(32, 8000, 7)?);
    let setting = adversary.dimensions().setting();
    let mut regrets = [0.0; RULES.len()];
    for trial in 0..TRIALS {
        let learners = RULES.iter().map(|name| name.parse::<Rule>()?.build(&setting));
        let mut game = Game::new(learners.collect::<Result<_, _>>()?)?;
        game.run(&mut *adversary.deal(stream(1, trial)).source)?;
        for (player, regret) in regrets.iter_mut().enumerate() {
            *regret += game.report(player).ranking_regret.ok_or("no best ordering")?;
        }
    }
    println!("{:<12} {:6.1}", "lower bound", adversary.lower_bound().ok_or("no lower bound")?);
    for (name, regret) in RULES.iter().zip(regrets) {
        println!("{name:<12} {:6.1}", regret / TRIALS as f64);
    }
    Ok(())
}
