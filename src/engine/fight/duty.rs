//! What the engine itself does in each run of the schedule.

use bevy_ecs::change_detection::DetectChangesMut;

use super::{Fight, Fights};
use crate::engine::step::{Cue, JUDGE, Moment, Moments};

#[derive(Clone, Copy, Debug)]
pub(in crate::engine) enum Duty {
    NoticeChanges,
    Begin,
    Enter,
    Obey,
    DealDamage,
    Eliminate,
    DeferFalls,
    Judge,
}

impl Fights<'_, '_> {
    pub(in crate::engine) fn perform(&mut self, mut duties: &[Duty]) {
        while let [duty, rest @ ..] = duties {
            duties = rest;
            match duty {
                Duty::NoticeChanges => self.all(|fight| fight.notice_changes()),
                Duty::Begin => self.begin(),
                Duty::Enter => self.at(Moment::Enter.bit(), |fight| fight.enter()),
                Duty::Obey => self.at(Moment::Choice.bit(), |fight| fight.obey()),
                Duty::DealDamage if let [Duty::Eliminate, Duty::Judge] = rest => {
                    return self.settle();
                }
                Duty::DealDamage => self.at(Moment::Hit.bit(), |fight| fight.deal_damage()),
                Duty::Eliminate => self.at(Moment::Fall.bit(), |fight| fight.eliminate()),
                Duty::DeferFalls => self.at(Moment::Fall.bit(), |fight| fight.defer_falls()),
                Duty::Judge => self.at(JUDGE, |fight| fight.judge()),
            }
        }
    }

    #[inline(never)]
    fn begin(&mut self) {
        let mut begun = Cue::default();
        self.all(
            #[inline(always)]
            |fight| {
                fight.begin();
                begun = begun.or(fight.bout.cue);
            },
        );
        let stage = &mut self.stage.bypass_change_detection().stage;
        stage.forecast = begun.forecast();
        stage.present.set(begun.anyone);
    }

    /// The duties that end a step, in one pass over the bouts.
    #[inline(never)]
    fn settle(&mut self) {
        let has = |fight: &Fight, moments: Moments| fight.bout.cue.moments & moments != 0;
        self.all(
            #[inline(always)]
            |fight| {
                if has(fight, Moment::Hit.bit()) {
                    fight.deal_damage();
                }
                if has(fight, Moment::Fall.bit()) {
                    fight.eliminate();
                }
                if has(fight, JUDGE) {
                    fight.aside(|fight| fight.judge());
                }
            },
        );
    }
}
