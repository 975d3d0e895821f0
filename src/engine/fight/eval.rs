//! Formulas, worked out for a fighter in its bout.

use smallvec::SmallVec;

use super::view::{Fight, InFight};
use crate::base::{Amount, Diagnostic, Name, paper};
use crate::dice::Dice;
use crate::engine::bout::Attack;
use crate::engine::rulebook::{Formula, Lets};
use crate::engine::seat::Seat;
use crate::formula::{Code, Trait, Trouble};

/// The names that some formulas read after `source.`, from
/// [`Linker::source_traits`](crate::extend::Linker::source_traits).
#[derive(Clone, Debug, Default)]
pub struct Traits(pub(crate) Vec<Trait>);

/// Some of a fighter's numbers as they once were, for formulas to read after `source.`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Imprint(SmallVec<[(Trait, u64); 1]>);

impl Traits {
    /// How many names there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl Imprint {
    /// The value of the name at a place among its [`Traits`].
    pub fn get(&self, at: usize) -> Option<f64> {
        self.0.get(at).map(|&(_, bits)| f64::from_bits(bits))
    }
}

/// The values that a [`Lets`] came to, for a task to carry to a later step. The `roll` that is
/// kept with them comes last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Locals(Option<Box<[u64]>>);

impl<'g> Fight<'g> {
    /// A formula's value, at full precision. Its names are mine, and `target` is the
    /// [other party](Self::other), or else the enemy that I would aim at.
    #[inline(always)]
    pub fn eval(&mut self, formula: Formula) -> f64 {
        formula.as_constant().unwrap_or_else(|program| self.run(program, Code::value))
    }

    /// Whether a condition holds.
    #[inline(always)]
    pub fn holds(&mut self, condition: Formula) -> bool {
        condition
            .as_constant()
            .map_or_else(|program| self.run(program, Code::holds), paper::is_true)
    }

    /// A formula as damage or healing: rounded, and never negative.
    #[inline(always)]
    pub fn amount(&mut self, formula: Formula) -> Amount {
        let value = self.eval(formula);
        self.round(value, formula)
    }

    /// A formula as a count: rounded down, and never negative.
    #[inline]
    pub fn count(&mut self, formula: Formula) -> u64 {
        if formula == Formula::ONE { 1 } else { Self::as_count(self.eval_to_keep(formula)) }
    }

    /// A number as a count: rounded down as it would be on paper, and never negative.
    #[inline]
    pub fn as_count(value: f64) -> u64 {
        paper::floor_to_whole(value).max(0) as u64
    }

    /// Whether `value` is at least `threshold`, as it would be on paper: ten tenths reach 1, though
    /// their sum in binary falls short.
    #[inline]
    pub fn reaches(value: f64, threshold: f64) -> bool {
        !paper::is_less(value, threshold)
    }

    /// A value that `formula` gave, as damage or healing: never negative, and rounded to a hundredth
    /// or as the file's `rounding` says.
    #[inline(always)]
    pub fn round(&mut self, value: f64, formula: Formula) -> Amount {
        self.signed_amount(value, formula).max(Amount::ZERO)
    }

    #[inline(always)]
    pub(super) fn signed_amount(&mut self, value: f64, formula: Formula) -> Amount {
        let value = self.bout.format.rounding.map_or(value, |rounding| rounding.apply(value));
        self.checked(Amount::new(value), formula)
    }

    /// An amount times a value that `formula` gave, rounded again.
    #[inline]
    pub fn scaled(&mut self, amount: Amount, factor: f64, formula: Formula) -> Amount {
        match self.bout.format.rounding {
            None => self.checked(amount.scaled(factor), formula),
            Some(_) => self.signed_amount(amount.get() * factor, formula),
        }
    }

    /// An amount, made whole if the file has a `rounding`.
    #[inline(always)]
    pub(super) fn whole(&self, amount: Amount) -> Amount {
        match self.bout.format.rounding {
            Some(rounding) if amount.hundredths() % 100 != 0 => {
                Amount::new(rounding.apply(amount.get())).unwrap_or(amount)
            }
            _ => amount,
        }
    }

    /// Works out named values, which formulas then read for the rest of this step. They join those
    /// that were last [recalled](Self::recall), and all are returned.
    pub fn bind(&mut self, lets: Option<Lets>) -> Locals {
        for &(slot, formula) in lets.map_or(&[][..], |lets| &self.rulebook.lets[lets.0 as usize]) {
            let (value, slot) = (self.eval_to_keep(formula) + 0.0, usize::from(slot));
            self.bout.now.locals.resize(self.bout.now.locals.len().max(slot + 1), 0);
            self.bout.now.locals[slot] = value.to_bits();
        }
        self.locals_with(self.bout.now.kept_roll)
    }

    #[inline]
    fn locals_with(&self, roll: u64) -> Locals {
        let values = &self.bout.now.locals;
        let has_any = !values.is_empty() || roll != 0;
        Locals(has_any.then(|| values.iter().copied().chain([roll]).collect()))
    }

    /// The named values of this step, and the `roll` of its blow for a later step to read as its own.
    pub fn bind_roll(&self) -> Locals {
        self.locals_with(self.blow_roll().to_bits())
    }

    /// Those of some bound values that were left to dice: the name, formula and value of each.
    pub fn rolled(&self, lets: Lets) -> Vec<(Name, Name, f64)> {
        let book = self.rulebook;
        let rolled = book.lets[lets.0 as usize].iter().filter_map(|&(slot, formula)| {
            let text = book.program(formula).filter(|_| book.is_left_to_chance(formula))?;
            Some((book.let_names.get(&formula)?.clone(), text.text.clone(), self.local(slot)))
        });
        rolled.collect()
    }

    /// Has formulas read an attack's tags and types, until another is regarded or swung.
    #[inline]
    pub fn regard(&mut self, attack: &Attack) {
        self.bout.now.nature = attack.nature;
    }

    /// Has formulas read these named values, and no others, for the rest of this step.
    #[inline]
    pub fn recall(&mut self, locals: &Locals) {
        let now = &mut self.bout.now;
        now.locals.clear();
        locals.0.iter().for_each(|all| now.locals.extend(all.iter().copied()));
        now.kept_roll = now.locals.pop().unwrap_or(0);
    }

    /// A formula of something that a fighter bears, read by that fighter with `stacks` and a `source`.
    #[inline]
    pub fn eval_borne(
        &mut self,
        formula: Formula,
        bearer: Seat,
        stacks: u32,
        source: &Imprint,
    ) -> f64 {
        if let Some(number) = formula.number() {
            return number;
        }
        let me = self.me;
        self.turn_to(bearer);
        self.extras.stacks = stacks;
        source.0.iter().for_each(|&kept| self.extras.source.push(kept));
        let value = self.eval_to_keep(formula);
        self.extras.stacks = 0;
        self.extras.source.clear();
        self.turn_to(me);
        value
    }

    /// A formula about the whole fight, such as a metric, whose
    /// [`Variable::Given`](crate::formula::Variable::Given) numbers are `given`.
    pub(crate) fn eval_overall(&mut self, formula: Formula, given: &[f64]) -> f64 {
        self.turn_to(Seat::NOBODY);
        self.other = Seat::NOBODY;
        self.extras.given.clear();
        given.iter().for_each(|&number| self.extras.given.push(number));
        self.eval_to_keep(formula)
    }

    /// Whether a formula reads `target`.
    #[inline]
    pub fn reads_target(&self, formula: Formula) -> bool {
        self.rulebook.reads_target(formula)
    }

    /// The least and the most that a formula could come to, without drawing from the bout's dice.
    /// They are infinite if its dice can fall in too many ways to try.
    pub fn extremes(&mut self, formula: Formula) -> (f64, f64) {
        const TRIES: usize = 20_000;
        let dice = std::mem::replace(&mut self.bout.dice, Dice::steered());
        // A card that it draws must go back.
        let marks = self.member(self.me).map(|member| member.marks.clone()).unwrap_or_default();
        let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
        let complete = (0..TRIES).any(|_| {
            self.work.refresh();
            let value =
                formula.as_constant().unwrap_or_else(|program| self.code(program).value(self));
            if self.work.take_trouble().is_none() {
                (least, most) = (least.min(value), most.max(value));
            }
            self.change(self.me, |_, own| own.clone_from(&marks));
            !self.bout.dice.steer().is_some_and(|steer| steer.advance())
        });
        self.bout.dice = dice;
        if complete { (least, most) } else { (f64::NEG_INFINITY, f64::INFINITY) }
    }

    /// My `traits` as they are now, with those that are formulas worked out.
    #[inline]
    pub fn imprint(&mut self, traits: &Traits) -> Imprint {
        if traits.0.is_empty() {
            return Imprint::default();
        }
        let read = |&name: &Trait| (name, self.work_out(self.me, name).to_bits());
        Imprint(traits.0.iter().map(read).collect())
    }

    /// A program, as it is compiled for my kind.
    #[inline(always)]
    pub(super) fn code(&self, program: usize) -> &'g Code<InFight> {
        self.formulas[program].get_or_init(|| self.compile(program))
    }

    #[inline(always)]
    fn run<T: Default>(
        &mut self,
        program: usize,
        run: impl FnOnce(&Code<InFight>, &mut Self) -> T,
    ) -> T {
        self.work.refresh();
        let value = run(self.code(program), self);
        match self.work.take_trouble() {
            None => value,
            Some(trouble) => self.trouble(trouble, Formula::from_program(program)),
        }
    }

    /// A formula that will be kept, and so must be within the limit of amounts.
    #[inline]
    pub(super) fn eval_to_keep(&mut self, formula: Formula) -> f64 {
        let value = self.eval(formula);
        self.checked((value.abs() <= Amount::LIMIT).then_some(value), formula)
    }

    /// What `formula` led to, unless that was beyond the limit.
    #[inline(always)]
    pub(super) fn checked<T: Default>(&mut self, value: Option<T>, formula: Formula) -> T {
        value.unwrap_or_else(|| self.trouble(Trouble::BeyondLimit, formula))
    }

    #[cold]
    pub(super) fn trouble<T: Default>(&mut self, trouble: Trouble, formula: Formula) -> T {
        let problem = match self.rulebook.program(formula) {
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
