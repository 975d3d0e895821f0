//! What the engine itself does in each run of the schedule.

use super::Fights;
use crate::engine::step::{JUDGE, Moment};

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
    pub(in crate::engine) fn perform(mut self, duties: &[Duty]) {
        for duty in duties {
            match duty {
                Duty::NoticeChanges => self.at(0, |fight| fight.notice_changes()),
                Duty::Begin => self.at(0, |fight| fight.begin()),
                Duty::Enter => self.at(Moment::Enter.bit(), |fight| fight.enter()),
                Duty::Obey => self.at(Moment::Choice.bit(), |fight| fight.obey()),
                Duty::DealDamage => self.at(Moment::Hit.bit(), |fight| fight.deal_damage()),
                Duty::Eliminate => self.at(Moment::Fall.bit(), |fight| fight.eliminate()),
                Duty::Judge => self.at(JUDGE, |fight| fight.judge()),
            }
        }
    }
}
