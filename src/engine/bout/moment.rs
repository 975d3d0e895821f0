//! The moments that rules answer.

use std::ops::BitOr;

/// Something that happens to a fighter, for a [`Rule`](crate::extend::Rule) to answer.
///
/// In the answer, [`Fight::me`](crate::extend::Fight::me) is the fighter that has the rule's
/// component, or to whom an item or a status lends it. Each [`Phase`](crate::extend::Phase) lists
/// the moments that are usually answered in it, and one that comes too early or too late is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// My starting values are being worked out, once for the whole run; or the status that has the
    /// component has taken hold. Change only me, and keep no [`Seat`](crate::extend::Seat).
    Enter,
    /// A fight that I am in begins.
    FightStart,
    /// My turn begins, even if I am stunned.
    TurnStart,
    /// My turn goes ahead, before I choose what to do.
    Upkeep,
    /// I have a turn or a retaliation to spend, and no rule has spent it yet. To a policy, all that
    /// a rule might do here is one option; [`Rule::offer`](crate::extend::Rule::offer) gives it more.
    Choice,
    /// I aim a blow at an enemy, whether or not it lands.
    Attack,
    /// My blow lands, on anyone, with or without damage.
    Hit,
    /// My blow lands and has damage, even of 0.
    Harm,
    /// A blow that has damage, even of 0, lands on me.
    Hurt,
    /// My health has run out, and I will be out unless some is given back now.
    Fall,
    /// My turn ends, even if I am out.
    TurnEnd,
    /// Anyone's turn ends. The other party says whose.
    AnyTurnEnd,
    /// A fight that I am in has been decided.
    FightEnd,
    /// A round begins.
    RoundStart,
    /// A round ends.
    RoundEnd,
    /// An enemy's blow at me has its roll, and is not yet judged. It waits for tasks queued now.
    Attacked,
    /// An enemy's blow has landed on me, and is not yet cut. It waits for tasks queued now.
    Struck,
    /// My blow lands with statuses to put on or take off.
    Afflict,
    /// My blow lands, and its attack [has effects](crate::extend::Attack::with_effects).
    Affect,
    /// My blow misses.
    Miss,
    /// A blow misses me.
    Dodge,
    /// I have just gone out.
    Out,
    /// I am out, and may have a last say. In simultaneous turns, this waits for the round's end.
    LastWords,
    /// Anyone has had their last words. The other party says who.
    AnyOut,
    /// My place in the order comes while I am out; or a round begins, where I have no place.
    FallenTurn,
    /// Anyone has been summoned. The other party says who.
    AnySummoned,
    /// I have taken an [offer](crate::extend::Rule::offer) on my turn and paid for it, and have
    /// done nothing yet. It waits for tasks queued now. The other party is its first target.
    Acts,
    /// I have lost health, by a blow or otherwise. The other party is whoever did that just now.
    Damaged,
}

/// A moment that a mechanic declares: `const ROAR: NamedMoment = NamedMoment("roar");`.
///
/// [`Fight::announce`](crate::extend::Fight::announce) brings it about, and
/// [`Rule::on_named`](crate::extend::Rule::on_named) answers it. Two with the same name are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedMoment(pub &'static str);

/// A set of moments, and of the engine's own business.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Moments(pub u32);

/// Declares each as a set of one. They are listed in order of time.
macro_rules! in_order {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name),* }

        impl Moments {
            $($(#[$doc])* pub const $name: Self = Self(1 << Position::$name as u32);)*
        }
    };
}

in_order! {
    /// A rule takes up a task that it queued.
    TASK,
    NAMED,
    /// A seat is filled, or a status takes hold, and its state goes back to how it was loaded.
    RESET,
    ENTER,
    FIGHT_START,
    ROUND_START,
    SUMMONED,
    LAST_WORDS,
    FALLEN_TURN,
    TURN_START,
    UPKEEP,
    /// A decision is carried out.
    DECISION,
    CHOICE,
    ACTS,
    ATTACK,
    ATTACKED,
    /// A blow that waited for reactions goes on.
    RESUMPTION,
    MISS,
    HIT,
    AFFECT,
    HARM,
    STRUCK,
    HURT,
    AFFLICT,
    FALL,
    DAMAGED,
    OUT,
    TURN_END,
    ROUND_END,
    FIGHT_END,
    /// The fight may be over.
    JUDGE,
}

impl Moments {
    pub const NONE: Self = Self(0);

    /// What a stunned fighter skips.
    pub const ACTING: Self = Self(Self::UPKEEP.0 | Self::DECISION.0 | Self::CHOICE.0);
    pub const TURN: Self =
        Self(Self::TURN_START.0 | Self::UPKEEP.0 | Self::CHOICE.0 | Self::TURN_END.0);
    /// Those at which a holder that has been switched off may still finish what it began.
    pub const UNFINISHED: Self = Self(Self::TASK.0 | Self::CHOICE.0 | Self::LANDING.0);
    pub const LANDING: Self = Self(Self::HIT.0 | Self::AFFECT.0);
    /// All that is about one blow.
    pub const BLOW: Self = Self(Self::FALL.0 - Self::ATTACK.0);

    /// The place in the order of each.
    #[inline(always)]
    pub fn places(self) -> impl Iterator<Item = usize> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let place = (left != 0).then(|| left.trailing_zeros() as usize);
            left &= left.wrapping_sub(1);
            place
        })
    }

    /// Whether it has any of `others`.
    #[inline]
    pub fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    #[inline]
    pub fn add(&mut self, others: Self) {
        self.0 |= others.0;
    }

    /// Removes `others`, and returns those of them that it had.
    #[inline]
    pub fn take(&mut self, others: Self) -> Self {
        let taken = Self(self.0 & others.0);
        self.0 &= !others.0;
        taken
    }

    /// Those of them that come after a single moment.
    #[inline]
    pub fn after(self, moment: Self) -> Self {
        Self(self.0 & !(moment.0 << 1).saturating_sub(1))
    }
}

impl BitOr for Moments {
    type Output = Self;

    #[inline]
    fn bitor(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }
}

impl Moment {
    #[inline]
    pub(crate) const fn as_set(self) -> Moments {
        match self {
            Self::Enter => Moments::ENTER,
            Self::FightStart => Moments::FIGHT_START,
            Self::RoundStart => Moments::ROUND_START,
            Self::AnySummoned => Moments::SUMMONED,
            Self::LastWords | Self::AnyOut => Moments::LAST_WORDS,
            Self::FallenTurn => Moments::FALLEN_TURN,
            Self::TurnStart => Moments::TURN_START,
            Self::Upkeep => Moments::UPKEEP,
            Self::Choice => Moments::CHOICE,
            Self::Acts => Moments::ACTS,
            Self::Attack => Moments::ATTACK,
            Self::Attacked => Moments::ATTACKED,
            Self::Miss | Self::Dodge => Moments::MISS,
            Self::Hit => Moments::HIT,
            Self::Affect => Moments::AFFECT,
            Self::Harm => Moments::HARM,
            Self::Struck => Moments::STRUCK,
            Self::Hurt => Moments::HURT,
            Self::Afflict => Moments::AFFLICT,
            Self::Fall => Moments::FALL,
            Self::Damaged => Moments::DAMAGED,
            Self::Out => Moments::OUT,
            Self::TurnEnd | Self::AnyTurnEnd => Moments::TURN_END,
            Self::RoundEnd => Moments::ROUND_END,
            Self::FightEnd => Moments::FIGHT_END,
        }
    }
}
