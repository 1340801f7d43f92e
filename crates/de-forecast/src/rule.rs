//! The one list of rules.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::rules::{self, AnyCombiner, Auto, Ewa, FixedShare, Hedged, Increment, SecondOrder};
use crate::{Error, Settings};

/// A way to combine forecasts. It parses from, and prints as, its name. None needs a parameter.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rule(usize);

struct Entry {
    name: &'static str,
    summary: &'static str,
    gradient: bool,
    notes: usize,
    build: fn(&Settings) -> AnyCombiner,
}

/// The first is the default.
const RULES: &[Entry] = &[
    Entry {
        name: "auto",
        summary: "a small stack of rules, whose top layer tracks the best of them",
        gradient: true,
        notes: Auto::NOTES,
        build: |settings| AnyCombiner::Auto(Box::new(Auto::new(settings))),
    },
    Entry {
        name: "mean",
        summary: "the mean of those present",
        gradient: false,
        notes: 1,
        build: |_| AnyCombiner::Mean(rules::Mean),
    },
    Entry {
        name: "median",
        summary: "the median of those present",
        gradient: false,
        notes: 1,
        build: |_| AnyCombiner::Median(rules::Median),
    },
    Entry {
        name: "adahedge",
        summary: "AdaHedge, in which a leaver hands its weight over",
        gradient: false,
        notes: 1,
        build: Hedged::namesake,
    },
    Entry {
        name: "flipflop",
        summary: "follows the leader while that works, and otherwise AdaHedge",
        gradient: false,
        notes: 1,
        build: Hedged::namesake,
    },
    Entry {
        name: "ftl",
        summary: "follows the leader",
        gradient: false,
        notes: 1,
        build: Hedged::namesake,
    },
    Entry {
        name: "ewa",
        summary: "exponential weights, at the rate that has done best",
        gradient: true,
        notes: Ewa::NOTES,
        build: |_| AnyCombiner::Ewa(Box::default()),
    },
    Entry {
        name: "fixed-share",
        summary: "exponential weights that forget, at the rate and share that have done best",
        gradient: true,
        notes: FixedShare::NOTES,
        build: |_| AnyCombiner::FixedShare(Box::default()),
    },
    Entry {
        name: "mlpol",
        summary: "polynomial weights with a rate for each expert",
        gradient: true,
        notes: 1,
        build: |_| AnyCombiner::MlPol(rules::MlPol::default()),
    },
    Entry {
        name: "mlprod",
        summary: "Prod with a rate for each expert",
        gradient: true,
        notes: 1,
        build: |_| AnyCombiner::SecondOrder(SecondOrder::new(Increment::Prod)),
    },
    Entry {
        name: "boa",
        summary: "Bernstein online aggregation",
        gradient: true,
        notes: 1,
        build: |_| AnyCombiner::SecondOrder(SecondOrder::new(Increment::Bernstein)),
    },
];

impl Rule {
    /// Every rule, with the default first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..RULES.len()).map(Self)
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        RULES[self.0].name
    }

    /// One line on what it does.
    pub fn summary(self) -> &'static str {
        RULES[self.0].summary
    }

    pub(crate) fn names() -> String {
        Vec::from_iter(Self::all().map(Self::name)).join(", ")
    }

    pub(crate) fn prefers_gradient(self) -> bool {
        RULES[self.0].gradient
    }

    /// How many numbers it keeps with each row until the outcome is in.
    pub(crate) fn notes(self) -> usize {
        RULES[self.0].notes
    }

    pub(crate) fn build(self, settings: &Settings) -> AnyCombiner {
        (RULES[self.0].build)(settings)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let unknown = || Error::UnknownRule { name: name.to_owned() };
        Self::all().find(|rule| rule.name() == name).ok_or_else(unknown)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl TryFrom<String> for Rule {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.to_string()
    }
}
