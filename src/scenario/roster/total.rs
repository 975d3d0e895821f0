//! Recognises a last row that only adds up the others.

use foldhash::HashMap;

use super::Draft;
use crate::formula::Stat;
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

impl Draft {
    /// Whether the last entrant, called `name`, looks like the sum of the others. Numbers can add
    /// up by accident, so it takes a telling name too, or no class and more of a coincidence.
    pub(super) fn ends_in_total(&mut self, name: &str) -> bool {
        self.sort();
        let Some((&last, above @ [_, ..])) = self.entrants.split_last() else { return false };
        let mould = |kind: u32| &self.moulds[self.kinds[kind as usize][0] as usize];
        let is_named = WORDS.iter().any(|word| fold(name).starts_with(word));
        if !is_named && mould(last).template.class.is_some() {
            return false;
        }
        let numbers = |kind: u32| {
            let values = self.kinds[kind as usize][1..].iter().map(|&bits| f64::from_bits(bits));
            mould(kind).blanks.iter().copied().zip(values)
        };
        let mut sums: HashMap<Stat, (f64, usize)> = HashMap::default();
        for (column, value) in above.iter().flat_map(|&kind| numbers(kind)) {
            let (sum, terms) = sums.entry(column).or_default();
            (*sum, *terms) = (*sum + value, *terms + usize::from(value != 0.0));
        }
        // A sheet may show its sums rounded.
        let is_sum = |sum: f64, shown: f64| (sum - shown).abs() <= (sum.abs() / 100.0).min(0.5);
        let terms = |(column, shown)| {
            sums.get(&column).filter(|(sum, _)| is_sum(*sum, shown)).map(|(_, terms)| *terms)
        };
        let terms: Vec<Option<usize>> = numbers(last).map(terms).collect();
        let sums_of = |least| terms.iter().flatten().filter(|&&terms| terms >= least).count();
        let all_have_classes = above.iter().all(|&kind| mould(kind).template.class.is_some());
        if is_named {
            sums_of(2) >= 1
        } else {
            !terms.contains(&None) && sums_of(if all_have_classes { 2 } else { 3 }) >= 2
        }
    }
}
