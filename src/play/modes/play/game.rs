//! A duel or a battle, played one decision at a time.

use std::fmt;

use indexmap::{IndexMap, IndexSet};

use super::hand::Hand;
use super::view::{Choice, Contestant, Hints, Prompt};
use crate::base::{Diagnostic, Error, Name, Result, same_choice};
use crate::engine::{Formula, Move, Policy, Seat};
use crate::formula::Stat;
use crate::narration::{LoggedEvent, Picture};
use crate::play::modes::narrate::keep;
use crate::play::modes::{Audience, HealthBar, Luck, Runner, Transcript};
use crate::scenario::{Actor, Mode, Scenario};

/// A run that waits at each decision of the character or team that is played. Everyone else follows
/// their own policy. [`Scenario::game`] starts one.
pub struct Game<'s> {
    runner: Runner<'s>,
    luck: Luck,
    /// One of the seats that are played.
    leader: Seat,
    events: Vec<LoggedEvent>,
    prompt: Option<Prompt>,
    ending: Option<Transcript>,
}

impl Scenario {
    /// Starts a duel or a battle in which you decide for a team, with all that it summons, or for a
    /// character. The game has run up to your first decision.
    ///
    /// ```
    /// let battle = tiltyard::Scenario::open("heroes-v-ogres")?;
    /// let mut game = battle.game("heroes", 1)?;
    /// while let Some(prompt) = game.prompt() {
    ///     game.choose(prompt.options.len() - 1)?;
    /// }
    /// assert!(game.ending().is_some_and(|ending| ending.metrics["rounds"] > 0.0));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn game(&self, player: &str, luck: impl Into<Luck>) -> Result<Game<'_>> {
        let (seats, luck) = (self.played_seats(player)?, luck.into());
        let mut runner = Runner::new(self.played_by(&seats), Audience::Reader)?;
        runner.start(luck.dice());
        let mut game =
            Game { runner, luck, leader: seats[0], events: Vec::new(), prompt: None, ending: None };
        game.advance()?;
        Ok(game)
    }

    /// The teams that can be played, and then the characters.
    pub fn players(&self) -> Vec<Name> {
        let founders = &self.cast[..self.founders()];
        let sides = founders.iter().map(Actor::side);
        let names: IndexSet<_> = sides.chain(founders.iter().map(|actor| &actor.id)).collect();
        names.into_iter().cloned().collect()
    }

    /// The seats that a name stands for, of which there is at least one.
    pub(super) fn played_seats(&self, player: &str) -> Result<Vec<Seat>> {
        if !matches!(self.mode(), Mode::Duel | Mode::Battle) {
            let problem = Diagnostic::error("only a duel or a battle has sides to choose from");
            return Err(problem.hint("play this one without `--as`").into());
        }
        let is_player = |name: &Name| same_choice(name.as_str(), player);
        let founders = &self.cast[..self.founders()];
        let team = founders.iter().find(|actor| is_player(actor.side())).map(|actor| actor.team);
        let is_played = |seat: &Seat| {
            let actor = &self.cast[seat.index()];
            let is_named = is_player(&actor.id) || is_player(&actor.name);
            team.map_or(is_named && seat.index() < founders.len(), |team| actor.team == team)
        };
        let seats: Vec<_> = (0..self.cast.len() as u32).map(Seat).filter(is_played).collect();
        if seats.is_empty() {
            let known = self.players();
            let known = known.iter().map(Name::as_str);
            return Err(Diagnostic::unknown("character or team", player, known).into());
        }
        Ok(seats)
    }
}

impl Game<'_> {
    /// All that has happened so far, in order.
    pub fn events(&self) -> &[LoggedEvent] {
        &self.events
    }

    /// The decision that is due, until the run is over.
    pub fn prompt(&self) -> Option<&Prompt> {
        self.prompt.as_ref()
    }

    /// How the run ended, once it has. Its events are left in [`events`](Self::events).
    pub fn ending(&self) -> Option<&Transcript> {
        self.ending.as_ref()
    }

    /// Takes one of the prompt's options, counted from 0, and runs on to the next decision or the
    /// end. An option that does not exist is an error, and changes nothing.
    pub fn choose(&mut self, option: usize) -> Result<()> {
        self.runner.arena.bout().choose(option)?;
        self.advance()
    }

    /// What each of the prompt's options is worth. The first call may take seconds, to solve the
    /// game. It changes nothing, and does not see the rolls to come.
    pub fn hints(&mut self) -> Result<Hints> {
        if self.prompt.is_none() {
            return Err(Error::new("this game is not waiting for a decision"));
        }
        let ((chances, is_exact), scenario) = (self.runner.hints()?, self.runner.scenario);
        let team = scenario.cast[self.leader.index()].team;
        let is_goal = scenario.metrics.goals.iter().any(|goal| goal.0 == team);
        Ok(Hints { chances, is_exact, is_goal })
    }

    /// Those in the fight under way, standing or not, as they are listed.
    pub fn fighters(&mut self) -> Vec<Contestant> {
        let lineup = self.runner.arena.bout().position.lineup.clone();
        let contestant = |seat: Seat| {
            let state = self.runner.final_state(seat);
            let member = &self.runner.arena.seen().members[seat.index()];
            Contestant {
                seat: seat.index(),
                state,
                max_health: member.health.max(),
                statuses: self.runner.statuses(seat),
                is_played: member.policy == Policy::Played,
            }
        };
        lineup.into_iter().map(contestant).collect()
    }

    /// The same fighters, as [`Scenario::watch`] shows them.
    pub fn health_bars(&mut self) -> Vec<HealthBar> {
        self.runner.health_bars()
    }

    /// What one of the prompt's options costs of each stat: a number or a formula, as it is written.
    /// It is empty if the fighter has several actions of that name, and their costs differ.
    pub fn cost(&self, option: &Choice) -> IndexMap<Name, Name> {
        let Some(prompt) = &self.prompt else { return IndexMap::new() };
        let (scenario, book) = (self.runner.scenario, &self.runner.scenario.ruleset.rulebook);
        let written = |(&stat, &cost): (&Stat, &Formula)| {
            let (name, number) = (book.stat_name(stat), cost.number());
            let text = book.program(cost).map(|program| program.text.clone());
            let text = text.or(number.filter(|&it| it != 0.0).map(|it| it.to_string().into()))?;
            // A name with a dot is the engine's own, such as the card that leaves the hand.
            (!name.as_str().contains('.')).then_some((name, text))
        };
        let prices = &scenario.templates[scenario.cast[prompt.seat].template].demands.prices;
        let namesakes = prices.iter().filter(|price| price.0 == option.action);
        let mut costs = namesakes.map(|price| price.1.iter().filter_map(written).collect());
        let first: IndexMap<Name, Name> = costs.next().unwrap_or_default();
        if costs.all(|other| other == first) { first } else { IndexMap::new() }
    }

    /// The map with the fighters on it, if the fight has one.
    pub fn picture(&mut self) -> Option<Picture> {
        self.runner.arena.fight().picture()
    }

    /// The player's team, which is also the name of the outcome in which it wins.
    pub fn side(&self) -> &Name {
        self.runner.scenario.cast[self.leader.index()].side()
    }

    fn advance(&mut self) -> Result<()> {
        self.prompt = None;
        while self.prompt.is_none() {
            let tell = &mut |event| keep(&mut self.events, event);
            if let Some(ending) = self.runner.tell(&self.luck, tell)? {
                self.ending = Some(self.runner.conclude(&self.luck, ending)?);
                break;
            }
            self.prompt = self.waiting();
        }
        Ok(())
    }

    fn waiting(&mut self) -> Option<Prompt> {
        let bout = self.runner.arena.bout();
        let (chooser, decision) = bout.position.decision().filter(|_| bout.is_waiting())?;
        let is_question = bout.position.is_at_a_question();
        let options = decision.moves.iter().map(|one| {
            // Each option of a question is a deed by itself.
            let is_alike = |it: &&Move| {
                if is_question { it.action == one.action } else { it.deed == one.deed }
            };
            let has_rivals = || decision.moves.iter().filter(is_alike).nth(1).is_some();
            let text = match one.target.filter(|&target| target != chooser || has_rivals()) {
                Some(target) => {
                    let target = &bout.record.names[target.index()];
                    format!("{} → {}", one.action.as_str(), target.as_str()).into()
                }
                None => one.action.clone(),
            };
            let target = one.target.map(Seat::index);
            Choice { action: one.action.clone(), target, place: one.place, text }
        });
        let name = bout.record.names[chooser.index()].clone();
        let (options, is_on) = (options.collect(), bout.position.verdict.is_none());
        let hand = Hand::of(&self.runner, chooser).filter(|_| is_on);
        Some(Prompt { seat: chooser.index(), name, options, hand })
    }
}

impl fmt::Debug for Game<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("prompt", &self.prompt).finish_non_exhaustive()
    }
}
