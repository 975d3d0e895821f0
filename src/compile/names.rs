//! What the names in formulas mean.

use super::Linker;
use crate::document::Node;
use crate::error::Diagnostic;
use crate::formula::{Party, Scoped, Stat, Trait, Variable};
use crate::source::Span;
use crate::text::{Name, fold, nearest};

/// Words that formulas give a meaning of their own, besides those of [`Trait`] and [`Scoped`].
const RESERVED: [&str; 9] =
    ["round", "encounter", "target", "source", "and", "or", "not", "true", "false"];

impl Linker {
    /// The most stats in a scenario. Every fighter has room for them all.
    pub(crate) const MOST_STATS: usize = 1024;

    pub(crate) fn slot(&mut self, name: &str) -> Result<Stat, Diagnostic> {
        let name = Name::from(fold(name));
        if self.book.stats.len() == Self::MOST_STATS && !self.book.stats.contains(&name) {
            return Err(Diagnostic::error("more than the limit of 1,024 different stats")
                .hint("use fewer names; each status counts for two")
                .once());
        }
        Ok(Stat(self.book.stats.insert_full(name).0 as u16))
    }

    fn offered(&self) -> impl Iterator<Item = &'static str> {
        self.rules.mechanics().iter().flat_map(|mechanic| &mechanic.offers).copied()
    }

    /// Whether a rule keeps this stat, so that everyone has it.
    pub(crate) fn is_offered(&self, stat: Stat) -> bool {
        let name = self.book.stat_name(stat);
        name.as_str().contains('.') || self.offered().any(|offered| name == offered)
    }

    /// The stat that a file gives a value to, as in `stats = { ac = 15 }`.
    pub(crate) fn declare(&mut self, name: &str, span: &Span) -> Result<Stat, Diagnostic> {
        let folded = fold(name);
        let mut taken =
            Trait::NAMED.iter().map(|named| named.0).chain(Scoped::NAMED.map(|named| named.0));
        if taken.any(|taken| taken == folded) || RESERVED.contains(&&*folded) {
            let hint = match &*folded {
                "health" => "`health` is a key of its own, and `heal` and `recoil` change it",
                _ => "formulas already give that name a meaning; choose another",
            };
            return Err(Diagnostic::error(format!("`{name}` cannot be a stat"))
                .at(span)
                .hint(hint));
        }
        let stat = self.slot(name).map_err(|problem| problem.at(span))?;
        self.declared.entry(stat).or_insert_with(|| span.clone());
        Ok(stat)
    }

    /// What a dotted name means in a fight.
    pub(super) fn variable(&mut self, path: &[&str], span: &Span) -> Result<Variable, Diagnostic> {
        let whole = fold(&path.join("."));
        if let Some((_, scoped)) = Scoped::NAMED.iter().find(|named| named.0 == whole) {
            return Ok(Variable::Scoped(*scoped));
        }
        match (&*fold(path[0]), &path[1..]) {
            ("target" | "source", []) => Err(Diagnostic::error(format!("`{whole}` is no number"))
                .hint(format!("say which of its numbers, as in `{whole}.health`"))),
            ("target", rest) => self.variable_of(Party::Target, rest, span),
            ("source", rest) => self.variable_of(Party::Source, rest, span),
            _ => self.variable_of(Party::Own, path, span),
        }
    }

    /// What a name means after `target.` or the like.
    pub(crate) fn variable_of(
        &mut self,
        party: Party,
        path: &[&str],
        span: &Span,
    ) -> Result<Variable, Diagnostic> {
        let name = fold(&path.join("."));
        if let Some((_, named)) = Trait::NAMED.iter().find(|named| named.0 == name) {
            return Ok(Variable::Of(party, *named));
        }
        match path {
            [_] if name == "round" => return Ok(Variable::Round),
            [_] if name == "encounter" => return Ok(Variable::Encounter),
            [_] => {}
            _ => self.check_family(path, span)?,
        }
        Ok(Variable::Of(party, Trait::Stat(self.slot(&name)?)))
    }

    /// A dotted name is one that a section offers for each of its definitions: `status.poison`.
    fn check_family(&self, path: &[&str], span: &Span) -> Result<(), Diagnostic> {
        let sections = self.rules.sections();
        let family = fold(path[0]);
        if let [_, name] = path
            && let Some(section) =
                sections.iter().find(|section| section.offers.contains(&&*family))
        {
            return self.library.find(section.name, &Node::text(name, span)).map(drop);
        }
        let problem = Diagnostic::error(format!("unknown name `{}`", path.join(".")));
        Err(problem.hint(self.dotted_hint(&family, &path[1..], span)))
    }

    /// What to write in place of `family.rest`, which means nothing.
    fn dotted_hint(&self, family: &str, rest: &[&str], span: &Span) -> String {
        let is_plain = |path: &[&str]| match path {
            [family, name] => self.families(name, span).any(|known| known == fold(family)),
            _ => path.len() == 1,
        };
        let name = rest.join(".");
        if ["character", "team"].contains(&family) {
            return format!(
                "`{family}.…` is for `[metric]`; a fight's formulas read their own fighter's names, \
                 and the other party's after `target.`"
            );
        }
        if is_plain(rest) && ["self", "my", "me", "own"].contains(&family) {
            return format!("a fighter's own numbers have no prefix: write `{name}`");
        }
        let mut fitting: Vec<&str> = self.families(&name, span).collect();
        if is_plain(rest) {
            fitting.extend(["target", "source"]);
        }
        fitting.retain(|known| *known != family);
        let near =
            nearest(family, fitting).map(|family| format!("{family}.{name}")).or_else(|| {
                let dotted =
                    Scoped::NAMED.iter().map(|named| named.0).filter(|it| it.contains('.'));
                nearest(&format!("{family}.{name}"), dotted).map(String::from)
            });
        match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => "names with a dot are those like `target.health` and `status.NAME`".into(),
        }
    }

    /// The families, such as `status`, that have a member called `name`.
    fn families(&self, name: &str, span: &Span) -> impl Iterator<Item = &'static str> {
        let name = Node::text(name, span);
        let sections = self.rules.sections().iter().filter(|section| !section.offers.is_empty());
        sections
            .filter(move |section| self.library.find(section.name, &name).is_ok())
            .flat_map(|section| section.offers.iter().copied())
    }

    /// Every plain name that a formula could mean besides a fighter's stats.
    pub(crate) fn known_names(&self) -> impl Iterator<Item = &'static str> {
        Trait::NAMED.iter().map(|named| named.0).chain(["round", "encounter"]).chain(self.offered())
    }
}
