//! The least change that puts every share in range: of entrants, of teams, or of their members.

use super::teams::Sides;
use super::{Meet, Terms};
use crate::analysis::{
    Aim, Estimate, Goal, Loading, Luck, Measure, Measurement, Patch, Problem, Sampling,
};

use crate::base::error::{Diagnostic, Result};
use crate::base::text::Name;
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
        let patch = problem.solve(
            ("A roster".into(), aim),
            &goals,
            Some(sampling),
            &|loader, luck, control| {
                let roster = entrants(loader)?;
                let count = if aim == Aim::Teams { roster.teams().len() } else { roster.len() };
                if count != goals.len() {
                    let problem =
                        Diagnostic::error("this patch changes how many entrants there are");
                    return Err(problem.hint("vary their numbers, and not their `count`").into());
                }
                let terms = Terms { seed: luck.seed, control: control.clone(), ..terms };
                Meet { roster: &roster, terms }.reading(luck)
            },
        )?;
        Ok(Patch { left_out: roster.left_out().to_vec(), ..patch })
    }
}

impl Meet<'_> {
    /// Each entrant's share, as [`run`](Self::run) gives it, and nothing else.
    fn reading(&self, luck: Luck) -> Result<Measurement> {
        let (figures, is_chancy): (Vec<_>, _) = if self.terms.sides == Sides::Alone {
            let (scores, tally) = self.duels(luck.trials)?;
            let shares = (0..tally.count).map(|at| self.share(&scores, &tally, at).0);
            (shares.map(|it| [it.p, it.low, it.high]).collect(), scores.chancy.contains(&true))
        } else if self.terms.sides == Sides::Written {
            let (teams, is_chancy) = self.team_shares(luck.trials)?;
            (teams.iter().map(|it| [it.p, it.low, it.high]).collect(), is_chancy)
        } else {
            let (members, is_chancy) = self.member_shares(luck.fights)?;
            (members.iter().map(|it| [it.p, it.low, it.high]).collect(), is_chancy)
        };
        let estimate = |[value, low, high]: [f64; 3]| match is_chancy {
            true => Estimate { value, low, high },
            false => Estimate::exactly(value),
        };
        Ok(Measurement {
            estimates: figures.into_iter().map(estimate).collect(),
            is_exact: !is_chancy,
            work: if is_chancy { luck.fights } else { luck.fights / luck.trials },
        })
    }
}
