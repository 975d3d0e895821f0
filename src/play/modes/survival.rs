//! One monster after another, and the roll call at the end.

use serde::Serialize;

use super::{Ending, Runner};
use crate::base::{Amount, Name};
use crate::engine::{Bout, Member, Policy, Seat, Verdict};
use crate::narration::{Narrate, Role, Voice};

pub(super) const PLAYER: Seat = Seat(0);

/// The scenario's outcomes, in order.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Fate {
    Died,
    Survived,
    Stalemate,
    /// Only in play.
    #[default]
    Quit,
}

/// The monster of a bout's fight, if one has begun.
pub(crate) fn monster(bout: &Bout) -> Option<Seat> {
    bout.position.lineup.iter().copied().find(|&seat| seat != PLAYER && !bout.is_summons(seat))
}

impl Runner<'_> {
    pub(super) fn next_monster(&mut self, limit: u32) -> Option<Ending> {
        let bout = self.arena.bout();
        let (met, verdict) = (bout.position.clock.encounter, bout.position.verdict);
        let monster = monster(bout);
        let has_survived = monster.is_some_and(|monster| bout.attendance.is_standing(monster));
        let Member { health, policy, .. } = bout.members[PLAYER.index()];
        if let Some(monster) = monster {
            self.ledger.appear(monster.index(), has_survived);
            if !has_survived && bout.record.log.is_some() {
                self.enrol(monster);
            }
        }
        let fate = if health.is_out() {
            Fate::Died
        } else if verdict == Some(Verdict::Stalemate) {
            Fate::Stalemate
        } else if met >= limit && policy != Policy::Played {
            Fate::Survived
        } else {
            self.meet_monster();
            return None;
        };
        self.call_roll(fate);
        Some(Ending::of(
            &self.arena.bout().position,
            fate as usize,
            Some(met - u32::from(has_survived)),
        ))
    }

    fn meet_monster(&mut self) {
        let bout = self.arena.bout();
        let monster = Seat(1 + bout.dice.pick(self.scenario.founders() - 1) as u32);
        debug_assert_eq!(bout.members[monster.index()].role, Role::Monster);
        bout.open([PLAYER, monster]);
        if bout.record.log.is_some() && bout.dice.fault().is_none() {
            bout.tell(Encountered {
                name: bout.record.names[monster.index()].clone(),
                number: bout.position.clock.encounter,
            });
        }
        self.introduce([monster].into_iter());
    }

    /// Adds a defeated monster to the roll call, and clears its tally for the next of its kind.
    fn enrol(&mut self, monster: Seat) {
        let (scenario, actor) = (self.scenario, &self.scenario.cast[monster.index()]);
        let strength = scenario
            .ruleset
            .rulebook
            .stat("strength")
            .filter(|stat| scenario.templates[actor.template].has.contains(stat));
        let strength = strength.map(|stat| self.arena.fight().stat(monster, stat));
        let tally = std::mem::take(&mut self.arena.bout().record.tallies[monster.index()]);
        let amount =
            |hundredths: i128| Amount::from_hundredths(hundredths.try_into().unwrap_or(i64::MAX));
        self.roll_call.defeated.push(Defeated {
            name: actor.name.clone(),
            strength: strength.and_then(Amount::new),
            hits_taken: tally.hits_taken,
            damage_taken: amount(tally.taken + tally.overkilled),
            damage_inflicted: amount(
                tally.deeds.iter().map(|deeds| deeds.damage + deeds.overkill).sum(),
            ),
        });
    }

    pub(super) fn call_roll(&mut self, fate: Fate) {
        let roll_call = RollCall { fate, ..std::mem::take(&mut self.roll_call) };
        self.arena.bout().tell(roll_call);
    }
}

#[derive(Serialize)]
pub(super) struct Encountered {
    name: Name,
    number: u32,
}

impl Narrate for Encountered {
    const TYPE: &'static str = "encounter";

    fn narrate(&self, _: Voice) -> String {
        let gap = if self.number > 1 { "\n" } else { "" };
        let vowel = self.name.as_str().starts_with(|c| "AEIOUaeiou".contains(c));
        format!("{gap}You encounter {} {}", if vowel { "an" } else { "a" }, self.name)
    }
}

#[derive(Default, Serialize)]
pub(crate) struct RollCall {
    fate: Fate,
    defeated: Vec<Defeated>,
}

#[derive(Serialize)]
struct Defeated {
    name: Name,
    strength: Option<Amount>,
    hits_taken: u64,
    damage_taken: Amount,
    damage_inflicted: Amount,
}

impl Narrate for RollCall {
    const TYPE: &'static str = "roll_call";

    fn narrate(&self, _: Voice) -> String {
        let kills = self.defeated.len();
        let end = match self.fate {
            Fate::Died => "before falling in battle",
            Fate::Survived => "and survived",
            Fate::Stalemate => "before meeting your match",
            Fate::Quit => "before walking away",
        };
        let mut text = format!(
            "\nYou killed {kills} monster{} {end}.\n\nMonster roll call:",
            if kills == 1 { "" } else { "s" }
        );
        for (number, monster) in (1..).zip(&self.defeated) {
            let Defeated { name, hits_taken, damage_taken, damage_inflicted, .. } = monster;
            let strength = monster
                .strength
                .map(|strength| format!("Strength={strength:#}, "))
                .unwrap_or_default();
            text += &format!(
                "\n{number}. {name} <{strength}Hits taken={hits_taken}, Damage taken/inflicted={damage_taken:#}/{damage_inflicted:#}>"
            );
        }
        text
    }
}
