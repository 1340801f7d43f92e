//! The protocols that an experiment can name.

mod full_information;

pub use full_information::{Briefing, FullInformation};

use crate::Protocol;

type Make = fn() -> Box<dyn Protocol>;

/// Each protocol under its name. The first is the default.
pub(crate) const PROTOCOLS: &[(&str, Make)] =
    &[("full-information", || Box::new(FullInformation::default()))];
