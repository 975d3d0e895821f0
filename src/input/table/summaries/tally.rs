//! The numbers of some rows, column by column, and whether another row sums them up.

use super::labels::Figure;
use crate::input::table::Rows;
use crate::input::table::cells::{self, Cell};

/// The numbers of one column.
#[derive(Clone, Copy)]
struct Column {
    count: f64,
    /// How many are not 0.
    terms: usize,
    sum: f64,
    least: f64,
    most: f64,
}

impl Column {
    const EMPTY: Self =
        Self { count: 0.0, terms: 0, sum: 0.0, least: f64::INFINITY, most: f64::NEG_INFINITY };

    fn of(number: f64) -> Self {
        let terms = usize::from(number != 0.0);
        Self { count: 1.0, terms, sum: number, least: number, most: number }
    }

    #[inline]
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.terms += other.terms;
        self.sum += other.sum;
        (self.least, self.most) = (self.least.min(other.least), self.most.max(other.most));
    }

    fn gives(&self, figure: Figure, shown: f64, rounding: f64) -> bool {
        let is = |value: f64, slack: f64| (value - shown).abs() <= slack + value.abs() * 1e-9;
        match figure {
            Figure::Sum => is(self.sum, rounding.min(self.sum.abs() / 100.0)),
            Figure::Mean => is(self.sum / self.count, rounding),
            Figure::Least => is(self.least, 0.0),
            Figure::Most => is(self.most, 0.0),
            Figure::Count => is(self.count, 0.0),
            // The name has to vouch for these.
            Figure::Median => (self.least..=self.most).contains(&shown),
            Figure::Deviation => (0.0..=self.most - self.least).contains(&shown),
        }
    }
}

#[derive(Clone)]
pub(super) struct Tally(Vec<Column>);

/// What a row has in a column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shown {
    /// With how far it may have been rounded.
    Number(f64, f64),
    /// One like `1,250`, taken as 1.25.
    Either(f64),
    /// Dice or a formula, which no summary has.
    Formula,
    Nothing,
}

impl Shown {
    #[inline]
    pub fn of(rows: &Rows, at: usize) -> Self {
        if let Some(number) = rows.digits(at) {
            return Self::Number(number, 0.5);
        }
        if !rows.bytes(at).iter().any(u8::is_ascii_digit) {
            return Self::Nothing;
        }
        let cell = rows.cell(at);
        if cells::could_group_thousands(cell, ',') || cells::could_group_thousands(cell, '.') {
            return cell.replace(',', ".").parse().map_or(Self::Nothing, Self::Either);
        }
        match cells::read(cell, b',') {
            Cell::Number(number) => {
                let decimals = cell.split_once(['.', ',']).map_or("", |parts| parts.1);
                let places = decimals.bytes().filter(u8::is_ascii_digit).count().min(20) as i32;
                let hundredths = if cell.ends_with('%') { 2 } else { 0 };
                Self::Number(number, 0.5 / 10_f64.powi(places + hundredths))
            }
            Cell::Other => Self::Formula,
            Cell::Doubtful(_) => Self::Nothing,
        }
    }
}

/// How a row's cells compare with a figure of other rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Agreement {
    pub agreeing: usize,
    pub differing: usize,
    /// Those that agree, and would hardly do so by chance.
    pub telling: usize,
    /// Those above every other number of their column, where it has several.
    pub towering: usize,
    /// Whether it has dice or a formula where the others have numbers.
    pub has_formula: bool,
}

impl Agreement {
    pub fn is_full(self) -> bool {
        self.agreeing > 0 && self.differing == 0 && !self.has_formula
    }
}

impl Tally {
    pub fn new(columns: usize) -> Self {
        Self(vec![Column::EMPTY; columns])
    }

    /// One of as many columns, and no rows.
    pub fn emptied(&self) -> Self {
        Self::new(self.0.len())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|column| column.count == 0.0)
    }

    #[inline]
    pub fn add_row(&mut self, row: &[Shown]) {
        for (column, shown) in self.0.iter_mut().zip(row) {
            if let Shown::Number(number, _) | Shown::Either(number) = *shown {
                column.add(Column::of(number));
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(column, other)| column.add(*other));
    }

    /// A sum is telling if it has at least so many `terms`.
    pub fn compare(&self, row: &[Shown], figure: Figure, terms: usize) -> Agreement {
        let mut agreement = Agreement::default();
        for (column, shown) in self.0.iter().zip(row).filter(|(column, _)| column.count > 0.0) {
            let readings = match *shown {
                Shown::Number(number, rounding) => [(number, rounding); 2],
                Shown::Either(number) => [(number, 0.0005), (number * 1000.0, 0.5)],
                Shown::Formula | Shown::Nothing => {
                    agreement.has_formula |= matches!(shown, Shown::Formula);
                    continue;
                }
            };
            let gives = |figure| readings.iter().any(|it| column.gives(figure, it.0, it.1));
            let is_telling = match figure {
                Figure::Sum => column.terms >= terms,
                _ => column.least < column.most,
            };
            // A row of totals often has the mean where a sum would make no sense.
            let agrees = gives(figure) || figure == Figure::Sum && gives(Figure::Mean);
            agreement.agreeing += usize::from(agrees);
            agreement.differing += usize::from(!agrees);
            agreement.telling += usize::from(gives(figure) && is_telling);
            agreement.towering += usize::from(column.terms > 1 && readings[0].0 > column.most);
        }
        agreement
    }
}
