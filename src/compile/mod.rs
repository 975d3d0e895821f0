//! From a key's value in a file to a component: reading it, compiling its formulas, and noting
//! what they need and what they can do.

mod cards;
pub(crate) mod conventions;
mod definition;
mod demands;
mod dice_columns;
mod dice_stats;
mod evidence;
mod functions;
mod gifts;
mod handles;
mod holder;
mod keys;
mod lets;
mod linker;
mod lints;
mod names;
mod natures;
mod reader;
mod recovery;
mod registry;
mod ruleset;
mod scope;
mod spaces;
mod triggers;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

pub(crate) use self::definition::Section;
pub use self::definition::{Definition, Definitions, Named};
pub(crate) use self::demands::Demands;
pub(crate) use self::evidence::{Chance, Evidence, ReadOf};
pub use self::handles::Counted;
pub(crate) use lints::is_in_parentheses;

use self::dice_columns::Readers;
use self::functions::Functions;
use self::holder::Lending;
use self::linker::Held;
use self::lints::Lints;
pub use self::natures::Damage;
use self::natures::Tags;
use self::recovery::Recovery;
pub use self::registry::{Lineup, Mechanic, Rules};
pub(crate) use self::ruleset::Template;
pub(crate) use self::scope::Need;
pub use self::scope::{Scope, Side};
pub use self::spaces::Site;
use crate::base::{Name, Problems, Span};
use crate::engine::{
    Formula, Gift, HolderTemplate, Lent, Loaded, Provision, Rulebook, Sheet, Spaces,
};
use crate::formula::Stat;
use crate::input::document::{Field, Library, Node, Table};

/// What a mechanic's [`link`](crate::extend::Mechanic::link) function works with while one of its
/// components is loaded.
#[derive(Clone)]
pub struct Linker {
    pub(crate) rules: Rules,
    pub(crate) library: Library,
    pub(crate) rulebook: Rulebook,
    pub(crate) problems: Problems,
    /// Where each stat was first given a value, and which stats anything reads.
    pub(crate) declared: IndexMap<Stat, Span>,
    pub(crate) read_stats: HashSet<Stat>,
    pub(crate) demands: Demands,
    /// What every fighter demands, whatever its keys.
    pub(crate) common: Demands,
    /// What each definition of each section demands.
    defined: HashMap<&'static str, Vec<Demands>>,
    sections: Vec<Loaded>,
    compiled: HashMap<((usize, u32), Name), Formula>,
    /// What the component being loaded holds, and the scope that `link` gave each.
    held: Vec<(Held, Option<Scope>)>,
    functions: Functions,
    tags: Tags,
    spaces: Spaces,
    /// What each [`Gift`](crate::extend::Gift) names: its section, and its place there.
    gifts: IndexSet<(&'static str, usize)>,
    /// What those that actions give demand of their bearers.
    given: HashMap<Gift, Demands>,
    /// The cards that an action may add to anyone who has cards.
    pub(crate) extra_cards: Vec<Field>,
    /// The cards that an override has put in a deck which did not name them.
    pub(crate) new_cards: Vec<Span>,
    /// Those that the fighter being loaded may be rewarded with.
    pub(crate) rewarded_cards: Vec<Field>,
    pub(crate) lints: Lints,
    readers: Readers,
    recovery: Recovery,
    /// The value that was read last, for a problem with no nearer place.
    reading: Option<Span>,
    /// What the keys of the fighter being loaded have said of it, and what those of the holder
    /// being loaded provide.
    pub(crate) sheet: Sheet,
    provides: Vec<(Stat, Provision)>,
    /// The names of the `let`s that are in sight, by slot.
    locals: Vec<Option<String>>,
    /// How deep in one another definitions are being read, and how many the outermost has had.
    nesting: (u32, u32),
    /// The card that is being read.
    card: Option<Node>,
    /// The holders that every fighter has, switched off.
    lenders: Vec<HolderTemplate>,
    /// The keys that a definition lends: as they were written, as they load, and when they have.
    lent_keys: Option<Table>,
    lending: Option<Lending>,
    lent: Option<Lent>,
    /// The stats that mechanics keep or read by name.
    kept: HashSet<Stat>,
}
