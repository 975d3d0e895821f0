//! The colours of charts.

use std::fmt::{self, Display};

use crate::base::Name;

/// A colour of the style sheet, which takes them from Okabe and Ito's set for the colour-blind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Colour {
    Nth(usize),
    #[default]
    Grey,
}

impl Colour {
    pub const COUNT: usize = 8;
    pub const BLUE: Self = Self::Nth(0);
    pub const ORANGE: Self = Self::Nth(1);

    /// Blue for what is as it should be, or goes up, and else orange.
    pub fn of(is_well: bool) -> Self {
        if is_well { Self::BLUE } else { Self::ORANGE }
    }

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

/// Gives a side the same colour in every chart of a page.
pub(crate) struct Palette<'n>(Vec<&'n Name>);

impl<'n> Palette<'n> {
    /// The first few different names get a colour each.
    pub fn new(names: impl IntoIterator<Item = &'n Name>) -> Self {
        let mut chosen = Vec::new();
        for name in names {
            if chosen.len() < Colour::COUNT && !chosen.contains(&name) {
                chosen.push(name);
            }
        }
        Self(chosen)
    }

    pub fn colour(&self, name: &Name) -> Colour {
        self.0.iter().position(|known| *known == name).map_or(Colour::Grey, Colour::nth)
    }
}
