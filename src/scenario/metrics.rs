//! `[metric]` and `[[expect]]`: the questions that a file asks of its runs.

use super::cast::Cast;
use super::compile::text;
use super::overall::{Given, Overall};
use super::{Caption, Captions, Loader, Plan};
use crate::compile::Linker;
use crate::document::{Field, Node};
use crate::engine::{Formula, Reads};
use crate::error::Diagnostic;
use crate::formula::{Expr, Variable};
use crate::source::Span;
use crate::text::{Name, fold, same_choice};

/// The numbers that each run ends with: the mode's own, and then the file's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metrics {
    pub names: Vec<Name>,
    /// How many of them are the mode's own.
    pub builtin: usize,
    pub formulas: Vec<Formula>,
    /// The least and the most that each can be, where its formula tells.
    pub bounds: Vec<Option<[f64; 2]>>,
    pub captions: Captions,
    /// What the teams with a `[goal]` play for.
    pub goals: Vec<(u32, Formula)>,
    /// What those formulas' given numbers are, after the mode's own metrics.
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
    fn fields(&self, linker: &mut Linker, key: &str) -> impl Iterator<Item = &Field> + use<'_> {
        let table = self.top.enabled(key).and_then(|table| linker.problems.keep(table.table()));
        table.into_iter().flat_map(|table| table.iter()).map(|(_, field)| field)
    }

    /// Compiles `[ending]`, adds the outcomes that are new, and returns that of each ending.
    pub(super) fn endings(
        &self,
        linker: &mut Linker,
        plan: &Plan,
        cast: &mut Cast,
        outcomes: &mut Vec<Name>,
    ) -> Vec<usize> {
        let mut names = Overall {
            cast,
            builtin: plan.builtin_metrics(),
            given: &mut Vec::new(),
            outcomes: &[],
            metrics: &[],
        };
        let fields = self.fields(linker, "ending").filter(|field| !field.node.is_false());
        let compile = |field: &Field| {
            let known =
                outcomes.iter().position(|known| same_choice(known.as_str(), field.name.as_str()));
            let outcome = known.unwrap_or(outcomes.len());
            outcomes.extend(known.is_none().then(|| field.name.clone()));
            let condition = names.compile(linker, &field.node);
            linker.rulebook.endings.push((outcomes[outcome].clone(), condition));
            outcome
        };
        fields.map(compile).collect()
    }
}

impl Metrics {
    /// What a run must remember to end with its own value of one of the mode's metrics.
    pub fn reads_of(name: &str) -> Reads {
        let (totals, encounter) = (matches!(name, "rounds" | "turns"), name == "kills");
        Reads { totals, encounter, ..Reads::default() }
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
            if builtin.contains(&&*fold(field.name.as_str())) {
                let problem = Diagnostic::error(format!(
                    "there is already a metric `{}`",
                    fold(field.name.as_str())
                ));
                linker.problems.add(problem.at(&field.span).hint("choose another name"));
            }
            let Some((mut caption, node)) = Caption::read(linker, &field.node) else {
                metrics.names.push(field.name.clone());
                continue;
            };
            let mut names = Overall {
                cast,
                builtin,
                given: &mut metrics.given,
                outcomes,
                metrics: &metrics.names,
            };
            let formula = names.compile(linker, node);
            metrics.formulas.push(formula);
            let expr = linker.rulebook.program(formula).map(|program| &program.expr);
            metrics.bounds.push(expr.and_then(Expr::bounds));
            // A name that is 1 or 0 asks a question too.
            let is_outcome = |index: u32| {
                matches!(
                    (index as usize).checked_sub(builtin.len()).map(|at| metrics.given[at]),
                    Some(Given::Outcome(_))
                )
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
            let mut names = Overall {
                cast,
                builtin,
                given: &mut metrics.given,
                outcomes,
                metrics: &metrics.names,
            };
            let goal = names.compile(linker, &field.node);
            metrics.goals.extend(linker.problems.keep(team).flatten().map(|team| (team, goal)));
        }
        metrics
    }
}

/// One `[[expect]]` table.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub title: Option<Name>,
    pub subject: Subject,
    pub between: [f64; 2],
}

/// An outcome's share or a metric's mean, by its index in the scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Outcome(usize),
    Metric(usize),
}

pub(super) fn expectations(
    loader: &Loader,
    linker: &mut Linker,
    outcomes: &[Name],
    metrics: &Metrics,
) -> Vec<Expectation> {
    let read = |node: &Node| {
        let table = linker.problems.keep(node.table())?;
        table.check_keys(&["title", "outcome", "metric", "between"], &mut linker.problems);
        let refuse =
            |span: &Span, message: &str, hint: &str| Diagnostic::error(message).at(span).hint(hint);
        let subject = match (table.get("outcome"), table.get("metric")) {
            (Some(name), None) => position(outcomes, name, "outcome").map(Subject::Outcome),
            (None, Some(name)) => position(&metrics.names, name, "metric").map(Subject::Metric),
            _ => Err(refuse(
                &node.span,
                "an expectation is about one `outcome` or one `metric`",
                "give it exactly one of the two",
            )),
        };
        let subject = linker.problems.keep(subject)?;
        let between = table.get("between").ok_or_else(|| {
            refuse(&node.span, "the key `between` is missing", "add `between = [0.4, 0.6]`")
        });
        let range = linker.problems.keep(between)?;
        let between @ [low, high]: [f64; 2] = linker.read(range)?;
        if low > high {
            linker.problems.add(refuse(
                &range.span,
                "this range is empty",
                "put the lower end first",
            ));
        } else if matches!(subject, Subject::Outcome(_)) && (low < 0.0 || high > 1.0) {
            linker.problems.add(refuse(
                &range.span,
                "a share lies between 0 and 1",
                "write 60% as 0.6",
            ));
        }
        Some(Expectation { title: text(linker, table, "title"), subject, between })
    };
    loader.list("expect").iter().filter_map(read).collect()
}

fn position(known: &[Name], name: &Node, kind: &str) -> Result<usize, Diagnostic> {
    let wanted = name.name()?.as_str();
    let found = known.iter().position(|known| fold(known.as_str()) == fold(wanted));
    found.ok_or_else(|| {
        Diagnostic::unknown(kind, wanted, known.iter().map(Name::as_str)).at(&name.span)
    })
}
