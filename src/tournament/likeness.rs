//! Entrants who differ only in stats that no duel reads fare alike, as long as nothing is left to
//! chance. So one duel can stand for all between two such groups.
//!
//! Which stats are read is found by trial: the entrants are grouped by those known so far, and must
//! be grouped again if the duels turn out to read more.

use indexmap::IndexSet;

use super::field::StartingField;
use super::ring::{CORNERS, Entrant};
use super::venue::Venue;
use crate::formula::Stat;

pub(super) struct Likeness {
    /// By mould, a bit for each stat that tells entrants apart.
    read: Vec<u64>,
    /// Each place's group, and a place in each group.
    pub groups: Vec<u32>,
    pub examples: Vec<u32>,
    /// How many groups there are.
    pub variety: usize,
}

impl Likeness {
    /// `None` if grouping is no help.
    pub fn of(venue: &mut Venue, field: &StartingField) -> Option<Self> {
        let scenario = venue.ring().runner.scenario;
        // One who plans looks at everything.
        let plans = scenario.templates.iter().any(|it| it.sheet.policy.waits());
        if venue.is_narrated || scenario.ruleset.is_reference || plans {
            return None;
        }
        let (read, ring) = (scenario.playbook().ok()?.consulted(), venue.ring());
        let without_unread = |entrant: &Entrant| {
            ring.load(0, entrant);
            let stats = (0..ring.runner.arena.bout().width as u16).map(Stat);
            let unread = stats.filter(|stat| stat.bit() & read[entrant.mould as usize] == 0);
            unread.for_each(|stat| ring.runner.arena.fight().set_stat(CORNERS[0], stat, 0.0));
            ring.entrant(0)
        };
        let starters: Vec<Entrant> = field.states().map(without_unread).collect();

        // In order, so that each duel is much like the last: the processor then guesses its branches.
        let mut distinct: IndexSet<_, foldhash::fast::RandomState> = starters.iter().collect();
        distinct.sort_by_key(|group| (group.mould, group.state.health.current()));
        let group = |starter| distinct.get_index_of(&starter).unwrap_or(0) as u32;
        let by_starter: Vec<u32> = starters.iter().map(group).collect();
        let places = 0..field.len() as u32;
        let groups: Vec<_> =
            places.map(|place| by_starter[field.starter(place) as usize]).collect();
        let (variety, mut examples) = (distinct.len(), vec![0; distinct.len()]);
        (0..).zip(&groups).for_each(|(place, &group)| examples[group as usize] = place);
        (variety * 10 < field.len() * 9).then_some(Self { read, groups, examples, variety })
    }

    /// Whether no duel so far has read a stat that it ignores.
    pub fn holds(&self, venue: &mut Venue) -> bool {
        venue.ring().runner.scenario.playbook().is_ok_and(|it| it.consulted() == self.read)
    }
}
