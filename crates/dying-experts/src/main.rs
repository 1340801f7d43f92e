//! Online learning and forecast combination when experts leave, sleep or join.

fn main() {}
