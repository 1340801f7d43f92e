//! Draws made-up data in each kind of panel: `cargo run -p de-plot --example gallery -- FOLDER`.

use std::path::PathBuf;

use de_plot::{Axis, Figure, Layer, Panel, Series};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).map_or_else(std::env::temp_dir, PathBuf::from);
    for (name, figure) in [("lines.png", lines()), ("stack.png", stack())] {
        let path = folder.join(name);
        std::fs::write(&path, figure.to_png()?)?;
        println!("{}", path.display());
    }
    Ok(())
}

fn lines() -> Figure {
    let rounds = [64.0, 256.0, 1024.0, 4096.0, 16384.0];
    let root = |factor: f64| rounds.map(|t: f64| (t, factor * t.sqrt()));
    let learners = [("steady", 0.5), ("hasty", 0.9), ("timid", 1.4)];
    let growth = Panel::new(Axis::log("rounds T"), Axis::log("regret"))
        .title("Growth with the horizon")
        .series(learners.map(|(name, factor)| {
            let band = root(factor).map(|(_, regret)| (0.85 * regret, 1.15 * regret));
            Series::line(name, root(factor)).band("middle half", band)
        }))
        .series([Series::theory("2√T", root(2.0)), Series::dotted("√T / 4", root(0.25))]);

    let by_nights = Panel::new(Axis::linear("nights"), Axis::linear("regret").including(0.0))
        .title("Growth with the nights")
        .series(learners.map(|(name, factor)| {
            let points =
                [1.0, 2.0, 3.0, 4.0].map(|nights: f64| (nights, 40.0 * factor * nights.sqrt()));
            Series::markers(name, points).band("range", points.map(|(_, y)| (y * 0.9, y * 1.1)))
        }));
    Figure::new("Lines, bands, theory and markers", [growth, by_nights]).note("Made-up numbers.")
}

fn stack() -> Figure {
    let size = |expert: u32, day: u32| {
        let wave = (f64::from(day) / 40.0 + f64::from(expert)).sin();
        let present = expert.is_multiple_of(3) || day < 100 + expert * 37 % 400;
        if present { (1.2 + wave) / f64::from(expert + 1).powf(1.3) } else { f64::NAN }
    };
    let totals: Vec<f64> = (0..365)
        .map(|day| (0..400).map(|expert| size(expert, day)).filter(|size| !size.is_nan()).sum())
        .collect();
    let layers = (0..400).map(|expert| {
        let weights = (0..).zip(&totals).map(|(day, total)| size(expert, day) / total);
        Layer::new(format!("model {expert}"), weights)
    });
    let days = Axis::labelled("day", (0..365).map(|day| (f64::from(day), format!("day {day}"))));
    let panel = Panel::stacked(days, "weight", (0..365).map(f64::from), layers);
    Figure::new("The weights of 400 made-up experts", [panel])
}
