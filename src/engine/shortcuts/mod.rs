//! Ways of running the same systems with less work. None changes a result, and the reference mode
//! uses none.

mod activity;
mod parts;
mod tables;

pub(super) use activity::{Activity, Asked, skipped_while_idle};
pub use parts::Parts;
pub(super) use tables::{CROWD, MOST_TABLES};
pub(super) use tables::{InTable, TableNumber, Tables, WORTH_SLICING, locate};
