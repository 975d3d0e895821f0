//! A row for each of some things, described a column at a time.

use super::{Bars, Phrase, Row};
use crate::base::{fold, grouped, ranked};

#[derive(Default)]
pub(crate) struct Table {
    pub columns: Vec<Column>,
    /// What a terminal draws after the last column: a heading, and a length in characters for each row.
    pub blocks: Option<(Phrase, Vec<f64>)>,
    /// What a page draws in place of the numbers.
    pub chart: Option<Bars>,
    /// What a page calls the numbers, if it keeps them folded away until the reader asks.
    pub folded: Option<&'static str>,
    /// The only medium that has it.
    pub only: Option<Medium>,
    /// If it has a limit: how many rows were left out, and what those are that were kept.
    pub omitted: Option<(usize, &'static str)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Terminal,
    Page,
}

pub(crate) struct Column {
    pub heading: Phrase,
    pub role: Role,
    pub cells: Vec<Phrase>,
}

/// What a column holds, which decides how it is aligned, and where a chart has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The first such column names a chart's rows, and the second is small print under the names.
    Name,
    /// Words that are kept whole, however long.
    Remark,
    Number,
    /// The number that a chart draws.
    Value,
    Interval,
}

impl Table {
    pub fn height(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    pub fn is_in(&self, medium: Medium) -> bool {
        self.height() > 0 && self.only.is_none_or(|only| only == medium)
    }

    /// What a page says if it leaves rows out.
    pub fn shortfall(&self) -> Option<String> {
        let (omitted, which) = self.omitted?;
        let shown = self.chart.as_ref().map_or(self.height(), |chart| chart.rows.len());
        showing(shown, self.height() + omitted, which)
    }

    /// Gives the row of a chart the words of its cells, where it has none of its own.
    fn label(&self, at: usize, row: Row) -> Row {
        let cell = |own: String, role, nth| {
            let column = self.columns.iter().filter(|column| column.role == role).nth(nth);
            column.filter(|_| own.is_empty()).map_or(own, |it| it.cells[at].briefly())
        };
        let name = cell(row.name, Role::Name, 0);
        let aside = Some(cell(row.aside, Role::Name, 1));
        let aside = aside.filter(|aside| !fold(&name).contains(&fold(aside))).unwrap_or_default();
        let (value, detail) =
            (cell(row.value, Role::Value, 0), cell(row.detail, Role::Interval, 0));
        Row { name, aside, value, detail, ..row }
    }
}

/// A [`Table`] in the making, and the things that its rows stand for.
pub(crate) struct Rows<T> {
    /// `None` is a gap.
    items: Vec<Option<T>>,
    table: Table,
}

impl<T> Rows<T> {
    pub fn of(items: impl IntoIterator<Item = T>) -> Self {
        Self::with_gaps(items.into_iter().map(Some))
    }

    /// The first `most` of them, which a page calls the `which` if there are more.
    pub fn first(most: usize, which: &'static str, items: impl IntoIterator<Item = T>) -> Self {
        let mut items = items.into_iter();
        let mut rows = Self::of(items.by_ref().take(most));
        rows.table.omitted = Some((items.count(), which));
        rows
    }

    pub fn with_gaps(items: impl IntoIterator<Item = Option<T>>) -> Self {
        Self { items: items.into_iter().collect(), table: Table::default() }
    }

    /// Adds a column, unless no row has anything for it.
    pub fn column<P: Into<Phrase>>(
        mut self,
        role: Role,
        heading: impl Into<Phrase>,
        cell: impl Fn(&T) -> Option<P>,
    ) -> Self {
        let gap = if self.table.columns.is_empty() { "…" } else { "" };
        if self.items.iter().flatten().any(|item| cell(item).is_some()) {
            let cells = self.items.iter().map(|item| match item {
                Some(item) => cell(item).map_or_else(|| "-".into(), Into::into),
                None => gap.into(),
            });
            let (heading, cells) = (heading.into(), cells.collect());
            self.table.columns.push(Column { heading, role, cells });
        }
        self
    }

    pub fn name<P: Into<Phrase>>(self, heading: &str, cell: impl Fn(&T) -> P) -> Self {
        self.column(Role::Name, heading, |item| Some(cell(item)))
    }

    pub fn number(self, heading: impl Into<Phrase>, cell: impl Fn(&T) -> String) -> Self {
        self.column(Role::Number, heading, |item| Some(cell(item)))
    }

    pub fn optional(self, heading: impl Into<Phrase>, cell: impl Fn(&T) -> Option<String>) -> Self {
        self.column(Role::Number, heading, cell)
    }

    pub fn value(self, heading: impl Into<Phrase>, cell: impl Fn(&T) -> String) -> Self {
        self.column(Role::Value, heading, |item| Some(cell(item)))
    }

    pub fn interval(self, cell: impl Fn(&T) -> Option<String>) -> Self {
        self.column(Role::Interval, "95% interval", cell)
    }

    pub fn remark(self, cell: impl Fn(&T) -> &'static str) -> Self {
        self.column(Role::Remark, "", |item| Some(cell(item)))
    }

    /// Remarks `word` on each row of which `is` holds. If there is none, it adds no column.
    pub fn mark(self, word: &'static str, is: impl Fn(&T) -> bool) -> Self {
        match self.items.iter().flatten().any(&is) {
            true => self.remark(|item| if is(item) { word } else { "" }),
            false => self,
        }
    }

    /// Bars that are `width` characters long at a share of 1.
    pub fn blocks(self, width: u8, share: impl Fn(&T) -> f64) -> Self {
        self.blocks_under("", width, share)
    }

    /// Bars of which the longest is `width` characters long.
    pub fn scaled_blocks(self, width: u8, size: impl Fn(&T) -> f64) -> Self {
        let most = self.items.iter().flatten().map(&size).fold(f64::MIN_POSITIVE, f64::max);
        self.blocks(width, |item| size(item) / most)
    }

    pub fn blocks_under(mut self, heading: &str, width: u8, share: impl Fn(&T) -> f64) -> Self {
        let shares = self.items.iter().map(|item| item.as_ref().map_or(0.0, &share));
        let lengths = shares.map(|share| share.clamp(0.0, 1.0) * f64::from(width));
        self.table.blocks = Some((heading.into(), lengths.collect()));
        self
    }

    /// Draws each as a row of `bars`, labelled from the columns so far.
    pub fn chart(self, bars: Bars, row: impl Fn(&T) -> Row) -> Self {
        self.ranked_chart(bars, |_| 0.0, row)
    }

    /// Likewise, with the greatest `size` first.
    pub fn ranked_chart(
        mut self,
        bars: Bars,
        size: impl Fn(&T) -> f64,
        row: impl Fn(&T) -> Row,
    ) -> Self {
        let order = ranked(0..self.items.len(), |&at| self.items[at].as_ref().map_or(0.0, &size));
        let row = |at: usize| self.items[at].as_ref().map(&row).unwrap_or_default();
        let rows = order.into_iter().take(Bars::MOST).map(|at| self.table.label(at, row(at)));
        self.table.chart = Some(bars.with(rows));
        self
    }

    pub fn folded(mut self, summary: impl Into<Option<&'static str>>) -> Self {
        self.table.folded = summary.into();
        self
    }

    pub fn only(mut self, medium: impl Into<Option<Medium>>) -> Self {
        self.table.only = medium.into();
        self
    }
}

impl<T> From<Rows<T>> for Table {
    fn from(rows: Rows<T>) -> Self {
        rows.table
    }
}

/// At most `most` of a ranking, from its two ends. `None` stands for those between.
pub(crate) fn ends<T: Copy>(ranking: &[T], most: usize) -> Vec<Option<T>> {
    if ranking.len() <= most {
        return ranking.iter().copied().map(Some).collect();
    }
    let [head, tail] = [&ranking[..most - most / 2], &ranking[ranking.len() - most / 2..]];
    head.iter().copied().map(Some).chain([None]).chain(tail.iter().copied().map(Some)).collect()
}

pub(super) fn showing(most: usize, all: usize, which: &str) -> Option<String> {
    let (shown, of) = (grouped(most as u64), grouped(all as u64));
    (all > most).then(|| format!("Showing {shown} of {of}: the {which}."))
}
