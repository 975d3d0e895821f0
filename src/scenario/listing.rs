//! One `[[character]]` table, compiled.

use super::compile::{self, text};
use crate::base::{Name, Span};
use crate::compile::{Linker, Template};
use crate::formula::Stat;
use crate::input::document::{Node, Table, Value};

pub(super) struct Listing {
    pub name: Name,
    pub id: Name,
    pub team: Option<Name>,
    pub count: u32,
    pub template: Template,
    pub span: Span,
}

impl Listing {
    /// `most` limits its `count`. With `defends`, it can defend even if it never would by itself.
    pub fn read(
        linker: &mut Linker,
        top: &Table,
        node: &Node,
        most: (u32, &str),
        defends: bool,
    ) -> Option<Self> {
        let own = linker.problems.keep(node.table())?;
        let merged = compile::merged_keys(linker, top, own);
        let merged = linker.problems.keep(merged);
        let is_classless = merged.is_none();
        let (mut keys, class) = merged.unwrap_or_else(|| without_class(own, &node.span));
        if defends
            && keys.enabled("defend_when").is_none()
            && linker.rules.find("defend_when").is_some()
        {
            keys.set("defend_when", Node::new(Value::Integer(0), &node.span));
        }
        let id = text(linker, own, "id");
        let name = text(linker, own, "name").or_else(|| id.clone());
        let name = name.or_else(|| text(linker, &keys, "name")).or_else(|| class.clone());
        let span = own.get("id").or(own.get("name")).unwrap_or(node).span.clone();
        let Some(name) = name.filter(|name| !name.as_str().trim().is_empty()) else {
            let problem = span.error("this character has no name");
            linker.problems.add(problem.hint("add `name = \"…\"`"));
            return None;
        };
        let count =
            own.get("count").map_or(Some(1), |count| linker.fixed_count(count, most.0, most.1));
        let mut template = compile::fighter(linker, &keys, class, name.as_str(), &span);
        if is_classless {
            // The class that was meant may have any stat.
            template.has = (0..Linker::MOST_STATS as u16).map(Stat).collect();
        }
        let (id, team) = (id.unwrap_or_else(|| name.clone()), text(linker, own, "team"));
        Some(Self { name, id, team, count: count.unwrap_or(1), template, span })
    }

    /// The name, or the id, of each copy: `Goblin 1` to `Goblin 4`, or the bare one if it is alone.
    pub fn copies(&self, base: &Name) -> impl Iterator<Item = Name> {
        let numbered = move |copy| {
            if self.count == 1 { base.clone() } else { format!("{} {copy}", base.as_str()).into() }
        };
        (1..=self.count).map(numbered)
    }
}

/// Stands in for a character whose class is at fault, so that all else can still be checked.
fn without_class(own: &Table, span: &Span) -> (Table, Option<Name>) {
    let mut keys = Table::of("health", Node::new(Value::Integer(1), span));
    keys.merge(own);
    let class = own.get("class").and_then(|class| class.items().last()?.name().ok());
    (keys, Some(class.cloned().unwrap_or_else(|| "?".into())))
}
