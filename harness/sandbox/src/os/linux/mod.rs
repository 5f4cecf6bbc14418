//! Linux: `/proc` shows what a program uses and waits for, and Landlock and seccomp restrict it.

mod broker;
mod sandbox;
mod seccomp;
mod spawn;
mod syscall;
mod tree;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use broker::Broker;
use rustix::process::{self, Pid, Signal};
pub use sandbox::{Restrictions, Sandbox, allows_broker, refuses_moves};
pub use spawn::spawn;
pub use tree::ProcessTree;

/// The path of viva's binary. It stays valid even if the file on disk is replaced.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok(PathBuf::from("/proc/self/exe"))
}

pub fn kernel_shows_reads() -> bool {
    std::fs::read("/proc/self/syscall").is_ok_and(|output| !output.is_empty())
}

pub fn adopts_orphans() -> bool {
    static LISTS_CHILDREN: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    *LISTS_CHILDREN
}

/// Makes this process adopt the processes that an ended leader leaves behind, and closes the
/// descriptors that it inherited from viva.
pub fn become_supervisor() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let _ = rustix::thread::set_name(c"viva-supervisor");
    let open = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> = open.filter_map(|fd| fd.file_name().to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: the supervisor has only just started, so no Rust value owns this descriptor.
        unsafe { libc::close(number) };
    }
}

/// Makes this process adopt its own orphans, so that they count towards its limits. Also makes the
/// kernel kill it if the supervisor dies.
pub fn become_leader() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
}

/// The children of a process's first thread.
pub fn children_of(pid: i32) -> Vec<i32> {
    tree::numbers_in(&format!("/proc/{pid}/task/{pid}/children"))
}

/// Kills the process group of an ended leader, unless the supervisor can list its orphans. Killing
/// those one by one is safer, because their ids cannot be reused until they are reaped.
pub fn kill_group_of_ended_leader(leader: Pid) {
    if !adopts_orphans() {
        let _ = process::kill_process_group(leader, Signal::KILL);
    }
}
