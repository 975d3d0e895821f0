//! What an agent is told of a mechanic: all that it may offer, and its state as numbers.
//!
//! None of this is asked for until an [`Environment`](crate::Environment) is made.

use std::any::{Any, TypeId};
use std::hash::Hasher;
use std::marker::PhantomData;
use std::sync::Arc;

use super::bout::Offer;
use super::capability::{Capabilities, Capability};
use super::fight::Kind;
use super::fighter::{Holder, NamedFlag, Slot, State};
use super::rule::Loaded;
use super::rulebook::{Label, Rulebook, StatusId};
use crate::base::Name;
use crate::formula::Stat;

type Reader = dyn Fn(&dyn State) -> f64 + Send + Sync;

/// One number about a holder.
pub(crate) enum Gauge {
    /// It is read from the fighter's state at this place.
    State(usize, Box<Reader>),
    Flag(NamedFlag),
    Stat(Stat),
    /// A stat that only its own team sees.
    Secret(Stat),
    Potency,
}

/// The holder that gauges are wanted for, and what is known of its fighter.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'s> {
    pub kind: &'s Kind,
    pub holder: &'s Holder,
    pub statuses: &'s [StatusId],
    pub rulebook: &'s Rulebook,
    pub sections: &'s [Loaded],
}

/// Lists the numbers that stand for a state `S` in an observation. See
/// [`Mechanic::shows`](crate::extend::Mechanic::shows).
pub struct Gauges<'g, S> {
    pub(crate) subject: Subject<'g>,
    listed: &'g mut Vec<(String, Gauge)>,
    state: PhantomData<S>,
}

impl<'g, S: 'static> Gauges<'g, S> {
    /// Adds a number that is read from the state.
    pub fn add(&mut self, name: impl ToString, read: impl Fn(&S) -> f64 + Send + Sync + 'static) {
        if let Some(&Slot::State(at)) = self.subject.holder.slot::<S>() {
            let read =
                move |state: &dyn State| (state as &dyn Any).downcast_ref().map_or(0.0, &read);
            self.listed.push((name.to_string(), Gauge::State(at, Box::new(read))));
        }
    }

    /// Adds whether the fighter has a flag.
    pub fn add_flag(&mut self, flag: impl Into<NamedFlag>) {
        let flag = flag.into();
        self.listed.push((flag.0.into(), Gauge::Flag(flag)));
    }

    /// Adds the stat that the mechanic keeps under some name.
    pub fn add_stat(&mut self, name: impl ToString, stat: Stat) {
        self.listed.push((name.to_string(), Gauge::Stat(stat)));
    }

    /// Does as [`add_stat`](Self::add_stat) does, for one that only the fighter's own team sees.
    pub fn add_secret(&mut self, name: impl ToString, stat: Stat) {
        self.listed.push((name.to_string(), Gauge::Secret(stat)));
    }

    /// The stat that [`Linker::stat`](crate::extend::Linker::stat) has made of a name, if it has.
    pub fn stat(&self, name: &str) -> Option<Stat> {
        self.subject.rulebook.stat(name)
    }

    /// Adds how well the item works: 1 in full, ½ or 0.
    pub fn add_potency(&mut self) {
        self.listed.push(("potency".into(), Gauge::Potency));
    }

    /// The statuses that anything could put on the fighter.
    pub fn statuses(&self) -> &'g [StatusId] {
        self.subject.statuses
    }

    /// The text of a label.
    pub fn name(&self, label: Label) -> Name {
        self.subject.rulebook.label(label)
    }

    /// What formulas call a stat.
    pub fn stat_name(&self, stat: Stat) -> Name {
        self.subject.rulebook.stat_name(stat)
    }
}

type ListOffers = dyn Fn(&dyn Any) -> Vec<Offer> + Send + Sync;
type ListGauges = dyn Fn(&dyn Any, Subject, &mut Vec<(String, Gauge)>) + Send + Sync;

/// What one mechanic has said of itself. Its functions are given its key's component.
#[derive(Clone)]
pub(crate) struct Profile {
    key: &'static str,
    component: TypeId,
    pub states: Vec<TypeId>,
    /// Each with what someone must be capable of for them to come up.
    offers: Vec<(Option<Capability>, Arc<ListOffers>)>,
    /// Each with the state that it stands for.
    gauges: Vec<(TypeId, Arc<ListGauges>)>,
}

impl Profile {
    pub fn new<T: 'static>(key: &'static str) -> Self {
        let component = TypeId::of::<T>();
        Self { key, component, states: Vec::new(), offers: Vec::new(), gauges: Vec::new() }
    }

    pub fn add_offers<T: 'static>(
        &mut self,
        given: Option<Capability>,
        list: fn(&T) -> Vec<Offer>,
    ) {
        let list: Arc<ListOffers> =
            Arc::new(move |it| it.downcast_ref().map(list).unwrap_or_default());
        self.offers.push((given, list));
    }

    pub fn add_gauges<T: 'static, S: 'static>(&mut self, list: fn(&T, &mut Gauges<S>)) {
        let list: Arc<ListGauges> = Arc::new(move |component, subject, listed| {
            if let Some(component) = component.downcast_ref() {
                list(component, &mut Gauges { subject, listed, state: PhantomData });
            }
        });
        self.gauges.push((TypeId::of::<S>(), list));
    }

    /// All that the mechanic may offer for a holder, in a scenario with these capabilities.
    pub fn offers(&self, subject: Subject, capabilities: &Capabilities) -> Vec<Offer> {
        let Some(component) = self.component_of(subject) else { return Vec::new() };
        let lists =
            self.offers.iter().filter(|it| it.0.is_none_or(|given| capabilities.has(given)));
        lists.flat_map(|(_, list)| list(component)).collect()
    }

    /// Its gauges on a holder, by name. Every state that it has there is in some of them.
    pub fn gauges(&self, subject: Subject) -> Vec<(String, Gauge)> {
        let mut listed = Vec::new();
        let Some(component) = self.component_of(subject) else { return listed };
        self.gauges.iter().for_each(|(_, list)| list(component, subject, &mut listed));
        for id in self.states.iter().filter(|&&id| self.gauges.iter().all(|shown| shown.0 != id)) {
            let Some(&Slot::State(at)) = subject.holder.slot_of(*id) else { continue };
            let count = Words::of(&*subject.kind.states[at], 0, false).count;
            listed.extend((0..count).map(|word| {
                let name =
                    if count == 1 { self.key.into() } else { format!("{}.{}", self.key, word + 1) };
                let read =
                    move |state: &dyn State| Words::of(state, word, word + 1 == count).value as f64;
                (name, Gauge::State(at, Box::new(read)))
            }));
        }
        listed
    }

    fn component_of<'s>(&self, subject: Subject<'s>) -> Option<&'s dyn Any> {
        Some(match subject.holder.slot_of(self.component)? {
            Slot::Fixed(value) => &**value,
            Slot::State(at) => &*subject.kind.states[*at],
        })
    }
}

/// Reads any state as numbers, by way of the integers that it feeds to a hasher. A struct of counts
/// and flags comes out as its fields.
struct Words {
    wanted: usize,
    /// Whether all later words are mixed into the wanted one, as a list that has grown needs.
    is_last: bool,
    count: usize,
    value: i64,
}

impl Words {
    /// The largest prime that an `f32` holds exactly.
    const MODULUS: i64 = 16_777_213;

    fn of(state: &dyn State, wanted: usize, is_last: bool) -> Self {
        let mut words = Self { wanted, is_last, count: 0, value: 0 };
        state.hash_into(&mut words);
        words
    }
}

impl Hasher for Words {
    fn write_i64(&mut self, word: i64) {
        if self.count == self.wanted || self.is_last && self.count > self.wanted {
            self.value = (self.value * 1_009 + word % Self::MODULUS) % Self::MODULUS;
        }
        self.count += 1;
    }

    fn write_i8(&mut self, word: i8) {
        self.write_i64(word.into());
    }

    fn write_i16(&mut self, word: i16) {
        self.write_i64(word.into());
    }

    fn write_i32(&mut self, word: i32) {
        self.write_i64(word.into());
    }

    /// Unsigned integers arrive here.
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_i64(chunk.iter().rfold(0, |word, &byte| word << 8 | i64::from(byte)));
        }
    }

    fn finish(&self) -> u64 {
        self.value as u64
    }
}
