//! What happened in a bout, as typed events that tell themselves in each game's words.

mod event;
mod lines;
mod picture;

pub use event::{LoggedEvent, Narrate, Role, Voice, Who};
pub(crate) use lines::{BattleBegan, Defended, Gained, Healed, RoundBegan, Summoned, Vitals};
pub use lines::{CannotSee, FightEnded, Missed, Out, Struck};
pub use picture::{Figure, Ground, Picture};
