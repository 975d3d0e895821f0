//! The steps that have been taken before, as trees of the questions that they asked.

use foldhash::HashMap;

use crate::dice::Draw;
use crate::engine::bout::{AIMS, Question};
use crate::engine::fight::Fight;

/// A node's number.
pub(super) type At = u32;

#[derive(Clone, Copy, Debug)]
enum Content {
    /// No step has come this way.
    Nothing,
    /// Those that have cannot be remembered.
    Void,
    /// The number of the step's sequel.
    Sequel(u32),
    Ask(Question),
}

#[derive(Clone, Copy, Debug)]
struct Node {
    content: Content,
    /// The first of the children that follow each other, and in the top byte, how many do. They are
    /// for the answers from 0.
    children: u32,
}

/// Where a bout's answers have led.
pub(super) enum Found {
    Sequel(u32),
    Nothing,
    Void,
}

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// The children for all other answers.
    strays: HashMap<(At, u64), At>,
}

impl Tree {
    /// The most answers that a question keeps room for.
    const WIDEST: u64 = 64;

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + self.strays.len() * 40
    }

    /// Adds so many empty nodes, and returns the first.
    pub fn sprout(&mut self, count: usize) -> At {
        let first = self.nodes.len();
        self.nodes.resize(first + count, Node { content: Content::Nothing, children: 0 });
        first as At
    }

    /// Puts each question to a bout, from a root on. That changes nothing but its dice.
    #[inline(always)]
    pub fn walk(&self, mut at: At, fight: &mut Fight) -> Found {
        loop {
            let node = &self.nodes[at as usize];
            let answer = match &node.content {
                Content::Ask(question) => answer(question, fight),
                Content::Sequel(sequel) => return Found::Sequel(*sequel),
                Content::Nothing => return Found::Nothing,
                Content::Void => return Found::Void,
            };
            let Some(child) = self.child(at, node, answer) else { return Found::Nothing };
            at = child;
        }
    }

    #[inline(always)]
    fn child(&self, at: At, node: &Node, answer: u64) -> Option<At> {
        if answer < u64::from(node.children >> 24) {
            Some((node.children & 0xff_ffff) + answer as At)
        } else {
            self.strays.get(&(at, answer)).copied()
        }
    }

    /// Adds the path of a step that was traced in a bout of so many `seats`.
    pub fn add(&mut self, mut at: At, answers: &[(Question, u64)], sequel: Option<u32>, seats: usize) {
        for &(question, answer) in answers {
            let answer = match (self.nodes[at as usize].content, question) {
                (Content::Nothing, _) => {
                    let room = room(question, seats as u64);
                    let children = self.sprout(room as usize) | (room as u32) << 24;
                    self.nodes[at as usize] = Node { content: Content::Ask(question), children };
                    answer
                }
                (Content::Ask(Question::State(seat, usual)), Question::State(same, state))
                    if seat == same =>
                {
                    (usual ^ state).into()
                }
                (Content::Ask(asked), _) if asked == question => answer,
                // Two ways to the same result can ask differently. The first is kept.
                _ => return,
            };
            at = self.child(at, &self.nodes[at as usize], answer).unwrap_or_else(|| {
                let child = self.sprout(1);
                self.strays.insert((at, answer), child);
                child
            });
        }
        if let content @ Content::Nothing = &mut self.nodes[at as usize].content {
            *content = sequel.map_or(Content::Void, Content::Sequel);
        }
    }
}

/// For how many answers, from 0, a question keeps room.
fn room(question: Question, seats: u64) -> u64 {
    match question {
        Question::State(..) => 1,
        Question::Below(..) | Question::Outlasts(..) => 2,
        Question::Standing(_) | Question::TeamsLeft => 3,
        Question::Strength(_) | Question::Others(_) | Question::Aim(..) => seats + 1,
        Question::Draw(draw) => Some(Draw::ways(draw)).filter(|ways| *ways <= Tree::WIDEST).unwrap_or(0),
        Question::Health(_) | Question::MaxHealth(_) | Question::Roll | Question::Time(_) => 0,
    }
}

#[inline(always)]
fn answer(question: &Question, fight: &mut Fight) -> u64 {
    let (members, attendance) = (&fight.bout.members, &fight.bout.attendance);
    match *question {
        Question::State(seat, usual) => (members[seat.index()].saved.state ^ usual).into(),
        Question::Health(seat) => members[seat.index()].health.current.hundredths() as u64,
        Question::MaxHealth(seat) => members[seat.index()].health.max.hundredths() as u64,
        Question::Below(seat, mark) => {
            (members[seat.index()].health.current.hundredths() < mark.into()).into()
        }
        Question::Standing(seat) => {
            let entry = attendance.entry(seat);
            u64::from(entry.standing) + u64::from(entry.hidden)
        }
        Question::Roll => attendance.roll().as_number(),
        Question::Strength(team) => attendance.strength(team) as u64,
        Question::Others(team) => (attendance.standing().len() - attendance.strength(team)) as u64,
        Question::Outlasts(team, losses) => (attendance.strength(team) > losses as usize).into(),
        Question::TeamsLeft => attendance.teams_left().into(),
        Question::Time(time) => fight.bout.time(time),
        Question::Aim(seat, aim) => {
            let enemy = fight.enemy_of(seat, AIMS[usize::from(aim) % AIMS.len()]);
            enemy.map_or(0, |enemy| enemy.index() as u64 + 1)
        }
        Question::Draw(draw) => fight.bout.dice.draw(draw),
    }
}
