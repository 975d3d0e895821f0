//! What an agent is told of statuses.

use super::bearing::{Bearing, Borne};
use super::status::Status;
use crate::extend::*;

/// Separate stacks are shown by when they run out, up to so many ticks ahead.
const MOST_BATCHES: u64 = 16;

pub(super) fn gauges(gauges: &mut Gauges<Bearing>) {
    for &id in gauges.statuses() {
        let status = &gauges.definitions::<Status>()[id.index()];
        let name = gauges.stat_name(status.stacks_name);
        gauges.add(&name, of(id, |it| Some(it.stacks.into())));
        if status.turns.is_some() {
            gauges.add(format!("{name}.ticks"), of(id, |it| Some(it.ticks_left? as f64)));
        }
        let longest = status.turns.and_then(Formula::number).map_or(u64::MAX, Fight::as_count);
        for ticks in (1..=longest.min(MOST_BATCHES)).filter(|_| status.separate) {
            let stacks = move |borne: &Borne| {
                Some(borne.batches.iter().find(|it| it.ticks_left == ticks)?.stacks.into())
            };
            gauges.add(format!("{name}.ending.{ticks}"), of(id, stacks));
        }
        if status.absorb.is_some() {
            gauges.add(format!("{name}.absorb"), of(id, |it| Some(it.shield?.get())));
        }
        if status.follows_applier() {
            gauges.add(format!("{name}.applier"), of(id, |it| Some(Seat::ordinal(it.applier))));
        }
        for at in 0..status.source.count() {
            gauges.add(format!("{name}.source.{}", at + 1), of(id, move |it| it.source.get(at)));
        }
    }
}

/// Reads a number of one status, which is 0 while that is not borne.
fn of(id: StatusId, read: impl Fn(&Borne) -> Option<f64>) -> impl Fn(&Bearing) -> f64 {
    move |bearing| bearing.0.iter().find(|borne| borne.id == id).and_then(&read).unwrap_or(0.0)
}
