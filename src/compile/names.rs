//! What the names in formulas mean.

use super::{Linker, Need, Side};
use crate::base::{Diagnostic, Name, Span, fold, nearest};
use crate::engine::Derived;
use crate::formula::{Group, Party, Scoped, Stat, Trait, Variable};
use crate::input::document::Node;

/// Words that formulas give a meaning of their own, besides those of [`Trait`] and [`Scoped`].
const RESERVED: [&str; 9] =
    ["round", "encounter", "target", "source", "and", "or", "not", "true", "false"];

impl Linker {
    /// The most stats in a scenario. Every fighter has room for them all.
    pub(crate) const MOST_STATS: usize = 1024;

    /// What the name of a deck's stat begins with. No name that a user can write has a `#`.
    pub(crate) const DECK: &str = "#deck.";

    pub(crate) fn slot(&mut self, name: &str) -> Result<Stat, Diagnostic> {
        let name = Name::from(fold(name));
        if self.rulebook.stats.len() == Self::MOST_STATS && !self.rulebook.stats.contains(&name) {
            return Err(Diagnostic::error("more than the limit of 1,024 different stats")
                .hint("use fewer names; a status counts for two, a kind of card for four, and a reward with keys besides `stats` for one in each fight that offers it")
                .once());
        }
        Ok(Stat(self.rulebook.stats.insert_full(name).0 as u16))
    }

    fn offered(&self) -> impl Iterator<Item = &'static str> {
        self.rules.awake().flat_map(|mechanic| &mechanic.offers).copied()
    }

    /// Whether a rule keeps this stat, so that everyone has it.
    pub(crate) fn is_offered(&self, stat: Stat) -> bool {
        let name = self.rulebook.stat_name(stat);
        let is_kept = name.as_str().contains('.') && !name.as_str().starts_with(Self::DECK);
        is_kept || self.offered().any(|offered| name == offered)
    }

    /// Whether a rule keeps this stat or reads it by name.
    pub(crate) fn is_kept(&self, stat: Stat) -> bool {
        self.is_offered(stat) || self.kept.contains(&stat)
    }

    /// The built-in sense of a name such as `place`, unless a file or a mechanic has taken it over.
    pub(crate) fn built_in(&self, stat: Stat) -> Option<Derived> {
        let name = &self.rulebook.stats[usize::from(stat.0)];
        let (_, sense) = Derived::BUILT_IN.into_iter().find(|known| *name == known.0)?;
        let is_taken = self.declared.contains_key(&stat) || self.is_kept(stat);
        (!is_taken).then_some(sense)
    }

    /// The stat that formulas read as a fighter's multiplier for a type of damage.
    pub(super) fn damage_type(&mut self, name: &str) -> Result<Stat, Diagnostic> {
        let stat = self.slot(&format!("takes.{name}"))?;
        self.rulebook.derive(stat, Derived::Product);
        Ok(stat)
    }

    /// The stat that a file gives a value to, as in `stats = { ac = 15 }`.
    pub(crate) fn declare(&mut self, name: &str, span: &Span) -> Result<Stat, Diagnostic> {
        Self::check_name(name, "stat").map_err(|problem| problem.at(span))?;
        if fold(name) == "distance" && self.has_distances() {
            let problem = span.error("with a map, `distance` cannot be a stat");
            return Err(problem
                .hint("formulas read it as how far away the other party is; choose another name"));
        }
        let stat = self.slot(name).map_err(|problem| problem.at(span))?;
        self.declared.entry(stat).or_insert_with(|| span.clone());
        self.lints.used_stats.extend(self.lints.is_in_use.then_some(stat));
        Ok(stat)
    }

    /// Refuses a name that formulas have a meaning for, as that of a `kind` of thing.
    pub(super) fn check_name(name: &str, kind: &str) -> Result<(), Diagnostic> {
        let folded = fold(name);
        let mut taken =
            Trait::NAMED.iter().map(|named| named.0).chain(Scoped::NAMED.map(|named| named.0));
        if !taken.any(|taken| taken == folded) && !RESERVED.contains(&&*folded) {
            return Ok(());
        }
        let hint = match &*folded {
            "health" => "`health` is a key of its own, and `heal` and `recoil` change it",
            _ => "formulas already give that name a meaning; choose another",
        };
        Err(Diagnostic::error(format!("`{name}` cannot be a {kind}")).hint(hint))
    }

    /// Whether a registered section has taken a family of names, such as `status`.
    fn is_family(&self, family: &str) -> bool {
        self.rules.sections().iter().any(|section| section.offers.contains(&family))
    }

    /// A name after `source.`. In the keys that a status lends, it is a stat of the bearer, into which
    /// the source's value is copied as the status is applied.
    fn kept_of_source(&mut self, path: &[&str], span: &Span) -> Result<Variable, Diagnostic> {
        let variable = self.variable_of(Party::Source, path, span)?;
        let (Variable::Of(_, name), Some(lending)) = (variable, &self.lending) else {
            return Ok(variable);
        };
        let kept = self.slot(&format!("#source.{}.{}", lending.name.as_str(), path.join(".")))?;
        if let Trait::Stat(stat) = name {
            self.read_stats.insert(stat);
            let need = Need { side: Side::Own, stat, span: span.clone(), is_loose: false };
            self.demands.source_needs.extend((!self.is_offered(stat)).then_some(need));
        }
        self.demands.reads.turn |= name == Trait::Turn;
        self.lending.iter_mut().for_each(|lending| lending.imprint.push((name, kept)));
        Ok(Variable::Of(Party::Own, Trait::Stat(kept)))
    }

    /// What a dotted name means in a fight.
    pub(super) fn variable(&mut self, path: &[&str], span: &Span) -> Result<Variable, Diagnostic> {
        let whole = fold(&path.join("."));
        if let Some(local) = self.local(&whole) {
            return Ok(local);
        }
        if let Some(stacks) =
            self.lending.as_ref().and_then(|it| it.stacks.clone()).filter(|_| whole == "stacks")
        {
            return Ok(Variable::Of(Party::Own, Trait::Stat(self.slot(&stacks)?)));
        }
        if let Some((_, scoped)) = Scoped::NAMED.iter().find(|named| named.0 == whole) {
            return Ok(Variable::Scoped(*scoped));
        }
        match (&*fold(path[0]), &path[1..]) {
            ("target" | "source", []) => Err(Diagnostic::error(format!("`{whole}` is no number"))
                .hint(format!("say which of its numbers, as in `{whole}.health`"))),
            ("target", rest) => self.variable_of(Party::Target, rest, span),
            ("source", rest) => self.kept_of_source(rest, span),
            (family, _) if self.is_family(family) => self.variable_of(Party::Own, path, span),
            ("enemy", rest @ [_, ..]) => self.variable_of(Party::Enemy, rest, span),
            ("each", rest @ [_, ..]) => self.variable_of(Party::Each, rest, span),
            ("type", [name]) => Ok(Variable::Type(self.damage_type(name)?)),
            ("tag", [name]) => Ok(Variable::Type(self.tag(name, span)?)),
            ("#distance", ends) => self.distance(ends),
            ("#deck", name) => {
                let deck = self.slot(&format!("{}{}", Self::DECK, name.join(".")))?;
                Ok(Variable::Of(Party::Own, Trait::Stat(deck)))
            }
            ("#group", group) => match &*fold(&group.join(".")) {
                "allies" => Ok(Variable::Group(Group::Allies)),
                "enemies" => Ok(Variable::Group(Group::Enemies)),
                group => Err(Diagnostic::unknown("group", group, ["allies", "enemies"])),
            },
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
            [_] if name == "distance"
                && self.has_distances()
                && !matches!(party, Party::Source | Party::Seat(_)) =>
            {
                let other = if party == Party::Own { Party::Target } else { party };
                return Ok(Variable::Distance(Party::Own, other));
            }
            [_] => {}
            _ if self.offered().any(|offered| offered == name) => {}
            [family, name] if fold(family) == "takes" && !self.is_family("takes") => {
                _ = self.damage_type(name)?
            }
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
            fitting.extend(["target", "source", "enemy"]);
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
        let traits = Trait::NAMED.iter().map(|named| named.0);
        traits.chain(["round", "encounter", "place"]).chain(self.offered())
    }
}
