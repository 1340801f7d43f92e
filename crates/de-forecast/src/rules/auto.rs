use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use super::average::award;
use super::lean::Lean;
use super::skill::{KEPT, Skill};
use super::{Combiner, Hedged, Mean, Median, MlPol};
use crate::lesson::Lesson;
use crate::passes::{normalise, raise, sum_by};
use crate::pool::Pool;
use crate::team::Team;
use crate::{Expert, Settings};

const MEAN: usize = 0;
const MEDIAN: usize = 1;
const ADAHEDGE: usize = 2;
const MLPOL: usize = 3;
const SKILL: usize = 4;
const LEANS: [usize; 2] = [5, 6];
const MEMBERS: [Expert; 7] = [MEAN, MEDIAN, ADAHEDGE, MLPOL, SKILL, LEANS[0], LEANS[1]];
/// The notes of a row are the forecast, the members' forecasts and the experts' spread.
const SPREAD: usize = 1 + MEMBERS.len();

/// One lean looks at the last lesson alone, and the other as far back as the skill does.
const LEANS_KEEP: [f64; 2] = [0.0, KEPT];
/// No row counts for more than this many times the weightiest before it, so that one mistyped
/// number cannot outweigh all later evidence.
const MOST_GROWTH: f64 = 10.0;

/// The default: MLpol on top of seven members, each a weighted mean of the experts.
///
/// The members are the mean, the median, AdaHedge with the hand-over, MLpol, weights by recent
/// [`Skill`], and the last moved by up to one spread in the direction of each of two [`Lean`]s.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Auto {
    adahedge: Hedged,
    mlpol: MlPol,
    skill: Skill,
    leans: [Lean; 2],
    top: MlPol,
    #[serde(skip, default = "members")]
    members: Team,
    /// The most that one spread has been worth in a row. Each member starts with this regret in
    /// its favour, so the top layer leaves equal weights only on real evidence.
    head_start: f64,
}

fn members() -> Team {
    Team::new(MEMBERS)
}

impl Auto {
    pub(crate) const NOTES: usize = SPREAD + 1;

    pub(crate) fn new(settings: &Settings) -> Self {
        let adahedge = Hedged::new("adahedge", &Settings { gradient: Some(false), ..*settings });
        let (mlpol, skill, leans, top) = Default::default();
        Self { adahedge, mlpol, skill, leans, top, members: members(), head_start: 0.0 }
    }

    #[inline(always)]
    fn learn_shares(&mut self, simd: impl Simd, lesson: &Lesson<'_>) {
        self.leans.iter_mut().zip(LEANS_KEEP).for_each(|(lean, kept)| lean.fade(kept));
        for example in lesson.examples() {
            let (own, members, spread) =
                (example.notes[0], &example.notes[1..SPREAD], example.notes[SPREAD]);
            let worth = example.slope(own).abs() * spread;
            let most = if self.head_start > 0.0 { MOST_GROWTH * self.head_start } else { worth };
            let credit = if worth > most { most / worth } else { 1.0 };
            raise(&mut self.head_start, credit * worth);

            let mut regrets = [0.0; MEMBERS.len()];
            example.regrets(simd, own, members, &mut regrets);
            self.top.add_regrets(simd, &self.members, &regrets.map(|regret| credit * regret));
            let gain = -credit * example.slope(members[SKILL]) * spread;
            self.leans.iter_mut().for_each(|lean| lean.add(gain));
        }
    }
}

impl Combiner for Auto {
    #[inline(always)]
    fn meet(&mut self, simd: impl Simd, step: u64, team: &Team) {
        self.adahedge.meet(simd, step, team);
    }

    #[inline(always)]
    fn forecast(
        &mut self,
        simd: impl Simd,
        pool: &Pool,
        notes: &mut [f64],
        scratch: &mut [f64],
    ) -> f64 {
        let mut members = [0.0; MEMBERS.len()];
        members[ADAHEDGE] = self.adahedge.forecast(simd, pool, &mut [], scratch);
        members[MLPOL] = self.mlpol.forecast(simd, pool, &mut [], scratch);
        let median = Median.forecast(simd, pool, &mut [], scratch);
        let spread =
            sum_by(simd, &pool.values, |value| (value - median).abs()) / scratch.len() as f64;
        (members[MEAN], members[MEDIAN]) = (pool.mean_of(simd, &pool.values), median);
        members[SKILL] = self.skill.forecast(simd, pool, median, spread);
        for (member, lean) in LEANS.into_iter().zip(self.leans) {
            members[member] = pool.confine(members[SKILL] + lean.direction() * spread);
        }
        notes[1..SPREAD].copy_from_slice(&members);
        notes[SPREAD] = spread;
        self.top.blend(simd, self.head_start, &self.members, &members, pool)
    }

    #[inline(always)]
    fn weigh(&mut self, simd: impl Simd, pool: &Pool, weights: &mut [f64]) {
        let (mut notes, mut part) = ([0.0; Self::NOTES], vec![0.0; weights.len()]);
        self.forecast(simd, pool, &mut notes, &mut part);
        let (members, mut shares) = (&notes[1..SPREAD], [0.0; MEMBERS.len()]);
        self.top.weigh_from(simd, self.head_start, &self.members, &mut shares);
        normalise(&mut shares);

        // A lean is a mixture of the skill's forecast and the farthest one on its side.
        weights.fill(0.0);
        for lean in LEANS {
            let shift = members[lean] - members[SKILL];
            let edge = if shift > 0.0 { pool.greatest } else { pool.least };
            let way = if shift == 0.0 { 0.0 } else { shift / (edge - members[SKILL]) };
            award(simd, pool, edge, shares[lean] * way, weights);
            shares[SKILL] += shares[lean] * (1.0 - way);
        }
        for (member, share) in shares.into_iter().enumerate().take(SKILL + 1) {
            match member {
                MEAN => Mean.weigh(simd, pool, &mut part),
                MEDIAN => Median.weigh(simd, pool, &mut part),
                ADAHEDGE => self.adahedge.weigh(simd, pool, &mut part),
                MLPOL => self.mlpol.weigh(simd, pool, &mut part),
                _ => self.skill.weigh(simd, pool, members[MEDIAN], notes[SPREAD], &mut part),
            }
            normalise(&mut part);
            weights.iter_mut().zip(&part).for_each(|(weight, part)| *weight += share * part);
        }
    }

    #[inline(always)]
    fn learn(&mut self, simd: impl Simd, lesson: &Lesson<'_>, scratch: &mut [f64]) {
        self.adahedge.learn(
            simd,
            &Lesson { gradient: false, ..lesson.for_member(1 + ADAHEDGE) },
            scratch,
        );
        self.mlpol.learn(simd, &lesson.for_member(1 + MLPOL), scratch);
        self.skill.learn(simd, lesson, scratch);
        self.learn_shares(simd, lesson);
    }
}
