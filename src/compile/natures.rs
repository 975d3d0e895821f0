//! The tags of an attack, and damage that has several types.

use std::borrow::Cow;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::Linker;
use crate::base::{Diagnostic, Span, nearest};
use crate::engine::{AttackKeys, DamageType, Formula, Label, Makeup, Nature};
use crate::formula::Stat;

/// What the name of a tag's stat begins with.
const TAG: &str = "#tag.";

/// A field that is a formula, or a table with one for each type: `{ slashing = 10, fire = "d6" }`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Damage {
    /// It is all of one type, or of none.
    Whole(Formula),
    /// It has a part of each type.
    Parts(Vec<(DamageType, Formula)>),
}

impl Damage {
    /// Its formula, unless it is in parts.
    pub fn whole(&self) -> Option<Formula> {
        if let Self::Whole(formula) = self { Some(*formula) } else { None }
    }

    /// Its parts, if it has any.
    pub fn parts(&self) -> &[(DamageType, Formula)] {
        if let Self::Parts(parts) = self { parts } else { &[] }
    }

    /// All the formulas in it.
    pub fn formulas(&self) -> impl Iterator<Item = Formula> {
        self.whole().into_iter().chain(self.parts().iter().map(|part| part.1))
    }
}

impl JsonSchema for Damage {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Damage".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let formula = generator.subschema_for::<Formula>();
        json_schema!({ "anyOf": [formula, { "type": "object", "additionalProperties": formula }] })
    }
}

/// Each tag, with the place where a formula reads it, or with `None` if some attack has it.
pub(super) type Tags = IndexMap<Stat, Option<Span>>;

impl Linker {
    /// What [`Attack::of_nature`](crate::extend::Attack::of_nature) needs, for an attack with these
    /// tags, damage of this type or in these parts, and these keys of other mechanics.
    pub fn nature(
        &mut self,
        tags: &[Label],
        damage_type: Option<DamageType>,
        parts: &[(DamageType, Formula)],
        keys: AttackKeys,
    ) -> Nature {
        let stat = |&tag| self.stat(&format!("{TAG}{}", self.name(tag).as_str()));
        let tags: Vec<_> = tags.iter().map(stat).collect();
        self.tags.extend(tags.iter().map(|&tag| (tag, None)));
        let types = damage_type.into_iter().chain(parts.iter().map(|part| part.0));
        let types = types.map(DamageType::multiplier).collect();
        let makeup = Makeup { tags, types, parts: parts.to_vec(), keys };
        if makeup == Makeup::default() {
            return Nature::default();
        }
        let (at, _) = self.rulebook.natures.insert_full(makeup);
        Nature(at as u32 + 1)
    }

    /// What a formula means by `tag.NAME`.
    pub(super) fn tag(&mut self, name: &str, span: &Span) -> Result<Stat, Diagnostic> {
        let stat = self.slot(&format!("{TAG}{name}"))?;
        self.tags.entry(stat).or_insert_with(|| Some(span.clone()));
        Ok(stat)
    }

    /// Warns of each tag that is read and that nothing has, where something has one much like it.
    /// A library reads more tags than any one scenario has.
    pub(crate) fn lint_tags(&mut self, is_library: impl Fn(&Span) -> bool) {
        let name = |stat: &Stat| self.rulebook.stats[stat.index()].as_str().trim_start_matches(TAG);
        let given = self.tags.iter().filter(|tag| tag.1.is_none()).map(|tag| name(tag.0));
        for (stat, span) in &self.tags {
            if let Some(span) = span.as_ref().filter(|span| !is_library(span))
                && let Some(near) = nearest(name(stat), given.clone())
            {
                let warning = span.warning(format!("no action has the tag `{}`", name(stat)));
                let hint = format!("some have the tag `{near}`: spell the two alike");
                self.problems.add(warning.hint(hint));
            }
        }
    }
}
