//! Ties: something on one fighter that depends on another, its anchor. They let a rule find those
//! whom a fighter's turn or fall concerns. Each mechanic has its own.

use super::view::Fight;
use crate::engine::bout::{Bout, Member};
use crate::engine::fighter::MechanicId;
use crate::engine::seat::{Seat, Seats, gather};

/// A fighter's anchors. Marks name their own fighter as nobody, so that all who start alike are equal.
fn anchors(member: &Member, by: MechanicId) -> impl Iterator<Item = Seat> {
    let anchors = member.marks.ties.iter().filter(move |tie| tie.0 == by);
    anchors.map(|tie| if tie.1 == Seat::NOBODY { member.seat } else { tie.1 })
}

/// Each of the lineup with each of its anchors.
fn all(lineup: &[Seat], members: &[Member], by: MechanicId) -> impl Iterator<Item = (Seat, Seat)> {
    let members = lineup.iter().map(|seat| &members[seat.index()]);
    let single = members.filter(|member| member.is_first_seat());
    single.flat_map(move |member| anchors(member, by).map(|anchor| (member.seat, anchor)))
}

impl Fight<'_> {
    /// Ties a fighter to these anchors, and to no others. `None` is the fighter itself.
    pub fn tie(&mut self, seat: Seat, to: impl IntoIterator<Item = Option<Seat>>) {
        let (by, to) =
            (self.caller.mechanic, gather(to.into_iter().map(Option::unwrap_or_default)));
        if self.member(seat).is_none_or(|member| to.is_empty() && member.marks.ties.is_empty()) {
            return;
        }
        self.index_ties(seat, false);
        self.change(seat, |_, marks| {
            marks.ties.retain(|tie| tie.0 != by);
            marks.ties.extend(to.iter().map(|&anchor| (by, anchor)));
            marks.ties.sort_unstable();
            marks.ties.dedup();
        });
        self.index_ties(seat, true);
        self.bout.attendance.unstrained = 0;
    }

    fn index_ties(&mut self, seat: Seat, is_tied: bool) {
        if self.bout.is_indexed(seat)
            && let Some(crowd) = &mut self.bout.attendance.crowd
        {
            let (member, by) = (&self.bout.members[seat.index()], self.caller.mechanic);
            anchors(member, by).for_each(|anchor| crowd.set_tie(by, (seat, anchor), is_tied));
        }
    }

    /// Those who are [tied](Self::tie) to a fighter, as listed.
    pub fn tied_to(&mut self, anchor: Seat) -> impl Iterator<Item = Seat> + use<> {
        let (by, Bout { position, members, attendance, .. }) =
            (self.caller.mechanic, &mut self.bout);
        let all = all(&position.lineup, members, by);
        let seats: Seats = match &mut attendance.crowd {
            Some(crowd) => gather(crowd.ties(by, all).tied_to(anchor)),
            None => gather(all.filter(|tie| tie.1 == anchor).map(|tie| tie.0)),
        };
        seats.into_iter()
    }

    /// The next fighter behind `last` whose [ties](Self::tie) need a look. Each that has any is given
    /// once in a fight, and again whenever it is tied anew or an anchor falls or has a stat change.
    /// Others may be given too.
    #[inline]
    pub fn next_strained(&mut self, last: Option<Seat>) -> Option<Seat> {
        // As a shortcut: nobody, if no anchor has changed since this mechanic last began to ask.
        let asker = 1_u64
            .checked_shl(self.caller.mechanic.0.into())
            .filter(|_| self.bout.format.takes_shortcuts);
        let (asker, unstrained) = (asker.unwrap_or(0), &mut self.bout.attendance.unstrained);
        if last.is_none() && std::mem::replace(unstrained, *unstrained | asker) & asker != 0 {
            return None;
        }
        self.find_strained(last)
    }

    fn find_strained(&mut self, last: Option<Seat>) -> Option<Seat> {
        let (by, Bout { position, members, attendance, .. }) =
            (self.caller.mechanic, &mut self.bout);
        let from = last.map_or(0, |last| attendance.entry(last).rank + 1);
        let all = all(&position.lineup, members, by);
        if let Some(crowd) = &mut attendance.crowd {
            attendance.anchors = u64::MAX;
            return crowd.ties(by, all).take_strained(from);
        }
        let found = position.lineup.iter().map(|seat| &members[seat.index()]).find(|member| {
            !member.marks.ties.is_empty()
                && attendance.entry(member.seat).rank >= from
                && member.is_first_seat()
        })?;
        let twin = |seat: Seat| members.get(seat.index()).and_then(|it| it.twin).unwrap_or(seat);
        anchors(found, by).for_each(|it| attendance.anchors |= it.bit() | twin(it).bit());
        Some(found.seat)
    }
}
