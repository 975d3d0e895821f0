//! A monster that shows its temper.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Anger, ENRAGED};
use crate::extend::*;

/// Inspecting it says whether one more blow could make it retaliate.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Tell(bool);

/// The task of showing its temper.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Inspection;

pub(super) fn register(rules: &mut Rules) {
    rules
        .component::<Tell>("tell")
        .transparent()
        .fighters_only()
        .system(Phase::Resume, show_temper)
        .system(Phase::Provoke, be_inspected);
}

/// Being inspected may anger it, so what it shows waits for that.
fn be_inspected(mut tellers: Rule<&Tell>) {
    tellers.on_named(NamedMoment::WATCHED, |tell, fight| {
        if tell.0 && fight.is_inspected() {
            fight.queue(Inspection);
        }
    });
}

fn show_temper(mut tellers: Rule<(&Tell, Option<&Anger>)>) {
    tellers.take_up(|(_, anger), fight, Inspection| {
        let me = fight.me();
        let about_to_retaliate = fight.is(me, ENRAGED)
            || anger.is_some_and(|anger| {
                let most = fight.stat(me, anger.level) + fight.extremes(anger.per_hit).1;
                Fight::reaches(most, fight.extremes(anger.threshold).0)
            });
        if !fight.is_decided() {
            fight.log(|fight| Told { name: fight.who(me), about_to_retaliate });
        }
    });
}

#[derive(Serialize)]
struct Told {
    name: Who,
    about_to_retaliate: bool,
}

impl Narrate for Told {
    const TYPE: &'static str = "tell";

    fn narrate(&self, _: Voice) -> String {
        if self.about_to_retaliate {
            format!("One more blow could make {} retaliate!", self.name)
        } else {
            format!("{} looks calm enough to take another blow.", self.name)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::survival;

    const CALM: &str = "The Beast looks calm enough to take another blow.";
    const CLOSE: &str = "One more blow could make the Beast retaliate!";

    #[test]
    fn it_warns_when_the_worst_roll_would_be_enough_and_rolls_nothing() {
        let stage = survival("melee = 1", "tell = true, anger = { per_hit = 'd3' }");
        assert_eq!(stage.answers("iai", "1"), [CALM, "", CLOSE]);
    }

    #[test]
    fn it_counts_the_anger_from_being_inspected() {
        let stage = survival("", "tell = true, anger = { threshold = 3, per_inspect = 1 }");
        assert_eq!(stage.answers("ii", ""), [CALM, CLOSE]);
    }
}
