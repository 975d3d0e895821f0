//! Values with their places. Keys match in any letter case.

mod entries;

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use toml::de::{DeTable, DeValue};

use super::syntax;
use crate::base::{Diagnostic, Name, Problems, Result, Source, Span, fold, is_reencoded};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub span: Span,
}

/// Lists and tables are shared, since everyone of a class has a copy of its keys.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(Name),
    List(Arc<Vec<Node>>),
    Table(Arc<Table>),
    /// A number that each row of a roster gives, kept in the stat of this name.
    Column(Name),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    fields: IndexMap<String, Field, foldhash::fast::RandomState>,
    /// In a list: the inherited entry that it changes. See [`Node::amending`].
    amends: Option<Name>,
}

/// A key as it was written, and its value.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: Name,
    pub span: Span,
    pub node: Node,
}

impl Node {
    /// A command-line value, which is all of `span`: TOML if it reads as TOML, and else a string.
    pub fn loose(span: &Span) -> Result<Self> {
        let text = span.text();
        let value = match DeValue::parse(text) {
            Ok(value) if !matches!(value.get_ref(), DeValue::Datetime(_)) => value,
            _ => return Ok(Self::text(text, span)),
        };
        Self::convert(value, &span.source, span.range().start, &mut Problems::default())
    }

    pub fn new(value: Value, span: &Span) -> Self {
        Self { value, span: span.clone() }
    }

    pub fn text(text: &str, span: &Span) -> Self {
        Self::new(Value::Text(text.into()), span)
    }

    pub fn from_table(table: Table, span: &Span) -> Self {
        Self::new(Value::Table(Arc::new(table)), span)
    }

    pub fn list(items: impl Into<Vec<Self>>, span: &Span) -> Self {
        Self::new(Value::List(Arc::new(items.into())), span)
    }

    /// Text that is in no file. See [`Span::typed`].
    pub fn typed(origin: &str, text: &str) -> Self {
        Self::text(text, &Span::typed(origin, text))
    }

    fn convert(
        value: toml::Spanned<DeValue>,
        source: &Arc<Source>,
        offset: usize,
        problems: &mut Problems,
    ) -> Result<Self> {
        let span = source.span(offset + value.span().start..offset + value.span().end);
        let bad = |message: &str, hint: &str| span.error(message).hint(hint);
        let beyond = || bad("this number is beyond the limit of ±10¹²", "use a smaller one");
        let value = match value.into_inner() {
            DeValue::Boolean(truth) => Value::Bool(truth),
            DeValue::String(text) => Value::Text(Name::from(&*text)),
            DeValue::Integer(number) => Value::Integer(
                i64::from_str_radix(number.as_str(), number.radix()).map_err(|_| beyond())?,
            ),
            DeValue::Float(number) if number.as_str().ends_with("nan") => {
                return Err(bad("this is not a number", "write a number or a formula").into());
            }
            DeValue::Float(number) => {
                let number = number.as_str().parse().ok().filter(|number: &f64| number.is_finite());
                Value::Float(number.ok_or_else(beyond)?)
            }
            DeValue::Datetime(_) => {
                return Err(bad("a date cannot be used here", "put it in quotes").into());
            }
            DeValue::Array(items) => {
                let items = items.into_iter().map(|it| Self::convert(it, source, offset, problems));
                Value::List(Arc::new(items.collect::<Result<_>>()?))
            }
            DeValue::Table(table) => {
                Value::Table(Arc::new(Table::convert(table, source, offset, problems)?))
            }
        };
        Ok(Self { value, span })
    }

    /// An error saying that `wanted` should stand here instead.
    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.value {
            Value::Bool(true) => "`true`",
            Value::Bool(false) => "`false`",
            Value::Integer(_) | Value::Float(_) | Value::Column(_) => "a number",
            Value::Text(_) => "text",
            Value::List(_) => "a list",
            Value::Table(_) => "a table",
        };
        self.span
            .error(format!("expected {wanted}, but found {found}"))
            .hint(format!("write {wanted} here"))
    }

    pub fn is_false(&self) -> bool {
        matches!(self.value, Value::Bool(false))
    }

    pub fn name(&self) -> Result<&Name, Diagnostic> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    pub fn table(&self) -> Result<&Table, Diagnostic> {
        self.as_table().ok_or_else(|| self.expected("a table"))
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Value::Table(table) = &self.value { Some(table) } else { None }
    }

    pub fn table_mut(&mut self) -> Option<&mut Table> {
        if let Value::Table(table) = &mut self.value { Some(Arc::make_mut(table)) } else { None }
    }

    /// The value of `key`, if this is a table that has one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_table()?.get(key)
    }

    /// If a single value of `key` is short for a table: the one key of that.
    pub fn main_part(key: &str) -> Option<&'static str> {
        key.eq_ignore_ascii_case("hand").then_some("draw")
    }

    /// That key, if this is such a value.
    pub fn short_for(&self, key: &str) -> Option<&'static str> {
        let is_single = !matches!(self.value, Value::Table(_) | Value::List(_) | Value::Bool(_));
        Self::main_part(key).filter(|_| is_single)
    }

    /// Makes it the table that it is [short for](Self::short_for), if any.
    pub fn spell_out(&mut self, key: &str) {
        if let Some(part) = self.short_for(key) {
            *self = Self::from_table(Table::of(part, self.clone()), &self.span);
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text.as_str()) } else { None }
    }

    /// Its text without quotes, or else how TOML writes it.
    pub fn written(&self) -> Name {
        self.as_str().map_or_else(|| self.to_string().into(), Name::from)
    }

    /// The items of a list. Anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether it is `"..."`, which stands in a list for the inherited items.
    pub fn is_ellipsis(&self) -> bool {
        self.as_str() == Some("...")
    }

    /// The [`items`](Self::items), without a `"..."` that found nothing to inherit.
    pub fn entries(&self) -> impl Iterator<Item = &Self> + Clone {
        self.items().iter().filter(|item| !item.is_ellipsis())
    }

    /// Names and how many of each, from a name, a table of counts, or a list of either.
    pub fn counted(&self) -> Result<Vec<Field>, Diagnostic> {
        let mut fields = Vec::new();
        for entry in self.entries().filter(|_| !self.is_false()) {
            if let Some(table) = entry.as_table() {
                fields.extend(table.fields.values().cloned());
            } else {
                let node = Self::new(Value::Integer(1), &entry.span);
                fields.push(Field { name: entry.name()?.clone(), span: entry.span.clone(), node });
            }
        }
        Ok(fields)
    }

    pub fn number(&self) -> Option<f64> {
        match self.value {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }
}

impl Field {
    /// Its key as a value, for where a key names something.
    pub fn key(&self) -> Node {
        Node::text(self.name.as_str(), &self.span)
    }
}

impl Table {
    /// A table of one key.
    pub fn of(key: &str, node: Node) -> Self {
        let mut table = Self::default();
        table.set(key, node);
        table
    }

    /// Reads a file. Its warnings go to `problems`.
    pub fn parse(source: &Arc<Source>, problems: &mut Problems) -> Result<Self> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            syntax::explain(error.message(), &source.span(error.span().unwrap_or_default()))
        })?;
        Self::convert(table.into_inner(), source, 0, problems)
    }

    fn convert(
        table: DeTable,
        source: &Arc<Source>,
        offset: usize,
        problems: &mut Problems,
    ) -> Result<Self> {
        let mut converted = Self::default();
        for (key, value) in table {
            let span = source.span(offset + key.span().start..offset + key.span().end);
            let name = Name::from(&**key.get_ref());
            let twin = converted.field(name.as_str());
            if twin.is_some_and(|twin| is_reencoded(&twin.name, &name)) {
                let hint = "this one replaces the other; remove or rename one";
                problems.add(Diagnostic::two_encodings(&name).at(&span).hint(hint));
            } else if let Some(twin) = twin {
                let problem = span.error(format!("`{name}` is the same key as `{}`", twin.name));
                let hint = "letter case makes no difference: remove or rename one";
                return Err(problem.hint(hint).into());
            }
            let node = Node::convert(value, source, offset, problems)?;
            converted.put(Field { name, span, node });
        }
        Ok(converted)
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.get(key).or_else(|| self.fields.get(&fold(key)))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.field(key).map(|field| &field.node)
    }

    /// The value of `key`, unless it is absent or was switched off with `false`.
    pub fn enabled(&self, key: &str) -> Option<&Node> {
        self.get(key).filter(|node| !node.is_false())
    }

    /// The [`items`](Node::items) of `key`, or none if it is absent.
    pub fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// The [`entries`](Node::entries) of `key`, unless it is absent or switched off.
    pub fn entries(&self, key: &str) -> impl Iterator<Item = &Node> + Clone + use<'_> {
        self.enabled(key).into_iter().flat_map(Node::entries)
    }

    /// The value of `key`, if that is text.
    pub fn text(&self, key: &str) -> Option<&Name> {
        self.get(key)?.name().ok()
    }

    /// The value of `key`, if that is a table.
    pub fn inner(&self, key: &str) -> Option<&Self> {
        self.get(key)?.as_table()
    }

    /// A copy that has no other key.
    pub fn only(&self, key: &str) -> Self {
        self.field(key).cloned().into_iter().collect()
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.fields.get_mut(&fold(key)).map(|field| &mut field.node)
    }

    pub fn put(&mut self, field: Field) {
        self.fields.insert(fold(field.name.as_str()), field);
    }

    pub fn set(&mut self, key: &str, node: Node) {
        self.put(Field { name: key.into(), span: node.span.clone(), node });
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        self.fields.shift_remove(key).map(|field| field.node)
    }

    /// Takes out the fields whose keys, in lower case, are `wanted`.
    pub fn split_off(&mut self, wanted: impl Fn(&str) -> bool) -> Self {
        Self { fields: self.fields.extract_if(.., |key, _| wanted(key)).collect(), amends: None }
    }

    /// Each field in the order written, under its key in lower case.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Field)> {
        self.fields.iter().map(|(key, field)| (key.as_str(), field))
    }

    pub fn fields(&self) -> impl DoubleEndedIterator<Item = &Field> {
        self.fields.values()
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Every value in it at any depth, in the order written.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut waiting: Vec<_> = self.fields().rev().map(|field| &field.node).collect();
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            match &node.value {
                Value::List(items) => waiting.extend(items.iter().rev()),
                Value::Table(table) => waiting.extend(table.fields().rev().map(|it| &it.node)),
                _ => {}
            }
            Some(node)
        })
    }

    /// Whether that very value is written anywhere in it.
    pub fn has(&self, value: &Node) -> bool {
        self.descendants().any(|node| node.span.identity() == value.span.identity())
    }

    /// Lays `later` over this table: tables merge key by key, a list's `"..."` takes in the earlier
    /// items, and any other value is replaced.
    pub fn merge(&mut self, later: &Self) {
        for (key, field) in &later.fields {
            // A single value and the table that it is short for merge as two tables.
            let mut field = Cow::Borrowed(field);
            match self.fields.get_mut(key) {
                Some(old) if field.node.as_table().is_some() => old.node.spell_out(key),
                Some(old) if old.node.as_table().is_some() => field.to_mut().node.spell_out(key),
                _ => {}
            }
            let field = &*field;
            match (self.fields.get_mut(key).map(|old| &mut old.node.value), &field.node.value) {
                (Some(Value::Table(old)), Value::Table(new)) => Arc::make_mut(old).merge(new),
                (Some(_), Value::List(new))
                    if let Some(at) = new.iter().position(Node::is_ellipsis) =>
                {
                    let earlier = self.enabled(key).map_or(&[][..], Node::items);
                    let mut items = [&new[..at], earlier].concat();
                    field.node.entries().skip(at).for_each(|it| it.join(&mut items));
                    let node = Node::list(items, &field.node.span);
                    self.fields.insert(key.clone(), Field { node, ..field.clone() });
                }
                _ => _ = self.fields.insert(key.clone(), field.clone()),
            }
        }
    }

    /// Reports each key that is not among `known`.
    pub fn check_keys(&self, known: &[&str], problems: &mut Problems) {
        for (key, field) in self.iter() {
            if !known.iter().any(|known| known.eq_ignore_ascii_case(key)) && !problems.is_full() {
                let unknown = Self::unknown_key(field.name.as_str(), known.iter().copied());
                problems.add(unknown.at(&field.span));
            }
        }
    }

    /// In TOML, a setting that is added at the end of a file falls into its last table.
    pub fn unknown_key<'k>(key: &str, known: impl Iterator<Item = &'k str>) -> Diagnostic {
        let problem = Diagnostic::unknown("key", key, known);
        match &*fold(key) {
            "version" | "include" | "mode" | "turn_order" | "round_limit" | "encounter_limit"
            | "chain" | "rounding" | "team_limit" | "turn_cost" | "active" => {
                problem.hint("move it to the top of the file, above the first `[table]`")
            }
            _ => problem,
        }
    }
}

impl FromIterator<Field> for Table {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        let fields = fields.into_iter().map(|field| (fold(field.name.as_str()), field));
        Self { fields: fields.collect(), amends: None }
    }
}
