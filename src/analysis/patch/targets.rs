//! Several targets for one scenario, such as `party=0.6..0.7` and `deaths<=0.1`.

use super::{Aim, Goal, Luck, Measurement, Patch, Problem, Sampling};
use crate::analysis::endings::sum_up;
use crate::analysis::estimate::{Estimate, Measure, check_tolerance, solve};

use crate::analysis::vary::{Loading, Variants};
use crate::base::{Control, Diagnostic, Result, Source, finite};

use crate::request::{Job, TuneRequest};
use crate::scenario::{Loader, Scenario, Subject};

/// A search that is being set up, from [`Loader::patch`].
pub type PatchJob<'l> = Job<&'l Loader, TuneRequest>;

impl Loader {
    /// Searches for the least change of some numbers that meets some targets. For one number and
    /// one value to come nearest to, there is [`tune`](Self::tune).
    ///
    /// ```
    /// let loader = tiltyard::Loader::new(&tiltyard::Rules::standard()).open("heroes-v-ogres")?;
    /// let job = loader.patch().vary("class.ogre.health", "-50%..+50%").vary("class.ogre.melee", "-50%..+50%");
    /// let patch = job.target("heroes=0.4..0.55").target("rounds<=12").trials(4_000).run()?;
    /// assert!(patch.reached && !patch.changes.is_empty());
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn patch(&self) -> PatchJob<'_> {
        Job::on(self)
    }
}

impl PatchJob<'_> {
    /// Searches. Targets that are out of reach are no error: the result has the nearest patch.
    pub fn run(self) -> Result<Patch> {
        let method = self.request.method;
        let problem = Problem::new(self.on, &self.request.vary, method.seed.get(), &self.control)?;
        let scenario = problem.rehearse(&Loader::scenario)?;
        problem.check_hold(&Loading::new(&Loader::scenario))?;
        let goals = self.request.target.iter().map(|target| self.goal(&scenario, target));
        let goals: Vec<_> = goals.collect::<Result<_, _>>()?;
        if goals.is_empty() {
            let problem = Diagnostic::error("a search has no target");
            return Err(problem.hint("name an outcome and its range: party=0.6..0.7").into());
        }
        let sampling = Sampling { trials: self.request.trials(), fights: 1, telling: 1 };
        let aim = (scenario.title.clone(), Aim::Targets);
        let variants = Variants::new(self.on.clone());
        problem.solve(aim, &goals, method.if_sampled(sampling), &|point, luck, control| {
            variants.at(point, |scenario| self.measure(&scenario, &goals, luck, control))
        })
    }

    fn goal(&self, scenario: &Scenario, text: &str) -> Result<Goal, Diagnostic> {
        let place = Source::new("--target", text).whole();
        let (name, between) = parse(text).ok_or_else(|| {
            let hint = "write party=0.7, party=0.6..0.7, \"deaths<=0.1\" or \"rounds>=5\"";
            Diagnostic::error("this is not a target").at(&place).hint(hint)
        })?;
        let subject = Subject::find(scenario, name).map_err(|problem| problem.at(&place))?;
        let (name, kind) = (subject.name(scenario).clone(), subject.measure());
        let is_share = |end: &f64| end.is_infinite() || (0.0..=1.0).contains(end);
        if kind == Measure::Outcome && !between.iter().all(is_share) {
            let problem = Diagnostic::error(format!("`{}` is a share", name.as_str())).at(&place);
            return Err(problem.hint("a share lies between 0 and 1: write 60% as 0.6"));
        }
        let goal = match between {
            [value, same] if value == same => {
                check_tolerance(self.request.tolerance, kind)?;
                let ends = [-1.0, 1.0]
                    .map(|side| ((value + side * self.request.tolerance) * 1e12).round() / 1e12);
                Goal { margin: self.request.tolerance / 2.0, ..Goal::new(name, kind, ends) }
            }
            _ => Goal::new(name, kind, between),
        };
        Ok(Goal { caption: subject.caption(scenario), ..goal })
    }

    fn measure(
        &self,
        scenario: &Scenario,
        goals: &[Goal],
        Luck { seed, trials, .. }: Luck,
        control: &Control,
    ) -> Result<Measurement> {
        /// About how many fights take as long as solving one state.
        const STATE: u64 = 3;
        let subjects = goals.iter().map(|goal| Subject::find(scenario, goal.name.as_str()));
        let subjects: Vec<_> = subjects.collect::<Result<_, _>>()?;
        let measured = if self.request.method.exact {
            let odds = solve(scenario, self.request.method.max_states, control)?;
            let estimates = subjects.iter().map(|it| it.solved(scenario, &odds)).collect();
            Measurement { estimates, is_exact: true, work: STATE * odds.states }
        } else {
            let (all, drawn) = sum_up(scenario, &subjects, (seed, 0..trials), control)?;
            let estimates = all.iter().map(|sums| Estimate::from(sums).exact_if(!drawn)).collect();
            Measurement { estimates, is_exact: !drawn, work: trials }
        };
        for (subject, found) in subjects.iter().zip(&measured.estimates) {
            subject.check_mean(scenario, found.value)?;
        }
        Ok(measured)
    }
}

/// A target's name and the ends of its range, which are equal for one value.
fn parse(text: &str) -> Option<(&str, [f64; 2])> {
    let (before, wanted) = text.split_at(text.rfind(['=', '<', '>'])? + 1);
    let (name, sign) = before.split_at(before.trim_end_matches(['=', '<', '>']).len());
    let between = match (sign, wanted.split_once("..")) {
        ("<" | "<=", None) => [f64::NEG_INFINITY, finite(wanted)?],
        (">" | ">=", None) => [finite(wanted)?, f64::INFINITY],
        ("=" | "==", None) => [finite(wanted)?; 2],
        ("=", Some((low, high))) if !high.starts_with('.') => [finite(low)?, finite(high)?],
        _ => return None,
    };
    (between[0] <= between[1]).then_some((name.trim(), between))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_values_ranges_or_limits() {
        assert_eq!(parse("party = 0.6..0.7"), Some(("party", [0.6, 0.7])));
        assert_eq!(parse("a=b=-2"), Some(("a=b", [-2.0, -2.0])));
        assert_eq!(parse("deaths<=0.1"), Some(("deaths", [f64::NEG_INFINITY, 0.1])));
        assert_eq!(parse("rounds>5"), Some(("rounds", [5.0, f64::INFINITY])));
        for text in ["party", "party=", "a=2..1", "a<1..2", "a=1...5", "a=nan", "a<>1", "a=60%"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
