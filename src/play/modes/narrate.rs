//! One run, told event by event.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Audience, Ending, Runner};
use crate::base::{Amount, Error, Name, Result};
use crate::dice::{Dice, Purpose, Rolls, Streams};
use crate::engine::Seat;
use crate::formula::Stat;
use crate::narration::LoggedEvent;
use crate::scenario::Scenario;

/// Where one run's chance comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Luck {
    /// The dice that [`Scenario::sim`] has in this trial with this seed.
    Trial {
        /// The seed.
        seed: u64,
        /// The trial, from 0.
        trial: u64,
    },
    /// Numbers in place of dice.
    Rolls(Rolls),
}

/// A seed, and its first trial.
impl From<u64> for Luck {
    fn from(seed: u64) -> Self {
        Self::Trial { seed, trial: 0 }
    }
}

impl From<Rolls> for Luck {
    fn from(rolls: Rolls) -> Self {
        Self::Rolls(rolls)
    }
}

impl Luck {
    pub(super) fn dice(&self) -> Dice {
        match self {
            Self::Trial { seed, trial } => Streams::new(*seed, Purpose::Trial).dice(*trial),
            Self::Rolls(rolls) => Dice::scripted(rolls.clone()),
        }
    }

    /// Says how to meet a fault again.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match self {
            Self::Trial { seed, trial } => {
                error.note(format!("in trial {trial} of seed {seed}: `run` replays it with `--seed {seed} --trial {trial}`"))
            }
            Self::Rolls(_) => error,
        }
    }
}

/// One run. It prints as its narration.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Transcript {
    /// The seed, unless the run had [`Rolls`].
    pub seed: Option<u64>,
    /// Which trial of that seed it was.
    pub trial: Option<u64>,
    /// How it ended: a winner, a team, `stalemate`, `died` and so on.
    pub outcome: Name,
    /// The mode's metrics and the file's.
    pub metrics: IndexMap<Name, f64>,
    /// The scenario's characters, and the enemies of its last fight, as they end.
    pub characters: Vec<FinalState>,
    /// What happened, in order.
    pub events: Vec<LoggedEvent>,
}

/// A fighter as a run leaves it, standing or not.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FinalState {
    /// Its name.
    pub name: Name,
    /// Its class, if it has one.
    pub class: Option<Name>,
    /// Its team, if the mode has teams.
    pub team: Option<Name>,
    /// Its health, which is 0 or less if it is out.
    pub health: Amount,
    /// Its stats.
    pub stats: IndexMap<Name, f64>,
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.events.iter().try_for_each(|event| event.fmt(f))
    }
}

impl Scenario {
    /// One run, with everything that happened in it.
    ///
    /// ```
    /// let duel = tiltyard::Scenario::open("duel")?;
    /// let transcript = duel.run(1)?;
    /// assert!(transcript.to_string().ends_with(&format!("{} wins!\n", transcript.outcome)));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn run(&self, luck: impl Into<Luck>) -> Result<Transcript> {
        let mut events = Vec::new();
        let transcript = self.narrate(luck, |event| keep(&mut events, event))?;
        Ok(Transcript { events, ..transcript })
    }

    /// One run, with each event handed to `tell` as it happens and none kept. An error from `tell`
    /// ends the run.
    pub fn narrate(
        &self,
        luck: impl Into<Luck>,
        mut tell: impl FnMut(LoggedEvent) -> Result<()>,
    ) -> Result<Transcript> {
        let luck = luck.into();
        let mut runner = Runner::new(self, Audience::Reader)?;
        runner.start(luck.dice());
        let ending = loop {
            if let Some(ending) = runner.tell(&luck, &mut tell)? {
                break ending;
            }
        };
        runner.conclude(&luck, ending)
    }
}

/// Adds an event to those of a run, unless they have grown too many to hold.
pub(super) fn keep(events: &mut Vec<LoggedEvent>, event: LoggedEvent) -> Result<()> {
    const MOST_EVENTS: usize = 7_000_000;
    events.push(event);
    if events.len() > MOST_EVENTS {
        return Err(Error::new(
            "this run has more than the limit of 7,000,000 events: lower its `round_limit`, or read it as text",
        ));
    }
    Ok(())
}

impl Runner<'_> {
    /// The transcript of its run, which has ended, without its events.
    pub(super) fn conclude(&mut self, luck: &Luck, ending: Ending) -> Result<Transcript> {
        let (scenario, bout) = (self.scenario, self.arena.bout());
        bout.dice.finish()?;
        let lineup = bout.position.lineup.clone();
        let trial =
            if let Luck::Trial { seed, trial } = *luck { Some((seed, trial)) } else { None };
        Ok(Transcript {
            seed: trial.map(|(seed, _)| seed),
            trial: trial.map(|(_, trial)| trial),
            outcome: scenario.outcomes[ending.outcome].clone(),
            metrics: scenario.metrics.names.iter().cloned().zip(ending.metrics).collect(),
            characters: scenario.present(&lineup).map(|seat| self.final_state(seat)).collect(),
            events: Vec::new(),
        })
    }

    /// Steps until its fight is over or the player has a turn.
    pub(super) fn fight(&mut self, tell: &mut impl FnMut(LoggedEvent) -> Result<()>) -> Result<()> {
        loop {
            let bout = self.arena.bout();
            bout.take_events().into_iter().try_for_each(&mut *tell)?;
            if !bout.is_open() {
                return Ok(());
            }
            self.step();
        }
    }

    /// Tells of its run until its next fight opens, the player has a turn, or it ends.
    pub(super) fn tell(
        &mut self,
        luck: &Luck,
        tell: &mut impl FnMut(LoggedEvent) -> Result<()>,
    ) -> Result<Option<Ending>> {
        self.fight(tell)?;
        if !self.arena.bout().is_over() {
            return Ok(None);
        }
        let ending = self.proceed();
        self.arena.bout().take_events().into_iter().try_for_each(tell)?;
        ending.map_err(|error| luck.blame(error))
    }

    pub(super) fn final_state(&mut self, seat: Seat) -> FinalState {
        let (scenario, bout) = (self.scenario, self.arena.seen());
        let (actor, book) = (&scenario.cast[seat.index()], &scenario.ruleset.rulebook);
        let (template, member) = (&scenario.templates[actor.template], &bout.members[seat.index()]);
        let value = |stat| bout.stat(member, stat);
        let is_kept = |stat: &Stat| book.derivation(*stat).is_none() || value(*stat) != 0.0;
        let gained = (0..book.stats.len() as u16).map(Stat);
        let gained = gained
            .filter(|&stat| value(stat) != 0.0 && !book.stat_name(stat).as_str().contains('.'));
        FinalState {
            name: bout.record.names[seat.index()].clone(),
            class: template.class.clone(),
            team: actor.team_name.clone(),
            health: member.health.current(),
            stats: template
                .has
                .iter()
                .copied()
                .filter(is_kept)
                .chain(gained)
                .map(|stat| (book.stat_name(stat), value(stat)))
                .collect(),
        }
    }
}
