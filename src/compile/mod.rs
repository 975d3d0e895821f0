//! From a key's value in a file to a component: reading it, compiling its formulas, and noting
//! what they need and what they can do.

pub(crate) mod conventions;
mod definition;
mod demands;
mod dice_columns;
mod dice_stats;
mod evidence;
mod handles;
mod holder;
mod keys;
mod lets;
mod linker;
mod lints;
mod names;
mod reader;
mod recovery;
mod registry;
mod ruleset;
mod scope;
mod triggers;

pub(crate) use definition::Section;
pub use definition::{Definition, Definitions, Named};
pub(crate) use demands::{Demands, Need};
pub(crate) use evidence::{Chance, Evidence, ReadOf};
pub use handles::Counted;
pub use linker::Linker;
pub use registry::{Mechanic, Rules};
pub(crate) use ruleset::Template;
pub use scope::{Scope, Side};
