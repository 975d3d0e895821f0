//! The numbers of a sweep by name, for every view of it.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::document::Colour;
use super::quantity::Quantity;
use super::survey::{Series, is_constant};
use crate::analysis::{Measure, Sweep, SweepPoint, wilson};
use crate::base::{Name, ranked, same_choice, sorted_by_key};

/// Those of one point. Each is a value, and the ends of its interval.
pub(super) struct Readings<'s> {
    point: &'s SweepPoint,
    shares: HashMap<&'s Name, [f64; 3]>,
    /// The share of an outcome that never happened here.
    unseen: [f64; 3],
}

impl<'s> Readings<'s> {
    pub fn of(result: &'s Sweep) -> Vec<Self> {
        let unseen = [0.0, 0.0, result.trials.map_or(0.0, |trials| wilson(0.0, trials).1)];
        let read = |point: &'s SweepPoint| {
            let shares = point.outcomes.iter().rev().map(|it| (&it.name, [it.p, it.low, it.high]));
            Self { point, shares: shares.collect(), unseen }
        };
        result.points.iter().map(read).collect()
    }

    pub fn get(&self, kind: Measure, name: &Name) -> Option<[f64; 3]> {
        match kind {
            Measure::Outcome => Some(self.shares.get(name).copied().unwrap_or(self.unseen)),
            Measure::Metric => self.point.metrics.get(name).map(|it| [it.mean, it.low, it.high]),
        }
    }

    /// One quantity at all the points.
    pub fn series(points: &[Self], quantity: Quantity<'s>) -> Series<'s> {
        let readings = points.iter().map(|point| point.get(quantity.kind, quantity.name));
        Series { quantity, colour: Colour::Grey, readings: readings.collect() }
    }

    pub fn value(&self, kind: Measure, name: &Name) -> f64 {
        self.get(kind, name).map_or(0.0, |[value, ..]| value)
    }
}

/// What a view of a sweep has room for.
pub(super) struct Shown<'s> {
    pub outcomes: Vec<Quantity<'s>>,
    pub metrics: Vec<Quantity<'s>>,
    /// What a chart leads with.
    pub lead: Quantity<'s>,
    /// The formulas that grouped and sorted the points, unless another column tells as much, and
    /// what each comes to at each point.
    pub keys: Vec<(&'s Name, Vec<f64>)>,
}

impl<'s> Shown<'s> {
    /// At most `most` outcomes and as many metrics. Outcomes that vary come first, the commonest of
    /// them; of metrics, the headlines and then those that vary. `points` is not empty.
    pub fn of(result: &'s Sweep, points: &[Readings], most: usize) -> Self {
        let values = |it: Quantity<'s>| points.iter().map(move |at| at.value(it.kind, it.name));
        let varies = |it: &Quantity<'s>| !is_constant(values(*it));
        let choose = |kind, names: &'s IndexSet<Name>, worth: &dyn Fn(&Quantity<'s>) -> f64| {
            let all = names.iter().map(|name| Quantity::new(kind, name, &result.captions));
            let mut all = ranked(all.enumerate().map(|(at, it)| (worth(&it), at, it)), |it| it.0);
            all.truncate(most);
            let all = sorted_by_key(all, |&(_, at, it)| (!it.is_headline(), at));
            all.into_iter().map(|(.., it)| it).collect::<Vec<_>>()
        };
        let outcomes = choose(Measure::Outcome, &result.columns.outcomes, &|it| {
            values(*it).sum::<f64>() + points.len() as f64 * f64::from(varies(it))
        });
        let metrics = choose(Measure::Metric, &result.columns.metrics, &|it| {
            2.0 * f64::from(it.is_headline()) + f64::from(varies(it))
        });

        let named = |formula: &Name| {
            let bare = formula.as_str().trim().trim_start_matches('-');
            let (name, metrics) =
                bare.strip_prefix("outcome.").map_or((bare, &metrics[..]), |it| (it, &[]));
            metrics.iter().chain(&outcomes).copied().find(|it| same_choice(it.name.as_str(), name))
        };
        let (sort, per) =
            result.selection.as_ref().map_or((&[][..], &None), |it| (&it.sort, &it.per));
        let lead = (sort.first().and_then(named))
            .or_else(|| metrics.iter().copied().find(|it| it.is_headline()))
            .or_else(|| outcomes.iter().copied().find(varies))
            .or_else(|| metrics.iter().copied().rfind(varies))
            .unwrap_or(outcomes[0]);

        let groups =
            per.iter().map(|per| (per, result.points.iter().filter_map(|it| it.group).collect()));
        let ranks = sort.iter().enumerate();
        let ranks =
            ranks.map(|(at, by)| (by, result.points.iter().map(|it| it.sort[at]).collect()));
        let is_news = |(formula, values): &(&Name, Vec<f64>)| {
            let is_path = result.columns.paths.contains(formula.as_str().trim_start_matches('-'));
            !values.is_empty() && !is_path && named(formula).is_none()
        };
        let keys = groups.chain(ranks).filter(is_news).collect();
        Self { outcomes, metrics, lead, keys }
    }
}
