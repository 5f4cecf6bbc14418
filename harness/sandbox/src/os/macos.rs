//! macOS: processes can be measured, but the kernel does not reveal a blocked read, and there is no
//! sandbox.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Signal};

use super::{Usage, Wait};
use crate::supervisor::Request;
use crate::terminal::Terminal;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn kernel_shows_reads() -> bool {
    false
}

pub fn adopts_orphans() -> bool {
    false
}

pub fn become_supervisor() {}

pub fn become_leader() {}

/// Runs `prepare` in a new process, and then the command. The caller must have one thread.
pub fn spawn(
    mut command: Command,
    prepare: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) -> io::Result<Pid> {
    // SAFETY: the caller has only one thread, so the forked child inherits no held lock and may
    // call any function.
    Ok(Pid::from_child(&unsafe { command.pre_exec(prepare) }.spawn()?))
}

/// macOS gives orphans to `launchd`, so only the ended leader's process group can be killed.
pub fn kill_group_of_ended_leader(leader: Pid) {
    let _ = rustix::process::kill_process_group(leader, Signal::KILL);
}

pub fn allows_broker() -> bool {
    false
}

pub fn refuses_moves() -> bool {
    false
}

pub enum Broker {}

impl Broker {
    pub fn start(_: OwnedFd, _: i32, _: &Request) -> io::Result<Broker> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn denied(&self) -> Option<&'static str> {
        match *self {}
    }
}

pub struct Sandbox;

#[derive(Default)]
pub struct Restrictions {}

impl Sandbox {
    pub fn enter(_has_broker: bool) -> Sandbox {
        Sandbox
    }

    pub fn restrictions(
        &mut self,
        _request: &Request,
        _terminal: BorrowedFd,
    ) -> io::Result<Restrictions> {
        Ok(Restrictions {})
    }
}

impl Restrictions {
    pub fn apply(&mut self) -> io::Result<Option<OwnedFd>> {
        Ok(None)
    }
}

/// A process and its descendants.
pub struct ProcessTree {
    root: i32,
}

impl ProcessTree {
    pub fn new(root: i32) -> ProcessTree {
        ProcessTree { root }
    }

    pub fn is_hidden(&self) -> bool {
        true
    }

    pub fn waits_to_read(&mut self, _terminal: &Terminal) -> bool {
        false
    }

    pub fn polls(&mut self, _terminal: &Terminal) -> Option<Wait> {
        None
    }

    pub fn longest_sleep(&self) -> Option<Duration> {
        None
    }

    pub fn is_busy_waiting(&mut self) -> bool {
        false
    }

    pub fn cpu(&mut self) -> Duration {
        self.usage().cpu
    }

    pub fn usage(&mut self) -> Usage {
        let mut usage = Usage::default();
        let mut pending = vec![self.root];
        while let Some(pid) = pending.pop() {
            let Some(task) = task(pid) else { continue };
            usage.cpu += from_ticks(task.pti_total_user + task.pti_total_system);
            usage.resident_bytes += task.pti_resident_size;
            usage.processes += 1;
            usage.threads += task.pti_threadnum as usize;
            usage.running |= task.pti_numrunning > 0;
            pending.extend(children_of(pid));
        }
        usage
    }
}

fn task(pid: i32) -> Option<libc::proc_taskinfo> {
    let mut task = MaybeUninit::<libc::proc_taskinfo>::zeroed();
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: the buffer has the size that is passed, and any bytes are a valid value of it.
    unsafe {
        let filled =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, task.as_mut_ptr().cast(), size);
        (filled == size).then(|| task.assume_init())
    }
}

pub fn children_of(pid: i32) -> Vec<i32> {
    let mut pids = vec![0; 1024];
    // SAFETY: the buffer has the size that is passed.
    unsafe {
        libc::proc_listchildpids(pid, pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as i32)
    };
    pids.retain(|&pid| pid > 0);
    pids
}

/// Converts processor time from the machine's ticks, which are nanoseconds only on Intel.
fn from_ticks(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> i32;
    }
    let mut ratio = [1, 1];
    // SAFETY: the function fills in two 32-bit numbers.
    unsafe { mach_timebase_info(&mut ratio) };
    Duration::from_nanos(ticks * u64::from(ratio[0]) / u64::from(ratio[1]))
}
