//! A battle at a prompt: the player adds heroes, and then watches them fight.

use std::cmp::Reverse;

use super::Console;
use crate::base::{Result, fold};
use crate::engine::{Format, Pace, Seat, TurnOrder, Verdict};
use crate::play::modes::{Luck, Runner};

const SPLASH: &str = "\
=========================
    BATTLE SIMULATION
=========================";

const MENU: &str = "
1. Add a hero
2. Sort the heroes by health
3. Print the heroes
4. Run the battle
5. Exit";

struct Camp<'c, 'r, 'io> {
    runner: &'c mut Runner<'r>,
    console: &'c mut Console<'io>,
    luck: &'c Luck,
    /// The first seats are the heroes': this many in all, of which this many are taken.
    places: usize,
    heroes: usize,
}

pub(super) fn play(
    runner: &mut Runner,
    places: usize,
    luck: &Luck,
    console: &mut Console,
) -> Result<()> {
    console.say(SPLASH)?;
    let mut camp = Camp { runner, console, luck, places, heroes: 0 };
    camp.announce()?;
    camp.console.say(MENU)?;
    while let Some(answer) = camp.console.ask("Choice (1-5): ")? {
        match &*fold(&answer) {
            "1" | "add" => {
                if !camp.add()? {
                    break;
                }
            }
            "2" | "sort" => camp.sort()?,
            "3" | "print" => camp.print()?,
            "4" | "run" => camp.run()?,
            "5" | "exit" | "q" | "quit" => break,
            _ => {
                camp.console.say("Please enter a number from 1 to 5.")?;
                continue;
            }
        }
        camp.console.say(MENU)?;
    }
    Ok(())
}

impl Camp<'_, '_, '_> {
    fn others(&self) -> impl DoubleEndedIterator<Item = Seat> + Clone + use<> {
        (self.places as u32..self.runner.scenario.characters as u32).map(Seat)
    }

    fn announce(&mut self) -> Result<()> {
        let cast = &self.runner.scenario.cast;
        let names: Vec<_> = self.others().map(|seat| cast[seat.index()].name.to_string()).collect();
        if names.is_empty() {
            return Ok(());
        }
        self.console.say(format_args!("Waiting on the field: {}", names.join(", ")))
    }

    /// Tells of the open bout until it is over.
    fn fight(&mut self) -> Result<()> {
        self.runner.fight(&mut |event| self.console.tell(event))?;
        self.runner.check().map_err(|error| self.luck.blame(error))
    }

    /// False if the input ended before a name came.
    fn add(&mut self) -> Result<bool> {
        if self.heroes == self.places {
            self.console
                .say(format_args!("The party is full: there is room for only {}.", self.places))?;
            return Ok(true);
        }
        let name = loop {
            match self.console.ask("Name: ")? {
                None => return Ok(false),
                Some(name) if name.is_empty() => self.console.say("Please enter a name.")?,
                Some(name) => break name,
            }
        };
        let seat = Seat(self.heroes as u32);
        let bout = self.runner.arena.bout();
        bout.record.names[seat.index()] = name.into();
        bout.gather([seat]);
        self.runner.introduce([seat].into_iter());
        self.fight()?;
        self.heroes += 1;
        let health = self.runner.arena.bout().members[seat.index()].health.current();
        let name = &self.runner.arena.bout().record.names[seat.index()];
        self.console.say(format_args!("{name} joins with {health} health."))?;
        Ok(true)
    }

    fn sort(&mut self) -> Result<()> {
        let (arena, seats) = (&mut self.runner.arena, (0..self.heroes as u32).map(Seat));
        let take =
            |seat: Seat| (arena.snapshot(seat), arena.bout().record.names[seat.index()].clone());
        let mut sorted: Vec<_> = seats.clone().map(take).collect();
        sorted.sort_by_key(|(hero, _)| Reverse(hero.health.current()));
        for (seat, (hero, name)) in seats.zip(sorted) {
            arena.load(seat, &hero);
            arena.bout().record.names[seat.index()] = name;
        }
        self.console.say("The heroes are sorted by health, highest first.")
    }

    fn print(&mut self) -> Result<()> {
        if self.heroes == 0 {
            return self.console.say("There are no heroes yet.");
        }
        (0..self.heroes).try_for_each(|seat| {
            let health = self.runner.arena.bout().members[seat].health.current();
            self.console
                .say(format_args!("{} - HP: {health}", self.runner.arena.bout().record.names[seat]))
        })
    }

    fn run(&mut self) -> Result<()> {
        let (scenario, others) = (self.runner.scenario, self.others());
        self.runner.arena.bout().rewind();
        self.runner.open_battle((0..self.heroes as u32).map(Seat).chain(others.clone()));
        self.runner.introduce(others);
        while self.runner.tell(self.luck, &mut |event| self.console.tell(event))?.is_none() {}

        let on_our_side =
            |team: u32| scenario.cast[..self.places].iter().any(|hero| hero.team == team);
        match self.runner.arena.bout().position.verdict {
            Some(Verdict::Won(winner)) if on_our_side(winner) => self.console.say("WIN")?,
            Some(Verdict::Won(_)) => {
                self.brawl()?;
                self.console.say("GAME OVER")?;
            }
            _ => self.console.say("GAME OVER")?,
        }
        self.heroes = 0;
        self.console.say("")?;
        self.announce()
    }

    fn brawl(&mut self) -> Result<()> {
        self.console.say("With no hero standing, the victors turn on each other!")?;
        let bout = self.runner.arena.bout();
        let format = bout.format;
        let mut victors = bout.position.lineup.clone();
        victors.retain(|seat| bout.attendance.is_standing(*seat));
        bout.format = Format {
            brawl: true,
            pace: Pace { order: TurnOrder::Random, ..format.pace },
            ..format
        };
        bout.open(victors);
        self.fight()?;
        self.runner.arena.bout().format = format;
        Ok(())
    }
}
