//! One run, step by step, with everyone's health: what a screen needs in order to show a fight.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Audience, Luck, Runner};
use crate::base::amount::Amount;
use crate::base::error::Result;
use crate::base::text::Name;
use crate::narration::{LoggedEvent, Picture};
use crate::scenario::Scenario;

/// One step of a run, such as a blow and what it does, from [`Scenario::watch`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Scene {
    /// What happened. There is at least one event.
    pub events: Vec<LoggedEvent>,
    /// Everyone in the fight afterwards, standing or not.
    pub fighters: Vec<HealthBar>,
    /// Where they are then, if the fight has a map.
    pub picture: Option<Picture>,
}

/// A fighter, as an onlooker sees it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HealthBar {
    /// Its name.
    pub name: Name,
    /// Its team, if it has one.
    pub team: Option<Name>,
    /// Its health, which is 0 or less if it is out.
    pub health: Amount,
    /// The most that it can heal to.
    pub max_health: Amount,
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
        loop {
            let ending = if runner.arena.bout().is_over() {
                runner.proceed()
            } else {
                runner.step();
                Ok(None)
            };
            let events = runner.arena.bout().take_events();
            if !events.is_empty() {
                let picture = runner.arena.fight().picture();
                show(Scene { events, fighters: runner.health_bars(), picture })?;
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
    pub(crate) fn health_bars(&mut self) -> Vec<HealthBar> {
        let (cast, bout) = (&self.scenario.cast, &*self.arena.bout());
        let bar = |seat: usize| HealthBar {
            name: bout.record.names[seat].clone(),
            team: cast[seat].team_name.clone(),
            health: bout.members[seat].health.current(),
            max_health: bout.members[seat].health.max(),
        };
        bout.position.lineup.iter().map(|seat| bar(seat.index())).collect()
    }
}
