use std::f64::consts::PI;

/// The 97.5% quantile of Student's t with at least one degree of freedom, to about one part in a
/// thousand. A 95% interval reaches this many standard errors to each side.
pub fn student_975(freedom: usize) -> f64 {
    match freedom {
        1 => (0.475 * PI).tan(),
        2 => 0.95 * (2.0 / (1.0 - 0.95 * 0.95_f64)).sqrt(),
        // Fisher's expansion around the normal quantile, in powers of 1 / freedom.
        _ => [1.589_534, 2.555_850, 2.822_499, 2.372_271, 1.959_964]
            .into_iter()
            .fold(0.0, |sum, term| sum / freedom as f64 + term),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quantile_matches_the_printed_tables() {
        for (freedom, printed) in
            [(1, 12.706), (2, 4.303), (3, 3.182), (5, 2.571), (19, 2.093), (120, 1.980)]
        {
            assert!((student_975(freedom) / printed - 1.0).abs() < 1.5e-3, "{freedom} degrees");
        }
    }
}
