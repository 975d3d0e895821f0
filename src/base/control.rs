//! How a long job is carried out: its threads, its progress, and stopping it early.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::{io, panic, thread};

use crate::base::error::{Error, Result};
use crate::base::memory::threads_that_fit;
use crate::base::parts::{Division, Mergeable};

/// How a long job is carried out. Short of stopping it, none of this changes its result.
#[derive(Clone, Default)]
pub struct Control {
    threads: Option<usize>,
    /// About how many bytes each thread will take.
    footprint: u64,
    progress: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
    stop: Option<Arc<AtomicBool>>,
    division: Option<Arc<Division>>,
}

impl Control {
    /// More than any machine gains from. WebAssembly cannot start any.
    const MOST_THREADS: usize = if cfg!(target_family = "wasm") { 1 } else { 256 };

    /// All cores, and no reports.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads. 0 means all cores. Fewer are used if memory is short.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: (threads > 0).then_some(threads), ..self }
    }

    /// Calls `report` now and then, from any thread, with the work done and the work expected.
    pub fn on_progress(self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    /// Once `stop` is true, a simulation ends early, with a result that is marked as partial.
    /// Any other job ends with an error.
    pub fn stop_when(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Has a simulation, a sweep, matchups or a tournament's trials done elsewhere, in stages of up to
    /// so many `parts`. For each stage, `dispatch` is given a ticket for each part. It must have
    /// [`run_part`](Self::run_part) called with each, and yield the results in order.
    ///
    /// ```
    /// use tiltyard::{Control, Scenario};
    ///
    /// let job = |control| Scenario::open("party")?.sim().trials(100).control(control).run();
    /// let on_a_worker = move |ticket: String| Control::new().run_part(&ticket, job);
    /// let control = Control::new().in_parts(4, move |all| all.into_iter().map(on_a_worker));
    /// assert_eq!(job(control)?, job(Control::new())?);
    /// # Ok::<(), tiltyard::Error>(())
    /// ```
    pub fn in_parts<I: Iterator<Item = Result<String>> + 'static>(
        self,
        parts: u64,
        dispatch: impl Fn(Vec<String>) -> I + Send + Sync + 'static,
    ) -> Self {
        let division = Division::leading(parts, Box::new(move |all| Box::new(dispatch(all))));
        Self { division: Some(Arc::new(division)), ..self }
    }

    /// Does the part of a job that a ticket from [`in_parts`](Self::in_parts) stands for. `job` must
    /// run the very same job, seed included, under the control that it is given.
    pub fn run_part<T>(self, ticket: &str, job: impl FnOnce(Self) -> Result<T>) -> Result<String> {
        let division = Arc::new(Division::part(ticket)?);
        let ended = job(Self { division: Some(Arc::clone(&division)), ..self });
        let unfound = || ended.err().unwrap_or_else(|| Error::new("this job has no such part"));
        division.take_found().ok_or_else(unfound)
    }

    /// Calls `work` on `numbers`. If the job is [in parts](Self::in_parts), each part does a share of them.
    pub(crate) fn divide<T: Mergeable>(
        &self,
        numbers: Range<u64>,
        work: impl FnOnce(Range<u64>, &Self) -> Result<T>,
    ) -> Result<T> {
        let (whole, end) = (Self { division: None, ..self.clone() }, numbers.end);
        match self.division.as_ref().filter(|_| !numbers.is_empty()) {
            None => work(numbers, &whole),
            Some(division) => {
                let own = |own| work(own, &whole).and_then(|found| self.check().map(|()| found));
                division.stage(numbers, own, |done| self.report(done, end))
            }
        }
    }

    /// The numbers of some jobs that do not depend on each other. A part skips all but its own.
    pub(crate) fn independent(&self, jobs: Range<u64>) -> impl Iterator<Item = u64> {
        jobs.filter(|&job| self.division.as_ref().is_none_or(|division| division.enters(job)))
    }

    pub(crate) fn report(&self, done: u64, expected: u64) {
        if let Some(report) = &self.progress {
            report(done, expected);
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// Fails once stopped, for a job whose result means nothing in part.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::new("stopped before it had finished")) } else { Ok(()) }
    }

    /// For one piece of a larger job: whatever the piece reports, this is the progress passed on.
    pub(crate) fn within(self, done: u64, expected: u64) -> Self {
        self.counting(move |_| done, expected)
    }

    /// For work that counts in units of its own. `done` turns that count into progress out of `expected`.
    pub(crate) fn counting(
        &self,
        done: impl Fn(u64) -> u64 + Send + Sync + 'static,
        expected: u64,
    ) -> Self {
        let Some(report) = self.progress.clone() else { return self.clone() };
        self.clone().on_progress(move |own, _| report(done(own), expected))
    }

    /// For work on the side, whose progress is not the job's.
    pub(crate) fn quiet(&self) -> Self {
        Self { progress: None, ..self.clone() }
    }

    /// For work that takes about this many bytes on each thread.
    pub(crate) fn taking(&self, footprint: u64) -> Self {
        Self { footprint, ..self.clone() }
    }

    /// How many threads to use on work that falls into this many worthwhile pieces.
    pub(crate) fn workers(&self, pieces: u64) -> usize {
        // Stages must come in the same order everywhere.
        if self.division.is_some() {
            return 1;
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let most = self.threads.unwrap_or_else(cores).min(Self::MOST_THREADS);
        let wanted = pieces.clamp(1, most as u64);
        let fit = (wanted > 1).then(|| threads_that_fit(self.footprint)).flatten();
        fit.unwrap_or(wanted).clamp(1, wanted) as usize
    }
}

impl std::fmt::Debug for Control {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Control").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// Calls `work` on each of `workers`, each on a thread of its own.
///
/// A pool that steals work would not do: a worker may hold a lock while it calls this, and as it waits it
/// must not take up a job that needs the same lock.
pub(crate) fn in_parallel<W: Send, T: Send>(
    workers: &mut [W],
    work: impl Fn(&mut W) -> T + Sync,
) -> Result<Vec<T>> {
    if workers.len() <= 1 {
        return Ok(workers.iter_mut().map(work).collect());
    }
    let (count, work, have_all_started) = (workers.len(), &work, &OnceLock::new());
    thread::scope(|scope| {
        let start = |worker| {
            let run = move || bool::then(*have_all_started.wait(), || work(worker));
            thread::Builder::new().spawn_scoped(scope, run)
        };
        let threads: io::Result<Vec<_>> = workers.iter_mut().map(start).collect();
        have_all_started.get_or_init(|| threads.is_ok());
        let threads = threads.map_err(|error| {
            Error::new(format!("cannot start {count} threads ({error}): ask for fewer"))
        })?;
        let ends = threads.into_iter().map(|thread| thread.join());
        Ok(ends.filter_map(|end| end.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect())
    })
}
