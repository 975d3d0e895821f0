//! A bout as plain data: its members, its queue of steps, the blow under way and the verdict.

mod format;
mod moment;
mod task;

mod blow;
mod member;
mod step;

mod decision;
mod tally;

mod position;
mod question;
mod state;
mod trace;
mod tracing;

pub use blow::Attack;
pub(crate) use blow::{Blow, Judgement, Means};
pub(crate) use decision::{Among, Answer, Choosing, Decision, Deed};
pub use decision::{Move, Offer};
pub(crate) use format::{Format, Rounding};
pub(crate) use member::{
    Body, Cell, Consulted, Holder, Interest, Location, Member, Reserve, Saved,
};
pub(crate) use moment::Moments;
pub use moment::{Moment, NamedMoment};
pub use position::Potency;
pub(crate) use position::{Position, Verdict};
pub(crate) use question::{AIMS, Probe, Question, Time, as_answer};
pub use state::Bout;
pub(crate) use state::{Effort, Fault, Progress};
pub use step::Cause;
pub(crate) use step::{NewItem, Step, Trigger};
pub(crate) use tally::{Doer, Mark, Tally};
pub(crate) use task::BoxedTask;
pub use task::Task;
pub(crate) use trace::{Read, Trace};
