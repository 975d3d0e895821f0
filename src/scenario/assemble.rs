//! The keys of each mode, turned into a plan for a run.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::cast::Cast;
use super::compile::text;
use super::keys::{self, KEYS};
use super::{Encounter, Loader, Metrics, Mode, Plan, Scenario, chances, encounter, expectations};
use crate::base::{Diagnostic, Name, Result};
use crate::compile::{Definition, Linker, Named, Scope, Template};
use crate::engine::{Capability, Format, Pace, Policy, Seat, TurnOrder};
use crate::input::document::Node;
use crate::narration::{Role, Voice};
use crate::rules::cauldron::Potion;

const MOST_ROUNDS: u32 = 1_000_000_000;
const MOST_IN_A_TEAM: u32 = 1_000;
const MOST_ENCOUNTERS: u32 = 1_000_000;

impl Loader {
    /// Checks all that has been read, and makes a scenario of it.
    pub fn scenario(&self) -> Result<Scenario> {
        let mut linker = self.linker();
        let linker = &mut linker;
        let mode = self.mode(linker);
        let role = if mode == Some(Mode::Survival) { Role::Player } else { Role::Fighter };
        linker.rewarded_cards = encounter::rewarded_cards(linker, self.list("encounter"));
        let mut cast = Cast::read(self, linker, role);
        linker.rewarded_cards.clear();
        let whole = cast.templates.len() == self.list("character").len();
        let plan = match mode.filter(|_| whole) {
            Some(Mode::Duel) => self.duels(linker, &mut cast),
            Some(Mode::Battle) => self.battle(linker, &mut cast),
            Some(Mode::Survival) => self.survival(linker, &mut cast),
            Some(Mode::Brew) => self.brew(linker),
            None => None,
        };
        let mut format = self.format(linker, mode.unwrap_or(Mode::Duel));
        let title = text(linker, &self.top, "title");
        let Some((plan, mode)) = plan.zip(mode) else {
            linker.problems.check()?;
            let problem = Diagnostic::error("this file is not a scenario").at(&self.origin);
            return Err(problem.hint("see `tiltyard show duel` for one").into());
        };

        let founding = cast.templates.len();
        cast.templates.iter_mut().for_each(|it| linker.follow_gifts(&mut it.demands));
        cast.add_reserves(linker, &self.top, &format);
        cast.templates[founding..].iter_mut().for_each(|it| linker.follow_gifts(&mut it.demands));
        format.pace.summons = !cast.reserves.is_empty();
        if mode == Mode::Battle {
            self.heed_initiative(&mut format, &cast.templates);
        }
        plan.check_fights(linker, &cast);
        let idle = self.idle_gauges(&format, &cast.templates);
        linker.problems.extend(idle);
        chances::check(linker, cast.templates.iter().map(|template| (template, Vec::new())));

        let mut outcomes: Vec<Name> = cast.teams.values().cloned().collect();
        let sides = outcomes.len();
        let others = match mode {
            Mode::Duel | Mode::Battle => &["nobody", "stalemate"][..],
            Mode::Survival => &["died", "survived", "stalemate"],
            Mode::Brew => &Potion::NAMES,
        };
        outcomes.extend(others.iter().copied().map(Name::from));
        linker.take_demands();
        let endings = self.endings(linker, &plan, &mut cast, &mut outcomes);
        let metrics = Metrics::read(self, linker, &plan, &mut cast, &outcomes);
        let demands = linker.take_demands();
        let expectations = expectations::read(self, linker, &outcomes, &metrics);
        let warnings = self.conclude(linker)?;

        let mut ruleset = linker.ruleset(&cast.templates, &demands);
        if mode == Mode::Survival && cast.templates.iter().any(|it| it.sheet.policy != Policy::List)
        {
            ruleset.enable(Capability::DEFEND);
        }
        let file = self.origin.as_ref().map(|origin| origin.source.name.as_str());
        let file = file.and_then(|name| std::path::Path::new(name).file_name()?.to_str());
        Ok(Scenario {
            title: title.unwrap_or_else(|| file.unwrap_or_default().into()),
            plan,
            format,
            ruleset,
            templates: cast.templates,
            cast: cast.actors,
            characters: cast.characters,
            outcomes,
            sides,
            endings,
            reserves: cast.reserves,
            metrics,
            expectations,
            fingerprint: self.fingerprint,
            strategy: Default::default(),
            playbook: Default::default(),
            played: Default::default(),
            warnings,
        })
    }

    pub(crate) fn has_mode(&self) -> bool {
        self.top.get("mode").is_some()
    }

    /// A warning for each key that only a scenario reads, in case its `mode` was forgotten.
    pub(crate) fn idle_without_mode(&self) -> impl Iterator<Item = Diagnostic> {
        let idle = self.top.iter().filter(move |(key, it)| {
            !keys::needs_no_mode(key) && !self.is_from_rules(&it.node.span)
        });
        idle.map(|(key, field)| {
            let warning =
                field.span.warning(format!("`{key}` is not checked, since there is no `mode`"));
            warning.hint("add a `mode`, or check the scenario that includes this file")
        })
    }

    fn about_mode(&self, linker: &mut Linker, message: &str, hint: &str) {
        let mode = self.top.get("mode").map(|mode| &mode.span);
        linker.problems.add(Diagnostic::error(message).at(mode).hint(hint));
    }

    fn mode(&self, linker: &mut Linker) -> Option<Mode> {
        let Some(node) = self.top.get("mode") else {
            let hint = "add `mode = \"duel\"` at the top, or \"battle\", \"survival\" or \"brew\"";
            let problem = Diagnostic::error("this scenario has no `mode`").at(&self.origin);
            linker.problems.add(problem.hint(hint));
            return None;
        };
        let mode = linker.read(node)?;
        for (key, _, modes) in KEYS.iter().filter(|key| !key.2.contains(&mode)) {
            if let Some(field) = self.top.field(key).filter(|it| !self.is_from_rules(&it.node.span))
            {
                let names: Vec<_> =
                    modes.iter().map(|mode| format!("{mode:?}").to_lowercase()).collect();
                let message = format!("`{key}` has no meaning in mode {}", node.span.text());
                let hint = format!("remove it, or use mode {}", names.join(" or "));
                linker.problems.add(field.span.error(message).hint(hint));
            }
        }
        Some(mode)
    }

    pub(super) fn format(&self, linker: &mut Linker, mode: Mode) -> Format {
        let order = self.top.get("turn_order").filter(|_| mode == Mode::Battle);
        let limit = self.top.get("round_limit");
        Format {
            voice: match mode {
                Mode::Duel => Voice::Duel,
                Mode::Battle => Voice::Battle,
                Mode::Survival => Voice::Survival,
                Mode::Brew => Voice::Brew,
            },
            pace: Pace {
                order: order.and_then(|order| linker.read(order)).unwrap_or_default(),
                turn_cost: self.turn_cost(linker).unwrap_or(Pace::default().turn_cost),
                round_limit: limit.and_then(|it| linker.fixed_count(it, MOST_ROUNDS, "rounds")),
                summons: false,
            },
            brawl: false,
            chain: self.top.get("chain").and_then(|chain| linker.read(chain)).unwrap_or(false),
            rounding: self.top.enabled("rounding").and_then(|rounding| linker.read(rounding)),
            team_limit: (self.top.enabled("team_limit"))
                .and_then(|limit| linker.fixed_count(limit, MOST_IN_A_TEAM, "fighters in a team")),
            active: self.active(linker),
            ..Format::default()
        }
    }

    /// Without a `turn_order`, turns are declared if any of the `fighters` has a priority, and else
    /// go by initiative if any has that.
    pub(super) fn heed_initiative<'t>(
        &self,
        format: &mut Format,
        fighters: impl IntoIterator<Item = &'t Template>,
    ) {
        let key = self.rules.find("initiative");
        let has_one = |fighter: &Template| fighter.mechanics().any(|it| Some(it) == key);
        for fighter in fighters.into_iter().filter(|_| self.top.get("turn_order").is_none()) {
            if fighter.demands.capabilities.has(Capability::PRIORITY) {
                return format.pace.order = TurnOrder::Declared;
            } else if has_one(fighter) {
                format.pace.order = TurnOrder::Initiative;
            }
        }
    }

    fn active(&self, linker: &mut Linker) -> Option<u32> {
        let node = self.top.enabled("active")?;
        let active = linker.fixed_count(node, MOST_IN_A_TEAM, "fighters in a team")?;
        if active == 0 {
            let problem = node.span.error("nobody would ever leave the bench");
            linker.problems.add(problem.hint("write `active = 1` or more"));
        }
        Some(active)
    }

    fn turn_cost(&self, linker: &mut Linker) -> Option<f64> {
        let node = self.top.get("turn_cost")?;
        let cost = linker.read::<f64>(node)?;
        if !(1e-6..=1e12).contains(&cost) {
            let problem = node.span.error("this `turn_cost` is outside the limits");
            linker.problems.add(problem.hint("give a number above 0, such as 100"));
        }
        Some(cost)
    }

    fn duels(&self, linker: &mut Linker, cast: &mut Cast) -> Option<Plan> {
        let mut duels = Vec::new();
        if let Some(list) = self.top.get("duels") {
            for pair in list.items() {
                let [first, second] = pair.items() else {
                    let hint = "write `duels = [[\"a\", \"b\"], [\"c\", \"a\"]]`";
                    linker.problems.add(pair.span.error("a duel needs two characters").hint(hint));
                    continue;
                };
                let seat = |id: &Node| cast.find(id.name()?.as_str()).map_err(|it| it.at(&id.span));
                let [first, second] = [first, second].map(|id| linker.problems.keep(seat(id)));
                duels.extend(first.zip(second).map(<[Seat; 2]>::from));
            }
        } else if cast.characters == 2 {
            duels.push([Seat(0), Seat(1)]);
        }
        let Some(&last) = duels.last() else {
            if self.list("duels").is_empty() {
                let message =
                    format!("there is no duel to fight among {} characters", cast.characters);
                self.about_mode(linker, &message, "give it two `[[character]]` tables, or a list such as `duels = [[\"a\", \"b\"]]`");
            }
            return None;
        };
        for seat in if last[0] == last[1] { &last[..1] } else { &last } {
            let (id, span) = (cast.actors[seat.index()].id.clone(), cast.span(*seat).clone());
            cast.found(linker, &id, &span);
        }
        for duel in duels.iter_mut().filter(|duel| duel[0] == duel[1]) {
            duel[1] = twin(cast, duel[0]);
        }
        Some(Plan::Duel { duels })
    }

    fn battle(&self, linker: &mut Linker, cast: &mut Cast) -> Option<Plan> {
        if self.list("character").is_empty() {
            self.about_mode(linker, "this battle has nobody in it", "add `[[character]]` tables");
            return None;
        }
        cast.form_teams(linker);
        let mut encounters = Vec::new();
        if let Some(field) = self.top.field("encounter").filter(|it| !it.node.items().is_empty()) {
            if cast.teams.len() != 1 {
                let problem =
                    field.span.error("with encounters, the characters must all be of one team");
                linker.problems.add(problem.hint("give each the same `team`"));
                return None;
            }
            cast.found(linker, &"enemies".into(), &field.span);
            for node in field.node.items() {
                let next = encounters.len() as u32 + 1;
                let repeats = Encounter::read(linker, &self.top, cast, node, next);
                encounters.extend(repeats.into_iter().flatten());
            }
            encounters.last_mut().into_iter().for_each(Encounter::make_last);
        }
        Some(Plan::Battle { encounters, recruits: cast.first_count })
    }

    fn survival(&self, linker: &mut Linker, cast: &mut Cast) -> Option<Plan> {
        if cast.characters != 1 {
            let message =
                format!("survival has one character, the player, and this has {}", cast.characters);
            let hint = "give it one `[[character]]`, with `class = \"survivor\"` for instance";
            self.about_mode(linker, &message, hint);
            return None;
        }
        if self.list("monsters").iter().all(Node::is_ellipsis) {
            let hint = "list their classes, as in `monsters = [\"vampire\"]`";
            self.about_mode(linker, "there are no monsters to meet", hint);
        }
        for class in self.list("monsters").iter().filter(|class| !class.is_ellipsis()) {
            cast.add_monster(linker, &self.top, (class, None), Role::Monster);
        }
        let limit = self.top.get("encounter_limit");
        let limit =
            limit.and_then(|limit| linker.fixed_count(limit, MOST_ENCOUNTERS, "encounters"));
        Some(Plan::Survival { encounter_limit: limit.unwrap_or(1_000) })
    }

    fn brew(&self, linker: &mut Linker) -> Option<Plan> {
        let recipe = self.top.get("recipe").and_then(|recipe| linker.read_in(recipe, Scope::NONE));
        let cauldron = definitions(linker).pop()?;
        Some(Plan::Brew { cauldron, ingredients: definitions(linker), recipe })
    }
}

impl Plan {
    /// Checks that those who meet in each fight have the stats that they will read of each other.
    fn check_fights(&self, linker: &mut Linker, cast: &Cast) {
        let characters = (0..cast.characters as u32).map(Seat);
        match self {
            Self::Duel { duels } => {
                for (number, &duel) in (1..).zip(duels) {
                    cast.check_fight(linker, duel);
                    cast.check_lineup(linker, duel.into_iter(), number);
                }
                characters.for_each(|seat| cast.check_fight(linker, [seat]));
            }
            Self::Battle { encounters, .. } => {
                cast.check_fight(linker, characters.clone());
                if encounters.is_empty() {
                    cast.check_lineup(linker, characters.clone(), 1);
                }
                let mut number = 1;
                for repeats in encounters.chunk_by(|a, b| Arc::ptr_eq(&a.enemies, &b.enemies)) {
                    for enemies in repeats[0].enemies.lineups() {
                        let seats = characters.clone().chain(enemies);
                        cast.check_fight(linker, seats.clone());
                        cast.check_lineup(linker, seats, number);
                    }
                    number += repeats.len() as u32;
                }
            }
            Self::Survival { .. } => {
                let summoned = cast.reserves.first().map(|first| first.seats.start);
                let founders = summoned.unwrap_or(cast.actors.len() as u32);
                for duel in (1..founders).map(|monster| [Seat(0), Seat(monster)]) {
                    cast.check_fight(linker, duel);
                    cast.check_lineup(linker, duel.into_iter(), 1);
                }
            }
            Self::Brew { .. } => {}
        }
    }
}

/// A second seat for a character that duels itself.
fn twin(cast: &mut Cast, seat: Seat) -> Seat {
    cast.actors[seat.index()].twin.unwrap_or_else(|| {
        let twin = Seat(cast.actors.len() as u32);
        let first = cast.actors[seat.index()].clone();
        cast.actors.push(super::Actor { team: twin.0, twin: Some(seat), ..first });
        *cast.actors[seat.index()].twin.insert(twin)
    })
}

fn definitions<T: Definition + DeserializeOwned>(linker: &mut Linker) -> Vec<T> {
    let names: Vec<_> = linker.library.entries(T::SECTION).map(|entry| entry.reference()).collect();
    names.iter().filter_map(|it| linker.read_in(it, Scope::NONE)).map(Named::into_inner).collect()
}
