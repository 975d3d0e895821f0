//! What the engine itself does in each run of the schedule.

use super::{Fight, Fights};
use crate::engine::step::{JUDGE, Moment, Moments};

#[derive(Clone, Copy, Debug)]
pub(in crate::engine) enum Duty {
    NoticeChanges,
    Begin,
    Enter,
    Obey,
    DealDamage,
    Eliminate,
    Judge,
}

impl Fights<'_, '_> {
    pub(in crate::engine) fn perform(&mut self, duties: &[Duty]) {
        match duties {
            // With no rule between them, these are one pass over the bouts.
            [Duty::Begin, Duty::Enter] => self.all(
                #[inline(always)]
                |fight| {
                    fight.begin();
                    fight.when(Moment::Enter.bit(), |fight| fight.aside(|fight| fight.enter()));
                },
            ),
            [Duty::DealDamage, Duty::Eliminate, Duty::Judge] => self.all(
                #[inline(always)]
                |fight| {
                    fight.when(
                        Moment::Hit.bit(),
                        #[inline(always)]
                        |fight| fight.deal_damage(),
                    );
                    fight.when(
                        Moment::Fall.bit(),
                        #[inline(always)]
                        |fight| fight.eliminate(),
                    );
                    fight.when(JUDGE, |fight| fight.aside(|fight| fight.judge()));
                },
            ),
            _ => duties.iter().for_each(|&duty| self.perform_one(duty)),
        }
    }

    fn perform_one(&mut self, duty: Duty) {
        match duty {
            Duty::NoticeChanges => self.all(|fight| fight.notice_changes()),
            Duty::Begin => self.all(|fight| fight.begin()),
            Duty::Enter => self.at(Moment::Enter.bit(), |fight| fight.enter()),
            Duty::Obey => self.at(Moment::Choice.bit(), |fight| fight.obey()),
            Duty::DealDamage => self.at(Moment::Hit.bit(), |fight| fight.deal_damage()),
            Duty::Eliminate => self.at(Moment::Fall.bit(), |fight| fight.eliminate()),
            Duty::Judge => self.at(JUDGE, |fight| fight.judge()),
        }
    }
}

impl Fight<'_, '_> {
    #[inline(always)]
    fn when(&mut self, moments: Moments, act: impl FnOnce(&mut Self)) {
        if self.bout.cue.moments & moments != 0 {
            act(self);
        }
    }
}
