//! What the built-in games agree on, for mechanics to share. The engine knows none of it.

use crate::base::{Amount, Name};
use crate::engine::{
    Attribute, Capability, DamageType, Fight, Formula, NamedFlag, NamedMoment, Seat,
};
use crate::narration::{Defended, Gained, Healed, Role};

/// The flags that the built-in mechanics heed. Each is the [`NamedFlag`] with its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flag {
    /// It halves blows until its next turn.
    Defending,
    /// It skips turns and reacts to nothing.
    Stunned,
}

impl From<Flag> for NamedFlag {
    #[inline]
    fn from(flag: Flag) -> Self {
        Self(match flag {
            Flag::Defending => "defending",
            Flag::Stunned => "stunned",
        })
    }
}

impl Capability {
    /// It sets [`Flag::Stunned`].
    pub const STUN: Self = Self::new("stun");
    /// It sets [`Flag::Defending`].
    pub const DEFEND: Self = Self::new("defend");
    /// It answers [`NamedMoment::LEAVING`], or [`NamedMoment::ARRIVED`].
    pub const HEED_LEAVING: Self = Self::new("heed leaving");
    /// See [`HEED_LEAVING`](Self::HEED_LEAVING).
    pub const HEED_ARRIVING: Self = Self::new("heed arriving");
    /// It can change the course of a fight with no enemy in range, and may take rounds to do so.
    pub const STIR: Self = Self::new("stir");
    /// It has cards that its enemies cannot see as they choose, and answers [`NamedMoment::IMAGINED`].
    pub const KEEP_SECRETS: Self = Self::new("keep secrets");
    /// It has a deck, so that an action that it is given is a card.
    pub const HOLD_CARDS: Self = Self::new("hold cards");
    /// A player gives the survivor's orders at a prompt.
    pub const TAKE_ORDERS: Self = Self::new("take orders");

    /// What a mechanic is taken to be capable of when it does not say.
    pub(crate) const ASSUMED: [Self; 7] = [
        Self::STIR,
        Self::STUN,
        Self::DEFEND,
        Self::REACH_THE_FALLEN,
        Self::TELL_APART,
        Self::LOOK_AROUND,
        Self::READ_NAMES,
    ];
}

impl NamedMoment {
    /// Survival's player spends a turn on defending against me or inspecting me.
    pub const WATCHED: Self = Self("watched");
    /// I am one of a party that has won an encounter, and that encounter has a `rest`.
    pub const REST: Self = Self("rest");
    /// An enemy is trying out a future. What it cannot see of me is to be drawn anew.
    pub const IMAGINED: Self = Self("imagined");
    /// I am about to take a step on a map.
    pub const LEAVING: Self = Self("leaving");
    /// I have just taken one.
    pub const ARRIVED: Self = Self("arrived");
}

impl Fight<'_> {
    /// Puts a fighter in a condition, or takes it out. It stays in it for as long as any other
    /// mechanic has it so.
    #[inline]
    pub fn set(&mut self, seat: Seat, flag: impl Into<NamedFlag>, on: bool) {
        let flag = flag.into();
        // Defending ends with the next turn, whichever mechanic began it.
        self.hold_flag(seat, flag, on, flag == Flag::Defending.into());
    }

    /// Spends my turn on defending, which halves blows until my next.
    pub fn defend(&mut self) {
        self.set(self.me(), Flag::Defending, true);
        self.log(|fight| Defended { name: fight.who(fight.me()) });
        self.spend_turn();
        if self.role(self.me()) == Role::Player
            && let Some(monster) = self.aim()
        {
            self.announce(NamedMoment::WATCHED, monster);
        }
    }

    /// At [`NamedMoment::WATCHED`], whether the player inspects me, as against defending.
    pub fn is_inspected(&self) -> bool {
        self.is_announced(NamedMoment::WATCHED)
            && self.other().is_some_and(|player| !self.is(player, Flag::Defending))
    }

    /// Damage of a type, times a fighter's [multiplier](DamageType::multiplier) for that type.
    pub fn suffered(&mut self, seat: Seat, damage: Amount, damage_type: DamageType) -> Amount {
        let factor = self.value(seat, damage_type.multiplier());
        self.scaled(damage, factor, Formula::constant(factor)).max(Amount::ZERO)
    }

    /// What a file calls a type of damage, for an event.
    pub fn type_name(&self, damage_type: DamageType) -> Name {
        let name = self.attribute_name(Attribute::Stat(damage_type.multiplier()));
        name.as_str().split_once('.').map_or("", |parts| parts.1).into()
    }

    /// Logs the usual line for health that a fighter has gained, if it is any.
    #[inline]
    pub fn log_healing(&mut self, seat: Seat, amount: Amount) {
        if amount > Amount::ZERO {
            self.log(|fight| Healed { name: fight.who(seat), amount, health: fight.health(seat) });
        }
    }

    /// Logs the usual line for a [`gain`](Self::gain), if it is not 0.
    #[inline]
    pub fn log_gain(&mut self, seat: Seat, attribute: Attribute, amount: f64) {
        if amount != 0.0 {
            self.log(|fight| Gained {
                name: fight.who(seat),
                stat: fight.attribute_name(attribute),
                amount,
            });
        }
    }
}
