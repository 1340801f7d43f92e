//! The protocols that an experiment can name.

use crate::Protocol;

type Make = fn() -> Box<dyn Protocol>;

/// Each protocol under its name. The first is the default.
pub(crate) const PROTOCOLS: &[(&str, Make)] = &[];
