//! The one public way to each view of a result.

use std::io;

use anstream::adapter::strip_str;
use serde::Serialize;

use super::html::{Example, Page};
use super::{csv, html, json, quote, text};
use crate::analysis::{
    Comparison, Odds, Patch, RollOdds, Simulation, Sweep, Tactics, TestSuite, Tuning, Weights,
};
use crate::base::error::Diagnostic;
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
        strip_str(&self.text(&Context::default())).to_string()
    }

    /// What `--json` prints.
    fn to_json(&self) -> String {
        written(|out| json::write(self, out))
    }

    /// What `--csv` writes, if the result is a table.
    fn to_csv(&self) -> Option<String> {
        Self::CSV.map(|csv| written(|out| csv(self, out)))
    }

    /// The page that `--html` writes, without the examples and the command that reproduces it.
    fn to_html(&self) -> String {
        self.to_html_with(&[])
    }

    /// The same page, with the warnings of the scenario or roster that the result came from.
    fn to_html_with(&self, warnings: &[Diagnostic]) -> String {
        self.html(Context { warnings: warnings.to_vec(), ..Context::default() })
    }
}

/// What each result supplies. Other crates cannot name it, so [`Report`] is free to grow.
pub trait Views: Serialize + Sized {
    /// With colour.
    fn text(&self, context: &Context) -> String;
    fn html(&self, context: Context) -> String;

    /// How it is written as a table, if it is one.
    const CSV: Option<WriteCsv<Self>> = None;
}

type WriteCsv<R> = fn(&R, &mut dyn io::Write) -> io::Result<()>;

/// What a report tells that its result does not know. All of it may be left out.
#[derive(Default)]
pub struct Context {
    /// What to call a roster, which has no title of its own.
    pub(crate) title: Option<String>,
    /// The command that gives the same result again.
    pub(crate) command: Option<String>,
    /// The command that narrates a run of the same scenario, short of its seed and trial.
    pub(crate) replay: Option<String>,
    /// How many of a ranking of matchups to show, if not as many as usual.
    pub(crate) top: Option<usize>,
    /// The reader of a page never saw the terminal.
    pub(crate) warnings: Vec<Diagnostic>,
    /// Runs for the reader of a page.
    pub(crate) examples: Vec<Example>,
}

impl Context {
    fn roster(&self) -> &str {
        self.title.as_deref().unwrap_or("A roster")
    }

    fn complete(self, page: Page) -> String {
        let page = page.warnings(&self.warnings).examples(self.examples);
        page.command(self.command.unwrap_or_default()).to_string()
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
            fn text(&self, context: &Context) -> String {
                let text: fn(&Self, &Context) -> String = $text;
                text(self, context)
            }

            fn html(&self, context: Context) -> String {
                let page: fn(&Self, &Context) -> Page = $page;
                let page = page(self, &context);
                context.complete(page)
            }

            $(const CSV: Option<WriteCsv<Self>> = Some($csv);)?
        }
    )*};
}

reports! {
    Simulation: |it, cx| text::sim(it, cx.replay.as_deref().unwrap_or("tiltyard run SCENARIO")), |it, _| html::sim(it);
    Tuning: |it, _| text::tune(it, &assignment(it)), |it, _| html::tune(it, &assignment(it)), csv::tuning;
    Matchups: |it, cx| text::matchups(it, cx.top), |it, cx| html::matchups(it, cx.roster(), cx.top), csv::matchups;
    MatchupSweep: |it, _| text::matchup_sweep(it), |it, cx| html::matchup_sweep(it, cx.roster()), csv::matchup_sweep;
    Odds: |it, _| text::odds(it), |it, _| html::odds(it);
    RollOdds: |it, _| text::roll(it), |it, _| html::roll(it), csv::roll;
    Sweep: |it, _| text::sweep(it), |it, _| html::sweep(it), csv::sweep;
    Patch: |it, _| text::patch(it), |it, _| html::patch(it), csv::patch;
    Tactics: |it, _| text::tactics(it), |it, _| html::tactics(it);
    Weights: |it, _| text::weights(it), |it, _| html::weights(it), csv::weights;
    Comparison: |it, _| text::compare(it), |it, _| html::compare(it);
    TestSuite: |it, _| text::test(it), |it, _| html::test(it);
    Tournament: |it, _| text::tournament(it), |it, _| html::tournament(it), csv::standings;
}

fn assignment(result: &Tuning) -> String {
    quote(format!("{}={}", result.path().as_str(), result.value().as_str()))
}
