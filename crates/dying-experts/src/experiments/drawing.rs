//! From de-bench's figures to de-plot's, with one colour for each learner.

use de_bench::{Axis, Figure, Role, Series};
use de_plot::Colour;

use crate::error::{Error, Result};

/// The learners that take each colour of the palette. Two may share one if they play different
/// protocols. A learner that is not listed takes a colour that its figure has free.
const COLOURS: &[&[&str]] = &[
    &["adahedge"],
    &["hpu"],
    &["hpk"],
    &["resetting"],
    &["quantile"],
    &["flipflop"],
    &["either"],
    &["adahedge-renormalised"],
    &["fixed-share"],
    &["ftl"],
    &["cautious"],
    &["adahedge-reset"],
    &["hedge-renormalised"],
    &["fpl"],
    &["anytime"],
    &["hpu-tight"],
    &["hpk-tight"],
    &["quantile-full"],
];

/// The contents of the figure's PNG file.
pub(crate) fn draw(figure: &Figure) -> Result<Vec<u8>> {
    let all: Vec<&Series> = figure.panels.iter().flat_map(|panel| &panel.series).collect();
    let panels = figure.panels.iter().map(|panel| {
        let series = panel.series.iter().map(|series| styled(series, &all));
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

fn styled(series: &Series, all: &[&Series]) -> de_plot::Series {
    let (label, points) = (&series.label, series.points.iter().map(|point| (point.x, point.y)));
    // Labels with the same learner and role would look alike, so each has a rank among them.
    let mut peers: Vec<&String> = Vec::new();
    for peer in all.iter().filter(|peer| peer.role == series.role && peer.rule == series.rule) {
        if !peers.contains(&&peer.label) {
            peers.push(&peer.label);
        }
    }
    let rank = peers.iter().position(|&peer| peer == label).unwrap_or(0);
    let own = COLOURS
        .iter()
        .position(|rules| series.rule.as_deref().is_some_and(|rule| rules.contains(&rule)));
    let (mut drawn, colour) = match series.role {
        Role::Measured => (de_plot::Series::line(label, points), own.filter(|_| rank == 0)),
        Role::Published => (de_plot::Series::markers(label, points), own),
        Role::Theory if rank % 2 == 0 => (de_plot::Series::theory(label, points), own),
        Role::Theory | Role::Variant => (de_plot::Series::dotted(label, points), own),
    };
    if let Some(colour) = colour
        .map(Colour::nth)
        .or((series.role == Role::Theory && rank >= 2).then_some(Colour::GREY))
    {
        drawn = drawn.colour(colour);
    }
    match series.points.iter().map(|point| point.interval).collect::<Option<Vec<_>>>() {
        Some(intervals) => drawn.band("95% confidence interval of the mean", intervals),
        None => drawn,
    }
}
