//! Formulas, worked out for a fighter in its bout.

use std::hint::cold_path;

use smallvec::SmallVec;

use super::Fight;
use crate::amount::Amount;
use crate::dice::Dice;
use crate::engine::book::Formula;
use crate::engine::bout::Seat;
use crate::engine::fighter::Stats;
use crate::engine::step::Moment;
use crate::error::Diagnostic;
use crate::formula::{Context, Party, Scoped, Trait, Trouble, Variable};

/// The names that some formulas read after `source.`, from
/// [`Linker::source_traits`](crate::extend::Linker::source_traits).
#[derive(Clone, Debug, Default)]
pub struct Traits(pub(crate) Vec<Trait>);

/// Some of a fighter's numbers as they once were, for formulas to read after `source.`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Imprint(SmallVec<[(Trait, u64); 1]>);

/// What a formula reads besides the bout.
#[derive(Clone, Copy, Default)]
struct Extras<'e> {
    stacks: u32,
    source: &'e [(Trait, u64)],
    given: &'e [f64],
}

/// All that most formulas need, found with one lookup.
struct OwnStats<'r> {
    stats: &'r Stats,
    dice: &'r mut Dice,
    rolled: bool,
}

impl Context for OwnStats<'_> {
    #[inline]
    fn read(&mut self, variable: Variable) -> f64 {
        if let Variable::Of(_, Trait::Stat(stat)) = variable { self.stats.get(stat) } else { 0.0 }
    }

    #[inline]
    fn dice(&mut self) -> &mut Dice {
        self.rolled = true;
        self.dice
    }
}

struct Reading<'r, 'a, 'w> {
    fight: &'r mut Fight<'a, 'w>,
    extras: Extras<'r>,
}

impl Context for Reading<'_, '_, '_> {
    #[inline]
    fn read(&mut self, variable: Variable) -> f64 {
        let fight = &mut *self.fight;
        match variable {
            Variable::Of(Party::Own, name) => fight.read(fight.me, name),
            Variable::Of(Party::Target, name) => {
                fight.other().or_else(|| fight.aim()).map_or(0.0, |seat| fight.read(seat, name))
            }
            Variable::Of(Party::Seat(seat), name) => fight.read(Seat(seat), name),
            Variable::Of(Party::Source, name) => {
                let found = self.extras.source.iter().find(|(known, _)| *known == name);
                found.map_or(0.0, |(_, bits)| f64::from_bits(*bits))
            }
            Variable::Round => fight.bout.position.round.into(),
            Variable::Encounter => fight.bout.position.encounter.max(1).into(),
            Variable::Given(index) => self.extras.given.get(index as usize).copied().unwrap_or(0.0),
            Variable::Scoped(Scoped::Blow) => fight.damage().get(),
            Variable::Scoped(Scoped::Roll) => fight.roll(),
            Variable::Scoped(Scoped::Dealt) => fight.dealt().get(),
            Variable::Scoped(Scoped::Stacks) => self.extras.stacks.into(),
            Variable::Scoped(Scoped::TriggerRoll) => {
                f64::from_bits(fight.bout.step.trigger.roll_bits)
            }
            Variable::Scoped(Scoped::TriggerDealt) => fight.bout.step.trigger.dealt.get(),
        }
    }

    #[inline]
    fn dice(&mut self) -> &mut Dice {
        self.fight.dice()
    }
}

impl Fight<'_, '_> {
    /// A formula's value, at full precision. Its names are mine, and `target` is the
    /// [other party](Self::other), or else the enemy that I would aim at.
    #[inline(always)]
    pub fn eval(&mut self, formula: Formula) -> f64 {
        if let Some(value) = formula.number() {
            return value;
        }
        match self.bout.memos[self.me.index() % 2] {
            Some((seat, known, value)) if seat == self.me && known == formula => value,
            _ => self.aside(move |fight| fight.eval_with(formula, Extras::default())),
        }
    }

    /// Whether a condition holds.
    #[inline]
    pub fn holds(&mut self, condition: Formula) -> bool {
        self.eval(condition) != 0.0
    }

    /// A formula as damage or healing: rounded to a hundredth, and never negative.
    #[inline(always)]
    pub fn amount(&mut self, formula: Formula) -> Amount {
        let value = self.eval(formula);
        self.round(value, formula)
    }

    /// A formula as a count: rounded down, and never negative.
    #[inline(always)]
    pub fn count(&mut self, formula: Formula) -> u64 {
        (self.eval_to_keep(formula) as i64).max(0) as u64
    }

    /// A value that `formula` gave, as damage or healing: rounded, and never negative.
    #[inline(always)]
    pub fn round(&mut self, value: f64, formula: Formula) -> Amount {
        self.checked(Amount::new(value), formula).max(Amount::ZERO)
    }

    /// A formula of a status, read by its bearer with `stacks` and a `source`.
    pub fn eval_borne(
        &mut self,
        formula: Formula,
        bearer: Seat,
        stacks: u32,
        source: &Imprint,
    ) -> f64 {
        let me = std::mem::replace(&mut self.me, bearer);
        let value = self.bounded(formula, Extras { stacks, source: &source.0, given: &[] });
        self.me = me;
        value
    }

    /// A metric's formula, whose [`Variable::Given`] numbers are `given`.
    pub(crate) fn eval_metric(&mut self, formula: Formula, given: &[f64]) -> f64 {
        self.me = Seat::NOBODY;
        self.bounded(formula, Extras { given, ..Extras::default() })
    }

    /// Whether a formula reads `target`.
    #[inline]
    pub fn reads_target(&self, formula: Formula) -> bool {
        self.bodies.book.program(formula).is_some_and(|program| program.reads_target)
    }

    /// The least and the most that a formula could come to, without drawing from the bout's dice.
    /// They are infinite if its dice can fall in too many ways to try.
    pub fn extremes(&mut self, formula: Formula) -> (f64, f64) {
        const TRIES: usize = 20_000;
        let dice = std::mem::replace(&mut self.bout.dice, Dice::steered());
        let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
        let complete = (0..TRIES).any(|_| {
            if let Ok(value) = self.try_eval(formula, Extras::default()) {
                (least, most) = (least.min(value), most.max(value));
            }
            !self.bout.dice.steer().is_some_and(|steer| steer.advance())
        });
        self.bout.dice = dice;
        if complete { (least, most) } else { (f64::NEG_INFINITY, f64::INFINITY) }
    }

    /// My `traits` as they are now.
    pub fn imprint(&self, traits: &Traits) -> Imprint {
        Imprint(traits.0.iter().map(|&name| (name, self.read(self.me, name).to_bits())).collect())
    }

    #[inline]
    fn read(&self, seat: Seat, name: Trait) -> f64 {
        match name {
            Trait::Stat(stat) => self.stat(seat, stat),
            Trait::Health => self.health(seat).get(),
            Trait::MaxHealth => self.max_health(seat).get(),
            Trait::Turn => {
                self.bout.position.places.get(seat.index()).map_or(0, |at| at.turn).into()
            }
            // Whoever enters outside a fight will meet one enemy at a time.
            Trait::Enemies
                if self.bout.step.has(Moment::Enter) && self.bout.position.verdict.is_some() =>
            {
                1.0
            }
            Trait::Enemies => self.enemies_of(seat) as f64,
            Trait::Allies => self.allies_of(seat) as f64,
        }
    }

    #[inline]
    fn try_eval(&mut self, formula: Formula, extras: Extras) -> Result<f64, Trouble> {
        let Some(program) = self.bodies.book.program(formula) else {
            return Ok(formula.as_constant().unwrap_or(0.0));
        };
        if let Some(bits @ 1..) = program.own_stats
            && let Some(member) = self.bout.members.get(self.me.index())
            && let Ok((stats, ..)) = self.bodies.fighters.get(member.spot.entity)
        {
            member.consulted.add(bits);
            let mut context = OwnStats { stats, dice: &mut self.bout.dice, rolled: false };
            let value = program.expr.value(&mut context)?;
            if !context.rolled {
                self.bout.memos[self.me.index() % 2] = Some((self.me, formula, value));
            }
            return Ok(value);
        }
        program.expr.value(&mut Reading { fight: self, extras })
    }

    fn eval_with(&mut self, formula: Formula, extras: Extras) -> f64 {
        self.try_eval(formula, extras).unwrap_or_else(|trouble| self.trouble(trouble, formula))
    }

    /// A formula that will be kept, and so must be within the limit of amounts.
    #[inline(always)]
    pub(super) fn eval_to_keep(&mut self, formula: Formula) -> f64 {
        let value = self.eval(formula);
        self.checked((value.abs() <= Amount::LIMIT).then_some(value), formula)
    }

    #[inline]
    fn bounded(&mut self, formula: Formula, extras: Extras) -> f64 {
        let value = formula.as_constant().unwrap_or_else(|_| self.eval_with(formula, extras));
        self.checked((value.abs() <= Amount::LIMIT).then_some(value), formula)
    }

    /// What `formula` led to, unless that was beyond the limit.
    #[inline(always)]
    pub(super) fn checked<T: Default>(&mut self, value: Option<T>, formula: Formula) -> T {
        let Some(value) = value else {
            cold_path();
            return self.aside(move |fight| fight.trouble(Trouble::BeyondLimit, formula));
        };
        value
    }

    #[cold]
    fn trouble<T: Default>(&mut self, trouble: Trouble, formula: Formula) -> T {
        let problem = match self.bodies.book.program(formula) {
            Some(program) => Diagnostic::error(format!("{trouble} in `{}`", program.text.as_str()))
                .at(&program.span),
            None => {
                Diagnostic::error(format!("{trouble}, by way of `{}`", f64::from_bits(formula.0)))
            }
        };
        self.stop(problem.hint(trouble.remedy()));
        T::default()
    }
}
