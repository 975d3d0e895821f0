//! Dice in a stat that damage or healing reads, which may be meant as one roll or as one a blow.

use foldhash::HashSet;

use super::Linker;
use super::dice_columns::provided;
use super::lints::is_in_parentheses;
use crate::base::Diagnostic;
use crate::engine::{FighterTemplate, Program, Rulebook};
use crate::formula::{Expr, Party, Stat, Trait, Variable};

impl Linker {
    /// Judges the stats of the fighter just read by the [amounts](super::Evidence::amounts) that
    /// can read them.
    pub(crate) fn lint_dice_stats(&mut self, fighter: &FighterTemplate, demands: &super::Demands) {
        let mut problems = Vec::new();
        for &(formula, is_own) in &demands.evidence.amounts {
            let amount = self.rulebook.program(formula).filter(|it| !it.expr.has(Expr::is_roll));
            problems.extend(amount.map(|it| rolled_once(&self.rulebook, fighter, it, is_own)));
        }
        problems.into_iter().flatten().for_each(|problem| self.judge(problem));
    }
}

/// `melee = "axe"`, where `axe` is `2d8 + 4`. Where the blow has a roll of its own, a rolled stat
/// is plainly a trait of the fighter. One that is only tested or capped most likely is.
fn rolled_once(
    rulebook: &Rulebook,
    fighter: &FighterTemplate,
    amount: &Program,
    is_own: bool,
) -> Vec<Diagnostic> {
    let (mut readers, mut seen, mut found) = (vec![(amount, true)], HashSet::default(), Vec::new());
    while let Some((reader, is_passed_on)) = readers.pop() {
        for &(name, _) in &reader.reads {
            let Variable::Of(party, Trait::Stat(stat)) = name else { continue };
            let is_fighters = match party {
                Party::Own => is_own || !std::ptr::eq(reader, amount),
                party => party == Party::Source && std::ptr::eq(reader, amount),
            };
            let is_passed_on = is_passed_on && reader.expr.passes_on(name);
            if !is_fighters || !seen.insert((stat, is_passed_on)) {
                continue;
            }
            let holders = fighter.items.iter().chain([&fighter.own]);
            for (_, formula) in provided(holders).filter(|it| it.0 == stat) {
                let value = rulebook.program(formula).filter(|it| !it.expr.has(Expr::is_roll));
                readers.extend(value.map(|value| (value, is_passed_on)));
            }
            let grants = fighter.sheet.grants.iter().filter(|grant| grant.stat == stat);
            for grant in grants {
                let Some(value) = rulebook.program(grant.formula) else { continue };
                readers.push((value, is_passed_on));
                // The dice in a fighter's own cells have been settled by what reads them.
                let is_settled = grant.holder == 0 && value.span.cell().is_some();
                let problem = refusal(rulebook, stat, value).filter(|_| !is_settled);
                found.extend(problem.map(|it| if is_passed_on { it } else { it.into_warning() }));
            }
        }
    }
    found
}

fn refusal(rulebook: &Rulebook, stat: Stat, value: &Program) -> Option<Diagnostic> {
    let (name, text) = (rulebook.stat_name(stat), value.text.as_str().trim());
    (value.expr.has(Expr::is_dice) && !is_in_parentheses(text)).then(|| {
        let (each_time, once) = match value.span.cell() {
            Some(_) => (format!("head the column `formulas.{name}`"), format!("({text})")),
            None => (
                format!("move it to `formulas = {{ {name} = \"{text}\" }}`"),
                format!("\"({text})\""),
            ),
        };
        let hint = format!("for a new roll each time, {each_time}; for one roll, write `{once}`");
        value.span.error(format!("`{name}` is rolled once, and not for each blow")).hint(hint)
    })
}
