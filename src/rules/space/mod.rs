//! A map: positions, movement and range.
//!
//! Each file uses only those above it.

mod events;
mod grid;
mod keys;

mod frontier;
mod layout;
mod terrain;

mod board;

mod gait;

mod trail;

mod index;

mod survey;

mod footfall;
mod map;

mod placing;
mod push;
mod walk;

mod range;
mod turn;

mod reach;

#[cfg(test)]
mod tests;

use self::keys::{Area, At, Move, Push, Range, Stand};
use self::map::Map;
use self::terrain::Terrain;
use crate::extend::*;

/// Something in the scenario has a `push`.
const PUSHES: Capability = Capability::new("pushes");

pub(super) fn register(rules: &mut Rules) {
    rules.section::<Terrain>().section::<Map>();
    rules
        .component::<At>("at")
        .only_with("map")
        .fighters_only()
        .link(|at, linker| at.site = linker.site())
        .check_fights(placing::check);
    rules.component::<Move>("move").only_with("map").scope(Scope::OWN).link(|speed, linker| {
        let stat = linker.stat("move");
        linker.provide(stat, speed.0);
    });
    rules.component::<Stand>("stand").only_with("map");
    rules
        .component::<Range>("range")
        .only_with("map")
        .on_attacks()
        .scope(Scope::OWN)
        .link(Range::link);
    rules
        .component::<Area>("area")
        .only_with("map")
        .attacks_only()
        .scope(Scope::OWN)
        .link(Area::link);
    rules
        .component::<Push>("push")
        .only_with("map")
        .attacks_only()
        .scope(Scope::FIGHT.with(Scoped::Roll).with(Scoped::Dealt))
        .link(|_, linker| linker.can(PUSHES));

    rules
        .for_everyone("map")
        .only_with("map")
        .transparent()
        .offers("move")
        .offers("moved")
        .may_offer(|_| vec![Offer::named("stay")])
        .shows(|_, gauges| board::show(gauges))
        .system(Phase::Enter, placing::place_summons)
        .system(Phase::Open, placing::place_everyone)
        .system(Phase::Resume, walk::go_on)
        .system(Phase::Resume, turn::go_on)
        .system(Phase::Choose, turn::choose_place)
        .system(Phase::Effect, placing::make_room)
        .system_if(PUSHES, Phase::Effect, push::push);
}

/// Registered after every other way to spend a turn, and after all that answers its end.
pub(super) fn register_last_resort(rules: &mut Rules) {
    rules
        .for_everyone("map")
        .only_with("map")
        .transparent()
        .system(Phase::Melee, turn::advance)
        .system(Phase::End, turn::end_turn)
        .system(Phase::End, footfall::count_footfall)
        .system(Phase::Close, placing::clear_away);
}
