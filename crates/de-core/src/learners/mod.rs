//! The full-information learners.

use serde::{Deserialize, Serialize};

use crate::Learner;
use crate::learner::delegate_learner;

mod adaptive;
mod certificate;
mod coin_kernel;
mod fixed_share;
mod flipflop;
mod hedge;
mod kernel;
mod stack;
mod vectorised;

pub use adaptive::{Adaptive, AtNight, Tuning};
pub use fixed_share::FixedShare;
pub use flipflop::FlipFlop;
pub use hedge::Hedge;
pub use stack::Stack;

macro_rules! any_learner {
    ($($name:ident),*) => {
        /// Any of this crate's learners, as one type that can be cloned and stored.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum AnyLearner {
            $(#[doc = concat!("See [`", stringify!($name), "`].")] $name(Box<$name>),)*
        }

        $(impl From<$name> for AnyLearner {
            fn from(learner: $name) -> Self {
                Self::$name(Box::new(learner))
            }
        })*

        macro_rules! whichever {
            ($any:ident, $learner:ident => $call:expr) => {
                match $any { $(Self::$name($learner) => $call,)* }
            };
        }
    };
}

any_learner!(Adaptive, FixedShare, FlipFlop, Hedge, Stack);

impl Learner for AnyLearner {
    delegate_learner!(whichever);
}
