//! A number for each thing that the played side could ever choose: a deed, and its target.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::distinct;
use super::survey::Survey;
use crate::base::{Diagnostic, Name, Result};
use crate::compile::Side;
use crate::engine::{Among, Circle, Offer, Seat};
use crate::play::modes::Runner;
use crate::rules::gifts::Reward;

pub(super) struct Actions {
    pub names: Vec<String>,
    /// By the name of a deed, and then by [`column`]. There are several where one fighter has
    /// several deeds of one name.
    numbers: HashMap<Name, BTreeMap<usize, Range<usize>>>,
}

/// How many deeds there are of each name, by [`column`].
type Counts = IndexMap<Name, BTreeMap<usize, usize>>;

/// The first stands for no target, or for targets that are not the player's to choose.
fn column(target: Option<Seat>) -> usize {
    target.map_or(0, |seat| seat.index() + 1)
}

impl Actions {
    pub fn new(survey: &Survey, played: &[Seat], player: &str) -> Result<Self> {
        let mut most = Counts::new();
        for (name, counts) in played.iter().flat_map(|&seat| choices(survey, seat)) {
            let most = most.entry(name).or_default();
            for (column, count) in counts {
                most.entry(column).and_modify(|most| *most = count.max(*most)).or_insert(count);
            }
        }

        let (mut names, mut numbers) = (Vec::new(), HashMap::default());
        for (deed, counts) in most {
            let number = |(column, count): (usize, usize)| {
                let name = match column.checked_sub(1) {
                    Some(seat) => format!("{deed} → {}", survey.scenario.cast[seat].name),
                    None => deed.to_string(),
                };
                names.extend(std::iter::repeat_n(name, count));
                (column, names.len() - count..names.len())
            };
            let columns = counts.into_iter().map(number).collect();
            numbers.insert(deed, columns);
        }
        if names.is_empty() {
            let problem = Diagnostic::error(format!("`{player}` never has anything to choose"));
            return Err(problem.hint("give it `actions` or `melee`, or play another side").into());
        }
        Ok(Self { names: distinct(names), numbers })
    }

    /// Adds the action that each option of a waiting run stands for.
    pub fn list_legal(&self, runner: &Runner, legal: &mut Vec<usize>) -> Result<()> {
        let Some((_, decision)) = runner.arena.seen().position.decision() else { return Ok(()) };
        for moves in decision.moves.chunk_by(|one, next| one.deed == next.deed) {
            let numbers = self.numbers.get(&moves[0].action);
            for one in moves {
                let all = numbers.and_then(|numbers| numbers.get(&column(one.target)));
                let mut all = all.cloned().unwrap_or_default();
                let is_alone = all.len() == 1;
                let Some(number) = all.find(|number| is_alone || !legal.contains(number)) else {
                    legal.clear();
                    let problem = format!(
                        "a rule offered `{}` in a way that it had not declared",
                        one.action
                    );
                    let hint =
                        "list all that a mechanic can offer or ask with `Mechanic::may_offer`";
                    return Err(Diagnostic::error(problem).hint(hint).into());
                };
                legal.push(number);
            }
        }
        Ok(())
    }
}

/// All that the fighter in a seat could ever choose: what its mechanics declare, each place that it
/// could go to, who comes on from the bench, and each reward for each character.
fn choices(survey: &Survey, seat: Seat) -> Counts {
    let (scenario, mut counts) = (survey.scenario, Counts::new());
    let (ruleset, book) = (&scenario.ruleset, &scenario.ruleset.rulebook);
    let mut add = |name: &Name, target| {
        *counts.entry(name.clone()).or_default().entry(column(target)).or_default() += 1;
    };
    for (_, holder) in survey.holders(seat) {
        for offer in ruleset.profiles.iter().flat_map(|it| it.offers(holder, &ruleset.capabilities))
        {
            let name = offer.means.name(book);
            targets(survey, seat, &offer).for_each(|target| add(&name, target));
        }
    }
    let places = ruleset
        .spaces
        .iter()
        .flat_map(|(_, space)| (0..space.places()).map(|place| space.going_to(place)));
    places.collect::<IndexSet<_>>().iter().for_each(|going| add(going, None));
    if scenario.format.active.is_some() {
        let allies = survey.seats().filter(|&other| survey.is_on(Side::Allies, seat, other));
        allies.for_each(|ally| add(&"enter".into(), Some(ally)));
    }
    for gift in survey.rewards.iter().filter(|_| seat.index() < scenario.characters) {
        let name = Reward::option(&book.gifts[gift.0 as usize].name);
        survey.seats().take(scenario.characters).for_each(|taker| add(&name, Some(taker)));
    }
    counts
}

/// Each target that could come with an offer to the fighter in a seat.
fn targets(survey: &Survey, seat: Seat, offer: &Offer) -> impl Iterator<Item = Option<Seat>> {
    let side = match offer.among {
        Among::Enemies => Side::Enemies,
        Among::Nobody | Among::Circle(Circle::Own) => Side::Own,
        Among::Circle(Circle::Allies) | Among::These(_, true) => Side::Allies,
        Among::Circle(Circle::Everyone) | Among::These(_, false) => Side::Anyone,
        Among::Circle(_) => Side::OtherAllies,
    };
    let is_open = offer.has_open_target();
    let is_candidate = move |&other: &Seat| {
        if side == Side::Own { other == seat } else { survey.is_on(side, seat, other) }
    };
    let candidates = survey.seats().filter(is_candidate).take(if is_open { usize::MAX } else { 1 });
    candidates.map(move |target| is_open.then_some(target))
}
