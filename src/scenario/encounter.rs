//! `[[encounter]]`: one of a party's fights in a row, and the rest after it.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::cast::{Cast, MOST_CHARACTERS};
use super::compile::text;
use crate::base::error::Diagnostic;
use crate::base::text::{Name, same_choice};
use crate::compile::Linker;
use crate::engine::Lent;
use crate::input::document::{Field, Node, Table, Value};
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
        table.check_keys(&["title", "enemies", "rest", "at", "map"], &mut linker.problems);
        let enemies = groups(linker, table);
        let enemies = linker.problems.keep(enemies)?;
        if enemies.is_empty() {
            let problem = Diagnostic::error("this encounter has no enemies").at(&node.span);
            linker.problems.add(problem.hint("list their classes, as in `enemies = [\"ogre\", \"ogre\"]` or `enemies = { ogre = 2 }`"));
        }
        let start = cast.actors.len();
        for (enemy, at) in enemies {
            let class = Node::text(enemy.name.as_str(), &enemy.span);
            let known = linker.library.find("class", &class);
            let known = linker.problems.keep(known);
            let count =
                known.and_then(|_| linker.fixed_count(&enemy.node, MOST_CHARACTERS, "enemies"));
            _ = (0..count.unwrap_or(0)).all(|_| {
                cast.add_monster(linker, top, (&class, at.as_ref()), Role::Fighter).is_some()
            });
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

/// How many there are of each class, and where. An `at` can be beside the counts or under a class, or
/// else the encounter's: one for all, or a table by class.
fn groups(
    linker: &mut Linker,
    encounter: &Table,
) -> Result<Vec<(Field, Option<Node>)>, Diagnostic> {
    let mut all = Vec::new();
    for group in encounter.enabled("enemies").into_iter().flat_map(Node::entries) {
        let mut counts = group.counted()?;
        let is_at = |field: &Field| {
            let name = Node::text(field.name.as_str(), &field.span);
            same_choice(field.name.as_str(), "at")
                && linker.library.position("class", &name).is_none()
        };
        let beside = counts.iter().position(is_at).map(|at| counts.remove(at).node);
        for mut count in counts {
            let common = encounter.enabled("at");
            let common =
                common.and_then(|at| at.table().map_or(Some(at), |by| by.get(count.name.as_str())));
            let mut at = beside.as_ref().or(common).cloned();
            if let Ok(keys) = count.node.clone().table() {
                keys.check_keys(&["count", "at"], &mut linker.problems);
                at = keys.get("at").cloned().or(at);
                count.node = keys
                    .get("count")
                    .cloned()
                    .unwrap_or(Node { value: Value::Integer(1), ..count.node });
            }
            all.push((count, at));
        }
    }
    Ok(all)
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
