//! Showing that long work is getting on.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::remark;
use crate::base::Control;

/// A progress bar on a terminal, for as long as this lives, and then the time taken if it was long.
pub(in crate::cli) struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    /// Work that is over sooner than this shows no bar.
    const PATIENCE: Duration = Duration::from_millis(200);

    /// `unit` is what is being counted.
    pub fn new(unit: &str) -> Self {
        let template =
            format!("{{spinner}} {{wide_bar}} {{human_pos}} of {{human_len}} {unit} ({{elapsed}})");
        let style = ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: ProgressBar::no_length().with_style(style), started: Instant::now() }
    }

    /// Writes a line above the bar.
    pub fn remark(&self, line: &str) {
        self.bar.suspend(|| remark(line));
    }

    pub fn control(&self, control: Control) -> Control {
        let (bar, started) = (self.bar.clone(), self.started);
        if bar.is_hidden() {
            return control;
        }
        control.on_progress(move |done, expected| {
            if started.elapsed() > Self::PATIENCE {
                if bar.length() != Some(expected) {
                    bar.set_length(expected);
                }
                bar.set_position(done);
            }
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        if self.started.elapsed() > Self::PATIENCE && std::io::stderr().is_terminal() {
            remark(format_args!("took {:.1?}", self.started.elapsed()));
        }
    }
}
