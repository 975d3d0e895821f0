//! The package, as the host of a request.

use indexmap::IndexMap;
use pyo3::IntoPyObject;
use tiltyard::answer::Host;
use tiltyard::{Control, Diagnostic, Report, draw_seed};

use crate::rows::Rows;

/// The views that a result has. Python gets them as a dict.
#[derive(Default, IntoPyObject)]
pub struct Views {
    pub json: String,
    pub text: Option<String>,
    pub html: Option<String>,
    pub svg: Option<String>,
    pub csv: Option<String>,
    pub rows: Option<Rows>,
    pub narration: Option<String>,
    /// Each path that a search has changed, and its new value.
    pub sets: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

impl Views {
    pub fn data(json: impl ToString) -> Self {
        Self { json: json.to_string(), ..Self::default() }
    }

    pub fn setting<'s>(self, sets: impl IntoIterator<Item = (&'s str, &'s str)>) -> Self {
        Self { sets: sets.into_iter().map(|set| (set.0.into(), set.1.into())).collect(), ..self }
    }
}

#[derive(Default)]
pub struct Shell {
    control: Control,
    /// The seed to use if one must be drawn, where all the parts of a job have to agree.
    drawn_seed: Option<u64>,
    /// Every warning, by its text, for the result's page.
    warnings: IndexMap<String, Diagnostic>,
    /// Those that Python has yet to give.
    pub untold: Vec<String>,
}

impl Shell {
    pub fn new(control: Control, drawn_seed: Option<u64>) -> Self {
        Self { control, drawn_seed, ..Self::default() }
    }

    /// Keeps warnings that Python gave when their scenario was loaded.
    pub fn recall(&mut self, warnings: &[Diagnostic]) {
        self.warnings.extend(warnings.iter().map(|it| (it.to_string(), it.clone())));
    }

    pub fn views(&self, result: &impl Report) -> Views {
        let html = result.to_html_with(&Vec::from_iter(self.warnings.values().cloned()));
        let (text, html, csv) = (Some(result.to_text()), Some(html), result.to_csv());
        Views {
            json: result.to_json(),
            text,
            html,
            svg: Some(result.to_svg()),
            csv,
            ..Views::default()
        }
    }
}

impl Host for Shell {
    fn seed(&mut self) -> u64 {
        self.drawn_seed.unwrap_or_else(draw_seed)
    }

    fn control(&mut self, _: &str) -> Control {
        self.control.clone()
    }

    fn warn(&mut self, warnings: &[Diagnostic]) {
        for warning in warnings {
            if self.warnings.insert(warning.to_string(), warning.clone()).is_none() {
                self.untold.push(warning.to_string());
            }
        }
    }
}
