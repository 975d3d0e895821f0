//! Plain counters of who did the work, in hundredths. They are no part of a fight's state.

use super::fight::Means;
use crate::amount::Amount;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub dealt: i128,
    pub overkill: i128,
    pub taken: i128,
    /// The overkill of blows that this fighter took.
    pub overkilled: i128,
    pub healing: i128,
    pub hits_taken: u64,
    pub deeds: Vec<Deeds>,
}

/// What one action, attack or status of a fighter did.
#[derive(Clone, Debug)]
pub(crate) struct Deeds {
    pub means: Means,
    pub uses: u64,
    pub hits: u64,
    pub damage: i128,
    pub healing: i128,
}

impl Tally {
    #[inline]
    pub(super) fn deeds(&mut self, means: Means) -> &mut Deeds {
        let at = self.deeds.iter().position(|deeds| deeds.means.is(means)).unwrap_or_else(|| {
            self.deeds.push(Deeds { means, uses: 0, hits: 0, damage: 0, healing: 0 });
            self.deeds.len() - 1
        });
        &mut self.deeds[at]
    }
}

#[inline]
pub(super) fn add(sum: &mut i128, amount: Amount) {
    *sum += i128::from(amount.hundredths());
}
