//! Statuses: poisons, blessings, shields and stuns, written in data.

mod bearing;
mod events;
mod links;
mod profile;
mod status;
#[cfg(test)]
mod tests;
mod ticks;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use self::bearing::Bearing;
use self::events::Resisted;
use self::status::Status;
use crate::extend::*;

/// The names of `[status.NAME]` tables that it bears from the start.
#[derive(Component, Clone, Default, Deserialize, JsonSchema)]
struct Statuses(Arc<[StatusId]>);

/// The statuses that do not take hold of it.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Immune(Arc<[StatusId]>);

type Known<'w> = Definitions<'w, Status>;
type Bearers<'w> = Others<'w, &'static mut Bearing>;

const IMMUNITIES: Capability = Capability::new("immune");
const BORNE_FROM_START: Capability = Capability::new("statuses from the start");

/// Some status soaks blows, ticks as a turn begins, ticks as a round ends, ticks in its applier's
/// turn, is linked, and ends with its fight.
const SHIELDS: Capability = Capability::new("statuses that absorb");
const TURN_TICKS: Capability = Capability::new("statuses that tick in turns");
const ROUND_TICKS: Capability = Capability::new("statuses that tick in rounds");
const SOURCE_TICKS: Capability = Capability::new("statuses that tick in their appliers' turns");
const LINKS: Capability = Capability::new("linked statuses");
const FIGHT_LONG: Capability = Capability::new("statuses that end with the fight");

pub(super) fn register(rules: &mut Rules) {
    rules
        .section::<Status>()
        .component::<Statuses>("statuses")
        .transparent()
        .fighters_only()
        .scope(Scope::OWN)
        .state::<Bearing>()
        .shows(|_, gauges| profile::gauges(gauges))
        .for_everyone_with::<Status>()
        .link(|statuses, linker| statuses.0.iter().for_each(|_| linker.can(BORNE_FROM_START)))
        .system_for(BORNE_FROM_START, Phase::Enter, bear_from_start)
        .system_if(LINKS, Phase::Open, links::open_fight)
        .system_if(ROUND_TICKS, Phase::Round, ticks::end_round)
        .system(Phase::Resume, ticks::go_on)
        .system_if(LINKS, Phase::Resume, links::go_on)
        .system_if(TURN_TICKS, Phase::Turn, ticks::begin_turn)
        .system_if(SHIELDS, Phase::Mitigate, absorb)
        .system(Phase::Effect, take_hold)
        .system_if(TURN_TICKS, Phase::End, ticks::end_turn)
        .system_if(LINKS, Phase::End, links::review)
        .system_if(FIGHT_LONG, Phase::Close, ticks::end_fight)
        .system_if(SOURCE_TICKS, Phase::Close, ticks::outlive_appliers);
    rules.component::<Immune>("immune").link(|immune, linker| {
        linker.can(IMMUNITIES);
        immune.0.iter().for_each(|&status| linker.mention(status));
    });
}

fn is_immune(
    seat: Seat,
    status: StatusId,
    known: &[Status],
    immune: &mut Others<&Immune>,
    fight: &mut Fight,
) -> bool {
    let is_named = |&it: &StatusId| it == status || Some(it) == known[status.index()].immunity;
    fight.anyone_can(IMMUNITIES) && immune.any(fight, seat, |immune| immune.0.iter().any(is_named))
}

fn bear_from_start(
    mut bearers: Rule<(&Statuses, &mut Bearing)>,
    mut immune: Others<&Immune>,
    known: Known,
) {
    bearers.on(Moment::Enter, |(statuses, bearing), fight| {
        for &status in statuses.0.iter() {
            if !is_immune(fight.me(), status, &known, &mut immune, fight) {
                bearing.apply(status, 1, fight.me(), &known, fight);
            }
        }
    });
}

fn take_hold(
    mut appliers: Rule<&Statuses>,
    mut bearers: Bearers,
    mut immune: Others<&Immune>,
    known: Known,
) {
    appliers.on(Moment::Afflict, |_, fight| {
        for at in 0..fight.afflictions().len() {
            let ((status, stacks), Some(target)) = (fight.afflictions()[at], fight.other()) else {
                return;
            };
            let Some(bearing) = bearers.get(fight, target) else { return };
            match stacks.map(|stacks| fight.count(stacks)) {
                None => bearing.end(|borne| borne.id == status, target, &known, fight),
                Some(0) => {}
                Some(_) if is_immune(target, status, &known, &mut immune, fight) => {
                    fight.log(|fight| Resisted {
                        name: fight.who(target),
                        status: fight.name(known[status.index()].name),
                    });
                }
                Some(stacks) => {
                    // What was linked to a status that this blow has removed must not pass to the new one.
                    let is_anchor = || known.iter().any(|it| it.linked == Some(status));
                    if fight.afflictions()[..at].contains(&(status, None)) && is_anchor() {
                        let proof = links::Proof::Loss(target, status);
                        links::end_broken(proof, &mut bearers, &known, fight);
                    }
                    let Some(bearing) = bearers.get(fight, target) else { return };
                    bearing.apply(status, stacks, target, &known, fight);
                    bearing.announce(status, target, &known, fight);
                }
            }
        }
    });
}

fn absorb(mut bearers: Rule<&mut Bearing>, known: Known) {
    bearers.on(Moment::Hurt, |bearing, fight| {
        if !bearing.0.is_empty() {
            bearing.soak(&known, fight);
        }
    });
}
