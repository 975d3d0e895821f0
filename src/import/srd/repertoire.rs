//! All that a monster does on its turn and after others', with the most harmful first.

use serde_json::Value;

use super::deed::{Deed, Dice, Scribe, plain};
use super::form::{Feature, Part};
use crate::base::sorted_by;
use crate::import::keys::Keys;

fn by_worth(deeds: Vec<Deed>) -> Vec<Deed> {
    sorted_by(deeds, |a, b| b.worth.total_cmp(&a.worth))
}

/// The lists of parts that a multiattack chooses among. Any other action has none.
fn routines(feature: &Feature) -> Vec<&[Part]> {
    let options = feature.action_options.iter().flat_map(|choice| &choice.from.options);
    let options =
        options.map(|it| if it.items.is_empty() { std::slice::from_ref(it) } else { &it.items });
    options.chain([&feature.actions[..]]).filter(|parts| !parts.is_empty()).collect()
}

/// A multiattack calls its parts loosely: "Claws" for "Claw (Hybrid Form Only)".
fn is_called(name: &str, part: &Part) -> bool {
    plain(name).trim_end_matches('s') == plain(&part.action_name).trim_end_matches('s')
}

impl Scribe {
    /// Each action by itself, and each option of one.
    pub fn singles(&mut self, actions: &[Feature]) -> Vec<Deed> {
        let mut deeds = Vec::new();
        for action in actions.iter().filter(|action| routines(action).is_empty()) {
            let options = action.options.as_ref().map(|choice| &choice.from.options[..]);
            for option in options.unwrap_or(std::slice::from_ref(action)) {
                let deed = self.deed(option, &action.desc);
                match deed.and_then(|deed| deed.limited(action.usage.as_ref())) {
                    Some(deed) => deeds.push(deed),
                    None => self.leave_out(&option.name),
                }
            }
        }
        deeds
    }

    /// Its best multiattack, and the `singles` that are no part of that.
    pub fn turn(&mut self, actions: &[Feature], singles: &[Deed]) -> Vec<Deed> {
        let all =
            actions.iter().flat_map(|it| routines(it).into_iter().map(move |parts| (it, parts)));
        let all =
            all.filter_map(|(it, parts)| Some((self.multiattack(it, parts, singles)?, parts)));
        let best = all.min_by(|a, b| b.0.worth.total_cmp(&a.0.worth));
        let parts = best.as_ref().map_or(&[][..], |best| best.1);
        let rest = singles.iter().filter(|it| !parts.iter().any(|part| is_called(&it.name, part)));
        by_worth(best.map(|best| best.0).into_iter().chain(rest.cloned()).collect())
    }

    fn multiattack(&mut self, feature: &Feature, parts: &[Part], singles: &[Deed]) -> Option<Deed> {
        let mut then = Vec::new();
        for part in parts {
            let Some(mut deed) = singles.iter().find(|it| is_called(&it.name, part)).cloned()
            else {
                self.leave_out(&part.action_name);
                continue;
            };
            if deed.is_limited {
                self.left_out.insert(format!("{} with {}", feature.name, deed.name).into());
                return None;
            }
            let times = match &part.count {
                Some(Value::String(text)) => Dice::parse(text),
                Some(number) => Dice::parse(&number.to_string()),
                None => Dice::parse("1"),
            };
            match times {
                Some(times) if times.mean() == 1.0 => {}
                Some(times) => {
                    deed.keys.formula("times", &times.formula(false));
                    deed.worth *= times.mean();
                }
                None => _ = self.left_out.insert(format!("all but one {}", deed.name).into()),
            }
            then.push(deed);
        }
        if then.len() < 2 {
            return then.pop();
        }
        let (name, mut keys) = (feature.name.clone(), Keys::default());
        keys.tables("then", then.iter().map(Deed::written));
        let worth = then.iter().map(|deed| deed.worth).sum();
        Some(Deed { name, extends: vec!["multiattack".into()], keys, worth, is_limited: false })
    }

    /// Its legendary actions, by their worth for what they cost. Most only name one of its `singles`.
    pub fn legendary(&mut self, features: &[Feature], singles: &[Deed]) -> Vec<Deed> {
        let mut deeds = Vec::new();
        for feature in features {
            let (name, cost) = feature.name.split_once(" (Costs ").unwrap_or((&feature.name, "1"));
            let cost = cost.split(' ').next().and_then(|cost| cost.parse::<u8>().ok());
            let desc = feature.desc.to_lowercase();
            let is_named = |it: &&Deed| !it.is_limited && desc.contains(&plain(&it.name));
            let deed = self.deed(feature, &desc).or_else(|| singles.iter().find(is_named).cloned());
            let Some((mut deed, cost @ 1..)) = deed.zip(cost) else {
                self.leave_out(name);
                continue;
            };
            deed.extends.push("legendary".into());
            if cost > 1 {
                deed.keys.set("cost", format_args!("{{ legend = {cost} }}"));
            }
            deeds.push(Deed { name: name.into(), worth: deed.worth / f64::from(cost), ..deed });
        }
        by_worth(deeds)
    }
}
