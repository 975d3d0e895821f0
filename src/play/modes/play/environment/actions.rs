//! A number for each thing that the played side could ever choose: a deed, and its target.

use std::ops::Range;

use indexmap::IndexMap;

use super::distinct;
use super::survey::Survey;
use crate::base::error::{Diagnostic, Result};
use crate::base::text::Name;
use crate::compile::Side;
use crate::engine::{Among, Circle, Means, Offer, Seat};
use crate::play::modes::Runner;

pub(super) struct Actions {
    pub names: Vec<String>,
    /// Where in `numbers` the deeds of each means are.
    deeds: Vec<(Means, usize)>,
    /// By the name of a deed, and then by [`column`]. There are several where one fighter has
    /// several deeds of one name.
    numbers: Vec<Vec<Range<usize>>>,
}

/// The first stands for no target, or for targets that are not the player's to choose.
fn column(target: Option<Seat>) -> usize {
    target.map_or(0, |seat| seat.index() + 1)
}

impl Actions {
    pub fn new(survey: &Survey, played: &[Seat], player: &str) -> Result<Self> {
        let (cast, ruleset) = (&survey.scenario.cast, &survey.scenario.ruleset);
        let (mut most, mut deeds) = (IndexMap::<Name, Vec<usize>>::new(), Vec::new());
        for &seat in played {
            let mut own = IndexMap::<Name, Vec<usize>>::new();
            for (_, holder) in survey.holders(seat) {
                for offer in ruleset.profiles.iter().flat_map(|profile| profile.offers(holder)) {
                    let name = offer.means.name(&ruleset.rulebook);
                    let entry = most.entry(name.clone());
                    if !deeds.contains(&(offer.means, entry.index())) {
                        deeds.push((offer.means, entry.index()));
                    }
                    entry.or_insert_with(|| vec![0; cast.len() + 1]);
                    let counts = own.entry(name).or_insert_with(|| vec![0; cast.len() + 1]);
                    targets(survey, seat, &offer).for_each(|target| counts[column(target)] += 1);
                }
            }
            for (name, counts) in own {
                most[&name].iter_mut().zip(counts).for_each(|(most, own)| *most = own.max(*most));
            }
        }

        let (mut names, mut numbers) = (Vec::new(), Vec::new());
        for (deed, counts) in most {
            let aimed = cast.iter().map(|target| format!("{deed} → {}", target.name));
            let number = |(name, count)| {
                names.extend(std::iter::repeat_n(name, count));
                names.len() - count..names.len()
            };
            numbers.push(
                [deed.to_string()].into_iter().chain(aimed).zip(counts).map(number).collect(),
            );
        }
        if names.is_empty() {
            let problem = Diagnostic::error(format!("`{player}` never has anything to choose"));
            return Err(problem.hint("give it `actions` or `melee`, or play another side").into());
        }
        Ok(Self { names: distinct(names), deeds, numbers })
    }

    /// Adds the action that each option of a waiting run stands for.
    pub fn list_legal(&self, runner: &Runner, legal: &mut Vec<usize>) -> Result<()> {
        let Some((_, decision)) = runner.arena.seen().position.decision() else { return Ok(()) };
        for moves in decision.moves.chunk_by(|one, next| one.deed == next.deed) {
            let means = decision.deeds[moves[0].deed].offer.means;
            let numbers = self.deeds.iter().find(|it| it.0 == means).map(|it| &self.numbers[it.1]);
            for one in moves {
                let mut all = numbers.map_or(0..0, |numbers| numbers[column(one.target)].clone());
                let is_alone = all.len() == 1;
                let Some(number) = all.find(|number| is_alone || !legal.contains(number)) else {
                    legal.clear();
                    let problem = format!(
                        "a rule offered `{}` in a way that it had not declared",
                        one.action
                    );
                    let hint = "list all that a mechanic can offer with `Mechanic::may_offer`";
                    return Err(Diagnostic::error(problem).hint(hint).into());
                };
                legal.push(number);
            }
        }
        Ok(())
    }
}

/// Each target that could come with an offer to the fighter in a seat.
fn targets(survey: &Survey, seat: Seat, offer: &Offer) -> impl Iterator<Item = Option<Seat>> {
    let side = match offer.among {
        Among::Enemies => Side::Enemies,
        Among::Nobody | Among::Circle(Circle::Own) => Side::Own,
        Among::Circle(Circle::Allies) | Among::These(_, true) => Side::Allies,
        Among::Circle(Circle::OtherAllies | Circle::FallenAllies | Circle::Bench) => {
            Side::OtherAllies
        }
        Among::Circle(Circle::Everyone) | Among::These(_, false) => Side::Anyone,
    };
    let is_open = offer.has_open_target();
    let is_candidate = move |&other: &Seat| {
        if side == Side::Own { other == seat } else { survey.is_on(side, seat, other) }
    };
    let candidates = survey.seats().filter(is_candidate).take(if is_open { usize::MAX } else { 1 });
    candidates.map(move |target| is_open.then_some(target))
}
