//! The built-in games written out by hand, with no engine: the speed to aim for, and a second
//! opinion on every result.

pub mod adventurers;
pub mod battle;
pub mod gallery;
