//! Plain counters of who did the work, in hundredths. They are no part of a fight's state.

use std::collections::BTreeMap;

use super::blow::Means;
use crate::base::Amount;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tally {
    pub taken: i128,
    /// The overkill of the damage that this fighter took.
    pub overkilled: i128,
    /// Counted only in a narrated run.
    pub hits_taken: u64,
    /// How often a summons came to this seat.
    pub arrivals: u64,
    pub deeds: Vec<Deeds>,
    /// By the numbers of a space and of a place in it, how many of each [`Presence`] it had there.
    pub presences: BTreeMap<(u32, u32), [u64; 2]>,
}

/// What a heat map counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// A fighter ended its turn there.
    Turn,
    /// It went out there.
    Fall,
}

/// What one action, attack or status of a fighter did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Deeds {
    key: u64,
    pub means: Means,
    pub uses: u64,
    pub hits: u64,
    pub damage: i128,
    pub overkill: i128,
    pub healing: i128,
}

impl Tally {
    /// What was done by some means.
    #[inline(always)]
    pub fn deeds(&mut self, means: &Means) -> &mut Deeds {
        let at = self.place_of(means);
        &mut self.deeds[at]
    }

    /// Where among its deeds that is.
    #[inline(always)]
    pub fn place_of(&mut self, means: &Means) -> usize {
        // Tells means apart without reading any text. One name at two addresses only splits a
        // tally, and tallies are joined by name in the end.
        let key = match *means {
            Means::Attack { name, .. } => name.as_ptr().addr() as u64 ^ (name.len() as u64) << 48,
            Means::Action(label) => !u64::from(label.0),
            Means::Other => 0,
        };
        let at = self.deeds.iter().position(|deeds| deeds.key == key);
        at.unwrap_or_else(|| self.start(key, means))
    }

    /// Adds each of `others`, so many `times` over, to the tally of the same seat.
    pub fn add_all(tallies: &mut [Self], others: &[Self], times: u64) {
        let count =
            |sum: &mut u64, more: u64| *sum = sum.saturating_add(more.saturating_mul(times));
        let all = |more: i128| more * i128::from(times);
        for (ours, theirs) in tallies.iter_mut().zip(others) {
            ours.taken += all(theirs.taken);
            ours.overkilled += all(theirs.overkilled);
            count(&mut ours.hits_taken, theirs.hits_taken);
            count(&mut ours.arrivals, theirs.arrivals);
            for (place, more) in &theirs.presences {
                let sums = ours.presences.entry(*place).or_default();
                sums.iter_mut().zip(more).for_each(|(sum, &more)| count(sum, more));
            }
            for more in &theirs.deeds {
                let deeds = ours.deeds(&more.means);
                count(&mut deeds.uses, more.uses);
                count(&mut deeds.hits, more.hits);
                deeds.damage += all(more.damage);
                deeds.overkill += all(more.overkill);
                deeds.healing += all(more.healing);
            }
        }
    }

    #[cold]
    fn start(&mut self, key: u64, means: &Means) -> usize {
        self.deeds.reserve_exact(1);
        self.deeds.push(Deeds { key, means: *means, ..Deeds::default() });
        self.deeds.len() - 1
    }
}

impl Deeds {
    #[inline(always)]
    pub fn add_harm(&mut self, dealt: Amount, overkill: Amount) {
        self.damage += i128::from(dealt.hundredths());
        self.overkill += i128::from(overkill.hundredths());
    }

    /// Whether they get a line of their own: a potion's have no name, and a blessing's no numbers.
    pub fn is_listed(&self) -> bool {
        self.means != Means::Other && (self.uses > 0 || self.damage > 0 || self.healing > 0)
    }
}
