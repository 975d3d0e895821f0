//! One run, step by step, with everyone's health: what a screen needs in order to show a fight.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Audience, FinalState, Luck, Runner};
use crate::base::{Amount, Name, Result};
use crate::engine::Seat;
use crate::formula::Stat;
use crate::narration::{LoggedEvent, Picture};
use crate::scenario::Scenario;

/// Among more fighters than this, it takes too long to look at all of them after each untold step.
const CROWD: usize = 200;

/// One step of a run, such as a blow and what it does, from [`Scenario::watch`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Scene {
    /// What happened. There is at least one event.
    pub events: Vec<LoggedEvent>,
    /// Everyone in the fight just before. This differs from the last scene's `fighters` by whatever
    /// has happened without being told, such as an entrance or a `quiet` action. In a crowd of
    /// more than 200, it does not.
    pub before: Vec<HealthBar>,
    /// Everyone in the fight afterwards, standing or not.
    pub fighters: Vec<HealthBar>,
    /// Where they are then, if the fight has a map.
    pub picture: Option<Picture>,
}

/// A fighter, as an onlooker sees it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HealthBar {
    /// Its seat, which others of its kind may have before it and after it.
    pub seat: usize,
    /// The number of the fight that it came for, or 0 for a character, who is there for the whole run.
    /// With its seat and its name, this tells it from those others.
    pub arrival: u32,
    /// Its name.
    pub name: Name,
    /// Its team, if it has one.
    pub team: Option<Name>,
    /// Its health, which is 0 or less if it is out.
    pub health: Amount,
    /// The most that it can heal to.
    pub max_health: Amount,
    /// Those of its stats that may change. One that it has only gained is left out while it is 0.
    pub stats: IndexMap<Name, f64>,
    /// The stats with which it pays for its actions.
    pub funds: Vec<Name>,
    /// The stacks of each status that it has.
    pub statuses: IndexMap<Name, f64>,
}

impl Scenario {
    /// The run that [`narrate`](Self::narrate) tells, handed to `show` a scene at a time. It returns
    /// the outcome. An error from `show` ends the run.
    ///
    /// ```
    /// let duel = tiltyard::Scenario::open("duel")?;
    /// let (mut told, mut last) = (String::new(), Vec::new());
    /// let winner = duel.watch(1, |scene| {
    ///     told.extend(scene.events.iter().map(ToString::to_string));
    ///     last = scene.fighters;
    ///     Ok(())
    /// })?;
    /// assert_eq!(told, duel.run(1)?.to_string());
    /// assert!(last.iter().all(|one| (one.health.get() > 0.0) == (one.name == winner)));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn watch(
        &self,
        luck: impl Into<Luck>,
        mut show: impl FnMut(Scene) -> Result<()>,
    ) -> Result<Name> {
        let luck = luck.into();
        let mut runner = Runner::new(self, Audience::Reader)?;
        runner.start(luck.dice());
        let mut fighters = runner.health_bars();
        loop {
            let ending = if runner.arena.bout().is_over() {
                runner.proceed()
            } else {
                runner.step();
                Ok(None)
            };
            let events = runner.arena.bout().take_events();
            if !events.is_empty() {
                let before = std::mem::replace(&mut fighters, runner.health_bars());
                let picture = runner.arena.fight().picture();
                show(Scene { events, before, fighters: fighters.clone(), picture })?;
            } else if runner.arena.seen().position.lineup.len() <= CROWD {
                fighters = runner.health_bars();
            }
            if let Some(ending) = ending.map_err(|error| luck.blame(error))? {
                runner.arena.bout().dice.finish()?;
                return Ok(self.outcomes[ending.outcome].clone());
            }
        }
    }
}

impl Runner<'_> {
    /// Those in its fight, as listed.
    pub(super) fn health_bars(&mut self) -> Vec<HealthBar> {
        let lineup = self.arena.bout().position.lineup.clone();
        lineup.into_iter().map(|seat| self.health_bar(seat)).collect()
    }

    fn health_bar(&mut self, seat: Seat) -> HealthBar {
        let FinalState { name, team, health, mut stats, .. } = self.final_state(seat);
        let (scenario, bout) = (self.scenario, self.arena.seen());
        let book = &scenario.ruleset.rulebook;
        let template = &scenario.templates[scenario.cast[seat.index()].template];
        let may_change = |stat: Stat| {
            let is_fixed = template.sheet.plain.contains(&stat) && !book.handed.contains(&stat);
            !is_fixed && book.derivation(stat).is_none()
        };
        stats.retain(|name, _| {
            !name.as_str().contains('.') && book.stat(name.as_str()).is_some_and(may_change)
        });
        let is_spent = |name: &&Name| {
            let mut spent = template.demands.prices.iter().flat_map(|price| price.1.keys());
            spent.any(|&stat| book.stat_name(stat) == **name)
        };
        let is_character = seat.index() < scenario.characters;
        HealthBar {
            seat: seat.index(),
            arrival: if is_character { 0 } else { bout.position.clock.encounter },
            name,
            team,
            health,
            max_health: bout.members[seat.index()].health.max(),
            funds: stats.keys().filter(is_spent).cloned().collect(),
            stats,
            statuses: self.statuses(seat),
        }
    }

    /// The stacks of each status that a fighter has.
    pub(super) fn statuses(&self, seat: Seat) -> IndexMap<Name, f64> {
        let bout = self.arena.seen();
        let status = |(stat, name): (Stat, &Name)| {
            let status = name.as_str().strip_prefix("status.").filter(|it| !it.contains('.'))?;
            let stacks = bout.stat(&bout.members[seat.index()], stat);
            (stacks != 0.0).then(|| (status.into(), stacks))
        };
        (0..).map(Stat).zip(&self.scenario.ruleset.rulebook.stats).filter_map(status).collect()
    }
}
