//! `[[encounter]]`: some of a party's fights in a row, and the rest and the reward after each.

use std::sync::Arc;

use super::cast::Cast;
use super::compile::text;
use super::enemies::Enemies;
use super::keys::rewards;
use crate::base::Name;
use crate::compile::{Demands, Linker, Template};
use crate::engine::Lent;
use crate::input::document::{Field, Node, Table, Value};
use crate::rules::gifts::{REWARDS, Reward};

const KEYS: [&str; 7] = ["title", "enemies", "rest", "at", "map", "repeat", "reward"];

/// The most fights of one `[[encounter]]`, and of all together.
const MOST_REPEATS: u32 = 1_000;
const MOST_FIGHTS: u32 = 100_000;

const MOST_OFFERED: u32 = 1_000;

#[derive(Clone)]
pub(crate) struct Encounter {
    pub title: Option<Name>,
    pub enemies: Arc<Enemies>,
    /// What each of the party is lent after a win, if anything happens then: the actions of a rest.
    pub aftermath: Option<Lent>,
    pub rests: bool,
    pub reward: Option<Reward>,
}

impl Encounter {
    /// Reads one `[[encounter]]`, as a copy for each `repeat`. `first` is the number of its first fight.
    pub(super) fn read(
        linker: &mut Linker,
        top: &Table,
        cast: &mut Cast,
        node: &Node,
        first: u32,
    ) -> Option<Vec<Self>> {
        let table = linker.problems.keep(node.table())?;
        table.check_keys(&KEYS, &mut linker.problems);
        let times = table.get("repeat").map_or(Some(1), |times| repeats(linker, times))?;
        if first + times - 1 > MOST_FIGHTS {
            let problem = node.span.error("more than the limit of 100,000 fights in a run");
            linker.problems.add(problem.hint("lower a `repeat`").once());
            return None;
        }
        let enemies = Enemies::read(linker, top, cast, node, first..first + times)?;
        let reward = table.enabled("reward").and_then(|it| reward(linker, cast, it, times));
        let rest = table.enabled("rest").map(|actions| rest(linker, actions));
        let rests = rest.is_some();
        let keys = rest.or_else(|| reward.as_ref().map(|_| Table::default()));
        let keys = keys.map(|keys| Node::from_table(keys, &node.span));
        let aftermath = keys.map(|keys| linker.aftermath(&keys, &mut cast.aftermaths));
        add_to_party(cast, &linker.take_demands());
        let title = text(linker, table, "title");
        let encounter = Self { title, enemies: Arc::new(enemies), aftermath, rests, reward };
        Some(vec![encounter; times as usize])
    }

    /// A reward after the last fight could change nothing.
    pub(super) fn make_last(&mut self) {
        self.reward = None;
        self.aftermath.take_if(|_| !self.rests);
    }
}

fn repeats(linker: &mut Linker, times: &Node) -> Option<u32> {
    let count =
        times.number().filter(|it| it.fract() == 0.0 && (1.0..=MOST_REPEATS.into()).contains(it));
    let problem = || times.span.error("this `repeat` is outside the limits");
    let count = count.ok_or_else(|| problem().hint("write a whole number from 1 to 1,000"));
    linker.problems.keep(count).map(|count| count as u32)
}

fn party(cast: &mut Cast) -> &mut [Template] {
    let count = cast.actors[..cast.characters].last().map_or(0, |last| last.template + 1);
    &mut cast.templates[..count]
}

fn add_to_party(cast: &mut Cast, demands: &Demands) {
    party(cast).iter_mut().for_each(|template| template.demands.add(demands));
}

/// The actions among the rewards of some encounters, each of which is a card to one who has cards.
pub(super) fn rewarded_cards(linker: &Linker, encounters: &[Node]) -> Vec<Field> {
    let is_in = |section, name| linker.library.position(section, name).is_some();
    let actions = rewards(encounters).filter(|it| is_in("action", it) && !is_in("item", it));
    actions.flat_map(|name| name.counted().unwrap_or_default()).collect()
}

fn reward(linker: &mut Linker, cast: &mut Cast, node: &Node, times: u32) -> Option<Reward> {
    let hint = "write `reward = { offer = 2, from = [\"axe\", \"mail\"] }`";
    let table = linker.problems.keep(node.table().map_err(|problem| problem.hint(hint)))?;
    table.check_keys(&["offer", "from"], &mut linker.problems);
    let cards = linker.rules.find("cards");
    let all_have_cards = party(cast).iter().all(|one| one.mechanics().any(|it| Some(it) == cards));
    let mut from = Vec::new();
    for name in table.list("from") {
        let gift = linker.gift(&["item", "action"], name);
        let gift = linker.problems.keep(gift)?;
        if !from.contains(&gift) {
            from.push(gift);
            // A card is only counted, so it needs no copies.
            let is_card = all_have_cards && linker.library.position("item", name).is_none();
            add_to_party(cast, &linker.stock(gift, if is_card { 0 } else { times as usize }));
        }
    }
    let written = table.get("offer");
    let count = |offer| linker.fixed_count(offer, MOST_OFFERED, "rewards on offer");
    let offer = written.map_or(Some(1), count)?;
    if !(1..=from.len()).contains(&(offer as usize)) {
        let message = format!("this offers {offer} of its {} different rewards", from.len());
        let hint = "offer at least 1, and no more than `from` lists";
        linker.problems.add(written.unwrap_or(node).span.error(message).hint(hint));
    }
    linker.can(REWARDS);
    Some(Reward { offer: offer as usize, from: from.into() })
}

/// The keys of a rest: actions that fire `on = "rest"`, and whose usual target is the actor.
fn rest(linker: &mut Linker, actions: &Node) -> Table {
    let resting = |action: &Node| {
        let found = linker.look_up("action", action);
        let (table, name) = linker.problems.keep(found)?;
        let mut keys = Table::of("name", name.unwrap_or_else(|| Node::text("rest", &action.span)));
        keys.set("target", Node::text("self", &action.span));
        keys.merge(table.as_table()?);
        keys.set("on", Node::text("rest", &action.span));
        Some(Node::from_table(keys, &table.span))
    };
    let list = Value::List(Arc::new(actions.entries().filter_map(resting).collect()));
    Table::of("actions", Node::new(list, &actions.span))
}
