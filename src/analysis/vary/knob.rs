//! One number that a search may turn: its values in a row, and where among them it stands today.

use super::relative::Percentages;
use super::{Setting, Values, check_distinct};
use crate::base::{Diagnostic, Name, Result, grouped, sorted_by};
use crate::scenario::{Loader, Match};

/// The most numbers in one search.
const MOST_KNOBS: usize = 200;

/// The most values of one, so that a float counts them exactly.
const MOST_PLACES: u64 = 1 << 50;

#[derive(Clone, Debug)]
pub(crate) struct Knob {
    pub path: Name,
    /// The path as it was typed, which may have a `*`.
    pub pattern: Name,
    pub today: Option<Setting>,
    values: Values,
    /// The place nearest to today's value, or else the middle.
    pub home: u64,
    stay: Stay,
    /// How much of a change one step is: a fraction of today's value, or else of the range.
    pub price: f64,
}

/// Whether a knob can be left as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stay {
    /// Today's value is outside its range.
    No,
    /// It is one of its values.
    OnAStep,
    /// It lies between two of them, and so has a place of its own.
    BetweenSteps,
}

impl Knob {
    /// One for each match of each path.
    pub fn all(loader: &Loader, varied: &[(String, String)]) -> Result<Vec<Self>> {
        let mut matches = Vec::new();
        for (pattern, values) in varied {
            matches.extend(
                loader.matches("--vary", pattern)?.into_iter().map(|it| (it, pattern, values)),
            );
        }
        check_distinct(&matches.iter().map(|(one, ..)| &one.path).collect::<Vec<_>>())?;
        if matches.is_empty() {
            let problem = Diagnostic::error("a search has nothing to vary");
            return Err(problem
                .hint("name a path and its range: \"class.*.health=-25%..+25%\"")
                .into());
        } else if matches.len() > MOST_KNOBS {
            let count = grouped(matches.len() as u64);
            let problem =
                format!("{count} numbers are more than the limit of {MOST_KNOBS} in a search");
            let hint = "vary fewer paths, or name the classes in place of `*`";
            return Err(Diagnostic::error(problem).hint(hint).into());
        }
        matches
            .into_iter()
            .map(|(one, pattern, values)| Self::new(loader, one, pattern, values))
            .collect()
    }

    fn new(
        loader: &Loader,
        Match { path, value }: Match,
        pattern: &str,
        text: &str,
    ) -> Result<Self> {
        let values = Values::parse_finely(loader, path.as_str(), text)?.sorted();
        if values.len() > MOST_PLACES {
            let problem =
                format!("the range of `{}` has more than the limit of 2⁵⁰ values", path.as_str());
            return Err(Diagnostic::error(problem)
                .hint("take larger steps, as in FROM..TO:STEP")
                .into());
        }
        let (today, last) = (value.map(Setting), values.len() - 1);
        let ends = values.get(0).number().zip(values.get(last).number());
        let ((home, stay), width) = match ends.zip(today.as_ref().and_then(Setting::number)) {
            Some(((from, to), today)) => {
                let start = today.clamp(from.min(to), from.max(to));
                let width = if start == 0.0 { 1.0 } else { ((to - from) / start).abs() };
                (values.place_of(today), width)
            }
            None => {
                let place = today.as_ref().and_then(|today| values.position(today));
                let width = Percentages::parse(&[text]).and_then(Result::ok).map(|it| it.width());
                (place.map_or((last / 2, Stay::No), |it| (it, Stay::OnAStep)), width.unwrap_or(1.0))
            }
        };
        Ok(Self {
            path,
            pattern: pattern.into(),
            today,
            values,
            home,
            stay,
            price: width / last.max(1) as f64,
        })
    }

    /// Its last place. The first is 0.
    pub fn last(&self) -> u64 {
        self.values.len() - u64::from(self.stay != Stay::BetweenSteps)
    }

    /// About so many places, but at least one, and no more than it has.
    pub fn stride(&self, places: f64) -> u64 {
        (places.round() as u64).min(self.last()).max(1)
    }

    pub fn at(&self, place: u64) -> Setting {
        match (&self.today, self.stay) {
            (Some(today), Stay::OnAStep | Stay::BetweenSteps) if place == self.home => {
                today.clone()
            }
            (_, Stay::BetweenSteps) if place > self.home => self.values.get(place - 1),
            _ => self.values.get(place),
        }
    }
}

impl Values {
    /// A list of numbers from the least up. Any other list is taken to be in order already.
    fn sorted(self) -> Self {
        let number = |item: &Setting| item.number().unwrap_or(0.0);
        match self {
            Self::List(items) if items.iter().all(|item| item.number().is_some()) => {
                Self::List(sorted_by(items, |a, b| number(a).total_cmp(&number(b))))
            }
            other => other,
        }
    }

    fn position(&self, value: &Setting) -> Option<u64> {
        let Self::List(items) = self else { return None };
        (0..).zip(items).find(|(_, item)| *item == value).map(|(place, _)| place)
    }

    /// Where `today` belongs among numbers that rise or fall.
    fn place_of(&self, today: f64) -> (u64, Stay) {
        let offset = |place| self.get(place).number().unwrap_or(today) - today;
        let (mut before, mut after) = (0, self.len() - 1);
        let rises = offset(after) > offset(before);
        while after - before > 1 {
            let middle = before.midpoint(after);
            *if (offset(middle) < 0.0) == rises { &mut before } else { &mut after } = middle;
        }
        match [before, after].map(offset) {
            [0.0, _] => (before, Stay::OnAStep),
            [_, 0.0] => (after, Stay::OnAStep),
            [a, b] if (a < 0.0) != (b < 0.0) => (after, Stay::BetweenSteps),
            [a, b] => (if a.abs() <= b.abs() { before } else { after }, Stay::No),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its values, with a `*` at home. The ogre's blow is 250 today.
    fn row(range: &str) -> String {
        let loader = Loader::new(&crate::Rules::standard());
        let knob = &Knob::all(&loader, &[("class.ogre.melee".into(), range.into())]).unwrap()[0];
        let shown = |at| format!("{}{}", knob.at(at), if at == knob.home { "*" } else { "" });
        (0..=knob.last()).map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn todays_value_has_a_place_if_it_is_within_the_range() {
        assert_eq!(row("200..300:50"), "200 250* 300");
        assert_eq!(row("400,100,200"), "100 200 250* 400");
        assert_eq!(row("300..100:100"), "300 250* 200 100");
        assert_eq!(row("1..3"), "1 2 3*");
        assert_eq!(row("d4,d6,d8"), "d4 d6* d8");
    }
}
