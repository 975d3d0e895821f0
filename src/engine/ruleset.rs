//! Decides at load all that can be: which stations a step has, and each kind of fighter's hooks.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::bout::{Interest, Moment, Moments, Phase};
use super::capability::{Capabilities, Capability};
use super::fight::{
    Caller, CustomPolicy, Duty, Formulas, Hook, Kind, Provided, Setting, Spaces, Station, Stations,
};
use super::fighter::{
    Combatant, ComponentType, FighterTemplate, Holder, HolderTemplate, Holding, Item, MechanicId,
    Part, Sheet, Value,
};
use super::profile::Profile;
use super::rule::{Condition, Loaded, SystemSpec};
use super::rulebook::{Reads, Rulebook};
use crate::base::{Diagnostic, Result};

/// Compiled rules.
#[derive(Clone)]
pub(crate) struct Ruleset {
    pub rulebook: Arc<Rulebook>,
    pub reads: Reads,
    /// What anything in the scenario is able to do.
    pub capabilities: Capabilities,
    pub systems: Vec<SystemSpec>,
    pub types: Vec<ComponentType>,
    pub profiles: Arc<[Profile]>,
    /// Parts that every fighter gets, such as the means to bear a status.
    pub common_parts: Vec<Part>,
    /// The holders that every fighter gets, switched off: statuses that lend keys.
    pub lenders: Vec<HolderTemplate>,
    /// Whether anyone can be summoned.
    pub summons: bool,
    pub sections: Vec<Loaded>,
    pub policies: Vec<CustomPolicy>,
    pub spaces: Spaces,
    /// Whether it is the reference mode, which runs on the schedule and takes no shortcut.
    pub is_reference: bool,
    /// Whether every shortcut is taken even where it does not pay, to check it.
    pub forces_shortcuts: bool,
}

/// A ruleset, made ready for some templates: there is a kind for each.
pub(crate) struct Playbook {
    pub(super) ruleset: Ruleset,
    pub(super) setting: Arc<Setting>,
    pub(super) kinds: Arc<Vec<Kind>>,
}

/// A holder, with its components as they were loaded.
pub(super) type Contents = (Arc<Holding>, Vec<Arc<dyn Value>>);

impl Ruleset {
    /// Adds a capability that a driver brings, and the systems that wait for it.
    pub fn enable(&mut self, capability: Capability) {
        self.capabilities.add(capability);
        let waits = |spec: &&mut SystemSpec| matches!(spec.condition, Condition::Anyone(needed) if needed == capability);
        self.systems.iter_mut().filter(waits).for_each(|spec| spec.is_needed = spec.is_used);
    }

    /// It is an error if one of the systems could not work.
    pub fn playbook(&self, templates: &[&FighterTemplate]) -> Result<Playbook> {
        /// Beyond so many formulas for all kinds together, the kinds share theirs.
        const MOST_FORMULAS: usize = 1 << 18;
        let setting = self.setting()?;
        let has_room = templates.len().saturating_mul(setting.formulas.len()) <= MOST_FORMULAS;
        let has_own = has_room && !self.is_reference;
        let kind = |template: &&FighterTemplate| Kind {
            formulas: if has_own { self.formulas() } else { setting.formulas.clone() },
            ..self.kind(&setting, &template.sheet, self.contents(template))
        };
        let kinds = Arc::new(templates.iter().map(kind).collect());
        Ok(Playbook { ruleset: self.clone(), setting: Arc::new(setting), kinds })
    }

    pub(super) fn setting(&self) -> Result<Setting> {
        let mut stations = Duty::FIRST.map(Station::of_duty).to_vec();
        for (system, spec) in (0..).zip(&self.systems).filter(|(_, spec)| self.runs(spec)) {
            let SystemSpec { key, phase, .. } = *spec;
            let cues = (spec.cues)(&self.sections);
            let misplaced = || cues.iter().find_map(|cue| self.misplaced(cue.moment?, phase));
            if let Some((what, remedy)) = spec.fault(&self.types).or_else(misplaced) {
                let problem = format!("a system of `{key}` in `Phase::{phase:?}` {what}");
                return Err(Diagnostic::error(problem).hint(remedy).into());
            }
            let caller = Caller { mechanic: MechanicId(spec.mechanic), key, system, phase };
            stations.extend(cues.into_iter().map(|cue| Station { cue, caller }));
        }
        let is_needed = |duty: &Duty| !duty.awaits_rules() || self.has_phase(duty.post().1);
        stations.extend(Duty::LAST.into_iter().filter(is_needed).map(Station::of_duty));
        stations.sort_by_key(|station| station.caller.phase);
        let surroundings = self.reads.surroundings || self.is_reference;
        Ok(Setting {
            rulebook: Arc::clone(&self.rulebook),
            reads: Reads { surroundings, ..self.reads },
            policies: self.policies.clone(),
            spaces: self.spaces.clone(),
            capabilities: self.capabilities.clone(),
            stations: Stations::new(stations),
            formulas: self.formulas(),
            opens_apart: self.has_phase(Phase::Open),
            closes_apart: self.has_phase(Phase::Close),
        })
    }

    /// `None` at one of the engine's own stations.
    pub(super) fn system_at(&self, station: &Station) -> Option<&SystemSpec> {
        self.systems.get(usize::from(station.caller.system))
    }

    fn runs(&self, spec: &SystemSpec) -> bool {
        spec.is_needed || spec.is_used && self.is_reference
    }

    fn has_phase(&self, phase: Phase) -> bool {
        self.systems.iter().any(|spec| self.runs(spec) && spec.phase == phase)
    }

    /// What is wrong and the remedy, if a moment comes too early or too late for a phase.
    fn misplaced(&self, moment: Moment, phase: Phase) -> Option<(String, &'static str)> {
        let (hearing, usual) = Phase::hearing(moment);
        let is_heard = match moment {
            // These have a step only if some system is in their own phase.
            Moment::FightStart | Moment::FightEnd => self.has_phase(usual),
            _ => hearing.contains(&phase),
        };
        let what = || format!("answers `Moment::{moment:?}`, which belongs in `Phase::{usual:?}`");
        (!is_heard).then(|| (what(), "register that answer as a system of its own, in that phase"))
    }

    fn formulas(&self) -> Formulas {
        self.rulebook.programs.iter().map(|_| OnceLock::new()).collect()
    }

    /// A fighter of a template, its items, and the statuses that could lend it something.
    pub(super) fn contents(&self, template: &FighterTemplate) -> Vec<Contents> {
        let common = self.common_parts.iter().flat_map(|part| part.values.iter().cloned());
        let own = [Arc::new(Combatant) as _].into_iter().chain(common).chain(template.own.values());
        let mut all = vec![(Arc::clone(&template.own.holding), own.collect())];
        all.extend(template.items.iter().map(Self::item));
        all.extend(self.lenders.iter().map(|it| (Arc::clone(&it.holding), it.values().collect())));
        all
    }

    pub(super) fn item(item: &HolderTemplate) -> Contents {
        let marker = Arc::new(Item { name: item.name.clone() });
        (Arc::clone(&item.holding), item.values().chain([marker as _]).collect())
    }

    /// The kind of a fighter that has these holders.
    pub(super) fn kind(&self, setting: &Setting, sheet: &Arc<Sheet>, all: Vec<Contents>) -> Kind {
        let own = all.iter().take(1).flat_map(|own| &own.1);
        let aim =
            own.filter_map(|value| (&**value as &dyn Any).downcast_ref()).next_back().copied();
        let (mut states, mut provisions) = (Vec::new(), Vec::new());
        let holder =
            |(at, (holding, values)): (u16, Contents)| {
                provisions.extend(holding.provides.iter().cloned().map(|(stat, provision)| {
                    Provided { stat, holder: at, switch: holding.switch, provision }
                }));
                Holder::new(holding, &values, &self.types, &mut states)
            };
        let holders: Box<[Holder]> = (0..).zip(all).map(holder).collect();
        provisions.sort_by_key(|it| it.stat);
        provisions.dedup_by_key(|it| (it.stat, it.holder));

        let (mut hooks, mut interest) = (Vec::new(), Interest::default());
        let (mut always_awake, mut woken) = (0, BTreeMap::new());
        for stations in setting.stations.all.chunk_by(Station::is_with) {
            let Some(spec) = self.system_at(&stations[0]) else {
                hooks.push(Vec::new().into());
                continue;
            };
            for (before, station) in (0..).zip(stations) {
                let at_station = self.hooks(spec, (before, station), &holders, &mut interest);
                for hook in &at_station {
                    let bit = Stations::bit(hooks.len());
                    interest.stations |= bit;
                    match hook.switch.filter(|_| !station.cue.moments.has(Moments::UNFINISHED)) {
                        Some(switch) => *woken.entry(switch).or_default() |= bit,
                        None => always_awake |= bit,
                    }
                }
                hooks.push(at_station.into());
            }
        }
        let is_switched = |it: &Holder| it.switch.is_some() && !it.states.is_empty();
        Kind {
            sheet: Arc::clone(sheet),
            aim: aim.unwrap_or_default(),
            has_switched_states: holders.iter().any(is_switched),
            holders,
            states: states.into(),
            provided: provisions.iter().fold(0, |bits, it| bits | it.stat.bit()),
            provisions: provisions.into(),
            hooks: hooks.into(),
            interest,
            always_awake,
            woken: woken.into_iter().collect(),
            formulas: Arc::clone(&setting.formulas),
            consulted: 0.into(),
        }
    }

    /// One of a system's answers, for each holder that matches.
    fn hooks(
        &self,
        spec: &SystemSpec,
        (before, station): (u16, &Station),
        holders: &[Holder],
        interest: &mut Interest,
    ) -> Vec<Hook> {
        let hook = |(at, holder): (u16, &Holder)| {
            let is_needed = match spec.condition {
                Condition::Holder(needed) => holder.holding.capabilities.has(needed),
                _ => spec.is_needed,
            };
            (is_needed || self.is_reference).then_some(())?;
            let answer = (spec.hook)(before, holder, &self.sections)?;
            interest.watched |= if is_needed { station.watched() } else { 0 };
            let is_personal = station.cue.moments.has(Moments::TASK | Moments::ENTER);
            let is_plain = holder.switch.is_none() && !is_personal;
            Some(Hook { holder: at, switch: holder.switch, is_plain, answer })
        };
        let mut hooks: Vec<Hook> = (0..).zip(holders).filter_map(hook).collect();
        if station.cue.moments == Moments::CHOICE {
            hooks.sort_by_key(|hook| !holders[usize::from(hook.holder)].holding.offers_first);
        }
        hooks
    }
}
