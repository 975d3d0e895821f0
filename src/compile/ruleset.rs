//! Puts together the rules that some fighters need, and no others.

use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Demands, Linker, ReadOf};
use crate::base::Name;
use crate::engine::{
    Capabilities, Capability, Combatant, ComponentType, Condition, Derived, FighterTemplate, Gift,
    HolderTemplate, Item, Part, Reads, Rulebook, Ruleset, StatusId, SystemSpec,
};
use crate::formula::Stat;

/// A checked description of a fighter, with what it asks of those that it meets.
#[derive(Clone)]
pub(crate) struct Template {
    pub fighter: FighterTemplate,
    pub class: Option<Name>,
    /// What it lacks of what it stands for, in its author's words.
    pub incomplete: Option<Name>,
    /// The stats that it has, and the names that its holders provide.
    pub has: Vec<Stat>,
    pub demands: Demands,
}

impl Deref for Template {
    type Target = FighterTemplate;

    fn deref(&self) -> &FighterTemplate {
        &self.fighter
    }
}

/// What a scenario has in it.
#[derive(Default)]
struct Contents {
    /// By mechanic, and by status.
    mechanics: Vec<bool>,
    statuses: Vec<bool>,
    reads: Reads,
    capabilities: Capabilities,
    summons: bool,
    gifts: IndexSet<Gift>,
}

impl Contents {
    fn add(&mut self, demands: &Demands) {
        demands.statuses.iter().for_each(|(status, _)| self.statuses[status.index()] = true);
        self.gifts.extend(demands.gifts.iter().map(|given| given.0));
        self.reads = self.reads.or(demands.reads);
        self.capabilities.add_all(&demands.capabilities);
        self.summons |= !demands.summonses.is_empty();
    }
}

impl Linker {
    /// The rules for fights among `templates`, in a scenario that has `more` demands of its own.
    pub(crate) fn ruleset<'t>(
        &mut self,
        templates: impl IntoIterator<Item = &'t Template>,
        more: &Demands,
    ) -> Ruleset {
        let mut contents = self.contents(false);
        contents.add(more);
        for template in templates {
            template.mechanics().for_each(|mechanic| contents.mechanics[mechanic] = true);
            contents.add(&template.demands);
        }
        self.assemble(contents, false)
    }

    /// Has each mechanic look over those who begin the fight of an encounter.
    pub(crate) fn check_lineup(&mut self, fighters: &[(&Name, &HolderTemplate)], encounter: u32) {
        for check in self.rules.clone().awake().filter_map(|mechanic| mechanic.check.as_ref()) {
            check(fighters, encounter, self);
        }
    }

    /// The rules for fighters that are not known yet: every mechanic and every status.
    pub(crate) fn whole_ruleset(&mut self) -> Ruleset {
        let mut contents = self.contents(true);
        self.defined.values().flatten().for_each(|demands| contents.add(demands));
        contents.reads = Reads { turn: true, trigger: true, surroundings: true, ..contents.reads };
        contents.summons = true;
        contents.gifts.extend((0..self.gifts.len() as u32).map(Gift));
        self.assemble(contents, true)
    }

    /// Notes that a formula reads a stat of a fighter.
    pub(crate) fn see_read_of(&mut self, stat: Stat, name: &Name, fighter: &Template) {
        let is_it = |it: &&mut ReadOf| self.rulebook.stat(it.stat.as_str()) == Some(stat);
        match self.lints.read_of.as_mut().filter(is_it) {
            Some(read_of) if fighter.demands.evidence.has_watched => read_of.is_held = true,
            Some(read_of) => read_of.others.push((name.clone(), fighter.class.clone())),
            None => {}
        }
    }

    fn contents(&self, all: bool) -> Contents {
        let statuses = self.library.entries(StatusId::SECTION).count();
        Contents {
            mechanics: vec![all; self.rules.mechanics().len()],
            statuses: vec![all; statuses],
            ..Contents::default()
        }
    }

    fn assemble(&mut self, mut contents: Contents, is_whole: bool) -> Ruleset {
        // What is given may give more.
        let mut stocked = 0;
        while let Some(&gift) = contents.gifts.get_index(stocked) {
            contents.add(&self.given(gift));
            stocked += 1;
        }
        let in_play = |status: StatusId| contents.statuses[status.index()];
        let lenders =
            self.lenders.iter().filter(|lender| lender.holding.status.is_none_or(in_play));
        let lenders: Vec<_> = lenders.cloned().collect();
        for part in lenders.iter().flat_map(|lender| &lender.parts) {
            contents.mechanics[part.mechanic] = true;
        }

        let Contents { mechanics: mut used, mut capabilities, statuses, .. } = contents;
        let mut common_parts = Vec::new();
        for (mechanic, registration) in self.rules.mechanics().iter().enumerate() {
            let is_named =
                |section| is_whole || section == StatusId::SECTION && statuses.contains(&true);
            let default = registration.common.filter(|it| is_named(it.0)).map(|it| it.1);
            if !self.rules.is_awake(registration) {
                used[mechanic] = false;
            } else if default.is_some() || registration.build.is_none() {
                let values = registration.fresh.iter().copied().chain(default).map(|make| make());
                common_parts.push(Part { mechanic, values: values.collect() });
                used[mechanic] = true;
            }
            if used[mechanic] && registration.is_opaque() {
                Capability::ASSUMED.into_iter().for_each(|capability| capabilities.add(capability));
            }
        }
        if is_whole {
            capabilities = Capabilities::ALL;
        }

        let mut systems = Vec::new();
        let mut types = vec![ComponentType::fixed::<Combatant>(), ComponentType::fixed::<Item>()];
        for ((mechanic, registration), &is_used) in (0..).zip(self.rules.mechanics()).zip(&used) {
            let is_called_for = |condition| match condition {
                Condition::Always => true,
                Condition::Anyone(it) | Condition::Holder(it) => capabilities.has(it),
            };
            systems.extend(registration.systems.iter().map(|system| {
                let mut system: SystemSpec = system.clone();
                (system.mechanic, system.is_used, system.is_needed) =
                    (mechanic, is_used, is_used && is_called_for(system.condition));
                system
            }));
            types.extend(&registration.types);
        }
        let surroundings = contents.reads.surroundings || capabilities.has(Capability::LOOK_AROUND);
        Ruleset {
            rulebook: self.sealed_rulebook(),
            reads: Reads { surroundings, ..contents.reads },
            capabilities,
            systems,
            types,
            profiles: self.rules.awake().map(|it| it.profile.clone()).collect(),
            common_parts,
            lenders,
            summons: contents.summons,
            sections: self.sections.clone(),
            policies: self.rules.policies().iter().map(|policy| policy.1).collect(),
            spaces: self.spaces.clone(),
            is_reference: self.rules.is_reference(),
            forces_shortcuts: false,
        }
    }

    /// Says in the rulebook which names have their built-in sense, going by all that is loaded so far.
    pub(crate) fn settle_names(&mut self) {
        for (name, _) in Derived::BUILT_IN {
            if let Some(stat) = self.rulebook.stat(name) {
                let provided = self.rulebook.derivation(stat).filter(|how| !how.is_built_in());
                self.rulebook.derive(stat, provided.or(self.built_in(stat)));
            }
        }
    }

    /// All that has been compiled so far.
    pub(crate) fn sealed_rulebook(&mut self) -> Arc<Rulebook> {
        self.settle_names();
        let mut rulebook = self.rulebook.clone();
        rulebook.handed.extend(&self.kept);
        rulebook.seal();
        Arc::new(rulebook)
    }
}
