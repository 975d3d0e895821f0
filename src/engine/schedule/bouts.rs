//! How a system goes through the open bouts.

use std::num::NonZero;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::engine::bout::{Bout, Moments, Tally};
use crate::engine::fight::{Caller, Fight, Setting};
use crate::engine::shortcuts::Activity;

/// What all the bouts of a world have in common. None of it is part of a fight's state.
#[derive(Resource)]
pub(in crate::engine) struct Common {
    pub setting: Setting,
    /// The sums over all bouts, by seat. Empty if nobody is counting.
    pub tallies: Vec<Tally>,
    pub activity: Activity,
    /// How many bouts, from the first, are in use. The rest are not even looked at.
    pub width: usize,
    /// How many lookups it takes for a system to go over to slices of tables.
    pub slices_from: usize,
}

#[derive(SystemParam)]
pub(in crate::engine) struct Bouts<'w, 's> {
    bouts: Query<'w, 's, &'static mut Bout>,
    common: ResMut<'w, Common>,
}

impl Bouts<'_, '_> {
    #[inline]
    pub fn common(&self) -> &Common {
        &self.common
    }

    /// Calls `act` in each bout that `is_due`. Before that, `prepare` is called with `tools` if
    /// there are enough of them for slices to pay.
    #[inline(always)]
    pub fn each<T>(
        &mut self,
        caller: &Caller,
        is_due: impl Fn(&Bout) -> bool,
        (tools, prepare): (&mut T, impl Fn(&mut T)),
        mut act: impl FnMut(&mut T, &mut Fight),
    ) {
        let Common { setting, tallies, activity, width, slices_from } =
            self.common.bypass_change_detection();
        let Ok(tables) = self.bouts.reborrow().contiguous_iter_inner() else { return };
        let mut moments = Moments::NONE;
        for mut table in tables {
            let bouts = table.bypass_change_detection();
            let width = bouts.len().min(*width);
            for bouts in bouts[..width].chunks_mut(64) {
                // Which bouts are due is as good as random. Gathering them without a branch spares
                // the processor a wrong guess for each.
                let mut due =
                    bouts.iter().rev().fold(0_u64, |due, bout| due << 1 | u64::from(is_due(bout)));
                if due.count_ones() as usize >= *slices_from {
                    prepare(tools);
                }
                let mut bouts = bouts;
                let mut next = || {
                    let skipped = NonZero::new(due)?.trailing_zeros();
                    due = due >> skipped >> 1;
                    let (bout, rest) = std::mem::take(&mut bouts)
                        .get_mut(skipped as usize..)?
                        .split_first_mut()?;
                    bouts = rest;
                    Some(bout)
                };
                let Some(first) = next() else { continue };
                let mut fight = Fight::new(first, setting, tallies, caller);
                loop {
                    act(tools, &mut fight);
                    moments.add(fight.bout.pending);
                    let Some(bout) = next() else { break };
                    fight.move_to(bout);
                }
            }
        }
        activity.add(moments);
    }

    /// Calls `act` in each bout that `is_due`, as the engine itself.
    #[inline(always)]
    pub fn attend(&mut self, is_due: impl Fn(&Bout) -> bool, mut act: impl FnMut(&mut Fight)) {
        self.each(
            &Caller::ENGINE,
            is_due,
            (&mut (), |()| {}),
            #[inline(always)]
            |(), fight| act(fight),
        );
    }

    /// Calls `act` with the number of each open bout, in a world whose bouts are all in one table.
    #[inline(always)]
    pub fn attend_lanes(&mut self, mut act: impl FnMut(usize, &mut Fight)) {
        let Common { setting, tallies, width, .. } = self.common.bypass_change_detection();
        let tables = self.bouts.reborrow().contiguous_iter_inner();
        for mut table in tables.into_iter().flatten() {
            let bouts = table.bypass_change_detection().iter_mut().take(*width).enumerate();
            for (lane, bout) in bouts.filter(|(_, bout)| bout.is_open()) {
                act(lane, &mut Fight::new(bout, setting, tallies, &Caller::ENGINE));
            }
        }
    }

    /// Looks into one bout, as the engine itself.
    pub fn with<T>(&mut self, bout: Entity, act: impl FnOnce(&mut Fight) -> T) -> Option<T> {
        let Common { setting, tallies, .. } = self.common.bypass_change_detection();
        let bout = self.bouts.get_mut(bout).ok()?.into_inner();
        Some(act(&mut Fight::new(bout, setting, tallies, &Caller::ENGINE)))
    }
}
