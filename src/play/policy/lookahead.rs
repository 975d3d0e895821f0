//! `policy = "lookahead"` in a game that is too large to search to its end: a tree search through
//! sampled futures.
//!
//! The futures' dice follow from the state alone. So it never sees the rolls to come, it gives the
//! same answer whenever it is in the same state, and exact odds can be worked out for it.

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::judge::{Judge, score};
use super::tree::Tree;
use crate::base::Result;
use crate::dice::{Purpose, Streams};
use crate::engine::{Arena, Policy, Seat};
use crate::play::solver::{Future, Guess, Matrix, Mix, Numberings, Question, State, Walker};
use crate::scenario::Scenario;

/// The futures of each move behind a hint.
const HINT_FUTURES: u32 = 400;

/// A future is judged when about this share of those who stand have had a turn.
const ROUNDS: f64 = 0.25;

/// After a declaration, its whole round must be over.
const ROUNDS_DECLARED: f64 = 1.5;

/// By how many standard errors a move must beat the habit.
const CONVICTION: f64 = 0.5;

/// On a map it can always seem better to let the enemy come. So after a lull of so many rounds, the
/// one under way included, it goes where its list would. 0 where that does not apply.
pub(crate) fn patience(scenario: &Scenario) -> u8 {
    let looks_ahead = |policy| matches!(policy, Policy::Lookahead(_));
    let is_present = match scenario.characters {
        // Any entrant of a tournament can take a seat.
        0 => scenario.templates.iter().any(|it| looks_ahead(it.sheet.policy)),
        _ => (0..scenario.cast.len()).any(|seat| looks_ahead(scenario.policy(seat))),
    };
    let ruleset = &scenario.ruleset;
    let must_fight = ruleset.rulebook.endings.is_empty() && scenario.metrics.goals.is_empty();
    if is_present && must_fight && !ruleset.spaces.is_empty() { 4 } else { 0 }
}

pub(super) struct Lookahead<'s> {
    walker: Walker<'s>,
    judge: &'s Judge,
    numberings: Numberings,
    /// By who is asked too, since those who choose at once are in the same state.
    answers: HashMap<(State, Seat), Mix>,
    tree: Tree,
    room: Vec<f64>,
}

/// The decision being thought about.
struct Subject {
    state: State,
    question: Question,
    /// What its enemies choose at the same time.
    guess: Option<Guess>,
    streams: Streams,
}

/// How a future begins: its number, the move, and the enemies' choice if they have one.
type Opening = (u32, u32, Option<usize>);

/// An even spread of at most so many of a count.
fn spread(count: usize, most: u32) -> Vec<usize> {
    (0..count).step_by(count.div_ceil(most.max(2) as usize).max(1)).collect()
}

pub(super) fn mean_and_variance(sample: &[f64]) -> (f64, f64) {
    let count = sample.len() as f64;
    let mean = sample.iter().sum::<f64>() / count;
    (mean, sample.iter().map(|one| (one - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0))
}

impl<'s> Lookahead<'s> {
    pub fn new(scenario: &'s Scenario, judge: &'s Judge) -> Result<Self> {
        let mut numberings = Numberings::default();
        let walker = Walker::new(scenario, &mut numberings)?;
        let (answers, tree, room) = Default::default();
        Ok(Self { walker, judge, numberings, answers, tree, room })
    }

    /// Whether it remembers so much that it should start afresh.
    pub fn is_full(&mut self) -> bool {
        self.answers.len() % 256 == 255
            && self.answers.len() * 120 + self.numberings.bytes() > 32 << 20
    }

    fn subject(&mut self, arena: &Arena, question: Question) -> Subject {
        let state = self.walker.observe(arena, question.team);
        let seed = self.walker.healths().fold(u64::from(question.moves), |seed, health| {
            seed.wrapping_mul(1_000_003).wrapping_add(health.hundredths() as u64)
        });
        let (guess, streams) =
            (self.walker.guess(question.team), Streams::new(seed, Purpose::Future));
        self.tree.plant(question.moves as usize);
        Subject { state, question, guess, streams }
    }

    pub fn choose(&mut self, arena: &Arena, question: Question, futures: u32) -> Result<Mix> {
        let subject = self.subject(arena, question);
        if self.walker.moves_in_a_lull()
            && let Some(habit) = self.listed(&subject)
        {
            return Ok(smallvec![(habit as u32, 1.0)]);
        }
        let key = (subject.state.clone(), question.chooser);
        if let Some(answer) = self.answers.get(&key) {
            return Ok(answer.clone());
        }
        let answer = match &subject.guess {
            Some(guess) => self.outguess(&subject, guess.choices(1), futures)?,
            None => smallvec![(self.pick(&subject, futures)?, 1.0)],
        };
        self.answers.insert(key, answer.clone());
        Ok(answer)
    }

    /// The futures are spent in heats, after each of which the worse half of the moves drop out.
    /// The team's habit stays in, and only a move that has clearly beaten it is taken instead.
    fn pick(&mut self, subject: &Subject, futures: u32) -> Result<u32> {
        let (habit, moves) = (self.habit(subject), subject.question.moves as usize);
        let mut rivals = spread(moves, futures / 3);
        rivals.retain(|&choice| Some(choice) != habit);
        let (mut scores, mut done) = (vec![Vec::new(); moves], 0);
        let heats = (rivals.len() + habit.iter().len()).next_power_of_two().ilog2().max(1);
        for _ in 0..heats {
            let each = (futures / heats / (rivals.len() + habit.iter().len()) as u32).max(1);
            for &choice in rivals.iter().chain(&habit) {
                for number in done..done + each {
                    scores[choice].push(self.search(subject, (number, choice as u32, None))?);
                }
            }
            done += each;
            let total = |choice: usize| scores[choice].iter().sum::<f64>();
            rivals.sort_by(|&a, &b| total(b).total_cmp(&total(a)).then(a.cmp(&b)));
            rivals.truncate(rivals.len().div_ceil(2));
        }
        let is_better = |&rival: &usize| {
            let Some(habit) = habit else { return true };
            let leads: Vec<f64> =
                scores[rival].iter().zip(&scores[habit]).map(|(a, b)| a - b).collect();
            let (mean, variance) = mean_and_variance(&leads);
            mean > CONVICTION * (variance / leads.len() as f64).sqrt()
        };
        Ok(rivals.first().copied().filter(is_better).or(habit).unwrap_or(0) as u32)
    }

    /// The move that the team's style would take, unless that is random.
    fn habit(&mut self, subject: &Subject) -> Option<usize> {
        self.listed(subject).filter(|_| self.judge.style(subject.question.team) == Policy::List)
    }

    /// The move that the list would take.
    fn listed(&mut self, subject: &Subject) -> Option<usize> {
        self.walker.imagine(Some(&subject.state), subject.streams, 0);
        self.walker.stop_planning(|team| self.judge.style(team));
        self.walker.habit()
    }

    /// Tries each move against each of the enemies' choices, and gives the equilibrium of that table.
    fn outguess(&mut self, subject: &Subject, theirs: usize, futures: u32) -> Result<Mix> {
        let [rows, columns] =
            [subject.question.moves as usize, theirs].map(|count| spread(count, futures.isqrt()));
        let mut scores =
            Matrix { cells: vec![0.0; rows.len() * columns.len()], columns: columns.len() };
        for number in 0..(futures / scores.cells.len() as u32).max(1) {
            for (at, cell) in scores.cells.iter_mut().enumerate() {
                let (row, column) = (rows[at / columns.len()], columns[at % columns.len()]);
                *cell += self.search(subject, (number, row as u32, Some(column)))?;
            }
        }
        let [mix, _] = scores.equilibrium();
        Ok(rows.into_iter().map(|row| row as u32).zip(mix).filter(|one| one.1 > 0.0).collect())
    }

    /// By how much one move does better than another, in each of some futures.
    pub fn leads(
        &mut self,
        arena: &Arena,
        question: Question,
        moves: [u32; 2],
        futures: u32,
    ) -> Result<Vec<f64>> {
        let subject = self.subject(arena, question);
        let lead = |number| {
            Ok(self.search(&subject, (number, moves[0], None))?
                - self.search(&subject, (number, moves[1], None))?)
        };
        (0..futures).map(lead).collect()
    }

    /// What each move is worth, if its team then plays on simply.
    pub fn worths(&mut self, arena: &Arena, question: Question) -> Result<Vec<f64>> {
        let subject = self.subject(arena, question);
        let each = (HINT_FUTURES * 20 / subject.question.moves.max(20)).max(2);
        let theirs =
            |number| subject.guess.as_ref().map(|guess| number as usize % guess.choices(1));
        self.walker.stop_planning(|team| self.judge.style(team));
        let mut worths = vec![0.0; subject.question.moves as usize];
        for (choice, worth) in (0..).zip(&mut worths) {
            for number in 0..each {
                let mut future = self.open(&subject, (number, choice, theirs(number)));
                self.walker.go_on(&mut future, u64::MAX)?;
                *worth += self.walker.worth(&future, question.team)? / f64::from(each);
            }
        }
        Ok(worths)
    }

    /// Begins a future.
    fn open(&mut self, subject: &Subject, (number, choice, theirs): Opening) -> Future {
        let future = self.walker.imagine(Some(&subject.state), subject.streams, number.into());
        self.walker.try_move(subject.question, choice, subject.guess.as_ref().zip(theirs));
        future
    }

    /// Follows one future down the tree, and from there simply, and gives its score.
    fn search(&mut self, subject: &Subject, opening: Opening) -> Result<f64> {
        let (mut future, judge, team) =
            (self.open(subject, opening), self.judge, subject.question.team);
        let rounds = subject.question.declaration.map_or(ROUNDS, |_| ROUNDS_DECLARED);
        let turns =
            if judge.can_foresee(team) { self.walker.turns_after(rounds) } else { u64::MAX };
        let mut path: SmallVec<[usize; 8]> = smallvec![opening.1 as usize];
        loop {
            let node = path[path.len() - 1];
            let is_ripe = self.tree.is_ripe(node);
            self.walker.stop_planning(|it| {
                if is_ripe && it == team { Policy::Best } else { judge.style(it) }
            });
            self.walker.go_on(&mut future, turns)?;
            let Some((chooser, moves)) = self.walker.asked().filter(|_| !future.is_over()) else {
                break;
            };
            let step = is_ripe.then(|| self.tree.descend(node, chooser, moves));
            path.extend(step.map(|step| step.0));
            self.walker.answer(step.and_then(|step| step.1).unwrap_or(judge.habit(team)));
        }
        let score = if future.is_over() {
            score(&mut self.walker, &future, team)?
        } else {
            judge.foresee(&self.walker, team, &mut self.room)
        };
        self.tree.record(&path, score);
        Ok(score)
    }
}
