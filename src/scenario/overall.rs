//! Formulas about a whole run, as in `[metric]`, `[ending]` and `[goal]`, and what their names mean.

use super::cast::Cast;
use super::{Actor, needs};
use crate::base::{Diagnostic, Name, Span, fold, same_choice};
use crate::compile::{Linker, Scope};
use crate::engine::{Counter, Formula, Reads, Seat, Team};
use crate::formula::{Group, Party, Trait, Variable};
use crate::input::document::Node;

/// A number that is known only when a run has ended, by its index in the scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Given {
    Outcome(usize),
    Metric(usize),
}

/// The names that such a formula can read, besides characters and teams.
pub(super) struct Overall<'o> {
    pub cast: &'o mut Cast,
    /// The mode's own metrics, which are the first [`Variable::Given`] numbers.
    pub builtin: &'o [&'o str],
    /// What each later [`Variable::Given`] is.
    pub given: &'o mut Vec<Given>,
    pub outcomes: &'o [Name],
    /// All metrics that are known by now, the mode's own first.
    pub metrics: &'o [Name],
}

impl Overall<'_> {
    pub fn compile(&mut self, linker: &mut Linker, node: &Node) -> Formula {
        let mut group = Vec::new();
        let formula = linker
            .compile_with(node, |linker, path, span| self.variable(linker, &mut group, path, span));
        linker.admit_overall(formula, Scope::OWN);
        formula
    }

    /// `group` has the members of the teams that the formula has gone over so far.
    pub fn variable(
        &mut self,
        linker: &mut Linker,
        group: &mut Vec<Seat>,
        path: &[&str],
        span: &Span,
    ) -> Result<Variable, Diagnostic> {
        let position = |names: &[Name], name: &str| {
            names.iter().position(|known| same_choice(known.as_str(), name))
        };
        match (&*fold(path[0]), &path[1..]) {
            ("character", [id, name @ ..]) if !name.is_empty() => {
                let seat = self.cast.find(id)?;
                self.of(linker, Party::Seat(seat.0), &[seat], name, span)
            }
            ("each", name @ [_, ..]) => self.of(linker, Party::Each, group, name, span),
            ("#group", [family, team]) if fold(family) == "team" => {
                let team = self.team(team)?;
                group.extend(team.members.iter().chain(&team.visitors));
                group.iter().for_each(|seat| self.cast.actors[seat.index()].is_watched = true);
                Ok(Variable::Group(Group::Team(linker.add_team(team))))
            }
            ("#group", other) => {
                Err(Diagnostic::error(format!("`{}` is no group here", other.join(".")))
                    .hint("name a team, as in `total(team.NAME, each.health)`"))
            }
            ("team", [team, sum]) => Ok(Self::team_sum(sum)?(linker.add_team(self.team(team)?))),
            ("outcome", [name]) if !self.outcomes.is_empty() => {
                let unknown =
                    || Diagnostic::unknown("outcome", name, self.outcomes.iter().map(Name::as_str));
                Ok(self.give(Given::Outcome(position(self.outcomes, name).ok_or_else(unknown)?)))
            }
            (name, [])
                if let Some(index) = self.builtin.iter().position(|known| *known == name) =>
            {
                linker.demands.reads = linker.demands.reads.or(reads_of(name));
                Ok(Variable::Given(index as u32))
            }
            (name, []) if let Some(metric) = position(self.metrics, name) => {
                Ok(self.give(Given::Metric(metric)))
            }
            ("round", []) => Ok(Variable::Round),
            ("encounter", []) => Ok(Variable::Encounter),
            _ => {
                let forms = ["character.ID.health", "team.NAME.standing", "team.NAME.health"];
                let outcome = (!self.outcomes.is_empty()).then_some("outcome.NAME");
                let forms = forms.into_iter().chain(outcome);
                let metrics = self.metrics.iter().skip(self.builtin.len()).map(Name::as_str);
                let known = self.builtin.iter().copied().chain(metrics).chain(forms);
                Err(Diagnostic::unknown("name", &path.join("."), known))
            }
        }
    }

    /// What the word after `team.NAME` means, given the number of the team.
    pub fn team_sum(sum: &str) -> Result<fn(u32) -> Variable, Diagnostic> {
        match &*fold(sum) {
            "standing" => Ok(Variable::Standing),
            "health" => Ok(Variable::TeamHealth),
            _ => Err(Diagnostic::unknown("name", sum, ["standing", "health"])),
        }
    }

    fn give(&mut self, given: Given) -> Variable {
        self.given.push(given);
        Variable::Given((self.builtin.len() + self.given.len() - 1) as u32)
    }

    /// What a name such as `health` or `uses.bite` means for the fighters in `seats`.
    pub fn of(
        &mut self,
        linker: &mut Linker,
        party: Party,
        seats: &[Seat],
        name: &[&str],
        span: &Span,
    ) -> Result<Variable, Diagnostic> {
        let cast = &mut *self.cast;
        seats.iter().for_each(|seat| cast.actors[seat.index()].is_watched = true);
        let template = |seat: &Seat| &cast.templates[cast.actors[seat.index()].template];
        let own_stat = linker.rulebook.stat(&name.join("."));
        let is_own_stat = own_stat.is_some_and(|stat| {
            linker.is_offered(stat) || seats.iter().any(|seat| template(seat).has.contains(&stat))
        });
        let counter = match (&*fold(name[0]), &name[1..]) {
            _ if is_own_stat => None,
            ("damage_dealt", []) => Some(Counter::DamageDealt),
            ("damage_taken", []) => Some(Counter::DamageTaken),
            ("healing", []) => Some(Counter::Healing),
            ("uses", [action]) => {
                let deeds =
                    seats.iter().flat_map(|seat| &template(seat).demands.deeds).map(|deed| &deed.0);
                let deeds = deeds.chain(linker.lent_deeds());
                let found = deeds.clone().find(|deed| same_choice(deed.as_str(), action));
                Some(Counter::Uses(found.cloned().ok_or_else(|| {
                    Diagnostic::unknown("action", action, deeds.map(Name::as_str))
                })?))
            }
            _ => None,
        };
        if let Some(counter) = counter {
            let stat = linker.slot(&format!("#count.{}", name.join(".")))?;
            linker.demands.reads.tallies = true;
            let twins =
                Vec::from_iter(seats.iter().filter_map(|seat| cast.actors[seat.index()].twin));
            for seat in seats.iter().chain(&twins) {
                let counters = &mut cast.actors[seat.index()].counters;
                if counters.iter().all(|kept| kept.1 != stat) {
                    counters.push((counter.clone(), stat));
                }
            }
            return Ok(Variable::Of(party, Trait::Stat(stat)));
        }

        let variable = linker.variable_of(party, name, span)?;
        let Variable::Of(_, Trait::Stat(stat)) = variable else { return Ok(variable) };
        for seat in seats {
            linker.see_read_of(stat, &cast.actors[seat.index()].name, template(seat));
        }
        let is_common = linker.is_offered(stat) || linker.built_in(stat).is_some();
        match seats.iter().find(|seat| !is_common && !template(seat).has.contains(&stat)) {
            Some(lacker) => {
                let (id, stat) = (&cast.actors[lacker.index()].id, linker.rulebook.stat_name(stat));
                let hint = needs::remedy(linker, &stat, template(lacker));
                Err(Diagnostic::error(format!("`{id}` has no stat `{stat}`")).hint(hint))
            }
            None => Ok(variable),
        }
    }

    fn team(&self, team: &str) -> Result<Team, Diagnostic> {
        let is_in = |seat: &Seat| {
            let actor = &self.cast.actors[seat.index()];
            actor.twin.is_none_or(|twin| twin > *seat) && same_choice(actor.side().as_str(), team)
        };
        let seats = (0..self.cast.actors.len() as u32).map(Seat).filter(is_in);
        let (members, visitors): (Vec<_>, Vec<_>) =
            seats.partition(|seat| seat.index() < self.cast.characters);
        if members.is_empty() && visitors.is_empty() && !self.cast.teams.contains_key(&fold(team)) {
            let mut known: Vec<&str> =
                self.cast.actors.iter().map(Actor::side).map(Name::as_str).collect();
            known.dedup();
            return Err(Diagnostic::unknown("team", team, known));
        }
        Ok(Team { members, visitors })
    }
}

/// What a run must keep track of, if a formula reads one of the mode's own metrics.
pub(crate) fn reads_of(name: &str) -> Reads {
    let (totals, encounter) = (matches!(name, "rounds" | "turns"), name == "kills");
    Reads { totals, encounter, ..Reads::default() }
}
