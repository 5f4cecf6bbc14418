//! A process that a supervisor or a warm runtime started, and the channel that reports its end.

use std::fs::File;
use std::io::Read;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Pid, Signal};

use super::cgroups::Lease;
use super::os::{Broker, ProcessTree};

pub struct Child {
    pub pid: i32,
    pub tree: ProcessTree,
    pub broker: Option<Broker>,
    pub cgroup: Option<Lease>,
    reports: File,
    ended: bool,
}

impl Child {
    pub fn new(pid: i32, reports: OwnedFd) -> Child {
        Child {
            pid,
            tree: ProcessTree::new(pid),
            broker: None,
            cgroup: None,
            reports: reports.into(),
            ended: false,
        }
    }

    /// Reads the first report, which is the process id, or a negated error number if the process
    /// could not be started.
    pub fn started(reports: OwnedFd) -> Result<Child> {
        let mut reports = File::from(reports);
        match report(&mut reports)? {
            pid @ 2.. => Ok(Child::new(pid, reports.into())),
            error => bail!(std::io::Error::from_raw_os_error(error.saturating_neg())),
        }
    }

    /// Prepares to watch the next job of a process that runs many jobs. Returns the processor time
    /// that the process has used so far.
    pub fn begin_next_job(&mut self) -> Duration {
        self.ended = false;
        self.tree.cpu()
    }

    /// Becomes readable when the process and all its descendants have ended.
    pub fn ending(&self) -> BorrowedFd<'_> {
        self.reports.as_fd()
    }

    pub fn ends_within(&self, time: Duration) -> bool {
        let mut reports = [PollFd::new(&self.reports, PollFlags::IN)];
        poll(&mut reports, time.try_into().ok().as_ref()) == Ok(1)
    }

    /// Whether the kernel has killed one of its processes at the cap on memory.
    pub fn has_reached_cap(&self) -> bool {
        self.cgroup.as_ref().is_some_and(Lease::has_killed)
    }

    /// Whether [`Child::status`] has been called for the current job.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Waits until the process has ended, and returns its exit status.
    pub fn status(&mut self) -> Result<ExitStatus> {
        self.ended = true;
        report(&mut self.reports).map(ExitStatus::from_raw)
    }

    /// Asks the supervisor to end the process, and waits until all its descendants have ended too.
    pub fn end(&mut self) {
        if !self.ended {
            let _ = rustix::net::shutdown(&self.reports, rustix::net::Shutdown::Write);
            let _ = self.status();
        }
    }

    /// Kills a process that a warm runtime forked. The runtime is in the sandbox, so it may not be
    /// allowed to kill the process itself.
    pub fn kill(&mut self) {
        let live = !self.ended && !self.ends_within(Duration::ZERO);
        if let Some(pid) = Pid::from_raw(self.pid).filter(|_| live) {
            let _ = process::kill_process_group(pid, Signal::KILL);
            let _ = process::kill_process(pid, Signal::KILL);
        }
        self.end();
    }
}

fn report(reports: &mut File) -> Result<i32> {
    let mut number = [0; 4];
    reports.read_exact(&mut number).context("the supervisor process ended unexpectedly")?;
    Ok(i32::from_be_bytes(number))
}
