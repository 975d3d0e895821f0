//! TOML as a tree that remembers where each value was written, and the definitions in it.

mod library;
mod node;

pub(crate) use library::{Entry, Library};
pub(crate) use node::{Field, Node, Table, Value};
