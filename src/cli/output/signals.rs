//! Ending cleanly on a signal.
//!
//! The program always dies of the signal that it got, since that is how a shell knows to leave a
//! loop. Before that it removes any draft, and on Ctrl-C it lets work that can stop early do so.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use self::system::{INTERRUPT, Signal};

/// What a signal has to see to.
pub(super) struct Watch {
    /// Set by the first Ctrl-C, for work that can stop early.
    stop: Option<Arc<AtomicBool>>,
    interrupted_at: Option<Instant>,
    /// A half-written file, which must not be left behind.
    pub draft: Option<PathBuf>,
}

static WATCH: Mutex<Watch> = Mutex::new(Watch { stop: None, interrupted_at: None, draft: None });

/// Starts watching, which must first happen before the work has started any threads. No signal
/// ends the program while the guard is held.
pub(super) fn watch() -> MutexGuard<'static, Watch> {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| system::listen(|signal| state().receive(signal)));
    state()
}

fn state() -> MutexGuard<'static, Watch> {
    WATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    /// `timeout` and its like signal both the process and its group, which is still one request.
    const ECHO: Duration = Duration::from_millis(300);

    fn receive(&mut self, signal: Signal) {
        if let Some(stop) = self.stop.as_ref().filter(|_| signal == INTERRUPT)
            && self.interrupted_at.get_or_insert_with(Instant::now).elapsed() < Self::ECHO
        {
            return stop.store(true, Ordering::Relaxed);
        }
        if let Some(draft) = &self.draft {
            _ = std::fs::remove_file(draft);
        }
        system::die_of(signal);
    }
}

/// Makes the first Ctrl-C set the flag, and a later one end the program.
pub(in crate::cli) fn catch_interrupt() -> Arc<AtomicBool> {
    Arc::clone(watch().stop.insert(Arc::default()))
}

/// Ends the program if a Ctrl-C was put off. All output must have been flushed.
pub(in crate::cli) fn die_if_interrupted() {
    if state().interrupted_at.is_some() {
        system::die_of(INTERRUPT);
    }
}

pub(in crate::cli) use system::survive_size_limit;

/// The signals are blocked, and a thread waits for them. With no handler to undo, raising one again
/// does what it would have done at first.
#[cfg(unix)]
mod system {
    pub(super) use nix::sys::signal::Signal;
    use nix::sys::signal::{SigSet, raise};

    pub(super) const INTERRUPT: Signal = Signal::SIGINT;

    pub(super) fn listen(receive: fn(Signal)) {
        let ending = [INTERRUPT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT];
        let signals: SigSet = ending.into_iter().filter(|&signal| !is_ignored(signal)).collect();
        let wait = move || std::iter::from_fn(|| signals.wait().ok()).for_each(receive);
        if signals.thread_block().is_ok() && std::thread::Builder::new().spawn(wait).is_err() {
            _ = signals.thread_unblock();
        }
    }

    /// Whether the parent has it ignored, as `nohup` does. Linux would still hand it to a thread
    /// that waits for it.
    fn is_ignored(signal: Signal) -> bool {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
        mask.is_some_and(|mask| mask >> (signal as u32 - 1) & 1 == 1)
    }

    pub(super) fn die_of(signal: Signal) -> ! {
        _ = SigSet::from(signal).thread_unblock().and_then(|()| raise(signal));
        // The first process of a container survives that.
        std::process::exit(128 + signal as i32)
    }

    /// Has a write past `ulimit -f` fail as on a full disk. It would otherwise kill the process,
    /// and leave a draft behind.
    pub(in crate::cli) fn survive_size_limit() {
        _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    }
}

#[cfg(not(unix))]
mod system {
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct Signal;

    pub(super) const INTERRUPT: Signal = Signal;

    pub(super) fn listen(receive: fn(Signal)) {
        // Without a handler, Ctrl-C simply ends the program.
        _ = ctrlc::set_handler(move || receive(INTERRUPT));
    }

    pub(super) fn die_of(_: Signal) -> ! {
        std::process::exit(crate::cli::Status::Interrupted as i32)
    }

    pub(in crate::cli) fn survive_size_limit() {}
}
