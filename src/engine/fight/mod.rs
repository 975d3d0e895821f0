//! What a rule can see and do in one bout, and what the engine itself does there.
//!
//! [`view`] has the [`Fight`]. Each other file gives it the methods for one subject.

mod duty;
mod station;
mod view;

mod account;
mod acts;
mod agenda;
mod aim;
mod bench;
mod blow;
mod choice;
mod count;
mod crowd;
mod declarations;
mod direct;
mod entrance;
mod eval;
mod health;
mod holders;
mod hooks;
mod names;
mod questions;
mod reactions;
mod space;
mod standing;
mod stats;
mod ties;
mod turns;
mod verdict;

pub use count::Count;
pub(in crate::engine) use duty::Duty;
pub use eval::{Imprint, Locals, Traits};
pub(in crate::engine) use space::Approach;
pub(crate) use station::{Audience, Caller, Cue, Station, Stations};
pub(crate) use view::{Answerer, CustomPolicy, Formulas, Hook, Kind, Provided, Setting};
pub use view::{Fight, Space};
pub(crate) use view::{Spaces, space_of};
