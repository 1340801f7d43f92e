//! Loss and availability processes, lower-bound constructions, and learners for sleeping experts and bandits.
