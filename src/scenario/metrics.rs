//! `[metric]`, `[goal]` and `[ending]`: the formulas that are about a whole run.

use super::cast::Cast;
use super::overall::{Given, Overall};
use super::{Caption, Captions, Loader, Plan};
use crate::base::{Name, fold, same_choice};
use crate::compile::Linker;
use crate::engine::Formula;
use crate::formula::{self, Expr, Group, Variable};
use crate::input::document::{Field, Table};

/// The numbers that each run ends with: the mode's own, and then the file's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metrics {
    pub names: Vec<Name>,
    /// How many of them are the mode's own.
    pub builtin: usize,
    pub formulas: Vec<Formula>,
    /// The `given` of each formula. In a run where that does not hold, the metric is NaN.
    pub conditions: Vec<Option<Formula>>,
    /// The least and the most that each can be, where its formula tells.
    pub bounds: Vec<Option<[f64; 2]>>,
    pub captions: Captions,
    /// What the teams with a `[goal]` play for.
    pub goals: Vec<(u32, Formula)>,
    /// What each [`Variable::Given`] in those formulas is. The mode's own metrics come before these.
    pub given: Vec<Given>,
}

impl Plan {
    fn builtin_metrics(&self) -> &'static [&'static str] {
        match self {
            Self::Battle { encounters, .. } if !encounters.is_empty() => {
                &["rounds", "turns", "cleared"]
            }
            Self::Duel { .. } | Self::Battle { .. } => &["rounds", "turns"],
            Self::Survival { .. } => &["rounds", "turns", "kills"],
            Self::Brew { .. } => &["strength", "quality"],
        }
    }
}

impl Loader {
    /// The fields of a top-level table.
    pub(super) fn fields(
        &self,
        linker: &mut Linker,
        key: &str,
    ) -> impl Iterator<Item = &Field> + use<'_> {
        let table = self.top.enabled(key).and_then(|table| linker.problems.keep(table.table()));
        table.into_iter().flat_map(Table::fields)
    }

    /// Whether a formula is from a file of rules, and reads someone who is not in the cast.
    fn is_about_others(&self, field: &Field, cast: &Cast) -> bool {
        let mut is_stranger = false;
        if let Some(text) = field.node.as_str().filter(|_| self.is_from_rules(&field.node.span)) {
            _ = formula::parse(text, &mut |path, _| {
                is_stranger |= match (&*fold(path[0]), &path[1..]) {
                    ("character", [id, ..]) => cast.find(id).is_err(),
                    ("team", [team, ..]) | ("#group", [_, team]) => cast.find_team(team).is_err(),
                    _ => false,
                };
                Ok(Variable::Group(Group::Allies))
            });
        }
        is_stranger
    }

    /// Compiles `[ending]`, adds the outcomes that are new, and returns that of each ending.
    pub(super) fn endings(
        &self,
        linker: &mut Linker,
        plan: &Plan,
        cast: &mut Cast,
        outcomes: &mut Vec<Name>,
    ) -> Vec<usize> {
        let has_endings = matches!(plan, Plan::Duel { .. } | Plan::Battle { .. });
        let counts =
            |it: &&Field| has_endings && !it.node.is_false() && !self.is_about_others(it, cast);
        let fields: Vec<_> = self.fields(linker, "ending").filter(counts).collect();
        let mut none = Metrics::default();
        let mut names = none.overall(cast, plan.builtin_metrics(), &[]);
        let compile = |field: &Field| {
            let known =
                outcomes.iter().position(|known| same_choice(known.as_str(), field.name.as_str()));
            let outcome = known.unwrap_or(outcomes.len());
            outcomes.extend(known.is_none().then(|| field.name.clone()));
            let condition = names.compile(linker, &field.node);
            linker.rulebook.endings.push((outcomes[outcome].clone(), condition));
            outcome
        };
        fields.into_iter().map(compile).collect()
    }
}

impl Metrics {
    /// The names that a formula can read, with the metrics so far among them.
    fn overall<'o>(
        &'o mut self,
        cast: &'o mut Cast,
        builtin: &'o [&'o str],
        outcomes: &'o [Name],
    ) -> Overall<'o> {
        Overall { cast, builtin, given: &mut self.given, outcomes, metrics: &self.names }
    }

    pub(super) fn read(
        loader: &Loader,
        linker: &mut Linker,
        plan: &Plan,
        cast: &mut Cast,
        outcomes: &[Name],
    ) -> Self {
        let builtin = plan.builtin_metrics();
        let mut metrics =
            Self { names: builtin.iter().map(|&name| name.into()).collect(), ..Self::default() };
        metrics.builtin = builtin.len();
        metrics.bounds.resize(builtin.len(), None);
        for field in loader.fields(linker, "metric") {
            let name = fold(field.name.as_str());
            if builtin.contains(&&*name) {
                let problem = field.span.error(format!("there is already a metric `{name}`"));
                linker.problems.add(problem.hint("choose another name"));
            }
            let Some((mut caption, node)) = Caption::read(linker, &field.node) else {
                metrics.names.push(field.name.clone());
                continue;
            };
            let formula = metrics.overall(cast, builtin, outcomes).compile(linker, node);
            metrics.formulas.push(formula);
            let compile = |given| metrics.overall(cast, builtin, outcomes).compile(linker, given);
            let condition = field.node.get("given").map(compile);
            metrics.conditions.push(condition);
            let expr = linker.rulebook.program(formula).map(|program| &program.expr);
            metrics.bounds.push(expr.and_then(Expr::bounds));
            // An outcome is 1 or 0, so by itself it is a condition too.
            let is_outcome = |index: u32| {
                let at = (index as usize).checked_sub(builtin.len());
                at.is_some_and(|at| matches!(metrics.given[at], Given::Outcome(_)))
            };
            caption.condition = expr.is_some_and(|expr| {
                matches!(*expr, Expr::Variable(Variable::Given(index)) if is_outcome(index))
                    || expr.is_condition()
            });
            if caption != Caption::default() {
                metrics.captions.insert(field.name.clone(), caption);
            }
            metrics.names.push(field.name.clone());
        }
        for field in loader.fields(linker, "goal").filter(|field| !field.node.is_false()) {
            let team =
                cast.find_team(field.name.as_str()).map_err(|problem| problem.at(&field.span));
            if team.is_err() && loader.is_from_rules(&field.span)
                || loader.is_about_others(field, cast)
            {
                continue;
            }
            let goal = metrics.overall(cast, builtin, outcomes).compile(linker, &field.node);
            metrics.goals.extend(linker.problems.keep(team).flatten().map(|team| (team, goal)));
        }
        let read = metrics.given.iter().filter_map(|given| match *given {
            Given::Metric(at) => at.checked_sub(builtin.len()),
            Given::Outcome(_) => None,
        });
        let fields: Vec<_> = loader.fields(linker, "metric").collect();
        read.filter_map(|at| fields.get(at))
            .for_each(|field| Caption::check_readable(linker, field));
        metrics
    }
}
