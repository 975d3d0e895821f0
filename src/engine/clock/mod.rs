//! Whose turn is next, when a round begins, and when time is up. A turn order is one file.

mod limit;
mod order;

mod declared;
mod initiative;
mod listed;
mod random;
mod simultaneous;
mod speed;
mod teams;

mod rounds;
mod shared;

pub(crate) use limit::{Deadline, Limit, Term};
pub(crate) use order::{Fighters, Rollers, Turnout};
pub(crate) use rounds::{Beat, Clock, Pace, Tick, TurnOrder};
pub(crate) use shared::SharedClock;
