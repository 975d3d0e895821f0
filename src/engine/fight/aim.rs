//! Who is whose enemy, and how a fighter picks among candidates.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

use super::{Cause, Fight};
use crate::engine::book::Formula;
use crate::engine::bout::{Bout, Seat};
use crate::engine::position::Seats;

/// How a fighter picks its target.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// Any, evenly.
    #[default]
    Random,
    /// The first listed.
    First,
    /// The one with the least health, ties going to the first listed.
    Weakest,
    /// The one with the most health, ties going to the first listed.
    Strongest,
    /// The one for which a formula about `target` is highest, ties drawn evenly.
    Highest(Formula),
}

const WORDS: &[&str] = &["random", "first", "weakest", "strongest"];

impl<'de> Deserialize<'de> for Aim {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let named = [Self::Random, Self::First, Self::Weakest, Self::Strongest];
        Formula::or_word(deserializer, WORDS, |word| named[word], Self::Highest)
    }
}

impl JsonSchema for Aim {
    fn schema_name() -> Cow<'static, str> {
        "Aim".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Picks a target: random, first, weakest, strongest, or the highest by a formula.",
            "anyOf": [{ "enum": WORDS }, generator.subschema_for::<Formula>()],
        })
    }
}

impl Fight<'_, '_> {
    #[inline]
    fn team(&self, seat: Seat) -> Option<usize> {
        self.bout.members.get(seat.index()).map(|member| member.team as usize)
    }

    /// Whether `seat` is an enemy of mine.
    #[inline(always)]
    pub fn is_enemy(&self, seat: Seat) -> bool {
        self.bout.format.brawl || self.team(seat) != self.team(self.me)
    }

    /// How many of a fighter's team stand, itself included.
    #[inline]
    fn strength_of(&self, seat: Seat) -> usize {
        let team = self.team(seat).filter(|_| !self.bout.format.brawl);
        team.map_or(0, |team| self.bout.position.strengths[team] as usize)
    }

    #[inline]
    pub(super) fn enemies_of(&self, seat: Seat) -> usize {
        self.bout.position.standing.len() - self.strength_of(seat)
    }

    pub(super) fn allies_of(&self, seat: Seat) -> usize {
        self.strength_of(seat).saturating_sub(self.bout.position.is_standing(seat).into())
    }

    /// My standing enemies, as listed.
    pub fn enemies(&self) -> impl Iterator<Item = Seat> {
        self.bout.position.standing.iter().copied().filter(|&seat| self.is_enemy(seat))
    }

    /// My team in this fight, standing or not, myself included, as listed.
    pub fn allies(&self) -> impl Iterator<Item = Seat> {
        self.bout
            .position
            .lineup
            .iter()
            .copied()
            .filter(|&seat| self.team(seat) == self.team(self.me))
    }

    /// My standing enemy at `index`, found by stepping over each stretch of my team.
    fn nth_enemy(&self, mut index: usize) -> Seat {
        let standing = &self.bout.position.standing;
        let rank = |seat| standing.partition_point(|other| other.0 < seat);
        let team = self.team(self.me).filter(|_| !self.bout.format.brawl);
        for ours in team.map_or(&[][..], |team| &self.bout.teams[team]) {
            if standing[index].0 >= ours.start {
                index += rank(ours.end) - rank(ours.start);
            }
        }
        standing[index]
    }

    /// My own `aim`.
    #[inline]
    pub fn own_aim(&self) -> Aim {
        let member = self.bout.members.get(self.me.index()).filter(|_| !self.bout.format.brawl);
        member.map(|member| member.aim).unwrap_or_default()
    }

    /// The enemy that I attack in this step, who becomes the [other party](Self::other): the
    /// provoker in a retaliation, and otherwise whom my `aim` picks. Asking again draws no more dice.
    #[inline(always)]
    pub fn aim(&mut self) -> Option<Seat> {
        let step = &self.bout.step;
        let acting = self.me == step.actor;
        let target = if acting && step.cause == Cause::Retaliation {
            Some(step.target).filter(|&provoker| self.is_standing(provoker))?
        } else if acting && self.bout.aimed != Seat::NOBODY {
            self.bout.aimed
        } else {
            self.pick_enemy()?
        };
        if acting {
            self.bout.aimed = target;
        }
        self.other = target;
        Some(target)
    }

    #[inline(always)]
    fn pick_enemy(&mut self) -> Option<Seat> {
        let Bout { position, members, dice, format, .. } = &mut *self.bout;
        if let Some(member) = members.get(self.me.index())
            && let Some(bench) = member.bench
            && !format.brawl
        {
            // My team sits together, so my enemies stand before its bench or after its members.
            let (standing, ours) = (&position.standing, position.strengths[member.team as usize]);
            let count = standing.len() - ours as usize;
            if (count == 1) | (count > 1) & (position.hiders == 0) {
                let index = dice.pick(count);
                return Some(
                    standing[index + usize::from(standing[index] >= bench) * ours as usize],
                );
            }
        }
        self.aside(|fight| fight.search_enemies())
    }

    fn search_enemies(&mut self) -> Option<Seat> {
        let (count, in_sight) = (self.enemies_of(self.me), self.bout.position.hiders == 0);
        let index = match self.own_aim() {
            _ if count == 0 => return None,
            _ if count == 1 => 0,
            Aim::Random if in_sight => self.dice().pick(count),
            Aim::First if in_sight => 0,
            aim => {
                let enemies: Seats = self.enemies().collect();
                return self.choose(aim, &enemies).map(|index| enemies[index]);
            }
        };
        Some(self.nth_enemy(index))
    }

    /// The index of the candidate that `aim` picks. A hidden enemy is picked only if all are.
    pub fn choose(&mut self, aim: Aim, candidates: &[Seat]) -> Option<usize> {
        let seen = |&at: &usize| !(self.is_hidden(candidates[at]) && self.is_enemy(candidates[at]));
        let mut options: smallvec::SmallVec<[usize; 16]> =
            (0..candidates.len()).filter(seen).collect();
        if options.is_empty() {
            options.extend(0..candidates.len());
        }
        match aim {
            Aim::Random => {}
            Aim::First => options.truncate(1),
            Aim::Weakest => {
                return options.into_iter().min_by_key(|&at| self.health(candidates[at]));
            }
            Aim::Strongest => {
                return options.into_iter().min_by_key(|&at| -self.health(candidates[at]));
            }
            Aim::Highest(formula) => {
                let (other, mut best, mut tied) = (self.other, f64::NEG_INFINITY, 0);
                for at in 0..options.len() {
                    self.other = candidates[options[at]];
                    let score = self.eval(formula);
                    if score > best {
                        (best, tied) = (score, 0);
                    }
                    if score == best {
                        options.swap(tied, at);
                        tied += 1;
                    }
                }
                options.truncate(tied);
                self.other = other;
            }
        }
        options.get(self.dice().pick(options.len())).copied()
    }
}
