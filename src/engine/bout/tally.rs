//! Plain counters of who did the work, in hundredths. They are no part of a fight's state.

use super::blow::Means;
use crate::amount::Amount;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub taken: i128,
    /// The overkill of the damage that this fighter took.
    pub overkilled: i128,
    pub hits_taken: u64,
    /// How often a summons came to this seat.
    pub arrivals: u64,
    pub deeds: Vec<Deeds>,
}

/// What one action, attack or status of a fighter did.
#[derive(Clone, Debug, Default)]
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
    #[inline(always)]
    pub fn deeds(&mut self, means: &Means) -> &mut Deeds {
        // Tells means apart without reading any text. One name at two addresses only splits a
        // tally, and tallies are joined by name in the end.
        let key = match *means {
            Means::Attack { name, .. } => name.as_ptr().addr() as u64 ^ (name.len() as u64) << 48,
            Means::Action(label) => !u64::from(label.0),
            Means::Other => 0,
        };
        let at = self.deeds.iter().position(|deeds| deeds.key == key);
        let at = at.unwrap_or_else(|| self.start(key, means));
        &mut self.deeds[at]
    }

    #[cold]
    fn start(&mut self, key: u64, means: &Means) -> usize {
        self.deeds.reserve_exact(1);
        self.deeds.push(Deeds { key, means: *means, ..Deeds::default() });
        self.deeds.len() - 1
    }

    #[inline]
    pub fn suffer(&mut self, dealt: Amount, overkill: Amount) {
        add(&mut self.taken, dealt);
        add(&mut self.overkilled, overkill);
    }
}

impl Deeds {
    #[inline]
    pub fn deal(&mut self, dealt: Amount, overkill: Amount) {
        add(&mut self.damage, dealt);
        add(&mut self.overkill, overkill);
    }

    pub fn heal(&mut self, healing: Amount) {
        add(&mut self.healing, healing);
    }

    /// Whether they get a line of their own: a potion's have no name, and a blessing's no numbers.
    pub fn is_listed(&self) -> bool {
        self.means != Means::Other && (self.uses > 0 || self.damage > 0 || self.healing > 0)
    }
}

/// `amount` is never negative.
#[inline]
fn add(sum: &mut i128, amount: Amount) {
    *sum += i128::from(amount.hundredths() as u64);
}
