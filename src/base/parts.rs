//! One job on many machines, each of which is given the same job.
//!
//! A job is the same sequence of *stages* wherever it runs, and a stage is work on a range of numbers
//! whose results merge exactly. The job that was asked for *leads*: it does no stage itself, but
//! hands out a part of each range. Each part runs the job again from the start, takes the results of
//! earlier stages from its ticket, does its share of the next, and stops. So nothing has to be
//! sent but counts, and a job may decide what to do next from what it has found so far.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};

/// What a stage comes to for some of its numbers.
pub(crate) trait Mergeable: Serialize + DeserializeOwned {
    /// Adds the result of the numbers that come next.
    fn merge_next(&mut self, next: Self);

    /// As much of it as a job needs in order to reach its next stage.
    fn gist(&self) -> Result<String> {
        write(self)
    }
}

/// Given tickets, it has each one run somewhere, and yields their results in order.
pub(super) type Dispatch =
    dyn Fn(Vec<String>) -> Box<dyn Iterator<Item = Result<String>>> + Send + Sync;

/// Where a job stands, and the numbers that one part is to do there.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Ticket {
    release: String,
    /// Which of some independent jobs is under way, and the gists of its stages so far.
    job: u64,
    earlier: VecDeque<String>,
    numbers: Range<u64>,
}

/// A job's share in work that is divided.
pub(super) struct Division {
    /// How many parts a stage has at most, and who runs them, if this job leads.
    lead: Option<(u64, Box<Dispatch>)>,
    ticket: Mutex<Ticket>,
    /// What a part has come to.
    found: Mutex<Option<String>>,
}

pub(crate) fn write(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::new(format!("cannot send a part: {error}")))
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| Error::new(format!("cannot read a part: {error}")))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

const RELEASE: &str = env!("CARGO_PKG_VERSION");

impl Division {
    pub fn leading(parts: u64, dispatch: Box<Dispatch>) -> Self {
        let ticket = Ticket { release: RELEASE.into(), ..Ticket::default() }.into();
        Self { lead: Some((parts.max(1), dispatch)), ticket, found: Mutex::default() }
    }

    pub fn part(ticket: &str) -> Result<Self> {
        let ticket: Ticket = read(ticket)?;
        if ticket.release != RELEASE {
            return Err(Error::new(format!(
                "a worker has tiltyard {RELEASE}, not {}: install the same release everywhere",
                ticket.release
            )));
        }
        Ok(Self { lead: None, ticket: ticket.into(), found: Mutex::default() })
    }

    pub fn take_found(&self) -> Option<String> {
        lock(&self.found).take()
    }

    /// One stage. `report` hears of the number that the parts have come to.
    pub fn stage<T: Mergeable>(
        &self,
        numbers: Range<u64>,
        work: impl FnOnce(Range<u64>) -> Result<T>,
        report: impl Fn(u64),
    ) -> Result<T> {
        let mut ticket = lock(&self.ticket);
        let Some((parts, dispatch)) = &self.lead else {
            if let Some(gist) = ticket.earlier.pop_front() {
                return read(&gist);
            }
            let Range { start, end } = ticket.numbers;
            if numbers.start <= start && start < end && end <= numbers.end {
                *lock(&self.found) = Some(write(&work(start..end)?)?);
            }
            // This is how a part stops. Only one that has found nothing is seen to fail.
            return Err(Error::new("this part belongs to another job"));
        };

        let ranges: Vec<_> = split(numbers, *parts).collect();
        let tickets =
            ranges.iter().map(|own| write(&Ticket { numbers: own.clone(), ..ticket.clone() }));
        let (mut results, mut whole) = (dispatch(tickets.collect::<Result<_>>()?), None::<T>);
        let missing = || Error::new("a part has no result");
        for own in ranges {
            let next = read(&results.next().ok_or_else(missing)??)?;
            match &mut whole {
                Some(whole) => whole.merge_next(next),
                None => whole = Some(next),
            }
            report(own.end);
        }
        let whole = whole.ok_or_else(missing)?;
        ticket.earlier.push_back(whole.gist()?);
        Ok(whole)
    }

    /// Whether this has any share in one of several independent jobs, which is then under way.
    pub fn enters(&self, job: u64) -> bool {
        let mut ticket = lock(&self.ticket);
        if self.lead.is_some() {
            ticket.job = job;
            ticket.earlier.clear();
        }
        ticket.job == job
    }
}

/// At most so many even ranges, of which none is empty.
fn split(numbers: Range<u64>, parts: u64) -> impl Iterator<Item = Range<u64>> {
    let count = numbers.end - numbers.start;
    let parts = parts.min(count);
    let end = move |part| {
        numbers.start + (u128::from(count) * u128::from(part) / u128::from(parts)) as u64
    };
    (0..parts).map(move |part| end(part)..end(part + 1))
}

/// Sends numbers as their bits, since JSON has no NaN.
pub(crate) mod bits {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(values: &[f64], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(values.iter().map(|value| value.to_bits()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<f64>, D::Error> {
        Ok(Vec::<u64>::deserialize(from)?.into_iter().map(f64::from_bits).collect())
    }
}
