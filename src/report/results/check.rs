//! How a file came through its check.

use crate::base::{Diagnostic, Plain};
use crate::report::numbers::counted;

/// `problems` are the file's errors if it has any, and else its warnings.
pub(crate) fn verdict(file: &str, problems: &[Diagnostic]) -> String {
    let count = problems.len() as u64;
    let verdict = match problems.first() {
        None => "ok".into(),
        Some(first) if first.is_warning() => format!("ok, with {}", counted(count, "warning")),
        Some(_) => counted(count, "error"),
    };
    format!("{}: {verdict}\n", Plain(file))
}
