//! Checks that everyone has the stats that formulas will read, and that every stat is read.

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use crate::base::{Diagnostic, Name, Span, nearest};
use crate::compile::{Linker, Need, Side, Template};
use crate::engine::{Derived, Rulebook};
use crate::formula::{Stat, dice_hint};

/// One of those who meet in a fight.
pub(super) struct Participant<'a> {
    pub name: &'a Name,
    pub template: &'a Template,
    pub team: u32,
}

/// Each need that is not met, with the places in `fight` of who has the rule and who lacks the stat.
pub(super) fn unmet<'a>(
    rulebook: &Rulebook,
    fight: &[Participant<'a>],
) -> Vec<(&'a Need, usize, usize)> {
    let is_wanted =
        |need: &&Need| !rulebook.derivation(need.stat).is_some_and(Derived::is_built_in);
    // For each stat, how many lack it, and the first two of each team. This keeps the check linear.
    let mut lacking: HashMap<Stat, (usize, IndexMap<u32, [usize; 2]>)> = HashMap::default();
    let lacks = |at: usize, stat| !fight[at].template.has.contains(&stat);
    let mut unmet = Vec::new();
    for (owner, one) in fight.iter().enumerate() {
        for need in one.template.demands.needs.iter().filter(is_wanted) {
            let lacker = if need.side == Side::Own {
                lacks(owner, need.stat).then_some(owner)
            } else {
                let (count, teams) = lacking.entry(need.stat).or_insert_with(|| {
                    let (mut count, mut teams) = (0, IndexMap::new());
                    for at in (0..fight.len()).rev().filter(|&at| lacks(at, need.stat)) {
                        let first = teams.entry(fight[at].team).or_insert([at; 2]);
                        (*first, count) = ([at, first[0]], count + 1);
                    }
                    (count, teams)
                });
                let mut lackers = teams.iter().rev().map(|(team, first)| (*team, first[0]));
                match need.side {
                    _ if need.is_loose => (*count == fight.len() && *count > 1).then_some(owner),
                    Side::Allies => teams.get(&one.team).map(|first| first[0]),
                    Side::OtherAllies => {
                        teams.get(&one.team).into_iter().flatten().copied().find(|&at| at != owner)
                    }
                    Side::Anyone => lackers.next().map(|first| first.1),
                    _ => lackers.find(|first| first.0 != one.team).map(|first| first.1),
                }
            };
            unmet.extend(lacker.map(|lacker| (need, owner, lacker)));
        }
    }
    unmet
}

/// Checks that a summoner has the stats that its summons's starting values read of it.
pub(super) fn check_summoner(
    linker: &mut Linker,
    name: &Name,
    template: &Template,
    summons: &Template,
) {
    let summoner = Participant { name, template, team: 0 };
    for need in &summons.demands.source_needs {
        if !template.has.contains(&need.stat) && linker.built_in(need.stat).is_none() {
            linker.problems.add(lacking(linker, need, &summoner, &summoner));
        }
    }
}

pub(super) fn check_fight(linker: &mut Linker, fight: &[Participant]) {
    let mut told = HashSet::default();
    linker.settle_names();
    linker.problems.extend(raised_in_vain(fight));
    see_fight(linker, fight);
    for (need, owner, lacker) in unmet(&linker.rulebook, fight) {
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
    let stat = linker.rulebook.stat_name(need.stat);
    let whose =
        if owner.name == lacker.name { String::new() } else { format!(" of `{}`", owner.name) };
    if let Some(deck) = stat.as_str().strip_prefix(Linker::DECK).map(Name::from) {
        let message = format!("`{}` has no deck `{deck}`, which a rule{whose} needs", lacker.name);
        let hint = format!("add `decks = {{ {deck} = [-1, 0, 0, 2] }}`");
        return need.span.error(message).hint(hint);
    }
    let message = format!("`{}` has no stat `{stat}`, which a rule{whose} needs", lacker.name);
    need.span.error(message).hint(remedy(linker, &stat, lacker.template))
}

pub(super) fn remedy(linker: &Linker, stat: &Name, template: &Template) -> String {
    let has = template.has.iter().map(|&stat| linker.rulebook.stat_name(stat));
    let has: Vec<Name> = has.filter(|name| !name.as_str().contains('.')).collect();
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

/// Warns of each stat that no rule reads. One that an override made up is an error. A library has
/// more than any one scenario uses, so its stats are reported only if they are in use and look like slips.
pub(super) fn check_unread(
    linker: &mut Linker,
    made_up: &[Span],
    is_library: impl Fn(&Span) -> bool,
) {
    let stats = (0..).map(Stat).zip(&linker.rulebook.stats);
    let read = stats.filter(|(stat, _)| linker.read_stats.contains(stat));
    let read: Vec<Name> =
        read.map(|it| it.1.clone()).filter(|it| !it.as_str().contains('.')).collect();
    let read_names = || read.iter().map(Name::as_str);
    for (stat, span) in &linker.declared {
        if linker.read_stats.contains(stat) {
            continue;
        }
        let name = linker.rulebook.stat_name(*stat);
        let (near, dormant) =
            (nearest(name.as_str(), read_names()), linker.lints.dormant.get(stat));
        let is_slip = near.is_some() && dormant.is_none() && linker.lints.used_stats.contains(stat);
        if is_library(span) && !is_slip {
            continue;
        }
        let problem = if let Some((section, user)) = dormant {
            Diagnostic::warning(format!(
                "only the {section} `{user}` uses `{name}`, and nobody has it"
            ))
            .hint(format!("give someone that {section}, or remove the stat"))
        } else if made_up.iter().any(|it| it.identity() == span.identity()) {
            Diagnostic::unknown("stat", name.as_str(), read_names())
        } else {
            let hint = near.map(|near| format!("did you mean `{near}`?"));
            Diagnostic::warning(format!("no rule reads the stat `{name}`"))
                .hint(hint.unwrap_or_else(|| "use it in a formula, or remove it".into()))
        };
        linker.problems.add(problem.at(span));
    }
}

/// An error for each fighter who has no `health` at all, where a heal is meant to raise it.
pub(super) fn raised_in_vain(fight: &[Participant]) -> Vec<Diagnostic> {
    let (mut raisers, mut enlarged) = (HashMap::default(), HashSet::default());
    for one in fight {
        let evidence = &one.template.demands.evidence;
        raisers
            .extend((evidence.raises && evidence.no_health.is_none()).then_some((one.team, one)));
        enlarged.extend(evidence.enlarges.then_some(one.team));
    }
    let in_vain = |one: &Participant| {
        let evidence = &one.template.demands.evidence;
        let health = evidence.no_health.as_ref().filter(|_| !enlarged.contains(&one.team))?;
        let raiser = if evidence.rises { one.name } else { raisers.get(&one.team)?.name };
        let message = format!("`{raiser}` cannot raise someone whose `max_health` is 0");
        let hint = "healing stops at the starting `health`. To have it fight from the start, give it \
                    some; to bring it in later, make it a class with some, and write `summon = \"CLASS\"`";
        Some(health.error(message).hint(hint))
    };
    fight.iter().filter_map(in_vain).collect()
}

/// Notes whom the watched stat is read of, among those who meet.
fn see_fight(linker: &mut Linker, fight: &[Participant]) {
    let Some(read_of) = &linker.lints.read_of else { return };
    let Some(stat) = linker.rulebook.stat(read_of.stat.as_str()) else { return };
    // The teams that read it of their enemies, and whether anyone's may be read.
    let (mut hostile, mut of_anyone) = (IndexSet::new(), false);
    for one in fight {
        let demands = &one.template.demands;
        of_anyone |= demands.source_needs.iter().any(|need| need.stat == stat);
        for need in demands.needs.iter().filter(|need| need.stat == stat) {
            match need.side {
                Side::Own => {}
                Side::Enemies if !read_of.meets_itself => _ = hostile.insert(one.team),
                _ => of_anyone = true,
            }
        }
    }
    for one in fight {
        let mut needs = one.template.demands.needs.iter();
        if of_anyone
            || hostile.iter().any(|&team| team != one.team)
            || needs.any(|need| need.stat == stat && need.side == Side::Own)
        {
            linker.see_read_of(stat, one.name, one.template);
        }
    }
}
