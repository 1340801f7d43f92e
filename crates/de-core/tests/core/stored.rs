//! Stored learners keep opening, and damaged ones are refused.
