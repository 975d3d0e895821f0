//! Losing a turn to a stun, whichever mechanic caused it.

use serde::Serialize;

use crate::extend::*;

/// The task of judging a stun once all else that began the turn is over.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Daze;

pub(super) fn register(rules: &mut Rules) {
    rules
        .for_everyone("stun")
        .transparent()
        .system_if(Capability::STUN, Phase::Resume, |mut everyone: Rule<&Combatant>| {
            everyone.take_up(|_, fight, Daze| lose_turn(fight));
        })
        .system_if(Capability::STUN, Phase::Turn, begin_turn);
}

fn begin_turn(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::TurnStart, |_, fight| {
        if fight.has_queued() { fight.queue(Daze) } else { lose_turn(fight) }
    });
}

fn lose_turn(fight: &mut Fight) {
    let me = fight.me();
    if fight.is(me, Flag::Stunned) && fight.can_act(me) && !fight.is_decided() {
        fight.skip_turn();
        fight.log(|fight| Stunned { name: fight.who(me) });
    }
}

#[derive(Serialize)]
struct Stunned {
    name: Who,
}

impl Narrate for Stunned {
    const TYPE: &'static str = "stunned";

    fn narrate(&self, _: Voice) -> String {
        format!("{} the turn", self.name.does("are stunned and lose", "is stunned and loses"))
    }
}
