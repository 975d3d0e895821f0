//! What every other part needs: amounts, decimals, users' text, errors and threads.

pub(crate) mod amount;
pub(crate) mod control;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod paper;
pub(crate) mod parts;
pub(crate) mod ranking;
pub(crate) mod reuse;
pub(crate) mod source;
pub(crate) mod text;
pub(crate) mod tickets;
