//! One thread's lanes for duels. Entrants are cards, dealt onto pooled entities for each duel.

use std::ops::Range;

use crate::amount::Amount;
use crate::dice::Dice;
use crate::engine::{Bout, Card, Driver, Engine, Fighter, Member, Seat, Verdict};
use crate::error::Result;
use crate::scenario::Roster;

/// The most duels in lockstep.
const LANES: u64 = 64;

pub(super) const CORNERS: [Seat; 2] = [Seat(0), Seat(1)];

/// An entrant's state: its mould, and a card of that mould.
#[derive(Clone, Copy)]
pub(super) struct Hand<'c> {
    pub mould: u32,
    pub card: &'c [u32],
}

/// How a duel ended.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Decision {
    /// Of the first striker, and of the second. A loser's counts as 0.
    pub health: [Amount; 2],
    /// The corner that won.
    pub winner: Option<usize>,
    /// Whether anything in it was left to chance.
    pub drawn: bool,
}

impl Decision {
    /// The corner that goes on where a duel must be settled: after a stalemate, the one with more
    /// health, and the second striker if they are equal or both out.
    pub fn survivor(&self) -> usize {
        let [first, second] = self.health;
        self.winner.unwrap_or(usize::from(first <= second || first <= Amount::ZERO))
    }
}

pub(super) struct Ring<'r> {
    pub roster: &'r Roster,
    pub engine: Engine,
    /// Who is in each lane's corners, and of which mould.
    corners: Vec<[(u32, Fighter); 2]>,
    /// Spawned fighters that are in no corner, and where among them those of each mould are.
    spares: Vec<(Member, Fighter)>,
    pools: Vec<Vec<usize>>,
    /// The card of a fighter that has yet to enter, by mould.
    blanks: Vec<Option<Card>>,
}

impl<'r> Ring<'r> {
    /// A ring for about this many duels. One that `narrates` holds them one at a time.
    pub fn new(roster: &'r Roster, duels: u64, narrates: bool) -> Result<Self> {
        let mut engine = Engine::new(&roster.kit, Driver::Headless)?;
        let lanes = if narrates { 1 } else { duels.clamp(1, LANES) };
        let mut corners = Vec::new();
        for mould in
            roster.moulds.first().into_iter().flat_map(|mould| (0..lanes).map(move |_| mould))
        {
            let [(first, a), (second, b)] =
                CORNERS.map(|_| engine.spawn(&mould.template, &roster.kit));
            let mut bout = Bout::new(vec![first, second.in_team(1)], roster.format);
            bout.log = narrates.then(Vec::new);
            engine.add_lane(bout);
            corners.push([(0, a), (0, b)]);
        }
        let (pools, blanks) = roster.moulds.iter().map(|_| (Vec::new(), None)).unzip();
        Ok(Self { roster, engine, corners, spares: Vec::new(), pools, blanks })
    }

    pub fn lanes(&self) -> usize {
        self.corners.len()
    }

    /// The card of a fighter of a mould that has yet to enter.
    pub fn blank(&mut self, mould: usize) -> Card {
        let blank = self.blanks[mould].get_or_insert_with(|| {
            let (member, mut fighter) =
                self.engine.spawn(&self.roster.moulds[mould].template, &self.roster.kit);
            let card = self.engine.card(&mut fighter);
            self.pools[mould].push(self.spares.len());
            self.spares.push((member, fighter));
            card
        });
        blank.clone()
    }

    /// Puts a fighter of a mould in a corner, in whatever state it was left.
    #[inline]
    pub fn seat(&mut self, lane: usize, corner: usize, mould: u32) -> (&mut Engine, &mut Fighter) {
        let (seated, fighter) = &mut self.corners[lane][corner];
        if *seated != mould {
            let at = self.pools[mould as usize].pop().unwrap_or_else(|| {
                let template = &self.roster.moulds[mould as usize].template;
                self.spares.push(self.engine.spawn(template, &self.roster.kit));
                self.spares.len() - 1
            });
            let (member, spare) = &mut self.spares[at];
            self.engine.bout(lane).exchange(CORNERS[corner], member);
            std::mem::swap(fighter, spare);
            self.pools[*seated as usize].push(at);
            *seated = mould;
        }
        (&mut self.engine, fighter)
    }

    #[inline]
    pub fn open(&mut self, lane: usize, hands: [Hand; 2], dice: Dice) {
        for (corner, hand) in hands.into_iter().enumerate() {
            let (engine, fighter) = self.seat(lane, corner, hand.mould);
            engine.load(fighter, hand.card);
        }
        let bout = self.engine.bout(lane);
        bout.restart(dice);
        bout.open(CORNERS);
    }

    /// How the duel in a lane ended. `entrants` are named if it had a fault.
    #[inline]
    pub fn decision(&mut self, lane: usize, entrants: impl Fn(usize) -> usize) -> Result<Decision> {
        let bout = self.engine.bout(lane);
        if bout.has_fault()
            && let Some(fault) =
                bout.fault_naming(|corner| (corner < 2).then(|| self.roster.name(entrants(corner))))
        {
            return Err(fault);
        }
        let winner = if let Some(Verdict::Won(seat)) = bout.position.verdict {
            Some(seat.index())
        } else {
            None
        };
        let drawn = bout.dice.take_drawn();
        let health = [0, 1].map(|corner| match winner {
            Some(winner) if winner != corner => Amount::ZERO,
            _ => self.engine.health(&self.corners[lane][corner].1).current(),
        });
        Ok(Decision { health, winner, drawn })
    }

    /// Appends the card of the fighter in a corner.
    #[inline]
    pub fn save(&mut self, lane: usize, corner: usize, card: &mut impl Extend<u32>) {
        self.engine.save(&mut self.corners[lane][corner].1, card);
    }

    /// Adds to `read`, by mould, the bits of the stats that have been read since the last call.
    pub fn take_consulted(&mut self, read: &mut [u64]) {
        for (bout, corners) in self.engine.bouts().iter_mut().zip(&self.corners) {
            for (member, (mould, _)) in bout.members.iter_mut().zip(corners) {
                read[*mould as usize] |= member.consulted.take();
            }
        }
        for (pool, read) in self.pools.iter().zip(read) {
            pool.iter().for_each(|&at| *read |= self.spares[at].0.consulted.take());
        }
    }

    /// Steps the first `width` lanes until all are over.
    pub fn fight(&mut self, width: usize) {
        self.fight_until(0..width, width);
    }

    /// Steps the first `width` lanes until those that are `awaited` are over.
    #[inline]
    pub fn fight_until(&mut self, awaited: Range<usize>, mut width: usize) {
        loop {
            let bouts = self.engine.bouts();
            if bouts[awaited.clone()].iter().all(Bout::is_over) {
                return;
            }
            width -= bouts[..width].iter().rev().take_while(|bout| bout.is_over()).count();
            self.engine.step(width);
        }
    }
}
