//! What a step begins from, other than its fighters: who is in the fight, and what is queued.

use std::hash::{Hash, Hasher};

use foldhash::fast::RandomState;
use indexmap::{Equivalent, IndexMap};

use super::tree::{At, Tree};
use crate::engine::bout::{Bout, Moments, Potency, Step};
use crate::engine::seat::Seat;

/// What seldom changes in a fight.
#[derive(PartialEq, Eq)]
struct Scene {
    cast: [u32; 2],
    lineup: Vec<Seat>,
    weakened: Vec<(Seat, u16, Potency)>,
}

#[derive(PartialEq, Eq)]
struct Situation {
    scene: u32,
    agenda: Vec<Step>,
    falling: Vec<Seat>,
}

/// A bout's own scene and situation, to look them up without making a copy.
#[derive(Hash)]
struct SceneOf<'b>([u32; 2], &'b [Seat], &'b [(Seat, u16, Potency)]);
#[derive(Hash)]
struct SituationOf<'b>(u32, &'b [Step], &'b [Seat]);

impl Hash for Scene {
    fn hash<H: Hasher>(&self, state: &mut H) {
        SceneOf(self.cast, &self.lineup, &self.weakened).hash(state);
    }
}

impl Hash for Situation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        SituationOf(self.scene, &self.agenda, &self.falling).hash(state);
    }
}

impl Equivalent<Scene> for SceneOf<'_> {
    #[inline]
    fn equivalent(&self, scene: &Scene) -> bool {
        self.0 == scene.cast && self.1.iter().eq(&scene.lineup) && self.2 == scene.weakened
    }
}

impl Equivalent<Situation> for SituationOf<'_> {
    fn equivalent(&self, other: &Situation) -> bool {
        self.0 == other.scene && self.1 == other.agenda && self.2 == other.falling
    }
}

#[derive(Default)]
pub(super) struct Situations {
    /// Each has, by seat and kind, the situations in which the clock has just given one step.
    scenes: IndexMap<Scene, Vec<Option<u32>>, RandomState>,
    last_scene: usize,
    /// Each has its first root.
    all: IndexMap<Situation, At, RandomState>,
    bytes: usize,
}

impl Situations {
    /// How many roots a situation has.
    const ROOTS: usize = 8;

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub fn scene(&mut self, bout: &Bout) -> u32 {
        let scene = SceneOf(bout.cast, &bout.position.lineup, &bout.position.weakened);
        if !self.scenes.get_index(self.last_scene).is_some_and(|last| scene.equivalent(last.0)) {
            self.last_scene = self.scenes.get_index_of(&scene).unwrap_or_else(|| {
                let SceneOf(cast, lineup, weakened) = scene;
                let scene = Scene { cast, lineup: lineup.into(), weakened: weakened.into() };
                let fresh = vec![None; 2 * (bout.members.len() + 1)];
                self.bytes += 200 + size_of_val(&fresh[..]);
                self.scenes.insert_full(scene, fresh).0
            });
        }
        self.last_scene as u32
    }

    /// The number of what is queued in a bout.
    pub fn queued(&mut self, scene: u32, bout: &Bout, tree: &mut Tree) -> u32 {
        self.number(SituationOf(scene, &bout.position.agenda, &bout.position.falling), tree)
    }

    /// That of a turn, or of the start or the end of a round, with nothing else queued.
    #[inline(always)]
    pub fn fresh(&mut self, scene: u32, (moments, actor): (Moments, Seat), tree: &mut Tree) -> u32 {
        let is_second = moments == Moments::FALLEN_TURN || moments == Moments::ROUND_END;
        let at = 2 * (actor.0.wrapping_add(1) as usize) + usize::from(is_second);
        match self.scenes[scene as usize][at] {
            Some(number) => number,
            None => self.add_fresh(scene, at, Step::new(moments, actor), tree),
        }
    }

    #[cold]
    fn add_fresh(&mut self, scene: u32, at: usize, step: Step, tree: &mut Tree) -> u32 {
        let number = self.number(SituationOf(scene, &[step], &[]), tree);
        *self.scenes[scene as usize][at].insert(number)
    }

    fn number(&mut self, situation: SituationOf, tree: &mut Tree) -> u32 {
        let number = self.all.get_index_of(&situation).unwrap_or_else(|| {
            let SituationOf(scene, agenda, falling) = situation;
            self.bytes += 100 + 2 * size_of_val(agenda);
            let situation = Situation { scene, agenda: agenda.into(), falling: falling.into() };
            self.all.insert_full(situation, tree.sprout(Self::ROOTS)).0
        });
        number as u32
    }

    /// Where a bout's questions start. It has answered three that nearly every step would ask.
    #[inline(always)]
    pub fn root(&self, situation: u32, bout: &Bout) -> At {
        self.all[situation as usize]
            + At::from(bout.attendance.teams_left() > 1)
            + At::from(bout.attendance.anyone_hides()) * 2
            + At::from(bout.position.clock.actor.is_some()) * 4
    }

    /// Queues a situation's steps in a bout that has none.
    pub fn restore(&self, situation: u32, bout: &mut Bout) {
        if let Some((situation, _)) = self.all.get_index(situation as usize) {
            bout.position.agenda.extend_from_slice(&situation.agenda);
            bout.position.falling.extend_from_slice(&situation.falling);
        }
    }
}
