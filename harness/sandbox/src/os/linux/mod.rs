//! Linux: `/proc` tells what a program uses and waits for; Landlock and seccomp contain it.

mod sandbox;
mod seccomp;
mod spawn;
mod syscall;
mod tree;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustix::process::{self, Pid, Signal};
pub use sandbox::{Cell, Sandbox};
pub use spawn::spawn;
pub use tree::Tree;

/// Still right after the binary on disk has been replaced.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok(PathBuf::from("/proc/self/exe"))
}

pub fn kernel_shows_reads() -> bool {
    std::fs::read("/proc/self/syscall").is_ok_and(|said| !said.is_empty())
}

pub fn adopts_orphans() -> bool {
    static LISTS_CHILDREN: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    *LISTS_CHILDREN
}

/// Adopts whatever a dead leader leaves, and drops the descriptors that viva inherited.
pub fn become_warden() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let _ = rustix::thread::set_name(c"viva-warden");
    let open = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> = open.filter_map(|fd| fd.file_name().to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: the warden has only just started, and owns none of these.
        unsafe { libc::close(number) };
    }
}

/// Keeps a dialogue's orphans within its tree, where they are counted, and dies with the warden.
pub fn become_leader() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
}

/// The children of a process's first thread.
pub fn children_of(pid: i32) -> Vec<i32> {
    tree::numbers_in(&format!("/proc/{pid}/task/{pid}/children"))
}

/// The warden adopts the group's members, and ends them while their ids are certain.
pub fn end_group_of_dead(leader: Pid) {
    if !adopts_orphans() {
        let _ = process::kill_process_group(leader, Signal::KILL);
    }
}
