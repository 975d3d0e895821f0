//! A scenario as a graph of states, found by steering the real systems through every branch.
//!
//! A [`Walker`] saves and restores states, and merges those that nothing can tell apart. The
//! [`Explorer`] has walkers find where states lead. [`flow`] pushes probability through the graph,
//! which gives exact odds, and [`Strategy`] works back from its ends, which gives the best play.
//! None of them knows a rule, and only [`walker`] knows the clock and the modes.

mod budget;
mod equilibrium;
mod rows;
mod walker;

mod graph;

mod census;
mod explorer;
mod finds;

mod components;
pub mod flow;
mod prospects;
mod risk;
mod strategy;
mod timetable;

pub(crate) use budget::{Budget, Stop};
pub(crate) use equilibrium::{Matrix, Mix};
pub(crate) use explorer::Explorer;
pub(crate) use graph::{Graph, Node};

pub(crate) use strategy::{Strategy, Worths};
pub(crate) use walker::{Future, Guess, Numberings, Question, Share, State, Time, Wait, Walker};
