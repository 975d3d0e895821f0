//! Compiles formulas and components, and keeps what they have in common.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::definition::{Installer, StatusId};
use super::lints::Lints;
use super::recovery::Recovery;
use super::scope::{Demands, Need, Scope, Side};
use crate::amount::Amount;
use crate::document::{Library, Node, Value};
use crate::engine::{Book, Formula, Kit, Label, Part, Program, Reads, Rules, Template, Traits};
use crate::error::{Diagnostic, Problems};
use crate::formula::{self, Expr, Party, Stat, Trait, Variable};
use crate::source::Span;
use crate::text::{Name, grouped};

/// What a mechanic's [`link`](crate::extend::Mechanic::link) function works with while one of its
/// components is loaded.
#[derive(Clone)]
pub struct Linker {
    pub(crate) rules: Rules,
    pub(crate) library: Library,
    pub(crate) book: Book,
    pub(crate) problems: Problems,
    /// Where each stat was first given a value, and which stats anything reads.
    pub(crate) declared: IndexMap<Stat, Span>,
    pub(crate) read_stats: HashSet<Stat>,
    pub(crate) demands: Demands,
    /// What each definition of each section demands.
    pub(super) defined: HashMap<&'static str, Vec<Demands>>,
    installers: Vec<Installer>,
    compiled: HashMap<((usize, u32), Name), Formula>,
    /// What the component being loaded holds, and the scope that `link` gave each.
    pub(super) held: Vec<(Held, Option<Scope>)>,
    pub(crate) lints: Lints,
    pub(super) recovery: Recovery,
    /// The value that was read last, for a problem with no nearer place.
    pub(super) reading: Option<Span>,
}

#[derive(Clone, Debug)]
pub(super) enum Held {
    Formula(Formula),
    Status(StatusId),
    Stat(Stat, Span),
}

impl Linker {
    /// The stat called `name`, for a rule that reads or keeps it. Nobody need have it: it is 0
    /// where it is lacking.
    pub fn stat(&mut self, name: &str) -> Stat {
        let stat =
            self.slot(name).map_err(|problem| self.reading.iter().fold(problem, Diagnostic::at));
        let stat = self.problems.keep(stat).unwrap_or_default();
        self.read_stats.insert(stat);
        stat
    }

    /// Makes it an error for this component's fighter to lack a stat that the component names.
    pub fn require(&mut self, stat: Stat) {
        let span = self.held.iter().find_map(|(held, _)| match held {
            Held::Stat(named, span) if *named == stat => Some(span.clone()),
            _ => None,
        });
        if let Some(span) = span {
            self.admit(Variable::Of(Party::Own, Trait::Stat(stat)), &span, Scope::OWN);
        }
    }

    /// Gives one of the component's formulas a scope of its own.
    pub fn scope(&mut self, formula: Formula, scope: Scope) {
        self.assign(scope, |held| matches!(held, Held::Formula(one) if *one == formula));
    }

    /// Says who gets a status that the component names, and so must have the stats that it reads.
    /// By default it is the `target` of the mechanic's scope, or else the fighter itself.
    pub fn bearer(&mut self, status: StatusId, side: Side) {
        let scope = Scope::OWN.aimed_at(side);
        self.assign(scope, |held| matches!(held, Held::Status(one) if *one == status));
    }

    fn assign(&mut self, scope: Scope, is_it: impl Fn(&Held) -> bool) {
        if let Some(entry) = self.held.iter_mut().find(|entry| entry.1.is_none() && is_it(&entry.0))
        {
            entry.1 = Some(scope);
        }
    }

    /// The names that the formulas of the definition being loaded read after `source.`.
    pub fn source_traits(&self) -> Traits {
        let mut traits = Vec::new();
        for (held, _) in &self.held {
            let Held::Formula(formula) = held else { continue };
            for (variable, _) in self.book.program(*formula).map_or(&[][..], |one| &one.reads) {
                match variable {
                    Variable::Of(Party::Source, name) if !traits.contains(name) => {
                        traits.push(*name)
                    }
                    _ => {}
                }
            }
        }
        Traits(traits)
    }

    /// Compiles every definition in the sections that `rules` registered.
    pub(crate) fn new(rules: Rules, library: Library, problems: Problems) -> Self {
        let mut linker = Self {
            rules: rules.clone(),
            library,
            book: Book::default(),
            problems,
            declared: IndexMap::new(),
            read_stats: HashSet::default(),
            demands: Demands::default(),
            defined: HashMap::default(),
            installers: Vec::new(),
            compiled: HashMap::default(),
            held: Vec::new(),
            lints: Lints::default(),
            recovery: Recovery::default(),
            reading: None,
        };
        linker.label("");
        for section in rules.sections() {
            let installer = (section.compile)(&mut linker);
            linker.installers.push(installer);
        }
        linker
    }

    pub(crate) fn label(&mut self, name: &str) -> Label {
        Label(self.book.labels.insert_full(name.into()).0 as u32)
    }

    /// Reads a value that belongs to no component, and whose formulas have this scope.
    pub(crate) fn read_in<T: DeserializeOwned>(&mut self, node: &Node, scope: Scope) -> Option<T> {
        let value = self.read(node);
        self.settle(scope);
        value
    }

    /// Reads a formula that belongs to no component.
    pub(crate) fn formula(&mut self, node: &Node, scope: Scope) -> Formula {
        let formula = self.compile(node);
        self.admit_all(formula, scope);
        formula
    }

    /// Reads a count that must be the same in every run, from 0 to `most`.
    pub(crate) fn fixed_count(&mut self, node: &Node, most: u32, what: &str) -> Option<u32> {
        let errors = self.problems.count();
        let problem = match self.compile(node).number() {
            _ if self.problems.count() > errors => return None,
            _ if matches!(node.value, Value::Bool(_)) => node.expected("a number"),
            Some(count) if (0.0..f64::from(most) + 1.0).contains(&count) => {
                return Some(count as u32);
            }
            Some(count) if count < 0.0 => {
                Diagnostic::error(format!("a negative number of {what}")).hint("use 0 or more")
            }
            Some(_) => {
                Diagnostic::error(format!("more than the limit of {} {what}", grouped(most.into())))
                    .hint("use a smaller number")
            }
            None => {
                Diagnostic::error(format!("the number of {what} must be the same in every run"))
                    .hint("write a number, without dice or names")
            }
        };
        self.problems.add(problem.at(&node.span));
        None
    }

    /// Notes what a formula from [`compile_with`](Self::compile_with) reads.
    pub(crate) fn admit_all(&mut self, formula: Formula, scope: Scope) {
        self.held.push((Held::Formula(formula), Some(scope)));
        self.settle(scope);
    }

    /// Reads a key's value as its mechanic's component.
    pub(crate) fn part(&mut self, mechanic: usize, node: &Node) -> Option<Part> {
        let rules = self.rules.clone();
        let registration = &rules.mechanics()[mechanic];
        self.lints.see_key(registration.key);
        let Some(insert) = (registration.build)(node, self) else {
            // Without `link`, scopes are unknown, and checking them would only mislead.
            self.held.clear();
            return None;
        };
        self.settle(registration.scope);
        let fresh = registration.fresh.clone();
        let insert = move |entity: &mut EntityWorldMut| {
            insert(entity);
            fresh.iter().for_each(|insert| insert(entity));
        };
        Some(Part { mechanic, insert: Arc::new(insert) })
    }

    /// Checks all that is held against its scope, and adds what it needs to the demands.
    pub(super) fn settle(&mut self, default: Scope) {
        for (held, scope) in std::mem::take(&mut self.held) {
            let scope = scope.unwrap_or(default);
            match held {
                Held::Formula(formula) => {
                    let Err(index) = formula.as_constant() else { continue };
                    let program = Arc::clone(&self.book.programs[index]);
                    program
                        .reads
                        .iter()
                        .for_each(|(variable, span)| self.admit(*variable, span, scope));
                }
                Held::Status(status) => {
                    let defined = self.defined.get(StatusId::SECTION);
                    if let Some(demands) = defined.and_then(|all| all.get(status.index())) {
                        self.demands.apply(
                            StatusId::SECTION,
                            demands,
                            scope.target.unwrap_or(Side::Own),
                        );
                    }
                }
                Held::Stat(..) => {}
            }
        }
    }

    /// What has been demanded since the last call: stats, sections, and parts of the clock.
    pub(crate) fn take_demands(&mut self) -> (Vec<Need>, Vec<&'static str>, Reads) {
        let Demands { mut needs, mut sections, reads, .. } = std::mem::take(&mut self.demands);
        let mut seen = HashSet::default();
        needs.retain(|need| seen.insert((need.side, need.stat)));
        sections.dedup();
        (needs, sections, reads)
    }

    /// A number or a formula's text. One that is wrong is reported, and counts as 0.
    pub(super) fn compile(&mut self, node: &Node) -> Formula {
        let Value::Text(text) = &node.value else { return self.compile_with(node, Self::variable) };
        let place = (node.span.identity(), text.clone());
        if let Some(formula) = self.compiled.get(&place) {
            return *formula;
        }
        let errors = self.problems.count();
        let formula = self.compile_with(node, Self::variable);
        if self.problems.count() == errors {
            self.compiled.insert(place, formula);
        }
        formula
    }

    /// Compiles a formula whose names mean what `resolve` says.
    pub(crate) fn compile_with(
        &mut self,
        node: &Node,
        mut resolve: impl FnMut(&mut Self, &[&str], &Span) -> Result<Variable, Diagnostic>,
    ) -> Formula {
        let mut reads = Vec::new();
        let (text, expr) = match &node.value {
            Value::Text(text) => {
                let expr = formula::parse(text.as_str(), &mut |path, place| {
                    let span = node.span.narrow(text.as_str(), place);
                    let variable = resolve(self, path, &span)?;
                    reads.push((variable, span));
                    Ok(variable)
                });
                let place = |place| node.span.narrow(text.as_str(), place);
                for doubt in expr.iter().flat_map(|_| formula::doubts(text.as_str())) {
                    self.problems.add(doubt.problem.at(&place(doubt.place)));
                }
                (text.clone(), expr.map_err(|mistake| mistake.problem.at(&place(mistake.place))))
            }
            Value::Column(name) => {
                let variable = self
                    .slot(name.as_str())
                    .map(|stat| Variable::Of(Party::Own, Trait::Stat(stat)));
                (
                    name.clone(),
                    variable.map(Expr::Variable).map_err(|problem| problem.at(&node.span)),
                )
            }
            Value::Bool(truth) => return Formula::constant(f64::from(*truth)),
            _ => (Name::default(), Self::number(node).map(Expr::Number)),
        };
        match self.problems.keep(expr).map(Expr::folded) {
            None => Formula::default(),
            Some(Expr::Number(number)) if reads.is_empty() => Formula::constant(number),
            Some(expr) => {
                let reads_target =
                    reads.iter().any(|read| matches!(read.0, Variable::Of(Party::Target, _)));
                let own_stats = reads.iter().try_fold(0, |bits, read| match read.0 {
                    Variable::Of(Party::Own, Trait::Stat(stat)) => Some(bits | stat.bit()),
                    _ => None,
                });
                let program =
                    Program { expr, text, span: node.span.clone(), reads, reads_target, own_stats };
                self.book.programs.push(Arc::new(program));
                Formula::from_program(self.book.programs.len() - 1)
            }
        }
    }

    fn number(node: &Node) -> Result<f64, Diagnostic> {
        let number = node.number().ok_or_else(|| node.expected("a number or a formula"))?;
        if number.abs() <= Amount::LIMIT {
            return Ok(number);
        }
        let problem = Diagnostic::error("this number is beyond the limit of ±10¹²");
        Err(problem.at(&node.span).hint("use a smaller one"))
    }

    /// The kit for fights among `templates`: only the mechanics that they bring.
    pub(crate) fn kit<'t>(&self, templates: impl IntoIterator<Item = &'t Template>) -> Kit {
        let mut used = vec![false; self.rules.mechanics().len()];
        let (mut sections, mut reads) = (HashSet::default(), Reads::default());
        for template in templates {
            template.mechanics().for_each(|mechanic| used[mechanic] = true);
            sections.extend(template.sections.iter().copied());
            reads = reads.or(template.reads);
        }
        self.assemble(used, |section| sections.contains(section), reads)
    }

    /// The kit for fighters that are not known yet: every mechanic.
    pub(crate) fn whole_kit(&self) -> Kit {
        let reads = Reads { trigger: true, surroundings: true, ..Reads::default() };
        self.assemble(vec![true; self.rules.mechanics().len()], |_| true, reads)
    }

    fn assemble(&self, mut used: Vec<bool>, in_play: impl Fn(&str) -> bool, reads: Reads) -> Kit {
        let mut common_parts = Vec::new();
        for (mechanic, registration) in self.rules.mechanics().iter().enumerate() {
            if let Some((_, default)) = registration.common.filter(|(section, _)| in_play(section))
            {
                let inserts: Vec<_> = registration.fresh.iter().copied().chain([default]).collect();
                let insert =
                    move |entity: &mut EntityWorldMut| inserts.iter().for_each(|one| one(entity));
                common_parts.push(Part { mechanic, insert: Arc::new(insert) });
                used[mechanic] = true;
            }
        }
        let (rules, definitions) = (self.rules.clone(), self.installers.clone());
        Kit { rules, book: Arc::new(self.book.clone()), used, common_parts, definitions, reads }
    }
}
