//! One entrant of each class, for a file that defines classes and lists no characters.

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::Roster;
use crate::base::{Name, Result, fold};
use crate::compile::{Linker, Side, Template};
use crate::formula::{Expr, Party, Trait, Variable};
use crate::input::document::{Entry, Node, Table, Value};
use crate::scenario::Loader;
use crate::scenario::compile::ABSTRACT;
use crate::scenario::listing::Listing;

use crate::scenario::needs::{self, Participant};

/// A class that did not enter, where one of each did.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its name.
    pub name: Name,
    /// Why, in a few words.
    pub reason: Name,
}

/// A class that may enter.
struct Candidate<'l> {
    class: &'l Entry,
    /// Whether another extends it, and may supply what it lacks.
    is_base: bool,
    listing: Option<Listing>,
    excuse: Option<String>,
}

impl Loader {
    /// One entrant of each of your own classes that could fight as it stands.
    pub(super) fn roster_of_classes(&self) -> Result<Roster> {
        self.check_rows_can_fight(None)?;
        let mut linker = self.linker_for(Some(&[]));
        linker.problems.check()?;
        let bases = self.bases();
        let own = self.library.entries("class").filter(|class| !class.is_built_in());
        let candidate = |class| self.candidate(&mut linker, class, &bases);
        let mut candidates: Vec<Candidate> = own.map(candidate).collect();
        linker.settle_names();
        while excuse_lacking(&linker, &mut candidates) {}

        let (mut entrants, mut left_out) = (Vec::new(), Vec::new());
        for Candidate { class, excuse, .. } in candidates {
            match excuse {
                Some(it) => left_out.push(LeftOut { name: class.name.clone(), reason: it.into() }),
                None => entrants.push(character(class)),
            }
        }
        Ok(Roster { left_out, ..self.roster_of_tables(&entrants)? })
    }

    /// The names of the classes that another extends, in lower case.
    pub(in crate::scenario) fn bases(&self) -> HashSet<String> {
        let parents = |class: &'_ Entry| {
            Vec::from_iter(class.parents().filter(|name| *name != fold(class.name.as_str())))
        };
        self.library.versions("class").flatten().flat_map(parents).collect()
    }

    fn candidate<'l>(
        &self,
        linker: &mut Linker,
        class: &'l Entry,
        bases: &HashSet<String>,
    ) -> Candidate<'l> {
        let is_base = bases.contains(&fold(class.name.as_str()));
        let resolved = linker.library.resolve("class", &class.reference()).ok();
        let has_health = resolved.is_none_or(|class| class.keys.enabled("health").is_some());
        let read = || Listing::read(linker, &self.top, &character(class), (1, ""), false);
        let listing = has_health.then(read).flatten();
        let excuse = match &listing {
            _ if self.is_abstract(class) => Some("abstract"),
            _ if !has_health => Some("no health"),
            Some(it) if is_base && starts_out(linker, &it.template) => Some("no health"),
            Some(it) if it.template.demands.reads_source.is_some() => Some("needs a summoner"),
            _ => None,
        };
        Candidate { class, is_base, listing, excuse: excuse.map(String::from) }
    }

    /// Whether a class is `abstract`. Only a redefinition under the same name inherits that.
    pub(in crate::scenario) fn is_abstract(&self, class: &Entry) -> bool {
        let extends_itself = |it: &Entry| it.parents().any(|name| name == fold(it.name.as_str()));
        if class.keys.get(ABSTRACT).is_none() && !extends_itself(class) {
            return false;
        }
        let at = self.library.position("class", &class.reference());
        let at = at.filter(|_| self.rules.find(ABSTRACT).is_none());
        for version in at.into_iter().flat_map(|at| self.library.versions_at("class", at)).rev() {
            if let Some(node) = version.keys.get(ABSTRACT) {
                return matches!(node.value, Value::Bool(true));
            } else if !extends_itself(version) {
                break;
            }
        }
        false
    }
}

/// Whether its `health` is sure to come to nothing, as when a stat of 0 waits for an heir's value.
fn starts_out(linker: &Linker, template: &Template) -> bool {
    let sheet = &template.sheet;
    let Some(program) = linker.rulebook.program(sheet.health) else {
        return sheet.health.number().is_some_and(|health| health <= 0.0);
    };
    let mut health = program.expr.clone();
    health.rewrite(&mut |part| {
        if let Expr::Variable(Variable::Of(Party::Own, Trait::Stat(stat))) = *part
            && template.has.contains(&stat)
            && linker.rulebook.derivation(stat).is_none()
            && sheet.grants.iter().all(|grant| grant.stat != stat)
        {
            *part = Expr::Number(sheet.stats.get(stat));
        }
    });
    matches!(health.folded(), Expr::Number(..=0.0))
}

/// Leaves out the classes that others extend, where they lack a stat or read one that others lack. In
/// any other class that is a mistake, which the roster reports. False if none is left out.
fn excuse_lacking(linker: &Linker, candidates: &mut [Candidate]) -> bool {
    let (mut places, mut fight) = (Vec::new(), Vec::new());
    for (at, candidate) in candidates.iter().enumerate().filter(|(_, it)| it.excuse.is_none()) {
        if let Some(Listing { name, template, .. }) = &candidate.listing {
            places.push(at);
            fight.push(Participant { name, template, team: at as u32 });
        }
    }
    let mut excuses = Vec::new();
    for (need, owner, lacker) in needs::unmet(&linker.rulebook, &fight) {
        let (stat, is_own) = (linker.rulebook.stat_name(need.stat), need.side == Side::Own);
        if candidates[places[lacker]].is_base {
            excuses.push((is_own, places[lacker], format!("no `{stat}`")));
        } else if candidates[places[owner]].is_base {
            excuses.push((is_own, places[owner], format!("reads `{stat}`, which others lack")));
        }
    }
    // One that cannot fight at all makes no demands of the rest.
    let any_own = excuses.iter().any(|excuse| excuse.0);
    excuses.retain(|excuse| excuse.0 == any_own);
    let any = !excuses.is_empty();
    excuses.into_iter().for_each(|(_, at, it)| _ = candidates[at].excuse.get_or_insert(it));
    any
}

/// A `[[character]]` table that has nothing but a class, and its name.
fn character(class: &Entry) -> Node {
    let mut keys = Table::default();
    ["name", "class"].into_iter().for_each(|key| keys.set(key, class.reference()));
    Node::from_table(keys, &class.span)
}
