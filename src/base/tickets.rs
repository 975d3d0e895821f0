//! Shares numbered jobs among threads, and keeps the lowest-numbered failure.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::control::{Control, in_parallel};
use crate::base::error::{Error, Result};
use crate::base::parts::Mergeable;

/// Numbers are handed out in order, and each that is handed out is finished. So the jobs done are
/// always the first so many, and the lowest failure is found whatever the threads do. Progress is
/// reported as the next number, out of the last.
pub(crate) struct Tickets<'c> {
    next: AtomicU64,
    numbers: Range<u64>,
    share: u64,
    batch: u64,
    failed_at: AtomicU64,
    failure: Mutex<Option<(u64, Error)>>,
    control: &'c Control,
}

impl<'c> Tickets<'c> {
    pub fn new(numbers: Range<u64>, workers: usize, control: &'c Control) -> Self {
        let share = (numbers.end - numbers.start) / workers as u64;
        let batch = (share / 64).clamp(1, 256);
        let (next, failed_at) = (AtomicU64::new(numbers.start), AtomicU64::new(u64::MAX));
        Self { next, numbers, share, batch, failed_at, failure: Mutex::default(), control }
    }

    /// About how many each thread will get.
    pub fn share(&self) -> u64 {
        self.share
    }

    /// The numbers for one thread.
    pub fn draw(&self) -> impl Iterator<Item = u64> {
        let batches = std::iter::from_fn(|| {
            let open = self.failed_at.load(Relaxed) == u64::MAX && !self.control.is_stopped();
            let advance = |next: u64| {
                (open && next < self.numbers.end).then(|| next.saturating_add(self.batch))
            };
            let start = self.next.fetch_update(Relaxed, Relaxed, advance).ok()?;
            self.control.report(start, self.numbers.end);
            Some(start..self.numbers.end.min(start.saturating_add(self.batch)))
        });
        batches.flatten().take_while(|number| *number < self.failed_at.load(Relaxed)).fuse()
    }

    pub fn fail(&self, number: u64, error: Error) {
        self.failed_at.fetch_min(number, Relaxed);
        if let Ok(mut failure) = self.failure.lock()
            && failure.as_ref().is_none_or(|(lowest, _)| number < *lowest)
        {
            *failure = Some((number, error));
        }
    }

    /// The lowest-numbered failure, if there was any.
    pub fn finish(self) -> Result<()> {
        self.failure.into_inner().ok().flatten().map_or(Ok(()), |(_, error)| Err(error))
    }
}

/// Shares `numbers` among `workers`, each of which draws them on a thread of its own. It gives what each
/// made, or else the lowest-numbered failure. Being stopped short is an error.
pub(crate) fn share_out<W: Send, T: Send>(
    numbers: Range<u64>,
    workers: &mut [W],
    control: &Control,
    work: impl Fn(&mut W, &Tickets) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let tickets = Tickets::new(numbers, workers.len(), control);
    let parts = in_parallel(workers, |worker| work(worker, &tickets))?;
    tickets.finish()?;
    control.check()?;
    parts.into_iter().collect()
}

/// As [`share_out`], for results that add up in any order. If the job is
/// [in parts](Control::in_parts), this is a stage.
pub(crate) fn share_in_parts<W: Send, T: Mergeable + Send>(
    numbers: Range<u64>,
    workers: &mut [W],
    control: &Control,
    work: impl Fn(&mut W, &Tickets) -> Result<T> + Sync,
) -> Result<T> {
    control.divide(numbers, |own, control| {
        let mut found = share_out(own, workers, control, work)?.into_iter();
        let mut whole = found.next().ok_or_else(|| Error::new("there is no thread to work on"))?;
        found.for_each(|next| whole.merge_next(next));
        Ok(whole)
    })
}
