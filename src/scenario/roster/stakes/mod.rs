//! `[ending]` and `[goal]` in the fights of a roster.
//!
//! A scenario knows who is in its fight, and a roster does not. So each of these formulas is compiled
//! with [`badges`] for the names in it, and then [`sides`] makes of it a formula for either side that
//! looks for them. To all that follows, they are the endings and goals of two teams.

mod badges;
mod names;
mod sides;

use self::names::{BUILT_IN, EntrantNames, Written};
use self::sides::Side;
use super::Draft;
use crate::base::Name;
use crate::compile::Linker;
use crate::engine::Counter;
use crate::formula::{Expr, Stat};
use crate::input::document::Field;
use crate::scenario::{Caption, Given, Loader, Metrics};

/// What a roster's fights can end in, and what their sides play for.
#[derive(Clone)]
pub(crate) struct Stakes {
    /// The first two are wins for the sides, and the rest are draws.
    pub(super) outcomes: Vec<Name>,
    /// The outcome of each of the rulebook's endings.
    pub(super) endings: Vec<usize>,
    pub(super) metrics: Metrics,
    /// What every fighter must keep count of.
    pub counters: Vec<(Counter, Stat)>,
}

impl Stakes {
    /// Compiles them, and gives the entrants their badges.
    pub(super) fn read(loader: &Loader, linker: &mut Linker, draft: &mut Draft) -> Self {
        let mut stakes = Self {
            outcomes: ["first", "second", "nobody", "stalemate"].map(Name::from).into(),
            endings: Vec::new(),
            metrics: Metrics::default(),
            counters: Vec::new(),
        };
        let [endings, goals] = ["ending", "goal"].map(|key| {
            loader.fields(linker, key).filter(|it| !it.node.is_false()).collect::<Vec<_>>()
        });
        if draft.entrants.is_empty() || endings.is_empty() && goals.is_empty() {
            return stakes;
        }
        let mut names = EntrantNames::new(loader, draft);
        for ending in endings {
            stakes.add_ending(linker, &mut names, ending);
        }
        if !goals.is_empty() {
            let metrics: Vec<_> = loader.fields(linker, "metric").collect();
            stakes.add_goals(linker, &mut names, &goals, &metrics);
        }
        stakes.counters = names.counters();
        let badges = names.badges;
        badges.hand_out(draft);
        stakes
    }

    /// Whether there are none.
    pub(super) fn is_empty(&self) -> bool {
        self.endings.is_empty() && self.metrics.goals.is_empty()
    }

    /// An ending is a win for the side that has an entrant or a team of its name. If neither side has
    /// one, or both win at once, it is a draw.
    fn add_ending(&mut self, linker: &mut Linker, names: &mut EntrantNames, ending: &Field) {
        let draw = self.outcomes.len();
        self.outcomes.push(ending.name.clone());
        let condition = names.compile(linker, &ending.node, None);
        let Some(name) = names.badge(linker, &ending.name, &ending.span) else { return };
        let [first, second] = Side::BOTH.map(|side| side.has(names.badges.stat(name)));
        let neither = Expr::Not(Expr::Any([first.clone(), second.clone()].into()).into());
        let [for_first, for_second] = Side::BOTH.map(|side| {
            let holds = side.read(linker, names, &condition, &mut Vec::new());
            Expr::All([sides::all_present(names, &condition), holds].into())
        });
        let both = [first.clone(), second.clone(), for_first.clone(), for_second.clone()];
        let cases = [
            (draw, Expr::All([neither, for_first.clone()].into())),
            (draw, Expr::All(both.into())),
            (0, Expr::All([first, for_first].into())),
            (1, Expr::All([second, for_second].into())),
        ];
        let is_anyones = names.badges.is_worn(name);
        for (outcome, holds) in cases.into_iter().take(if is_anyones { 4 } else { 1 }) {
            let formula = condition.formula(linker, holds);
            linker.rulebook.endings.push((ending.name.clone(), formula));
            self.endings.push(outcome);
        }
    }

    /// A side plays for the first goal that has its name and is about those present, or else to win.
    fn add_goals(
        &mut self,
        linker: &mut Linker,
        names: &mut EntrantNames,
        goals: &[&Field],
        metrics: &[&Field],
    ) {
        let known: Vec<Name> = metrics.iter().map(|metric| metric.name.clone()).collect();
        let mut named = Vec::new();
        for goal in goals {
            let written = names.compile(linker, &goal.node, Some((&self.outcomes, &known)));
            named.extend(names.entrant(linker, goal).map(|name| (name, written)));
        }
        let wanted = names.metrics(linker, metrics, &self.outcomes, &mut named);

        let mut given = Vec::new();
        self.metrics.builtin = BUILT_IN.len();
        self.metrics.names = BUILT_IN.map(Name::from).into();
        for (name, metric) in known.iter().zip(&wanted) {
            for side in Side::BOTH {
                let formula = metric.as_ref().map(|metric| {
                    let value = side.read(linker, names, metric, &mut given);
                    let present = sides::all_present(names, metric);
                    metric.formula(linker, Expr::If([present, value, Expr::Number(0.0)].into()))
                });
                self.metrics.names.push(name.clone());
                self.metrics.formulas.push(formula.unwrap_or_default());
            }
        }
        self.metrics.bounds.resize(self.metrics.names.len(), None);

        let Some((_, first)) = named.first() else { return };
        for side in Side::BOTH {
            let win = Expr::Variable(sides::give(&mut given, Given::Outcome(side.index())));
            let mut cases = Vec::new();
            for (name, goal) in &named {
                let applies = [side.has(names.badges.stat(*name)), sides::all_present(names, goal)];
                cases.push((Expr::All(applies.into()), side.read(linker, names, goal, &mut given)));
            }
            let goal = first.formula(linker, sides::first_of(cases, win));
            self.metrics.goals.push((side.index() as u32, goal));
        }
        self.metrics.given = given;
    }
}

impl EntrantNames<'_> {
    /// Compiles those of the `metrics` that `goals` read, however indirectly. A goal is then about
    /// all whom its metrics are about.
    fn metrics(
        &mut self,
        linker: &mut Linker,
        metrics: &[&Field],
        outcomes: &[Name],
        goals: &mut [(usize, Written)],
    ) -> Vec<Option<Written>> {
        let known: Vec<Name> = metrics.iter().map(|metric| metric.name.clone()).collect();
        let mut wanted: Vec<Option<Written>> = metrics.iter().map(|_| None).collect();
        // Each reads only those before it.
        for (at, metric) in metrics.iter().enumerate().rev() {
            let readers = goals.iter_mut().map(|goal| &mut goal.1);
            let readers: Vec<_> = readers.filter(|goal| goal.metrics.contains(&at)).collect();
            if !readers.is_empty()
                && let Some((_, node)) = Caption::read(linker, &metric.node)
            {
                Caption::check_readable(linker, metric);
                let written = self.compile(linker, node, Some((outcomes, &known[..at])));
                for goal in readers {
                    goal.about.extend(&written.about);
                    goal.metrics.extend(&written.metrics);
                }
                wanted[at] = Some(written);
            }
        }
        wanted
    }
}
