//! The least change that puts every share in range: of entrants, of teams, or of their members.

use std::cell::RefCell;

use indexmap::IndexSet;

use super::duels::{self, Memory};
use super::teams::Sides;
use super::{Meet, Terms};
use crate::analysis::{
    Aim, Goal, Loading, Luck, Measure, Measurement, Patch, Point, Problem, Sampling, Setting,
    at_point,
};

use crate::base::{Control, Diagnostic, Name, Result};
use crate::request::{BalanceRequest, Job};
use crate::scenario::{Loader, Roster};

/// A search that is being set up, from [`Loader::balance`].
pub type BalanceJob<'l, F> = Job<(&'l Loader, F), BalanceRequest>;

impl Loader {
    /// Searches for the least change of some numbers that puts every entrant's share of its
    /// [matchups](Roster::matchups) in range. `roster` makes the entrants from this loader as it is
    /// with each patch.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// let loader = Loader::new(&Rules::standard()).text("pair.toml", r#"
    ///     character = [{ name = "Ash", health = 20, melee = "d6" }, { name = "Birch", health = 20, melee = "d8" }]
    /// "#)?;
    /// let patch = loader.balance(Loader::roster).vary("character.*.health", "-50%..+50%").run()?;
    /// assert!(patch.reached);
    /// let even = patch.sets().try_fold(loader, |loader, (path, value)| loader.set(path, value))?;
    /// assert!(even.roster()?.matchups().between(0.45, 0.55).run()?.passed);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn balance<F: Fn(&Self) -> Result<Roster>>(&self, roster: F) -> BalanceJob<'_, F> {
        Job::on((self, roster))
    }
}

impl<F: Fn(&Loader) -> Result<Roster>> BalanceJob<'_, F> {
    /// Searches. A range that is out of reach is no error: the result has the nearest patch.
    pub fn run(self) -> Result<Patch> {
        let (loader, entrants) = &self.on;
        let terms = Terms::new(&self.request.matchups(), &self.control);
        let problem = Problem::new(loader, &self.request.vary, terms.seed, &self.control)?;
        let roster = problem.rehearse(entrants)?;
        let meets_itself = matches!(terms.sides, Sides::Sized(_));
        problem.check_hold(&Loading { load: entrants, meets_itself })?;
        let terms = terms.among(&roster);
        let job = Meet { roster: &roster, terms: terms.clone() };
        job.check()?;
        let names: Vec<Name> = match terms.sides {
            Sides::Written => roster.teams().into_iter().map(|team| team.0).collect(),
            _ => (0..roster.len()).map(|entrant| roster.name(entrant)).collect(),
        };
        let count = names.len() as u64;
        let (aim, fights, size) = match terms.sides {
            Sides::Sized(size) => (Aim::TeamsOf(size), job.battles_in_a_trial()?, size as u64),
            Sides::Written => (Aim::Teams, job.battles_in_a_trial()?, 1),
            _ => (Aim::Duels, count * (count - 1), 1),
        };
        let telling = (2 * fights * size / count).clamp(1, fights);
        let sampling = Sampling { trials: terms.trials, fights, telling };
        let range = [self.request.between.0, self.request.between.1];
        let goals: Vec<_> =
            names.into_iter().map(|it| Goal::new(it, Measure::Outcome, range)).collect();
        let history = RefCell::new(History::default());
        let measure = |point: &Point, luck: Luck, control: &Control| {
            at_point(loader, point, |loader| {
                let roster = entrants(loader)?;
                let count = if aim == Aim::Teams { roster.teams().len() } else { roster.len() };
                if count != goals.len() {
                    let problem =
                        Diagnostic::error("this patch changes how many entrants there are");
                    return Err(problem.hint("vary their numbers, and not their `count`").into());
                }
                let terms = Terms { seed: luck.seed, control: control.clone(), ..terms };
                let mut history = history.borrow_mut();
                Meet { roster: &roster, terms }
                    .reading(luck, history.before(loader, &roster, point))
            })
        };
        let patch = problem.solve(("A roster".into(), aim), &goals, Some(sampling), &measure)?;
        Ok(Patch { left_out: roster.left_out().to_vec(), ..patch })
    }
}

/// The rosters that a search has tried.
#[derive(Default)]
struct History {
    /// Each version of an entrant: the values that bear on it, with their places in the patch.
    versions: IndexSet<Vec<(usize, Setting)>>,
    memory: Memory,
}

impl History {
    /// What is known before the matchups of the roster that `loader` has made at a point.
    fn before(&mut self, loader: &Loader, roster: &Roster, point: &Point) -> &mut Memory {
        let classes: Vec<_> = roster.moulds.iter().map(|it| it.template.class.clone()).collect();
        let bearings = loader.bearings(&classes, point.keys());
        let version = |&kind: &u32| {
            let values = bearings[roster.kind(kind).0].iter().map(|&at| (at, point[at].clone()));
            self.versions.insert_full(values.collect()).0 as u64
        };
        self.memory.versions = roster.entrants.iter().map(version).collect();
        &mut self.memory
    }
}

impl Meet<'_> {
    /// Each entrant's share, as [`run`](Self::run) gives it, and nothing else.
    fn reading(&self, luck: Luck, memory: &mut Memory) -> Result<Measurement> {
        let (shares, is_chancy) = if self.terms.sides == Sides::Alone {
            let (luck, control) = ((luck.seed, luck.trials), &self.terms.control);
            let scores = duels::hold(self.roster, luck, control, Some(memory))?;
            let shares = (0..scores.tally.count).map(|at| scores.share(at));
            (shares.collect(), scores.chancy.contains(&true))
        } else {
            self.team_shares(luck.fights)?
        };
        Ok(Measurement {
            estimates: shares.into_iter().map(|share| share.exact_if(!is_chancy)).collect(),
            is_exact: !is_chancy,
            work: if is_chancy { luck.fights } else { luck.fights / luck.trials },
        })
    }
}
