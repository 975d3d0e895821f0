//! Kinds of blow, and the blow under way.

use crate::base::{Amount, Name};
use crate::engine::rulebook::{DamageType, Formula, Label, Nature, Rulebook, StatusId};

/// A kind of blow: what it is called, and whether it finds the hidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attack {
    pub(crate) means: Means,
    pub(crate) note: Option<u32>,
    pub(crate) damage_type: Option<DamageType>,
    pub(crate) nature: Nature,
    pub(crate) is_resistible: bool,
    pub(crate) has_effects: bool,
    pub(crate) reveals: bool,
    pub(crate) repeat: bool,
    pub(crate) quiet: bool,
}

/// By what means something was done, for tallies and narration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Means {
    Attack {
        name: &'static str,
        verb: &'static str,
    },
    Action(Label),
    /// A rule that is no attack, such as a potion.
    #[default]
    Other,
}

impl Means {
    pub fn name(self, rulebook: &Rulebook) -> Name {
        match self {
            Self::Attack { name, .. } => name.into(),
            Self::Action(label) => rulebook.label(label),
            Self::Other => Name::default(),
        }
    }
}

impl Attack {
    pub(crate) const fn by(means: Means, note: Option<u32>) -> Self {
        Self {
            means,
            note,
            damage_type: None,
            nature: Nature(0),
            is_resistible: false,
            has_effects: false,
            reveals: false,
            repeat: false,
            quiet: false,
        }
    }

    /// An attack that is tallied as `name` and narrated as "A `verb` B for 5 damage".
    pub const fn new(name: &'static str, verb: &'static str) -> Self {
        Self::by(Means::Attack { name, verb }, None)
    }

    /// An action from a file, narrated as "A uses `name` on B".
    /// [`Fight::my_blow`](crate::extend::Fight::my_blow) gives `note` back.
    pub const fn action(name: Label, note: u32) -> Self {
        Self::by(Means::Action(name), Some(note))
    }

    /// Whether it finds a hidden enemy and, on landing, ends its hiding.
    pub const fn reveals(self, reveals: bool) -> Self {
        Self { reveals, ..self }
    }

    /// Whether its landing is also [`Moment::Affect`](crate::extend::Moment::Affect), which spares a rule
    /// from hearing of the blows that have none.
    pub const fn with_effects(self, has_effects: bool) -> Self {
        Self { has_effects, ..self }
    }

    /// Whether it is a further blow of a use that has already been tallied.
    pub const fn repeats(self, repeat: bool) -> Self {
        Self { repeat, ..self }
    }

    /// The type of its damage.
    pub const fn of_type(self, damage_type: Option<DamageType>) -> Self {
        Self { damage_type, ..self }
    }

    /// Its tags. If it has damage in parts, they stand in for the formula that it is
    /// [attempted](crate::extend::Fight::attempt) with.
    pub const fn of_nature(self, nature: Nature) -> Self {
        Self { nature, ..self }
    }

    /// Whether narration says that its target resists it, and not that it misses.
    pub const fn resistible(self, is_resistible: bool) -> Self {
        Self { is_resistible, ..self }
    }

    /// Whether it and its effects are left out of narration and tables.
    pub const fn quiet(self, quiet: bool) -> Self {
        Self { quiet, ..self }
    }

    /// What it is tallied under.
    #[inline]
    pub(crate) fn tallied_as(&self) -> &Means {
        if self.quiet { &Means::Other } else { &self.means }
    }
}

/// What will decide whether a blow lands, and with what damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Judgement {
    pub hit: Formula,
    pub chance: Formula,
    pub damage: Option<Formula>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Blow {
    /// Whether this step has a blow. If not, the rest is left from an earlier one.
    pub swung: bool,
    /// Without a blow, the last that was swung or exerted.
    pub attack: Attack,
    /// Which of the attacker's holders has the rule that struck it.
    pub holder: u16,
    pub roll_bits: Option<u64>,
    /// Present while it waits to be judged.
    pub judgement: Option<Judgement>,
    pub damage: Amount,
    /// What each type of damage came to as it landed, if it has several.
    pub parts: Vec<(DamageType, Amount)>,
    pub dealt: Amount,
    /// The statuses that it puts on its target with their stacks, or with none, takes off.
    pub statuses: Vec<(StatusId, Option<Formula>)>,
}

impl Blow {
    /// Makes it a new one, and keeps its memory.
    #[inline]
    pub fn begin(&mut self, attack: Attack, holder: u16) {
        (self.swung, self.attack, self.holder, self.roll_bits) = (true, attack, holder, None);
        (self.judgement, self.damage, self.dealt) = (None, Amount::ZERO, Amount::ZERO);
        self.parts.clear();
        self.statuses.clear();
    }

    #[inline]
    pub fn roll(&self) -> Option<f64> {
        self.roll_bits.map(f64::from_bits)
    }
}
