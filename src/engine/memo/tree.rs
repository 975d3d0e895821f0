//! The steps that have been taken before, as trees of the questions that they asked.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::amount::Amount;
use crate::dice::Draw;
use crate::engine::bout::{AIMS, Probe, Question, Trace, as_answer};
use crate::engine::fight::Fight;
use crate::engine::fighter::NamedFlag;
use crate::engine::seat::Seat;

/// A node's number.
pub(super) type At = u32;

/// Where a bout's answers have led.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Found {
    /// No step has come this way.
    Nothing,
    /// Those that have cannot be remembered.
    Void,
    /// The number of their sequel.
    Sequel(u32),
}

#[derive(Clone, Copy, Debug)]
struct Node {
    question: Question,
    /// In the top byte, how many children follow each other, for the answers from 0, and below it the
    /// first of them. At the end of a path that byte says what was found, and there is no question.
    link: u32,
}

impl Node {
    const NOTHING: u32 = 255;
    const VOID: u32 = 254;
    const SEQUEL: u32 = 253;

    fn end(found: Found) -> Self {
        let link = match found {
            Found::Nothing => Self::NOTHING << 24,
            Found::Void => Self::VOID << 24,
            Found::Sequel(number) => Self::SEQUEL << 24 | number,
        };
        Self { question: Question::Roll, link }
    }

    #[inline(always)]
    fn found(&self) -> Option<Found> {
        match self.link >> 24 {
            ..Self::SEQUEL => None,
            Self::SEQUEL => Some(Found::Sequel(self.link & 0xff_ffff)),
            Self::VOID => Some(Found::Void),
            _ => Some(Found::Nothing),
        }
    }
}

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// The children for the answers that a node keeps no room for.
    strays: HashMap<(At, u64), At>,
    probes: IndexSet<Probe, RandomState>,
    flags: IndexSet<NamedFlag, RandomState>,
}

impl Tree {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + self.strays.len() * 40 + self.probes.len() * 120
    }

    /// Adds so many empty nodes, and returns the first.
    pub fn sprout(&mut self, count: usize) -> At {
        let first = self.nodes.len();
        self.nodes.resize(first + count, Node::end(Found::Nothing));
        first as At
    }

    /// Puts each question to a bout, from a root on. That changes nothing lasting but its dice.
    #[inline(always)]
    pub fn walk(&self, mut at: At, fight: &mut Fight) -> Found {
        let nodes = &self.nodes[..];
        loop {
            let node = &nodes[at as usize];
            if let Some(found) = node.found() {
                return found;
            }
            let child =
                self.answer(&node.question, fight).and_then(|it| self.child(at, node.link, it));
            let Some(child) = child else { return Found::Nothing };
            at = child;
        }
    }

    #[inline(always)]
    fn child(&self, at: At, link: u32, answer: u64) -> Option<At> {
        if answer < u64::from(link >> 24) {
            Some((link & 0xff_ffff) + answer as At)
        } else {
            self.strays.get(&(at, answer)).copied()
        }
    }

    /// `None` if a formula has no value.
    #[inline(always)]
    fn answer(&self, question: &Question, fight: &mut Fight) -> Option<u64> {
        let attendance = &fight.bout.attendance;
        let member = |seat: u8| &fight.bout.members[usize::from(seat)];
        Some(match *question {
            Question::Body(seat, usual) => (member(seat).saved.body ^ usual).into(),
            Question::Components(seat, usual) => (member(seat).saved.row ^ usual).into(),
            Question::Stat(seat, stat) => as_answer(member(seat).body.stats.get(stat)),
            Question::Flagged(flag) => fight.bout.flagged(self.flags[flag as usize]),
            Question::Flag(seat, flag) => {
                member(seat).body.stats.has_flag(self.flags[flag as usize]).into()
            }
            Question::Health(seat) => member(seat).health.current.hundredths() as u64,
            Question::MaxHealth(seat) => member(seat).health.max.hundredths() as u64,
            Question::Below(seat, mark) => {
                (member(seat).health.current.hundredths() < mark.into()).into()
            }
            Question::Standing(seat) => {
                let entry = attendance.entry(Seat(seat.into()));
                u64::from(entry.standing) + u64::from(entry.hidden)
            }
            Question::Roll => attendance.roll().as_number(),
            Question::Strength(team) => attendance.strength(team) as u64,
            Question::Others(team) => {
                (attendance.standing().len() - attendance.strength(team)) as u64
            }
            Question::Outlasts(team, losses) => {
                (attendance.strength(team) > losses as usize).into()
            }
            Question::TeamsLeft => attendance.teams_left().into(),
            Question::Time(time) => fight.bout.time(time),
            Question::Aim(seat, aim) => {
                let enemy = fight.enemy_of(Seat(seat.into()), AIMS[usize::from(aim) % AIMS.len()]);
                enemy.map_or(0, |enemy| enemy.index() as u64 + 1)
            }
            Question::Value(probe) => as_answer(fight.value_of(&self.probes[probe as usize])?),
            Question::SecretRoll(probe) => {
                let roll = fight.value_of(&self.probes[probe as usize])?;
                fight.bout.blow.roll_bits = Some((roll + 0.0).to_bits());
                0
            }
            Question::SecretDamage(probe) => {
                let damage = fight.value_of(&self.probes[probe as usize])?;
                fight.bout.blow.damage = fight.as_amount(damage)?.max(Amount::ZERO);
                0
            }
            Question::Fells(seat) => (member(seat).health.current <= fight.bout.blow.damage).into(),
            Question::DamageRevealed => as_answer(fight.bout.blow.damage.get()),
            Question::RollRevealed => as_answer(fight.bout.blow.roll()?),
            Question::Even(ways) => fight.bout.dice.make(Draw::Even(ways)),
            Question::Chance(high, low) => {
                let probability = f64::from_bits(u64::from(high) << 32 | u64::from(low));
                fight.bout.dice.make(Draw::Chance(probability))
            }
            Question::Total(count, sides) => fight.bout.dice.make(Draw::Total { count, sides }),
        })
    }

    /// Adds the path of a step that was traced.
    pub fn add(&mut self, mut at: At, trace: &Trace, found: Found) {
        for &(question, answer) in &trace.answers {
            let (question, node) = (self.adopt(question, trace), self.nodes[at as usize]);
            let answer = match (node.found(), node.question, question) {
                (Some(Found::Nothing), ..) => {
                    let room = room(question, answer, trace.starts.len() as u64);
                    let link = self.sprout(room as usize) | (room as u32) << 24;
                    self.nodes[at as usize] = Node { question, link };
                    answer
                }
                (None, Question::Body(seat, usual), Question::Body(same, own))
                | (None, Question::Components(seat, usual), Question::Components(same, own))
                    if seat == same =>
                {
                    (usual ^ own).into()
                }
                (None, asked, _) if asked == question => answer,
                // Two ways to the same result can ask differently. The first is kept.
                _ => return,
            };
            at = self.child(at, self.nodes[at as usize].link, answer).unwrap_or_else(|| {
                let child = self.sprout(1);
                self.strays.insert((at, answer), child);
                child
            });
        }
        if self.nodes[at as usize].found() == Some(Found::Nothing) {
            self.nodes[at as usize] = Node::end(found);
        }
    }

    /// A trace's question, with the tree's own numbers in it.
    fn adopt(&mut self, question: Question, trace: &Trace) -> Question {
        let mut flag = |at: u32| self.flags.insert_full(trace.flags[at as usize]).0 as u32;
        let mut probe = |at: u32| {
            let probe = &trace.probes[at as usize];
            self.probes
                .get_index_of(probe)
                .unwrap_or_else(|| self.probes.insert_full(probe.clone()).0) as u32
        };
        match question {
            Question::Flagged(at) => Question::Flagged(flag(at)),
            Question::Flag(seat, at) => Question::Flag(seat, flag(at)),
            Question::Value(at) => Question::Value(probe(at)),
            Question::SecretRoll(at) => Question::SecretRoll(probe(at)),
            Question::SecretDamage(at) => Question::SecretDamage(probe(at)),
            _ => question,
        }
    }
}

/// For how many answers, from 0, a question keeps room, going by its first.
fn room(question: Question, first: u64, seats: u64) -> u64 {
    const MOST: u64 = 64;
    let room = match question {
        Question::Body(..)
        | Question::Components(..)
        | Question::Flagged(_)
        | Question::SecretRoll(_)
        | Question::SecretDamage(_) => 1,
        Question::Fells(_) => 2,
        Question::Below(..)
        | Question::Outlasts(..)
        | Question::Flag(..)
        | Question::Chance(..) => 2,
        Question::Standing(_) | Question::TeamsLeft => 3,
        Question::Strength(_) | Question::Others(_) | Question::Aim(..) => seats + 1,
        Question::Even(ways) => ways.into(),
        Question::Total(count, sides) => u64::from(count) * u64::from(sides - 1) + 1,
        Question::Value(_) | Question::Stat(..) if first < 2 => 2,
        Question::Value(_)
        | Question::Stat(..)
        | Question::RollRevealed
        | Question::DamageRevealed => first.min(MOST) + 12,
        Question::Health(_) | Question::MaxHealth(_) | Question::Roll | Question::Time(_) => 0,
    };
    if room <= MOST { room } else { 0 }
}
