//! Finds the rows that only sum up others, wherever they stand.
//!
//! A fighter may be called `Max`, and numbers may add up by chance. So a summary takes both a name
//! and numbers that bear it out, and a row with only half a case is refused.

mod labels;
mod tally;

use self::labels::{Figure, Label, Sound};
use self::tally::{Agreement, Shown, Tally};
use super::{Rows, Sheet};
use crate::base::{Diagnostic, Problems, Result, Span};

/// The most cells in the rows that are looked into. A table has far fewer summaries than that.
const MOST_SUSPECT_CELLS: usize = 200_000;

/// A row that may be a summary.
struct Suspect {
    /// `None` for the first row and the last, which are suspects whatever their names.
    label: Option<Label>,
    row: Vec<Shown>,
    number: u32,
    span: Span,
    /// Whether it has a class, which a summary would not.
    has_class: bool,
    /// The rows between the suspect before it and itself.
    above: Tally,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Entry,
    /// It may be the total of a group of one row. It is, if other groups have totals.
    Possible,
    /// It could be either, which is an error.
    Either,
    Summary,
}

impl Sheet {
    /// Leaves the summaries out of its rows, each with a warning. The columns are those of each
    /// row's name and of its class.
    pub fn skip_summaries(&mut self, name: usize, class: Option<usize>) -> Result<Vec<Diagnostic>> {
        self.marks.take();
        let (suspects, rest, terms) = self.suspects(name, class);
        let mut verdicts = vec![Verdict::Entry; suspects.len()];
        // A suspect that is a fighter counts towards the totals, so ever fewer are set apart.
        for least in [Sound::Personal, Sound::Likely, Sound::Nameless] {
            let is_apart = |it: &Suspect| it.label.is_some_and(|label| label.sound >= least);
            judge_labelled(&suspects, &rest, is_apart, &mut verdicts);
        }
        let has_summary = verdicts.contains(&Verdict::Summary);
        let is_of_group = |it: &Suspect| it.label.is_some_and(|it| it.sound == Sound::Likely);
        let mut judged = suspects.iter().zip(&verdicts);
        let has_subtotal =
            judged.any(|(it, verdict)| is_of_group(it) && *verdict == Verdict::Summary);
        let mut problems = Problems::default();
        for (at, suspect) in suspects.iter().enumerate() {
            let verdict = match suspect.label {
                None if !has_summary => judge_unlabelled(&suspects, &rest, at, terms),
                // `Max` is no fighter beside `Min` or `Total`.
                _ if verdicts[at] == Verdict::Either && has_company(&suspects, &verdicts, at) => {
                    Verdict::Summary
                }
                _ if verdicts[at] == Verdict::Possible && has_subtotal => Verdict::Summary,
                _ => verdicts[at],
            };
            self.skipped.extend((verdict == Verdict::Summary).then_some(suspect.number));
            problems.extend(suspect.problem(verdict));
        }
        problems.check()?;
        Ok(problems.warnings().to_vec())
    }

    /// The suspects, the tally of the rows after the last of them, and how many terms a sum must have
    /// to be no coincidence.
    fn suspects(&self, name: usize, class: Option<usize>) -> (Vec<Suspect>, Tally, usize) {
        let width = self.headings.len();
        // A column without a heading may number the rows, summaries and all.
        let counts: Vec<bool> =
            (0..width).map(|at| at != name && self.headings[at].key != "").collect();
        let (mut suspects, mut tally, mut row) = (Vec::new(), Tally::new(width), Vec::new());
        let (mut rows, mut classless) = (self.rows(), 0);
        while rows.next_filled() {
            row.clear();
            let shown = |at| if counts[at] { Shown::of(&rows, at) } else { Shown::Nothing };
            row.extend((0..width.min(rows.width())).map(shown));
            let has_class = class.is_some_and(|at| !rows.cell(at).is_empty());
            classless += usize::from(!has_class);
            let has_room = suspects.len() * width < MOST_SUSPECT_CELLS;
            let label = label(&rows, name);
            if label.is_some() && has_room || suspects.is_empty() || rows.is_last() {
                let above = std::mem::replace(&mut tally, Tally::new(width));
                let (row, number, span) = (row.clone(), rows.number(), rows.row());
                suspects.push(Suspect { label, row, number, span, has_class, above });
            } else {
                tally.add_row(&row);
            }
        }
        (suspects, tally, if classless == 1 { 2 } else { 3 })
    }
}

impl Rows<'_> {
    /// Whether it has a class, and a name that no summary has. A table of only such rows has no
    /// summaries to skip.
    #[inline]
    pub fn is_above_suspicion(&self, name: usize, class: Option<usize>) -> bool {
        class.is_some_and(|at| !self.cell(at).is_empty()) && label(self, name).is_none()
    }
}

/// A row without a name may have its label in another column, or none at all.
fn label(rows: &Rows, name: usize) -> Option<Label> {
    let name = rows.cell(name);
    if !name.is_empty() {
        return Label::of(name);
    }
    let elsewhere = (0..rows.width()).find_map(|at| Label::of(rows.cell(at)));
    elsewhere.or(Some(Label { figure: Figure::Sum, sound: Sound::Nameless }))
}

/// Compares each suspect that `is_apart` with all the other rows, and with the groups of them that
/// it ends and that it heads.
fn judge_labelled(
    suspects: &[Suspect],
    rest: &Tally,
    is_apart: impl Fn(&Suspect) -> bool,
    verdicts: &mut [Verdict],
) {
    // Each group of rows, and the suspects that follow it with no row between them.
    let mut groups: Vec<(Tally, Vec<usize>)> = Vec::new();
    let (mut group, mut whole) = (rest.emptied(), rest.clone());
    for (at, suspect) in suspects.iter().enumerate() {
        group.add(&suspect.above);
        match groups.last_mut() {
            _ if !is_apart(suspect) => group.add_row(&suspect.row),
            Some((_, run)) if group.is_empty() => run.push(at),
            _ => groups.push((std::mem::replace(&mut group, rest.emptied()), vec![at])),
        }
    }
    groups.iter().map(|it| &it.0).chain([&group]).for_each(|group| whole.add(group));
    group.add(rest);
    for (index, (above, run)) in groups.iter().enumerate() {
        let below = groups.get(index + 1).map_or(&group, |next| &next.0);
        for &at in run {
            for (others, is_whole) in [(&whole, true), (above, false), (below, false)] {
                verdicts[at] = verdicts[at].max(suspects[at].judge(others, is_whole));
            }
        }
    }
}

/// A first or last row under any name is in doubt if it is the sum of the rest in every column.
fn judge_unlabelled(suspects: &[Suspect], rest: &Tally, at: usize, terms: usize) -> Verdict {
    let mut others = rest.clone();
    for (index, suspect) in suspects.iter().enumerate() {
        others.add(&suspect.above);
        if index != at {
            others.add_row(&suspect.row);
        }
    }
    let agreement = others.compare(&suspects[at].row, Figure::Sum, terms);
    let is_sum = agreement.is_full() && agreement.telling >= 2 && !suspects[at].has_class;
    if is_sum { Verdict::Either } else { Verdict::Entry }
}

/// Whether the next row or the one before seems to be a summary of another kind.
fn has_company(suspects: &[Suspect], verdicts: &[Verdict], at: usize) -> bool {
    let figure = |at: usize| suspects[at].label.map(|label| label.figure);
    (at.saturating_sub(1)..suspects.len().min(at + 2)).any(|other| {
        verdicts[other] >= Verdict::Either
            && figure(other) != figure(at)
            && suspects[other.max(at)].above.is_empty()
    })
}

impl Suspect {
    /// `others` are either the whole table or a group beside the row, which proves less.
    fn judge(&self, others: &Tally, is_whole: bool) -> Verdict {
        let Some(Label { figure, sound }) = self.label else { return Verdict::Entry };
        let agreement = others.compare(&self.row, figure, 2);
        let Agreement { agreeing, differing, telling, towering, has_formula } = agreement;
        let is_full = agreement.is_full();
        match sound {
            _ if has_formula || self.has_class && sound == Sound::Personal => Verdict::Entry,
            Sound::Personal | Sound::Likely if self.row.contains(&Shown::Formula) => Verdict::Entry,
            Sound::Personal if is_full && telling > 0 && is_whole => Verdict::Either,
            Sound::Personal if is_full && figure == Figure::Count && is_whole => Verdict::Either,
            Sound::Nameless if is_full && telling >= 2 => Verdict::Summary,
            Sound::Likely if is_full && telling > 0 => Verdict::Summary,
            Sound::Likely if is_full && !self.has_class => Verdict::Possible,
            Sound::Likely if figure == Figure::Sum && telling > differing => Verdict::Either,
            Sound::Plain if is_full || figure == Figure::Sum && telling > 0 => Verdict::Summary,
            // It may have been worked out before some of the rows were changed.
            Sound::Plain if !self.has_class && is_whole => {
                let towers = figure == Figure::Sum && towering == agreeing + differing;
                let is_stale = telling > 0 || towers && towering > 0 || figure == Figure::Mean;
                if is_stale { Verdict::Either } else { Verdict::Entry }
            }
            _ => Verdict::Entry,
        }
    }

    fn problem(&self, verdict: Verdict) -> Option<Diagnostic> {
        let number = self.number;
        let problem = match verdict {
            Verdict::Entry | Verdict::Possible => return None,
            Verdict::Summary => {
                Diagnostic::warning(format!("row {number} sums up other rows, and is left out"))
                    .hint("if it is a fighter, give it another name")
            }
            Verdict::Either => {
                let own = self.row.iter().find_map(|shown| match shown {
                    Shown::Number(number, _) => Some(*number),
                    _ => None,
                });
                let own = own.unwrap_or(10.0);
                Diagnostic::error(format!("row {number} could be a summary or a fighter"))
                    .hint(format!("remove a summary; for a fighter, write `{own}` as `{own} + 0`"))
            }
        };
        Some(problem.at(&self.span))
    }
}
