//! A run from its start to its ending, whatever its mode.

use super::{Ending, Runner};
use crate::base::{Result, paper};
use crate::dice::Dice;
use crate::engine::Seat;
use crate::scenario::{Mode, Plan};

impl Runner<'_> {
    #[inline]
    pub fn start(&mut self, dice: Dice) {
        self.arena.bout().restart(dice);
        let is_dealt = self.starts.deal(self.scenario, &mut self.arena);
        self.assemble();
        if !is_dealt {
            self.starts.introduce(
                self.scenario,
                &mut self.arena,
                self.scenario.character_seats(),
                true,
            );
        }
    }

    /// Brings the characters together as a run begins.
    #[inline]
    fn assemble(&mut self) {
        match &self.scenario.plan {
            Plan::Battle { .. } => self.open_battle(self.scenario.character_seats()),
            _ => self.arena.bout().gather(self.scenario.character_seats()),
        }
    }

    /// Resets `seats`, and has them enter before any fighter that was introduced earlier.
    pub(super) fn introduce(&mut self, seats: impl DoubleEndedIterator<Item = Seat> + Clone) {
        self.starts.introduce(self.scenario, &mut self.arena, seats, false);
    }

    /// Begins a run that is one fight among `seats`, in a scenario that has no characters.
    pub fn start_among(&mut self, dice: Dice, seats: &[Seat]) {
        let bout = self.arena.bout();
        bout.restart(dice);
        bout.open(seats.iter().copied());
        self.introduce(seats.iter().copied());
    }

    /// Begins a run with the dice that it has.
    pub fn begin(&mut self) {
        self.arena.bout().rewind();
        self.assemble();
        self.introduce(self.scenario.character_seats());
    }

    /// Goes on from a fight that is over: opens the next, or ends the run.
    pub fn proceed(&mut self) -> Result<Option<Ending>> {
        self.check()?;
        let scenario = self.scenario;
        if !scenario.reserves.is_empty() {
            self.ledger.count_summonses(self.arena.bout());
        }
        let ending = match &scenario.plan {
            Plan::Duel { duels } => self.next_duel(duels),
            Plan::Battle { encounters, .. } => self.next_encounter(encounters),
            Plan::Survival { encounter_limit } => self.next_monster(*encounter_limit),
            Plan::Brew { cauldron, recipe, .. } => Some(self.brew(cauldron, recipe.as_ref())?),
        };
        let Some(mut ending) = ending else { return Ok(None) };
        if !scenario.metrics.formulas.is_empty() {
            self.measure(&mut ending)?;
        }
        // A battle counts its own survivors, since all its characters are in its last fight.
        if scenario.mode() != Mode::Battle {
            for seat in 0..scenario.characters.min(self.ledger.appearances.len()) {
                self.ledger.appear(seat, !self.arena.bout().members[seat].health.is_out());
            }
        }
        Ok(Some(ending))
    }

    #[inline]
    pub(super) fn check(&mut self) -> Result<()> {
        let bout = self.arena.bout();
        if bout.has_fault() { bout.fault().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// Adds the value of each `[goal]` to the ending of its run, after its metrics.
    pub fn add_goals(&mut self, ending: &mut Ending) -> Result<()> {
        let metrics = &self.scenario.metrics;
        if !metrics.goals.is_empty() {
            let given = ending.given(metrics);
            let fight = self.arena.fight();
            ending
                .metrics
                .extend(metrics.goals.iter().map(|goal| fight.eval_overall(goal.1, &given)));
        }
        self.check()
    }

    /// What its run is worth to a team. One that has no `ending` yet counts as a stalemate.
    pub fn worth(&mut self, ending: Option<Ending>, team: u32) -> Result<f64> {
        let scenario = self.scenario;
        let mut ending = match ending {
            Some(ending) => ending,
            None => {
                let position = &self.arena.bout().position;
                let stalemate = scenario
                    .outcomes
                    .iter()
                    .position(|outcome| *outcome == "stalemate")
                    .unwrap_or(0);
                let cleared = (scenario.metrics.builtin > 2)
                    .then(|| position.clock.encounter.saturating_sub(1));
                let mut ending = Ending::of(position, stalemate, cleared);
                self.measure(&mut ending)?;
                ending
            }
        };
        self.add_goals(&mut ending)?;
        Ok(scenario.worth(&ending, team))
    }

    /// Adds the file's own metrics to an ending.
    fn measure(&mut self, ending: &mut Ending) -> Result<()> {
        let metrics = &self.scenario.metrics;
        for (at, &formula) in metrics.formulas.iter().enumerate() {
            let (fight, given) = (self.arena.fight(), ending.given(metrics));
            let condition = metrics.conditions.get(at).copied().flatten();
            let counts = condition.is_none_or(|it| paper::is_true(fight.eval_overall(it, &given)));
            ending.metrics.push(if counts {
                fight.eval_overall(formula, &given)
            } else {
                f64::NAN
            });
        }
        self.check()
    }
}
