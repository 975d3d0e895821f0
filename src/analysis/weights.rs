//! What one step of each number is worth, or one more of each item or card.

use schemars::JsonSchema;
use serde::Serialize;

use super::estimate::{Estimate, Measure, solve};
use super::paired::{Baseline, Drift, Shift};

use super::stats::Sums;
use super::vary::{Loading, Setting, Variants};

use crate::base::{Diagnostic, Name, Result, grouped, ranked};
use crate::play::modes::Ending;
use crate::request::{Job, WeightsRequest, check_trials};
use crate::scenario::{Addition, Caption, Loader, Quantity, Scenario, Subject};

/// For all the numbers together.
const MOST_RUNS: u64 = 10_000_000_000;

/// The result of [`Loader::weights`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Weights {
    /// The scenario's title.
    pub title: Name,
    /// The outcome or metric that was watched.
    pub name: Name,
    /// Which of the two it is.
    pub kind: Measure,
    /// How to show it, if it is a metric.
    #[serde(flatten)]
    pub caption: Caption,
    /// Its share or mean today.
    pub p: f64,
    /// Whether each scenario was solved, and not sampled.
    pub exact: bool,
    /// The seed of all of them, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// How many runs each had, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// The character that things were added to, if any were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Name>,
    /// Each number, the one with the largest change first; or each addition, the one that raises it
    /// most first.
    pub weights: Vec<Weight>,
    /// The numbers with which the scenario loads neither a step higher nor a step lower, or the
    /// additions with which it does not load.
    pub fixed: Vec<Name>,
}

/// What one step of one number does.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Weight {
    /// The number.
    pub path: Name,
    /// The item, card or action that the number counts, if one was added.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub added: Option<Name>,
    /// Its value today.
    pub value: Setting,
    /// What was added to it: 1 if it is whole or a formula, and else a tenth of it. It is negative
    /// where the number can go no higher.
    pub step: f64,
    /// The change in the share or the mean.
    pub change: f64,
    /// The low end of the change's paired 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// Whether the interval leaves out 0.
    pub clear: bool,
}

/// A weighing that is being set up, from [`Loader::weights`].
pub type WeightsJob<'l> = Job<&'l Loader, WeightsRequest>;

impl Loader {
    /// Takes each number that the scenario uses one step, and measures what that does.
    ///
    /// ```
    /// let loader = tiltyard::Loader::new(&tiltyard::Rules::standard()).open("heroes-v-ogres")?;
    /// let result = loader.weights().vary("item.sword").of("heroes").trials(2_000).run()?;
    /// assert_eq!(result.weights[0].path, "item.sword.boost.factor");
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn weights(&self) -> WeightsJob<'_> {
        Job::on(self)
    }
}

/// One number, a step from today.
struct Nudge {
    path: Name,
    today: Quantity,
    size: f64,
    /// What takes the step, where no `--set` could.
    addition: Option<Addition>,
}

/// The steps that can be taken, and the paths of those that cannot.
type Steps = (Vec<Nudge>, Vec<Name>);

/// The trials of one step, each beside the same trial of today.
#[derive(Clone, Default)]
struct Pairs {
    shift: Shift,
    drift: Drift,
    /// Whether any pair differed in its value, its outcome or its length.
    differed: bool,
}

impl WeightsJob<'_> {
    /// Weighs them.
    pub fn run(self) -> Result<Weights> {
        check_trials(self.request.trials())?;
        if self.request.has_meeting() {
            let problem = Diagnostic::error("who meets whom is an option for a roster");
            return Err(problem.hint("leave it out, or weigh the entrants: with `roster_weights` in Rust, and `stat_weights` in Python").into());
        }
        let today = self.on.scenario()?;
        let receiver = self.receiver()?;
        let actor =
            receiver.as_ref().and_then(|it| today.cast.iter().find(|actor| actor.template == it.0));
        let subject = match &self.request.of {
            Some(name) => Subject::find(&today, name)?,
            None if today.sides > 0 => {
                Subject::Outcome(actor.and_then(|it| today.victory(it.team)).unwrap_or(0))
            }
            None => Subject::Metric(today.metrics.builtin - 1),
        };
        let variants = &Variants::new(self.on.clone());
        let (steps, fixed) = match &receiver {
            Some((_, character)) => self.additions(variants, character)?,
            None => self.numbers(variants, &today)?,
        };
        let (p, changes) = match self.request.method.exact {
            true => self.solved(variants, &today, subject, &steps)?,
            false => self.sampled(variants, &today, subject, &steps)?,
        };
        changes
            .iter()
            .map(|it| it.value)
            .chain([p])
            .try_for_each(|it| subject.check_mean(&today, it))?;
        let weight = |(step, Estimate { value, low, high }): (Nudge, Estimate)| Weight {
            path: step.path,
            added: step.addition.map(|addition| addition.name),
            value: step.today.to_string().into(),
            step: step.size,
            change: value,
            low,
            high,
            clear: low > 0.0 || high < 0.0,
        };
        let size = |one: &Weight| if one.added.is_some() { one.change } else { one.change.abs() };
        let weights = ranked(steps.into_iter().zip(changes).map(weight), size);
        Ok(Weights {
            title: today.title.clone(),
            name: subject.name(&today).clone(),
            kind: subject.measure(),
            caption: subject.caption(&today),
            p,
            exact: self.request.method.exact,
            seed: self.request.method.used_seed(),
            trials: self.request.method.if_sampled(self.request.trials()),
            to: receiver.map(|it| it.1),
            weights,
            fixed,
        })
    }

    /// The character that is added to, if it is additions that are weighed.
    fn receiver(&self) -> Result<Option<(usize, Name)>> {
        let WeightsRequest { vary, add, to, .. } = &self.request;
        let (problem, hint) = match (vary.is_empty(), add.is_empty(), to) {
            (_, true, None) => return Ok(None),
            (true, false, _) => return self.on.receiver(to.as_deref()).map(Some),
            (_, true, _) => ("`--to` has nothing to add", "name it, as in `--add rewards`"),
            _ => ("numbers and additions are weighed apart", "leave out `--vary` or `--add`"),
        };
        Err(Diagnostic::error(problem).hint(hint).into())
    }

    fn numbers(&self, variants: &Variants, today: &Scenario) -> Result<Steps> {
        let numbers = self.on.numbers(&self.request.vary)?;
        self.check_size(numbers.len())?;
        self.request.vary.iter().try_for_each(|pattern| self.check_hold(pattern))?;
        let (mut steps, mut fixed) = (Vec::new(), Vec::new());
        for (path, value) in numbers {
            self.control.check()?;
            match Nudge::of(variants, &path, value, today) {
                Some(step) => steps.push(step),
                None => fixed.push(path),
            }
        }
        Ok((steps, fixed))
    }

    /// One that does not load is an error only if it was asked for by name.
    fn additions(&self, variants: &Variants, character: &Name) -> Result<Steps> {
        let additions = self.on.additions(&self.request.add, character)?;
        self.check_size(additions.len())?;
        let (mut steps, mut fixed) = (Vec::new(), Vec::new());
        for addition in additions {
            self.control.check()?;
            let (path, today, is_named) =
                (addition.path.clone(), addition.today.clone(), addition.is_named);
            let step = Nudge { path, today, size: 1.0, addition: Some(addition) };
            match step.take(variants, |_| Ok(())) {
                Ok(()) => steps.push(step),
                Err(error) if is_named => return Err(error),
                Err(_) => fixed.push(step.path),
            }
        }
        Ok((steps, fixed))
    }

    /// Refuses a path none of whose numbers takes hold.
    fn check_hold(&self, pattern: &String) -> Result<()> {
        let numbers = self.on.numbers(std::slice::from_ref(pattern))?;
        let today = numbers.iter().map(|(path, value)| (path.clone(), value.to_string().into()));
        let paths: Vec<_> = numbers.iter().map(|number| &number.0).collect();
        Loading::new(&Loader::scenario).check_hold(self.on, (pattern, &paths), [today.collect()])
    }

    fn check_size(&self, numbers: usize) -> Result<(), Diagnostic> {
        let (count, trials) = (grouped(numbers as u64), grouped(self.request.trials()));
        let problem = if numbers > WeightsRequest::MOST_NUMBERS {
            format!("{count} numbers are more than the limit of 2,000 to weigh")
        } else if !self.request.method.exact
            && self.request.trials().saturating_mul(numbers as u64) > MOST_RUNS
        {
            format!("{count} numbers at {trials} trials each are more than the limit of 10¹⁰ runs")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(problem)
            .hint("name some with `--vary PATH` or `--add NAME`, or lower `--trials`"))
    }

    /// Today's figure, and each step's change in it.
    fn solved(
        &self,
        variants: &Variants,
        today: &Scenario,
        subject: Subject,
        steps: &[Nudge],
    ) -> Result<(f64, Vec<Estimate>)> {
        let figure = |scenario: &Scenario, done: usize| {
            let control = self.control.clone().within(done as u64, steps.len() as u64);
            let odds = solve(scenario, self.request.method.max_states, &control)?;
            Ok(subject.solved(scenario, &odds).value)
        };
        let old = figure(today, 0)?;
        let change = |(done, step): (usize, &Nudge)| {
            let new = if step.is_idle(variants) {
                old
            } else {
                step.take(variants, |it| figure(it, done))?
            };
            Ok(Estimate::exact_change(old, new))
        };
        Ok((old, steps.iter().enumerate().map(change).collect::<Result<_>>()?))
    }

    fn sampled(
        &self,
        variants: &Variants,
        today: &Scenario,
        subject: Subject,
        steps: &[Nudge],
    ) -> Result<(f64, Vec<Estimate>)> {
        let (seed, trials) = (self.request.method.seed.get(), self.request.trials());
        let (mut all, mut before) = (vec![Pairs::default(); steps.len()], Sums::default());
        let count = |pairs: &mut Pairs, both: [&Ending; 2]| {
            pairs.count(subject, today.metrics.builtin, both)
        };
        for block in Baseline::blocks(today, trials) {
            let (length, numbers) = (block.end - block.start, steps.len() as u64);
            let control = |at| {
                self.control.clone().within((block.start * numbers + at * length) / trials, numbers)
            };
            let baseline = Baseline::run(today, seed, block.clone(), &control(0))?;
            baseline.endings.iter().for_each(|ending| before.add(subject.in_run(ending)));
            for ((at, step), pairs) in (0..).zip(steps).zip(&mut all) {
                if !step.is_idle(variants) {
                    let run = |new: &Scenario| {
                        baseline.beside(new, &control(at), Pairs::default(), count)
                    };
                    step.take(variants, run)?.iter().for_each(|part| pairs.merge(part));
                }
            }
        }

        let change = |pairs: &Pairs| {
            let value = pairs.drift.change();
            let (low, high) = match subject {
                _ if !pairs.differed => (0.0, 0.0),
                Subject::Outcome(_) => pairs.shift.interval(trials),
                Subject::Metric(at) => pairs.drift.interval([today.metrics.bounds[at]; 2]),
            };
            Estimate { value, low: low.min(value), high: high.max(value) }
        };
        Ok((before.mean(), all.iter().map(change).collect()))
    }
}

impl Nudge {
    /// A step up, or else down, after which the scenario loads and has the same outcomes.
    fn of(variants: &Variants, path: &Name, value: Quantity, today: &Scenario) -> Option<Self> {
        let size = match value.number().filter(|number| number.fract() != 0.0) {
            Some(number) => Quantity::Decimal(number.abs()).scaled(-90.0).number()?,
            None => 1.0,
        };
        let step = |size| Self { path: path.clone(), today: value.clone(), size, addition: None };
        let is_alike = |changed: &Scenario| Ok(changed.outcomes == today.outcomes);
        [size, -size].map(step).into_iter().find(|it| it.take(variants, is_alike).unwrap_or(false))
    }

    /// Whether it is known to change nothing, as in a row of a table that nobody uses.
    fn is_idle(&self, variants: &Variants) -> bool {
        self.addition.is_none() && variants.is_idle(self.path.as_str())
    }

    /// Does `work` on the scenario as it is after this step.
    fn take<T>(&self, variants: &Variants, work: impl FnOnce(&Scenario) -> Result<T>) -> Result<T> {
        if let Some(addition) = &self.addition {
            let done = variants.loader.with_addition(addition).and_then(|it| work(&it.scenario()?));
            return done.map_err(|error| error.note(format!("with one more `{}`", addition.name)));
        }
        let size = match self.size.abs() {
            1.0 => Quantity::Whole(self.size as i64),
            _ => Quantity::Decimal(self.size),
        };
        let value = self.today.combine('+', &size).to_string();
        variants.at(&[(self.path.clone(), value.into())].into(), |scenario| work(&scenario))
    }
}

impl Pairs {
    /// `builtin` is how many of the metrics are the mode's own.
    fn count(&mut self, subject: Subject, builtin: usize, endings: [&Ending; 2]) {
        let [old, new] = endings.map(|ending| subject.in_run(ending));
        let [was, is] = endings.map(|ending| (ending.outcome, &ending.metrics[..builtin]));
        self.differed |= Drift::differ(old, new) || was != is;
        self.shift.lost += u64::from(new < old);
        self.shift.gained += u64::from(new > old);
        self.drift.add([old, new]);
    }

    fn merge(&mut self, other: &Self) {
        self.differed |= other.differed;
        self.shift.merge(&other.shift);
        self.drift.merge(&other.drift);
    }
}
