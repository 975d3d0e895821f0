//! One step without the schedule: the same systems in the same order, as plain calls.
//!
//! The schedule asks every station of every bout in turn. This goes straight to those that are due.

use super::station::Stations;
use super::view::Fight;
use crate::engine::fighter::States;

impl Fight<'_> {
    /// Takes one step, or all until the bout is no longer open.
    #[inline(never)]
    pub(in crate::engine) fn go_on(&mut self, states: &States, is_to_the_end: bool) {
        loop {
            self.begin(states);
            self.visit_all_due(states);
            self.judge();
            if !(is_to_the_end && self.bout.is_open()) {
                return;
            }
        }
    }

    #[inline(always)]
    fn visit_all_due(&mut self, states: &States) {
        let mut ahead = u64::MAX;
        while self.bout.now.due() & ahead != 0 {
            let at = (self.bout.now.due() & ahead).trailing_zeros();
            if at == Stations::LAST_BIT {
                return self.visit_the_rest(states);
            }
            ahead = !1 << at;
            self.visit(at as usize, states);
        }
    }

    /// Those that share the last bit.
    #[cold]
    fn visit_the_rest(&mut self, states: &States) {
        (Stations::LAST_BIT as usize..self.setting.stations.all.len())
            .for_each(|at| self.visit(at, states));
    }
}
