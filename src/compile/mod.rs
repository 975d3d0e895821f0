//! From a key's value in a file to a component: reading it, compiling its formulas, and noting
//! what they need.

mod definition;
mod handles;
mod linker;
mod lints;
mod names;
mod reader;
mod recovery;
mod scope;

pub use definition::{Definition, Definitions, Named, StatusId};
pub(crate) use definition::{Installer, Section};
pub use linker::Linker;
pub(crate) use scope::Need;
pub use scope::{Scope, Side};
