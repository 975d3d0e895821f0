//! What each name in a formula comes to.

use std::sync::Arc;

use smallvec::SmallVec;

use super::view::{Fight, InFight, Kind, Provided};
use crate::base::{Amount, Diagnostic, paper};
use crate::dice::Dice;
use crate::engine::bout::{Moments, Trigger};
use crate::engine::fighter::Provision;
use crate::engine::rulebook::{DamageType, Deck, Derived};
use crate::engine::seat::Seat;
use crate::formula::{
    Arguments, Code, Context, Expr, Group, Host, Operand, Party, Scoped, Stat, Trait, Trouble,
    Variable, Work,
};

impl Host for InFight {
    type Context<'a> = Fight<'a>;

    const IS_HOT: bool = true;

    fn loosely<'r>(fight: &'r mut Fight<'_>) -> &'r mut dyn Context {
        fight
    }
}

impl Context for Fight<'_> {
    fn read(&mut self, variable: Variable) -> f64 {
        let (clock, trigger) = (&self.bout.position.clock, &self.bout.now.step.trigger);
        match variable {
            Variable::Of(party, name) => self.read_of(party, name),
            Variable::Round => clock.round.into(),
            Variable::Encounter => clock.encounter.max(1).into(),
            Variable::Given(at) => self.extras.given.get(at as usize).copied().unwrap_or(0.0),
            Variable::Local(slot) => self.local(slot),
            Variable::Type(stat) => self.has_type_or_tag(stat).into(),
            Variable::Scoped(Scoped::Blow) => {
                self.own_trigger().and_then(|it| it.incoming).unwrap_or(self.damage()).get()
            }
            Variable::Scoped(Scoped::Roll) => self.blow_roll(),
            Variable::Scoped(Scoped::Dealt) => self.dealt().get(),
            Variable::Scoped(Scoped::Stacks) => self.extras.stacks.into(),
            Variable::Scoped(Scoped::TriggerRoll) => {
                trigger.map_or(0.0, |trigger| f64::from_bits(trigger.roll_bits))
            }
            Variable::Scoped(Scoped::TriggerDealt) => trigger.map_or(0.0, |it| it.dealt.get()),
            Variable::Distance(one, other) => {
                let (one, other) = (self.locate(one), self.locate(other));
                if one == Seat::NOBODY {
                    self.distance(other, one)
                } else {
                    self.distance(one, other)
                }
            }
            Variable::Standing(team) => self.total(team).standing.into(),
            Variable::TeamHealth(team) => self.total(team).health.get(),
            Variable::Group(_) => 0.0,
        }
    }

    #[inline(always)]
    fn dice(&mut self) -> &mut Dice {
        &mut self.bout.dice
    }

    #[inline(always)]
    fn work(&mut self) -> &mut Work {
        &mut self.work
    }

    fn arguments(&mut self) -> &mut Arguments {
        &mut self.extras.arguments
    }

    #[inline(always)]
    fn own(&mut self, stat: Stat) -> f64 {
        self.own_stat(stat)
    }

    #[inline(always)]
    fn target(&mut self, stat: Stat) -> f64 {
        match self.member(self.other) {
            Some(target) => self.bout.stat(target, stat),
            None => self.read_of(Party::Target, Trait::Stat(stat)),
        }
    }

    #[inline(always)]
    fn roll(&mut self) -> f64 {
        self.blow_roll()
    }

    fn is_repeatable(&self, part: &Expr) -> bool {
        let now = &self.bout.now;
        let has_aimed = self.me == now.step.actor && now.aimed != Seat::NOBODY;
        let (may_draw, mut is_repeatable) = (!has_aimed && self.enemies_of(self.me) > 1, true);
        part.walk(&mut |part| {
            if let Expr::Variable(name) | Expr::Within(name, _) = *part {
                is_repeatable &= match name {
                    Variable::Of(_, Trait::Stat(stat)) if self.rulebook.is_chancy(stat) => false,
                    Variable::Of(Party::Enemy, _)
                    | Variable::Distance(Party::Enemy, _)
                    | Variable::Distance(_, Party::Enemy) => !may_draw,
                    Variable::Of(Party::Target, _) => !may_draw || self.other().is_some(),
                    _ => true,
                };
            }
        });
        is_repeatable
    }

    fn members(&mut self, group: Variable) -> SmallVec<[u32; 8]> {
        let standing = || self.roll_call().filter(|&seat| self.is_standing(seat));
        let is_ally = |&seat: &Seat| seat != self.me && !self.is_enemy(seat);
        let number = |seat: Seat| seat.0;
        match group {
            Variable::Group(Group::Enemies) => {
                standing().filter(|&seat| self.is_enemy(seat)).map(number).collect()
            }
            Variable::Group(Group::Allies) => standing().filter(is_ally).map(number).collect(),
            Variable::Group(Group::Team(team)) => self.members_of(team).map(number).collect(),
            _ => SmallVec::new(),
        }
    }

    fn visit(&mut self, member: u32) -> u32 {
        std::mem::replace(&mut self.extras.each, Seat(member)).0
    }
}

impl Fight<'_> {
    /// Compiles a program for my kind, if that has formulas of its own. A stat that nothing can
    /// change is then a plain number in it. Do so only when it is run: what has been compiled is taken
    /// for what has been [consulted](crate::engine::Playbook::consulted).
    #[cold]
    pub(super) fn compile(&self, program: usize) -> Code<InFight> {
        let has_own = |kind: &&Kind| !Arc::ptr_eq(&kind.formulas, &self.setting.formulas);
        let (book, kind) = (self.rulebook, self.kind.filter(has_own));
        let is_plain = |stat| book.derivation(stat).is_none();
        let known = |name| match (name, kind) {
            (Variable::Of(Party::Own, Trait::Stat(stat)), Some(kind)) => {
                let is_fixed = kind.sheet.plain.contains(&stat) && !book.handed.contains(&stat);
                (is_fixed && is_plain(stat)).then(|| kind.sheet.stats.get(stat))
            }
            _ => None,
        };
        Code::new(&book.programs[program].expr.knowing(&known), &|name| match name {
            Variable::Of(Party::Own, Trait::Stat(stat)) if is_plain(stat) => Operand::Own(stat),
            Variable::Of(Party::Target, Trait::Stat(stat)) if is_plain(stat) => {
                Operand::Target(stat)
            }
            Variable::Scoped(Scoped::Roll) => Operand::Roll,
            Variable::Local(slot) => Operand::<InFight>::worked(move |fight| fight.local(slot)),
            Variable::Of(Party::Own, Trait::Turn) => {
                Operand::<InFight>::worked(|fight| fight.read_plain(fight.me, Trait::Turn))
            }
            Variable::Of(Party::Own, Trait::MaxHealth) => {
                Operand::<InFight>::worked(|fight| fight.max_health(fight.me).get())
            }
            Variable::Of(Party::Own, Trait::Stat(stat))
                if let Some(how @ (Derived::Sum | Derived::Product)) = book.derivation(stat) =>
            {
                Operand::<InFight>::worked(move |fight| fight.derive(fight.me, stat, how))
            }
            Variable::Of(party, name) => {
                Operand::<InFight>::worked(move |fight| fight.read_of(party, name))
            }
            _ => Operand::name(name),
        })
    }

    #[inline]
    pub(super) fn local(&self, slot: u16) -> f64 {
        self.bout.now.locals.get(usize::from(slot)).map_or(0.0, |&bits| f64::from_bits(bits))
    }

    #[inline]
    fn read_of(&mut self, party: Party, name: Trait) -> f64 {
        let seat = match party {
            Party::Own if let Some(value) = self.read_outset(name) => return value,
            Party::Own => self.me,
            Party::Target if self.other != Seat::NOBODY => self.other,
            Party::Target | Party::Enemy => self.find_enemy(party),
            Party::Each => self.extras.each,
            Party::Source if let Some(kept) = self.extras.source.iter().find(|it| it.0 == name) => {
                return f64::from_bits(kept.1);
            }
            // A summons enters facing its summoner.
            Party::Source => self.bout.now.step.target,
            Party::Seat(seat) => Seat(seat),
        };
        match name {
            Trait::Stat(stat) if let Some(how) = self.rulebook.derivation(stat) => {
                self.derive(seat, stat, how)
            }
            _ => self.read_plain(seat, name),
        }
    }

    /// One end of a `distance`.
    fn locate(&mut self, party: Party) -> Seat {
        match party {
            Party::Target => self.other,
            Party::Enemy => self.find_enemy(party),
            Party::Each => self.extras.each,
            _ => self.me,
        }
    }

    /// Whom `enemy` means, or `target` where I face nobody yet.
    #[inline(never)]
    fn find_enemy(&mut self, party: Party) -> Seat {
        let provoker = self.own_trigger().and_then(|it| it.enemy).filter(|_| party == Party::Enemy);
        if let Some(provoker) = provoker {
            return provoker;
        }
        // Aiming may take formulas of its own, and those may read `enemy` again.
        let (work, other) = (self.work, self.other);
        if self.bout.has_fault() || !self.work.descend() {
            return Seat::NOBODY;
        }
        let enemy = self.aim();
        self.work = work;
        if party == Party::Enemy {
            self.other = other;
        }
        enemy.unwrap_or(Seat::NOBODY)
    }

    /// A name that the fighter's holders provide, each as that fighter reads it.
    fn derive(&mut self, seat: Seat, stat: Stat, how: Derived) -> f64 {
        let Some(kind) = self.kind(seat) else { return 0.0 };
        let mut value = match how {
            Derived::Place | Derived::Fudge => return self.derive_without_holders(seat, how),
            Derived::Sum | Derived::Draw => self.stat(seat, stat),
            Derived::Product => 1.0,
        };
        for Provided { holder, switch, provision, .. } in kind.provisions_for(stat) {
            if !self.is_in_use(seat, *holder, *switch) {
                continue;
            }
            let part = match provision {
                Provision::Deck(cards) => return self.draw_card(seat, stat, cards),
                Provision::Formula(formula) => match formula.as_constant() {
                    Ok(number) => number,
                    Err(program) if seat == self.me => self.work_out_within(program),
                    Err(program) => self.work_out_as(seat, program),
                },
            };
            value = if how == Derived::Product { value * part } else { paper::add(value, part) };
            if value.abs() > Amount::LIMIT {
                return self.work.fail(Trouble::BeyondLimit);
            }
        }
        value
    }

    #[inline(never)]
    fn work_out_as(&mut self, seat: Seat, program: usize) -> f64 {
        self.as_fighter(seat, |fight| fight.work_out_within(program))
    }

    #[inline(never)]
    fn derive_without_holders(&mut self, seat: Seat, how: Derived) -> f64 {
        match how {
            Derived::Place => self.bout.attendance.place(seat) as f64,
            _ => self.dice().range(-1, 1).into(),
        }
    }

    /// A program that a name in another stands for, and whose work it shares.
    #[inline]
    fn work_out_within(&mut self, program: usize) -> f64 {
        if !self.work.descend() {
            return 0.0;
        }
        let each = std::mem::take(&mut self.extras.each);
        let value = self.code(program).value(self);
        self.extras.each = each;
        self.work.rise();
        value
    }

    /// Whether the [`value`](Self::value) of a stat may be left to dice.
    pub fn is_rolled(&self, stat: Stat) -> bool {
        self.rulebook.is_chancy(stat)
    }

    /// What a formula would read for a fighter's stat: with what its `formulas` add, and for
    /// [`DamageType::multiplier`], what its `takes` come to.
    #[inline]
    pub fn value(&mut self, seat: Seat, stat: Stat) -> f64 {
        self.try_value(seat, stat).unwrap_or_else(|trouble| self.trouble_in(stat, trouble))
    }

    #[cold]
    fn trouble_in(&mut self, stat: Stat, trouble: Trouble) -> f64 {
        let name = self.rulebook.stat_name(stat);
        let problem = format!("{trouble} in `{}`", name.as_str().trim_start_matches(['#', '.']));
        self.stop(Diagnostic::error(problem).hint(trouble.remedy()));
        0.0
    }

    #[inline(always)]
    pub(super) fn try_value(&mut self, seat: Seat, stat: Stat) -> Result<f64, Trouble> {
        let Some(how) = self.rulebook.derivation(stat) else { return Ok(self.stat(seat, stat)) };
        self.work.refresh();
        let value = self.derive(seat, stat, how);
        self.work.take_trouble().map_or(Ok(value), Err)
    }

    pub(super) fn work_out(&mut self, seat: Seat, name: Trait) -> f64 {
        if let Trait::Stat(stat) = name {
            self.value(seat, stat) + 0.0
        } else {
            self.read_plain(seat, name)
        }
    }

    /// One of a fighter's numbers that takes no working out.
    #[inline]
    pub(super) fn read_plain(&self, seat: Seat, name: Trait) -> f64 {
        let bout = &self.bout;
        match name {
            Trait::Stat(stat) => self.stat(seat, stat),
            Trait::Health => self.health(seat).get(),
            Trait::MaxHealth => self.max_health(seat).get(),
            _ if self.member(seat).is_none() => 0.0,
            Trait::Turn => {
                let is_coming = self.is_declaring() && seat == bout.now.step.actor;
                f64::from(bout.position.clock.turns_of(seat)) + f64::from(is_coming)
            }
            // Whoever enters outside a fight will meet one enemy at a time.
            Trait::Enemies
                if bout.now.step.moments.has(Moments::ENTER) && bout.position.verdict.is_some() =>
            {
                1.0
            }
            Trait::Enemies => self.enemies_of(seat) as f64,
            Trait::Allies => self.allies_of(seat) as f64,
        }
    }

    /// One of my numbers as the round began, if I am taking a simultaneous turn and act on that.
    #[inline]
    fn read_outset(&self, name: Trait) -> Option<f64> {
        let clock = &self.bout.position.clock;
        let outset = clock.outset(self.me).filter(|_| clock.actor == Some(self.me))?;
        match name {
            Trait::Health => Some(outset.health.get()),
            Trait::Allies => Some(outset.allies.into()),
            Trait::Enemies => Some(outset.enemies.into()),
            Trait::Stat(stat) if self.rulebook.derivation(stat) == Some(Derived::Place) => {
                Some(outset.place.into())
            }
            _ => None,
        }
    }

    fn has_type_or_tag(&self, name: Stat) -> bool {
        let (trigger, book) = (self.own_trigger(), self.rulebook);
        let (damage_type, nature) = match trigger {
            Some(trigger) => (trigger.damage_type, trigger.nature),
            None => (self.damage_type(), self.bout.now.nature),
        };
        let makeup = book.makeup(nature);
        // A trigger with tags reads those of its own blow, once there is one.
        let own = trigger.and(self.blow()).and_then(|blow| book.makeup(blow.attack.nature));
        let tagged = own.filter(|own| !own.tags.is_empty()).or(makeup);
        tagged.is_some_and(|it| it.tags.contains(&name))
            || makeup.is_some_and(|it| it.types.contains(&name))
            || damage_type == Some(DamageType(name))
    }

    /// The blow that set off what I am doing. A rule that changes a blow is about that blow instead.
    fn own_trigger(&self) -> Option<Trigger> {
        let is_own = self.me == self.bout.now.step.actor
            && !self.moment.has(Moments::ATTACK | Moments::HARM | Moments::HURT);
        self.bout.now.step.trigger.filter(|_| is_own)
    }

    #[inline(never)]
    fn draw_card(&mut self, seat: Seat, deck: Stat, cards: &[f64]) -> f64 {
        let mut marks = std::mem::take(&mut self.bout.members[seat.index()].marks);
        let card = marks.draw(deck, cards, |left| self.bout.dice.pick(left));
        self.change(seat, |_, own| *own = marks);
        card
    }

    /// Puts all the cards of one of a fighter's decks back.
    pub fn shuffle(&mut self, seat: Seat, deck: Deck) {
        self.change(seat, |_, marks| marks.shuffle(deck.0));
    }

    pub(super) fn members_of(&self, team: u32) -> impl Iterator<Item = Seat> {
        let (team, lineup) = (&self.rulebook.teams[team as usize], &self.bout.position.lineup);
        let lineup = if team.visitors.is_empty() { &[] } else { &lineup[..] };
        let visits = |seat: &&Seat| team.visitors.binary_search(&seat.in_generation(0)).is_ok();
        team.members.iter().chain(lineup.iter().filter(visits)).copied()
    }
}
