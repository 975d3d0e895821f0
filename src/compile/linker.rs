//! Compiles formulas and components, and keeps what they have in common.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::functions::Expansion;
use super::{Demands, Linker, Rules, Scope, Side};
use crate::base::{Amount, Diagnostic, Name, Problems, Span, grouped};
use crate::engine::{
    AttackKeys, ClassId, Deck, Formula, Gift, Label, Program, Rulebook, Sheet, StatusId, Team,
    Traits,
};
use crate::formula::{Expr, Nesting, Party, Stat, Trait, Variable};
use crate::input::document::{Library, Node, Value};

#[derive(Clone, Debug)]
pub(super) enum Held {
    Formula(Formula),
    Status(StatusId),
    Class(ClassId),
    /// With the keys of the attack that gives it, if one does.
    Gift(Gift, Option<AttackKeys>),
    Stat(Stat, Span),
}

impl Linker {
    /// The stat called `name`, for a rule that reads or keeps it. Nobody need have it: it is 0
    /// where it is lacking.
    pub fn stat(&mut self, name: &str) -> Stat {
        let stat = self.slot(name).map_err(|problem| self.here(problem));
        let stat = self.problems.keep(stat).unwrap_or_default();
        self.kept.insert(stat);
        self.demands.handed.push(stat);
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
            self.admit(Variable::Of(Party::Own, Trait::Stat(stat)), &span, Scope::OWN, None);
        }
    }

    /// The same of a deck.
    pub fn require_deck(&mut self, deck: Deck) {
        self.require(deck.0);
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

    /// Says whom an attack is aimed at, and so who gets whatever its keys give.
    pub fn receiver(&mut self, keys: AttackKeys, side: Side) {
        for (held, scope) in &mut self.held {
            if matches!(held, Held::Gift(_, among) if *among == Some(keys)) {
                *scope = Some(Scope::OWN.aimed_at(side));
            }
        }
    }

    /// Says that the component only names a status, and puts it on nobody.
    pub fn mention(&mut self, status: StatusId) {
        let is_it =
            |entry: &(Held, _)| matches!(entry, (Held::Status(one), None) if *one == status);
        self.held.iter().position(is_it).into_iter().for_each(|at| _ = self.held.remove(at));
    }

    /// Reports a mistake in the component being loaded, and what to do about it.
    pub fn refuse(&mut self, message: impl Into<String>, hint: impl Into<String>) {
        self.problems.add(self.here(Diagnostic::error(message).hint(hint)));
    }

    /// The text of a label, for a message.
    pub fn name(&self, label: Label) -> Name {
        self.rulebook.label(label)
    }

    /// Places a problem at the value that was read last, unless it has a nearer place.
    pub(super) fn here(&self, problem: Diagnostic) -> Diagnostic {
        problem.at(&self.reading)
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
            for (variable, _) in self.rulebook.program(*formula).map_or(&[][..], |one| &one.reads) {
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
            rulebook: Rulebook::default(),
            problems,
            declared: IndexMap::new(),
            read_stats: HashSet::default(),
            demands: Demands::default(),
            common: Demands::default(),
            defined: HashMap::default(),
            sections: Vec::new(),
            compiled: HashMap::default(),
            held: Vec::new(),
            functions: Default::default(),
            tags: Default::default(),
            spaces: Vec::new(),
            gifts: Default::default(),
            given: HashMap::default(),
            extra_cards: Vec::new(),
            new_cards: Vec::new(),
            rewarded_cards: Vec::new(),
            lints: Default::default(),
            readers: Default::default(),
            recovery: Default::default(),
            reading: None,
            sheet: Sheet::default(),
            provides: Vec::new(),
            locals: Vec::new(),
            nesting: (0, 0),
            card: None,
            lenders: Vec::new(),
            lent_keys: None,
            lending: None,
            lent: None,
            kept: HashSet::default(),
        };
        linker.label("");
        linker.define_functions();
        for section in rules.sections() {
            let loaded = (section.compile)(&mut linker);
            linker.sections.push(loaded);
        }
        linker.lints.is_in_use = false;
        linker
    }

    /// A label for some text that is in no file.
    pub fn label(&mut self, name: &str) -> Label {
        Label(self.rulebook.labels.insert_full(name.into()).0 as u32)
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
        self.held.push((Held::Formula(formula), Some(scope)));
        self.settle(scope);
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

    /// Notes what a formula from [`compile_with`](Self::compile_with) reads. Whether everyone has
    /// those stats is for its caller to check.
    pub(crate) fn admit_overall(&mut self, formula: Formula, scope: Scope) {
        self.held.push((Held::Formula(formula), Some(scope)));
        self.settle(scope);
        self.demands.needs.clear();
    }

    pub(crate) fn add_team(&mut self, team: Team) -> u32 {
        self.rulebook.teams.push(team);
        self.rulebook.teams.len() as u32 - 1
    }

    /// Checks each formula that was just read against its scope, and adds to the demands what those
    /// formulas, statuses, classes and gifts need.
    pub(super) fn settle(&mut self, default: Scope) {
        for (held, scope) in std::mem::take(&mut self.held) {
            let scope = scope.unwrap_or(default);
            match held {
                Held::Formula(formula) => {
                    let Err(index) = formula.as_constant() else { continue };
                    let program = Arc::clone(&self.rulebook.programs[index]);
                    self.admit_all(&program, scope);
                    self.see_reader(formula, scope);
                    if !program.expr.chances().is_empty() {
                        self.see_chance(formula, false);
                    }
                }
                Held::Status(status) => {
                    self.demands.statuses.push((status, scope.target.unwrap_or(Side::Own)))
                }
                Held::Class(class) => self.demands.summonses.push((class, Side::Own)),
                Held::Gift(gift, _) => {
                    self.demands.gifts.push((gift, scope.target.unwrap_or(Side::Anyone)))
                }
                Held::Stat(stat, span) => self.readers.see_named(stat, span),
            }
        }
    }

    /// A number or a formula's text. One that is wrong is reported, and counts as 0.
    pub(super) fn compile(&mut self, node: &Node) -> Formula {
        // The same text means something else where other names are in sight.
        let (Value::Text(text), [], None) = (&node.value, &self.locals[..], &self.lending) else {
            return self.compile_with(node, Self::variable);
        };
        let place = (node.span.identity(), text.clone());
        if let Some(formula) = self.compiled.get(&place) {
            return *formula;
        }
        let faults =
            |linker: &Self| linker.problems.count() + linker.demands.evidence.doubt_count();
        let before = faults(self);
        let formula = self.compile_with(node, Self::variable);
        if faults(self) == before {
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
                let mut expansion = Expansion::new(self, &mut resolve, node);
                let expr = expansion.parse(&[], Nesting::default());
                reads = expansion.reads;
                (text.clone(), expr)
            }
            Value::Column(name) => {
                let stat = self.slot(name.as_str()).map_err(|problem| problem.at(&node.span));
                let own = |stat| Expr::Variable(Variable::Of(Party::Own, Trait::Stat(stat)));
                (name.clone(), stat.map(own))
            }
            Value::Bool(truth) => return Formula::constant(f64::from(*truth)),
            _ => (Name::default(), Self::number(node).map(Expr::Number)),
        };
        match self.problems.keep(expr).map(Expr::folded) {
            None => Formula::default(),
            Some(Expr::Number(number)) if reads.is_empty() => Formula::constant(number),
            Some(expr) => {
                let program = Program { expr, text, span: node.span.clone(), reads };
                self.rulebook.programs.push(Arc::new(program));
                Formula::from_program(self.rulebook.programs.len() - 1)
            }
        }
    }

    pub(super) fn number(node: &Node) -> Result<f64, Diagnostic> {
        let number = node.number().ok_or_else(|| node.expected("a number or a formula"))?;
        if number.abs() <= Amount::LIMIT {
            return Ok(number);
        }
        let problem = node.span.error("this number is beyond the limit of ±10¹²");
        Err(problem.hint("use a smaller one"))
    }
}
