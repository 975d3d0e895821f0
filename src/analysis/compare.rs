//! What a patch changed.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::estimate::{Estimate, Measure, check_tolerance, rounding, solve};
use super::paired::{Baseline, Drift, Shift};

use crate::base::{Name, Result, fold};
use crate::play::modes::Ending;
use crate::request::{CompareRequest, Job, check_trials};
use crate::scenario::{Caption, Captions, Scenario, Subject};

/// The result of [`Scenario::compare`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// The old scenario's title.
    pub old_title: Name,
    /// The new one's.
    pub new_title: Name,
    /// Whether both were solved, and not sampled.
    pub exact: bool,
    /// The seed of both, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// How many runs each had, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<u64>,
    /// How far an outcome may move.
    pub tolerance: f64,
    /// Whether no outcome clearly moved further than that.
    pub passed: bool,
    /// Each team and each other outcome that happened, and then each metric that both have. An
    /// outcome that one scenario lacks has a share of 0 there.
    pub changes: Vec<Change>,
    /// The metrics that only the old scenario has, and their means.
    pub only_old: IndexMap<Name, f64>,
    /// The metrics that only the new one has.
    pub only_new: IndexMap<Name, f64>,
    /// How to show each metric that has a label, is a headline or is a condition.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub captions: IndexMap<Name, Caption>,
}

/// How one outcome's share, or one metric's mean, changed.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// The outcome or metric.
    pub name: Name,
    /// Which of the two it is.
    pub kind: Measure,
    /// Its share or mean in the old scenario.
    pub old: f64,
    /// And in the new one.
    pub new: f64,
    /// The new less the old.
    pub change: f64,
    /// The low end of the change's paired 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// Whether the interval leaves out 0.
    pub clear: bool,
    /// Whether it is an outcome whose whole interval is beyond the tolerance.
    pub beyond_tolerance: bool,
}

/// A comparison that is being set up, from [`Scenario::compare`].
pub type CompareJob<'s> = Job<[&'s Scenario; 2], CompareRequest>;

impl Scenario {
    /// Runs this scenario and a `new` one on the same luck, and measures what changed.
    ///
    /// ```
    /// use tiltyard::{Loader, Rules};
    ///
    /// let loader = Loader::new(&Rules::standard()).open("heroes-v-ogres")?;
    /// let old = loader.scenario()?;
    /// let new = loader.set("class.ogre.melee", "300")?.scenario()?;
    /// let result = old.compare(&new).trials(2_000).run()?;
    /// assert!(!result.passed && result.changes[0].high < 0.0);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn compare<'s>(&'s self, new: &'s Self) -> CompareJob<'s> {
        Job::on([self, new])
    }
}

/// The outcomes, or the metrics, of two scenarios, matched by name.
struct Rows {
    names: Vec<Name>,
    /// Each row's place in the old scenario and in the new.
    places: Vec<[Option<usize>; 2]>,
    /// The row of each place in the old scenario, and of each in the new.
    rows: [Vec<usize>; 2],
}

impl Rows {
    fn matching(lists: [&[Name]; 2]) -> Self {
        let mut found = IndexMap::<_, (Name, [Option<usize>; 2])>::new();
        let rows = [0, 1].map(|side| {
            // A name may occur twice, as with a team called `nobody`.
            let mut repeats = IndexMap::<String, usize>::new();
            let row = |(place, name): (usize, &Name)| {
                let repeat =
                    repeats.entry(fold(name.as_str())).and_modify(|n| *n += 1).or_default();
                let entry = found.entry((fold(name.as_str()), *repeat));
                let row = entry.index();
                entry.or_insert_with(|| (name.clone(), [None; 2])).1[side] = Some(place);
                row
            };
            lists[side].iter().enumerate().map(row).collect()
        });
        let (names, places) = found.into_values().unzip();
        Self { names, places, rows }
    }
}

/// What the trials came to, by row.
#[derive(Clone)]
struct Pairs {
    outcomes: Vec<Shift>,
    metrics: Vec<Drift>,
}

impl Pairs {
    fn count(&mut self, [outcomes, metrics]: [&Rows; 2], endings: [&Ending; 2]) {
        let [old, new] = [0, 1].map(|side| outcomes.rows[side][endings[side].outcome]);
        self.outcomes[old].kept += u64::from(old == new);
        self.outcomes[old].lost += u64::from(old != new);
        self.outcomes[new].gained += u64::from(old != new);
        for (drift, places) in self.metrics.iter_mut().zip(&metrics.places) {
            drift.add([0, 1].map(|side| places[side].map_or(0.0, |at| endings[side].metrics[at])));
        }
    }

    /// Whether every trial ended alike in both, in its outcome and in every metric that they share.
    fn are_identical(&self, metrics: &Rows) -> bool {
        let mut drifts = self.metrics.iter().zip(&metrics.places);
        self.outcomes.iter().all(|shift| shift.lost == 0)
            && drifts.all(|(drift, places)| drift.differing == 0 || places.contains(&None))
    }
}

/// A row's old value, its new one, and the change.
type Measured = ([f64; 2], Estimate);

impl CompareJob<'_> {
    /// Compares them. A change beyond the tolerance is no error: the result has not `passed`.
    pub fn run(self) -> Result<Comparison> {
        check_tolerance(self.request.tolerance, Measure::Outcome)?;
        check_trials(self.request.trials())?;
        let outcomes = Rows::matching(self.on.map(|one| &one.outcomes[..]));
        let metrics = Rows::matching(self.on.map(|one| &one.metrics.names[..]));
        let rows = [&outcomes, &metrics];
        let [shares, means] =
            if self.request.method.exact { self.solved(rows)? } else { self.sampled(rows)? };

        let mut changes = Vec::new();
        for ((name, places), share) in outcomes.names.iter().zip(&outcomes.places).zip(shares) {
            let mut places = places.iter().zip(self.on);
            let is_team = places.any(|(place, one)| place.is_some_and(|place| place < one.sides));
            if is_team || share.0 != [0.0; 2] {
                changes.push(self.change(name, Measure::Outcome, share));
            }
        }
        let (mut only_old, mut only_new) = (IndexMap::new(), IndexMap::new());
        for ((name, places), mean) in metrics.names.iter().zip(&metrics.places).zip(means) {
            match [0, 1].map(|side| places[side].is_some() && !mean.0[side].is_nan()) {
                [false, false] => {}
                [true, false] => _ = only_old.insert(name.clone(), mean.0[0]),
                [false, true] => _ = only_new.insert(name.clone(), mean.0[1]),
                [true, true] => changes.push(self.change(name, Measure::Metric, mean)),
            }
        }
        let [old_title, new_title] = self.on.map(|one| one.title.clone());
        Ok(Comparison {
            old_title,
            new_title,
            exact: self.request.method.exact,
            seed: self.request.method.used_seed(),
            trials: self.request.method.if_sampled(self.request.trials()),
            tolerance: self.request.tolerance,
            passed: !changes.iter().any(|change| change.beyond_tolerance),
            changes,
            only_old,
            only_new,
            captions: self.captions(&metrics),
        })
    }

    /// The newer caption of each metric. It is a condition only if it is one wherever it is.
    fn captions(&self, metrics: &Rows) -> Captions {
        let caption = |(name, places): (&Name, &[Option<usize>; 2])| {
            let each = self.on.iter().zip(places).filter_map(|(scenario, place)| {
                let own = &scenario.metrics;
                Some(own.captions.get(&own.names[(*place)?]).cloned().unwrap_or_default())
            });
            let joined = each
                .reduce(|old, new| Caption { condition: old.condition && new.condition, ..new });
            Some((name.clone(), joined.filter(|it| *it != Caption::default())?))
        };
        metrics.names.iter().zip(&metrics.places).filter_map(caption).collect()
    }

    fn change(&self, name: &Name, kind: Measure, ([old, new], change): Measured) -> Change {
        let Estimate { value: change, low, high } = change;
        let beyond = |margin: f64| low.max(-high) > margin + rounding(old);
        let beyond_tolerance = kind == Measure::Outcome && beyond(self.request.tolerance);
        let (name, clear) = (name.clone(), beyond(0.0));
        Change { name, kind, old, new, change, low, high, clear, beyond_tolerance }
    }

    fn solved(&self, [outcomes, metrics]: [&Rows; 2]) -> Result<[Vec<Measured>; 2]> {
        let solve = |side: usize, note: &str| {
            let odds = solve(self.on[side], self.request.method.max_states, &self.control);
            odds.map_err(|error| error.note(note))
        };
        let odds = [solve(0, "in the old scenario")?, solve(1, "in the new scenario")?];
        let measure = |rows: &Rows, subject: fn(usize) -> Subject| {
            let row = |places: &[Option<usize>; 2]| {
                let [old, new] = [0, 1].map(|side| {
                    let value = |at| subject(at).solved(self.on[side], &odds[side]).value;
                    places[side].map_or(0.0, value)
                });
                ([old, new], Estimate::exact_change(old, new))
            };
            rows.places.iter().map(row).collect()
        };
        Ok([measure(outcomes, Subject::Outcome), measure(metrics, Subject::Metric)])
    }

    fn pairs(&self, rows: [&Rows; 2]) -> Result<Pairs> {
        let ([old, new], seed, trials) =
            (self.on, self.request.method.seed.get(), self.request.trials());
        let outcomes = vec![Shift::default(); rows[0].names.len()];
        let blank = Pairs { outcomes, metrics: vec![Drift::default(); rows[1].names.len()] };
        let mut all = blank.clone();
        for block in Baseline::blocks(old, trials) {
            // Each scenario has half of a block's progress.
            let half = |from: u64| self.control.counting(move |next| from.midpoint(next), trials);
            let baseline = Baseline::run(old, seed, block.clone(), &half(block.start))
                .map_err(|error| error.note("in the old scenario"))?;
            let parts = baseline
                .beside(new, &half(block.end), blank.clone(), |it, both| it.count(rows, both));
            for part in parts.map_err(|error| error.note("in the new scenario"))? {
                all.outcomes.iter_mut().zip(&part.outcomes).for_each(|(all, more)| all.merge(more));
                all.metrics.iter_mut().zip(&part.metrics).for_each(|(all, more)| all.merge(more));
            }
        }
        Ok(all)
    }

    fn sampled(&self, rows: [&Rows; 2]) -> Result<[Vec<Measured>; 2]> {
        let (paired, trials) = (self.pairs(rows)?, self.request.trials());
        // That no trial differed proves nothing, unless the two were also written alike.
        let [old, new] = self.on.map(|one| one.fingerprint);
        let (runs, identical) = (trials as f64, old == new && paired.are_identical(rows[1]));
        let shares = paired.outcomes.iter().map(|shift| {
            let (low, high) = if identical { (0.0, 0.0) } else { shift.interval(trials) };
            let value = (shift.gained as f64 - shift.lost as f64) / runs;
            let shares = [shift.lost, shift.gained].map(|own| (shift.kept + own) as f64 / runs);
            (shares, Estimate { value, low, high })
        });
        let means = paired.metrics.iter().zip(&rows[1].places).map(|(drift, places)| {
            let bounds = [0, 1].map(|side| self.on[side].metrics.bounds[places[side]?]);
            let (low, high) = if identical { (0.0, 0.0) } else { drift.interval(bounds) };
            let [old, new] = drift.values.map(|sums| sums.mean());
            let value = new - old;
            ([old, new], Estimate { value, low: low.min(value), high: high.max(value) })
        });
        Ok([shares.collect(), means.collect()])
    }
}
