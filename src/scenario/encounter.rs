//! `[[encounter]]`: one of a party's fights in a row, and the rest after it.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::cast::{Cast, MOST_CHARACTERS};
use super::compile::text;
use crate::base::error::Diagnostic;
use crate::base::text::Name;
use crate::compile::Linker;
use crate::engine::Lent;
use crate::input::document::{Node, Table, Value};
use crate::narration::Role;

#[derive(Clone)]
pub(crate) struct Encounter {
    pub title: Option<Name>,
    pub seats: Range<u32>,
    /// The actions that each of the party is lent afterwards.
    pub rest: Option<Lent>,
}

impl Encounter {
    pub(super) fn read(
        linker: &mut Linker,
        top: &Table,
        cast: &mut Cast,
        node: &Node,
    ) -> Option<Self> {
        let table = linker.problems.keep(node.table())?;
        table.check_keys(&["title", "enemies", "rest"], &mut linker.problems);
        let enemies =
            linker.problems.keep(table.get("enemies").map_or(Ok(Vec::new()), Node::counted))?;
        if enemies.is_empty() {
            let problem = Diagnostic::error("this encounter has no enemies").at(&node.span);
            linker.problems.add(problem.hint("list their classes, as in `enemies = [\"ogre\", \"ogre\"]` or `enemies = { ogre = 2 }`"));
        }
        let start = cast.actors.len();
        for enemy in enemies {
            let class = Node::text(enemy.name.as_str(), &enemy.span);
            let known = linker.library.find("class", &class);
            let known = linker.problems.keep(known);
            let count =
                known.and_then(|_| linker.fixed_count(&enemy.node, MOST_CHARACTERS, "enemies"));
            _ = (0..count.unwrap_or(0))
                .all(|_| cast.add_monster(linker, top, &class, Role::Fighter).is_some());
        }
        // Those who share a name are numbered.
        let mut counts: HashMap<Name, (u32, u32)> = HashMap::default();
        cast.actors[start..]
            .iter()
            .for_each(|actor| counts.entry(actor.id.clone()).or_default().0 += 1);
        for actor in &mut cast.actors[start..] {
            if let Some((2.., seen)) = counts.get_mut(&actor.id) {
                *seen += 1;
                actor.name = format!("{} {seen}", actor.id.as_str()).into();
            }
        }
        Some(Self {
            title: text(linker, table, "title"),
            seats: start as u32..cast.actors.len() as u32,
            rest: table.enabled("rest").map(|actions| rest(linker, cast, actions)),
        })
    }
}

/// Compiles a rest as actions that fire `on = "rest"`, and whose usual target is the actor.
fn rest(linker: &mut Linker, cast: &mut Cast, actions: &Node) -> Lent {
    let resting = |action: &Node| {
        let found = linker.look_up("action", action);
        let (table, name) = linker.problems.keep(found)?;
        let mut keys = Table::of("name", name.unwrap_or_else(|| Node::text("rest", &action.span)));
        keys.set("target", Node::text("self", &action.span));
        keys.merge(table.table().ok()?);
        keys.set("on", Node::text("rest", &action.span));
        Some(Node::from_table(keys, &table.span))
    };
    let list = Value::List(Arc::new(actions.entries().filter_map(resting).collect()));
    let keys = Table::of("actions", Node::new(list, &actions.span));
    let lent = linker.lender(&keys, &"rest".into(), None, None);
    let demands = linker.take_demands();
    let party = cast.actors[..cast.characters].last().map_or(0, |last| last.template + 1);
    cast.templates[..party].iter_mut().for_each(|template| template.demands.add(&demands));
    lent
}
