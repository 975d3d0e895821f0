//! The one public way to each view of a result.

use std::io;

use anstream::adapter::strip_str;
use serde::Serialize;

use super::{csv, html, json, quote, text};
use crate::analysis::{
    Comparison, Odds, Patch, RollOdds, Simulation, Sweep, Tactics, TestSuite, Tuning, Weights,
};
use crate::tournament::{MatchupSweep, Matchups, Tournament};

/// A result, laid out as its command lays it out. It needs the feature `report`, which `cli` includes.
///
/// JSON and CSV are for programs, and keep their fields. Text and HTML are for people, and their
/// wording and layout may improve in any release.
///
/// ```
/// use tiltyard::{Report, Scenario};
///
/// let odds = Scenario::open("potions")?.odds().run()?;
/// assert!(odds.to_text().contains("exploded"));
/// assert!(odds.to_json().starts_with("{\n  \"version\": 1,"));
/// assert!(odds.to_html().contains("come out perfect.</h1>"));
/// # Ok::<(), tiltyard::Error>(())
/// ```
pub trait Report: Views {
    /// What the command prints, without colour.
    fn to_text(&self) -> String {
        strip_str(&self.text()).to_string()
    }

    /// What `--json` prints.
    fn to_json(&self) -> String {
        written(|out| json::write(self, out))
    }

    /// What `--csv` writes, if the result is a table.
    fn to_csv(&self) -> Option<String> {
        self.csv()
    }

    /// The page that `--html` writes, without the examples and the command that reproduces it.
    fn to_html(&self) -> String {
        self.html()
    }
}

/// What each result supplies. Other crates cannot name it, so [`Report`] is free to grow.
pub trait Views: Serialize + Sized {
    /// With colour.
    fn text(&self) -> String;
    fn html(&self) -> String;
    fn csv(&self) -> Option<String> {
        None
    }
}

/// Every view writes UTF-8, and writing to memory cannot fail.
fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    _ = write(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A row for each result: its text, its page and, if it is a table, its CSV.
macro_rules! reports {
    ($($result:ty: $text:expr, $page:expr $(, $csv:expr)?;)*) => {$(
        impl Report for $result {}

        impl Views for $result {
            fn text(&self) -> String {
                $text(self)
            }

            fn html(&self) -> String {
                $page(self).to_string()
            }

            $(fn csv(&self) -> Option<String> {
                Some(written(|out| $csv(self, out)))
            })?
        }
    )*};
}

reports! {
    Simulation: |it| text::sim(it, "tiltyard run SCENARIO"), html::sim;
    Odds: text::odds, html::odds;
    RollOdds: text::roll, html::roll, csv::roll;
    Sweep: text::sweep, html::sweep, csv::sweep;
    Tuning: |it| text::tune(it, &assignment(it)), |it| html::tune(it, &assignment(it)), csv::tuning;
    Patch: text::patch, html::patch, csv::patch;
    Tactics: text::tactics, html::tactics;
    Weights: text::weights, html::weights, csv::weights;
    Comparison: text::compare, html::compare;
    TestSuite: text::test, html::test;
    Tournament: text::tournament, html::tournament, csv::standings;
    Matchups: |it| text::matchups(it, None), |it| html::matchups(it, "A roster", None), csv::matchups;
    MatchupSweep: text::matchup_sweep, |it| html::matchup_sweep(it, "A roster"), csv::matchup_sweep;
}

fn assignment(result: &Tuning) -> String {
    quote(format!("{}={}", result.path().as_str(), result.value().as_str()))
}
