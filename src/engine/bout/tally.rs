//! Plain counters of who did the work, in hundredths. They are no part of a fight's state.

use super::blow::Means;
use crate::amount::Amount;
use crate::engine::seat::Seat;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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
    /// The place among its deeds of what was done by some means.
    #[inline(always)]
    pub fn place(&mut self, means: &Means) -> usize {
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
            for more in &theirs.deeds {
                let place = ours.place(&more.means);
                let deeds = &mut ours.deeds[place];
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
    /// Whether they get a line of their own: a potion's have no name, and a blessing's no numbers.
    pub fn is_listed(&self) -> bool {
        self.means != Means::Other && (self.uses > 0 || self.damage > 0 || self.healing > 0)
    }
}

/// A fighter, and a [place](Tally::place) among its deeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Doer(pub Seat, pub u32);

/// One thing to be counted. Its amounts are never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mark {
    Use(Doer),
    /// Damage, or a blow without any. What one does to itself, other than by a blow, is nobody's deed.
    Harm {
        by: Option<Doer>,
        target: Seat,
        dealt: Amount,
        overkill: Amount,
        is_blow: bool,
        is_harmful: bool,
    },
    Heal(Doer, Amount),
}

impl Mark {
    /// Counts it so many `times`, with so much `more` dealt and so much more overkill in all.
    #[inline(always)]
    pub fn add_to(&self, tallies: &mut [Tally], times: u64, more: [i128; 2]) {
        #[inline(always)]
        fn deeds(tallies: &mut [Tally], Doer(seat, place): Doer) -> &mut Deeds {
            &mut tallies[seat.index()].deeds[place as usize]
        }
        let all = |amount: Amount| i128::from(amount.hundredths() as u64) * i128::from(times);
        match *self {
            Self::Use(by) => deeds(tallies, by).uses += times,
            Self::Heal(by, healing) => deeds(tallies, by).healing += all(healing),
            Self::Harm { by, target, dealt, overkill, is_blow, is_harmful } => {
                let (dealt, overkill) = (all(dealt) + more[0], all(overkill) + more[1]);
                let target = &mut tallies[target.index()];
                target.taken += dealt;
                target.overkilled += overkill;
                target.hits_taken += u64::from(is_blow && is_harmful) * times;
                if let Some(by) = by {
                    let deeds = deeds(tallies, by);
                    deeds.hits += u64::from(is_blow) * times;
                    deeds.damage += dealt;
                    deeds.overkill += overkill;
                }
            }
        }
    }
}
