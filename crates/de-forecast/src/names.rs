//! The experts' names, of which there may be millions.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize, Serializer};

use crate::Expert;

/// Each name is kept once, and found by its number or the other way round.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct Names {
    list: Vec<String>,
    /// Each with the hash of its name, so that growing reads no name.
    numbers: HashTable<(u64, Expert)>,
    hasher: RandomState,
}

impl Names {
    pub(crate) fn list(&self) -> &[String] {
        &self.list
    }

    pub(crate) fn find(&self, name: &str) -> Option<Expert> {
        let is_it = |&(_, expert): &(u64, Expert)| self.list[expert] == name;
        Some(self.numbers.find(self.hasher.hash_one(name), is_it)?.1)
    }

    /// Numbers a name that is new.
    pub(crate) fn push(&mut self, name: String) -> Expert {
        let (hash, expert) = (self.hasher.hash_one(name.as_str()), self.list.len());
        self.numbers.insert_unique(hash, (hash, expert), |&(hash, _)| hash);
        self.list.push(name);
        expert
    }
}

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}

impl TryFrom<Vec<String>> for Names {
    type Error = &'static str;

    fn try_from(list: Vec<String>) -> Result<Self, Self::Error> {
        let mut names = Self::default();
        for name in list {
            if names.find(&name).is_some() {
                return Err("two stored experts have one name");
            }
            names.push(name);
        }
        Ok(names)
    }
}
