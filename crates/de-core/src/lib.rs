//! Online learners for experts that leave, sleep or join, with their regret bounds.
