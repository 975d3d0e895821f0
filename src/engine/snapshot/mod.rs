//! Saving, restoring and comparing fighters without knowing any rule.
//!
//! Each distinct value of each state is kept once and numbered. A fighter's whole state is then its
//! health and a short row of numbers, and two fighters of one template are alike exactly when their
//! snapshots are equal.

mod column;
mod numbering;
mod store;

pub(super) use column::{Column, column_of};
pub(crate) use numbering::Numbering;
pub(super) use store::Store;
pub(crate) use store::{SharedValues, Snapshot};
