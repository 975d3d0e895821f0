//! Recognises a last row that only adds up the others.

use super::Rows;
use crate::error::Diagnostic;
use crate::text::fold;

/// How the names of such rows start, in the languages of common spreadsheets.
const WORDS: [&str; 12] = [
    "total",
    "grand total",
    "subtotal",
    "sum",
    "gesamt",
    "ergebnis",
    "somm",
    "totaal",
    "итог",
    "合计",
    "合計",
    "总计",
];

/// The numbers that have been read, by column.
#[derive(Default)]
pub(super) struct Sums {
    /// The sum of all but the latest row's, and how many of those were not 0.
    above: Vec<(f64, usize)>,
    latest: Vec<(usize, f64)>,
}

impl Sums {
    pub fn new(columns: usize) -> Self {
        Self { above: vec![(0.0, 0); columns], latest: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, column: usize, number: f64) {
        self.latest.push((column, number));
    }

    #[inline]
    pub fn next_row(&mut self) {
        for (column, number) in self.latest.drain(..) {
            let (sum, terms) = &mut self.above[column];
            (*sum, *terms) = (*sum + number, *terms + usize::from(number != 0.0));
        }
    }
}

impl Rows<'_> {
    /// A warning if the last row, which is called `name` and ends on `line`, looks like the sum of
    /// the others. Numbers can add up by accident, so it takes a telling name too, or no class and
    /// more of a coincidence.
    pub fn total(
        &self,
        name: &str,
        line: u32,
        has_class: bool,
        others_have_classes: bool,
    ) -> Option<Diagnostic> {
        // A sheet may show its sums rounded.
        let is_sum = |sum: f64, shown: f64| (sum - shown).abs() <= (sum.abs() / 100.0).min(0.5);
        let terms = |&(column, shown): &(usize, f64)| {
            let (sum, terms) = self.sums.above[column];
            is_sum(sum, shown).then_some(terms)
        };
        let terms: Vec<Option<usize>> = self.sums.latest.iter().map(terms).collect();
        let sums_of = |least| terms.iter().flatten().filter(|&&terms| terms >= least).count();
        let is_total = if WORDS.iter().any(|word| fold(name).starts_with(word)) {
            sums_of(2) >= 1
        } else {
            let least = if others_have_classes { 2 } else { 3 };
            !has_class && !terms.contains(&None) && sums_of(least) >= 2
        };
        is_total.then(|| {
            let message = format!("row {line} looks like a total, and is read as `{name}`");
            let warning = Diagnostic::warning(message).at(&self.source.whole_line(line as usize));
            warning.hint("if it is one, remove the row")
        })
    }
}
