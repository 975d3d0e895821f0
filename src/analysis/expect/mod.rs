//! A file's `[[expect]]` tables, checked as tests.

mod evidence;

use schemars::JsonSchema;
use serde::Serialize;

use super::endings::sum_up;
use super::estimate::{Estimate, Measure, rounding, settle, solve};
use super::odds::Odds;
use super::stats::Sums;

use crate::base::{Diagnostic, Name, Result};
use crate::play::solver::Budget;
use crate::request::{Job, TestRequest, check_trials};
use crate::scenario::{Caption, Expectation, Scenario};

/// The result of [`Scenario::test`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestReport {
    /// The scenario's title.
    pub title: Name,
    /// Whether no expectation failed.
    pub passed: bool,
    /// Whether the scenario was solved, and not sampled.
    pub exact: bool,
    /// The seed, if it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Each expectation, in the file's order.
    pub checks: Vec<Check>,
}

/// One expectation, and how it fared.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Check {
    /// Its title, if it has one.
    pub title: Option<Name>,
    /// The outcome or metric.
    pub name: Name,
    /// Which of the two it is.
    pub kind: Measure,
    /// How to show it, if it is a metric.
    #[serde(flatten)]
    pub caption: Caption,
    /// The least and the most that were expected.
    pub between: [f64; 2],
    /// The share or mean that was found.
    pub value: f64,
    /// The low end of its 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// The trials that it took to decide, if it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// Whether it holds.
    pub verdict: Verdict,
}

/// Whether an expectation holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It is in its range.
    Passed,
    /// All the trials allowed could not tell it from an end of its range, or were too few for a
    /// metric that never varied. The ends belong to the range, so this is no failure.
    Borderline,
    /// It is outside its range.
    Failed,
}

/// The reports of several files. Collect one from each file's name and its report.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestSuite {
    /// Whether no expectation of any file failed.
    pub passed: bool,
    /// Each file, in the order given.
    pub files: Vec<TestedFile>,
}

/// One file of a [`TestSuite`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestedFile {
    /// Its name.
    pub file: Name,
    /// How its expectations fared.
    #[serde(flatten)]
    pub report: TestReport,
}

impl FromIterator<(Name, TestReport)> for TestSuite {
    fn from_iter<I: IntoIterator<Item = (Name, TestReport)>>(reports: I) -> Self {
        let files: Vec<_> =
            reports.into_iter().map(|(file, report)| TestedFile { file, report }).collect();
        Self { passed: files.iter().all(|file| file.report.passed), files }
    }
}

impl TestSuite {
    /// How many expectations had this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        let checks = self.files.iter().flat_map(|file| &file.report.checks);
        checks.filter(|check| check.verdict == verdict).count()
    }
}

/// A test that is being set up, from [`Scenario::test`].
pub type TestJob<'s> = Job<&'s Scenario, TestRequest>;

impl Scenario {
    /// Checks the `[[expect]]` tables: exactly where that is cheap, and else by sampling until
    /// each is decided. The verdicts are the same every time.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// let scenario = Loader::new(&Rules::standard()).open("potions")?.text("balance.toml", r#"
    ///     expect = [{ outcome = "exploded", between = [0.2, 0.3] }]
    /// "#)?.scenario()?;
    /// assert!(scenario.test().run()?.passed);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn test(&self) -> TestJob<'_> {
        Job::on(self)
    }
}

impl TestJob<'_> {
    /// Checks every expectation. One that fails is no error, but a scenario without any is.
    pub fn run(self) -> Result<TestReport> {
        /// The share of the usual budget for exact odds that counts as cheap.
        const CHEAP: f64 = 0.02;
        let (scenario, method) = (self.on, self.request.method);
        check_trials(self.request.trials())?;
        if scenario.expectations.is_empty() {
            let (title, outcome) = (scenario.title.as_str(), scenario.outcomes[0].as_str());
            let problem = Diagnostic::error(format!("`{title}` has no `[[expect]]` table to test"));
            let hint =
                format!("add one, with `outcome = \"{outcome}\"` and `between = [0.4, 0.6]`");
            return Err(problem.hint(hint).into());
        }
        let odds = if method.exact {
            Some(solve(scenario, method.max_states, &self.control)?)
        } else if method.always_samples {
            None
        } else {
            scenario.odds().run_within(Budget::default().quick().scaled(CHEAP))?.map(settle)
        };
        let checks = odds.as_ref().map_or_else(|| self.sampled(), |odds| Ok(self.solved(odds)))?;
        for (expectation, check) in scenario.expectations.iter().zip(&checks) {
            expectation.subject.check_mean(scenario, check.value)?;
        }
        Ok(TestReport {
            title: scenario.title.clone(),
            passed: checks.iter().all(|check| check.verdict != Verdict::Failed),
            exact: odds.is_some(),
            seed: odds.is_none().then_some(method.seed.get()),
            checks,
        })
    }

    fn solved(&self, odds: &Odds) -> Vec<Check> {
        let check = |expectation: &Expectation| {
            let found = expectation.subject.solved(self.on, odds);
            let [low, high] = expectation.between;
            let inside = (low - rounding(low)..=high + rounding(high)).contains(&found.value);
            let verdict = if inside { Verdict::Passed } else { Verdict::Failed };
            self.check(expectation, found, None, verdict)
        };
        self.on.expectations.iter().map(check).collect()
    }

    /// Each expectation keeps the look that decided it, so adding one never changes another.
    fn sampled(&self) -> Result<Vec<Check>> {
        let expectations = &self.on.expectations;
        let (seed, most) = (self.request.method.seed.get(), self.request.trials());
        let mut checks = vec![None; expectations.len()];
        let subjects: Vec<_> = expectations.iter().map(|one| one.subject).collect();
        let (mut all, mut done) = (vec![Sums::default(); subjects.len()], 0);
        while checks.contains(&None) {
            let goal = (done * 4).max(1_000).min(most);
            let (more, _) = sum_up(self.on, &subjects, (seed, done..goal), &self.control)?;
            all.iter_mut().zip(&more).for_each(|(sums, more)| sums.merge(more));
            for ((check, one), sums) in checks.iter_mut().zip(expectations).zip(&all) {
                if check.is_none()
                    && let Some(verdict) = evidence::verdict(one, sums, goal == most)
                {
                    *check = Some(self.check(one, sums.into(), Some(goal), verdict));
                }
            }
            done = goal;
        }
        Ok(checks.into_iter().flatten().collect())
    }

    fn check(
        &self,
        expectation: &Expectation,
        Estimate { value, low, high }: Estimate,
        trials: Option<u64>,
        verdict: Verdict,
    ) -> Check {
        let Expectation { title, subject, between } = expectation.clone();
        let (name, kind) = (subject.name(self.on).clone(), subject.measure());
        let caption = subject.caption(self.on);
        Check { title, name, kind, caption, between, value, low, high, trials, verdict }
    }
}
