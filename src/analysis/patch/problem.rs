//! Sets a search up: what it may turn, how many trials it needs, and the proof of its answer.

use std::cell::Cell;

use super::goal::Goal;
use super::ground::{Effort, Ground, Measurement};
use super::{Aim, Edit, Patch, Target};
use crate::analysis::estimate::{Estimate, Measure, confirmation_seed};

use crate::analysis::vary::{Knob, Loading, Point, Setting, at_point};
use crate::base::{Control, Diagnostic, Name, Result, grouped};

use crate::request::check_trials;
use crate::scenario::Loader;

/// The most fights that a search may be expected to take.
const MOST_FIGHTS: u64 = 1_000_000_000;

/// How many rough readings take the trials of one full one.
const ROUGH: u64 = 10;

/// A search, short of its goals and the way to measure them.
pub(crate) struct Problem<'p> {
    loader: &'p Loader,
    knobs: Vec<Knob>,
    seed: u64,
    control: &'p Control,
}

/// What a trial is, in a search that samples.
#[derive(Clone, Copy)]
pub(crate) struct Sampling {
    /// Those of a full reading, if the user chose them.
    pub trials: Option<u64>,
    /// How many fights one trial is, and how many of them tell on any one goal.
    pub fights: u64,
    pub telling: u64,
}

/// The trials on which to measure a patch, unless it is solved.
#[derive(Clone, Copy)]
pub(crate) struct Luck {
    pub seed: u64,
    pub trials: u64,
    /// About how many fights are wanted, which may be fewer than one trial has.
    pub fights: u64,
}

impl<'p> Problem<'p> {
    /// `varied` is each path and its range, as they were typed.
    pub fn new(
        loader: &'p Loader,
        varied: &[(String, String)],
        seed: u64,
        control: &'p Control,
    ) -> Result<Self> {
        Ok(Self { loader, knobs: Knob::all(loader, varied)?, seed, control })
    }

    /// What `load` makes of the starting point. It also tries every knob at its first value and at
    /// its last, so that a bad range fails before the work.
    pub fn rehearse<T>(&self, load: &dyn Fn(&Loader) -> Result<T>) -> Result<T> {
        let home = self.point(&self.home());
        let loaded = at_point(self.loader, &home, load)?;
        for end in [0, 1] {
            let places: Vec<_> = self.knobs.iter().map(|knob| end * knob.last()).collect();
            let all = self.point(&places);
            at_point(self.loader, &all, load).map_err(|error| {
                // The error of one value by itself is the plainer, if the files load without the rest.
                let alone = |one| at_point(self.loader, &[one].into(), load).err();
                let alone = load(self.loader).ok().and_then(|_| all.into_iter().find_map(alone));
                alone.unwrap_or(error)
            })?;
        }
        Ok(loaded)
    }

    /// Refuses a path none of whose matches takes hold.
    pub fn check_hold<T>(&self, loading: &Loading<T>) -> Result<()> {
        let home = self.home();
        self.knobs.chunk_by(|a, b| a.pattern == b.pattern).try_for_each(|knobs| {
            let paths: Vec<_> = knobs.iter().map(|knob| &knob.path).collect();
            // Another knob may be what brings it in, as a choice of class does.
            let turned = self.knobs.iter().flat_map(|knob| {
                let start = self.point(&home);
                (0..=knob.last().min(100)).map(move |place| {
                    let mut point = start.clone();
                    point.insert(knob.path.clone(), knob.at(place));
                    point
                })
            });
            let points = [self.point(&home)].into_iter().chain(turned);
            loading.check_hold(self.loader, (knobs[0].pattern.as_str(), &paths), points)
        })
    }

    /// `measure` reads the goals with a patch. Progress is counted in
    /// measurements, out of a guess that grows if the search is long.
    pub fn solve(
        &self,
        (title, aim): (Name, Aim),
        goals: &[Goal],
        sampling: Option<Sampling>,
        measure: &dyn Fn(&Point, Luck, &Control) -> Result<Measurement>,
    ) -> Result<Patch> {
        let (tried, work) = (Cell::new(0), Cell::new(0));
        let round = 2 * self.knobs.len() as u64 + 6;
        let read = |point: &Point, seed, trials: u64, part| {
            let fights = trials.saturating_mul(sampling.map_or(1, |it| it.fights)).div_ceil(part);
            let luck = Luck { seed, trials: trials.div_ceil(part), fights };
            self.control.check()?;
            let done = tried.replace(tried.get() + 1);
            let expected = (done / round + 1).max(2) * round;
            let control = self.control.clone().within(done, expected);
            self.control.report(done, expected);
            measure(point, luck, &control).inspect(|reading| work.set(work.get() + reading.work))
        };
        let glance = |trials| read(&self.point(&self.home()), self.seed, trials, 1);
        let trials = sampling.map(|it| self.trials(goals, it, glance)).transpose()?;
        let full = trials.unwrap_or(1);
        let look = |places: &[u64], effort| {
            let part = if effort == Effort::Rough { ROUGH } else { 1 };
            read(&self.point(places), self.seed, full, part)
        };
        let mut ground = Ground::new(&self.knobs, goals, &look);
        let best = ground.search(self.seed)?;
        let (values, changes) = (self.point(&best.places), self.edits(&best.places)?);

        let fresh_seed = confirmation_seed(self.seed);
        let after = if best.is_exact {
            best.readings
        } else {
            read(&values, fresh_seed, full, 1)?.estimates
        };
        let before = if changes.is_empty() {
            Some(after.clone())
        } else if self.edits(&self.home())?.is_empty() {
            Some(ground.look(self.home(), Effort::Full)?.readings)
        } else {
            read(&Point::new(), self.seed, full, 1).ok().map(|today| today.estimates)
        };
        self.control.check()?;

        let target = |(at, goal): (usize, &Goal)| Target {
            name: goal.name.clone(),
            kind: goal.kind,
            caption: goal.caption.clone(),
            between: goal.between.map(|end| end.is_finite().then_some(end)),
            before: before.as_ref().map(|readings| readings[at].value),
            p: after[at].value,
            low: after[at].low,
            high: after[at].high,
            reached: goal.holds(after[at].value),
        };
        let targets: Vec<_> = goals.iter().enumerate().map(target).collect();
        let ends =
            self.knobs.iter().zip(best.places).filter(|(it, at)| [0, it.last()].contains(at));
        Ok(Patch {
            title,
            aim,
            reached: targets.iter().all(|target| target.reached),
            values,
            changes,
            at_limit: ends.map(|(knob, _)| knob.path.clone()).collect(),
            targets,
            left_out: Vec::new(),
            exact: trials.is_none(),
            seed: trials.map(|_| self.seed),
            confirmation_seed: trials.map(|_| fresh_seed),
            trials,
            fights_in_a_trial: sampling.map_or(1, |it| it.fights),
            tried: tried.get(),
            fights: trials.map(|_| work.get()),
        })
    }

    /// The user's, or else enough for three standard errors to fit in each goal's margin, within
    /// reason. `glance` reads the starting point.
    fn trials(
        &self,
        goals: &[Goal],
        Sampling { trials, fights, telling }: Sampling,
        glance: impl Fn(u64) -> Result<Measurement>,
    ) -> Result<u64> {
        if let Some(trials) = trials {
            check_trials(trials)?;
            return self.affordable(trials, fights);
        }
        let [least, most] = [25_000, 1_000_000].map(|all: u64| all.div_ceil(telling));
        let few = self.affordable(least, fights)?.div_ceil(ROUGH);
        let needed = |(goal, seen): (&Goal, Estimate)| {
            let ends = goal.between.into_iter().filter(|_| goal.kind == Measure::Outcome);
            let at_ends = ends.map(|p| p * (1.0 - p) / telling as f64);
            let variance = at_ends.fold(seen.error() * seen.error() * few as f64, f64::max);
            if goal.margin > 0.0 {
                (9.0 * variance / (goal.margin * goal.margin)) as u64
            } else {
                0
            }
        };
        let needed = goals.iter().zip(glance(few)?.estimates).map(needed).max().unwrap_or(0);
        let needed = needed.clamp(least, most);
        let two_figures = 10_u64.pow(needed.ilog10().saturating_sub(1));
        self.affordable(needed.next_multiple_of(two_figures), fights)
    }

    fn affordable(&self, trials: u64, fights: u64) -> Result<u64> {
        /// What a search that goes well takes: surveys of every knob, and full readings.
        const SURVEYS: u128 = 3;
        const READINGS: u128 = 12;
        let rough = u128::from(trials.div_ceil(ROUGH)) * 2 * self.knobs.len() as u128;
        let all = (SURVEYS * rough + READINGS * u128::from(trials)).saturating_mul(fights.into());
        let all = u64::try_from(all).unwrap_or(u64::MAX);
        if all <= MOST_FIGHTS {
            return Ok(trials);
        }
        let [all, numbers, trials, each] =
            [all, self.knobs.len() as u64, trials, fights].map(grouped);
        let (each, fewer) = match fights {
            1 => (String::new(), "vary fewer paths"),
            _ => (format!(" of {each} fights each"), "vary fewer paths, list fewer entrants"),
        };
        let problem = format!("this search takes about {all} fights, more than the limit of 10⁹");
        Err(Diagnostic::error(problem)
            .note(format!("numbers to vary: {numbers}; trials for a patch: {trials}{each}"))
            .hint(format!("{fewer}, or lower `--trials`"))
            .into())
    }

    fn home(&self) -> Vec<u64> {
        self.knobs.iter().map(|knob| knob.home).collect()
    }

    fn point(&self, places: &[u64]) -> Point {
        self.knobs.iter().zip(places).map(|(knob, &at)| (knob.path.clone(), knob.at(at))).collect()
    }

    fn edits(&self, places: &[u64]) -> Result<Vec<Edit>> {
        let all = self.knobs.iter().zip(places).map(|(knob, &place)| Edit {
            path: knob.path.clone(),
            old: knob.today.clone(),
            new: knob.at(place),
        });
        let is_changed = |edit: &Edit| edit.old.as_ref() != Some(&edit.new);
        let changed = all.clone().filter(is_changed).map(|edit| (edit.path, edit.new)).collect();
        at_point(self.loader, &changed, |patched| {
            let inherits = |edit: &Edit| patched.value(edit.path.as_str()).map(Setting) != edit.old;
            let mut edits: Vec<_> = all.filter(|edit| is_changed(edit) || inherits(edit)).collect();
            self.loader.ancestors_first(&mut edits, |edit| edit.path.as_str());
            Ok(edits)
        })
    }
}
