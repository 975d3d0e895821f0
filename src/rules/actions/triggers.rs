//! Actions that fire by themselves, each at most once for an event.

use super::action::Trigger;
use super::repertoire::{Entry, Repertoire};
use super::{Actions, LENT_TURN, Pending, Readiness, take};
use crate::extend::*;

type Actors<'w, 's> = Rule<'w, 's, (&'static Actions, &'static Readiness)>;

/// An ally of mine, the other party, has been hurt.
const ALLY_HURT: NamedMoment = NamedMoment("ally hurt");

/// Has an action that is fired by an event which this system listens for.
const OPENING: Capability = Capability::new("on fight start");
const ROUNDS: Capability = Capability::new("on rounds");
const FALLS: Capability = Capability::new("on its own fall");
const OUTS: Capability = Capability::new("on the falls of others");
const TURN: Capability = Capability::new("on turn");
const ATTACKS: Capability = Capability::new("on attacked");
const STRIKES: Capability = Capability::new("on struck");
const HITS: Capability = Capability::new("on hits");
const HURTS: Capability = Capability::new("on hurt");
const MISSES: Capability = Capability::new("on misses");
const ALLIES: Capability = Capability::new("on allies");
const TURN_END: Capability = Capability::new("on turn end");
const CLOSING: Capability = Capability::new("on encounter end");

impl Trigger {
    pub fn capability(self) -> Capability {
        match self {
            Self::FightStart => OPENING,
            Self::RoundStart | Self::RoundEnd => ROUNDS,
            Self::Out | Self::FallenTurn => FALLS,
            Self::AllyOut | Self::EnemyOut => OUTS,
            Self::Turn => TURN,
            Self::Attacked => ATTACKS,
            Self::Struck => STRIKES,
            Self::Hit | Self::Kill => HITS,
            Self::Hurt => HURTS,
            Self::Miss | Self::Dodge => MISSES,
            Self::AllyHurt | Self::AllySummoned => ALLIES,
            Self::TurnEnd => TURN_END,
            Self::EncounterEnd | Self::Rest => CLOSING,
        }
    }
}

pub(super) fn register(actions: Mechanic<Actions>) {
    actions
        .system_for(OPENING, Phase::Open, |mut actors: Actors| {
            fire_at(&mut actors, Moment::FightStart, Trigger::FightStart)
        })
        .system_for(FALLS, Phase::Mourn, on_falls)
        .system_for(OUTS, Phase::Mourn, on_outs)
        .system_for(TURN, Phase::Upkeep, on_upkeep)
        .system_for(ATTACKS, Phase::Brace, |mut actors: Actors| {
            answer_enemy(&mut actors, Moment::Attacked, Trigger::Attacked)
        })
        .system_for(STRIKES, Phase::Parry, |mut actors: Actors| {
            answer_enemy(&mut actors, Moment::Struck, Trigger::Struck)
        })
        .system_for(HITS, Phase::Provoke, on_hits)
        .system_for(HURTS, Phase::Provoke, |mut actors: Actors| {
            answer_enemy(&mut actors, Moment::Hurt, Trigger::Hurt)
        })
        .system_for(MISSES, Phase::Provoke, on_misses)
        .system_if(ALLIES, Phase::Provoke, alert_allies)
        .system_for(ALLIES, Phase::Provoke, on_allies)
        .system_for(CLOSING, Phase::Close, on_closing);
}

/// Registered before statuses and stuns, so that as a turn or a round ends actions fire while those
/// still last, and so that a status can end a stun before the turn is lost.
pub fn register_endings(rules: &mut Rules) {
    rules
        .for_everyone("actions")
        .transparent()
        .system_for(ROUNDS, Phase::Round, on_rounds)
        .system_for(LENT_TURN, Phase::Turn, on_stunned_turn)
        .system_for(TURN_END, Phase::End, |mut actors: Actors| {
            fire_at(&mut actors, Moment::TurnEnd, Trigger::TurnEnd)
        });
}

#[inline]
fn fire_at(actors: &mut Actors, moment: Moment, trigger: Trigger) {
    actors.on(moment, |(actions, readiness), fight| {
        Firing::new(trigger.bit()).queue(&actions.repertoire, readiness, fight)
    });
}

fn fire_when(actors: &mut Actors, moment: NamedMoment, trigger: Trigger) {
    actors.on_named(moment, |(actions, readiness), fight| {
        Firing::new(trigger.bit()).queue(&actions.repertoire, readiness, fight)
    });
}

/// Whether the blow under way can fire anything.
fn sets_off(fight: &Fight) -> bool {
    fight.cause() != Cause::Reaction || fight.chains()
}

fn faces_enemy(fight: &Fight) -> bool {
    fight.other().is_some_and(|other| fight.is_enemy(other))
}

/// For a moment of a blow between enemies.
#[inline]
fn answer_enemy(actors: &mut Actors, moment: Moment, trigger: Trigger) {
    actors.on(moment, |(actions, readiness), fight| {
        if sets_off(fight) && faces_enemy(fight) {
            Firing::new(trigger.bit()).queue(&actions.repertoire, readiness, fight);
        }
    });
}

/// Whether a status has fired its `turn` actions ahead of this turn's upkeep.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Early(bool);

/// The stunned have no upkeep, so their statuses fire just before the stun is judged.
fn on_stunned_turn(mut actors: Rule<(&Actions, &mut Readiness)>) {
    actors.on(Moment::TurnStart, |(actions, readiness), fight| {
        let listens = actions.repertoire.triggers & Trigger::Turn.bit() != 0;
        readiness.1 = Early(listens && fight.is_lent() && fight.is(fight.me(), Flag::Stunned));
        if readiness.1.0 {
            fight.queue(Pending::Firing(Firing::new(Trigger::Turn.bit())));
        }
    });
}

fn on_upkeep(mut actors: Actors) {
    actors.on(Moment::Upkeep, |(actions, readiness), fight| {
        if !readiness.1.0 {
            Firing::new(Trigger::Turn.bit()).queue(&actions.repertoire, readiness, fight);
        }
    });
}

fn on_rounds(mut actors: Actors) {
    fire_at(&mut actors, Moment::RoundStart, Trigger::RoundStart);
    fire_at(&mut actors, Moment::RoundEnd, Trigger::RoundEnd);
}

fn on_falls(mut actors: Actors) {
    fire_at(&mut actors, Moment::LastWords, Trigger::Out);
    fire_at(&mut actors, Moment::FallenTurn, Trigger::FallenTurn);
}

fn on_outs(mut actors: Actors) {
    actors.on(Moment::AnyOut, |(actions, readiness), fight| {
        if fight.other() != Some(fight.me()) && fight.is_standing(fight.me()) {
            let trigger = if faces_enemy(fight) { Trigger::EnemyOut } else { Trigger::AllyOut };
            Firing::new(trigger.bit()).queue(&actions.repertoire, readiness, fight);
        }
    });
}

fn on_hits(mut actors: Actors) {
    actors.on(Moment::Hit, |(actions, readiness), fight| {
        let Some(target) = fight.other().filter(|_| sets_off(fight)) else { return };
        let hit = u32::from(fight.is_enemy(target)) * Trigger::Hit.bit();
        let kill =
            u32::from(fight.is_harmful() && !fight.is_standing(target)) * Trigger::Kill.bit();
        Firing::new(hit | kill).queue(&actions.repertoire, readiness, fight);
    });
}

fn on_misses(mut actors: Actors) {
    answer_enemy(&mut actors, Moment::Miss, Trigger::Miss);
    answer_enemy(&mut actors, Moment::Dodge, Trigger::Dodge);
}

fn alert_allies(mut everyone: Rule<&Combatant>, mut actors: Others<&Actions>) {
    everyone.on(Moment::Hurt, |_, fight| {
        if !(sets_off(fight) && faces_enemy(fight)) {
            return;
        }
        let listens =
            |actions: &Actions| actions.repertoire.triggers & Trigger::AllyHurt.bit() != 0;
        for seat in fight.fighters() {
            if seat != fight.me()
                && !fight.is_enemy(seat)
                && fight.is_standing(seat)
                && actors.any(fight, seat, listens)
            {
                fight.announce(ALLY_HURT, seat);
            }
        }
    });
}

fn on_allies(mut actors: Actors) {
    fire_when(&mut actors, ALLY_HURT, Trigger::AllyHurt);
    actors.on(Moment::AnySummoned, |(actions, readiness), fight| {
        if fight.other() != Some(fight.me()) && !faces_enemy(fight) {
            Firing::new(Trigger::AllySummoned.bit()).queue(&actions.repertoire, readiness, fight);
        }
    });
}

fn on_closing(mut actors: Actors) {
    fire_at(&mut actors, Moment::FightEnd, Trigger::EncounterEnd);
    fire_when(&mut actors, NamedMoment::REST, Trigger::Rest);
}

/// The task of going through the actions that answer an event.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Firing {
    triggers: u32,
    /// The first entry that has not had its chance.
    from: u32,
    /// After a fight, one who is out waits in case it is raised. This is how many of its team stood
    /// when it last looked.
    standing: u32,
}

impl Firing {
    fn new(triggers: u32) -> Self {
        Self { triggers, from: 0, standing: 0 }
    }

    fn is(self, trigger: Trigger) -> bool {
        self.triggers == trigger.bit()
    }

    /// Queues it, unless nothing could come of it.
    #[inline(always)]
    fn queue(self, repertoire: &Repertoire, readiness: &Readiness, fight: &mut Fight) {
        if repertoire.triggers & self.triggers != 0
            && repertoire.reactions(self.triggers, self.from).any(|entry| entry.is_ready(readiness))
        {
            fight.queue(Pending::Firing(self));
        }
    }

    /// Gives an action that has just fired another chance.
    pub fn go_back_to(&mut self, entry: &Entry) {
        self.from = entry.index;
    }

    /// Takes the next action that can fire. Those after it are judged once it has taken effect.
    pub fn go_on(self, repertoire: &Repertoire, readiness: &mut Readiness, fight: &mut Fight) {
        let (me, other) = (fight.me(), fight.other());
        let works_anyway = || {
            let mut entries = repertoire.reactions(self.triggers, self.from);
            fight.is_lent() && entries.all(|it| it.trigger.is_some_and(Trigger::needs_no_wits))
        };
        let is_able = match () {
            () if self.is(Trigger::Out) => true,
            () if self.is(Trigger::FallenTurn) => !fight.is_standing(me),
            () => fight.can_act(me) && (!fight.is(me, Flag::Stunned) || works_anyway()),
        };
        if !is_able || !fight.is_working() {
            return self.wait_to_be_raised(fight);
        }
        if self.is(Trigger::Struck) && fight.incoming().is_none() {
            return;
        }
        for entry in repertoire.reactions(self.triggers, self.from) {
            let go_on = |fight: &mut Fight, readiness: &Readiness| {
                other.into_iter().for_each(|other| fight.face(other));
                let rest = Self { from: entry.index + 1, ..self };
                match entry.action.again {
                    Some(_) => fight.queue(Pending::Firing(rest)),
                    None => rest.queue(repertoire, readiness, fight),
                }
            };
            if take::attempt(
                (repertoire, entry),
                readiness,
                (other, other.as_slice()),
                fight,
                go_on,
            ) {
                return;
            }
        }
    }

    fn wait_to_be_raised(self, fight: &mut Fight) {
        if (self.is(Trigger::EncounterEnd) || self.is(Trigger::Rest))
            && !fight.is_standing(fight.me())
        {
            let standing = fight.allies().filter(|&ally| fight.is_standing(ally)).count() as u32;
            if standing > self.standing {
                fight.queue_last(Pending::Firing(Self { standing, ..self }));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::{battle, duel};

    #[test]
    fn a_bonus_action_spends_no_turn_and_its_blows_trigger_and_anger() {
        let rogue = "melee = 1, actions = [{ name = 'dart', on = 'turn', damage = 1 }]";
        let story =
            duel(1, rogue, "anger = {}, actions = [{ name = 'flinch', on = 'hurt' }]").told();
        assert_eq!(story.blows(), ["A dart B", "B flinch A", "A melee B", "B flinch A"]);
        assert_eq!(story.stat("B", "anger"), 2.0);
    }

    #[test]
    fn hit_fires_on_landing_on_an_enemy_and_hurt_only_with_damage() {
        let actor = "actions = [
        { name = 'rest', target = 'self', uses = 1, damage = 1 },
        { name = 'poke', chance = 0.5 },
        { name = 'cheer', on = 'hit', target = 'self' },
        { name = 'ouch', on = 'hurt', target = 'self' },
    ]";
        let story = duel(3, actor, "actions = [{ name = 'ouch', on = 'hurt' }]").rolls("0 1");
        assert_eq!(story.blows(), ["A rest A", "A poke B", "A cheer A"]);
    }

    #[test]
    fn the_only_enemy_is_the_other_party() {
        let actor = "melee = 1, actions = [{ name = 'echo', on = 'hit', targets = 'all' }]";
        let thorny = "actions = [{ name = 'thorns', on = 'hurt', targets = 'all' }]";
        let story = battle(1, &["", actor], &["", thorny]).rolls("2");
        assert_eq!(story.blows(), ["B melee Y", "B echo Y", "Y thorns B"]);
    }

    #[test]
    fn formulas_read_the_blow_that_triggered_them() {
        let actor = "actions = [
        { roll = 'd20', damage = 8 },
        { on = 'hit', times = 2, roll = 1, damage = 'trigger.roll' },
    ]";
        let mirror = "actions = [{ on = 'hurt', damage = 'trigger.dealt / 2 + trigger.roll' }]";
        let story = duel(1, actor, mirror).rolls("17");
        assert_eq!(
            (story.damage_by("A"), story.damage_by("B")),
            (vec![8.0, 17.0, 17.0], vec![21.0])
        );
    }

    #[test]
    fn a_killing_blow_fires_hit_and_kill_in_listed_order_even_as_it_decides_the_fight() {
        let actor = "melee = 100, actions = [
        { name = 'gloat', on = 'kill', target = 'self' },
        { name = 'echo', on = 'hit' },
        { name = 'cheer', on = 'hit', target = 'self' },
        { name = 'bow', on = 'kill', target = 'self' },
    ]";
        let story =
            duel(1, actor, "actions = [{ name = 'wail', on = 'hurt', target = 'self' }]").told();
        assert_eq!(story.blows(), ["A melee B", "A gloat A", "A cheer A", "A bow A"]);
    }

    #[test]
    fn a_kill_can_strike_any_enemy_but_that_blow_triggers_nothing() {
        let actor = "aim = 'first', melee = 100, actions = [{ name = 'cleave', on = 'kill', damage = 100 }]";
        assert_eq!(battle(1, &[actor], &["", "", ""]).told().blows(), ["A melee X", "A cleave Y"]);
    }

    #[test]
    fn thorns_against_thorns_end_and_anger_nobody() {
        let thorny = "anger = {}, actions = [{ name = 'thorns', on = 'hurt', damage = 1 }]";
        let story = duel(1, &format!("melee = 1, {thorny}"), thorny).told();
        assert_eq!(story.blows(), ["A melee B", "B thorns A"]);
        assert_eq!((story.stat("A", "anger"), story.stat("B", "anger")), (0.0, 1.0));
    }

    #[test]
    fn each_is_judged_after_those_before_it_have_taken_effect() {
        let actor = "melee = 40, actions = [
        { name = 'early', on = 'hit', when = 'target.health < 50' },
        { name = 'cut', on = 'hit', damage = 40 },
        { name = 'finish', on = 'hit', when = 'target.health < 50', damage = 40 },
    ]";
        let story = duel(1, actor, "actions = [{ name = 'thorns', on = 'hurt' }]").told();
        assert_eq!(story.blows(), ["A melee B", "A cut B", "A finish B"]);
    }

    #[test]
    fn a_retaliation_triggers_actions() {
        let touchy = "anger = { threshold = 1 }, melee = 1, defend_when = 1";
        let story =
            duel(1, "melee = 1, actions = [{ name = 'thorns', on = 'hurt' }]", touchy).told();
        assert_eq!(story.blows(), ["A melee B", "B melee A", "A thorns B"]);
    }

    #[test]
    fn the_stunned_fire_none() {
        let victim = "actions = [{ on = 'hurt' }, { on = 'turn' }, { on = 'encounter end', target = 'self' }]";
        let stage = duel(1, "actions = [{ name = 'bash', damage = 1, apply = 'daze' }]", victim);
        assert_eq!(stage.with("status.daze.stun = true").told().blows(), ["A bash B"]);
    }

    #[test]
    fn the_end_of_an_encounter_fires_for_those_who_stand_and_is_still_that_encounter() {
        let learner = |health| {
            format!(
            "health = {health}, melee = 100, stats = {{ lore = 0 }},
             actions = [{{ on = 'encounter end', target = 'self', gain = {{ lore = 'encounter' }} }}]"
        )
        };
        let stage = battle(1, &[&learner(1), &learner(0)], &[]);
        let story =
            stage.with("encounter = [{ enemies = ['extra'] }, { enemies = ['extra'] }]").told();
        assert_eq!((story.stat("A", "lore"), story.stat("B", "lore")), (1.0 + 2.0, 0.0));
    }
}
