//! Dice in a table's column. A sheet has one way to write both a weapon, which is rolled for each
//! blow, and a trait, which is rolled once. What reads the column tells which it is.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::lints::is_in_parentheses;
use super::{Linker, Scope};
use crate::base::{Diagnostic, Span};
use crate::engine::{Formula, Grant, HolderTemplate, Provision};
use crate::formula::{Expr, Party, Stat, Trait, Variable};
use crate::input::document::{Field, Key, Node, Table};

/// What the linker has seen of who reads which stat.
#[derive(Clone, Default)]
pub(crate) struct Readers {
    /// The formulas of damage and healing, and of changes to those.
    pub(super) amounts: HashSet<Formula>,
    /// The formulas of the fighter being loaded.
    formulas: Vec<Formula>,
    /// The stats that its keys name, as `cost` does.
    named: Vec<(Stat, Span)>,
    /// Where its `let`s start in the rulebook.
    first_let: usize,
    /// What statuses, metrics and other fighters read, of whoever it may be.
    afar: HashMap<Stat, Reach>,
    /// A cell of each stat with dice, by the stat and by whether it is rolled each time.
    decided: IndexMap<(Stat, bool), Field>,
    /// The keys of the last fighter whose dice were moved to `formulas`.
    rewritten: Option<Table>,
}

/// A place where damage or healing reads a name, and one where something else does.
#[derive(Clone, Default)]
struct Reach {
    amount: Option<Span>,
    other: Option<Span>,
}

impl Reach {
    fn of(span: &Span, is_amount: bool) -> Self {
        let at = |is_it: bool| is_it.then(|| span.clone());
        Self { amount: at(is_amount), other: at(!is_amount) }
    }

    fn add(&mut self, more: Self) {
        self.amount = self.amount.take().or(more.amount);
        self.other = self.other.take().or(more.other);
    }
}

impl Readers {
    pub(super) fn see_named(&mut self, stat: Stat, span: Span) {
        self.named.push((stat, span));
    }
}

/// The fighter being loaded.
struct Fighter<'f> {
    linker: &'f Linker,
    stats: &'f Table,
    grants: &'f [Grant],
    provides: Vec<(Stat, Formula)>,
}

impl Linker {
    pub(crate) fn forget_readers(&mut self) {
        self.readers.formulas.clear();
        self.readers.named.clear();
        self.readers.first_let = self.rulebook.lets.len();
    }

    pub(super) fn see_reader(&mut self, formula: Formula, scope: Scope) {
        self.readers.formulas.push(formula);
        let is_provided =
            |it: &(Stat, Provision)| matches!(it.1, Provision::Formula(one) if one == formula);
        let Some(program) = self.rulebook.program(formula) else { return };
        // A named formula counts as read by whatever reads its name.
        if self.provides.iter().any(is_provided) || self.slot_of(formula).is_some() {
            return;
        }
        let is_of_status = scope.is_of_status() || self.lending.is_some();
        let is_amount = self.readers.amounts.contains(&formula);
        for (variable, span) in &program.reads {
            if let Variable::Of(party, Trait::Stat(stat)) = *variable
                && (party != Party::Own || is_of_status)
            {
                self.readers.afar.entry(stat).or_default().add(Reach::of(span, is_amount));
            }
        }
    }

    /// The slot of the `let` that has this formula.
    fn slot_of(&self, formula: Formula) -> Option<u16> {
        let mut lets = self.rulebook.lets[self.readers.first_let..].iter().flatten();
        lets.find(|it| it.1 == formula).map(|it| it.0)
    }

    /// The keys of the fighter just read, with the dice that only damage or healing reads moved from
    /// `stats` to `formulas`. `None` if there are none to move. `fights` is false for a mere class.
    pub(crate) fn with_dice_as_formulas<'h>(
        &mut self,
        keys: &Table,
        grants: &[Grant],
        holders: impl Iterator<Item = &'h HolderTemplate>,
        fights: bool,
    ) -> Option<Table> {
        let stats = keys.inner("stats").filter(|_| !grants.is_empty())?;
        let fighter =
            Fighter { linker: self, stats, grants, provides: provided(holders).collect() };
        let rolled = grants.iter().filter(|grant| grant.holder == 0).filter_map(|grant| {
            let cell = fighter.rolled_cell(grant.stat, &mut Vec::new())?.clone();
            Some((grant.stat, cell, fighter.reach(own(grant.stat), &mut Vec::new())))
        });
        let formulas = keys.inner("formulas");
        let (moved, kept): (Vec<_>, Vec<_>) = rolled.partition(|(_, cell, reach)| {
            let is_taken = formulas.is_some_and(|it| it.get(cell.name.as_str()).is_some());
            reach.amount.is_some() && reach.other.is_none() && !is_taken
        });
        if moved.is_empty() {
            for (stat, cell, reach) in kept {
                if reach.amount.is_some() {
                    self.problems.add(two_meanings(&cell, reach.other.as_ref()));
                } else if fights {
                    self.readers.decided.entry((stat, false)).or_insert(cell);
                }
            }
            return None;
        }
        // The others are judged afresh, since these may have been all that read them.
        let (mut keys, mut stats) = (keys.clone(), stats.clone());
        let (mut formulas, span) = (formulas.cloned().unwrap_or_default(), moved[0].1.span.clone());
        for (stat, cell, _) in moved {
            stats.remove(&crate::base::text::fold(cell.name.as_str()));
            formulas.put(cell.clone());
            if fights {
                self.readers.decided.entry((stat, true)).or_insert(cell);
            }
        }
        keys.set("stats", Node::from_table(stats, &span));
        keys.set("formulas", Node::from_table(formulas, &span));
        self.readers.rewritten = Some(keys.clone());
        Some(keys)
    }

    /// The keys of the fighter that `read` loads, if any of its dice are moved to `formulas`.
    pub(crate) fn rewritten_by(&mut self, read: impl FnOnce(&mut Self)) -> Option<Table> {
        self.readers.rewritten = None;
        read(self);
        self.readers.rewritten.take()
    }

    /// Refuses the dice whose meaning is put in doubt by a formula that was read after them.
    pub(crate) fn check_dice_columns(&mut self) {
        for ((stat, is_each_time), cell) in &self.readers.decided {
            let Some(Reach { amount, other }) = self.readers.afar.get(stat) else { continue };
            if if *is_each_time { other.is_some() } else { amount.is_some() } {
                self.problems.add(two_meanings(cell, other.as_ref()));
            }
        }
    }
}

impl Fighter<'_> {
    /// The cell of a stat, if it has dice outside parentheses, or reads another such cell.
    fn rolled_cell(&self, stat: Stat, seen: &mut Vec<Stat>) -> Option<&Field> {
        let rulebook = &self.linker.rulebook;
        let cell = self.stats.field(rulebook.stat_name(stat).as_str())?;
        cell.node.span.cell().or(cell.span.cell()).filter(|_| !seen.contains(&stat))?;
        seen.push(stat);
        let grant = self.grants.iter().find(|grant| grant.stat == stat && grant.holder == 0)?;
        let program = rulebook.program(grant.formula)?;
        let reads_dice = |read: &(Variable, Span)| match read.0 {
            Variable::Of(Party::Own, Trait::Stat(read)) => self.rolled_cell(read, seen).is_some(),
            _ => false,
        };
        let is_rolled = program.expr.has(Expr::is_roll) || program.reads.iter().any(reads_dice);
        (is_rolled && !is_in_parentheses(program.text.as_str().trim())).then_some(cell)
    }

    /// What reads a stat or a `let`, directly or by way of other names.
    fn reach(&self, name: Variable, seen: &mut Vec<Variable>) -> Reach {
        let (readers, mut reach) = (&self.linker.readers, Reach::default());
        if seen.contains(&name) {
            return reach;
        }
        seen.push(name);
        let is_it = |read: Variable| match read {
            Variable::Of(_, read) => name == Variable::Of(Party::Own, read),
            _ => name == read,
        };
        for &formula in &readers.formulas {
            let reads = self.linker.rulebook.program(formula).map_or(&[][..], |it| &it.reads);
            let Some((_, span)) = reads.iter().find(|read| is_it(read.0)) else { continue };
            let provided = self.provides.iter().find(|it| it.1 == formula).map(|it| it.0);
            // The multiplier of a type, and the like, are read by the rules themselves.
            let provided = provided.filter(|&stat| !self.linker.is_offered(stat)).map(own);
            reach.add(match provided.or(self.linker.slot_of(formula).map(Variable::Local)) {
                Some(other_name) => self.reach(other_name, seen),
                None => match self.grants.iter().find(|grant| grant.formula == formula) {
                    Some(grant) => {
                        Reach { other: Some(span.clone()), ..self.reach(own(grant.stat), seen) }
                    }
                    None => Reach::of(span, readers.amounts.contains(&formula)),
                },
            });
        }
        if let Variable::Of(_, Trait::Stat(stat)) = name {
            reach.add(readers.afar.get(&stat).cloned().unwrap_or_default());
            if self.provides.iter().all(|provided| provided.0 != stat) {
                let named = readers.named.iter().filter(|named| named.0 == stat);
                named.for_each(|(_, span)| reach.add(Reach::of(span, false)));
            }
        }
        reach
    }
}

/// The names that some holders provide by a formula.
pub(super) fn provided<'h>(
    holders: impl Iterator<Item = &'h HolderTemplate>,
) -> impl Iterator<Item = (Stat, Formula)> {
    holders.flat_map(|holder| &holder.holding.provides).filter_map(|(stat, what)| match what {
        Provision::Formula(formula) => Some((*stat, *formula)),
        Provision::Deck(_) => None,
    })
}

fn own(stat: Stat) -> Variable {
    Variable::Of(Party::Own, Trait::Stat(stat))
}

/// `other` is where something that is no damage or healing reads the cell.
fn two_meanings(cell: &Field, other: Option<&Span>) -> Diagnostic {
    let name = cell.name.as_str();
    let text = cell.node.as_str().unwrap_or_default();
    let written = cell.node.span.cell().map_or(cell.name.clone(), |cell| cell.written);
    let heading = Key(written.as_str());
    let problem = format!("the dice in the column `{name}` could be rolled once, or each time");
    let problem = cell.node.span.error(problem).once();
    let problem = problem.hint(format!(
        "for one roll, write `({text})`; for a new one each time, head the column `formulas.{name}`"
    ));
    let reader = other.map(|span| {
        let (file, (line, _)) = (&span.source.name, span.source.line(span.range().start));
        format!("damage or healing reads it, and so does something else, at {file}:{line}")
    });
    let mapping =
        format!("an `include` does that with `columns = {{ {heading} = \"formulas.{name}\" }}`");
    [mapping].into_iter().chain(reader).fold(problem, Diagnostic::note)
}
