//! Combine forecasts whose authors leave, skip and join.
