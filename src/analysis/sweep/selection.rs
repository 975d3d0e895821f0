//! Which points of a sweep are kept, and in what order: `--where`, `--sort`, `--top` and `--per`.

use std::cmp::Ordering;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::SweepPoint;
use super::visit::Visit;
use crate::analysis::vary::{Point, Setting};
use crate::base::{Diagnostic, Name, Result, Source, Span, fold, paper, same_choice, sorted_by};
use crate::dice::Dice;
use crate::formula::{self, Bare, Expr, Variable};
use crate::scenario::path_keys;

/// How the points of a [`Sweep`](super::Sweep) were chosen from all that it visited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Selection {
    /// How many points were visited.
    pub visited: u64,
    /// How many of them met the conditions.
    pub met: u64,
    /// The conditions, which must all hold.
    #[serde(rename = "where", skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Name>,
    /// The formulas that order the points, lowest first. A later one breaks ties.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sort: Vec<Name>,
    /// How many points are kept, of each group if there are groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top: Option<u64>,
    /// The formula or varied path whose values are the groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per: Option<Name>,
}

/// The paths, outcomes and metrics of some points.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Columns {
    pub paths: IndexSet<Name>,
    pub outcomes: IndexSet<Name>,
    pub metrics: IndexSet<Name>,
}

/// What a name in a formula reads at a point.
enum PointValue {
    Setting(Name),
    Share(Name),
    Mean(Name),
}

impl Columns {
    fn path(&self, text: &str) -> Option<&Name> {
        self.paths.iter().find(|path| path_keys(path.as_str()) == path_keys(text))
    }

    /// A bare name is a metric before it is an outcome, and `_` stands for a space in either.
    fn reading(&self, words: &[&str]) -> Result<PointValue, Diagnostic> {
        let among = |names: &IndexSet<Name>, word: &str| {
            let exact = names.get(word);
            exact.or_else(|| names.iter().find(|name| same_choice(name.as_str(), word))).cloned()
        };
        let mean = |word| among(&self.metrics, word).map(PointValue::Mean);
        let share = |word| among(&self.outcomes, word).map(PointValue::Share);
        let found = match *words {
            [word] => mean(word).or_else(|| share(word)),
            [kind, word] if same_choice(kind, "outcome") => share(word),
            [kind, word] if same_choice(kind, "metric") => mean(word),
            _ => None,
        };
        let name = words.join(".");
        found.or_else(|| self.path(&name).cloned().map(PointValue::Setting)).ok_or_else(|| {
            let all = self.metrics.iter().chain(&self.outcomes).chain(&self.paths);
            let known: Vec<_> = all.map(|name| name.as_str().replace([' ', '-'], "_")).collect();
            let typed = if words.len() == 2 && words[0] == "outcome" { words[1] } else { &name };
            Diagnostic::unknown("name", typed, known.iter().map(String::as_str)).note(
                "this reads outcomes, metrics and varied paths; for a stat, add a metric such as \
                 `rank = \"character.Foe.rank\"`",
            )
        })
    }
}

/// A formula over one point.
struct Query {
    expr: Expr,
    /// By [`Variable::Given`].
    readings: Vec<(PointValue, Span)>,
    span: Span,
}

impl Query {
    /// Errors blame `flag`.
    fn parse(flag: &str, text: &Name, columns: &Columns) -> Result<Self, Diagnostic> {
        let (source, mut readings) = (Source::new(flag, text.as_str()), Vec::new());
        let mut given = |reading, place: Range<usize>| {
            readings.push((reading, source.span(place)));
            Variable::Given(readings.len() as u32 - 1)
        };
        // A path may have what no name in a formula can, such as a `*`.
        let expr = match columns.path(text.as_str()).filter(|_| text.as_str().contains('.')) {
            Some(path) => {
                Expr::Variable(given(PointValue::Setting(path.clone()), 0..text.as_str().len()))
            }
            None => formula::parse(text.as_str(), &mut |words, place| {
                Ok(given(columns.reading(words)?, place))
            })
            .map_err(|mistake| mistake.problem.at(&source.span(mistake.place)))?,
        };
        if expr.has(Expr::is_chance) {
            let problem = Diagnostic::error(format!("`{flag}` cannot leave anything to chance"));
            return Err(problem
                .at(&source.whole())
                .hint("put the dice in a metric, and read that"));
        }
        Ok(Self { expr, readings, span: source.whole() })
    }

    fn value(&self, point: &Point, visit: &Visit, exact: bool) -> Result<f64, Diagnostic> {
        // Solving leaves a metric that is always 3 with a mean such as 2.9999999999.
        let tidy = |value| if exact { to_figures(value, 9) } else { value };
        let read = |(reading, span): &(PointValue, Span)| match reading {
            PointValue::Share(name) => {
                let mut outcomes = visit.outcomes.iter();
                let found = outcomes.find(|it| fold(it.name.as_str()) == fold(name.as_str()));
                Ok(found.map_or(0.0, |it| tidy(it.p)))
            }
            PointValue::Mean(name) => Ok(visit.metrics.get(name).map_or(0.0, |it| tidy(it.mean))),
            PointValue::Setting(path) => {
                let setting = &point[path];
                setting.number().filter(|number| number.is_finite()).ok_or_else(|| {
                    Diagnostic::error(format!("`{}` is not a number", setting.as_str()))
                        .at(span)
                        .hint("add a metric that gives a number for it, and read that")
                })
            }
        };
        let values: Vec<f64> = self.readings.iter().map(read).collect::<Result<_, _>>()?;
        let given = |name| if let Variable::Given(at) = name { values[at as usize] } else { 0.0 };
        let value = self.expr.value(&mut Bare::new(Dice::sampling(0), given));
        // So that what is equal on paper ties, and is one group.
        value.map(|value| to_figures(value, 14) + 0.0).map_err(|trouble| {
            Diagnostic::error(trouble.to_string()).at(&self.span).hint(trouble.remedy())
        })
    }
}

enum Groups {
    /// One for each value of a varied path, which need not be a number.
    Path(Name),
    Formula(Query),
}

/// A [`Selection`], ready to be applied.
pub(super) struct Selector {
    conditions: Vec<Query>,
    sort: Vec<Query>,
    per: Option<Groups>,
    top: u64,
    exact: bool,
}

impl Selector {
    pub fn new(selection: &Selection, known: &Columns, exact: bool) -> Result<Self, Diagnostic> {
        if selection.top == Some(0) {
            return Err(Diagnostic::error("a top of 0 keeps no point").hint("keep 1 or more"));
        }
        let all = |flag, texts: &[Name]| -> Result<Vec<_>, _> {
            texts.iter().map(|text| Query::parse(flag, text, known)).collect()
        };
        let groups = |text: &Name| match known.path(text.as_str()) {
            Some(path) => Ok(Groups::Path(path.clone())),
            None => Query::parse("--per", text, known).map(Groups::Formula),
        };
        Ok(Self {
            conditions: all("--where", &selection.conditions)?,
            sort: all("--sort", &selection.sort)?,
            per: selection.per.as_ref().map(groups).transpose()?,
            top: selection.top.unwrap_or(u64::MAX),
            exact,
        })
    }

    /// Whether a point meets the conditions, which it does not if it lacks a mean that any formula reads.
    /// Only then are its group and its keys filled in, so a condition can guard a division.
    pub fn judge(&self, point: &Point, visit: &mut Visit) -> Result<bool, Diagnostic> {
        let per = if let Some(Groups::Formula(query)) = &self.per { Some(query) } else { None };
        let is_missing = |(reading, _): &(PointValue, Span)| matches!(reading, PointValue::Mean(name) if !visit.metrics.contains_key(name));
        let queries = self.conditions.iter().chain(&self.sort).chain(per);
        if queries.flat_map(|query| &query.readings).any(is_missing) {
            return Ok(false);
        }
        let value = |query: &Query| query.value(point, visit, self.exact);
        for condition in &self.conditions {
            if !paper::is_true(value(condition)?) {
                return Ok(false);
            }
        }
        let sort = self.sort.iter().map(value).collect::<Result<_, _>>()?;
        (visit.sort, visit.group) = (sort, per.map(value).transpose()?.map(f64::to_bits));
        Ok(true)
    }

    /// The top of each group, of points that have been judged. Equals keep their order.
    pub fn choose(&self, points: Vec<SweepPoint>) -> Vec<SweepPoint> {
        let top = |group: Vec<SweepPoint>| {
            let group =
                sorted_by(group, |a, b| a.sort.partial_cmp(&b.sort).unwrap_or(Ordering::Equal));
            group.into_iter().take(self.top.try_into().unwrap_or(usize::MAX))
        };
        self.groups(points).into_iter().flat_map(top).collect()
    }

    /// Those of a formula from the lowest up, and those of a path as its values were given.
    fn groups(&self, points: Vec<SweepPoint>) -> Vec<Vec<SweepPoint>> {
        let points =
            sorted_by(points, |a, b| a.group.partial_cmp(&b.group).unwrap_or(Ordering::Equal));
        let mut groups = IndexMap::<(Option<Setting>, Option<u64>), Vec<_>>::new();
        for point in points {
            let setting = match &self.per {
                Some(Groups::Path(path)) => Some(point.values[path].clone()),
                _ => None,
            };
            groups.entry((setting, point.group.map(f64::to_bits))).or_default().push(point);
        }
        groups.into_values().collect()
    }
}

/// Rounded to so many significant figures.
fn to_figures(value: f64, figures: usize) -> f64 {
    format!("{value:.*e}", figures - 1).parse().unwrap_or(value)
}
