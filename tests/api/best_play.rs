//! `policy = "best"` against a plain search, on small fights drawn from a seed.

use std::collections::HashMap;

use fastrand::Rng;

use crate::invented::seeds;
use crate::support::scenario;

/// It deals a die to one foe with some chance. Only the first attack can be made for ever.
struct Attack {
    chance: f64,
    faces: i32,
}

struct Foe {
    health: i32,
    faces: i32,
}

/// A hero who goes first, and then each foe that stands.
struct Fight {
    health: i32,
    potion: i32,
    attacks: Vec<Attack>,
    foes: Vec<Foe>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    health: i32,
    has_potion: bool,
    spent: Vec<bool>,
    foes: Vec<i32>,
}

type Known = HashMap<State, f64>;

fn mean_of_die(faces: i32, each: impl FnMut(i32) -> f64) -> f64 {
    (1..=faces).map(each).sum::<f64>() / f64::from(faces)
}

impl Fight {
    fn invent(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let attack = |rng: &mut Rng| Attack {
            chance: f64::from(rng.u8(2..=4)) / 4.0,
            faces: rng.i32(2..=4),
        };
        let foe = |rng: &mut Rng| Foe { health: rng.i32(2..=4), faces: rng.i32(1..=3) };
        Self {
            health: rng.i32(4..=8),
            potion: rng.i32(2..=5),
            attacks: (0..rng.u8(2..=3)).map(|_| attack(rng)).collect(),
            foes: (0..rng.u8(1..=2)).map(|_| foe(rng)).collect(),
        }
    }

    fn toml(&self, policy: &str) -> String {
        let Self { health, potion, .. } = self;
        let mut text = format!(
            "mode = 'battle'\n[[character]]\nname = 'Hero'\nhealth = {health}\npolicy = {policy}\nactions = [\n"
        );
        for (at, Attack { chance, faces }) in self.attacks.iter().enumerate() {
            let uses = if at == 0 { "" } else { ", uses = 1" };
            text +=
                &format!("{{ name = 'a{at}', chance = {chance}, damage = 'd{faces}'{uses} }},\n");
        }
        text += &format!("{{ name = 'potion', target = 'self', heal = {potion}, uses = 1 }}]\n");
        for (at, Foe { health, faces }) in self.foes.iter().enumerate() {
            text += &format!(
                "[[character]]\nname = 'F{at}'\nteam = 'foes'\nhealth = {health}\nmelee = 'd{faces}'\n"
            );
        }
        text
    }

    fn best_chance(&self) -> f64 {
        let start = State {
            health: self.health,
            has_potion: true,
            spent: vec![false; self.attacks.len()],
            foes: self.foes.iter().map(|foe| foe.health).collect(),
        };
        self.heros_turn(&start, &mut Known::new())
    }

    fn heros_turn(&self, state: &State, known: &mut Known) -> f64 {
        if let Some(chance) = known.get(state) {
            return *chance;
        }
        let mut best = 0.0;
        if state.has_potion {
            let health = self.health.min(state.health + self.potion);
            best = self.foes_turn(0, &State { health, has_potion: false, ..state.clone() }, known);
        }
        for (at, attack) in self.attacks.iter().enumerate().filter(|(at, _)| !state.spent[*at]) {
            for target in (0..self.foes.len()).filter(|&foe| state.foes[foe] > 0) {
                let mut after = |damage| {
                    let mut next = state.clone();
                    next.spent[at] = at > 0;
                    next.foes[target] -= damage;
                    self.foes_turn(0, &next, known)
                };
                let (miss, hit) = (after(0), mean_of_die(attack.faces, after));
                best = best.max(attack.chance * hit + (1.0 - attack.chance) * miss);
            }
        }
        known.insert(state.clone(), best);
        best
    }

    fn foes_turn(&self, foe: usize, state: &State, known: &mut Known) -> f64 {
        match state.foes.get(foe) {
            _ if state.health <= 0 => 0.0,
            _ if state.foes.iter().all(|health| *health <= 0) => 1.0,
            None => self.heros_turn(state, known),
            Some(..=0) => self.foes_turn(foe + 1, state, known),
            Some(_) => mean_of_die(self.foes[foe].faces, |damage| {
                let hurt = State { health: state.health - damage, ..state.clone() };
                self.foes_turn(foe + 1, &hurt, known)
            }),
        }
    }
}

#[test]
fn it_equals_a_plain_search_and_no_other_policy_beats_it() {
    let mut improved = 0;
    for fight in seeds(12).map(Fight::invent) {
        let chance = |policy| {
            scenario(&fight.toml(policy)).odds().run().unwrap().probability("Hero").unwrap()
        };
        let (best, searched, text) = (chance("'best'"), fight.best_chance(), fight.toml("'best'"));
        assert!((best - searched).abs() < 1e-9, "{best} is not {searched} in\n{text}");
        let others = ["'list'", "'random'", "{ lookahead = 8 }"].map(chance);
        assert!(others.iter().all(|other| *other < best + 1e-9), "{others:?} in\n{text}");
        improved += u32::from(others[..2].iter().all(|other| *other < best - 1e-3));
    }
    assert!(improved >= 3, "play mattered in only {improved} fights");
}

#[test]
fn an_action_that_is_only_a_threat_is_worth_something() {
    let game = scenario(
        "mode = 'duel'
        action.jab = { damage = 1, chance = 0.5 }
        action.wind_up = { target = 'self', when = 'not open', set.open = 1 }
        action.crush = { when = 'open', damage = 99 }
        action.punish = { when = 'target.open', damage = 99 }
        stats.open = 0
        character = [
          { name = 'Hero', health = 2, actions = ['jab', 'punish'] },
          { name = 'Ogre', health = 2, actions = ['jab', 'wind_up', 'crush'], policy = 'best' },
        ]",
    );
    let tactics = game.tactics().run().unwrap();
    let punish = tactics.actions.iter().find(|it| it.name == "punish").unwrap();
    let best = tactics.policies.last().unwrap().p;
    assert!(punish.uses == 0.0 && punish.p_without < best - 0.1, "{punish:?} against {best}");
}
