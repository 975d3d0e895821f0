//! A serde deserializer over [`Node`]s, so that any type can be a key and still get errors with
//! their places, the nearest known name, and keys and choices in any letter case.

use std::fmt::Display;

use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::linker::Held;
use super::{Linker, Scope, handles};
use crate::base::{Diagnostic, same_choice};
use crate::engine::{ClassId, StatusId};
use crate::input::document::{Field, Node, Table, Value};

impl de::Error for Diagnostic {
    fn custom<T: Display>(message: T) -> Self {
        Self::error(message.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::error(format!("the key `{field}` is missing")).hint(format!("add `{field} = …`"))
    }

    fn invalid_value(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        let wanted = match &*expected.to_string() {
            "u8" | "u16" | "u32" | "u64" | "usize" => {
                "a whole number, neither negative nor huge".into()
            }
            other => other.to_owned(),
        };
        Self::error(format!("{found} cannot be used here")).hint(format!("write {wanted}"))
    }
}

pub(super) struct Reader<'a> {
    pub node: &'a Node,
    pub linker: &'a mut Linker,
}

type Read<T> = Result<T, Diagnostic>;

fn read<'de, S: DeserializeSeed<'de>>(seed: S, node: &Node, linker: &mut Linker) -> Read<S::Value> {
    let gaps = linker.recovery.gaps;
    seed.deserialize(Reader { node, linker }).map_err(|problem| {
        linker.recovery.failed(&node.span, gaps);
        problem.at(&node.span)
    })
}

impl Reader<'_> {
    /// Reads the node as one of the [`handles`], or as one of the `words`.
    fn answer<'de, V: Visitor<'de>>(
        self,
        kind: &str,
        words: &[&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        match (kind, self.node.as_table()) {
            ("Named", _) => self.definition(words[0], visitor),
            ("Counted", _) => {
                let fields = self.node.counted()?;
                let fields = fields.iter().map(|field| (field.name.as_str(), field));
                visitor.visit_map(Fields { fields, value: None, linker: self.linker })
            }
            ("OrTable", Some(_)) => visitor.visit_newtype_struct(self),
            ("Damage", Some(table)) => {
                visitor.visit_map(de::value::MapDeserializer::new(self.parts(table)?.into_iter()))
            }
            _ if let Some(word) = self.choice(words) => visitor.visit_i128(word as i128),
            _ => visitor.visit_u128(self.handle(kind, words)?.into()),
        }
    }

    /// Compiles the node as the kind of handle that `kind` names.
    fn handle(self, kind: &str, words: &[&str]) -> Read<u64> {
        let Self { node, linker } = self;
        let (handle, held, scope) = match kind {
            "Label" => {
                let label = linker.label(node.name()?.as_str());
                linker.rulebook.label_spans.insert(label, node.span.clone());
                return Ok(label.0.into());
            }
            "Gift" => {
                let gift = linker.gift(&["item"], node)?;
                (gift.0.into(), Held::Gift(gift, None), None)
            }
            "AttackKeys" => return Ok(linker.attack_keys(node.table()?).0.into()),
            "StatusId" => {
                let index = linker.library.find(StatusId::SECTION, node)? as u32;
                (index.into(), Held::Status(StatusId(index)), None)
            }
            "ClassId" => {
                let index = linker.library.find("class", node)? as u32;
                (index.into(), Held::Class(ClassId(index)), None)
            }
            "DamageType" => {
                let stat = linker.damage_type(node.name()?.as_str())?;
                linker.lints.see_damage_type(stat, &node.span);
                return Ok(stat.0.into());
            }
            "Lets" => return Ok(linker.lets(node)?.0.into()),
            "Deck" => {
                let deck = linker.slot(&format!("{}{}", Linker::DECK, node.name()?.as_str()))?;
                (deck.0.into(), Held::Stat(deck, node.span.clone()), None)
            }
            "Stat" => {
                let stat = linker.declare(node.name()?.as_str(), &node.span)?;
                linker.rulebook.handed.insert(stat);
                linker.demands.handed.push(stat);
                (stat.0.into(), Held::Stat(stat, node.span.clone()), None)
            }
            _ => {
                // A lone word where there is a choice of words is a slip, and not a formula.
                if let Some(word) = node.as_str()
                    && word.chars().all(char::is_alphabetic)
                    && words.len() > 1
                {
                    return Err(Diagnostic::unknown("choice", word, words.iter().copied()));
                }
                let formula = linker.compile(node);
                linker.see_formula(formula, node);
                (formula.0, Held::Formula(formula), (kind == "Count").then_some(Scope::COUNT))
            }
        };
        linker.held.push((held, scope));
        Ok(handle)
    }

    /// Compiles a table of damage by type, as the handles of its types and formulas.
    fn parts(self, table: &Table) -> Read<Vec<(u128, u128)>> {
        let mut parts = Vec::new();
        for (_, field) in table.iter().filter(|(_, field)| !field.node.is_false()) {
            let name = &field.key();
            let mut handle = |key, node: &Node, kind| {
                self.linker.lints.see_key(key);
                let handle = Reader { node, linker: self.linker }.handle(kind, &[]);
                handle.map(u128::from).map_err(|problem| problem.at(&node.span))
            };
            let damage_type = handle("type", name, "DamageType")?;
            parts.push((damage_type, handle("damage", &field.node, "Formula")?));
        }
        match parts.is_empty() {
            true => Err(Diagnostic::error("this damage has no parts")
                .hint("write a formula, or one for each type, as in `{ fire = \"d6\" }`")),
            false => Ok(parts),
        }
    }

    /// Reads a definition of a section, by its name or from a table of its own.
    fn definition<'de, V: Visitor<'de>>(self, section: &'static str, visitor: V) -> Read<V::Value> {
        const DEEPEST: u32 = 16;
        const MOST_INSIDE: u32 = 1_000;
        let Self { node, linker } = self;
        let (depth, inside) = linker.nesting;
        if depth == DEEPEST || depth > 0 && inside >= MOST_INSIDE {
            let problem = format!(
                "{section}s inside one another go beyond the limit of {DEEPEST} deep, or 1,000 in all"
            );
            return Err(Diagnostic::error(problem)
                .hint("see that none contains itself; to repeat an action, use `again`")
                .once());
        }
        let (mut table, name) = linker.look_up(section, node)?;
        let outer_card = linker.hand_down_card(section, &mut table);
        let name = name.unwrap_or_else(|| Node::text(section, &table.span));
        let known = linker.rules.sections().iter().find(|known| known.name == section).copied();
        let lets = known.and_then(|known| table.as_table()?.enabled(known.lets?));

        let in_sight = linker.locals.len();
        linker.nesting = (depth + 1, if depth == 0 { 0 } else { inside + 1 });
        let value = lets.map_or(Ok(()), |lets| linker.open_lets(lets)).and_then(|()| {
            let (reader, lends) =
                (Reader { node: &table, linker }, known.is_some_and(|known| known.lends));
            let attack_keys = known.and_then(|known| known.attack_keys);
            visitor.visit_newtype_struct(NamedReader { reader, name, lends, attack_keys })
        });
        linker.locals.truncate(in_sight);
        (linker.nesting.0, linker.card) = (depth, outer_card);
        value.map_err(|problem| problem.at(&table.span))
    }

    fn whole<'de, V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.node.value {
            Value::Integer(number) => visitor.visit_i64(number),
            Value::Float(number) if number.fract() == 0.0 => visitor.visit_i64(number as i64),
            _ => Err(self.node.expected("a whole number")),
        }
    }

    fn choice(&self, words: &[&'static str]) -> Option<usize> {
        let text = self.node.name().ok()?;
        words.iter().position(|word| same_choice(word, text.as_str()))
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            self.whole(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Diagnostic;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match &self.node.value {
            Value::Bool(truth) => visitor.visit_bool(*truth),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text.as_str()),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Table(_) => self.deserialize_map(visitor),
            Value::Column(_) => Err(self.node.expected("the same value in every row")),
        }
    }

    whole_numbers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    whole_numbers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);

    serde::forward_to_deserialize_any!(char bytes byte_buf identifier ignored_any f32);

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_f64(self.node.number().ok_or_else(|| self.node.expected("a plain number"))?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match (&self.node.value, self.node.number()) {
            (Value::Bool(truth), _) => visitor.visit_bool(*truth),
            (_, Some(number @ (0.0 | 1.0))) => visitor.visit_bool(number == 1.0),
            _ => Err(self.node.expected("`true` or `false`")),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_str(self.node.name()?.as_str())
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.node.is_false() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.node.value {
            Value::Bool(true) => visitor.visit_unit(),
            _ => Err(self.node.expected("`true` or `false`")),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let items = if self.node.is_false() { &[] } else { self.node.items() };
        let items = self.linker.recovery.resume(items);
        visitor.visit_seq(Items { items: items.iter(), linker: self.linker })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Read<V::Value> {
        if self.node.items().len() != length {
            let problem = Diagnostic::error(format!("expected a list of {length}"));
            return Err(problem.hint(format!("this has {}", self.node.items().len())));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let fields = self.node.table()?.iter().map(|(_, field)| (field.name.as_str(), field));
        visitor.visit_map(Fields { fields, value: None, linker: self.linker })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        if let Some(kind) = name.strip_prefix(handles::RESERVED) {
            return self.answer(kind, keys, visitor);
        }
        let defaults = Table::default();
        let example =
            || format!("write a table, such as `{{ {} = … }}`", keys.first().unwrap_or(&"key"));
        let table = match self.node.value {
            Value::Bool(true) => &defaults,
            _ => self.node.table().map_err(|problem| problem.hint(example()))?,
        };
        table.check_keys(keys, &mut self.linker.problems);
        self.linker.lint_table(table, keys);
        let known = |key| keys.iter().find(|known| known.eq_ignore_ascii_case(key)).copied();
        let fields = table.iter().filter_map(|(key, field)| Some((known(key)?, field)));
        visitor.visit_map(Fields { fields, value: None, linker: self.linker })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        if let Some(table) = self.node.as_table() {
            let fields = table.iter();
            let fields = Fields { fields, value: None, linker: self.linker };
            return visitor.visit_enum(de::value::MapAccessDeserializer::new(fields));
        }
        let word = self.node.name()?.as_str();
        let unknown = || Diagnostic::unknown("choice", word, variants.iter().copied());
        visitor.visit_enum(variants[self.choice(variants).ok_or_else(unknown)?].into_deserializer())
    }
}

/// Reads a definition's table, with its name as the default of a `name` field.
struct NamedReader<'a> {
    reader: Reader<'a>,
    name: Node,
    /// Whether the keys that an item can have are set aside for the linker.
    lends: bool,
    /// The field that takes the keys of mechanics that are for attacks.
    attack_keys: Option<&'static str>,
}

impl<'de> Deserializer<'de> for NamedReader<'_> {
    type Error = Diagnostic;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.reader.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        let Reader { node, linker } = self.reader;
        let mut table = node.table()?.clone();
        if keys.contains(&"name") && table.get("name").is_none() {
            table.set("name", self.name);
        }
        if !keys.contains(&"description") {
            table.remove("description");
        }
        if let Some(field) = self.attack_keys {
            let mechanics = linker.rules.mechanics();
            let theirs =
                table.split_off(|key| mechanics.iter().any(|it| it.on_attacks && it.key == key));
            if !theirs.is_empty() {
                table.set(field, Node::from_table(theirs, &node.span));
            }
        }
        if self.lends {
            let rules = &linker.rules;
            let is_lent = |key: &str| {
                !keys.contains(&key)
                    && rules.find(key).is_some_and(|at| rules.mechanics()[at].on_items)
            };
            linker.lent_keys = Some(table.split_off(is_lent));
        }
        Reader { node: &Node::from_table(table, &node.span), linker }
            .deserialize_struct(name, keys, visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct Items<'a> {
    items: std::slice::Iter<'a, Node>,
    linker: &'a mut Linker,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Diagnostic;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let recovery = &mut self.linker.recovery;
        let Some(node) =
            self.items.find(|node| !node.is_ellipsis() && !recovery.leaves_out(&node.span))
        else {
            return Ok(None);
        };
        let item = read(seed, node, self.linker)?;
        self.linker.recovery.passed(&node.span);
        Ok(Some(item))
    }
}

struct Fields<'a, I> {
    fields: I,
    value: Option<&'a Node>,
    linker: &'a mut Linker,
}

impl<'de, 'a, I: Iterator<Item = (&'a str, &'a Field)>> de::MapAccess<'de> for Fields<'a, I> {
    type Error = Diagnostic;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let recovery = &mut self.linker.recovery;
        let Some((key, field)) = self.fields.find(|(_, field)| {
            !recovery.leaves_out(&field.span) && !recovery.leaves_out(&field.node.span)
        }) else {
            return Ok(None);
        };
        self.linker.lints.see_key(key);
        self.value = Some(&field.node);
        read(seed, &Node::text(key, &field.span), self.linker).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Read<S::Value> {
        let early = || Diagnostic::error("a value was read before its key");
        let node = self.value.take().ok_or_else(early)?;
        read(seed, node, self.linker)
    }
}
