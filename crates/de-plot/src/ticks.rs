//! Round values for an axis, and how they are written.

pub(crate) type Tick = (f64, String);

/// At most about `most` multiples of a round step, from `low` to `high`.
pub(crate) fn linear(low: f64, high: f64, most: usize, least_step: f64) -> Vec<Tick> {
    // Dividing first keeps the widest ranges finite.
    let rough = (high / most as f64 - low / most as f64).max(least_step);
    let decade = 10f64.powf(rough.log10().floor());
    let multiple = [1.0, 2.0, 5.0].into_iter().find(|multiple| multiple * decade >= rough);
    let step = multiple.unwrap_or(10.0) * decade;
    let steps = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
    let plain = step >= 1e-4 && low.abs().max(high.abs()) < 1e7;
    let place = (step * 1.01).log10().floor() as i32;
    let write = |value| if plain { decimal(value, place) } else { scientific(value, place) };
    steps.map(|count| count as f64 * step).map(|value| (value, write(value))).collect()
}

/// At most about `most` round values from `low` to `high`, which are positive.
pub(crate) fn logarithmic(low: f64, high: f64, most: usize) -> Vec<Tick> {
    let decades = high.log10() - low.log10();
    if decades < 0.8 {
        return linear(low, high, most, 0.0);
    }
    let multiples: &[f64] = match most as f64 / decades {
        3.0.. => &[1.0, 2.0, 5.0],
        2.5.. => &[1.0, 3.0],
        _ => &[1.0],
    };
    let stride = (decades / most as f64).ceil() as i32;
    let plain = low > 2e-5 && high < 1e6;
    (low.log10().floor() as i32..=high.log10().floor() as i32)
        .filter(|place| place % stride == 0)
        .flat_map(|place| multiples.iter().map(move |m| (m * 10f64.powf(place.into()), place)))
        .filter(|(value, _)| (low..=high).contains(value))
        .map(|(value, place)| {
            (value, if plain { decimal(value, place) } else { scientific(value, place) })
        })
        .collect()
}

/// `value` down to the digit worth 10^`place`, with thousands marked from five digits on.
pub(crate) fn decimal(value: f64, place: i32) -> String {
    let mut text = format!("{:.*}", (-place).max(0) as usize, value.abs());
    let whole = text.find('.').unwrap_or(text.len());
    if whole > 4 {
        (1..whole).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    }
    if value < 0.0 { format!("−{text}") } else { text }
}

fn scientific(value: f64, place: i32) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    let digits = ((value.abs().log10() + 1e-9).floor() as i32 - place).max(0) as usize;
    let text = format!("{value:.digits$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, ""));
    let raise = |sign: char| sign.to_digit(10).and_then(|d| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(d as usize));
    let exponent: String = exponent.chars().map(|sign| raise(sign).unwrap_or('⁻')).collect();
    match mantissa {
        "1" => format!("10{exponent}"),
        _ => format!("{}×10{exponent}", mantissa.replace('-', "−")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(ticks: Vec<Tick>) -> String {
        ticks.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_distinct() {
        assert_eq!(texts(linear(-0.21, 0.6, 5, 0.0)), "−0.2 0.0 0.2 0.4 0.6");
        assert_eq!(texts(linear(0.0, 3e4, 3, 0.0)), "0 10,000 20,000 30,000");
        assert_eq!(texts(linear(1.0, 3.0, 8, 1.0)), "1 2 3");
        assert_eq!(texts(linear(1e100, 2.1e100, 3, 0.0)), "1.0×10¹⁰⁰ 1.5×10¹⁰⁰ 2.0×10¹⁰⁰");
        assert_eq!(texts(logarithmic(0.9, 60.0, 6)), "1 2 5 10 20 50");
        assert_eq!(texts(logarithmic(5e-17, 2.0, 4)), "10⁻¹⁵ 10⁻¹⁰ 10⁻⁵ 10⁰");
    }
}
