//! Who stands and who hides. It follows from the lineup and the fighters, so it is never saved.
//!
//! [`roll`] is all that the rules of play need. The rest is the index of a large battle.

mod crowd;
mod face;
mod pool;
mod roll;
mod scale;
mod ties;

pub(crate) use crowd::{Crowd, Total};
pub(crate) use face::Exposure;
pub(crate) use roll::Attendance;
