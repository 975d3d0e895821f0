//! How much more memory this process may take. Only Linux says; elsewhere there is no known limit.

use std::fs::read_to_string;
use std::path::Path;

/// How many threads fit if each takes `bytes`, where any limit is known.
pub(crate) fn threads_that_fit(bytes: u64) -> Option<u64> {
    /// The addresses that the allocator and the stack reserve for each thread, used or not.
    const RESERVED: u64 = 72 << 20;

    let read = |path| read_to_string(path).unwrap_or_default();
    let (status, limits) = (read("/proc/self/status"), read("/proc/self/limits"));
    let left = |limit: Option<u64>, used| Some(limit?.saturating_sub(number(&status, used)? << 10));
    let rooms = [
        (left(number(&limits, "Max address space"), "VmSize:"), bytes + RESERVED),
        (left(number(&limits, "Max data size"), "VmData:"), bytes),
        (left(container_limit(&read("/proc/self/cgroup")), "VmRSS:"), bytes),
        (number(&read("/proc/meminfo"), "MemAvailable:").map(|kib| kib << 10), bytes),
    ];
    rooms.into_iter().filter_map(|(room, each)| room?.checked_div(each)).min()
}

/// The number after `label`, at the start of a line. There is none for "unlimited".
fn number(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The tightest limit of the process's control groups and of those above them.
fn container_limit(groups: &str) -> Option<u64> {
    let group = |line: &str| {
        let (root, file, group) = match line.split_once(':')?.1.split_once(':')? {
            ("", group) => ("/sys/fs/cgroup", "memory.max", group),
            ("memory", group) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let limit = |group: &Path| read_to_string(format!("{root}{}/{file}", group.display())).ok();
        Path::new(group).ancestors().filter_map(|group| number(&limit(group)?, "")).min()
    };
    groups.lines().filter_map(group).min()
}
