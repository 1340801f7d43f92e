//! `claims.json`: what each figure in a folder was found to show.

use std::fs;
use std::path::Path;

use de_bench::{CATALOGUE, Claim, Effort};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::output;

const FILE: &str = "claims.json";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ClaimsFile(Vec<Record>);

#[derive(Serialize, Deserialize)]
struct Record {
    figure: String,
    claim: String,
    /// JSON has no NaN.
    measured: Option<f64>,
    holds: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    quick: bool,
}

impl ClaimsFile {
    /// The claims in `folder`, or none if it has no such file that can be read.
    pub(crate) fn read(folder: &Path) -> Self {
        fs::read(folder.join(FILE))
            .ok()
            .and_then(|text| serde_json::from_slice(&text).ok())
            .unwrap_or_default()
    }

    /// Whether `folder` has a figure that is not on record as a quick one.
    pub(crate) fn has_full_figures(folder: &Path) -> bool {
        let Self(records) = Self::read(folder);
        let quick = |name| records.iter().any(|record| record.figure == name && record.quick);
        let drawn = |name| folder.join(name).with_extension("png").exists();
        CATALOGUE.iter().any(|exhibit| drawn(exhibit.name) && !quick(exhibit.name))
    }

    /// Replaces the claims of one figure, and keeps those of the rest of the catalogue.
    pub(crate) fn replace(&mut self, figure: &str, claims: &[Claim], effort: Effort) {
        let place =
            |record: &Record| CATALOGUE.iter().position(|exhibit| exhibit.name == record.figure);
        self.0.retain(|record| record.figure != figure && place(record).is_some());
        self.0.extend(claims.iter().map(|claim| Record {
            figure: figure.to_owned(),
            claim: claim.claim.clone(),
            measured: Some(claim.measured),
            holds: claim.holds,
            quick: effort == Effort::Quick,
        }));
        self.0.sort_by_key(place);
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self).map_err(Error::failed)? + "\n";
        output::write_file(&folder.join(FILE), json.as_bytes())
    }
}
