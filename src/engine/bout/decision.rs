//! What rules offer on a turn, and the decision among those offers.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::blow::{Attack, Means};
use super::task::BoxedTask;
use crate::base::Name;
use crate::engine::fighter::{Aim, Policy};
use crate::engine::rulebook::{Formula, Label, Nature};
use crate::engine::seat::{Seat, Seats, gather};

/// Something that a fighter could do, and to whom.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offer {
    pub(crate) means: Means,
    pub(crate) nature: Nature,
    pub(crate) among: Among,
    /// The circle that it had, before any of its candidates were ruled out.
    pub(crate) circle: Option<Circle>,
    pub(crate) is_aside: bool,
    is_at_hand: bool,
    pub(crate) takes_the_fallen: bool,
    pub(crate) outlasts_cancelling: bool,
    pub(crate) place: Option<u32>,
    leads_to: Option<Nature>,
    pub(crate) targets: Option<u64>,
    pub(crate) aim: Option<Aim>,
    pub(crate) prefer: Formula,
    pub(crate) weight: Formula,
    pub(crate) priority: Formula,
}

/// The candidates.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Among {
    /// It has no target.
    Nobody,
    /// Every standing enemy, or the provoker in a retaliation.
    Enemies,
    /// Those of a circle, who are not listed until they must be.
    Circle(Circle),
    /// These, and whether they are friends, of whom a fighter's habit is to pick the weakest.
    These(Seats, bool),
}

/// Those around a fighter. Among allies, its habit is to pick the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Circle {
    /// Itself, standing or not.
    Own,
    /// Those of its team who stand, itself included.
    Allies,
    /// The same, but for itself.
    OtherAllies,
    /// The others of its team, who do not stand.
    FallenAllies,
    /// All who stand.
    Everyone,
    /// Those of its team who wait on the bench.
    Bench,
}

impl Among {
    #[inline]
    pub(crate) fn are_friends(&self) -> bool {
        match *self {
            Self::Circle(circle) => {
                !matches!(circle, Circle::Own | Circle::Everyone | Circle::Bench)
            }
            Self::These(_, are_friends) => are_friends,
            _ => false,
        }
    }
}

impl Offer {
    /// An attack on any one enemy.
    #[inline]
    pub fn attack(attack: Attack) -> Self {
        let (means, among, one) = (attack.means, Among::Enemies, Formula::ONE);
        Self {
            means,
            nature: attack.nature,
            among,
            circle: None,
            is_aside: false,
            is_at_hand: false,
            takes_the_fallen: false,
            outlasts_cancelling: false,
            place: None,
            leads_to: None,
            targets: Some(1),
            aim: None,
            prefer: one,
            weight: one,
            priority: Formula::constant(0.0),
        }
    }

    /// Whether it is on whichever one enemy the fighter aims at.
    #[inline]
    pub(crate) fn is_plain_attack(&self) -> bool {
        matches!((&self.among, self.aim, self.targets), (Among::Enemies, None, Some(1)))
    }

    /// Whether its target is a policy's to choose.
    pub(crate) fn has_open_target(&self) -> bool {
        self.among != Among::Nobody && self.aim.is_none() && self.targets == Some(1)
    }

    /// Something that has no target, such as defending.
    pub fn named(name: &'static str) -> Self {
        Self { among: Among::Nobody, ..Self::attack(Attack::new(name, "")) }
    }

    /// The same, under a name from a file.
    pub fn labelled(name: Label) -> Self {
        Self { among: Among::Nobody, ..Self::attack(Attack::action(name, 0)) }
    }

    /// Gives it for candidates whoever is in a circle when it is offered.
    pub fn within(self, circle: Circle) -> Self {
        Self { among: Among::Circle(circle), circle: Some(circle), ..self }
    }

    /// Makes it something that is done on a turn without being an [act](crate::extend::Moment::Acts).
    pub fn aside(self) -> Self {
        Self { is_aside: true, ..self }
    }

    /// Makes it going to one of a [`Space`](crate::extend::Space)'s places.
    pub fn going_to(self, place: u32) -> Self {
        Self { place: Some(place), ..self.aside() }
    }

    /// Whether its candidates were reached by whatever it follows from, so that it needs no range.
    pub fn at_hand(self, is_at_hand: bool) -> Self {
        Self { is_at_hand, ..self }
    }

    /// Whether a candidate that it lists stays one if it is out by the time that it is taken.
    pub fn takes_the_fallen(self, takes_the_fallen: bool) -> Self {
        Self { takes_the_fallen, ..self }
    }

    /// Whether its plan is [queued](crate::extend::Fight::queue) as a task if it is cancelled.
    pub fn outlasts_cancelling(self, outlasts_cancelling: bool) -> Self {
        Self { outlasts_cancelling, ..self }
    }

    /// See [`at_hand`](Self::at_hand).
    pub fn is_at_hand(&self) -> bool {
        self.is_at_hand
    }

    /// Has the policy `list` treat it as it would the attack that follows from it: on a map, it
    /// passes it over unless it can get in range of an enemy, and goes there first.
    pub fn leading_to(self, attack: Option<Nature>) -> Self {
        Self { leads_to: attack, ..self }
    }

    /// The attack that it is [`leading_to`](Self::leading_to).
    pub(crate) fn sequel(&self) -> Option<Self> {
        self.leads_to.map(|nature| Self { nature, ..Self::attack(Attack::new("", "")) })
    }

    /// That of its attack.
    pub fn nature(&self) -> Nature {
        self.nature
    }

    /// Gives it these candidates, among whom a fighter's habit is its own `aim`.
    #[inline]
    pub fn among(self, candidates: impl IntoIterator<Item = Seat>) -> Self {
        Self { among: Among::These(gather(candidates), false), ..self }
    }

    /// Gives it these candidates, among whom a fighter's habit is the weakest.
    #[inline]
    pub fn among_friends(self, candidates: impl IntoIterator<Item = Seat>) -> Self {
        Self { among: Among::These(gather(candidates), true), ..self }
    }

    /// How many different targets it takes, or `None` for all. Only a single one is a policy's to
    /// choose.
    #[inline]
    pub fn targets(self, targets: Option<u64>) -> Self {
        Self { targets, ..self }
    }

    /// Makes an aim the rule, whatever the fighter's habit or policy.
    #[inline]
    pub fn aim(self, aim: Option<Aim>) -> Self {
        Self { aim, ..self }
    }

    /// A condition without which the policy `list` passes it over. If that reads `target`, it keeps
    /// the candidates that pass.
    #[inline]
    pub fn prefer(self, prefer: Formula) -> Self {
        Self { prefer, ..self }
    }

    /// How likely the policy `random` is to take it, against 1 for most.
    #[inline]
    pub fn weight(self, weight: Formula) -> Self {
        Self { weight, ..self }
    }

    /// Where turns are declared, it comes before all with less than this. The default is 0.
    pub fn priority(self, priority: Formula) -> Self {
        Self { priority, ..self }
    }
}

/// One of the options at a decision.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The name of the action or attack.
    pub action: Name,
    /// Its target, where that is the policy's to choose.
    pub target: Option<Seat>,
    /// The place on a map that it goes to, as a [`Picture`](crate::extend::Picture) numbers them.
    pub place: Option<u32>,
    /// Its place among the decision's deeds.
    pub(crate) deed: usize,
}

impl Move {
    /// Whether it does the same as a move of another decision.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.target, self.place) == (other.target, other.place) && self.action == other.action
    }
}

/// An offer, and the rule that made it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Deed {
    pub system: u16,
    pub holder: u16,
    pub offer: Offer,
    /// What the rule will need in order to take it. A rule that only answers `Moment::Choice` has
    /// none, and may turn out to do nothing.
    pub plan: Option<BoxedTask>,
}

/// A choice that is made as a round begins, and carried out on its fighter's turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Declaration {
    pub seat: Seat,
    pub decision: Decision,
    /// Whether it is asked after those who play their best, who then cannot see its answer.
    pub is_asked_late: bool,
}

/// The solver copies one for every path that it takes, so its lists are shared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Decision {
    pub deeds: Arc<[Deed]>,
    pub moves: Arc<[Move]>,
    /// Whom the fighter aimed at while the offers were made.
    pub aimed: Seat,
    pub answer: Option<Answer>,
    /// The targets of its one deed, if that has been chosen already, and whether each stood.
    pub aimed_at: Vec<(Seat, bool)>,
}

impl Decision {
    /// Whether it is of where to go. The list settles that together with what it does there.
    pub fn is_of_places(&self) -> bool {
        self.deeds.last().is_some_and(|deed| deed.offer.place.is_some())
    }

    /// Has what it aims at one fighter fall on another, or on nobody.
    pub fn redirect(&mut self, from: Seat, to: Option<Seat>) {
        let keeps = |seat: &mut Seat| *seat != from || to.map(|to| *seat = to).is_some();
        self.aimed_at.retain_mut(|target| keeps(&mut target.0));
        for deed in Arc::make_mut(&mut self.deeds) {
            if let Among::These(seats, _) = &mut deed.offer.among {
                seats.retain(keeps);
            }
        }
    }

    pub fn deeds_but(&self, taken: usize) -> impl Iterator<Item = Deed> {
        self.deeds[..taken].iter().chain(&self.deeds[taken + 1..]).cloned()
    }
}

/// Leaves out the names and formulas, which all but follow from the rest.
impl Hash for Decision {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for Deed { system, holder, offer, plan } in self.deeds.iter() {
            (system, holder, &offer.among, plan).hash(hasher);
        }
        self.moves.iter().for_each(|one| one.target.hash(hasher));
        (self.aimed, self.answer, &self.aimed_at).hash(hasher);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Answer {
    /// One of the moves.
    Move(usize),
    /// What the policy `list` would take.
    Habit,
    /// What the policy `random` would take.
    Chance,
    /// Its first deed, which was chosen as the round began,
    Declared,
    /// or has been chosen and walked to,
    Chosen,
    /// or also paid for.
    Paid,
}

impl Answer {
    /// That of a policy which has no need to see the moves.
    pub fn always_given_by(policy: Policy) -> Option<Self> {
        match policy {
            Policy::List => Some(Self::Habit),
            Policy::Random => Some(Self::Chance),
            _ => None,
        }
    }
}

/// How `Moment::Choice` is being put to the rules in the step under way.
#[derive(Debug, Default)]
pub(crate) enum Choosing {
    /// The first offer that the fighter prefers is taken at once.
    #[default]
    ByHabit,
    /// Offers are collected, and none is taken.
    Gathering,
    /// No more offers are wanted.
    Gathered,
    /// The deed at this place in the decision is taken, on these targets.
    Taking(Decision, usize, Seats),
}
