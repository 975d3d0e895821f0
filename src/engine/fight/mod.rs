//! What a rule can see and do in one bout, and what the engine itself does there.
//!
//! [`view`] has the [`Fight`]. Each other file gives it the methods for one subject.

mod view;

mod agenda;
mod aim;
mod blow;
mod choice;
mod count;
mod entrance;
mod eval;
mod glance;
mod health;
mod holders;
mod probing;
mod reactions;
mod reading;
mod standing;
mod stats;
mod turns;
mod verdict;

pub use count::Count;
pub use eval::{Imprint, Locals, Traits};
pub use view::Fight;
pub(crate) use view::{Caller, CustomPolicy, Setting};
