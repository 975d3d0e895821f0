//! What the names in an ending or a goal mean among a roster's entrants.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::badges::Badges;
use crate::base::{Diagnostic, Name, Span, fold, same_choice};
use crate::compile::{Linker, Scope};
use crate::engine::{Counter, Formula, Program, Seat};
use crate::formula::{Expr, Group, Party, Stat, Variable};
use crate::input::document::{Field, Node};
use crate::scenario::cast::Cast;
use crate::scenario::overall::Overall;
use crate::scenario::roster::Draft;
use crate::scenario::{Actor, Loader};

/// The metrics that every fight has.
pub(super) const BUILT_IN: [&str; 2] = ["rounds", "turns"];

/// A formula as the file has it. Its seats and teams are the numbers of badges, and its given
/// numbers, after the [`BUILT_IN`] ones, are the `results` of [`EntrantNames`].
pub(super) struct Written {
    pub expr: Expr,
    pub span: Span,
    text: Name,
    /// The badges of those whom it reads, and the places in `[metric]` of what it reads.
    pub about: BTreeSet<usize>,
    pub metrics: BTreeSet<usize>,
}

impl Written {
    /// Adds to the rulebook a formula that was made of this one.
    pub fn formula(&self, linker: &mut Linker, expr: Expr) -> Formula {
        let mut reads = Vec::new();
        expr.walk(&mut |part| reads.extend(part.variable().map(|it| (it, self.span.clone()))));
        let program = Program { expr, text: self.text.clone(), span: self.span.clone(), reads };
        linker.rulebook.programs.push(Arc::new(program));
        Formula::from_program(linker.rulebook.programs.len() - 1)
    }
}

/// What a goal reads of a fight that is over.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    /// Whether the side with this badge has won. If neither has it, whether the outcome was `draw`.
    Named { badge: usize, draw: Option<usize> },
    /// A metric, by its place in `[metric]`.
    Measured(usize),
}

/// The outcomes and the metrics that a goal can read.
type Results<'r> = Option<(&'r [Name], &'r [Name])>;

pub(super) struct EntrantNames<'n> {
    loader: &'n Loader,
    draft: &'n Draft,
    /// It has a seat for each mould.
    cast: Cast,
    pub badges: Badges,
    pub results: Vec<Outcome>,
}

impl<'n> EntrantNames<'n> {
    pub fn new(loader: &'n Loader, draft: &'n Draft) -> Self {
        let mut cast = Cast::default();
        for (at, (mould, (name, _))) in draft.moulds.iter().zip(&draft.uses).enumerate() {
            cast.templates.push(mould.template.clone());
            cast.actors.push(Actor::new(name.clone(), at, 0));
        }
        Self { loader, draft, cast, badges: Badges::default(), results: Vec::new() }
    }

    /// All that the formulas so far need to have counted.
    pub fn counters(&self) -> Vec<(Counter, Stat)> {
        let mut counters = Vec::<(Counter, Stat)>::new();
        for counter in self.cast.actors.iter().flat_map(|actor| &actor.counters) {
            if counters.iter().all(|known| known.1 != counter.1) {
                counters.push(counter.clone());
            }
        }
        counters
    }

    /// The badge of a name, which may be nobody's.
    pub fn badge(&mut self, linker: &mut Linker, name: &Name, span: &Span) -> Option<usize> {
        let badge = self.badges.of(linker, self.draft, name.as_str());
        linker.problems.keep(badge.map_err(|problem| problem.at(span)))
    }

    /// The badge of the name of a field, which must be someone's.
    pub fn entrant(&mut self, linker: &mut Linker, field: &Field) -> Option<usize> {
        let badge = self.known(linker, field.name.as_str(), &field.node.span);
        linker.problems.keep(badge.map_err(|problem| problem.at(&field.span)))
    }

    /// A name that nobody has is a slip, unless the formula at `span` is also for other fights.
    fn known(&mut self, linker: &mut Linker, name: &str, span: &Span) -> Result<usize, Diagnostic> {
        let (loader, draft) = (self.loader, self.draft);
        let badge = self.badges.of(linker, draft, name)?;
        let team = |it: &Node| it.as_table()?.text("team").cloned();
        let teams = loader.list("character").iter().filter_map(team);
        let mut absent = teams.chain(["enemies", "monsters"].map(Name::from));
        if self.badges.is_worn(badge)
            || loader.is_from_rules(span)
            || absent.any(|team| same_choice(team.as_str(), name))
        {
            return Ok(badge);
        }
        let names = (0..draft.entrants.len()).filter_map(|entrant| draft.names.get(entrant));
        Err(Diagnostic::unknown("entrant", name, names))
    }

    pub fn compile(&mut self, linker: &mut Linker, node: &Node, results: Results) -> Written {
        let (span, mut group) = (node.span.clone(), Vec::new());
        let (text, about, metrics) = Default::default();
        let mut written = Written { expr: Expr::Number(0.0), span, text, about, metrics };
        let formula = linker.compile_with(node, |linker, path, span| {
            match self.result(linker, path, results, &mut written)? {
                Some(result) => {
                    self.results.push(result);
                    Ok(Variable::Given((BUILT_IN.len() + self.results.len() - 1) as u32))
                }
                None => self.variable(linker, (path, span), &mut group, &mut written),
            }
        });
        linker.admit_overall(formula, Scope::OWN);
        match linker.rulebook.program(formula) {
            Some(it) => Written { expr: it.expr.clone(), text: it.text.clone(), ..written },
            None => Written { expr: Expr::Number(formula.number().unwrap_or(0.0)), ..written },
        }
    }

    /// What a name means, if it is an outcome or a metric that the formula can read.
    fn result(
        &mut self,
        linker: &mut Linker,
        path: &[&str],
        results: Results,
        written: &mut Written,
    ) -> Result<Option<Outcome>, Diagnostic> {
        let Some((outcomes, metrics)) = results else { return Ok(None) };
        let find = |all: &[Name], name| all.iter().position(|it| same_choice(it.as_str(), name));
        Ok(match *path {
            [family, name] if fold(family) == "outcome" => {
                let draw = find(&outcomes[2..], name).map(|at| at + 2);
                let badge = match draw {
                    Some(_) => self.badges.of(linker, self.draft, name)?,
                    None => self.known(linker, name, &written.span)?,
                };
                Some(Outcome::Named { badge, draw })
            }
            [name] => {
                let metric = find(metrics, name);
                written.metrics.extend(metric);
                metric.map(Outcome::Measured)
            }
            _ => None,
        })
    }

    /// `group` has the moulds of the teams that the formula has gone over so far.
    fn variable(
        &mut self,
        linker: &mut Linker,
        (path, span): (&[&str], &Span),
        group: &mut Vec<Seat>,
        written: &mut Written,
    ) -> Result<Variable, Diagnostic> {
        let has_encounters = !self.loader.list("encounter").is_empty();
        let (first, mut given) = (fold(path[0]), Vec::new());
        let whom = match (&*first, &path[1..]) {
            ("character", [name, _, ..]) | ("team", [name, _]) => Some(*name),
            ("#group", [family, name]) if fold(family) == "team" => Some(*name),
            ("cleared", []) if has_encounters => Some("enemies"),
            _ => None,
        };
        let badge = whom.map(|name| self.known(linker, name, &written.span)).transpose()?;
        written.about.extend(badge);
        let mould = |&entrant: &usize| self.draft.kinds[self.draft.entrants[entrant] as usize][0];
        let wearers = badge.into_iter().flat_map(|badge| self.badges.wearers(badge));
        let moulds = BTreeSet::from_iter(wearers.map(|it| Seat(mould(it) as u32)));
        let (cast, builtin, given) = (&mut self.cast, &BUILT_IN[..], &mut given);
        let mut overall = Overall { cast, builtin, given, outcomes: &[], metrics: &[] };
        let Some(badge) = badge.map(|badge| badge as u32) else {
            return overall.variable(linker, group, path, span);
        };
        match &*first {
            "#group" => {
                group.extend(moulds);
                Ok(Variable::Group(Group::Team(badge)))
            }
            // The formula is never worked out, since it is about someone who never fights.
            _ if moulds.is_empty() || path.len() == 1 => Ok(Variable::Standing(badge)),
            "team" => Ok(Overall::team_sum(path[2])?(badge)),
            _ => overall.of(linker, Party::Seat(badge), &Vec::from_iter(moulds), &path[2..], span),
        }
    }
}
