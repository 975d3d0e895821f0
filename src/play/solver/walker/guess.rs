//! Declarations that two sides make at once, as one choice of a row and one of a column.

use smallvec::SmallVec;

use crate::engine::{Answer, Bout, Policy};

/// A side's choice is a number with a digit for each of its declarations, the first the lowest.
pub(crate) struct Guess {
    /// For each declaration of each side: its place among all, and how many moves it has.
    sides: [SmallVec<[(usize, usize); 4]>; 2],
}

impl Guess {
    /// The most pairs of choices that are solved.
    pub const MOST: usize = 1 << 16;

    /// Between a team and all others, if the bout waits for declarations in which both have a
    /// choice. Those that are asked late are no part of it.
    pub fn of(bout: &Bout, team: u32) -> Option<Self> {
        bout.position.next_to_declare()?;
        let mut guess = Self { sides: Default::default() };
        for (at, one) in bout.position.declared.iter().enumerate() {
            let (member, moves) = (&bout.members[one.seat.index()], one.decision.moves.len());
            // Only a player is asked when there is one move.
            if !one.is_asked_late && moves > usize::from(member.policy != Policy::Played) {
                guess.sides[usize::from(member.team != team)].push((at, moves));
            }
        }
        (guess.choices(0) > 1 && guess.choices(1) > 1).then_some(guess)
    }

    /// With the rows for the team that declares first, as the solver has it.
    pub fn as_solved(bout: &Bout) -> Option<(u32, Self)> {
        let first = bout.position.declared.iter().find(|one| !one.is_asked_late)?;
        let team = bout.members[first.seat.index()].team;
        Some((team, Self::of(bout, team)?))
    }

    pub fn choices(&self, side: usize) -> usize {
        self.sides[side].iter().fold(1, |count, digit| count.saturating_mul(digit.1))
    }

    /// The move that a side's choice means for each of its declarations.
    pub fn moves(&self, side: usize, mut choice: usize) -> impl Iterator<Item = (usize, usize)> {
        self.sides[side].iter().map(move |&(at, moves)| {
            let digit = choice % moves;
            choice /= moves;
            (at, digit)
        })
    }

    /// The row and the column of a pair of choices. Pairs are numbered row by row.
    pub fn split(&self, pair: u32) -> [usize; 2] {
        [pair as usize / self.choices(1), pair as usize % self.choices(1)]
    }

    /// The [moves](Self::moves) of both sides.
    pub fn moves_of_pair(&self, pair: u32) -> impl Iterator<Item = (usize, usize)> {
        let [row, column] = self.split(pair);
        self.moves(0, row).chain(self.moves(1, column))
    }

    /// Takes back all its answers.
    pub fn reopen(&self, bout: &mut Bout) {
        let all = self.sides.iter().flatten();
        all.for_each(|&(at, _)| bout.position.declared[at].decision.answer = None);
        bout.heed_answers();
    }

    /// Answers some declarations with [moves](Self::moves).
    pub fn answer(moves: impl Iterator<Item = (usize, usize)>, bout: &mut Bout) {
        for (at, answer) in moves {
            bout.position.declared[at].decision.answer = Some(Answer::Move(answer));
        }
        bout.heed_answers();
    }

    /// The side that has a declaration.
    pub fn side_of(&self, declaration: usize) -> usize {
        usize::from(self.sides[1].iter().any(|digit| digit.0 == declaration))
    }

    /// For the declaration that a bout waits for: each choice of its side that agrees with what its
    /// team-mates have answered, and the move that this means for it.
    pub fn fitting(&self, bout: &Bout) -> Vec<(usize, usize)> {
        let (asked, declared) =
            (bout.position.next_to_declare().unwrap_or(0), &bout.position.declared);
        let side = self.side_of(asked);
        let agrees = |(at, answer): (usize, usize)| {
            declared[at].decision.answer.is_none_or(|given| given == Answer::Move(answer))
        };
        let own =
            |choice| self.moves(side, choice).find(|one| one.0 == asked).map_or(0, |one| one.1);
        let choices =
            (0..self.choices(side)).filter(|&choice| self.moves(side, choice).all(agrees));
        choices.map(|choice| (choice, own(choice))).collect()
    }
}
