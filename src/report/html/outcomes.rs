//! How runs end, in words and in colours, whether sampled or exact.

use super::figures::{Colour, Row, short};
use crate::base::text::{Name, fold};
use crate::report::numbers::percent;
use crate::report::phrases::run_noun;
use crate::scenario::Mode;

/// The most rows in a chart.
pub(super) const MOST_ROWS: usize = 24;

/// `69.0% of battles end in victory for heroes`. No verb has to agree with a name, since there is
/// no telling whether it is plural.
pub(super) fn how_often(mode: Mode, outcome: &Name, share: f64) -> String {
    let ending = match (mode, outcome.as_str()) {
        (_, "stalemate") => "end in a stalemate".into(),
        (Mode::Brew, "exploded") => "explode".into(),
        (Mode::Brew, "failed") => "fail".into(),
        (Mode::Brew, _) => format!("come out {outcome}"),
        (Mode::Survival, "died") => "end in the player’s death".into(),
        (Mode::Survival, _) => "end with the player alive".into(),
        (_, "nobody") => "end with nobody standing".into(),
        _ => format!("end in victory for {}", short(outcome)),
    };
    let share = if share == 1.0 { "All".into() } else { format!("{} of", percent(share, 1)) };
    format!("{share} {}s {ending}", run_noun(mode))
}

/// Gives a side the same colour in every chart of a page.
pub(super) struct Palette<'n>(Vec<&'n Name>);

impl<'n> Palette<'n> {
    /// The first few different names get a colour each, apart from outcomes that nobody wins.
    pub fn new(names: impl IntoIterator<Item = &'n Name>) -> Self {
        const UNWON: [&str; 4] = ["nobody", "stalemate", "exploded", "died"];
        let mut chosen = Vec::new();
        for name in names.into_iter().filter(|name| !UNWON.contains(&name.as_str())) {
            if chosen.len() < Colour::COUNT && !chosen.contains(&name) {
                chosen.push(name);
            }
        }
        Self(chosen)
    }

    pub fn colour(&self, name: &Name) -> Colour {
        self.0.iter().position(|known| *known == name).map_or(Colour::Grey, Colour::nth)
    }
}

/// A bar for a sampled share, with its interval.
pub(super) fn share_row(name: &Name, [p, low, high]: [f64; 3], colour: Colour) -> Row {
    let row = Row::new(name, percent(p, 1), colour).bar(p).interval(low, high);
    row.detail(format!("{} to {}", percent(low, 1), percent(high, 1)))
}

/// An entrant's class, unless its name already tells.
pub(super) fn telling_class<'n>(name: &Name, class: &'n Option<Name>) -> Option<&'n Name> {
    class.as_ref().filter(|class| !fold(name.as_str()).contains(&fold(class.as_str())))
}

/// At most `most` of a ranking, from its two ends. `None` stands for those between.
pub(super) fn ends<T: Copy>(ranking: &[T], most: usize) -> Vec<Option<T>> {
    if ranking.len() <= most {
        return ranking.iter().copied().map(Some).collect();
    }
    let [head, tail] = [&ranking[..most - most / 2], &ranking[ranking.len() - most / 2..]];
    head.iter().copied().map(Some).chain([None]).chain(tail.iter().copied().map(Some)).collect()
}
