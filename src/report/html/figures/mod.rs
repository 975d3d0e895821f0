//! Charts and tables, which know nothing of fights.
//!
//! Marks are placed in percentages and all text is ordinary HTML. So a chart takes the width of
//! the screen while its words keep their size, which those in a scaled picture would not.

mod axis;
mod bars;
mod example;
mod heat;
mod plot;
mod table;

use std::fmt::{self, Display};

pub(super) use self::axis::{Axis, Unit};
pub(super) use self::bars::{Bars, Row};
pub(crate) use self::example::{Example, Excerpt};
pub(super) use self::heat::{Heat, Scale, Side};
pub(super) use self::plot::{Plot, Point};
pub(super) use self::table::Table;
use crate::base::text::Plain;

/// A colour of the style sheet, which takes them from Okabe and Ito's set for the colour-blind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Colour {
    Nth(usize),
    #[default]
    Grey,
}

impl Colour {
    pub const COUNT: usize = 8;
    pub const BLUE: Self = Self::Nth(0);
    pub const ORANGE: Self = Self::Nth(1);

    /// Grey once the colours run out: one that came round again would claim a kinship.
    pub fn nth(index: usize) -> Self {
        if index < Self::COUNT { Self::Nth(index) } else { Self::Grey }
    }
}

/// Its class in the style sheet.
impl Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nth(index) => write!(f, "c{index}"),
            Self::Grey => f.write_str("grey"),
        }
    }
}

/// A name, cut to a length that leaves room for the rest of the page.
pub(super) fn short(name: impl Display) -> String {
    clip(&name.to_string(), 60)
}

/// Cuts near the end but not at it, since that is where copies of a character have their numbers.
pub(super) fn clip(text: &str, most: usize) -> String {
    const KEPT: usize = 6;
    if text.chars().nth(most).is_none() {
        return Plain(text).to_string();
    }
    let start: String = text.chars().take(most - KEPT - 1).collect();
    let end = text.char_indices().nth_back(KEPT - 1).map_or("", |(at, _)| &text[at..]);
    format!("{}…{}", Plain(&start), Plain(end))
}
