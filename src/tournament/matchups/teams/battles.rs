//! Fights battles between any two teams of a roster, as `sim` runs its trials.
//!
//! One scenario seats every entrant on both sides, and each battle is started among the seats of
//! its two teams. So a new pair of teams costs nothing to set up.

use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::Sides;
use super::pool::Team;
use crate::analysis::Stalemates;
use crate::base::parts::Mergeable;
use crate::base::tickets::share_in_parts;
use crate::base::{Control, Error, Name, Result};
use crate::dice::{Purpose, Streams, shuffle};
use crate::engine::Seat;
use crate::play::modes::{Audience, Runner};
use crate::scenario::{Roster, Scenario};
use crate::tournament::matchups::Terms;
use crate::tournament::matchups::tally::{Tally, halves};
use crate::tournament::pairs::{ordered_pair, ordered_pairs};

/// Battles come in series, each with luck of its own that follows from the seed and its number.
pub(super) struct Battles<'b> {
    roster: &'b Roster,
    /// From [`Roster::battle`].
    scenario: &'b Scenario,
    runners: Vec<Option<Runner<'b>>>,
    control: &'b Control,
    seed: u64,
    /// Whether each battle draws the order of its teams' members.
    shuffles: bool,
    series: u64,
    pub fought: u64,
    /// Whether any battle so far has left anything to chance.
    pub chancy: bool,
    /// How many will be fought in all, at most.
    expected: u64,
}

/// What some battles of a series have come to.
#[derive(Serialize, Deserialize)]
struct Series {
    sums: Vec<u64>,
    chancy: bool,
}

impl Mergeable for Series {
    fn merge_next(&mut self, next: Self) {
        self.sums.iter_mut().zip(next.sums).for_each(|(sum, more)| *sum += more);
        self.chancy |= next.chancy;
    }
}

impl<'b> Battles<'b> {
    pub fn new(
        roster: &'b Roster,
        scenario: &'b Scenario,
        terms: &'b Terms,
        expected: u64,
    ) -> Self {
        let Terms { seed, ref control, .. } = *terms;
        let shuffles = matches!(terms.sides, Sides::Sized(2..)) && !terms.ordered;
        let workers = control.taking(scenario.footprint()).workers(expected / 1_024 + 1);
        let runners = (0..workers).map(|_| None).collect();
        let (series, fought, chancy) = (0, 0, shuffles);
        Self {
            roster,
            scenario,
            runners,
            control,
            seed,
            shuffles,
            series,
            fought,
            chancy,
            expected,
        }
    }

    /// Luck for choosing teams, apart from that of any battle.
    pub fn rng(&mut self) -> Xoshiro256PlusPlus {
        self.next_series().1.rng(0)
    }

    /// The luck of its battles, and that of their pairings.
    fn next_series(&mut self) -> (Streams, Streams) {
        self.series += 1;
        let seed = Streams::new(self.seed, Purpose::Trial).seed(self.series);
        (Streams::new(seed, Purpose::Duel), Streams::new(seed, Purpose::Shuffle))
    }

    /// Fights `count` battles. `pairing` gives the teams of each, the one that is listed first
    /// first. `record` adds to some of `width` sums, from its number, its teams and the first's
    /// half points.
    pub fn fight(
        &mut self,
        count: u64,
        pairing: impl Fn(u64, &mut Xoshiro256PlusPlus) -> [Team; 2] + Sync,
        width: usize,
        record: impl Fn(&mut [u64], u64, &[Team; 2], u64) + Sync,
    ) -> Result<Vec<u64>> {
        let (dice, draws) = self.next_series();
        let Self { roster, scenario, seed, shuffles, fought, .. } = *self;
        let control = self.control.counting(move |done| fought + done, self.expected);
        let Series { sums, chancy } =
            share_in_parts(0..count, &mut self.runners, &control, |runner, tickets| {
                let runner = match runner {
                    Some(runner) => runner,
                    None => {
                        runner.insert(Runner::new(scenario, Audience::Nobody)?.under(self.control))
                    }
                };
                let (mut sums, mut chancy, mut stalemates) =
                    (vec![0; width], false, Stalemates::new(runner));
                for number in tickets.draw() {
                    let rng = &mut draws.rng(number);
                    let teams = pairing(number, rng);
                    let mut seats = seats(roster, scenario, &teams);
                    if shuffles {
                        seats.chunks_mut(teams[0].len()).for_each(|side| shuffle(side, rng));
                    }
                    runner.start_among(dice.dice(number), &seats);
                    match stalemates.play_out(runner) {
                        Ok(ending) => {
                            record(&mut sums, number, &teams, halves(Some(ending.outcome)))
                        }
                        Err(error) => tickets.fail(number, blame(error, roster, &teams, seed)),
                    }
                    chancy |= runner.arena.bout().dice.take_drawn();
                }
                Ok(Series { sums, chancy })
            })?;

        self.fought += count;
        self.chancy |= chancy;
        Ok(sums)
    }

    /// The half points of each of `teams` in `each` battles, listed first in every other one.
    pub fn against(
        &mut self,
        teams: &[Team],
        each: u64,
        rival: impl Fn(&Team, &mut Xoshiro256PlusPlus) -> Team + Sync,
    ) -> Result<Vec<u64>> {
        let pairing = |number: u64, rng: &mut _| {
            let team = &teams[(number / each) as usize];
            let mut pair = [team.clone(), rival(team, rng)];
            pair.rotate_left(number as usize % 2);
            pair
        };
        self.fight(teams.len() as u64 * each, pairing, teams.len(), |sums, number, _, halves| {
            sums[(number / each) as usize] += [halves, 2 - halves][number as usize % 2];
        })
    }

    /// Has each ordered pair of `teams` fight `trials` battles.
    pub fn round_robin(&mut self, teams: &[Team], trials: u64) -> Result<Tally> {
        let pairs = ordered_pairs(teams.len());
        let hold = |battles: &mut Self, each: u64| {
            let pairing = |number: u64, _: &mut _| {
                ordered_pair(number / each, teams.len()).map(|team| teams[team as usize].clone())
            };
            battles.fight(pairs * each, pairing, pairs as usize, |sums, number, _, halves| {
                sums[(number / each) as usize] += halves;
            })
        };
        // If one battle of each pair leaves nothing to chance, then all are the same.
        let once = hold(self, 1)?;
        let halves = if self.chancy {
            once.iter().zip(hold(self, trials - 1)?).map(|(once, rest)| once + rest).collect()
        } else {
            once.iter().map(|halves| halves * trials).collect()
        };
        Ok(Tally { count: teams.len(), trials, halves })
    }
}

/// Where the members of two teams sit.
fn seats(
    roster: &Roster,
    scenario: &Scenario,
    teams: &[Team; 2],
) -> smallvec::SmallVec<[Seat; 16]> {
    let side = scenario.founders() as u32 / 2;
    let copies = side / roster.len() as u32;
    let mut seats = smallvec::SmallVec::new();
    for (start, team) in [0, side].into_iter().zip(teams) {
        for (at, &member) in team.iter().enumerate() {
            let earlier = team[..at].iter().take_while(|_| copies > 1).filter(|&&it| it == member);
            seats.push(Seat(start + member * copies + earlier.count() as u32));
        }
    }
    seats
}

fn blame(error: Error, roster: &Roster, teams: &[Team; 2], seed: u64) -> Error {
    let [first, second] = teams.each_ref().map(|team| name(roster, team));
    error.note(format!("in a battle of {first} against {second}, in the matchups of seed {seed}"))
}

/// A team that has no name of its own goes by its members'.
pub(super) fn name(roster: &Roster, team: &Team) -> Name {
    let members: Vec<Name> = team.iter().map(|&member| roster.name(member as usize)).collect();
    members.iter().map(Name::as_str).collect::<Vec<_>>().join(" + ").into()
}
