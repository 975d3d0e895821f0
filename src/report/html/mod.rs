//! Results as a web page: one file, with no scripts and nothing to fetch.
//!
//! Each report fills a [`Page`] with [`figures`]. Only the templates write markup, and they escape
//! all that they are given.

mod compare;
mod figures;
mod histogram;
mod matchups;
mod metrics;
mod odds;
mod outcomes;
mod page;
mod patch;
mod roll;
mod sim;
mod survey;
mod sweep;
mod tactics;
mod test;
mod tournament;
mod tune;
mod weights;
mod words;

pub(crate) use self::compare::compare;
pub(crate) use self::figures::{Example, Excerpt};
pub(crate) use self::matchups::{matchup_sweep, matchups};
pub(crate) use self::odds::odds;
pub(crate) use self::page::Page;
pub(crate) use self::patch::patch;
pub(crate) use self::roll::roll;
pub(crate) use self::sim::sim;
pub(crate) use self::sweep::sweep;
pub(crate) use self::tactics::tactics;
pub(crate) use self::test::test;
pub(crate) use self::tournament::tournament;
pub(crate) use self::tune::tune;
pub(crate) use self::weights::weights;
