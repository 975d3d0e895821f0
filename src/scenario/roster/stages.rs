//! A roster's fights, as scenarios of two sides. They have no characters: whoever runs one seats the entrants.

use std::sync::{Arc, OnceLock};

use super::Roster;
use crate::base::Name;
use crate::compile::Template;
use crate::engine::{Format, Ruleset, Seat, Team};
use crate::narration::Voice;
use crate::scenario::{Actor, Plan, Scenario};

/// Those that have been asked for.
#[derive(Default)]
pub(super) struct Stages {
    ring: OnceLock<Scenario>,
    /// By the mould in the first corner, and then by that in the second.
    duels: ByMould<ByMould<OnceLock<Box<Scenario>>>>,
}

type ByMould<T> = OnceLock<Box<[T]>>;

impl Roster {
    /// A duel that has a template for each mould, any of which can be put in either corner.
    pub(crate) fn ring(&self) -> &Scenario {
        self.stages.ring.get_or_init(|| {
            let templates = self.moulds.iter().map(|mould| mould.template.clone()).collect();
            let corners = (0..2).filter(|_| !self.moulds.is_empty());
            let cast = corners.map(|team| Actor::new(Name::default(), 0, team)).collect();
            self.stage(templates, cast, Format { notes_reads: true, ..self.format })
        })
    }

    /// A duel between two moulds, for those who plan in it. It has the seats that the ring has.
    pub(crate) fn duel(&self, moulds: [u32; 2]) -> &Scenario {
        let row = self.entry(&self.stages.duels, moulds[0]);
        self.entry(row, moulds[1]).get_or_init(|| {
            let templates = moulds.map(|mould| self.moulds[mould as usize].template.clone());
            let cast = (0..2).map(|corner| Actor::new(Name::default(), corner, corner as u32));
            Box::new(self.stage(templates.into(), cast.collect(), self.format))
        })
    }

    fn entry<'t, T: Default>(&self, table: &'t ByMould<T>, mould: u32) -> &'t T {
        &table.get_or_init(|| self.moulds.iter().map(|_| T::default()).collect())[mould as usize]
    }

    /// A battle whose sides each have `copies` seats in a row for every entrant.
    pub(crate) fn battle(&self, copies: usize) -> Scenario {
        let side = |team| {
            let seats = (0..self.len()).flat_map(|entrant| std::iter::repeat_n(entrant, copies));
            seats.map(move |at| Actor::new(self.name(at), self.entrants[at] as usize, team))
        };
        let templates = (0..self.kinds() as u32).map(|kind| self.template(kind)).collect();
        let format = Format { voice: Voice::Battle, ..self.format };
        self.stage(templates, side(0).chain(side(1)).collect(), format)
    }

    /// The same entrants, with a change in how their rules are run.
    pub(crate) fn with_ruleset(&self, change: impl FnOnce(&mut Ruleset)) -> Self {
        let mut roster = Self { stages: Arc::default(), ..self.clone() };
        change(&mut roster.ruleset);
        roster
    }

    /// Adds to the `cast` the seats for whatever any entrant can summon, on either side.
    fn stage(
        &self,
        mut templates: Vec<Template>,
        mut cast: Vec<Actor>,
        mut format: Format,
    ) -> Scenario {
        let (seats, stakes) = (cast.len(), &self.stakes);
        let everyone =
            (0..2).flat_map(|team| self.moulds.iter().map(move |it| (team, &it.template)));
        let reserves = self.summonses.reserves(everyone, |_| seats as u32 / 2, seats, &format);
        for reserve in &reserves {
            let actor = Actor::new(reserve.name.clone(), templates.len(), reserve.team);
            cast.extend(std::iter::repeat_n(actor, reserve.seats.len()));
            templates.push(self.summonses.get(reserve.class).1.clone());
        }
        format.pace.summons = !reserves.is_empty();

        let mut ruleset = self.ruleset.clone();
        if !stakes.is_empty() {
            let mut sides = [0, 1].map(|_| Team { members: Vec::new(), visitors: Vec::new() });
            for (seat, actor) in (0..).map(Seat).zip(&mut cast) {
                (actor.is_watched, actor.counters) = (true, stakes.counters.clone());
                sides[actor.team as usize].visitors.push(seat);
            }
            Arc::make_mut(&mut ruleset.rulebook).teams = sides.into();
        }
        Scenario {
            title: Name::default(),
            plan: Plan::Battle { encounters: Vec::new(), recruits: 0 },
            format,
            ruleset,
            templates,
            cast,
            characters: 0,
            reserves,
            outcomes: stakes.outcomes.clone(),
            sides: 2,
            endings: stakes.endings.clone(),
            metrics: stakes.metrics.clone(),
            expectations: Vec::new(),
            fingerprint: 0,
            strategy: Default::default(),
            playbook: Default::default(),
            played: Default::default(),
            warnings: Vec::new(),
        }
    }

    /// A kind's mould, with its blanks filled in.
    fn template(&self, kind: u32) -> Template {
        let (mould, values) = self.kind(kind);
        let (mut template, blanks) =
            (self.moulds[mould].template.clone(), &self.moulds[mould].blanks);
        let stats = &mut Arc::make_mut(&mut template.fighter.sheet).stats;
        blanks.iter().zip(values).for_each(|(&stat, value)| stats.set(stat, value));
        template
    }
}
