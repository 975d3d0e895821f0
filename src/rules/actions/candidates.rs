//! Whom an action can be taken on.

use super::repertoire::Entry;
use super::target::Target;
use crate::extend::*;

/// What an action that is no choice follows from.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting<'s> {
    /// The other party to the event that fired it, or fired the action that it follows.
    pub party: Option<Seat>,
    /// Whom `target = "same"` means, or `"beside"`.
    pub same: &'s [Seat],
}

/// The action, offered on all its candidates. It is meant for so many, or for all.
#[inline(never)]
pub(super) fn candidates(entry: &Entry, setting: Setting, fight: &mut Fight) -> Offer {
    let offer = || entry.offer.clone();
    let is_in_reach = |seat: &Seat| fight.is_standing(*seat) || entry.raises;
    if entry.has_one_enemy {
        offer().among(setting.party.into_iter().filter(is_in_reach))
    } else if entry.target.is_given() {
        offer().among(setting.same.iter().copied().filter(is_in_reach))
    } else if entry.is_in_a_circle
        || fight.cause() == Cause::Retaliation && entry.target == Target::Enemy
    {
        offer()
    } else {
        search(entry, offer(), fight)
    }
}

/// Looks through everyone, for the targets that the engine has no circle for.
#[inline(never)]
fn search(entry: &Entry, offer: Offer, fight: &mut Fight) -> Offer {
    let (me, target) = (fight.me(), entry.target);
    if target.is_a_neighbour() {
        // Where `targets` takes working out, all on that side are candidates.
        let wanted = entry.action.targets.and_then(Formula::number).map(Fight::as_count);
        let wanted = wanted.map_or(usize::MAX, |wanted| wanted as usize);
        let is_in_reach = |seat: &Seat| fight.is_standing(*seat) || entry.raises;
        let (ahead, behind) = fight.around(me);
        return match target {
            Target::AllyAhead => offer.among(ahead.filter(is_in_reach).take(wanted)),
            _ => offer.among(behind.filter(is_in_reach).take(wanted)),
        };
    }
    let found = fight.fighters().filter(|&seat| match target {
        Target::Enemy => fight.is_enemy(seat),
        Target::FallenEnemy => fight.is_enemy(seat) && !fight.is_standing(seat),
        Target::Ally => !fight.is_enemy(seat),
        Target::OtherAlly => !fight.is_enemy(seat) && seat != me,
        _ => true,
    });
    if target.is_friendly() { offer.among_friends(found) } else { offer.among(found) }
}

/// The team-mates on either side of a fighter, as listed.
pub(super) fn beside(seat: Seat, with_the_fallen: bool, fight: &Fight) -> Vec<Seat> {
    let counts = |other: &Seat| with_the_fallen || fight.is_standing(*other);
    let (mut ahead, mut behind) = fight.around(seat);
    ahead.find(counts).into_iter().chain(behind.find(counts)).collect()
}
