//! The least change that puts every share in range: of entrants, of teams, or of their members.

use super::teams::Sides;
use super::{MatchupsJob, Terms};
use crate::analysis::{
    Aim, Estimate, Goal, Loading, Luck, Measure, Measurement, Patch, Problem, Sampling,
};
use crate::base::control::Control;
use crate::base::error::{Diagnostic, Result};
use crate::base::text::Name;
use crate::scenario::{Loader, Roster};

/// A search that is being set up, from [`Loader::balance`].
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct BalanceJob<'l, F> {
    loader: &'l Loader,
    roster: F,
    varied: Vec<(String, String)>,
    terms: Terms,
}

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
        BalanceJob { loader: self, roster, varied: Vec::new(), terms: Terms::default() }
    }
}

impl<F: Fn(&Loader) -> Result<Roster>> BalanceJob<'_, F> {
    /// Adds a path and its range: `FROM..TO[:STEP]`, `-25%..+25%` or a list in rising order. Each
    /// match of a `*` varies by itself.
    pub fn vary(mut self, path: &str, range: &str) -> Self {
        self.varied.push((path.into(), range.into()));
        self
    }

    /// The range for every share. The default is 0.45 to 0.55.
    pub fn between(mut self, low: f64, high: f64) -> Self {
        self.terms.between = Some([low, high]);
        self
    }

    /// Balances the entrants as members of teams of `size`, and not in duels. A member's share is
    /// the mean share of the teams that have it.
    pub fn team_size(mut self, size: usize) -> Self {
        self.terms.sides = Sides::Sized(size);
        self
    }

    /// With a [`team_size`](Self::team_size), lets a team have an entrant more than once.
    pub fn repeats(mut self, repeats: bool) -> Self {
        self.terms.repeats = repeats;
        self
    }

    /// As [`MatchupsJob::ordered`].
    pub fn ordered(mut self, ordered: bool) -> Self {
        self.terms.ordered = ordered;
        self
    }

    /// As [`MatchupsJob::alone`].
    pub fn alone(mut self) -> Self {
        self.terms.sides = Sides::Alone;
        self
    }

    /// The seed. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.terms.seed = seed;
        self
    }

    /// The trials of the matchups that judge a patch, and of those that confirm the answer. The
    /// default is what the range needs.
    pub fn trials(mut self, trials: u64) -> Self {
        self.terms.trials = Some(trials);
        self
    }

    /// Its threads, and its progress reports, which count measurements.
    pub fn control(mut self, control: Control) -> Self {
        self.terms.control = control;
        self
    }

    /// Searches. A range that is out of reach is no error: the result has the nearest patch.
    pub fn run(self) -> Result<Patch> {
        let Terms { seed, trials, between, ref control, .. } = self.terms;
        let problem = Problem::new(self.loader, &self.varied, seed, control)?;
        let roster = problem.rehearse(&self.roster)?;
        let meets_itself = matches!(self.terms.sides, Sides::Sized(_));
        problem.check_hold(&Loading { load: &self.roster, meets_itself })?;
        let terms = Terms { sides: self.terms.sides.among(&roster), ..self.terms.clone() };
        let job = MatchupsJob { roster: &roster, terms: terms.clone() };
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
        let sampling =
            Sampling { trials, fights, telling: (2 * fights * size / count).clamp(1, fights) };
        let range = between.unwrap_or([0.45, 0.55]);
        let goals: Vec<_> =
            names.into_iter().map(|it| Goal::new(it, Measure::Outcome, range)).collect();
        let patch = problem.solve(
            ("A roster".into(), aim),
            &goals,
            Some(sampling),
            &|loader, luck, control| {
                let roster = (self.roster)(loader)?;
                let count = if aim == Aim::Teams { roster.teams().len() } else { roster.len() };
                if count != goals.len() {
                    let problem =
                        Diagnostic::error("this patch changes how many entrants there are");
                    return Err(problem.hint("vary their numbers, and not their `count`").into());
                }
                let terms = Terms { seed: luck.seed, control: control.clone(), ..terms };
                MatchupsJob { roster: &roster, terms }.reading(luck)
            },
        )?;
        Ok(Patch { left_out: roster.left_out().to_vec(), ..patch })
    }
}

impl MatchupsJob<'_> {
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
