//! Checks that everyone has the stats that formulas will read, and that every stat is read.

use foldhash::{HashMap, HashSet};

use crate::document::Field;
use crate::engine::{Linker, Need, Side, Template};
use crate::error::Diagnostic;
use crate::formula::{Stat, dice_hint};
use crate::text::{Name, nearest};

/// One of those who meet in a fight.
pub(super) struct Participant<'a> {
    pub name: &'a Name,
    pub template: &'a Template,
    pub team: u32,
}

/// A need, whose rule has it, and who lacks the stat, both as indices into `fight`.
pub(super) fn unmet<'a>(fight: &[Participant<'a>]) -> Vec<(&'a Need, usize, usize)> {
    // For each stat, the first of each team that lacks it. This keeps the check linear.
    let mut lacking: HashMap<Stat, indexmap::IndexMap<u32, usize>> = HashMap::default();
    let lacks = |at: usize, stat| !fight[at].template.has.contains(&stat);
    let mut unmet = Vec::new();
    for (owner, one) in fight.iter().enumerate() {
        for need in &one.template.needs {
            let lacker = if need.side == Side::Own {
                lacks(owner, need.stat).then_some(owner)
            } else {
                let teams = lacking.entry(need.stat).or_insert_with(|| {
                    let lackers = (0..fight.len()).rev().filter(|&at| lacks(at, need.stat));
                    lackers.map(|at| (fight[at].team, at)).collect()
                });
                match need.side {
                    Side::Allies => teams.get(&one.team).copied(),
                    _ => teams.iter().rev().find(|(team, _)| **team != one.team).map(|(_, at)| *at),
                }
            };
            unmet.extend(lacker.map(|lacker| (need, owner, lacker)));
        }
    }
    unmet
}

pub(super) fn check_fight(linker: &mut Linker, fight: &[Participant]) {
    let mut told = HashSet::default();
    for (need, owner, lacker) in unmet(fight) {
        // Copies of one character lack the same stats.
        let template = std::ptr::from_ref(fight[lacker].template);
        if !told.insert((need.span.identity(), need.stat, template)) {
            continue;
        }
        if linker.problems.is_full() {
            return;
        }
        let problem = lacking(linker, need, &fight[owner], &fight[lacker]);
        linker.problems.add(problem);
    }
}

pub(super) fn lacking(
    linker: &Linker,
    need: &Need,
    owner: &Participant,
    lacker: &Participant,
) -> Diagnostic {
    let stat = linker.book.stat_name(need.stat);
    let whose =
        if owner.name == lacker.name { String::new() } else { format!(" of `{}`", owner.name) };
    let message = format!("`{}` has no stat `{stat}`, which a rule{whose} needs", lacker.name);
    Diagnostic::error(message).at(&need.span).hint(remedy(linker, &stat, lacker.template))
}

pub(super) fn remedy(linker: &Linker, stat: &Name, template: &Template) -> String {
    let has: Vec<Name> = template.has.iter().map(|&stat| linker.book.stat_name(stat)).collect();
    let known =
        has.iter().map(Name::as_str).chain(linker.known_names().map(|name| -> &str { name }));
    let give = format!("add `{stat} = …` to its `stats`");
    match nearest(stat.as_str(), known) {
        _ if let Some(hint) = dice_hint(stat.as_str()) => format!("{hint}; for a stat, {give}"),
        _ if *stat == "hp" => format!("did you mean `health`? If not, {give}"),
        Some(near) => format!("did you mean `{near}`? If not, {give}"),
        None => give,
    }
}

/// Warns of each stat that no rule reads. One that an override made up is an error.
pub(super) fn check_unread(linker: &mut Linker, made_up: &[Field]) {
    let read = linker
        .book
        .stats
        .iter()
        .enumerate()
        .filter(|(at, _)| linker.read_stats.contains(&Stat(*at as u16)));
    let read: Vec<Name> =
        read.map(|(_, name)| name.clone()).filter(|name| !name.as_str().contains('.')).collect();
    let read_names = || read.iter().map(Name::as_str);
    for (stat, span) in &linker.declared {
        if linker.read_stats.contains(stat) {
            continue;
        }
        let name = linker.book.stat_name(*stat);
        let problem = if let Some((section, user)) = linker.lints.dormant.get(stat) {
            Diagnostic::warning(format!(
                "only the {section} `{user}` uses `{name}`, and nobody has it"
            ))
            .hint(format!("give someone that {section}, or remove the stat"))
        } else if made_up.iter().any(|field| field.span.identity() == span.identity()) {
            Diagnostic::unknown("stat", name.as_str(), read_names())
        } else {
            let hint =
                nearest(name.as_str(), read_names()).map(|near| format!("did you mean `{near}`?"));
            Diagnostic::warning(format!("no rule reads the stat `{name}`"))
                .hint(hint.unwrap_or_else(|| "use it in a formula, or remove it".into()))
        };
        linker.problems.add(problem.at(span));
    }
}
