//! Who is too strong, against whom, and what striking first is worth.

mod balance;
mod doubt;
mod duels;
mod equilibrium;
mod sweep;
mod tally;
mod teams;
mod weights;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::balance::BalanceJob;
use self::doubt::Best;
pub use self::sweep::{MatchupPoint, MatchupSweep, MatchupSweepJob};
use self::tally::Tally;
use self::teams::Sides;
pub use self::teams::{MemberShare, TeamField};
pub use self::weights::{RosterWeights, RosterWeightsJob, StatWeight};
use super::pairs::place;
use crate::analysis::Estimate;
use crate::base::{Control, Diagnostic, Name, Result, grouped};
use crate::engine::TurnOrder;
use crate::request::{Job, MatchupsRequest};
use crate::scenario::{LeftOut, Roster};

/// The result grows with the square of this.
const MOST_ENTRANTS: usize = 2_000;

/// So that the half points of all duels fit 64 bits.
const MOST_TRIALS: u64 = 1_000_000_000_000;

/// The result of [`Roster::matchups`]. A fight that nobody wins counts half for each. Where teams
/// are matched, each team is an entrant, and its duels are battles.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Matchups {
    /// The seed.
    pub seed: u64,
    /// How many duels each pair had in each seating.
    pub trials: u64,
    /// Each entrant's share of all its duels, in the roster's order.
    pub entrants: Vec<EntrantShare>,
    /// The classes that did not enter, if one of each did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// What each entrant or member lacks, if it is `incomplete`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub incomplete: IndexMap<Name, Name>,
    /// Each entrant against each other one, in the roster's order. So every pair is here both ways.
    pub pairs: Vec<Matchup>,
    /// The share of all duels of whoever is listed first, and so strikes first unless a
    /// `turn_order` or an `initiative` says otherwise.
    pub first_strike: f64,
    /// Whether they do.
    #[serde(skip)]
    pub(crate) has_turn_order: bool,
    /// The entrant that clearly beats each of the others, if one does.
    pub answer: Option<Name>,
    /// If none does, those at the top whom the duels do not tell apart. It is empty if each
    /// entrant is clearly beaten by some other.
    pub level: Vec<Name>,
    /// The mix of entrants that none of them beats: a weight for each, in their order.
    pub equilibrium: Vec<MixWeight>,
    /// How far above a half the best entrant's share against that mix is. It is 0 unless more than
    /// 256 entrants contend for the mix, which is then that of those alone.
    pub exploitability: f64,
    /// Which teams there were, if teams were matched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teams: Option<TeamField>,
    /// How the teams of each member fare, in the roster's order. Empty unless teams were matched.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<MemberShare>,
    /// The range in which every entrant's share was expected; with a team size, every member's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub between: Option<[f64; 2]>,
    /// Whether none of those is clearly outside that range.
    pub passed: bool,
}

/// How one entrant fares against all the others.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct EntrantShare {
    /// Its name.
    pub name: Name,
    /// Its class, if it has one.
    pub class: Option<Name>,
    /// Its members, if it is a team.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Name>,
    /// Its share of its duels.
    pub p: f64,
    /// The low end of the 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// Whether it is clearly outside the expected range.
    pub outside: bool,
}

/// How one entrant fares against one other.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Matchup {
    /// The entrant.
    pub a: Name,
    /// Its opponent.
    pub b: Name,
    /// `a`'s share, over both seatings.
    pub p: f64,
    /// `a`'s share when it strikes first.
    pub first: f64,
    /// `a`'s share when it strikes second.
    pub second: f64,
}

/// An entrant's part in the equilibrium.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MixWeight {
    /// Its name.
    pub name: Name,
    /// How often to choose it, from 0 to 1.
    pub weight: f64,
    /// Its share against the mix, which is a half for those who are in it.
    pub p: f64,
}

impl EntrantShare {
    fn new(name: Name, Estimate { value: p, low, high }: Estimate) -> Self {
        Self { name, class: None, members: Vec::new(), p, low, high, outside: false }
    }
}

impl Matchups {
    /// The entrants, or the members, whose share is clearly outside the expected range.
    pub fn outside(&self) -> impl Iterator<Item = &Name> {
        let entrants = self.entrants.iter().filter(|one| one.outside).map(|one| &one.name);
        entrants.chain(self.members.iter().filter(|one| one.outside).map(|one| &one.name))
    }

    /// One entrant against another, by their places in the roster. Nobody meets itself.
    pub fn pair(&self, a: usize, b: usize) -> Option<&Matchup> {
        let count = self.entrants.len();
        (a != b && a.max(b) < count).then(|| &self.pairs[place(count, a, b)])
    }
}

/// What is the same for every roster of a sweep.
#[derive(Clone, Debug)]
struct Terms {
    seed: u64,
    trials: Option<u64>,
    sides: Sides,
    repeats: bool,
    ordered: bool,
    /// How many other rosters are held to the same range.
    other_points: u64,
    between: Option<[f64; 2]>,
    control: Control,
}

impl Terms {
    fn new(request: &MatchupsRequest, control: &Control) -> Self {
        Self {
            seed: request.seed.get(),
            trials: request.trials.map(|trials| trials.0),
            sides: request.meeting.into(),
            repeats: request.meeting.repeats,
            ordered: request.meeting.ordered,
            other_points: 0,
            between: request.between.map(|range| [range.0, range.1]),
            control: control.clone(),
        }
    }

    /// With the sides settled for a roster.
    fn among(self, roster: &Roster) -> Self {
        Self { sides: self.sides.among(roster), ..self }
    }

    /// Whether a share, with its interval, is clearly outside the expected range, where so many are
    /// `tested`. The more there are, the likelier it is that luck takes one far.
    fn judge(&self, tested: usize) -> impl Fn(Estimate) -> bool {
        let deviations = doubt::deviations(tested as u64 * (self.other_points + 1));
        move |share| self.between.is_some_and(|range| doubt::is_outside(share, range, deviations))
    }
}

/// Matchups that are being set up, from [`Roster::matchups`].
pub type MatchupsJob<'r> = Job<&'r Roster, MatchupsRequest>;

/// One roster, and the terms on which its entrants meet.
struct Meet<'r> {
    roster: &'r Roster,
    terms: Terms,
}

impl Roster {
    /// Has every pair duel many times in each seating, with starting values rolled anew each time.
    /// Entrants that were written as teams meet as teams.
    ///
    /// ```
    /// use tiltyard::{Character, Loader, Rules};
    ///
    /// let fighter = |name, level| Character::new(name, "fighter").stat("level", level).stat("strength", 4);
    /// let roster = Loader::new(&Rules::standard()).roster_of([fighter("Ash", 3), fighter("Birch", 9)])?;
    /// let result = roster.matchups().between(0.45, 0.55).run()?;
    /// assert!(result.entrants[1].p == 1.0 && !result.passed);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn matchups(&self) -> MatchupsJob<'_> {
        Job::on(self)
    }
}

impl MatchupsJob<'_> {
    /// Holds the duels. A share outside the range is no error: the result has not `passed`.
    pub fn run(self) -> Result<Matchups> {
        let terms = Terms::new(&self.request, &self.control).among(self.on);
        Meet { roster: self.on, terms }.run()
    }
}

impl Meet<'_> {
    fn run(self) -> Result<Matchups> {
        self.check()?;
        if self.terms.sides != Sides::Alone {
            return self.run_teams();
        }
        let luck = (self.terms.seed, self.terms.trials.unwrap_or(1_000));
        let scores = duels::hold(self.roster, luck, &self.terms.control, None)?;
        let is_outside = self.terms.judge(scores.tally.count);
        let entrant = |at| {
            let share = scores.share(at);
            let is_exact = scores.tally.rivals(at).all(|rival| scores.worth(at, rival).is_none());
            let (class, outside) = (self.roster.class(at), is_outside(share.exact_if(is_exact)));
            EntrantShare { class, outside, ..EntrantShare::new(self.roster.name(at), share) }
        };
        let entrants = (0..scores.tally.count).map(entrant).collect();
        Ok(self.result(entrants, &scores.tally, |a, b| scores.worth(a, b)))
    }

    /// `worth` is how many separate fights a pair's share is worth, unless it is exact.
    fn result(
        &self,
        entrants: Vec<EntrantShare>,
        tally: &Tally,
        worth: impl Fn(usize, usize) -> Option<u64>,
    ) -> Matchups {
        let name = |at: usize| entrants[at].name.clone();
        let (answer, level) =
            match doubt::best(tally.count, |a, b| (tally.share(a, b), worth(a, b))) {
                Best::One(only) => (Some(name(only)), Vec::new()),
                Best::Level(all) => (None, all.into_iter().map(name).collect()),
            };
        let matchup = |(a, b): (usize, usize)| {
            let seating = |halves| halves as f64 / (2 * tally.trials) as f64;
            let [first, second] = tally.halves(a, b).map(seating);
            let (p, [a, b]) = (tally.share(a, b), [a, b].map(name));
            Matchup { a, b, p, first, second }
        };
        let pairs = (0..tally.count).flat_map(|a| tally.rivals(a).map(move |b| (a, b)));
        let mix = equilibrium::solve(tally.count, |a, b| tally.share(a, b));
        let weight = |(at, one): (usize, &EntrantShare)| MixWeight {
            name: one.name.clone(),
            weight: mix.weights[at],
            p: mix.shares[at],
        };
        Matchups {
            seed: self.terms.seed,
            trials: tally.trials,
            pairs: pairs.map(matchup).collect(),
            first_strike: tally.first_strike(),
            has_turn_order: self.roster.format.pace.order != TurnOrder::Listed,
            answer,
            level,
            left_out: self.roster.left_out().to_vec(),
            incomplete: self.roster.incomplete(),
            equilibrium: entrants.iter().enumerate().map(weight).collect(),
            exploitability: mix.shares.iter().fold(0.5, |most: f64, &share| most.max(share)) - 0.5,
            teams: None,
            members: Vec::new(),
            between: self.terms.between,
            passed: !entrants.iter().any(|entrant| entrant.outside),
            entrants,
        }
    }

    fn check(&self) -> Result<(), Diagnostic> {
        let refuse = |message: String, hint: &str| Err(Diagnostic::error(message).hint(hint));
        let (count, trials) = (self.roster.len(), self.terms.trials.unwrap_or(1));
        match self.terms.between {
            _ if count < 2 => refuse(
                format!("matchups need at least 2 entrants, and this roster has {count}"),
                "list one of each class",
            ),
            _ if count > MOST_ENTRANTS => refuse(
                format!(
                    "more than the limit of {} entrants in matchups",
                    grouped(MOST_ENTRANTS as u64)
                ),
                "list one of each class, or rank them all with `tournament --format round-robin`",
            ),
            _ if !(1..=MOST_TRIALS).contains(&trials) => {
                refuse(format!("{trials} trials is outside the limits"), "choose from 1 to 10¹²")
            }
            Some([low, high]) if !(0.0 <= low && low <= high && high <= 1.0) => refuse(
                format!("a share cannot be between {low} and {high}"),
                "give two numbers from 0 to 1, the lower first, such as 0.45,0.55",
            ),
            _ => Ok(()),
        }
    }
}
