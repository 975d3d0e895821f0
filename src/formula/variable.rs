//! What a name in a formula stands for.

/// A numbered place among a fighter's [`Stats`](crate::Stats).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stat(pub(crate) u16);

impl Stat {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// Its bit in a set of stats. Past the 64th they share bits, which errs towards "in the set".
    #[inline]
    pub(crate) fn bit(self) -> u64 {
        1_u64.rotate_left(self.0.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Of(Party, Trait),
    Round,
    Encounter,
    Scoped(Scoped),
    /// A number that whoever works out the formula supplies, such as a metric's `rounds`.
    Given(u32),
    /// One of the values of a `let`, by its slot.
    Local(u16),
    /// Whether the blow or action that the formula is about has the tag with this name, or the type
    /// with this multiplier.
    Type(Stat),
    /// How far apart two fighters are.
    Distance(Party, Party),
    /// Whom `total` and its kin go over.
    Group(Group),
    /// How many of the rulebook's group with this number stand.
    Standing(u32),
    /// The health that they have between them.
    TeamHealth(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    /// Those who stand, the fighter itself aside.
    Allies,
    Enemies,
    /// The rulebook's group with this number, the fallen included.
    Team(u32),
}

/// Whose trait a name reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Party {
    Own,
    Target,
    /// The enemy that the fighter would aim at.
    Enemy,
    /// The member of a group that is being gone over.
    Each,
    /// Whoever applied a status, as they were then; or a summoner.
    Source,
    /// The character in this seat, in a metric.
    Seat(u32),
}

/// A number that each fighter has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Trait {
    Stat(Stat),
    Health,
    MaxHealth,
    Turn,
    Enemies,
    Allies,
}

impl Trait {
    pub const NAMED: [(&str, Self); 5] = [
        ("health", Self::Health),
        ("max_health", Self::MaxHealth),
        ("turn", Self::Turn),
        ("enemies", Self::Enemies),
        ("allies", Self::Allies),
    ];
}

/// A name that only some formulas can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scoped {
    /// `blow`: the damage of the blow under way, as it stands.
    Blow,
    /// `roll`: what the blow under way rolled.
    Roll,
    /// `dealt`: the health that the blow under way took, overkill aside.
    Dealt,
    /// `stacks`: how many stacks of a status its bearer has.
    Stacks,
    /// `trigger.roll`: the `roll` of the blow that set this off.
    TriggerRoll,
    /// `trigger.dealt`: the `dealt` of the blow that set this off.
    TriggerDealt,
}

impl Scoped {
    pub(crate) const NAMED: [(&str, Self); 6] = [
        ("blow", Self::Blow),
        ("roll", Self::Roll),
        ("dealt", Self::Dealt),
        ("stacks", Self::Stacks),
        ("trigger.roll", Self::TriggerRoll),
        ("trigger.dealt", Self::TriggerDealt),
    ];

    /// Where the name can be read, for an error message.
    pub(crate) fn habitat(self) -> &'static str {
        match self {
            Self::Blow => "`damage_taken`, and an action fired on `struck`",
            Self::Roll => {
                "the keys of each blow of an action that has a `roll`, and its `on_hit`; `then` and `again` read a `let`"
            }
            Self::Dealt => "an action's `drain` and `recoil`",
            Self::Stacks => "a status",
            Self::TriggerRoll | Self::TriggerDealt => {
                "an action fired on `hit`, `hurt`, `damaged` or another event of a blow"
            }
        }
    }
}
