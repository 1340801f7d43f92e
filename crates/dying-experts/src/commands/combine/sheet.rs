//! One input file: which columns mean what, and what each of its lines says.

use de_forecast::Loss;

use super::InputOptions;
use super::cast::{Cast, Role};
use super::period::{Contribution, Origin};
use crate::error::Result;
use crate::table::{Layout, Row, Table, quoted};

pub(super) struct Sheet {
    pub(super) table: Table,
    /// The texts are the series, then the model. The numbers are those of `roles`, then the target.
    pub(super) layout: Layout,
    pub(super) series: Option<usize>,
    pub(super) target: Option<usize>,
    /// The column of model names, in the long layout.
    pub(super) model: Option<usize>,
    /// Whose forecasts each column holds. `None` means those of the model that the line names.
    roles: Vec<Option<Role>>,
    number: usize,
    listed: bool,
    loss: Loss,
}

/// The forecasts of one line, in buffers that serve every line.
#[derive(Clone, Default)]
pub(super) struct Cells {
    benchmarks: Vec<(usize, f64)>,
    models: Vec<usize>,
    values: Vec<f64>,
    /// How many infinite forecasts have been passed over, and where the first was.
    pub(super) infinite: Option<(u64, Origin)>,
}

impl Sheet {
    /// The files of forecasts are numbered first, and then that of the outcomes.
    pub(super) fn new(
        table: Table,
        number: usize,
        options: &InputOptions,
        cast: &mut Cast,
        loss: Loss,
    ) -> Result<Self> {
        let listed = number < options.files.len();
        let find = |name: &Option<String>, option| {
            name.as_ref().map(|name| table.find(name, option)).transpose()
        };
        let series = find(&options.series, "--series")?;
        let (model, value) = match listed {
            true => (find(&options.model, "--model")?, find(&options.value, "--value")?),
            false => (None, None),
        };
        let target = match table.find(&options.target, "--target") {
            Err(_) if listed && options.paths().count() > 1 => None,
            found => Some(found?),
        };
        let taken = Vec::from_iter([series, model, value, target].into_iter().flatten());
        let mut all = [&taken[..], &[table.time_column()]].concat();
        all.sort_unstable();
        if let Some(pair) = all.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(table.error(format_args!(
                "the column {} is given two parts; the time (by default the first column), \
                 --series, --target, --model and --value must all differ",
                quoted(&table.columns()[pair[0]])
            )));
        }

        let is_wide = listed && model.is_none();
        let mut models =
            Vec::from_iter(table.other_columns(&taken).into_iter().filter_map(|column| {
                let name = &table.columns()[column];
                let role = if is_wide { Some(cast.role(name)) } else { cast.benchmark(name) };
                role.filter(|&role| role != Role::Excluded).map(|role| (column, Some(role)))
            }));
        // The ensemble numbers newcomers by name, and is fastest on rows in its own order.
        models.sort_by_key(|&(column, _)| &table.columns()[column]);
        models.extend(value.map(|column| (column, None)));
        let (mut numbers, roles): (Vec<usize>, _) = models.into_iter().unzip();
        numbers.extend(target);
        let texts = series.into_iter().chain(model).collect();
        let layout = Layout { texts, numbers, lasting_times: options.paths().count() > 1 };
        Ok(Self { table, layout, series, target, model, roles, number, listed, loss })
    }

    pub(super) fn name(&self, column: usize) -> &str {
        &self.table.columns()[column]
    }

    pub(super) fn read<'a>(
        &self,
        row: Row<'a>,
        cast: &mut Cast,
        cells: &'a mut Cells,
    ) -> Result<Contribution<'a>> {
        let origin = Origin { sheet: self.number, line: row.line() };
        let refuse = |column, problem: &dyn std::fmt::Display| {
            self.table.error_at(origin.line, column, problem)
        };
        cells.benchmarks.clear();
        cells.models.clear();
        cells.values.clear();
        for (slot, &value) in row.numbers()[..self.roles.len()].iter().enumerate() {
            if value.is_nan() {
                continue;
            }
            let role = match self.roles[slot] {
                Some(role) => role,
                None => match row.text(self.layout.texts.len() - 1) {
                    "" => return Err(refuse(self.model, &"the forecast has no model; name it")),
                    name => cast.role(name),
                },
            };
            match role {
                Role::Expert(place) if self.loss.admits(value) => {
                    cells.models.push(place);
                    cells.values.push(value);
                }
                Role::Benchmark(place) if self.loss.admits(value) => {
                    cells.benchmarks.push((place, value));
                }
                Role::Excluded => {}
                _ if value.is_infinite() => cells.infinite.get_or_insert((0, origin)).0 += 1,
                _ => {
                    let problem = format!("the forecast is {value:?}, but {}", self.loss.demand());
                    return Err(refuse(Some(self.layout.numbers[slot]), &problem));
                }
            }
        }
        let outcome = row.numbers().get(self.roles.len()).copied().filter(|y| !y.is_nan());
        if let Some(Err(error)) = outcome.map(|outcome| self.loss.check_outcome(outcome)) {
            let problem = format_args!("{error}; correct it, empty it, or choose another --loss");
            return Err(refuse(self.target, &problem));
        }
        Ok(Contribution {
            origin,
            series: if self.series.is_some() { row.text(0) } else { "" },
            listed: self.listed,
            whole: self.model.is_none(),
            outcome,
            benchmarks: &cells.benchmarks,
            models: &cells.models,
            values: &cells.values,
        })
    }
}
