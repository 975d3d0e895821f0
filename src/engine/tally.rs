//! Plain counters of who did the work, in hundredths. They are no part of a fight's state.

use super::fight::Means;
use crate::amount::Amount;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub taken: i128,
    /// The overkill of the damage that this fighter took.
    pub overkilled: i128,
    pub hits_taken: u64,
    pub deeds: Vec<Deeds>,
}

/// What one action, attack or status of a fighter did.
#[derive(Clone, Debug)]
pub(crate) struct Deeds {
    key: (usize, u32),
    pub means: Means,
    pub uses: u64,
    pub hits: u64,
    pub damage: i128,
    pub overkill: i128,
    pub healing: i128,
}

impl Tally {
    /// The deeds of `means`, and where they are.
    #[inline(always)]
    pub(super) fn find(&mut self, means: Means) -> (usize, &mut Deeds) {
        let key = means.key();
        let at = self.deeds.iter().position(|deeds| deeds.key == key);
        let at = at.unwrap_or_else(|| self.start(means));
        (at, &mut self.deeds[at])
    }

    #[cold]
    fn start(&mut self, means: Means) -> usize {
        let key = means.key();
        self.deeds.reserve_exact(1);
        self.deeds.push(Deeds { key, means, uses: 0, hits: 0, damage: 0, overkill: 0, healing: 0 });
        self.deeds.len() - 1
    }

    pub(super) fn deeds(&mut self, means: Means) -> &mut Deeds {
        self.find(means).1
    }
}

impl Deeds {
    #[inline]
    pub(super) fn deal(&mut self, dealt: Amount, overkill: Amount) {
        add(&mut self.damage, dealt);
        add(&mut self.overkill, overkill);
    }

    /// Whether they get a line of their own: a potion's have no name, and a blessing's no numbers.
    pub fn is_listed(&self) -> bool {
        !matches!(self.means, Means::Other)
            && (self.uses > 0 || self.damage > 0 || self.healing > 0)
    }
}

/// `amount` is never negative.
#[inline(always)]
pub(super) fn add(sum: &mut i128, amount: Amount) {
    *sum += i128::from(amount.hundredths() as u64);
}
