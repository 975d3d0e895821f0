//! A team battle, or a party's encounters in a row.

use serde::Serialize;

use super::{Ending, Runner, outcome};
use crate::base::Name;
use crate::engine::{Bout, Lent, NamedMoment, Seat, Seats, Verdict};
use crate::narration::{Narrate, Voice};
use crate::scenario::{Encounter, Scenario};

impl Runner<'_> {
    /// Opens a run's next fight, between `party` and that encounter's enemies if it has any.
    #[inline]
    pub(super) fn open_battle(&mut self, party: impl Iterator<Item = Seat>) {
        let bout = self.arena.bout();
        let number = bout.position.clock.encounter + 1;
        let Some(encounter) = self.scenario.encounters().get(number as usize - 1) else {
            return bout.open(party);
        };
        let enemies = encounter.enemies.draw(number, self.arena.fight());
        let (enemies, bout) = (enemies.iter().copied(), self.arena.bout());
        bout.open(party.chain(enemies.clone()));
        if bout.record.log.is_some() {
            bout.tell(EncounterBegan { number, title: encounter.title.clone() });
        }
        self.introduce(enemies);
    }

    pub(super) fn next_encounter(&mut self, encounters: &[Encounter]) -> Option<Ending> {
        let (scenario, bout) = (self.scenario, self.arena.bout());
        let outcome = outcome(scenario, &bout.position, |winner| winner as usize);
        let (fought, won) = (bout.position.clock.encounter as usize, outcome == 0);
        let Some(encounter) = encounters.get(fought - 1) else {
            announce_victor(scenario, bout, outcome);
            self.ledger.appear_all(0..scenario.characters, bout);
            return Some(Ending::of(&bout.position, outcome, None));
        };

        let goes_on = won && matches!(bout.position.verdict, Some(Verdict::Won(_)));
        let mut party: Seats = bout
            .position
            .lineup
            .iter()
            .copied()
            .filter(|seat| seat.index() < scenario.characters)
            .collect();
        party.sort_unstable();
        let healths = party.iter().map(|seat| bout.members[seat.index()].health.current());
        let health: i128 = healths.map(|health| i128::from(health.hundredths().max(0))).sum();
        let rest = encounter.aftermath.as_ref().filter(|_| goes_on);
        let is_resting = |rest: &&Lent| {
            party.iter().any(|seat| bout.stat(&bout.members[seat.index()], rest.switch) > 0.0)
        };
        let (room, rested) = (self.ledger.rooms.get_mut(fought - 1), rest.filter(is_resting));
        if let Some(rest) = rested {
            room.into_iter().for_each(|room| room.rested += health);
            let fight = self.arena.fight();
            party.iter().for_each(|&seat| fight.lend(seat, rest, false));
        } else {
            if let Some(room) = room {
                room.reached += 1;
                room.cleared += u64::from(won);
                room.health += i128::from(won) * health;
            }
            announce_victor(scenario, bout, outcome);
            let is_enemy = |seat: &&Seat| encounter.enemies.seats.contains(&seat.0);
            for &seat in bout.position.lineup.iter().filter(is_enemy) {
                self.ledger.appear(seat.index(), bout.attendance.is_standing(seat));
            }
            if let Some(rest) = rest.filter(|_| !party.is_empty()) {
                self.recover(&party, encounter, rest);
                return None;
            }
        }
        if goes_on && fought < encounters.len() {
            self.open_battle(party.into_iter());
            return None;
        }
        let bout = self.arena.bout();
        self.ledger.appear_all(0..scenario.characters, bout);
        Some(Ending::of(&bout.position, outcome, Some(fought as u32 - u32::from(!won))))
    }

    /// Has the party take its reward, and lends each of them the actions of its rest.
    fn recover(&mut self, party: &[Seat], encounter: &Encounter, rest: &Lent) {
        let fight = self.arena.fight();
        let is_last =
            fight.bout.position.clock.encounter as usize == self.scenario.encounters().len();
        if is_last {
            fight.bench_summonses()
        } else {
            fight.dismiss_summonses()
        }
        fight.go_on_afterwards();
        encounter.reward.iter().for_each(|reward| reward.present(fight));
        party.iter().for_each(|&seat| fight.lend(seat, rest, true));
        if encounter.rests {
            fight.log(|_| Resting);
            party.iter().for_each(|&seat| fight.announce(NamedMoment::REST, seat));
        }
    }
}

fn announce_victor(scenario: &Scenario, bout: &mut Bout, outcome: usize) {
    if bout.record.log.is_some()
        && matches!(bout.position.verdict, Some(Verdict::Won(_) | Verdict::Nobody))
    {
        bout.tell(BattleEnded {
            winner: (outcome < scenario.sides).then(|| scenario.outcomes[outcome].clone()),
        });
    }
}

#[derive(Serialize)]
struct Resting;

impl Narrate for Resting {
    const TYPE: &'static str = "rest";

    fn narrate(&self, _: Voice) -> String {
        "\nThe party rests.".into()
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
