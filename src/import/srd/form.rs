//! The fields of the data that are read. Any others are passed over.

use serde::{Deserialize, Deserializer};

/// A field that may be missing or `null`.
fn or_none<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

#[derive(Deserialize)]
#[serde(expecting = "a monster")]
pub(super) struct Monster {
    pub name: String,
    pub size: Option<String>,
    pub r#type: Option<String>,
    pub challenge_rating: Option<f64>,
    pub armor_class: ArmourClass,
    pub hit_points: std::num::NonZeroU32,
    pub strength: u8,
    pub dexterity: u8,
    pub constitution: u8,
    pub intelligence: u8,
    pub wisdom: u8,
    pub charisma: u8,
    #[serde(default, deserialize_with = "or_none")]
    pub proficiencies: Vec<Proficiency>,
    #[serde(default, deserialize_with = "or_none")]
    pub damage_vulnerabilities: Vec<String>,
    #[serde(default, deserialize_with = "or_none")]
    pub damage_resistances: Vec<String>,
    #[serde(default, deserialize_with = "or_none")]
    pub damage_immunities: Vec<String>,
    #[serde(default, deserialize_with = "or_none")]
    pub condition_immunities: Vec<Reference>,
    #[serde(default, deserialize_with = "or_none")]
    pub special_abilities: Vec<Feature>,
    #[serde(default, deserialize_with = "or_none")]
    pub actions: Vec<Feature>,
    #[serde(default, deserialize_with = "or_none")]
    pub bonus_actions: Vec<Feature>,
    #[serde(default, deserialize_with = "or_none")]
    pub reactions: Vec<Feature>,
    #[serde(default, deserialize_with = "or_none")]
    pub legendary_actions: Vec<Feature>,
}

#[derive(Deserialize)]
#[serde(try_from = "Armours")]
pub(super) struct ArmourClass(pub u8);

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`armor_class` is neither a whole number nor a list with a `value` in each"
)]
enum Armours {
    One(u8),
    Several(Vec<Armour>),
}

#[derive(Deserialize)]
struct Armour {
    r#type: Option<String>,
    value: u8,
}

impl TryFrom<Armours> for ArmourClass {
    type Error = &'static str;

    /// The best that needs no spell or condition.
    fn try_from(armours: Armours) -> Result<Self, Self::Error> {
        let is_lasting = |it: &Armour| !matches!(it.r#type.as_deref(), Some("spell" | "condition"));
        match armours {
            Armours::One(value) => Ok(Self(value)),
            Armours::Several(all) => {
                let best = all.iter().max_by_key(|it| (is_lasting(it), it.value));
                best.map(|it| Self(it.value)).ok_or("`armor_class` is an empty list")
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a `name`")]
pub(super) struct Reference {
    pub name: String,
}

#[derive(Deserialize)]
#[serde(expecting = "a proficiency")]
pub(super) struct Proficiency {
    pub proficiency: Reference,
    pub value: i8,
}

/// An action, a trait or a reaction.
#[derive(Deserialize)]
#[serde(expecting = "an action or an ability")]
pub(super) struct Feature {
    pub name: String,
    #[serde(default, deserialize_with = "or_none")]
    pub desc: String,
    pub attack_bonus: Option<i8>,
    pub dc: Option<Save>,
    #[serde(default, deserialize_with = "or_none")]
    pub damage: Vec<Damage>,
    pub usage: Option<Usage>,
    /// The features that it chooses among, such as breaths.
    pub options: Option<Choice<Feature>>,
    /// The parts of a multiattack, or else several lists of them to choose among.
    #[serde(default, deserialize_with = "or_none")]
    pub actions: Vec<Part>,
    pub action_options: Option<Choice<Part>>,
}

impl Monster {
    /// How many actions, options, parts and kinds of damage it has. A very long name counts for more.
    pub fn bulk(&self) -> usize {
        self.actions.iter().chain(&self.legendary_actions).map(Feature::bulk).sum()
    }
}

impl Feature {
    fn bulk(&self) -> usize {
        let options = self.options.iter().flat_map(|it| &it.from.options).map(Self::bulk);
        let parts = self.action_options.iter().flat_map(|it| &it.from.options).chain(&self.actions);
        let inside: usize = options.chain(parts.map(|it| 1 + it.items.len())).sum();
        1 + self.name.len() / 100 + self.damage.len() + inside
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a choice")]
pub(super) struct Choice<T> {
    pub from: Options<T>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `options`")]
pub(super) struct Options<T> {
    pub options: Vec<T>,
}

#[derive(Deserialize)]
#[serde(expecting = "a saving throw")]
pub(super) struct Save {
    pub dc_type: Reference,
    pub dc_value: u8,
    pub success_type: Option<String>,
}

/// Dice of one type, or a choice among several such.
#[derive(Deserialize)]
#[serde(expecting = "damage")]
pub(super) struct Damage {
    pub damage_dice: Option<String>,
    pub damage_type: Option<Reference>,
    pub dc: Option<Save>,
    pub from: Option<Options<Damage>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a usage")]
pub(super) struct Usage {
    pub r#type: String,
    pub times: Option<u8>,
    pub min_value: Option<u8>,
}

/// So many uses of one action, or else a list of such `items`.
#[derive(Deserialize)]
#[serde(expecting = "a part of a multiattack")]
pub(super) struct Part {
    #[serde(default, deserialize_with = "or_none")]
    pub action_name: String,
    /// A number, dice or words.
    pub count: Option<serde_json::Value>,
    #[serde(default, deserialize_with = "or_none")]
    pub items: Vec<Part>,
}
