//! What ends up in the pixels.

use std::io::Cursor;

use de_plot::{Axis, Colour, Figure, Layer, Panel, PlotError, Series};

/// The pixels of the palette's first colour, as `(x, y)`.
fn blue_pixels(figure: &Figure) -> Vec<(usize, usize)> {
    let mut reader = png::Decoder::new(Cursor::new(figure.to_png().unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    let blue = bytes.chunks(3).enumerate().filter(|(_, pixel)| pixel == &[0x00, 0x72, 0xb2]);
    blue.map(|(index, _)| (index % width, index / width)).collect()
}

fn unnamed_line(axis: &Axis, points: impl IntoIterator<Item = (f64, f64)>) -> Figure {
    let line = Series::line("", points).colour(Colour::nth(0));
    Figure::new("title", [Panel::new(axis.clone(), axis.clone()).series([line])])
}

#[test]
fn a_power_law_is_straight_on_logarithmic_axes_only() {
    let bend = |axis| {
        let pixels =
            blue_pixels(&unnamed_line(&axis, (1..=99).map(|x| (x.into(), (x * x).into()))));
        let (first, last) = (pixels.iter().min().unwrap(), pixels.iter().max().unwrap());
        let middle = pixels.iter().find(|pixel| pixel.0 == (first.0 + last.0) / 2).unwrap();
        middle.1.abs_diff((first.1 + last.1) / 2)
    };
    assert!(bend(Axis::log("")) < 8);
    assert!(bend(Axis::linear("")) > 100);
}

#[test]
fn a_missing_value_leaves_a_gap() {
    let crosses_the_middle = |middle| {
        let points = [(0.0, 1.0), (1.0, 1.0), (2.0, middle), (3.0, 1.0), (4.0, 1.0)];
        blue_pixels(&unnamed_line(&Axis::linear(""), points)).iter().any(|pixel| pixel.0 == 650)
    };
    assert!(crosses_the_middle(1.0));
    assert!(!crosses_the_middle(f64::NAN));
}

#[test]
fn one_spike_among_many_points_is_seen() {
    let points = (0..200_000).map(|x| (x.into(), f64::from(x == 123_456)));
    let pixels = blue_pixels(&unnamed_line(&Axis::linear(""), points));
    assert!(pixels[pixels.len() - 1].1 - pixels[0].1 > 500);
}

#[test]
fn any_numbers_can_be_drawn() {
    let awkward: [&[f64]; 8] = [
        &[],
        &[0.0, 0.0],
        &[3.0],
        &[f64::NAN, f64::INFINITY, f64::NEG_INFINITY],
        &[f64::MIN, f64::MAX],
        &[f64::MAX, f64::MAX],
        &[5e-324, 1e-320],
        &[1e15, 1e15 + 1.0],
    ];
    for axis in [Axis::linear("x"), Axis::log("x"), Axis::labelled("x", [(0.0, "")])] {
        let panels = awkward.iter().flat_map(|values| {
            let (points, values) = (values.iter().map(|&v| (v, v)), values.iter().copied());
            let line = Series::line("line", points.clone()).band("band", points.clone());
            let series = [line, Series::theory("theory", points)];
            [
                Panel::new(axis.clone(), axis.clone()).series(series),
                Panel::stacked(axis.clone(), "y", values.clone(), [Layer::new("layer", values)]),
            ]
        });
        assert!(!blue_pixels(&Figure::new("long ".repeat(500), panels)).is_empty());
    }
    assert!(blue_pixels(&Figure::new("", [])).is_empty());
}

#[test]
fn too_many_panels_are_refused() {
    let panels = vec![Panel::new(Axis::linear("x"), Axis::linear("y")); 500];
    assert!(matches!(Figure::new("", panels).to_png(), Err(PlotError::TooLarge { .. })));
}
