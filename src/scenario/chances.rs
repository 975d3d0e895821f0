//! Probabilities that read stats, where those are given in per cent.

use foldhash::HashMap;

use crate::base::Diagnostic;
use crate::compile::{Chance, Linker, Template};
use crate::engine::{Formula, Program, Provision, Rulebook};
use crate::formula::{Bounds, Expr, Party, Stat, Trait, Variable};

/// What each stat can start at, as far as is known.
type Starts = HashMap<Stat, Bounds>;

/// Refuses each chance that starts above 1 and may be meant as per cent. Each fighter comes with the
/// bounds of any stats that the rows of a table fill in.
pub(super) fn check<'t>(
    linker: &mut Linker,
    fighters: impl Iterator<Item = (&'t Template, Vec<(Stat, Bounds)>)>,
) {
    let rulebook = &linker.rulebook;
    let start = |(template, cells)| (template, starts(rulebook, template, cells));
    let fighters: Vec<(&Template, Starts)> = fighters.map(start).collect();
    let mut anyones = Starts::default();
    for (&stat, &bounds) in fighters.iter().flat_map(|fighter| &fighter.1) {
        anyones.entry(stat).and_modify(|known| *known = widened(*known, bounds)).or_insert(bounds);
    }
    for (template, own) in &fighters {
        for &Chance { formula, is_key, is_own } in &template.demands.evidence.chances {
            let Some(program) = rulebook.program(formula) else { continue };
            let bounds = |name| match name {
                Variable::Of(Party::Own, Trait::Stat(stat)) if is_own => own.get(&stat).copied(),
                Variable::Of(_, Trait::Stat(stat)) => anyones.get(&stat).copied(),
                _ => None,
            };
            let chances = if is_key { vec![&program.expr] } else { program.expr.chances() };
            let problems = chances.into_iter().filter_map(|it| per_cent(program, it, &bounds));
            linker.problems.extend(problems);
        }
    }
}

pub(super) fn widened(a: Bounds, b: Bounds) -> Bounds {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn starts(rulebook: &Rulebook, template: &Template, cells: Vec<(Stat, Bounds)>) -> Starts {
    let constants = template.has.iter().map(|&stat| (stat, [template.sheet.stats.get(stat); 2]));
    let mut starts: Starts = constants.chain(cells).collect();
    let holders = template.items.iter().chain([&template.own]);
    let provided = holders.flat_map(|holder| &holder.holding.provides).map(|(stat, what)| {
        (*stat, if let Provision::Formula(formula) = what { Some(*formula) } else { None })
    });
    let granted = template.sheet.grants.iter().map(|grant| (grant.stat, Some(grant.formula)));
    for (stat, formula) in granted.chain(provided) {
        let own = |name| match name {
            Variable::Of(Party::Own, Trait::Stat(stat)) => starts.get(&stat).copied(),
            _ => None,
        };
        let bounds = |formula: Formula| match rulebook.program(formula) {
            Some(program) => program.expr.bounds_given(&own),
            None => formula.number().map(|number| [number; 2]),
        };
        if let Some((more, known)) = formula.and_then(bounds).zip(starts.remove(&stat)) {
            starts.insert(stat, [known[0] + more[0], known[1] + more[1]]);
        }
    }
    starts
}

/// The error for `chance(crit)` where `crit` is 25, or `chance(aim - target.dodge)` where they are 80 and 10.
/// A sum of fractions that passes 1 plainly means always.
fn per_cent(
    program: &Program,
    chance: &Expr,
    bounds: &dyn Fn(Variable) -> Option<Bounds>,
) -> Option<Diagnostic> {
    let whole = |name| bounds(name).filter(|ends| ends.iter().all(|end| end.fract() == 0.0));
    let (value, span) = match *chance {
        Expr::Variable(name) => {
            (bounds(name)?[1], &program.reads.iter().find(|it| it.0 == name)?.1)
        }
        _ if chance.has_fractions() => return None,
        _ => (chance.bounds_given(&whole)?[0], &program.span),
    };
    let hint = match chance {
        _ if span.cell().is_some() && span.text().parse::<f64>().is_ok() => {
            "for per cent, write this column's numbers as `25%` or `0.25`; for always, `1`".into()
        }
        Expr::Variable(_) => {
            format!(
                "for per cent, write `{0} / 100`; for always from 1 up, `min({0}, 1)`",
                span.text()
            )
        }
        _ => "for per cent, write `(…) / 100`; for always from 1 up, `min(…, 1)`".into(),
    };
    let message = format!("a chance lies between 0 and 1, and this can be {value}");
    (value > 1.0).then(|| span.error(message).hint(hint))
}
