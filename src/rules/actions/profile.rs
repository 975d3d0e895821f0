//! What an agent is told of actions.

use super::{Actions, Readiness};
use crate::extend::*;

pub(super) fn offers(actions: &Actions) -> Vec<Offer> {
    let mut offers = Vec::new();
    for entry in actions.repertoire.choices() {
        let action = &entry.action;
        let targets = match action.targets.map(Formula::number) {
            _ if action.when.number() == Some(0.0) => vec![],
            Some(Some(count)) if count < 1.0 => vec![],
            Some(Some(count)) => vec![Some(Fight::as_count(count))],
            // A formula may come to one target, which is then chosen, or to more.
            Some(None) if action.aim.is_none() && !entry.target.is_a_neighbour() => {
                vec![Some(1), None]
            }
            _ => vec![None],
        };
        let offer = match entry.target.offer(entry.offer.clone()) {
            Some(offer) => offer,
            None if entry.target.is_friendly() => entry.offer.clone().within(Circle::OtherAllies),
            None => entry.offer.clone(),
        };
        offers.extend(targets.into_iter().map(|targets| offer.clone().targets(targets)));
    }
    let optional = actions.repertoire.entries.iter().filter(|entry| entry.action.optional);
    let asked: Vec<_> = optional.map(|entry| Offer::labelled(entry.action.name)).collect();
    offers.extend(asked.first().map(|_| Offer::named("pass")));
    offers.extend(asked);
    offers
}

pub(super) fn gauges(actions: &Actions, gauges: &mut Gauges<Readiness>) {
    for entry in &actions.repertoire.entries {
        let (Some(at), name) = (entry.limit, gauges.name(entry.action.name)) else { continue };
        if entry.action.uses.is_some() {
            gauges.add(format!("{name}.uses"), move |readiness| {
                readiness.0.get(at).and_then(|it| it.uses).map_or(0.0, |uses| uses.left() as f64)
            });
        }
        if entry.action.cooldown.is_some() {
            gauges.add(format!("{name}.cooldown"), move |readiness| {
                readiness.0.get(at).map_or(0.0, |it| it.wait as f64)
            });
        }
    }
}
