//! What one step of each stat is worth to each entrant.

use foldhash::HashSet;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Meet, Terms};
use crate::analysis::{Estimate, Setting, Sums};
use crate::base::{Diagnostic, Name, Result, grouped};
use crate::request::{Job, WeightsRequest};
use crate::scenario::{LeftOut, Loader, OwnNumber, Quantity, Roster};

/// The result of each fight is kept, to set beside the same fight after a step.
const MOST_TRIALS: u64 = 1_000_000;

/// The result of [`Loader::roster_weights`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RosterWeights {
    /// The seed.
    pub seed: u64,
    /// How many fights each entrant had, today and after each step.
    pub trials: u64,
    /// How many members the teams had, if every team of a size was meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_size: Option<usize>,
    /// Each entrant's numbers, in the roster's order.
    pub weights: Vec<StatWeight>,
    /// The numbers with which the roster does not load a step higher, such as a chance of 1.
    pub fixed: Vec<Name>,
    /// The classes that did not enter, if one of each did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// What each entrant lacks, if it is `incomplete`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub incomplete: IndexMap<Name, Name>,
}

/// What one step of one stat does for one entrant.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct StatWeight {
    /// The entrant.
    pub entrant: Name,
    /// Its share today. With a team size, that is the mean share of the teams that have it.
    pub p: f64,
    /// The number's path from the entrant on, such as `health` or `stats.attack`.
    pub stat: Name,
    /// Its whole path.
    pub path: Name,
    /// Its value today.
    pub value: Setting,
    /// What was added to it, which is the same for every entrant: 1, or less if the stat has decimals.
    pub step: f64,
    /// The change in the entrant's share.
    pub change: f64,
    /// The low end of the change's paired 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// Whether the interval leaves out 0.
    pub clear: bool,
}

/// A loader whose characters enter, or else its classes.
#[derive(Clone, Debug)]
pub struct Entered<'l>(&'l Loader);

/// A weighing that is being set up, from [`Loader::roster_weights`].
pub type RosterWeightsJob<'l> = Job<Entered<'l>, WeightsRequest>;

impl Loader {
    /// Takes each stat of each entrant of the [`roster`](Self::roster) one step, and measures what
    /// that does to the entrant's share of its [matchups](Roster::matchups).
    ///
    /// ```
    /// let loader = tiltyard::Loader::new(&tiltyard::Rules::standard()).text("pets.toml", r#"
    ///     class.ox = { health = 12, melee = "d4" }
    ///     class.fox = { health = 8, melee = "d6" }
    /// "#)?;
    /// let result = loader.roster_weights().trials(2_000).run()?;
    /// let [health, melee] = [&result.weights[0], &result.weights[1]];
    /// assert!(melee.path == "class.ox.melee" && melee.change > health.change);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn roster_weights(&self) -> RosterWeightsJob<'_> {
        Job::on(Entered(self))
    }
}

impl RosterWeightsJob<'_> {
    /// Weighs them.
    pub fn run(self) -> Result<RosterWeights> {
        self.request.check_for_roster()?;
        let (roster, trials) = (self.on.0.roster()?, self.request.trials());
        let terms = Terms::new(&self.request.matchups(), &self.control).among(&roster);
        Meet { roster: &roster, terms: terms.clone() }.check()?;
        let numbers = self.numbers(&roster)?;
        let steps = steps(numbers.iter().map(|(_, number)| number));

        let (mut weights, mut fixed) = (Vec::new(), Vec::new());
        let by_entrant: Vec<_> = numbers.chunk_by(|a, b| a.0 == b.0).collect();
        for at in self.control.independent(0..by_entrant.len() as u64) {
            let own = by_entrant[at as usize];
            let entrant = own[0].0;
            let fight = |roster: &Roster, done: usize| {
                self.control.check()?;
                let control = self.control.clone().within(done as u64, numbers.len() as u64);
                Meet { roster, terms: Terms { control, ..terms } }.own_fights(entrant, trials)
            };
            let today = fight(&roster, weights.len() + fixed.len())?;
            let won = today.halves.iter().sum::<u64>() as f64 / (2 * trials) as f64;
            for (_, number) in own {
                let (path, step) = (number.path.clone(), steps[&number.stat]);
                let Some(changed) = self.after(number, step).filter(|it| it.len() == roster.len())
                else {
                    fixed.push(path);
                    continue;
                };
                let after = fight(&changed, weights.len() + fixed.len())
                    .map_err(|error| error.note(format!("with {path} a step higher")))?;
                let Estimate { value, low, high } = difference(&today.halves, &after.halves);
                weights.push(StatWeight {
                    entrant: roster.name(entrant),
                    p: 0.5 + (won - 0.5) * today.part,
                    stat: number.stat.clone(),
                    path,
                    value: number.today.to_string().into(),
                    step,
                    change: value * today.part,
                    low: low * today.part,
                    high: high * today.part,
                    clear: low > 0.0 || high < 0.0,
                });
            }
        }
        self.control.check()?;
        let (seed, team_size) = (terms.seed, terms.sides.size());
        let (left_out, incomplete) = (roster.left_out().to_vec(), roster.incomplete());
        Ok(RosterWeights { seed, trials, team_size, weights, fixed, left_out, incomplete })
    }

    /// Each number and its entrant, in the roster's order. Copies of a character go by the first.
    fn numbers(&self, roster: &Roster) -> Result<Vec<(usize, OwnNumber)>> {
        let classes: Vec<_> = roster.moulds.iter().map(|it| it.template.class.clone()).collect();
        let (mut numbers, mut seen) =
            (self.on.0.own_numbers(&classes, &self.request.vary)?, HashSet::default());
        numbers.retain(|number| seen.insert((number.owner, number.stat.clone())));
        numbers.sort_by_key(|number| number.owner);
        let trials = self.request.trials();
        let (problem, hint) = if numbers.len() > WeightsRequest::MOST_NUMBERS {
            let count = grouped(numbers.len() as u64);
            let hint = "name some with `--vary PATH`, or list fewer entrants";
            (format!("{count} numbers are more than the limit of 2,000 to weigh"), hint)
        } else if !(1..=MOST_TRIALS).contains(&trials) {
            (format!("{trials} trials is outside the limits"), "choose from 1 to 1,000,000")
        } else {
            let first = |mould| roster.entrants.iter().position(|&it| roster.kind(it).0 == mould);
            return Ok(numbers.into_iter().filter_map(|it| Some((first(it.owner)?, it))).collect());
        };
        Err(Diagnostic::error(problem).hint(hint).into())
    }

    /// The roster with one number a step higher, and not those that inherit it, if it loads.
    fn after(&self, number: &OwnNumber, step: f64) -> Option<Roster> {
        let step = if step == 1.0 { Quantity::Whole(1) } else { Quantity::Decimal(step) };
        let value = number.today.combine('+', &step).to_string();
        let today = self.on.0;
        let mut changed = today.clone().assign("--vary", number.path.as_str(), &value).ok()?;
        for path in today.heirs_of(number) {
            if let Some(old) =
                today.value(&path).filter(|old| changed.value(&path).as_ref() != Some(old))
            {
                changed = changed.assign("--vary", &path, old.as_str()).ok()?;
            }
        }
        changed.roster().ok()
    }
}

/// The step of each stat: 1, unless it has decimals. Then it is a round number near a tenth of its largest.
fn steps<'n>(numbers: impl Iterator<Item = &'n OwnNumber>) -> IndexMap<&'n Name, f64> {
    const ROUND: [f64; 10] = [1.0, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001];
    let mut values = IndexMap::<_, Vec<f64>>::new();
    numbers.for_each(|it| values.entry(&it.stat).or_default().extend(it.today.number()));
    let step = |values: Vec<f64>| {
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        let fits = |step: &f64| are_whole || values.iter().any(|it| step * 10.0 <= it.abs());
        ROUND.into_iter().find(fits).unwrap_or(0.001)
    };
    values.into_iter().map(|(stat, values)| (stat, step(values))).collect()
}

/// The change in a share, from the half points of the same fights before and after.
fn difference(old: &[u64], new: &[u64]) -> Estimate {
    if old == new {
        return Estimate::exactly(0.0);
    }
    let mut changes = Sums::within(Some([-1.0, 1.0]));
    old.iter().zip(new).for_each(|(&old, &new)| changes.add((new as f64 - old as f64) / 2.0));
    Estimate::from(&changes)
}
