//! Goes downhill from one patch, by straight-line models of the ground around it.
//!
//! It nudges each number both ways on a few trials, to see how the goals follow it. It then asks
//! that [`Model`] for the best change, tries it on many trials, corrects the model by what came of
//! it, and asks again. When that stops paying it nudges anew.

use super::ground::{Effort, Ground, Rank, Sighting};
use super::model::Model;
use crate::base::Result;

/// How far a nudge should move a goal, on its scale, to stand out from the noise of a rough reading.
const LEAST_EFFECT: f64 = 0.08;

impl<'g> Ground<'g> {
    /// Ends where it gains no more.
    pub(super) fn descend(&mut self, mut here: Sighting) -> Result<Sighting> {
        const MOST_SURVEYS: usize = 12;
        let mut strides = self.knobs.iter().map(|knob| knob.stride(0.1 / knob.price)).collect();
        let mut stalls = 0;
        for _ in 0..MOST_SURVEYS {
            let before = here.rank;
            let (mut model, nudged) = self.survey(&here, strides)?;
            here = self.follow(&mut model, here)?;
            if !here.rank.gains_on(before) && (here.is_exact || !before.is_met()) {
                // Where a goal jumps, one nudge can do better than any straight line foretells.
                here = here.or_better(self.look(nudged.places, Effort::Full)?);
            }
            stalls = if here.rank.gains_on(before) { 0 } else { stalls + 1 };
            if stalls == 2 || before.is_met() && !here.is_exact {
                break;
            }
            let misses =
                self.goals.iter().zip(&here.readings).map(|(goal, it)| goal.miss(*it, 1.0));
            let effect = misses.fold(LEAST_EFFECT, |most, miss| most.max(miss.abs() / 2.0));
            strides = model.strides_for(if stalls == 0 { effect } else { effect / 3.0 });
        }
        Ok(here)
    }

    /// Nudges each knob down and up by its stride, and by more for as long as that does nothing.
    /// It gives the model of that, and the best of the nudges.
    fn survey(&mut self, here: &Sighting, mut strides: Vec<u64>) -> Result<(Model<'g>, Sighting)> {
        let mut pairs = Vec::new();
        for (at, (knob, stride)) in self.knobs.iter().zip(&mut strides).enumerate() {
            pairs.push(loop {
                let place = here.places[at];
                let ends = [place.saturating_sub(*stride), knob.last().min(place + *stride)];
                let [down, up] = ends.map(|end| self.look(here.with(at, end), Effort::Rough));
                let (down, up) = (down?, up?);
                let is_flat =
                    down.readings.iter().zip(&up.readings).all(|(a, b)| a.value == b.value);
                if !is_flat || ends == [0, knob.last()] {
                    break [down, up];
                }
                *stride = knob.stride(4.0 * *stride as f64);
            });
        }
        let mut model = Model::new(self, strides);
        pairs.iter().for_each(|[down, up]| model.learn(down, up));
        let best = pairs.into_iter().flatten().reduce(Sighting::or_better);
        let best = best.unwrap_or_else(|| here.clone());
        model.smooth(&best);
        Ok((model, best))
    }

    /// Tries what the model advises, until it has been wrong a few times or has no better advice.
    fn follow(&mut self, model: &mut Model, mut here: Sighting) -> Result<Sighting> {
        const MOST_TRIES: usize = 12;
        let (mut reach, mut mistakes) = (4.0, 0);
        for _ in 0..MOST_TRIES {
            let advice = model.best_near(&here, reach).filter(|places| *places != here.places);
            let Some(places) = advice else { break };
            if !(Rank { miss: 0.0, size: self.size(&places) }).gains_on(here.rank) {
                break;
            }
            let there = self.look(places, Effort::Full)?;
            model.learn(&here, &there);
            if !there.rank.gains_on(here.rank) {
                (reach, mistakes) = (reach / 2.0, mistakes + 1);
            }
            here = here.or_better(there);
            if mistakes == 4 {
                break;
            }
        }
        Ok(here)
    }
}
