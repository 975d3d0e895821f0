//! Ending cleanly on a signal.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use crate::cli::Status;

/// What Ctrl-C has to see to. A program can have only one handler.
pub(super) struct Interrupt {
    /// Set by the first Ctrl-C, for work that can stop early.
    flag: Option<Arc<AtomicBool>>,
    /// A half-written file, which must not be left behind.
    pub draft: Option<PathBuf>,
}

pub(super) fn interrupt() -> MutexGuard<'static, Interrupt> {
    static STATE: Mutex<Interrupt> = Mutex::new(Interrupt { flag: None, draft: None });
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler, Ctrl-C simply ends the program.
        _ = ctrlc::set_handler(|| {
            let state = interrupt();
            if state.flag.as_ref().is_none_or(|flag| flag.swap(true, Ordering::Relaxed)) {
                if let Some(draft) = &state.draft {
                    _ = std::fs::remove_file(draft);
                }
                std::process::exit(Status::Interrupted as i32);
            }
        });
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the first Ctrl-C set the flag, and the second end the program.
pub(in crate::cli) fn catch_interrupt() -> Arc<AtomicBool> {
    Arc::clone(interrupt().flag.insert(Arc::default()))
}

/// Has a write past `ulimit -f` fail as on a full disk. It would otherwise kill the process, and
/// leave a draft behind.
pub(in crate::cli) fn survive_size_limit() {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    }
}
