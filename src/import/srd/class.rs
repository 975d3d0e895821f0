//! One monster as a class: its numbers, its defences and its traits.

use super::deed::{ABILITIES, CONDITIONS, DAMAGE_TYPES, Deed, Scribe, plain};
use super::form::Monster;
use crate::base::{Name, Plain};
use crate::import::ImportedClass;
use crate::import::keys::Keys;
use crate::input::document::Key;

/// What its traits give it.
#[derive(Default)]
struct Traits {
    stats: Keys,
    formulas: Keys,
    inventory: Vec<&'static str>,
    triggers: Vec<Deed>,
}

/// Its table, with the comments above it, and what it has lost.
pub(super) fn write(monster: &Monster) -> (String, ImportedClass) {
    let is_magic = |desc: &str| desc.contains("weapon attacks are magical");
    let has_magic_weapons = monster.special_abilities.iter().any(|it| is_magic(&it.desc));
    let mut scribe = Scribe { has_magic_weapons, ..Scribe::default() };
    let singles = scribe.singles(&monster.actions);
    let turn = scribe.turn(&monster.actions, &singles);
    let legendary = scribe.legendary(&monster.legendary_actions, &singles);
    let mut traits = Traits::default();
    traits.inventory.extend((!legendary.is_empty()).then_some("legendary_actions"));
    for feature in &monster.special_abilities {
        let uses = feature.usage.as_ref().and_then(|usage| usage.times);
        match plain(&feature.name).as_str() {
            "magic resistance" => traits.stats.set("magic_resistance", 1),
            "evasion" => traits.stats.set("evasion", 1),
            "pack tactics" => traits.formulas.text("advantage", "allies > 0"),
            "legendary resistance" if let Some(uses) = uses => {
                traits.stats.set("resistances", uses);
                traits.inventory.push("legendary_resistance");
            }
            "death burst" | "death throes"
                if let Some(mut deed) = scribe.deed(feature, &feature.desc) =>
            {
                deed.keys.text("on", "out");
                traits.triggers.push(deed);
            }
            _ if is_magic(&feature.desc) || feature.desc.contains("(included in the attack") => {}
            _ => scribe.leave_out(&feature.name),
        }
    }
    for feature in monster.bonus_actions.iter().chain(&monster.reactions) {
        scribe.leave_out(&feature.name);
    }
    let (takes, immune) = (takes(monster, &mut scribe), immune(monster, &mut scribe));

    let mut keys = Keys::default();
    keys.text("extends", "creature");
    let challenge = monster.challenge_rating.map(|rating| format!("of challenge {rating}"));
    let words = [&monster.size, &monster.r#type, &challenge].into_iter().flatten();
    keys.text("description", &Vec::from_iter(words.map(String::as_str)).join(" "));
    let (left_out, ignored) = (Vec::from_iter(scribe.left_out), Vec::from_iter(scribe.ignored));
    if !left_out.is_empty() {
        keys.text("incomplete", &listed(&left_out));
    }
    keys.set("health", monster.hit_points);
    let mut stats = stats(monster);
    scribe.to_hit.into_iter().for_each(|bonus| stats.set("to_hit", bonus));
    scribe.dc.into_iter().for_each(|dc| stats.set("dc", dc));
    stats.append(&traits.stats);
    keys.table("stats", &stats);
    keys.table("formulas", &traits.formulas);
    keys.table("takes", &takes);
    keys.names("immune", &immune);
    keys.names("inventory", &traits.inventory);
    let actions = turn.iter().chain(&legendary).chain(&traits.triggers);
    keys.tables("actions", actions.map(Deed::written));

    let name = monster.name.trim();
    let lost = if left_out.is_empty() {
        "nothing that counts in a fight".into()
    } else {
        listed(&left_out)
    };
    let mut toml = format!("\n# Left out: {}.\n", Plain(&lost));
    if !ignored.is_empty() {
        toml += &format!("# Of no use here: {}.\n", Plain(&listed(&ignored)));
    }
    toml += &format!("[class.{}]\n{}\n", Key(name), keys.lines());
    (toml, ImportedClass { name: name.into(), left_out, ignored })
}

/// On one line, as a comment must be.
fn listed(names: &[Name]) -> String {
    let words = |name: &Name| Vec::from_iter(name.as_str().split_whitespace()).join(" ");
    Vec::from_iter(names.iter().map(words)).join(", ")
}

fn stats(monster: &Monster) -> Keys {
    let Monster { strength, dexterity, constitution, intelligence, wisdom, charisma, .. } =
        *monster;
    let scores = [strength, dexterity, constitution, intelligence, wisdom, charisma];
    let mut stats = Keys::default();
    stats.set("ac", monster.armor_class.0);
    for (ability, score) in ABILITIES.into_iter().zip(scores) {
        stats.set(ability, i16::from(score / 2) - 5);
    }
    for one in &monster.proficiencies {
        let name = one.proficiency.name.to_lowercase();
        if let Some(ability) =
            name.strip_prefix("saving throw: ").filter(|it| ABILITIES.contains(it))
        {
            stats.set(&format!("{ability}_save"), one.value);
        }
    }
    stats
}

fn takes(monster: &Monster, scribe: &mut Scribe) -> Keys {
    let mut takes = Keys::default();
    for (what, share, phrases) in [
        ("vulnerability", "2", &monster.damage_vulnerabilities),
        ("resistance", "0.5", &monster.damage_resistances),
        ("immunity", "0", &monster.damage_immunities),
    ] {
        for phrase in phrases.iter().map(|phrase| phrase.trim().to_lowercase().replace('’', "'"))
        {
            let (types, source) = phrase.split_once(" from ").unwrap_or((&phrase, ""));
            let types = types.split([',', ' ']).filter(|word| !["", "and"].contains(word));
            match multiplier(share, source)
                .filter(|_| types.clone().all(|it| DAMAGE_TYPES.contains(&it)))
            {
                Some(formula) => types.for_each(|kind| takes.formula(kind, &formula)),
                None => _ = scribe.left_out.insert(format!("{what} to {phrase}").into()),
            }
        }
    }
    takes
}

/// What damage is multiplied by, if it is `share` for that from `source`.
fn multiplier(share: &str, source: &str) -> Option<String> {
    let (weapons, metal) = source.split_once(" that aren't ").unwrap_or((source, ""));
    match (weapons, metal) {
        ("", "") => Some(share.into()),
        ("nonmagical weapons" | "nonmagical attacks", "") => Some(format!("mundane({share})")),
        ("nonmagical weapons" | "nonmagical attacks", "silvered" | "adamantine") => {
            Some(format!("if(tag.{metal}, 1, mundane({share}))"))
        }
        _ => None,
    }
}

/// Nothing in the library inflicts any other condition.
fn immune(monster: &Monster, scribe: &mut Scribe) -> Vec<String> {
    let names = monster.condition_immunities.iter().map(|it| it.name.to_lowercase());
    let (known, others): (Vec<_>, Vec<_>) = names.partition(|it| CONDITIONS.contains(&it.as_str()));
    scribe.ignored.extend(others.iter().map(|name| format!("immunity to {name}").into()));
    known
}
