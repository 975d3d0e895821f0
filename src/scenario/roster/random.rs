//! Entrants drawn at random.

use rand::Rng;

use super::{Draft, MOST_ENTRANTS, Mould, Places, Roster, too_many};
use crate::base::{Error, Result, Span};
use crate::dice::{Purpose, Streams, below};
use crate::input::document::{Node, Table, Value};
use crate::scenario::{Loader, compile};

/// Each stat that is drawn, and its highest value. The lowest is 1.
const STATS: [(&str, u64); 4] = [("level", 20), ("strength", 10), ("speed", 10), ("power", 6)];

impl Loader {
    /// `count` entrants drawn evenly from `classes`, with level 1–20, strength 1–10, speed 1–10 and
    /// power 1–6 wherever the class sets no value of its own.
    pub fn random_roster(
        &self,
        count: usize,
        classes: &[impl AsRef<str>],
        seed: u64,
    ) -> Result<Roster> {
        if count > MOST_ENTRANTS as usize {
            return Err(too_many().into());
        }
        if classes.is_empty() {
            return Err(Error::new("there are no classes to draw entrants from"));
        }
        let (mut linker, mut draft, mut ranges) = (self.linker(), Draft::default(), Vec::new());
        for class in classes {
            let span = Span::typed("--classes", class.as_ref().trim());
            let mut own = Table::of("class", Node::text(span.text(), &span));
            let (mut keys, class) = compile::merged_keys(&mut linker, &self.top, &own)?;
            let set = keys.inner("stats");
            let mut drawn = STATS.to_vec();
            drawn.retain(|(name, _)| set.is_none_or(|set| set.get(name).is_none()));

            let (mut stats, mut blanks) = (Table::default(), Vec::new());
            for (name, _) in &drawn {
                stats.set(name, Node::new(Value::Column((*name).into()), &span));
                blanks.push(linker.stat(name));
            }
            own.set("stats", Node::from_table(stats, &span));
            keys.merge(&own);
            let template = compile::fighter(&mut linker, &keys, class, span.text(), &span);
            draft.add_mould(Mould { template, blanks }, span.text().into());
            ranges.push(drawn);
        }
        linker.problems.check()?;

        let (mut rng, mut row) = (Streams::new(seed, Purpose::Roster).rng(0), Vec::new());
        for _ in 0..count {
            let mould = below(rng.next_u64(), ranges.len() as u64);
            row.clear();
            row.push(mould);
            let draw = |(_, most): &(_, u64)| ((below(rng.next_u64(), *most) + 1) as f64).to_bits();
            row.extend(ranges[mould as usize].iter().map(draw));
            draft.add(None, &row)?;
        }
        Ok(Roster { is_drawn: true, ..draft.finish(self, &mut linker, Places::Nowhere)? })
    }
}
