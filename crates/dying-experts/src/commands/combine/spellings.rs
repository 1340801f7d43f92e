//! Finds names that are probably one name, typed in two ways.

use std::collections::HashMap;
use std::hash::BuildHasher;

use unicode_normalization::UnicodeNormalization;

/// Names so far, by a hash that is blind to letter case, encoding and a final full stop.
#[derive(Default)]
pub(super) struct Spellings(HashMap<u64, String>);

impl Spellings {
    /// Takes in a name, and returns an earlier one that differs from it only in those ways.
    pub(super) fn twin(&mut self, name: &str) -> Option<&str> {
        let stem = name.trim_end_matches('.');
        let plain = match stem.is_ascii() {
            true => stem.to_ascii_lowercase(),
            false => stem.nfkc().flat_map(char::to_lowercase).collect(),
        };
        let first =
            self.0.entry(self.0.hasher().hash_one(plain)).or_insert_with(|| name.to_owned());
        (first != name).then_some(first)
    }
}
