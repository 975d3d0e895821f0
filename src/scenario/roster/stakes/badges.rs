//! A badge is a hidden stat, which is 1 for the entrants who answer to one name.

use crate::base::{Diagnostic, Name, same_choice};
use crate::compile::Linker;
use crate::formula::Stat;
use crate::scenario::roster::{Draft, Kinds};

struct Badge {
    name: Name,
    stat: Stat,
    /// In the roster's order.
    wearers: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Badges(Vec<Badge>);

impl Badges {
    /// The number of the badge for those whose id, name or team this is.
    pub fn of(
        &mut self,
        linker: &mut Linker,
        draft: &Draft,
        name: &str,
    ) -> Result<usize, Diagnostic> {
        if let Some(known) = self.0.iter().position(|it| same_choice(it.name.as_str(), name)) {
            return Ok(known);
        }
        let answers = |entrant: &usize| {
            let own = [&draft.ids, &draft.names, &draft.teams].map(|all| all.get(*entrant));
            own.into_iter().flatten().any(|own| !own.is_empty() && same_choice(own, name))
        };
        let wearers = (0..draft.entrants.len()).filter(answers).collect();
        let stat = linker.slot(&format!("#badge.{}", self.0.len()))?;
        self.0.push(Badge { name: name.into(), stat, wearers });
        Ok(self.0.len() - 1)
    }

    pub fn stat(&self, badge: usize) -> Stat {
        self.0[badge].stat
    }

    pub fn wearers(&self, badge: usize) -> &[usize] {
        &self.0[badge].wearers
    }

    pub fn is_worn(&self, badge: usize) -> bool {
        !self.wearers(badge).is_empty()
    }

    /// Adds every badge's stat to every mould, with each entrant's own value for it.
    pub fn hand_out(self, draft: &mut Draft) {
        for mould in &mut draft.moulds {
            mould.blanks.extend(self.0.iter().map(|badge| badge.stat));
        }
        let mut kinds = Kinds::default();
        for (entrant, kind) in draft.entrants.iter_mut().enumerate() {
            let wears = |badge: &Badge| f64::from(badge.wearers.binary_search(&entrant).is_ok());
            let mut row = draft.kinds[*kind as usize].clone();
            row.extend(self.0.iter().map(|badge| wears(badge).to_bits()));
            *kind = kinds.insert_full(row).0 as u32;
        }
        draft.kinds = kinds;
    }
}
