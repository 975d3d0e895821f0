//! TOML as a tree that remembers where each value was written, and the definitions in it.

mod library;
mod node;
mod splice;
mod syntax;
mod write;

pub(crate) use library::{Entry, Library};
pub(crate) use node::{Field, Node, Table, Value};
pub(crate) use splice::{Hop, TomlText};
pub(crate) use write::{Key, Quoted};
