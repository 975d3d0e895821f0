//! A request that a Rust program is filling in, and the options that several have in common.

use super::shared::{MaxStates, Method, Seed, Trials};
use crate::base::Control;

/// A request, and what it is about. Each kind has a name, such as [`SimJob`](crate::SimJob), whose
/// page has its own options and its `run`.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `run` is called"]
pub struct Job<On, R> {
    pub(crate) on: On,
    pub(crate) request: R,
    pub(crate) control: Control,
}

impl<On, R: Default> Job<On, R> {
    /// With every option at its default.
    pub(crate) fn on(on: On) -> Self {
        Self { on, request: R::default(), control: Control::new() }
    }
}

impl<On, R> Job<On, R> {
    /// Its threads, progress reports and early stop.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    pub(super) fn with(mut self, change: impl FnOnce(&mut R)) -> Self {
        change(&mut self.request);
        self
    }
}

impl<On, R: AsMut<Seed>> Job<On, R> {
    /// The seed. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|request| request.as_mut().seed = Some(seed))
    }
}

impl<On, R: AsMut<Option<Trials>>> Job<On, R> {
    /// How many trials. They count what the command's `--trials` counts, with the same default.
    pub fn trials(self, trials: u64) -> Self {
        self.with(|request| *request.as_mut() = Some(Trials(trials)))
    }
}

impl<On, R: AsMut<Method>> Job<On, R> {
    /// Whether it solves, as [`Scenario::odds`](crate::Scenario::odds) does, or samples. A test that
    /// is told neither solves where that is cheap.
    pub fn exact(self, exact: bool) -> Self {
        self.with(|request| {
            let method = request.as_mut();
            (method.exact, method.always_samples) = (exact, !exact);
        })
    }
}

impl<On, R: AsMut<MaxStates>> Job<On, R> {
    /// The most states in solving one scenario; the default is 5,000,000. Above that, the limits on
    /// branches and on memory grow in proportion.
    pub fn max_states(self, states: u64) -> Self {
        self.with(|request| *request.as_mut() = MaxStates(states))
    }
}
