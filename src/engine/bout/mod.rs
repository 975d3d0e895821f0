//! A bout as plain data: its members, its queue of steps, the blow under way and the verdict.

mod format;
mod moment;
mod task;

mod blow;
mod member;
mod step;

mod decision;
mod phase;
mod tally;

mod position;
mod underway;

mod state;

pub use blow::Attack;
pub(crate) use blow::{Blow, Judgement, Means};
pub(crate) use decision::{Among, Answer, Choosing, Decision, Declaration, Deed};
pub use decision::{Circle, Move, Offer};
pub(crate) use format::{Format, Rounding};
pub(crate) use member::{Interest, Member, Reserve};
pub(crate) use moment::Moments;
pub use moment::{Moment, NamedMoment};
pub use phase::{Combat, Phase};
pub use position::Potency;
pub(crate) use position::{Position, Verdict};
pub use state::Bout;
pub(crate) use state::{Effort, Fault, Progress};
pub use step::Cause;
pub(crate) use step::{Declaring, NewItem, Step, Trigger};
pub use tally::Presence;
pub(crate) use tally::{Deeds, Tally};
pub(crate) use task::BoxedTask;
pub use task::Task;
