//! Numbers as reports spell them.

/// A number of things, such as `1 row` or `2 rows`.
pub(crate) fn count(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Four decimals, or an exponent where they would say too little or too much.
pub(crate) fn number(value: f64) -> String {
    if value == 0.0 || (0.01..1e9).contains(&value.abs()) {
        format!("{value:.4}")
    } else {
        format!("{value:.3e}")
    }
}
