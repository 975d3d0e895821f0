//! How a run stands, as a row of numbers: whatever can change in the scenario, and nothing else.
//!
//! The engine's own state is listed here. That of mechanics comes from their profiles.

use std::sync::Arc;

use indexmap::IndexSet;

use super::distinct;
use super::survey::Survey;
use crate::base::fold;
use crate::engine::{
    Arena, Bout, Derived, Gauge, Member, Potency, Provision, Seat, StateCell, Subject, TurnOrder,
};
use crate::formula::Stat;
use crate::scenario::{Plan, Scenario};

pub(super) struct Layout {
    pub names: Vec<String>,
    /// The row starts with these.
    times: Vec<fn(&Bout) -> f64>,
    fighters: Vec<Fighter>,
    /// How many of the first seats keep their state between fights.
    characters: usize,
}

/// One seat's part of the row.
struct Fighter {
    start: usize,
    facts: Vec<Fact>,
    /// Where its place in the round's order goes, if that can vary.
    order: Option<usize>,
}

enum Fact {
    Present,
    Deciding,
    Health,
    MaxHealth,
    Hidden,
    Benched,
    Stat(Stat),
    /// The turns that it has begun in this fight.
    Turn,
    /// What the turn order keeps for it.
    Initiative,
    /// Its health as simultaneous turns began, with which it acts even if it has fallen since.
    Outset,
    /// How many cards of one value are left in a deck.
    Cards(Stat, Arc<[f64]>, f64),
    /// A mechanic's number about the holder at this place, which is 0 while a switch is off.
    Gauge(u16, Option<Stat>, Gauge),
}

impl Layout {
    pub fn new(survey: &Survey, played: &[Seat]) -> Self {
        let scenario = survey.scenario;
        let (mut names, times): (Vec<_>, _) =
            times(scenario).map(|(name, read)| (name.to_owned(), read)).unzip();
        let has_order = match scenario.format.pace.order {
            TurnOrder::Initiative
            | TurnOrder::InitiativeEachRound
            | TurnOrder::Teams
            | TurnOrder::Declared => true,
            TurnOrder::Listed | TurnOrder::Simultaneous => scenario.ruleset.summons,
            TurnOrder::Random | TurnOrder::Speed => false,
        };
        let (usage, mut fighters) = (Usage::of(scenario), Vec::new());
        let seat_names = distinct(scenario.cast.iter().map(|actor| actor.name.to_string()));
        for (seat, who) in survey.seats().zip(seat_names) {
            let mut facts = standing(scenario, seat, played.binary_search(&seat).is_ok());
            facts.extend(stats(scenario, seat, &usage));
            for (at, holder) in survey.holders(seat) {
                facts.extend(held(scenario, at, holder));
            }
            if scenario.cast[seat.index()].team != scenario.cast[played[0].index()].team {
                facts.retain(|(_, fact)| !matches!(fact, Fact::Gauge(.., Gauge::Secret(_))));
            }
            let start = names.len();
            names.extend(facts.iter().map(|(name, _)| format!("{who}.{name}")));
            let order = has_order.then_some(names.len());
            names.extend(order.map(|_| format!("{who}.order")));
            fighters.push(Fighter {
                start,
                facts: facts.into_iter().map(|it| it.1).collect(),
                order,
            });
        }
        Self { names: distinct(names), times, fighters, characters: scenario.characters }
    }

    pub fn observe(&self, arena: &Arena, row: &mut [f32]) {
        let bout = arena.seen();
        row.fill(0.0);
        row.iter_mut().zip(&self.times).for_each(|(cell, read)| *cell = read(bout) as f32);

        // Any other seat still has what an earlier fight left there.
        let visitors = bout.position.lineup.iter().map(|seat| seat.index());
        let seats = (0..self.characters).chain(visitors.filter(|&seat| seat >= self.characters));
        let decider = bout.position.decision().filter(|_| bout.is_waiting()).map(|it| it.0);
        for seat in seats {
            let (fighter, member) = (&self.fighters[seat], &bout.members[seat]);
            let (_, states) = arena.parts(member);
            for (cell, fact) in row.iter_mut().skip(fighter.start).zip(&fighter.facts) {
                *cell = fact.read(bout, member, states, decider) as f32;
            }
        }
        for (place, seat) in bout.position.clock.queue().0.iter().enumerate() {
            // Where turns go at random, a summons adds a turn that is nobody's.
            let order = self.fighters.get(seat.index()).and_then(|fighter| fighter.order);
            if let Some(cell) = order.and_then(|at| row.get_mut(at)) {
                *cell = (place + 1) as f32;
            }
        }
    }
}

impl Fact {
    #[inline]
    fn read(
        &self,
        bout: &Bout,
        member: &Member,
        states: &[StateCell],
        decider: Option<Seat>,
    ) -> f64 {
        let (seat, clock) = (member.seat, &bout.position.clock);
        match self {
            Self::Present => bout.is_in_lineup(seat).into(),
            Self::Deciding => (decider == Some(seat)).into(),
            Self::Health => member.health.current().get(),
            Self::MaxHealth => member.health.max().get(),
            Self::Hidden => member.hidden.into(),
            Self::Benched => bout.position.is_benched(seat).into(),
            Self::Stat(stat) => bout.stat(member, *stat),
            Self::Turn => clock.turns_of(seat).into(),
            Self::Initiative => clock.number_of(seat),
            Self::Outset => clock.outset(seat).map_or(0.0, |outset| outset.health.get()),
            Self::Cards(deck, cards, value) => {
                let drawn =
                    member.marks.drawn_from(*deck).filter(|&at| cards.get(at) == Some(value));
                (cards.iter().filter(|&card| card == value).count() - drawn.count()) as f64
            }
            Self::Gauge(_, Some(switch), _) if bout.stat(member, *switch) <= 0.0 => 0.0,
            Self::Gauge(.., Gauge::State(at, read)) => read(&**states[*at].borrow()),
            Self::Gauge(.., Gauge::Stat(stat) | Gauge::Secret(stat)) => bout.stat(member, *stat),
            Self::Gauge(.., Gauge::Flag(flag)) => member.marks.has_flag(*flag).into(),
            Self::Gauge(holder, _, Gauge::Potency) => {
                match bout.position.weakened.iter().find(|it| (it.0, it.1) == (seat, *holder)) {
                    None | Some((.., Potency::Full)) => 1.0,
                    Some((.., Potency::Half)) => 0.5,
                    Some((.., Potency::Absent)) => 0.0,
                }
            }
        }
    }
}

fn has_several_fights(scenario: &Scenario) -> bool {
    matches!(&scenario.plan, Plan::Duel { duels } if duels.len() > 1)
        || scenario.encounters().len() > 1
}

type Dial = fn(&Bout) -> f64;

/// How far the run has come.
fn times(scenario: &Scenario) -> impl Iterator<Item = (&'static str, Dial)> {
    let (totals, order) = (scenario.ruleset.reads.totals, scenario.format.pace.order);
    let all: [(bool, &str, Dial); _] = [
        (true, "round", |bout| bout.position.clock.round.into()),
        (order == TurnOrder::Random, "round.turns", |bout| bout.position.clock.queue().1 as f64),
        (has_several_fights(scenario), "encounter", |bout| bout.position.clock.encounter.into()),
        (totals, "rounds", |bout| bout.position.clock.rounds as f64),
        (totals, "turns", |bout| bout.position.clock.turns as f64),
    ];
    all.into_iter().filter(|one| one.0).map(|(_, name, read)| (name, read))
}

/// What the engine itself keeps of a fighter.
fn standing(scenario: &Scenario, seat: Seat, is_played: bool) -> Vec<(String, Fact)> {
    let (template, pace) = (scenario.cast[seat.index()].template, scenario.format.pace);
    let is_sure_to_come = match scenario.plan {
        Plan::Duel { ref duels } => duels.iter().all(|duel| duel.contains(&seat)),
        _ => seat.index() < scenario.characters,
    };
    let keeps_initiative =
        pace.order == TurnOrder::Speed || pace.order == TurnOrder::Initiative && pace.summons;
    let all = [
        (!is_sure_to_come, "present", Fact::Present),
        (is_played, "deciding", Fact::Deciding),
        (true, "health", Fact::Health),
        (true, "max_health", Fact::MaxHealth),
        (scenario.templates[template].sheet.hidden, "hidden", Fact::Hidden),
        (scenario.format.active.is_some(), "benched", Fact::Benched),
        (scenario.ruleset.reads.turn, "turn", Fact::Turn),
        (keeps_initiative, "initiative", Fact::Initiative),
        (pace.order == TurnOrder::Simultaneous, "outset", Fact::Outset),
    ];
    all.into_iter().filter(|one| one.0).map(|(_, name, fact)| (name.into(), fact)).collect()
}

/// What the rules of a scenario's fighters do with stats.
struct Usage {
    changed: IndexSet<Stat>,
    /// Those that are only ever read of whoever has them, or the scenario would not have loaded.
    required: IndexSet<Stat>,
}

impl Usage {
    fn of(scenario: &Scenario) -> Self {
        let demands = || scenario.templates.iter().map(|template| &template.demands);
        let needs = |is_loose| -> IndexSet<Stat> {
            let all = demands().flat_map(|it| &it.needs);
            all.filter(|need| need.is_loose == is_loose).map(|need| need.stat).collect()
        };
        let changed = demands().flat_map(|it| &it.handed).copied().collect();
        Self { changed, required: &needs(false) - &needs(true) }
    }
}

/// A fighter's stats that are worked out as it enters, or that something can change.
fn stats(scenario: &Scenario, seat: Seat, usage: &Usage) -> Vec<(String, Fact)> {
    let (actor, book) = (&scenario.cast[seat.index()], &scenario.ruleset.rulebook);
    let template = &scenario.templates[actor.template];
    let varies = |stat: Stat, name: &str| {
        let is_rolled =
            template.sheet.grants.iter().any(|it| it.stat == stat && it.formula.number().is_none());
        let is_its_own = template.has.contains(&stat) || !usage.required.contains(&stat);
        // A name with a dot is a copy of some mechanic's state, or the engine's own.
        let is_plain =
            !name.contains('.') && book.derivation(stat).is_none_or(|how| how == Derived::Sum);
        is_rolled || is_plain && is_its_own && usage.changed.contains(&stat)
    };
    let all = (0..).map(Stat).zip(&book.stats);
    let varying = all.filter(|(stat, name)| varies(*stat, name.as_str())).map(|it| it.0);
    let fact = |stat| (book.stat_name(stat).to_string().replace("#count.", ""), Fact::Stat(stat));
    varying.chain(actor.counters.iter().map(|counter| counter.1)).map(fact).collect()
}

/// The decks and the mechanics' states of a fighter itself, or of one of its items or statuses.
fn held(scenario: &Scenario, at: u16, subject: Subject) -> Vec<(String, Fact)> {
    let (book, holding) = (subject.rulebook, &subject.holder.holding);
    let gauges = scenario.ruleset.profiles.iter().flat_map(|profile| profile.gauges(subject));
    let mut facts: Vec<_> =
        gauges.map(|(name, gauge)| (name, Fact::Gauge(at, holding.switch, gauge))).collect();
    let given = holding.switch.filter(|_| holding.is_gift);
    facts.extend(given.map(|switch| ("given".into(), Fact::Stat(switch))));
    for (deck, provision) in &holding.provides {
        let Provision::Deck(cards) = provision else { continue };
        let name = book.stat_name(*deck).to_string().replacen('#', "", 1);
        for value in cards.iter().map(|card| card.to_bits()).collect::<IndexSet<_>>() {
            let value = f64::from_bits(value);
            facts.push((format!("{name}.{value}"), Fact::Cards(*deck, Arc::clone(cards), value)));
        }
    }
    if let Some(holder) = holding.name.map(|name| book.label(name)) {
        // What a status's keys read of whoever applied it is kept among the bearer's stats.
        let kept = format!("#source.{}.", fold(holder.as_str()));
        for (stat, name) in (0..).map(Stat).zip(&book.stats).filter(|_| holding.switch.is_some()) {
            let name = name.as_str().strip_prefix(&kept);
            facts.extend(name.map(|name| (format!("source.{name}"), Fact::Stat(stat))));
        }
        facts.iter_mut().for_each(|(name, _)| *name = format!("{holder}.{name}"));
    }
    facts
}
