//! All that a world needs in order to run some templates' fights, and the schedule made from it.

use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;

use super::bouts::{Bouts, Common};
use super::chores::{self, Chore, Chores, ENGINE_BIT, Turn};
use super::phase::{Combat, Phase};
use super::rule::Post;
use super::spec::{Condition, SystemSpec};
use super::state::StateType;
use super::template::{HolderTemplate, Interests, Part};
use super::{host, items};
use crate::engine::bout::{Interest, Moments};
use crate::engine::capability::{Capabilities, Capability};
use crate::engine::fight::{Caller, CustomPolicy, Setting};
use crate::engine::fighter::MechanicId;
use crate::engine::rulebook::{Reads, Rulebook};
use crate::engine::shortcuts::{Activity, Asked, skipped_while_idle};
use crate::error::{Diagnostic, Result};

/// Puts a section's definitions in a world.
pub(crate) type Installer = Arc<dyn Fn(&mut World) + Send + Sync>;

/// Who drives the bouts of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    /// The engine has the world to itself.
    Headless,
    /// An app's own systems read and change fighters.
    Host,
}

/// Compiled rules, which can be installed in any number of worlds.
#[derive(Clone)]
pub(crate) struct Ruleset {
    pub rulebook: Arc<Rulebook>,
    pub reads: Reads,
    /// What anything in the scenario is able to do.
    pub capabilities: Capabilities,
    pub systems: Vec<SystemSpec>,
    pub states: Vec<StateType>,
    /// Parts that every fighter gets, such as the means to bear a status.
    pub common_parts: Vec<Part>,
    /// The holders that every fighter gets, switched off: statuses that lend keys.
    pub lenders: Vec<HolderTemplate>,
    /// Whether anyone can be summoned.
    pub summons: bool,
    pub definitions: Vec<Installer>,
    pub policies: Vec<CustomPolicy>,
    /// Whether it is the reference mode, which takes no shortcut.
    pub is_reference: bool,
    /// Whether steps, runs and stalemates are remembered even where that does not pay, to check them.
    pub always_remembers: bool,
}

/// What came of installing a ruleset.
pub(crate) struct Installed {
    pub schedule: Schedule,
    /// Whether a system has a plain `Query`, and so must have only one bout to see.
    pub sees_all: bool,
}

/// A place in the schedule.
enum Entry {
    Chore(Chore),
    System(ScheduleConfigs<ScheduleSystem>),
}

impl Ruleset {
    /// Prepares `world`, and makes a schedule for it.
    pub fn install(&self, world: &mut World, driver: Driver) -> Result<Installed> {
        self.definitions.iter().for_each(|install| install(world));
        let activity = Activity::default();
        let setting = self.setting(driver);
        let (tallies, width, slices_from) = (Vec::new(), usize::MAX, usize::MAX);
        world.insert_resource(Common {
            setting,
            tallies,
            activity: activity.clone(),
            width,
            slices_from,
        });

        let states: Vec<ComponentId> =
            self.states.iter().map(|state| (state.register)(world)).collect();
        let restarts = self.summons || !self.lenders.is_empty();
        let resets: Vec<_> =
            self.states.iter().filter(|_| restarts).map(|state| (state.reset)()).collect();
        // A system's number is in saved decisions, so it must not depend on which others run.
        let specs =
            (0..).zip(resets.iter().chain(&self.systems)).filter(|(_, spec)| self.runs(spec));
        let (mut interests, mut rules, mut sees_all) =
            (Interests::new(self.is_reference), Vec::new(), false);
        let mut heard = Moments::NONE;
        for (place, (number, spec)) in specs.clone().enumerate() {
            let signature = (spec.signature)(world);
            if let Some((what, remedy)) = signature.fault(world, &states) {
                let problem =
                    format!("a system of `{}` in `Phase::{:?}` {what}", spec.key, spec.phase);
                return Err(Diagnostic::error(problem).hint(remedy).into());
            }
            sees_all |= signature.has_plain_query;
            let is_last = specs.clone().skip(place + 1).all(|(_, later)| later.phase != spec.phase);
            let post = Post {
                has_state: signature.has_any(&states),
                ..post(number, place, spec, is_last)
            };
            let watched = if spec.is_needed { spec.phase.watched() } else { 0 };
            interests.add(
                signature.required(),
                spec.condition,
                Interest { systems: post.bit, watched },
            );

            // What a system with a plain query asks about may depend on what it finds.
            let asked =
                if signature.has_plain_query { Asked::default() } else { post.asked.clone() };
            let mut system =
                (spec.make)((!self.is_reference).then(|| (activity.clone(), asked, post.bit)));
            let asked = post.asked.clone();
            world.insert_resource(post);
            system.initialize(world);
            if driver == Driver::Headless && !(self.is_reference || sees_all) {
                // With no bout yet, all that it can do is to ask.
                activity.begin(Moments::NONE, u64::MAX);
                heard.add(system.run((), world).map_or(Moments::ALL, |()| asked.get()));
            } else {
                heard = Moments::ALL;
            }
            rules.push((spec.phase, system));
        }
        world.remove_resource::<Post>();
        if driver == Driver::Headless && !self.is_reference {
            world.resource_mut::<Common>().setting.heard = heard;
        }
        world.insert_resource(interests);
        Ok(Installed { schedule: self.schedule(rules, driver, &activity), sees_all })
    }

    fn runs(&self, spec: &SystemSpec) -> bool {
        spec.is_needed || spec.is_used && self.is_reference
    }

    fn has_phase(&self, phase: Phase) -> bool {
        self.systems.iter().any(|spec| self.runs(spec) && spec.phase == phase)
    }

    fn setting(&self, driver: Driver) -> Setting {
        Setting {
            rulebook: self.rulebook_in_use(),
            reads: Reads {
                surroundings: self.reads.surroundings || self.is_reference,
                ..self.reads
            },
            policies: self.policies.clone(),
            heard: Moments::ALL,
            is_remembered: false,
            is_foreseeable: driver == Driver::Headless
                && !self.is_reference
                && !self.capabilities.has(Capability::LOOK_AROUND),
            opens_apart: driver == Driver::Host || self.has_phase(Phase::Open),
            closes_apart: driver == Driver::Host || self.has_phase(Phase::Close),
            has_openers: self.has_phase(Phase::Open),
            has_closers: self.has_phase(Phase::Close),
        }
    }

    /// Adds a capability that a driver brings, and the systems that wait for it.
    pub fn enable(&mut self, capability: Capability) {
        self.capabilities.add(capability);
        let waits = |spec: &&mut SystemSpec| matches!(spec.condition, Condition::Anyone(needed) if needed == capability);
        self.systems.iter_mut().filter(waits).for_each(|spec| spec.is_needed = spec.is_used);
    }

    /// Passes on what has been compiled since it was installed.
    pub fn update(&self, world: &mut World) {
        world.resource_mut::<Common>().setting.rulebook = self.rulebook_in_use();
    }

    fn rulebook_in_use(&self) -> Arc<Rulebook> {
        if self.is_reference {
            self.rulebook.without_shortcuts().into()
        } else {
            Arc::clone(&self.rulebook)
        }
    }

    fn needs(&self, chore: Chore) -> bool {
        match chore {
            Chore::OpenChoice | Chore::CloseChoice => self.capabilities.has(Capability::CHOOSE),
            Chore::JudgeBlow => self.has_phase(Phase::Brace),
            Chore::AwaitParries => self.has_phase(Phase::Parry),
            _ => true,
        }
    }

    /// The engine's chores with `rules` among them, all in one total order.
    fn schedule(
        &self,
        rules: Vec<(Phase, ScheduleSystem)>,
        driver: Driver,
        activity: &Activity,
    ) -> Schedule {
        let chores = |turn| {
            let all = Chore::ALL.into_iter().filter(move |one| one.2 == turn && self.needs(one.0));
            all.map(|(chore, phase, ..)| (phase, Entry::Chore(chore)))
        };
        let rules =
            rules.into_iter().map(|(phase, system)| (phase, Entry::System(system.into_configs())));
        let mut entries = vec![(Phase::Begin, Entry::System(chores::begin.into_configs()))];
        entries.extend(chores(Turn::First).chain(rules).chain(chores(Turn::Last)));
        if driver == Driver::Host {
            let first = (items::admit_items, host::read_fighters, host::notice_changes).chain();
            entries.insert(0, (Phase::Begin, Entry::System(first)));
            entries.extend(Phase::IN_ORDER.map(|phase| match phase {
                Phase::Judge => {
                    (phase, Entry::System((items::note_grants, host::write_fighters).chain()))
                }
                _ => (phase, Entry::System(host::reconcile_parties.into_configs())),
            }));
        }
        entries.sort_by_key(|(phase, _)| phase.rank());

        let (mut systems, mut entries) = (Vec::new(), entries.into_iter().peekable());
        while let Some((phase, entry)) = entries.next() {
            let system = match entry {
                Entry::System(system) => system,
                Entry::Chore(first) => {
                    let mut chores = Chores::default();
                    chores.add(first);
                    while let Some((_, Entry::Chore(next))) =
                        entries.next_if(|next| matches!(next.1, Entry::Chore(_)))
                    {
                        chores.add(next);
                    }
                    self.perform(chores, activity).into_configs()
                }
            };
            systems.push(system.in_set(phase));
        }

        let mut schedule = Schedule::new(Combat);
        schedule.set_executor(SingleThreadedExecutor::new());
        for pair in Phase::IN_ORDER.windows(2) {
            schedule.configure_sets(pair[0].before(pair[1]));
        }
        if let Some(chain) = systems.into_iter().reduce(|earlier, later| (earlier, later).chain()) {
            schedule.add_systems(chain);
        }
        schedule
    }

    fn perform(&self, chores: Chores, activity: &Activity) -> ScheduleSystem {
        let asked = Asked::default();
        asked.add(if self.is_reference { Moments::NONE } else { chores.moments });
        let system = IntoSystem::into_system(move |mut bouts: Bouts| chores.perform(&mut bouts));
        skipped_while_idle(system, activity.clone(), asked, ENGINE_BIT)
    }
}

fn post(number: u16, place: usize, spec: &SystemSpec, is_last: bool) -> Post {
    let is_before = |phase: Phase| spec.phase.rank() < phase.rank();
    let caller = Caller {
        mechanic: MechanicId(spec.mechanic),
        key: spec.key,
        system: number,
        can_swing: is_before(Phase::Damage),
        can_change_damage: is_before(Phase::Damage),
        can_inflict: is_before(Phase::Effect),
        is_last,
    };
    Post {
        caller,
        phase: spec.phase,
        bit: 1 << (place as u32 % ENGINE_BIT.trailing_zeros()),
        has_state: true,
        asked: Asked::default(),
    }
}
