//! A team battle, or a party's encounters in a row.

use serde::Serialize;

use super::runner::outcome;
use super::{Ending, Runner};
use crate::engine::{Narrate, Seat, Verdict, Voice};
use crate::scenario::Encounter;
use crate::text::Name;

impl Runner<'_> {
    /// Opens the run's next fight, between `party` and that encounter's enemies if it has any.
    pub(super) fn open_battle(&mut self, lane: usize, party: impl Iterator<Item = Seat>) {
        let bout = self.engine.bout(lane);
        let number = bout.position.encounter + 1;
        let Some(Encounter { title, seats }) = self.scenario.encounters().get(number as usize - 1)
        else {
            return bout.open(party);
        };
        let enemies = seats.clone().map(Seat);
        bout.open(party.chain(enemies.clone()));
        if bout.log.is_some() {
            bout.record(EncounterBegan { number, title: title.clone() });
        }
        self.introduce(lane, enemies);
    }

    pub(super) fn next_encounter(
        &mut self,
        lane: usize,
        encounters: &[Encounter],
    ) -> Option<Ending> {
        let scenario = self.scenario;
        let bout = self.engine.bout(lane);
        let outcome =
            outcome(scenario, &bout.position, |winner| scenario.cast[winner.index()].team as usize);
        let (fought, won) = (bout.position.encounter, outcome == 0);
        if bout.log.is_some() && bout.position.verdict != Some(Verdict::Stalemate) {
            bout.record(BattleEnded {
                winner: (outcome < scenario.sides).then(|| scenario.outcomes[outcome].clone()),
            });
        }
        let Some(encounter) = encounters.get(fought as usize - 1) else {
            self.ledger.appear_all(0..scenario.characters, &bout.position);
            return Some(Ending::of(&bout.position, outcome, None));
        };

        let mut party = bout.position.lineup.clone();
        party.retain(|seat| seat.index() < scenario.characters);
        let enemies = encounter.seats.start as usize..encounter.seats.end as usize;
        self.ledger.appear_all(enemies, &bout.position);
        if let Some(room) = self.ledger.rooms.get_mut(fought as usize - 1) {
            room.reached += 1;
            room.cleared += u64::from(won);
            for seat in party.iter().filter(|_| won) {
                let health = self.engine.health(&self.casts[lane][seat.index()]).current();
                room.health += i128::from(health.hundredths().max(0));
            }
        }
        if won && (fought as usize) < encounters.len() {
            self.open_battle(lane, party.into_iter());
            return None;
        }
        let position = &self.engine.bout(lane).position;
        self.ledger.appear_all(0..scenario.characters, position);
        Some(Ending::of(position, outcome, Some(fought - u32::from(!won))))
    }
}

#[derive(Serialize)]
struct EncounterBegan {
    number: u32,
    title: Option<Name>,
}

impl Narrate for EncounterBegan {
    const TYPE: &'static str = "encounter";

    fn narrate(&self, _: Voice) -> String {
        let gap = if self.number > 1 { "\n" } else { "" };
        let title = self.title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
        format!("{gap}== Encounter {}{title} ==", self.number)
    }
}

#[derive(Serialize)]
struct BattleEnded {
    winner: Option<Name>,
}

impl Narrate for BattleEnded {
    const TYPE: &'static str = "battle_ended";

    fn narrate(&self, _: Voice) -> String {
        self.winner
            .as_ref()
            .map_or("\nNobody is left standing.".into(), |team| format!("\nVictory for {team}!"))
    }
}
