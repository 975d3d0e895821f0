//! A shortcut: a step that has been taken before is repeated from memory, and no system runs.
//!
//! The first time, the systems take the step, and the bout [traces](crate::engine::bout::Trace) what
//! they read and draw. Those questions go into a [`Tree`], and what changed is kept as a [`Sequel`].
//! Later bouts answer the tree's questions from their own state and dice. If that leads to a sequel,
//! it is applied. If not, the dice go back and the systems take the step.
//!
//! So it knows no rule, and cannot change a result. It pays where a game's steps recur, and is
//! dropped where they turn out not to.

mod sequel;
mod situation;
mod tree;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use self::sequel::{Repeats, Sequel};
use self::situation::Situations;
use self::tree::{At, Found, Tree};
use super::bout::{Bout, Effort, Member, Moments, Step, Tally, Verdict};
use super::fight::Fight;
use super::snapshot::Store;
use crate::dice::Log;

/// The most questions of a step that is remembered.
const LONGEST_PATH: usize = 200;

/// The most steps that one bout repeats before its driver has a look.
const STRIDE: u32 = 4_096;

/// A step that the systems take costs more beside a memo: at worst, what repeating this many saves.
const DEARNESS: i64 = 6;

/// For each fight that is to come, how many repeats' worth it may lose before it is dropped.
const PATIENCE: u64 = 4;
const MOST_PATIENCE: u64 = 200_000;

#[derive(Default)]
pub(super) struct Memo {
    tree: Tree,
    situations: Situations,
    sequels: IndexMap<Sequel, Repeats, RandomState>,
    sequel_bytes: usize,
    /// By lane, for a bout whose step is being traced.
    lessons: Vec<Lesson>,
    /// What it has saved, and is still allowed to lose, in repeats.
    credit: i64,
}

/// How a traced step began.
#[derive(Default)]
struct Lesson {
    root: At,
    scene: u32,
    blows: u32,
    log: Option<Box<Log>>,
}

impl Memo {
    /// Beyond this many bytes it learns no more, and with the fighters' states it may take twice as many.
    pub const ROOM: usize = 24 << 20;

    /// Whether a bout is one whose steps could be remembered.
    pub fn suits(bout: &Bout) -> bool {
        bout.members.len() <= u32::BITS as usize
            && bout.members.iter().all(|member| member.twin.is_none())
            && !(bout.format.brawl || bout.format.pace.is_simultaneous() || bout.log.is_some())
    }

    /// Tells it that about so many more fights are to come.
    pub fn expect(&mut self, fights: u64) {
        self.credit += fights.saturating_mul(PATIENCE).min(MOST_PATIENCE) as i64;
    }

    /// Whether it is likely to save more than it has cost.
    pub fn pays(&self) -> bool {
        self.credit >= 0
    }

    /// Whether there is room for it, and for the states that it has had saved.
    pub fn fits(&self, store: &Store) -> bool {
        self.bytes() + store.grown_bytes() <= 2 * Self::ROOM
    }

    fn is_full(&self) -> bool {
        self.bytes() > Self::ROOM
    }

    fn bytes(&self) -> usize {
        self.tree.bytes() + self.situations.bytes() + self.sequel_bytes
    }

    /// Takes an open bout as far as it is remembered. If it is then still open, it is ready for the
    /// systems to take its next step, after which it must [`learn`](Self::learn).
    #[inline]
    pub fn repeat(&mut self, lane: usize, fight: &mut Fight, store: &mut Store) {
        let scene = self.situations.scene(fight.bout);
        let found = self.follow(scene, fight, store);
        let bout = &mut *fight.bout;
        if bout.is_open() {
            self.credit -= DEARNESS;
            store.catch_up(&mut bout.members);
            if let Some(root) = found.filter(|_| !self.is_full()) {
                self.start_lesson(lane, (scene, root), bout);
            }
        }
    }

    /// Repeats steps until one is not remembered. Returns its root, if it could be.
    #[inline(always)]
    fn follow(&mut self, scene: u32, fight: &mut Fight, store: &mut Store) -> Option<At> {
        if fight.is_opening() {
            fight.begin_queued();
        }
        // The clock itself can change a fighter, by drawing a card for its initiative.
        let is_unsaved = |bout: &Bout| bout.members.iter().any(Member::has_changed);
        let has_decks = fight.setting.rulebook.has_decks;
        if is_unsaved(fight.bout) {
            return None;
        }
        // The situation that the bout is in, though its own agenda is empty.
        let mut queued = self.take_agenda(scene, fight.bout)?;
        for _ in 0..STRIDE {
            let situation = match queued {
                Some(situation) => situation,
                None => {
                    let due = fight.follow_clock();
                    let has_drawn = has_decks && is_unsaved(fight.bout);
                    if has_drawn || !fight.bout.is_between_turns() || !fight.bout.is_open() {
                        fight.bout.position.agenda.extend(due.map(|due| Step::new(due.0, due.1)));
                        if has_drawn {
                            return None;
                        }
                        queued = self.take_agenda(scene, fight.bout)?;
                        continue;
                    }
                    let Some(due) = due else { continue };
                    self.situations.fresh(scene, due, &mut self.tree)
                }
            };
            let (root, bout) = (self.situations.root(situation, fight.bout), &mut *fight.bout);
            // The systems must take the steps that lead up to a limit, to say what was at fault.
            let Effort { steps, blows } = bout.effort;
            let is_far = steps > Effort::MOST_STEPS / 2 || blows > Effort::MOST_BLOWS / 2;
            let Some(bookmark) = bout.dice.bookmark().filter(|_| !is_far) else {
                self.situations.restore(situation, bout);
                return None;
            };
            match self.tree.walk(root, fight) {
                Found::Sequel(number) => {
                    let (sequel, repeats) = self.sequels.get_index_mut(number as usize)?;
                    sequel.repeat(fight.bout, store, repeats);
                    queued = sequel.situation;
                    self.credit += 1;
                }
                found => {
                    fight.bout.dice.go_back(bookmark);
                    self.situations.restore(situation, fight.bout);
                    return matches!(found, Found::Nothing).then_some(root);
                }
            }
        }
        queued.into_iter().for_each(|situation| self.situations.restore(situation, fight.bout));
        None
    }

    /// Exchanges what is queued in a bout, if anything, for its number. `None`, with the bout as it
    /// was, if its next step is not one of a fight that is under way.
    #[inline(always)]
    fn take_agenda(&mut self, scene: u32, bout: &mut Bout) -> Option<Option<u32>> {
        let position = &bout.position;
        if !(bout.is_open() && position.verdict.is_none() && position.clock.is_running())
            || bout.attendance.crowd.is_some()
        {
            return None;
        }
        if position.agenda.is_empty() && position.falling.is_empty() {
            return Some(None);
        }
        if self.is_full() || position.agenda.is_empty() {
            return None;
        }
        let situation = self.situations.queued(scene, bout, &mut self.tree);
        bout.position.agenda.clear();
        bout.position.falling.clear();
        Some(Some(situation))
    }

    fn start_lesson(&mut self, lane: usize, (scene, root): (u32, At), bout: &mut Bout) {
        self.lessons.resize_with(self.lessons.len().max(lane + 1), Lesson::default);
        let lesson = &mut self.lessons[lane];
        (lesson.root, lesson.scene, lesson.blows) = (root, scene, bout.effort.blows);
        bout.dice.start_log(lesson.log.take().unwrap_or_default());
        let turn = bout.position.agenda.last().filter(|step| step.moments.has(Moments::TURN_START));
        bout.start_trace(turn.map(|step| step.actor));
    }

    /// Remembers the step that the systems have taken in a bout, whose fighters have since been saved.
    pub fn learn(&mut self, lane: usize, bout: &mut Bout) {
        if !std::mem::take(&mut bout.is_traced) {
            return;
        }
        let is_void = bout.dice.draws().len() == Log::MOST
            || bout.with_trace(|trace| trace.is_void || trace.answers.len() > LONGEST_PATH);
        self.lessons[lane].log = bout.dice.stop_log();
        let Lesson { root, scene, blows, .. } = self.lessons[lane];
        // Who has won is left to the clock, which comes to it as soon as nothing is queued.
        let is_won = matches!(bout.position.verdict, Some(Verdict::Won(_) | Verdict::Nobody));
        let goes_on = bout.position.verdict.is_none() && bout.is_open();
        let is_plain = !(is_void || bout.has_fault())
            && (is_won || goes_on)
            && self.situations.scene(bout) == scene;
        let sequel = is_plain.then(|| {
            let situation = (goes_on && !bout.is_between_turns())
                .then(|| self.situations.queued(scene, bout, &mut self.tree));
            let entry = self.sequels.entry(Sequel::of(bout, blows, situation));
            if let indexmap::map::Entry::Vacant(new) = &entry {
                self.sequel_bytes += new.key().bytes();
            }
            let number = entry.index();
            entry.or_default();
            number as u32
        });
        bout.trace().answers.truncate(LONGEST_PATH);
        self.tree.add(root, bout.trace(), sequel.map_or(Found::Void, Found::Sequel));
    }

    /// Adds the steps that it has repeated to the tallies.
    pub fn tally(&mut self, tallies: &mut [Tally]) {
        for (sequel, repeats) in &mut self.sequels {
            sequel.tally(std::mem::take(repeats), tallies);
        }
    }
}
