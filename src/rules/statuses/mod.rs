//! Statuses: poisons, blessings, shields and stuns, written in data.

mod bearing;
mod events;
mod status;
#[cfg(test)]
mod tests;
mod ticks;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use self::bearing::Bearing;
use self::status::Status;
use crate::extend::*;

/// The names of `[status.NAME]` tables that it bears from the start.
#[derive(Component, Clone, Default, Deserialize, JsonSchema)]
struct Statuses(Arc<[StatusId]>);

pub(super) fn register(rules: &mut Rules) {
    rules
        .section::<Status>()
        .component::<Statuses>("statuses")
        .fighters_only()
        .scope(Scope::OWN)
        .state::<Bearing>()
        .for_everyone_with::<Status>()
        .system(Phase::Enter, bear_from_start)
        .system(Phase::Resume, ticks::go_on)
        .system(Phase::Turn, ticks::begin)
        .system(Phase::Mitigate, absorb)
        .system(Phase::Effect, take_hold)
        .system(Phase::End, ticks::run_out);
}

fn bear_from_start(mut bearers: Rule<(&Statuses, &mut Bearing)>, known: Res<Definitions<Status>>) {
    bearers.on(Moment::Enter, |(statuses, bearing), fight| {
        for &status in statuses.0.iter() {
            bearing.apply(status, fight.me(), &known, fight);
        }
    });
}

fn take_hold(
    mut appliers: Rule<&Statuses>,
    mut bearers: Query<&mut Bearing>,
    known: Res<Definitions<Status>>,
) {
    appliers.on(Moment::Hit, |_, fight| {
        for status in fight.inflicted() {
            if let Some(target) = fight.other()
                && let Ok(mut bearing) = bearers.get_mut(fight.entity(target))
            {
                bearing.apply(status, target, &known, fight);
                bearing.announce(status, target, &known, fight);
            }
        }
    });
}

fn absorb(mut bearers: Rule<&mut Bearing>, known: Res<Definitions<Status>>) {
    bearers.on(Moment::Hurt, |bearing, fight| bearing.soak(&known, fight));
}
