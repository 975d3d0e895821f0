//! Results for a terminal. The text has colour, which is dropped on the way out where it is unwanted.

mod compare;
mod index;
mod layout;
mod matchups;
mod metrics;
mod odds;
mod patch;
mod roll;
mod sim;
mod sweep;
mod tactics;
mod test;
mod tournament;
mod tune;
mod verdict;
mod weights;

pub(crate) use self::compare::compare;
pub(crate) use self::index::index;
pub(crate) use self::matchups::{matchup_sweep, matchups};
pub(crate) use self::odds::odds;
pub(crate) use self::patch::patch;
pub(crate) use self::roll::roll;
pub(crate) use self::sim::sim;
pub(crate) use self::sweep::sweep;
pub(crate) use self::tactics::tactics;
pub(crate) use self::test::test;
pub(crate) use self::tournament::tournament;
pub(crate) use self::tune::tune;
pub(crate) use self::verdict::verdict;
pub(crate) use self::weights::weights;
