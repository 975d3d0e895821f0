//! The keys of a `[terrain.NAME]`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::layout::Layout;
use crate::extend::*;

/// A kind of ground. Among zones, it is that of the zone with its name.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Terrain {
    /// The character that stands for it in a grid.
    pub symbol: Option<Label>,
    /// What it takes of a fighter's `move` to enter (1).
    #[serde(default = "one")]
    pub cost: Formula,
    /// Added to the stats of whoever stands there.
    #[serde(default)]
    #[schemars(with = "std::collections::BTreeMap<String, Formula>")]
    pub stats: IndexMap<Stat, Formula>,
    #[serde(skip)]
    pub name: Name,
    /// Its keys that an item could have.
    #[serde(skip)]
    pub lent: Option<Lent>,
    /// Where formulas find `terrain.NAME`.
    #[serde(skip)]
    pub is_here: Stat,
}

fn one() -> Formula {
    Formula::constant(1.0)
}

impl Terrain {
    pub fn character(&self, linker: &Linker) -> Option<char> {
        linker.name(self.symbol?).as_str().parse().ok()
    }
}

impl Definition for Terrain {
    const SECTION: &'static str = "terrain";
    const OFFERS: &'static [&'static str] = &["terrain"];
    const SCOPE: Option<Scope> = Some(Scope::OWN);
    const LENDS: bool = true;

    fn link(&mut self, name: &str, linker: &mut Linker) {
        (self.name, self.lent) = (name.into(), linker.lent());
        self.is_here = linker.stat(&format!("terrain.{name}"));
        let is_free = |it: char| {
            !(Layout::is_mark(it)
                || it.is_whitespace()
                || it.is_control()
                || [Layout::OPEN, Layout::WALL].contains(&it))
        };
        if let Some(symbol) = self.symbol.filter(|_| !self.character(linker).is_some_and(is_free)) {
            let site = linker.site_in(symbol, 0..linker.name(symbol).as_str().len());
            let hint = "use one character that is no capital, digit, `.` or `#`";
            linker.refuse_at(&site, "this cannot be a terrain's `symbol`", hint);
        }
    }
}
