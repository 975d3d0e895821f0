//! Matchups of team against team.

mod battles;
mod contenders;
mod members;
mod own;
mod pool;

use schemars::JsonSchema;
use serde::Serialize;

use self::battles::Battles;
use self::contenders::{MOST_CONTENDERS, Search};
pub use self::members::MemberShare;
use self::pool::{Pool, Team};
use super::{EntrantShare, Matchups, Meet, Tally};
use crate::analysis::Estimate;
use crate::base::{Diagnostic, Name, Result, fold, grouped, ranked};
use crate::request::Meeting;
use crate::scenario::{Roster, Scenario};

/// With more teams of a size than this, only the contenders all meet each other.
const MOST_PAIRED: u64 = 256;

const MOST_MEMBERS: usize = 50;

/// Few enough for any JSON reader to keep their number whole.
const MOST_TEAMS: u64 = 1_000_000_000_000_000;

/// Hours of work.
const MOST_BATTLES: u64 = 10_000_000_000;

/// Unless a number of trials is given, it is lowered until the battles are about this many.
const USUAL_BATTLES: u64 = 3_000_000;

/// Where teams are sampled, how many battles there are for each trial: between any two teams, to
/// weigh the members, and for each contender against the field.
const SURVEY: u64 = 400;
const AGAINST_FIELD: u64 = 8;

/// Who meets whom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sides {
    /// Teams if the entrants were written as such, and otherwise each by itself.
    Usual,
    /// Entrants by themselves, in duels.
    Alone,
    /// Every team of so many.
    Sized(usize),
    /// The teams that the entrants were written in.
    Written,
}

impl From<Meeting> for Sides {
    fn from(meeting: Meeting) -> Self {
        match meeting.team_size {
            Some(size) => Self::Sized(size),
            None if meeting.teams => Self::Written,
            None if meeting.alone => Self::Alone,
            None => Self::Usual,
        }
    }
}

impl Sides {
    pub fn size(self) -> Option<usize> {
        if let Self::Sized(size) = self { Some(size) } else { None }
    }

    /// What it comes to for a roster, which is never [`Usual`](Self::Usual).
    pub fn among(self, roster: &Roster) -> Self {
        match self {
            Self::Usual if roster.team_of_several().is_some() => Self::Written,
            Self::Usual => Self::Alone,
            chosen => chosen,
        }
    }
}

/// Which teams there were in some [`Matchups`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TeamField {
    /// How many members each has, unless they are the roster's own teams.
    pub size: Option<usize>,
    /// Whether a team can have an entrant more than once.
    pub repeats: bool,
    /// Whether each order of the same members is a team of its own.
    pub ordered: bool,
    /// How many teams there are.
    pub count: u64,
    /// Whether they were too many for all to meet. The `entrants` are then the contenders, each
    /// with its share against all teams; and `pairs` and `equilibrium` are among the contenders.
    pub sampled: bool,
    /// How many battles were fought in all.
    pub battles: u64,
}

/// How the teams are to be matched.
enum Plan {
    /// Each against every other.
    Paired {
        names: Vec<Name>,
        teams: Vec<Team>,
    },
    Sampled(Pool),
}

impl Plan {
    /// How many battles it takes, at most.
    fn battles(&self, trials: u64) -> u64 {
        match self {
            Self::Paired { teams, .. } => (teams.len() * (teams.len() - 1)) as u64 * trials,
            Self::Sampled(_) => {
                let most = MOST_CONTENDERS as u64;
                (SURVEY + most * (AGAINST_FIELD + most)) * trials + contenders::most_battles(trials)
            }
        }
    }

    /// The same, unless that is too many.
    fn affordable(&self, trials: u64) -> Result<u64, Diagnostic> {
        let battles = self.battles(trials);
        if battles <= MOST_BATTLES {
            return Ok(battles);
        }
        let most = MOST_BATTLES / self.battles(1_000).div_ceil(1_000);
        let [battles, most] = [battles, most].map(grouped);
        let problem =
            format!("these matchups would take {battles} battles, more than the limit of 10¹⁰");
        let hint = format!("ask for at most {most} `--trials`, or list fewer entrants");
        Err(Diagnostic::error(problem).hint(hint))
    }
}

impl Meet<'_> {
    pub(super) fn run_teams(&self) -> Result<Matchups> {
        let (plan, scenario) = self.plan()?;
        let mut usual = [1_000, 500, 200, 100, 50, 20, 10, 5, 2].into_iter();
        let usual = usual.find(|&trials| plan.battles(trials) <= USUAL_BATTLES).unwrap_or(1);
        let trials = self.terms.trials.unwrap_or(usual);
        let battles =
            &mut Battles::new(self.roster, &scenario, &self.terms, plan.affordable(trials)?);
        let (mut entrants, mut members, tally) = match &plan {
            Plan::Paired { names, teams } => {
                let tally = battles.round_robin(teams, trials)?;
                let share =
                    |at: usize| self.team_share(names[at].clone(), &teams[at], tally.overall(at));
                ((0..teams.len()).map(share).collect(), self.members(teams, &tally), tally)
            }
            Plan::Sampled(pool) => self.sample(battles, *pool, trials)?,
        };
        let (count, sampled) = match plan {
            Plan::Paired { teams, .. } => (teams.len() as u64, false),
            Plan::Sampled(pool) => (pool.len(), true),
        };

        // Of all possible teams some will always be weak, so there the range is for the members.
        let (size, is_exact) = (self.terms.sides.size(), !battles.chancy && !sampled);
        let is_outside =
            self.terms.judge(if size.is_some() { members.len() } else { entrants.len() });
        for member in members.iter_mut().filter(|_| size.is_some()) {
            member.outside = is_outside(member.estimate().exact_if(is_exact));
        }
        for (at, team) in entrants.iter_mut().enumerate().filter(|_| size.is_none()) {
            team.outside = is_outside(tally.overall(at).exact_if(is_exact));
        }

        let result = self.result(entrants, &tally, |_, _| battles.chancy.then_some(2 * trials));
        let passed = result.passed && !members.iter().any(|member| member.outside);
        let [repeats, ordered] =
            [self.terms.repeats, self.terms.ordered].map(|it| it && size.is_some());
        let teams = TeamField { size, repeats, ordered, count, sampled, battles: battles.fought };
        Ok(Matchups { teams: Some(teams), members, passed, ..result })
    }

    /// How many battles one trial gives to the members' shares.
    pub(super) fn battles_in_a_trial(&self) -> Result<u64> {
        let (plan, _) = self.plan()?;
        Ok(if let Plan::Sampled(_) = plan { SURVEY } else { plan.battles(1) })
    }

    /// The shares that a range is for, from about `count` battles: those of the roster's own teams, or
    /// else of the members. It also says whether the battles left anything to chance.
    pub(super) fn team_shares(&self, count: u64) -> Result<(Vec<Estimate>, bool)> {
        let (plan, scenario) = self.plan()?;
        let battles = &mut Battles::new(self.roster, &scenario, &self.terms, count);
        let estimates = |all: Vec<MemberShare>| all.iter().map(MemberShare::estimate).collect();
        let shares = match &plan {
            Plan::Paired { teams, .. } if self.terms.sides == Sides::Written => {
                let tally = battles.round_robin(teams, count.div_ceil(plan.battles(1)))?;
                (0..teams.len()).map(|at| tally.overall(at)).collect()
            }
            Plan::Paired { teams, .. } if plan.battles(1) <= count => {
                let tally = battles.round_robin(teams, count / plan.battles(1))?;
                estimates(self.members(teams, &tally))
            }
            _ => {
                return Ok((
                    estimates(members::of_survey(self.roster, self.pool()?, battles, count)?),
                    true,
                ));
            }
        };
        Ok((shares, battles.chancy))
    }

    fn plan(&self) -> Result<(Plan, Scenario)> {
        let roster = self.roster;
        if self.terms.sides == Sides::Written {
            let (names, teams) = self.written_teams()?;
            teams.iter().try_for_each(|team| roster.check_mates(team))?;
            return Ok((Plan::Paired { names, teams }, roster.battle(1)));
        }
        let pool = self.pool()?;
        if pool.size > 1 {
            roster.check_mates(&Vec::from_iter(0..roster.len() as u32))?;
        }
        let plan = if pool.len() <= MOST_PAIRED {
            let teams = pool.all();
            let names = teams.iter().map(|team| battles::name(roster, team)).collect();
            Plan::Paired { names, teams }
        } else {
            Plan::Sampled(pool)
        };
        Ok((plan, roster.battle(if pool.repeats { pool.size } else { 1 })))
    }

    fn written_teams(&self) -> Result<(Vec<Name>, Vec<Team>), Diagnostic> {
        let teams = self.roster.teams();
        let message = match teams.len() {
            _ if !self.roster.has_teams() => "nobody in this roster has a `team`",
            1 => "matchups need at least 2 teams, and this roster has 1",
            _ => return Ok(teams.into_iter().map(|(name, team)| (name, team.into())).unzip()),
        };
        let hint = "give each character a `team`, or try every team of three with `--team-size 3`";
        Err(Diagnostic::error(message).hint(hint))
    }

    fn pool(&self) -> Result<Pool, Diagnostic> {
        let size = self.terms.sides.size().unwrap_or(1);
        let (entrants, repeats) = (self.roster.len(), self.terms.repeats);
        let pool = Pool { entrants, size, repeats, ordered: self.terms.ordered };
        let refuse = |message: String, hint: String| Err(Diagnostic::error(message).hint(hint));
        if !(1..=MOST_MEMBERS).contains(&size) {
            let message = format!("a team size of {size} is outside the limits");
            return refuse(message, format!("choose from 1 to {MOST_MEMBERS}"));
        }
        let among = format!("{} entrants", grouped(entrants as u64));
        match pool.len() {
            0 | 1 => refuse(
                format!("{among} cannot form two different teams of {size}"),
                format!("choose a `--team-size` below {entrants}, or allow `--repeats`"),
            ),
            ..=MOST_TEAMS => Ok(pool),
            count => {
                let over = if count == u64::MAX { "over " } else { "" };
                let fits = |&size: &usize| Pool { size, ..pool }.len() <= MOST_TEAMS;
                let largest = (1..size).rfind(fits).unwrap_or(1);
                refuse(
                    format!(
                        "{among} form {over}{} teams of {size}, more than the limit of 10¹⁵",
                        grouped(count)
                    ),
                    format!("choose a `--team-size` of at most {largest}, or list fewer entrants"),
                )
            }
        }
    }

    /// The contenders' figures come from fresh battles, since those that chose them flatter them.
    fn sample(
        &self,
        battles: &mut Battles,
        pool: Pool,
        trials: u64,
    ) -> Result<(Vec<EntrantShare>, Vec<MemberShare>, Tally)> {
        let members = members::of_survey(self.roster, pool, battles, SURVEY * trials)?;
        let ranking = ranked(0..pool.entrants as u32, |&at| members[at as usize].p);
        let teams = Search { battles, pool, trials, ranking }.run()?;

        let each = AGAINST_FIELD * trials;
        let halves = battles.against(&teams, each, |team, rng| pool.draw_rival(team, rng))?;
        let share = |(team, halves)| {
            let share = Estimate::share(halves as f64 / 2.0, each);
            self.team_share(battles::name(self.roster, team), team, share)
        };
        let entrants = teams.iter().zip(halves).map(share).collect();
        Ok((entrants, members, battles.round_robin(&teams, trials)?))
    }

    fn members(&self, teams: &[Team], tally: &Tally) -> Vec<MemberShare> {
        // Written teams share a member by each having a character of that name.
        members::of_round_robin(self.roster, teams, tally, |entrant| {
            let apart = (self.terms.sides != Sides::Written).then_some(entrant);
            (fold(self.roster.name(entrant).as_str()), apart)
        })
    }

    fn team_share(&self, name: Name, team: &Team, share: Estimate) -> EntrantShare {
        let members = team.iter().map(|&member| self.roster.name(member as usize)).collect();
        EntrantShare { members, ..EntrantShare::new(name, share) }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Meet, Terms};
    use crate::{Character, Loader, Rules};

    #[test]
    fn a_survey_finds_the_shares_that_the_round_robin_does() {
        let unit = |rank: i64| {
            Character::new(format!("U{rank}"), "").with("health", 3 + rank).with("melee", "d6")
        };
        let roster = Loader::new(&Rules::standard()).roster_of((0..9).map(unit)).unwrap();
        let job = roster.matchups().team_size(4);
        let meet = Meet { roster: &roster, terms: Terms::new(&job.request, &job.control) };
        let [all, survey] = [15_750, 8_000].map(|battles| meet.team_shares(battles).unwrap().0);
        for (all, survey) in all.iter().zip(survey) {
            assert!((all.value - survey.value).abs() < 0.025, "{all:?} {survey:?}");
        }
    }
}
