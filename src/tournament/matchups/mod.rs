//! Who is too strong, against whom, and what striking first is worth.

mod duels;
mod sweep;

use serde::Serialize;

use self::duels::Scores;
pub use self::sweep::{MatchupPoint, MatchupSweep, MatchupSweepJob};
use crate::analysis::wilson;
use crate::control::Control;
use crate::error::{Diagnostic, Result};
use crate::scenario::Roster;
use crate::text::{Name, grouped};

/// The result grows with the square of this.
const MOST_ENTRANTS: usize = 2_000;

/// So that the half points of all duels fit 64 bits.
const MOST_TRIALS: u64 = 1_000_000_000_000;

/// The result of [`Roster::matchups`]. A duel that nobody wins counts half for each.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Matchups {
    /// The seed.
    pub seed: u64,
    /// How many duels each pair had in each seating.
    pub trials: u64,
    /// Each entrant's share of all its duels, in the roster's order.
    pub entrants: Vec<EntrantShare>,
    /// Each entrant against each other one, in the roster's order. So every pair is here both ways.
    pub pairs: Vec<Matchup>,
    /// The first striker's share of all duels.
    pub first_strike: f64,
    /// The range in which every entrant's share was expected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub between: Option<[f64; 2]>,
    /// Whether no entrant is clearly outside that range.
    pub passed: bool,
}

/// How one entrant fares against all the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntrantShare {
    /// Its name.
    pub name: Name,
    /// Its class, if it has one.
    pub class: Option<Name>,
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
#[derive(Clone, Debug, PartialEq, Serialize)]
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

impl Matchups {
    /// One entrant against another, by their places in the roster. Nobody meets itself.
    pub fn pair(&self, a: usize, b: usize) -> Option<&Matchup> {
        let count = self.entrants.len();
        (a != b && a.max(b) < count).then(|| &self.pairs[place(count, a, b)])
    }
}

/// Where a pair is among all ordered pairs of `count` entrants.
fn place(count: usize, a: usize, b: usize) -> usize {
    a * (count - 1) + b - usize::from(b > a)
}

/// What is the same for every roster of a sweep.
#[derive(Clone, Debug)]
struct Terms {
    seed: u64,
    trials: u64,
    between: Option<[f64; 2]>,
    control: Control,
}

impl Default for Terms {
    fn default() -> Self {
        Self { seed: 0, trials: 1_000, between: None, control: Control::new() }
    }
}

/// Matchups that are being set up, from [`Roster::matchups`].
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct MatchupsJob<'r> {
    roster: &'r Roster,
    terms: Terms,
}

impl Roster {
    /// Has every pair duel many times in each seating, with starting values rolled anew each time.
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
        MatchupsJob { roster: self, terms: Terms::default() }
    }
}

impl MatchupsJob<'_> {
    /// The seed. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.terms.seed = seed;
        self
    }

    /// How many duels each pair has in each seating. The default is 1,000.
    pub fn trials(mut self, trials: u64) -> Self {
        self.terms.trials = trials;
        self
    }

    /// Expects every entrant's overall share to be in this range.
    pub fn between(mut self, low: f64, high: f64) -> Self {
        self.terms.between = Some([low, high]);
        self
    }

    /// Its threads and progress reports.
    pub fn control(mut self, control: Control) -> Self {
        self.terms.control = control;
        self
    }

    /// Holds the duels. A share outside the range is no error: the result has not `passed`.
    pub fn run(self) -> Result<Matchups> {
        let Terms { seed, trials, between, ref control } = self.terms;
        self.check()?;
        let scores = duels::hold(self.roster, seed, trials, control)?;
        let count = self.roster.len();
        let entrants: Vec<_> = (0..count).map(|entrant| self.share(&scores, entrant)).collect();
        let (seating, both) = (2.0 * trials as f64, 4.0 * trials as f64);
        let matchup = |pair: &[u32; 2]| {
            let [a, b] = pair.map(|entrant| entrant as usize);
            let [first, second] = self.halves(&scores, a, b).map(|halves| halves as f64);
            Matchup {
                a: entrants[a].name.clone(),
                b: entrants[b].name.clone(),
                p: (first + second) / both,
                first: first / seating,
                second: second / seating,
            }
        };
        Ok(Matchups {
            seed,
            trials,
            pairs: scores.pairs.iter().map(matchup).collect(),
            first_strike: scores.halves.iter().sum::<u64>() as f64
                / (seating * scores.pairs.len() as f64),
            between,
            passed: !entrants.iter().any(|entrant| entrant.outside),
            entrants,
        })
    }

    fn check(&self) -> Result<(), Diagnostic> {
        let refuse = |message: String, hint: &str| Err(Diagnostic::error(message).hint(hint));
        let (count, trials) = (self.roster.len(), self.terms.trials);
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

    /// The half points of `a` against `b`, striking first and striking second.
    fn halves(&self, scores: &Scores, a: usize, b: usize) -> [u64; 2] {
        let of = |first, second| scores.halves[place(self.roster.len(), first, second)];
        [of(a, b), 2 * self.terms.trials - of(b, a)]
    }

    fn share(&self, scores: &Scores, entrant: usize) -> EntrantShare {
        let (count, trials) = (self.roster.len(), self.terms.trials);
        let rivals = || (0..count).filter(|&rival| rival != entrant);
        let halves: u64 = rivals().flat_map(|rival| self.halves(scores, entrant, rival)).sum();
        let duels = 2 * trials * (count as u64 - 1);
        let p = halves as f64 / (2 * duels) as f64;

        // As many separate duels as would give the spread that the trials had.
        let error = scores.by_trial[entrant].error();
        let worth = if error > 0.0 { (p * (1.0 - p) / (error * error)) as u64 } else { duels };
        let worth = worth.clamp(trials, duels);
        let (low, high) = wilson(p * worth as f64, worth);

        let is_chancy = |a, b| scores.chancy[place(count, a, b)];
        let certain = !rivals().any(|rival| is_chancy(entrant, rival) || is_chancy(rival, entrant));
        let (least, most) = if certain { (p, p) } else { (low, high) };
        EntrantShare {
            name: self.roster.name(entrant),
            class: self.roster.class(entrant),
            p,
            low,
            high,
            outside: self.terms.between.is_some_and(|[low, high]| most < low || least > high),
        }
    }
}
