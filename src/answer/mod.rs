//! Carries a request out, the same for the command line, Python and the playground.
//!
//! Each request has a method `answer`. It takes what the command is about and a [`Host`], and chooses
//! the job, draws the seed if one is needed, and passes on the warnings.

mod entrants;
mod problem;
mod roster;
mod scenario;
mod workbench;

pub use self::entrants::Entrants;
pub use self::problem::Problem;
pub use self::roster::{Matched, Narrator};
pub use self::workbench::{Tuned, rewritten};
use crate::base::{Control, Diagnostic, Error, Result};
use crate::request::{Job, MaxStates, Method, Seed};

/// The program that a request is answered in.
pub trait Host {
    /// A seed, for a request that needs one and has none.
    fn seed(&mut self) -> u64;

    /// How to carry out the work, whose progress counts `unit`.
    fn control(&mut self, unit: &str) -> Control;

    /// Hears of what looks like a mistake in a file that was loaded on the way.
    fn warn(&mut self, warnings: &[Diagnostic]);

    /// Hears a line of the answer that is known long before the rest.
    fn foretell(&mut self, _line: &str) {}
}

/// The plainest host. Its seed is 0, as a job's is, and it shows nothing.
impl Host for Control {
    fn seed(&mut self) -> u64 {
        0
    }

    fn control(&mut self, _: &str) -> Control {
        self.clone()
    }

    fn warn(&mut self, _: &[Diagnostic]) {}
}

impl Seed {
    pub(crate) fn settle(&mut self, host: &mut dyn Host) -> u64 {
        *self.seed.get_or_insert_with(|| host.seed())
    }
}

impl Method {
    fn check(self) -> Result<()> {
        match self.exact || self.max_states == MaxStates::default() {
            true => Ok(()),
            false => Err(Error::new("`max_states` is only for `exact`")),
        }
    }

    /// What is solved draws no seed.
    fn settle(&mut self, host: &mut dyn Host) -> Result<()> {
        self.check()?;
        if !self.exact {
            self.seed.settle(host);
        }
        Ok(())
    }
}

fn job<On, R>(on: On, request: R, host: &mut dyn Host, unit: &str) -> Job<On, R> {
    Job { on, request, control: host.control(unit) }
}
