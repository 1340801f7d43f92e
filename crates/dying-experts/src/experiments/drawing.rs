//! From de-bench's figures to de-plot's, with one colour for each learner.

use de_bench::{Axis, Figure, Role, Series};
use de_plot::Colour;

use crate::error::{Error, Result};

/// Each learner's place in the palette. Two may share one if they play different protocols.
const COLOURS: &[(&str, usize)] = &[
    ("adahedge", 0),
    ("hpu", 1),
    ("hpk", 2),
    ("resetting", 3),
    ("quantile", 4),
    ("adahedge-reset", 5),
    ("adahedge-renormalised", 6),
    ("cautious", 7),
    ("fixed-share", 8),
    ("anytime", 9),
    ("either", 10),
    ("fpl", 11),
    ("hedge-renormalised", 12),
    ("flipflop", 13),
    ("ftl", 14),
    ("quantile-full", 15),
    ("hpk-tight", 16),
    ("hpu-tight", 17),
    ("sleeping-cat-bandit", 0),
    ("bsfpl", 1),
    ("sleeping-cat", 2),
    ("fpl-estimated", 3),
    ("sleeping-exp3-joint", 4),
    ("ewsa", 5),
    ("dying-bandit", 6),
    ("kleinberg", 7),
    ("uniform", 8),
    ("fpl-known", 9),
    ("exp3", 10),
    ("sleeping-exp3", 13),
];

/// From here on the palette is for what has no colour of its own in a figure.
const FIRST_SPARE: usize = 19;

/// The contents of the figure's PNG file.
pub(crate) fn draw(figure: &Figure) -> Result<Vec<u8>> {
    let mut legend: Vec<&Series> = Vec::new();
    for series in figure.panels.iter().flat_map(|panel| &panel.series) {
        if !legend.iter().any(|entry| same_entry(entry, series)) {
            legend.push(series);
        }
    }
    let panels = figure.panels.iter().map(|panel| {
        let series = panel.series.iter().map(|series| styled(series, &legend));
        de_plot::Panel::new(axis(&panel.x), axis(&panel.y)).title(&panel.title).series(series)
    });
    let columns = match figure.panels.len() {
        4 => 2,
        7 | 8 => 4,
        _ => 3,
    };
    de_plot::Figure::new(&figure.title, panels)
        .note(&figure.note)
        .columns(columns)
        .to_png()
        .map_err(Error::failed)
}

fn axis(axis: &Axis) -> de_plot::Axis {
    if axis.log { de_plot::Axis::log(&axis.label) } else { de_plot::Axis::linear(&axis.label) }
}

fn styled(series: &Series, legend: &[&Series]) -> de_plot::Series {
    let (label, points) = (&series.label, series.points.iter().map(|point| (point.x, point.y)));
    let place = legend.iter().position(|entry| same_entry(entry, series)).unwrap_or(0);
    let own = own_colour(legend, place);
    // How many entries before this one, in the same role, have no learner's colour either.
    let rank = (0..place)
        .filter(|&other| legend[other].role == series.role && own_colour(legend, other).is_none())
        .count();
    let spare = Colour::nth(FIRST_SPARE + rank);
    let drawn = match (series.role, own) {
        (Role::Measured, _) => de_plot::Series::line(label, points).colour(own.unwrap_or(spare)),
        (Role::Variant, _) => de_plot::Series::dotted(label, points).colour(own.unwrap_or(spare)),
        (Role::Published, _) => {
            de_plot::Series::markers(label, points).colour(own.unwrap_or(Colour::BLACK))
        }
        (Role::Theory, Some(own)) => de_plot::Series::theory(label, points).colour(own),
        (Role::Theory, None) => {
            let style =
                if rank % 2 == 0 { de_plot::Series::theory } else { de_plot::Series::dotted };
            style(label, points).colour(if rank < 2 { Colour::BLACK } else { Colour::GREY })
        }
    };
    match series.points.iter().map(|point| point.interval).collect::<Option<Vec<_>>>() {
        Some(intervals) => drawn.band("95% confidence interval of the mean", intervals),
        None => drawn,
    }
}

fn same_entry(a: &Series, b: &Series) -> bool {
    (&a.label, a.role, &a.rule) == (&b.label, b.role, &b.rule)
}

/// The colour of an entry's learner, unless an earlier entry would look just the same.
fn own_colour(legend: &[&Series], place: usize) -> Option<Colour> {
    let Series { rule, role, .. } = legend[place];
    let taken =
        legend[..place].iter().any(|earlier| (&earlier.rule, earlier.role) == (rule, *role));
    let listed = COLOURS.iter().find(|(name, _)| rule.as_deref() == Some(name));
    listed.filter(|_| !taken).map(|&(_, index)| Colour::nth(index))
}
