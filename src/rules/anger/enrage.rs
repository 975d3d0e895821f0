//! A rage in place of a single retaliation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ENRAGED, Provocation};
use crate::extend::*;

/// When a blow would make it retaliate, it instead does so after each of the provoker's next turns.
#[derive(Component, Clone, Deserialize, JsonSchema)]
#[serde(default)]
struct Enrage {
    /// How many of the provoker's turns it answers (3).
    turns: Formula,
    /// What those retaliations are multiplied by (3).
    factor: Formula,
}

impl Default for Enrage {
    fn default() -> Self {
        Self { turns: Formula::constant(3.0), factor: Formula::constant(3.0) }
    }
}

#[derive(Component, Clone, Default, PartialEq, Eq, Hash)]
struct Rage {
    provoker: Option<Seat>,
    turns_left: u64,
    /// The turn that provoked it has not ended yet, and is not one of those that it answers.
    fresh: bool,
}

/// What a rage leaves for the end of the provoker's turn.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Fit {
    LashOut,
    CalmDown,
}

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Enrage>("enrage")
        .transparent()
        .link(|_, linker| linker.can(Capability::TELL_APART))
        .fighters_only()
        .state::<Rage>()
        .shows::<Rage>(|_, gauges| {
            gauges.add("enrage.turns", |rage| rage.turns_left as f64);
            gauges.add("enrage.provoker", |rage| Seat::ordinal(rage.provoker));
        })
        .system(Phase::Resume, lash_out)
        .system(Phase::Upkeep, fly_into_rage)
        .system(Phase::Empower, multiply)
        .system(Phase::Provoke, tell_newcomer_apart)
        .system(Phase::End, answer_turn)
        .system(Phase::Close, end_with_fight);
}

fn fly_into_rage(mut ragers: Rule<(&Enrage, &mut Rage)>) {
    ragers.on(Moment::Choice, |(enrage, rage), fight| {
        if fight.cause() == Cause::Retaliation && fight.task() == Some(&Provocation::Blow) {
            let turns_left = fight.count(enrage.turns);
            if turns_left > 0 {
                fight.spend_turn();
                *rage = Rage { provoker: fight.other(), turns_left, fresh: true };
                fight.set(fight.me(), ENRAGED, true);
                fight.log(|fight| Enraged { name: fight.who(fight.me()), enraged: true });
            }
        }
    });
}

fn answer_turn(mut ragers: Rule<&mut Rage>) {
    // In a large battle few are in a rage.
    ragers.on_flagged(ENRAGED, Moment::AnyTurnEnd, |rage, fight| {
        let Some(provoker) = rage.provoker else { return };
        if !fight.is_standing(provoker) || !fight.is_standing(fight.me()) {
            calm_down(rage, fight);
        } else if fight.other() == Some(provoker) && !std::mem::take(&mut rage.fresh) {
            rage.turns_left -= 1;
            fight.queue(Fit::LashOut);
            if rage.turns_left == 0 {
                fight.queue(Fit::CalmDown);
            }
        }
    });
}

/// A summons may come in the seat of a provoker who has fallen.
fn tell_newcomer_apart(mut ragers: Rule<&mut Rage>) {
    ragers.on_flagged(ENRAGED, Moment::AnySummoned, |rage, fight| {
        if rage.provoker == fight.other() {
            calm_down(rage, fight);
        }
    });
}

fn lash_out(mut ragers: Rule<&mut Rage>) {
    ragers.take_up(|rage, fight, fit: Fit| {
        if fit == Fit::CalmDown {
            calm_down(rage, fight);
        } else if !fight.is(fight.me(), Flag::Stunned) {
            fight.retaliate();
        }
    });
}

fn multiply(mut ragers: Rule<(&Enrage, &Rage)>) {
    ragers.on(Moment::Harm, |(enrage, rage), fight| {
        if rage.provoker.is_some() && fight.cause() == Cause::Retaliation {
            fight.scale_damage(enrage.factor);
        }
    });
}

/// A rage is against one fighter in one fight.
fn end_with_fight(mut ragers: Rule<&mut Rage>) {
    ragers.on(Moment::FightEnd, calm_down);
}

fn calm_down(rage: &mut Rage, fight: &mut Fight) {
    let me = fight.me();
    if std::mem::take(rage).provoker.is_some() {
        fight.set(me, ENRAGED, false);
        if fight.is_standing(me) && !fight.is_decided() {
            fight.log(|fight| Enraged { name: fight.who(me), enraged: false });
        }
    }
}

#[derive(Serialize)]
struct Enraged {
    name: Who,
    enraged: bool,
}

impl Narrate for Enraged {
    const TYPE: &'static str = "enrage";

    fn narrate(&self, _: Voice) -> String {
        if self.enraged {
            self.name.does("are enraged!", "is enraged!")
        } else {
            self.name.does("calm down.", "calms down.")
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::{battle, survival};

    #[test]
    fn it_answers_the_next_three_turns_at_triple_damage_and_gains_no_anger_meanwhile() {
        let stage = survival("melee = 1", "melee = 2, anger = { threshold = 2 }, enrage = {}");
        assert_eq!(
            stage.answers("aaadaaa", ""),
            [
                "",
                "The Beast is enraged!",
                "The Beast retaliates for 6.00 damage!",
                "The Beast retaliates for 3.00 damage!",
                "The Beast retaliates for 6.00 damage! The Beast calms down.",
                "",
                "The Beast is enraged!",
            ]
        );
    }

    #[test]
    fn only_a_blow_enrages_it() {
        let stage = survival("", "melee = 2, anger = { threshold = 1 }, enrage = {}");
        assert_eq!(stage.answers("d", ""), ["The Beast retaliates for 1.00 damage!"]);
    }

    #[test]
    fn it_answers_only_the_provoker_and_its_own_turns_are_as_usual() {
        let bull = "aim = 'first', melee = 2, anger = { threshold = 2 }, enrage = { factor = 5 }";
        let story = battle(2, &["melee = 1", "melee = 1"], &[bull]).told();
        assert_eq!(story.blows()[3..], ["A melee X", "B melee X", "X melee B", "X melee A"]);
        assert_eq!(story.damage_by("X"), [2.0, 10.0, 2.0]);
    }
}
