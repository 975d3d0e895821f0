//! `--set PATH=VALUE`: changing values of the merged document.

use std::sync::Arc;

use super::merged::Merged;
use super::paths::{Path, entry, is_wildcard};
use super::quantity::{Quantity, percentage};
use super::{Loader, keys};
use crate::base::{Diagnostic, Result, Source, fold};
use crate::input::document::{Field, Node, Table, Value};

impl Loader {
    /// Changes one value in all that has been read so far, built-ins included.
    ///
    /// `path` is keys joined by dots, such as `class.ogre.health`. An entry of a list goes by its
    /// `id`, its `name` or its position from 1, and a part with a dot in it goes in quotes. `value`
    /// is a TOML value, or else a string.
    ///
    /// A `*` stands for every name at its level. A path that ends in `+`, `-` or `*`, as `--set
    /// PATH+=VALUE` does, changes the number or formula that is there, and so does a value such as
    /// `+10%`.
    ///
    /// ```
    /// let loader = tiltyard::Loader::new(&tiltyard::Rules::standard()).open("arena")?;
    /// let tougher = loader.set("class.*.health*", "2")?.set("class.brute.health+", "5")?;
    /// assert!(tougher.show("brute")?.contains("health = 235"));
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn set(mut self, path: &str, value: &str) -> Result<Self> {
        self.assign_one("--set", path, value)?;
        Ok(self.settle_columns())
    }

    /// [`set`](Self::set), with errors that blame `flag`.
    pub(crate) fn assign(self, flag: &str, path: &str, value: &str) -> Result<Self> {
        self.assign_all(flag, [(path, value)])
    }

    pub(crate) fn assign_all<'v>(
        mut self,
        flag: &str,
        values: impl IntoIterator<Item = (&'v str, &'v str)>,
    ) -> Result<Self> {
        let mut has_formula = false;
        for (path, value) in values {
            has_formula |= self.assign_one(flag, path, value)?.number().is_none();
        }
        // A formula may read a column that was taken for a key.
        Ok(if has_formula { self.settle_columns() } else { self })
    }

    /// Returns the value as it was read.
    fn assign_one(&mut self, flag: &str, path: &str, value: &str) -> Result<Node> {
        let source = Source::new(flag, format!("{}={}", path.trim(), value.trim()));
        self.remember(&source.text);
        let (pattern, sign) = self.operator(&source, path.trim().len())?;
        let value = Node::loose(&source.span(path.trim().len() + 1..source.text.len()))?;
        let percent = percentage(value.span.text()).filter(|_| !pattern.is_label());
        match (sign, percent, Quantity::of(&Path::default(), &value)) {
            (None, None, _) => self.put_everywhere(&pattern, &value)?,
            (None, Some(percent), _) => self.change(&pattern, &value, |it| it.scaled(percent))?,
            (Some(sign), None, Some(operand)) => {
                self.change(&pattern, &value, |today| today.combine(sign, &operand))?;
            }
            (Some(sign), ..) => {
                let problem = value.span.error(format!("`{sign}=` takes a number or a formula"));
                let hint = "write `PATH+=2`, `PATH*=1.1` or `PATH=+10%`";
                return Err(problem.hint(hint).into());
            }
        }
        Ok(value)
    }

    /// Sorts changes so that a list is changed before an heir takes a copy of it to change.
    pub(crate) fn ancestors_first<T>(&self, changes: &mut [T], path: impl Fn(&T) -> &str) {
        let depth = |path: Path| {
            let [section, name, key, _, ..] = &path.0[..] else { return None };
            let section = fold(section.as_str().filter(|_| fold(key.span.text()) != "stats")?);
            if section == "character" {
                return Some(usize::MAX);
            } else if is_wildcard(name) {
                return Some(usize::MAX - 1);
            }
            Some(self.library.clone().resolve(self.section(&section)?.0, name).ok()?.depth)
        };
        changes
            .sort_by_cached_key(|it| Path::typed("", path(it)).ok().and_then(depth).unwrap_or(0));
    }

    /// The path in the first `length` bytes of `source`, and the sign of `+=`, `-=` or `*=`.
    pub(super) fn operator(
        &self,
        source: &Arc<Source>,
        length: usize,
    ) -> Result<(Path, Option<char>)> {
        let (text, whole) = (&source.text[..length], Path::parse(source, length)?);
        let before = text.strip_suffix(['+', '-', '*']).filter(|it| !it.trim_end().ends_with('.'));
        // A key that ends in such a sign is still itself.
        match before.filter(|_| Merged::of(self).get(&whole).is_none()) {
            Some(before) => Ok((Path::parse(source, before.len())?, text.chars().last())),
            None => Ok((whole, None)),
        }
    }

    /// Every value is read before any is changed, so that one which is inherited changes once.
    fn change(
        &mut self,
        pattern: &Path,
        by: &Node,
        change: impl Fn(&Quantity) -> Quantity,
    ) -> Result<()> {
        for (path, today) in Merged::of(self).quantities(pattern)? {
            let value = match change(&today) {
                Quantity::Whole(number) => Value::Integer(number),
                Quantity::Decimal(number) => Value::Float(number),
                Quantity::Formula(text) => Value::Text(text),
            };
            self.put(&path.0, Node { value, span: by.span.clone() })?;
        }
        Ok(())
    }

    /// Sets every match of a pattern. One that lacks the table to put it in is skipped, unless all do.
    fn put_everywhere(&mut self, pattern: &Path, value: &Node) -> Result<()> {
        if !pattern.has_wildcard() {
            return self.put(&pattern.0, value.clone());
        }
        let mut merged = Merged::of(self);
        let mut paths = merged.matches(pattern)?;
        let mut leads = |path: &Path| {
            let table = Path(path.0[..path.0.len() - 1].into());
            table.keys().next_back().is_some_and(|key| fold(key) == "stats")
                || merged.get(&table).is_some()
        };
        if paths.iter().any(&mut leads) {
            paths.retain(leads);
        }
        paths.iter().try_for_each(|path| self.put(&path.0, value.clone()))
    }

    pub(super) fn put(&mut self, steps: &[Node], value: Node) -> Result<()> {
        let (first, mut steps) = (fold(steps[0].name()?.as_str()), steps.to_vec());
        // A card is known for new by where it was written, so each deck needs a place of its own.
        if let [.., table, card] = &mut steps[..]
            && fold(table.span.text()) == "cards"
        {
            let Source { name, text, .. } = &*card.span.source;
            card.span = Source::new(name, text).span(card.span.range());
        }
        let steps = &steps[..];
        let created = match self.section(&first) {
            Some((section, single)) => self.set_in_definition(section, single, steps, value)?,
            None if first == "character" && steps.len() > 2 => {
                self.set_in_character(steps, value)?
            }
            None if keys::kept().any(|it| it == first) => place(&mut self.top, None, steps, value)?,
            None => return Err(self.unknown_path(&first).at(&steps[0].span).into()),
        };
        if let [.., table, card] = steps
            && created
            && fold(table.span.text()) == "cards"
        {
            self.new_cards.push(card.span.clone());
        }
        if let [.., table, stat] = steps
            && created
            && fold(table.span.text()) == "stats"
        {
            self.new_stats.push(stat.span.clone());
        }
        Ok(())
    }

    fn set_in_definition(
        &mut self,
        section: &'static str,
        single: bool,
        steps: &[Node],
        value: Node,
    ) -> Result<bool> {
        let (index, keys) = match steps {
            _ if single && self.library.entries(section).next().is_none() => {
                let problem = steps[0].span.error(format!("this scenario has no `[{section}]`"));
                let hint = format!(
                    "add one to the file; if an encounter has its own, write `encounter.1.{section}.KEY`"
                );
                return Err(problem.hint(hint).into());
            }
            [_, keys @ ..] if single && !keys.is_empty() => (0, keys),
            [_, name, keys @ ..] if !keys.is_empty() => (self.library.find(section, name)?, keys),
            _ => {
                let example =
                    if single { format!("{section}.KEY") } else { format!("{section}.NAME.KEY") };
                let problem = steps[steps.len() - 1].span.error("this path stops short of a key");
                return Err(problem.hint(format!("write `{example}=VALUE`")).into());
            }
        };
        let inherited = self.library.resolve_at(section, index)?.keys;
        let Some(own) = self.library.edit(section, index) else { return Ok(false) };
        spell_out_list(own, &inherited, keys);
        place(own, Some(&inherited), keys, value)
    }

    fn set_in_character(&mut self, steps: &[Node], value: Node) -> Result<bool> {
        let at = entry(self.list("character"), &steps[1], "character")?;
        let class = self.list("character")[at].table()?.get("class").cloned();
        let inherited = class.map(|class| self.library.resolve("class", &class)).transpose()?;
        let characters = self.top.get_mut("character").map(|list| &mut list.value);
        let Some(Value::List(characters)) = characters else { return Ok(false) };
        let own = as_table(&mut Arc::make_mut(characters)[at], &steps[2])?;
        let inherited = inherited.as_ref().map(|class| &*class.keys);
        if let Some(mut whole) = inherited.cloned() {
            whole.merge(own);
            spell_out_list(own, &whole, &steps[2..]);
        }
        place(own, inherited, &steps[2..], value)
    }
}

/// Copies a `whole` list into `own`, if `keys` may lead to an entry that it inherits.
fn spell_out_list(own: &mut Table, whole: &Table, keys: &[Node]) {
    if let [key, name, ..] = keys
        && let Some(key) = key.as_str()
        && let Some(Value::List(written)) = own.get(key).map(|list| &list.value)
        && let Some(whole) = whole.field(key)
    {
        let position = name.as_str().and_then(|it| it.parse::<usize>().ok());
        let ellipsis = written.iter().position(Node::is_ellipsis);
        if entry(written, name, "entry").is_err()
            || position.zip(ellipsis).is_some_and(|(position, at)| position > at)
        {
            own.put(whole.clone());
        }
    }
}

/// Puts `value` at the end of `steps`. True if neither `table` nor what it inherits had that key.
fn place(
    table: &mut Table,
    inherited: Option<&Table>,
    steps: &[Node],
    value: Node,
) -> Result<bool> {
    let (step, rest) = (&steps[0], &steps[1..]);
    let key = step.name()?;
    let inherited = inherited.and_then(|table| table.get(key.as_str()));
    if rest.is_empty() {
        if table.get(key.as_str()).and_then(Node::as_table).is_some()
            && let Some(part) = value.short_for(key.as_str())
        {
            let problem =
                step.span.error(format!("`{key}` is a table here, which one value would replace"));
            return Err(problem.hint(format!("end the path in `{key}.{part}`")).into());
        }
        let created = table.get(key.as_str()).or(inherited).is_none();
        // A value that replaces a table's cell is read as that cell would be.
        let old = table.field(key.as_str()).map(|it| [&it.node.span, &it.span]);
        let cell = old.and_then(|spans| spans.into_iter().find(|span| span.cell().is_some()));
        let first_set = old.map(|spans| spans[1]).filter(|span| span.source.is_a_flag());
        let span = cell.or(first_set).unwrap_or(&step.span).clone();
        table.put(Field { name: key.clone(), span, node: value });
        return Ok(created);
    }
    if table.get(key.as_str()).is_none() {
        // A table merges with what is inherited, but a list replaces it and so starts as a copy.
        let list = inherited.filter(|node| matches!(node.value, Value::List(_))).cloned();
        let node = list.unwrap_or_else(|| Node::from_table(Table::default(), &step.span));
        table.put(Field { name: key.clone(), span: step.span.clone(), node });
    }
    let Some(node) = table.get_mut(key.as_str()) else { return Ok(false) };
    node.spell_out(key.as_str());
    let Value::List(items) = &mut node.value else {
        let inherited = inherited.and_then(|node| node.as_table());
        return place(as_table(node, &rest[0])?, inherited, rest, value);
    };
    let at = entry(items, &rest[0], "entry")?;
    let item = &mut Arc::make_mut(items)[at];
    if rest.len() == 1 {
        *item = value;
        return Ok(false);
    }
    if item.name().is_ok() {
        *item = Node::from_table(Table::of("extends", item.clone()), &item.span);
    }
    place(as_table(item, &rest[1])?, None, &rest[1..], value)
}

fn as_table<'n>(node: &'n mut Node, next: &Node) -> Result<&'n mut Table, Diagnostic> {
    if matches!(node.value, Value::Bool(_)) {
        node.value = Value::Table(Arc::default());
    }
    node.table_mut().ok_or_else(|| {
        let message =
            format!("there is no `{}` here: the path has reached a value", next.span.text());
        next.span.error(message).hint("end the path before this")
    })
}
