//! Each rule against a slow, literal version of its definition in the manual.

use de_core::{Player, Setting};
use de_forecast::{Loss, Settings};

use crate::panel::*;

/// A row's present experts, as pairs of number and value.
type Cells = Vec<(usize, f64)>;

/// A row with an outcome, and what the rule noted when it forecast. The forecast comes first.
struct Example {
    cells: Cells,
    outcome: f64,
    notes: Vec<f64>,
}

const MOST_EXPERTS: usize = 20;

trait Literal {
    fn meet(&mut self, _step: usize, _experts: &[usize]) {}
    fn notes(&self, cells: &Cells) -> Vec<f64>;
    fn learn(&mut self, _examples: &[Example], _settings: Settings) {}
}

fn slope(loss: Loss, p: f64, y: f64) -> f64 {
    match loss.to_string().as_str() {
        "square" => 2.0 * (p - y),
        "absolute" => (p - y).signum(),
        "percentage" => (p - y).signum() / y,
        "pinball:0.8" => f64::from(p > y) - 0.8,
        _ => (1.0 - y) / (1.0 - p) - y / p,
    }
}

fn regret(settings: Settings, own: f64, value: f64, y: f64) -> f64 {
    match settings.uses_gradient() {
        true => slope(settings.loss, own, y) * (own - value),
        false => settings.loss.of(own, y) - settings.loss.of(value, y),
    }
}

fn blend(cells: &Cells, weight: impl Fn(usize, f64) -> f64) -> f64 {
    let total: f64 = cells.iter().map(|&(e, x)| weight(e, x)).sum();
    let share = |e, x| if total > 0.0 { weight(e, x) / total } else { 1.0 / cells.len() as f64 };
    if cells.len() == 1 { cells[0].1 } else { cells.iter().map(|&(e, x)| share(e, x) * x).sum() }
}

fn softmax(cells: &Cells, logarithm: impl Fn(usize) -> f64) -> f64 {
    let top = cells.iter().map(|&(e, _)| logarithm(e)).fold(f64::MIN, f64::max);
    blend(cells, |e, _| (logarithm(e) - top).exp())
}

fn roster<'a>(rows: impl Iterator<Item = &'a Cells>) -> Vec<usize> {
    let experts: std::collections::BTreeSet<usize> = rows.flatten().map(|cell| cell.0).collect();
    experts.into_iter().collect()
}

struct Mean;

impl Literal for Mean {
    fn notes(&self, cells: &Cells) -> Vec<f64> {
        vec![blend(cells, |_, _| 1.0)]
    }
}

struct Median;

impl Literal for Median {
    fn notes(&self, cells: &Cells) -> Vec<f64> {
        let mut values = Vec::from_iter(cells.iter().map(|cell| cell.1));
        values.sort_by(f64::total_cmp);
        vec![(values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0]
    }
}

/// Keeps every regret.
#[derive(Default)]
struct MlPol {
    regrets: [Vec<f64>; MOST_EXPERTS],
    head_start: f64,
}

impl Literal for MlPol {
    fn notes(&self, cells: &Cells) -> Vec<f64> {
        let largest = self.regrets.iter().flatten().fold(self.head_start, |a, r| a.max(r.abs()));
        vec![blend(cells, |e, _| {
            let sum = self.head_start + self.regrets[e].iter().sum::<f64>();
            let squares: f64 = self.regrets[e].iter().map(|r| r * r).sum();
            if sum > 1e-8 * largest { sum / (squares + largest * largest) } else { 0.0 }
        })]
    }

    fn learn(&mut self, examples: &[Example], settings: Settings) {
        for Example { cells, outcome, notes } in examples {
            for &(e, x) in cells {
                self.regrets[e].push(regret(settings, notes[0], x, *outcome));
            }
        }
    }
}

#[derive(Default)]
struct SecondOrder {
    is_prod: bool,
    seen: std::collections::HashSet<usize>,
    scores: [f64; MOST_EXPERTS],
    squares: [f64; MOST_EXPERTS],
    largest: f64,
}

impl SecondOrder {
    fn rate(&self, e: usize) -> f64 {
        let ln_experts = (self.seen.len().max(2) as f64).ln();
        if self.largest == 0.0 {
            1.0
        } else {
            (0.5 / self.largest).min((ln_experts / self.squares[e]).sqrt())
        }
    }
}

impl Literal for SecondOrder {
    fn meet(&mut self, _: usize, experts: &[usize]) {
        self.seen.extend(experts);
    }

    fn notes(&self, cells: &Cells) -> Vec<f64> {
        vec![blend(cells, |e, _| self.rate(e) * (self.rate(e) * self.scores[e]).exp())]
    }

    fn learn(&mut self, examples: &[Example], settings: Settings) {
        for Example { cells, outcome, notes } in examples {
            let regret = |x| regret(settings, notes[0], x, *outcome);
            self.largest = cells.iter().fold(self.largest, |a, &(_, x)| a.max(regret(x).abs()));
            for (e, r) in cells.iter().map(|&(e, x)| (e, regret(x))) {
                self.squares[e] += r * r;
                let rate = self.rate(e);
                self.scores[e] +=
                    if self.is_prod { (1.0 + rate * r).ln() / rate } else { r - rate * r * r };
            }
        }
    }
}

/// Each copy is a multiple of the natural rate, a share, a total loss and the scores.
struct Grid {
    copies: Vec<(f64, f64, f64, [f64; MOST_EXPERTS])>,
    variance: f64,
}

impl Grid {
    fn new(shares: &[f64]) -> Self {
        let rates = |&share| {
            [1.0, 4.0, 0.25, 16.0, 64.0, 256.0].map(|c| (c, share, 0.0, [0.0; MOST_EXPERTS]))
        };
        Self { copies: shares.iter().flat_map(rates).collect(), variance: 0.0 }
    }
}

impl Literal for Grid {
    fn notes(&self, cells: &Cells) -> Vec<f64> {
        let root = self.variance.sqrt().max(1e-100);
        let forecasts =
            self.copies.iter().map(|copy| softmax(cells, |e| copy.0 / root * copy.3[e]));
        let mut notes = Vec::from_iter(forecasts);
        let least = self.copies.iter().map(|copy| copy.2).fold(f64::MAX, f64::min);
        let leader = self.copies.iter().position(|copy| copy.2 <= least * (1.0 + 1e-8)).unwrap();
        notes.insert(0, notes[leader]);
        notes
    }

    fn learn(&mut self, examples: &[Example], settings: Settings) {
        let (experts, mut own) = (roster(examples.iter().map(|x| &x.cells)), [0.0; MOST_EXPERTS]);
        for Example { cells, outcome, notes } in examples {
            cells.iter().for_each(|&(e, x)| own[e] += regret(settings, notes[0], x, *outcome));
            for (copy, &forecast) in self.copies.iter_mut().zip(&notes[1..]) {
                copy.2 += settings.loss.of(forecast, *outcome);
                cells
                    .iter()
                    .for_each(|&(e, x)| copy.3[e] += regret(settings, forecast, x, *outcome));
            }
        }
        let count = experts.len() as f64;
        self.variance += own.iter().map(|r| r * r).sum::<f64>() / count;
        for (c, share, _, scores) in self.copies.iter_mut().filter(|c| c.1 * self.variance > 0.0) {
            let rate = *c / self.variance.sqrt();
            let top = experts.iter().map(|&e| scores[e]).fold(f64::MIN, f64::max);
            let weights = scores.map(|score| (rate * (score - top)).exp());
            let mass: f64 = experts.iter().map(|&e| weights[e]).sum();
            for &e in &experts {
                scores[e] = top + ((1.0 - *share) * weights[e] + *share * mass / count).ln() / rate;
            }
        }
    }
}

/// de-core's learner, which has its own literal tests, with the seating worked out afresh.
struct Hedged {
    rule: de_core::Rule,
    delay: usize,
    power: f64,
    player: Option<Player>,
    /// In order of arrival: the expert, and the step at which it was last seen.
    arrivals: Vec<(usize, usize)>,
}

impl Hedged {
    fn new(rule: &str, settings: Settings) -> Self {
        let delay = settings.delay.get() as usize;
        let power = if settings.uses_gradient() { 1.0 / delay as f64 } else { 1.0 };
        Self { rule: rule.parse().unwrap(), delay, power, player: None, arrivals: Vec::new() }
    }
}

impl Literal for Hedged {
    fn meet(&mut self, step: usize, experts: &[usize]) {
        for &expert in experts {
            match self.arrivals.iter_mut().find(|arrival| arrival.0 == expert) {
                Some(arrival) => arrival.1 = step,
                None => self.arrivals.push((expert, step)),
            }
        }
        let new = || Player::new(self.rule.build(&Setting::new(experts.len())).unwrap());
        let stays = |&n: &usize| self.arrivals[n].1 + self.delay > step;
        let present = Vec::from_iter((0..self.arrivals.len()).filter(stays));
        self.player.get_or_insert_with(new).set_present(&present).unwrap();
    }

    fn notes(&self, cells: &Cells) -> Vec<f64> {
        let player = self.player.as_ref().unwrap();
        let seat = |e| player.present().iter().position(|&n| self.arrivals[n].0 == e).unwrap();
        vec![blend(cells, |e, _| player.weights()[seat(e)].powf(self.power))]
    }

    fn learn(&mut self, examples: &[Example], settings: Settings) {
        let mut losses = [0.0; MOST_EXPERTS];
        for Example { cells, outcome, notes } in examples {
            cells.iter().for_each(|&(e, x)| losses[e] -= regret(settings, notes[0], x, *outcome));
        }
        let player = self.player.as_mut().unwrap();
        let row = Vec::from_iter(player.present().iter().map(|&n| losses[self.arrivals[n].0]));
        // What is 0 but for rounding counts as 0, where an infinite rate would tell them apart.
        let follows = de_core::Learner::rate(player.learner()) == Some(de_core::Rate::INFINITE);
        let is_noise = |loss: f64| follows && row.iter().any(|big| loss.abs() < 1e-8 * big.abs());
        player
            .observe(&Vec::from_iter(
                row.iter().map(|&loss| if is_noise(loss) { 0.0 } else { loss }),
            ))
            .unwrap();
    }
}

struct Auto {
    adahedge: Hedged,
    mlpol: MlPol,
    top: MlPol,
    /// Faded sums of each expert's loss and the pool's; then of the pool's on all rows, and of 1.
    sums: [(f64, f64); MOST_EXPERTS],
    overall: (f64, f64),
    /// For each lesson, what leaning upward would have gained in each row.
    gains: Vec<Vec<f64>>,
}

impl Literal for Auto {
    fn meet(&mut self, step: usize, experts: &[usize]) {
        self.adahedge.meet(step, experts);
    }

    fn notes(&self, cells: &Cells) -> Vec<f64> {
        let plain: [&dyn Literal; 4] = [&Mean, &Median, &self.adahedge, &self.mlpol];
        let mut members = plain.map(|member| member.notes(cells)[0]).to_vec();
        let (median, values) = (members[1], || cells.iter().map(|cell| cell.1));
        let spread = values().map(|x| (x - median).abs()).sum::<f64>() / cells.len() as f64;
        let prior = 10.0 * self.overall.0 / self.overall.1;
        let skill = blend(cells, |e, x| {
            let (own, pool) = self.sums[e];
            let ratio = if prior > 0.0 { (pool + prior) / (own + 1.2 * prior) } else { 1.0 };
            ratio.powi(8) / (1.0 + ((x - median) / (3.0 * spread)).powi(2))
        });
        let lean = |kept: f64| {
            let faded = |part: fn(f64) -> f64| {
                self.gains.iter().fold(0.0, |sum, gains| {
                    kept * sum + gains.iter().copied().map(part).sum::<f64>()
                })
            };
            let direction = faded(|gain| gain) / faded(f64::abs).max(1e-300);
            let ends = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
            (skill + direction * spread).clamp(ends.0, ends.1)
        };
        members.extend([skill, lean(0.0), lean(0.9)]);
        let top = self.top.notes(&members.iter().copied().enumerate().collect());
        [top, members, vec![spread]].concat()
    }

    fn learn(&mut self, examples: &[Example], settings: Settings) {
        let member = |note: usize| {
            let own =
                |x: &Example| Example { cells: x.cells.clone(), notes: vec![x.notes[note]], ..*x };
            Vec::from_iter(examples.iter().map(own))
        };
        self.adahedge.learn(&member(3), Settings { gradient: Some(false), ..settings });
        self.mlpol.learn(&member(4), settings);
        let fade = |sums: (f64, f64)| (0.9 * sums.0, 0.9 * sums.1);
        roster(examples.iter().map(|x| &x.cells))
            .iter()
            .for_each(|&e| self.sums[e] = fade(self.sums[e]));
        self.overall = fade(self.overall);
        let mut gains = Vec::new();
        for &Example { ref cells, outcome: y, ref notes } in examples {
            let pool =
                cells.iter().map(|c| settings.loss.of(c.1, y)).sum::<f64>() / cells.len() as f64;
            for &(e, x) in cells {
                self.sums[e] = (self.sums[e].0 + settings.loss.of(x, y), self.sums[e].1 + pool);
            }
            self.overall = (self.overall.0 + pool, self.overall.1 + 1.0);
            let (worth, so_far) =
                (slope(settings.loss, notes[0], y).abs() * notes[8], self.top.head_start);
            let credit = if so_far > 0.0 { (10.0 * so_far / worth).min(1.0) } else { 1.0 };
            self.top.head_start = so_far.max(credit * worth);
            (0..7).for_each(|m| {
                self.top.regrets[m].push(credit * regret(settings, notes[0], notes[1 + m], y));
            });
            gains.push(-credit * slope(settings.loss, notes[5], y) * notes[8]);
        }
        self.gains.push(gains);
    }
}

fn build(settings: Settings) -> Box<dyn Literal> {
    match settings.rule.name() {
        "mean" => Box::new(Mean),
        "median" => Box::new(Median),
        "mlpol" => Box::new(MlPol::default()),
        "mlprod" => Box::new(SecondOrder { is_prod: true, ..SecondOrder::default() }),
        "boa" => Box::new(SecondOrder::default()),
        "ewa" => Box::new(Grid::new(&[0.0])),
        "fixed-share" => Box::new(Grid::new(&[0.0, 1e-4, 1e-2, 1e-1])),
        "auto" => {
            let adahedge = Hedged::new("adahedge", Settings { gradient: Some(false), ..settings });
            let (mlpol, top, sums, overall, gains) = Default::default();
            Box::new(Auto { adahedge, mlpol, top, sums, overall, gains })
        }
        name => Box::new(Hedged::new(name, settings)),
    }
}

fn literal_forecasts(settings: Settings, panel: &Panel) -> Vec<Option<f64>> {
    let (mut rule, mut lessons, mut forecasts) =
        (build(settings), Vec::<Vec<Example>>::new(), Vec::new());
    for (step, cases) in panel.iter().enumerate() {
        let due = step.checked_sub(settings.delay.get() as usize).map(|due| &lessons[due]);
        due.into_iter().filter(|due| !due.is_empty()).for_each(|due| rule.learn(due, settings));
        let present = |case: &Case| {
            case.values.iter().copied().enumerate().filter(|c| !c.1.is_nan()).collect()
        };
        let rows: Vec<Cells> = cases.iter().map(present).collect();
        if rows.iter().any(|cells| !cells.is_empty()) {
            rule.meet(step, &roster(rows.iter()));
        }
        let examples = rows.into_iter().zip(cases).filter_map(|(cells, case)| {
            let notes = (!cells.is_empty()).then(|| rule.notes(&cells));
            forecasts.push(notes.as_ref().map(|notes| notes[0]));
            Some(Example { cells, outcome: case.outcome?, notes: notes? })
        });
        lessons.push(examples.collect());
    }
    forecasts
}

#[test]
fn every_rule_follows_its_definition() {
    for seed in 0..40 {
        let panel = generate(seed, 30);
        for settings in variants(seed).map(|settings| Settings { per_series: false, ..settings }) {
            let played = play(settings, &panel).into_iter().flatten().map(|row| row.forecast);
            for (row, (ours, literal)) in
                played.zip(literal_forecasts(settings, &panel)).enumerate()
            {
                let agrees =
                    ours.zip(literal).map_or(ours == literal, |(a, b)| (a - b).abs() <= 1e-12);
                assert!(
                    agrees,
                    "seed {seed}, {settings:?}, row {row}: {ours:?} against {literal:?}"
                );
            }
        }
    }
}
