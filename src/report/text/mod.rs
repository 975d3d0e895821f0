//! Results for a terminal. The text has colour, which is dropped on the way out where it is unwanted.

mod layout;
mod odds;
mod sim;
mod tournament;

pub(crate) use self::odds::odds;
pub(crate) use self::sim::sim;
pub(crate) use self::tournament::tournament;
