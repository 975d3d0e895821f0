//! The terminal, as the host of a request.

use super::output::{self, Progress};
use crate::answer::Host;
use crate::base::{Control, Diagnostic};
use crate::dice::draw_seed;

#[derive(clap::Args)]
pub(super) struct Threads {
    /// How many threads to use; it changes no result [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
}

impl Threads {
    pub fn control(&self) -> Control {
        Control::new().threads(self.threads.unwrap_or(0) as usize)
    }

    pub fn host(&self) -> Terminal {
        Terminal { control: self.control(), progress: None }
    }
}

/// Shows the seed, the warnings and the progress on standard error. The bar goes when this does.
#[derive(Default)]
pub(super) struct Terminal {
    control: Control,
    progress: Option<Progress>,
}

impl Host for Terminal {
    fn seed(&mut self) -> u64 {
        let seed = draw_seed();
        output::remark(format_args!("seed: {seed}"));
        seed
    }

    fn control(&mut self, unit: &str) -> Control {
        self.progress.insert(Progress::new(unit)).control(self.control.clone())
    }

    fn foretell(&mut self, line: &str) {
        self.progress.iter().for_each(|progress| progress.remark(line));
    }

    fn warn(&mut self, warnings: &[Diagnostic]) {
        self.progress = None;
        output::diagnose(warnings);
    }
}
