//! Finds names that are probably one name, typed in two ways.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// Names so far, by what is left of them without letter case, encoding and a final full stop.
#[derive(Default)]
pub(super) struct Spellings(HashMap<String, String>);

impl Spellings {
    /// Takes in a name, and returns an earlier one that differs from it only in those ways.
    pub(super) fn twin(&mut self, name: &str) -> Option<&str> {
        let plain = name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
        let first = self.0.entry(plain).or_insert_with(|| name.to_owned());
        (first != name).then_some(first)
    }
}
