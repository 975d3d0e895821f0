//! `policy = "lookahead"`: each move is tried in sampled futures, and the one that fares best is taken.
//!
//! The futures' dice follow from the state alone. So it never sees the rolls to come, it makes the
//! same choice whenever it is in the same state, and exact odds can be worked out for it.

use foldhash::HashMap;

use crate::base::error::Result;
use crate::dice::{Purpose, Streams};
use crate::engine::{Arena, Policy};
use crate::play::solver::{Numberings, State, Wait, Walker};
use crate::scenario::Scenario;

/// The futures of each move behind a hint.
const HINT_FUTURES: u32 = 400;

pub(super) struct Lookahead<'s> {
    walker: Walker<'s>,
    numberings: Numberings,
    choices: HashMap<State, u32>,
}

/// The decision being thought about.
struct Subject {
    state: State,
    team: u32,
    moves: u32,
    streams: Streams,
}

/// Sums over a move's futures, apart for each way of playing on: by the list, and at random.
#[derive(Clone, Copy, Default)]
struct Prospect {
    futures: [u32; 2],
    worth: [f64; 2],
    /// The worth, with a little for how well the fight went. That tells moves apart where all
    /// futures end alike.
    score: [f64; 2],
}

impl Prospect {
    fn mean(&self, sums: [f64; 2], style: usize) -> f64 {
        sums[style] / f64::from(self.futures[style].max(1))
    }
}

impl<'s> Lookahead<'s> {
    pub fn new(scenario: &'s Scenario) -> Result<Self> {
        let mut numberings = Numberings::default();
        Ok(Self {
            walker: Walker::new(scenario, &mut numberings)?,
            numberings,
            choices: HashMap::default(),
        })
    }

    /// Whether it remembers so much that it should start afresh.
    pub fn is_full(&mut self) -> bool {
        self.choices.len() % 256 == 255
            && self.choices.len() * 100 + self.numberings.bytes() > 32 << 20
    }

    fn subject(&mut self, arena: &Arena) -> Subject {
        let (state, wait) = self.walker.observe(arena);
        let (team, moves) =
            if let Wait::Decision { team, moves } = wait { (team, moves) } else { (0, 0) };
        let seed = self.walker.healths().fold(u64::from(moves), |seed, health| {
            seed.wrapping_mul(1_000_003).wrapping_add(health.hundredths() as u64)
        });
        Subject { state, team, moves, streams: Streams::new(seed, Purpose::Future) }
    }

    /// The futures are spent in heats, after each of which the worse half of the moves drop out.
    pub fn choose(&mut self, arena: &Arena, futures: u32) -> Result<u32> {
        let subject = self.subject(arena);
        if let Some(choice) = self.choices.get(&subject.state) {
            return Ok(*choice);
        }
        // Where there are more moves than futures to try them in, an even spread of them is tried.
        let stride = subject.moves.div_ceil((futures / 4).max(2)).max(1);
        let mut contenders: Vec<u32> = (0..subject.moves).step_by(stride as usize).collect();
        let mut prospects = vec![Prospect::default(); subject.moves as usize];
        let (heats, mut done) = (contenders.len().next_power_of_two().ilog2().max(1), 0);
        while contenders.len() > 1 {
            let each = (futures / heats / contenders.len() as u32).next_multiple_of(2).max(2);
            self.sample(&subject, &contenders, done..done + each, &mut prospects)?;
            done += each;
            let score = |index: u32| prospects[index as usize].score.iter().sum::<f64>();
            contenders.sort_by(|&a, &b| score(b).total_cmp(&score(a)).then(a.cmp(&b)));
            contenders.truncate(contenders.len().div_ceil(2));
        }
        let choice = contenders.first().copied().unwrap_or(0);
        self.choices.insert(subject.state, choice);
        Ok(choice)
    }

    /// What each move is worth, if its team plays on in whichever way is better.
    pub fn chances(&mut self, arena: &Arena) -> Result<Vec<f64>> {
        let subject = self.subject(arena);
        let (moves, mut prospects): (Vec<u32>, Vec<Prospect>) =
            (0..subject.moves).map(|at| (at, Prospect::default())).unzip();
        let each = (HINT_FUTURES * 20 / subject.moves.max(20)).next_multiple_of(2).max(2);
        self.sample(&subject, &moves, 0..each, &mut prospects)?;
        let total = |style| prospects.iter().map(|one| one.mean(one.worth, style)).sum::<f64>();
        let style = usize::from(total(1) > total(0));
        Ok(prospects.iter().map(|one| one.mean(one.worth, style)).collect())
    }

    /// Plays out the numbered `futures` after each of `moves`.
    fn sample(
        &mut self,
        subject: &Subject,
        moves: &[u32],
        futures: std::ops::Range<u32>,
        prospects: &mut [Prospect],
    ) -> Result<()> {
        for number in futures {
            let (style, luck) = (number as usize % 2, (subject.streams, number.into()));
            self.walker.stop_planning([Policy::List, Policy::Random][style]);
            for &choice in moves {
                let future = self.walker.play_out(&subject.state, (subject.team, choice), luck)?;
                let prospect = &mut prospects[choice as usize];
                prospect.futures[style] += 1;
                prospect.worth[style] += future.worth;
                prospect.score[style] +=
                    future.worth + future.advantage - 1e-5 * f64::from(future.steps);
            }
        }
        Ok(())
    }
}
