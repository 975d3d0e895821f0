//! What each result has to say, one to a file.

mod check;
mod compare;
mod index;
mod matchup_sweep;
mod matchups;
mod odds;
mod patch;
mod roll;
mod roster_weights;
mod sim;
mod sweep;
mod tactics;
mod test;
mod tournament;
mod tune;
mod weights;

pub(crate) use self::check::verdict;
pub(crate) use self::index::index;
