//! What a component is able to do, as far as that is known when it loads.

/// Something that a component is able to do, declared with
/// [`Linker::can`](crate::extend::Linker::can).
///
/// A system that is added with [`system_if`](crate::extend::Mechanic::system_if) is left out where
/// nothing has its capability. The constants here also tell the engine what it may assume. A
/// mechanic is taken to have all of them unless it is
/// [`transparent`](crate::extend::Mechanic::transparent).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capability {
    /// Two bits that its name picks, by which a set that lacks it can mostly say so at a glance.
    bits: u64,
    name: &'static str,
}

impl Capability {
    /// It reads, raises or acts for those who went out in an earlier turn.
    pub const REACH_THE_FALLEN: Self = Self::new("reach the fallen");
    /// It treats fighters that are alike differently: by the order in which they are listed, or
    /// by keeping a [`Seat`](crate::extend::Seat) from one turn to the next.
    pub const TELL_APART: Self = Self::new("tell apart");
    /// It looks at the rest of the fight as its fighter enters.
    pub const LOOK_AROUND: Self = Self::new("look around");
    /// It reads a fighter's name, other than for an event.
    pub const READ_NAMES: Self = Self::new("read names");

    /// It makes offers that have a [`priority`](crate::extend::Offer::priority).
    pub const PRIORITY: Self = Self::new("priority");

    /// A capability of a mechanic's own.
    pub const fn new(name: &'static str) -> Self {
        let (mut hash, mut rest) = (0_u32, name.as_bytes());
        while let [byte, others @ ..] = rest {
            (hash, rest) = (hash.wrapping_mul(37).wrapping_add(*byte as u32), others);
        }
        Self { bits: 1 << (hash % 61) | 1 << (hash % 59), name }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Capabilities {
    listed: Vec<Capability>,
    /// No name picks the highest, so only [`ALL`](Self::ALL) has them all.
    bits: u64,
}

impl Capabilities {
    /// Those of fighters who are not known yet.
    pub const ALL: Self = Self { listed: Vec::new(), bits: u64::MAX };

    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        capability.bits & !self.bits == 0
            && (self.bits == u64::MAX || self.listed.contains(&capability))
    }

    pub fn add(&mut self, capability: Capability) {
        if !self.has(capability) {
            self.listed.push(capability);
            self.bits |= capability.bits;
        }
    }

    pub fn add_all(&mut self, others: &Self) {
        others.listed.iter().for_each(|&capability| self.add(capability));
    }
}
