//! Carrying a scenario out: its modes, the policies that think ahead, and the solver.
//!
//! The three use each other, since a policy tries its moves out in runs of its own.

pub(crate) mod modes;
pub(crate) mod policy;
pub(crate) mod solver;
pub(crate) mod yard;
