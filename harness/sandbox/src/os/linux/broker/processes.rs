//! Tells a program's own processes from all others, for signals and for `/proc`.

use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::listener::Caller;

/// What sanitizers, valgrind and runtimes read. None of these says anything about another process.
const ENTRIES: [&str; 12] = [
    "auxv", "cmdline", "comm", "environ", "fd", "limits", "maps", "smaps", "stat", "statm",
    "status", "task",
];
/// The search for the leader goes up through at most this many parents.
const MAX_GENERATIONS: usize = 1000;

/// A process and its descendants. The leader adopts orphans, so no process can leave it.
pub struct Family {
    pub leader: i32,
}

impl Family {
    /// `None` if there is no such thread or process.
    fn has(&self, mut id: i32) -> Option<bool> {
        for _ in 0..MAX_GENERATIONS {
            match process_and_parent(id)? {
                (process, _) if process == self.leader => return Some(true),
                (_, parent @ 2..) => id = parent,
                _ => break,
            }
        }
        Some(false)
    }

    pub fn refusal_of_signal(&self, target: i32) -> Option<Errno> {
        match target.checked_abs().map(|id| (id, self.has(id))) {
            // 0 stands for the caller's own group.
            Some((0, _) | (_, Some(true))) => None,
            Some((_, None)) => Some(Errno::SRCH),
            _ => Some(Errno::PERM),
        }
    }

    /// Opens a file such as `/proc/self/maps`. `None` for any other path.
    pub fn open_entry(
        &self,
        caller: &Caller,
        path: &Path,
        flags: OFlags,
    ) -> Option<Result<OwnedFd, Errno>> {
        let parts: Vec<_> =
            path.strip_prefix("/proc").ok()?.to_str()?.split_terminator('/').collect();
        let (id, entry) = match parts[..] {
            ["self", entry] => (process_and_parent(caller.thread)?.0, entry),
            ["thread-self", entry] => (caller.thread, entry),
            [id, entry] | [_, "task", id, entry] => (id.parse().ok()?, entry),
            _ => return None,
        };
        if !ENTRIES.contains(&entry) || flags.intersects(OFlags::ACCMODE) || !self.has(id)? {
            return None;
        }
        let opened =
            rustix::fs::open(format!("/proc/{id}/{entry}"), OFlags::CLOEXEC, Mode::empty());
        // The id may have passed to another process since it was checked.
        (self.has(id)? && caller.is_paused()).then_some(opened)
    }
}

fn process_and_parent(thread: i32) -> Option<(i32, i32)> {
    let status = std::fs::read(format!("/proc/{thread}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let field =
        |name| status.split('\n').find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
    field("Tgid:").zip(field("PPid:"))
}
