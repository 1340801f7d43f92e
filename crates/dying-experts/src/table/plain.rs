//! The quick way through a bare number such as `-12.345`, which is what nearly every cell holds.

const POWERS_OF_TEN: [u64; 9] =
    [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// So many digits make an integer that an `f64` holds exactly.
const EXACT_DIGITS: usize = 15;

/// The number at the start of `text`, correctly rounded, and its length. `None` leaves the cell to
/// the general reader. Without a decimal `mark`, only whole numbers are read.
///
/// The length of the number before only says which method to try first.
#[inline(always)]
pub(super) fn leading_number(
    text: &[u8],
    mark: Option<u8>,
    last_length: usize,
) -> Option<(f64, usize)> {
    let short = text.first_chunk().filter(|_| last_length <= EXACT_DIGITS);
    short.and_then(|text| short_number(text, mark)).or_else(|| long_number(text, mark?))
}

/// With an exact integer and an exact power of ten, one division rounds correctly.
#[inline(always)]
fn short_number(text: &[u8; 32], mark: Option<u8>) -> Option<(f64, usize)> {
    let sign = usize::from(text[0] == b'-');
    let (mut integer, mut length) = (0, sign);
    while length < EXACT_DIGITS && text[length].is_ascii_digit() {
        integer = 10 * integer + u64::from(text[length] - b'0');
        length += 1;
    }
    let (whole_digits, mut decimals) = (length - sign, 0);
    if Some(text[length]) == mark {
        let (fraction, digits) = leading_digits(*text[length + 1..].first_chunk()?);
        integer = integer.wrapping_mul(POWERS_OF_TEN[digits]).wrapping_add(fraction);
        (decimals, length) = (digits, length + 1 + digits);
    }
    let goes_on = matches!(text[length], b'0'..=b'9' | b'e' | b'E');
    if goes_on || !(1..=EXACT_DIGITS).contains(&(whole_digits + decimals)) {
        return None;
    }
    // Signed integers convert in one instruction, and setting the sign's bit takes no branch.
    let size = integer as i64 as f64 / POWERS_OF_TEN[decimals] as i64 as f64;
    Some((f64::from_bits(size.to_bits() | (sign as u64) << 63), length))
}

/// The value of the digits with which eight bytes start, and their count, without a branch.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> (u64, usize) {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let values = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    // Adding 118 sets a byte's top bit if it is above 9. A carry spoils only later bytes.
    let others = (values | values.wrapping_add(EACH * 118)) & (EACH * 128);
    let count = others.trailing_zeros() / 8;
    // With the other bytes shifted out, neighbours merge into pairs, then fours, then all eight.
    let digits = values.unbounded_shl(64 - 8 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize)
}

#[inline(always)]
fn long_number(text: &[u8], mark: u8) -> Option<(f64, usize)> {
    if mark == b'.' {
        return fast_float2::parse_partial(text).ok();
    }
    // With the marks swapped, a point in the cell ends the number too early to be accepted.
    let swap = |byte| if byte == mark || byte == b'.' { byte ^ mark ^ b'.' } else { byte };
    fast_float2::parse_partial(text.first_chunk::<32>()?.map(swap)).ok()
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_cell_is_read_just_when_rust_reads_it_and_to_the_same_bits() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
        let alphabet: Vec<char> =
            "0123456789".repeat(4).chars().chain("....--e/:é".chars()).collect();
        for _ in 0..100_000 {
            let length = random.random_range(1..22);
            let cell: String = (0..length).map(|_| alphabet.choose(&mut random).unwrap()).collect();
            for mark in [".", ","] {
                let text = format!("{};{}", cell.replace('.', mark), "7".repeat(32));
                let read = leading_number(text.as_bytes(), mark.bytes().next(), 0);
                let read =
                    read.filter(|&(_, length)| length == cell.len()).map(|(number, _)| number);
                assert_eq!(read.map(f64::to_bits), cell.parse().ok().map(f64::to_bits), "{text}");
            }
        }
    }
}
