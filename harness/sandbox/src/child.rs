//! A process that was started for us, and the channel on which its end is reported.

use std::fs::File;
use std::io::Read;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Pid, Signal};

use super::os::Tree;

pub struct Child {
    pub pid: i32,
    pub tree: Tree,
    reports: File,
    ended: bool,
}

impl Child {
    pub fn new(pid: i32, reports: OwnedFd) -> Child {
        Child { pid, tree: Tree::new(pid), reports: reports.into(), ended: false }
    }

    /// Reads the first report: the process's id, or an error number below zero.
    pub fn started(reports: OwnedFd) -> Result<Child> {
        let mut reports = File::from(reports);
        match report(&mut reports)? {
            pid @ 2.. => Ok(Child::new(pid, reports.into())),
            error => bail!(std::io::Error::from_raw_os_error(error.saturating_neg())),
        }
    }

    /// For a process that does job after job: gives the processor time that it has used so far.
    pub fn start_again(&mut self) -> Duration {
        self.ended = false;
        self.tree.cpu()
    }

    /// Becomes readable when the process and all that it started are gone.
    pub fn ending(&self) -> BorrowedFd<'_> {
        self.reports.as_fd()
    }

    pub fn ends_within(&self, time: Duration) -> bool {
        let mut reports = [PollFd::new(&self.reports, PollFlags::IN)];
        poll(&mut reports, time.try_into().ok().as_ref()) == Ok(1)
    }

    /// Whether its end has been heard.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Waits for the end.
    pub fn status(&mut self) -> Result<ExitStatus> {
        self.ended = true;
        report(&mut self.reports).map(ExitStatus::from_raw)
    }

    /// Has the warden end the process, and waits until all that it started are gone.
    pub fn end(&mut self) {
        if !self.ended {
            let _ = rustix::net::shutdown(&self.reports, rustix::net::Shutdown::Write);
            let _ = self.status();
        }
    }

    /// Ends a fork of a warm runtime, which is in the sandbox and may not be able to.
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
    reports.read_exact(&mut number).context("the launcher has gone")?;
    Ok(i32::from_be_bytes(number))
}
