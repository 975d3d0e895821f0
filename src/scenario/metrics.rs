//! `[metric]` and `[[expect]]`: the questions that a file asks of its runs.

use super::cast::Cast;
use super::compile::text;
use super::{Caption, Captions, Loader, Plan, needs};
use crate::document::Node;
use crate::engine::{Formula, Linker, Reads, Scope, Seat};
use crate::error::Diagnostic;
use crate::formula::{Expr, Party, Trait, Variable};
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
    /// What the formulas' [`Variable::Given`] numbers are, after the mode's own metrics.
    pub given: Vec<Given>,
    pub reads: Reads,
}

/// A sum over those of a team who stand.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub seats: Vec<Seat>,
    /// Of their health, or else simply of them.
    pub health: bool,
}

impl Metrics {
    pub(super) fn read(loader: &Loader, linker: &mut Linker, plan: &Plan, cast: &Cast) -> Self {
        let builtin: &[&str] = match plan {
            Plan::Battle { encounters, .. } if !encounters.is_empty() => {
                &["rounds", "turns", "cleared"]
            }
            Plan::Duel { .. } | Plan::Battle { .. } => &["rounds", "turns"],
            Plan::Survival { .. } => &["rounds", "turns", "kills"],
            Plan::Brew { .. } => &["strength", "quality"],
        };
        let names = builtin.iter().map(|&name| name.into()).collect();
        let mut metrics = Self {
            names,
            builtin: builtin.len(),
            formulas: vec![],
            bounds: vec![None; builtin.len()],
            captions: Captions::new(),
            given: vec![],
            reads: Reads::default(),
        };
        let table = loader.top.get("metric").and_then(|table| linker.problems.keep(table.table()));
        for (key, field) in table.into_iter().flat_map(|table| table.iter()) {
            if builtin.contains(&key) {
                let problem =
                    Diagnostic::error(format!("there is already a metric `{key}`")).at(&field.span);
                linker.problems.add(problem.hint("choose another name"));
            }
            metrics.names.push(field.name.clone());
            let Some((mut caption, node)) = Caption::read(linker, &field.node) else { continue };
            let formula = linker.compile_with(node, |linker, path, span| {
                metrics.variable(linker, cast, path, span)
            });
            linker.admit_all(formula, Scope::OWN);
            metrics.formulas.push(formula);
            let expr = linker.book.program(formula).map(|program| &program.expr);
            metrics.bounds.push(expr.and_then(Expr::bounds));
            caption.condition = expr.is_some_and(Expr::is_condition);
            if caption != Caption::default() {
                metrics.captions.insert(field.name.clone(), caption);
            }
        }
        metrics.reads = metrics.reads.or(linker.take_demands().2);
        metrics
    }

    /// What a run must remember to end with its own value of one of the mode's metrics.
    pub fn reads_of(name: &str) -> Reads {
        let (totals, encounter) = (matches!(name, "rounds" | "turns"), name == "kills");
        Reads { totals, encounter, ..Reads::default() }
    }

    fn variable(
        &mut self,
        linker: &mut Linker,
        cast: &Cast,
        path: &[&str],
        span: &Span,
    ) -> Result<Variable, Diagnostic> {
        let first = fold(path[0]);
        let builtin = &self.names[..self.builtin];
        match (&*first, &path[1..]) {
            ("character", [id, name @ ..]) if !name.is_empty() => {
                let seat = cast.find(id)?;
                let variable = linker.variable_of(Party::Seat(seat.0), name, span)?;
                let template = &cast.templates[cast.actors[seat.index()].template];
                match variable {
                    Variable::Of(_, Trait::Stat(stat))
                        if !linker.is_offered(stat) && !template.has.contains(&stat) =>
                    {
                        let stat = linker.book.stat_name(stat);
                        Err(Diagnostic::error(format!("`{id}` has no stat `{stat}`"))
                            .hint(needs::remedy(linker, &stat, template)))
                    }
                    _ => Ok(variable),
                }
            }
            ("team", [team, sum]) => {
                let health = match &*fold(sum) {
                    "standing" => false,
                    "health" => true,
                    _ => return Err(Diagnostic::unknown("name", sum, ["standing", "health"])),
                };
                self.given.push(Given { seats: members(cast, team)?, health });
                Ok(Variable::Given((self.builtin + self.given.len() - 1) as u32))
            }
            (name, []) if let Some(index) = builtin.iter().position(|known| *known == name) => {
                self.reads = self.reads.or(Self::reads_of(name));
                Ok(Variable::Given(index as u32))
            }
            _ => {
                let forms = ["character.ID.health", "team.NAME.standing", "team.NAME.health"];
                Err(Diagnostic::unknown(
                    "name",
                    &path.join("."),
                    builtin.iter().map(Name::as_str).chain(forms),
                ))
            }
        }
    }
}

fn members(cast: &Cast, team: &str) -> Result<Vec<Seat>, Diagnostic> {
    let actors = || {
        (0..)
            .map(Seat)
            .zip(&cast.actors)
            .filter(|(seat, actor)| actor.twin.is_none_or(|twin| twin > *seat))
    };
    let name =
        |actor: &'_ super::Actor| actor.team_name.clone().unwrap_or_else(|| actor.id.clone());
    let seats: Vec<Seat> = actors()
        .filter(|(_, actor)| same_choice(name(actor).as_str(), team))
        .map(|(seat, _)| seat)
        .collect();
    if seats.is_empty() && !cast.teams.contains_key(&fold(team)) {
        let mut known: Vec<Name> = actors().map(|(_, actor)| name(actor)).collect();
        known.dedup();
        return Err(Diagnostic::unknown("team", team, known.iter().map(Name::as_str)));
    }
    Ok(seats)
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
