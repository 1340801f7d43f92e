//! The file of `--weights`.

use std::path::Path;

use super::plan::Plan;
use crate::error::Result;
use crate::output::CsvFile;

pub(super) struct WeightsFile {
    file: CsvFile,
    /// The slots, in the order of the input's columns.
    order: Vec<usize>,
    by_slot: Vec<f64>,
}

impl WeightsFile {
    pub(super) fn create(path: &Path, plan: &Plan) -> Result<Self> {
        let mut order: Vec<usize> = (0..plan.layout.numbers.len()).collect();
        order.sort_unstable_by_key(|&slot| plan.layout.numbers[slot]);
        let mut file = CsvFile::create(path)?;
        file.text(&plan.table.columns()[plan.table.time_column()])?;
        file.text_row(order.iter().map(|&slot| plan.name(slot)))?;
        Ok(Self { file, by_slot: vec![0.0; order.len()], order })
    }

    /// One row. The absent have weight 0; if all are absent, the cells are empty.
    pub(super) fn write(&mut self, label: &str, present: &[usize], weights: &[f64]) -> Result<()> {
        self.by_slot.fill(if present.is_empty() { f64::NAN } else { 0.0 });
        present.iter().zip(weights).for_each(|(&slot, &weight)| self.by_slot[slot] = weight);
        self.file.text(label)?;
        self.order.iter().try_for_each(|&slot| self.file.number(self.by_slot[slot]))?;
        self.file.end_row()
    }

    pub(super) fn commit(self) -> Result<()> {
        self.file.commit()
    }
}
