//! A JVM that keeps running in one terminal, and does one job after another.
//!
//! It reads commands from descriptor 3. It reports the end of each job on descriptor 4, in the
//! format in which the supervisor reports the end of a process. So a job is watched and limited
//! like any process.

use std::io::{PipeWriter, Write};
use std::os::fd::AsFd;
use std::path::Path;

use anyhow::{Result, ensure};
use viva_model::dialogue::{End, Limits, Reply, Transcript};

use crate::child::Child;
use crate::driver::DialogueDriver;
use crate::meter::{AdaptiveLimits, Meter};
use crate::slots::Slot;
use crate::terminal::Terminal;
use crate::watcher::Watcher;
use crate::{Command, Launcher, Machine};

pub struct PersistentJvm {
    pub terminal: Terminal,
    pub job: Child,
    commands: PipeWriter,
    process: Child,
}

impl PersistentJvm {
    /// Starts the JVM in `folder`, where it may write.
    pub fn start(
        launcher: &Launcher,
        command: &Command,
        folder: &Path,
        limits: &Limits,
    ) -> Result<PersistentJvm> {
        let terminal = Terminal::open()?;
        let (their_commands, commands) = std::io::pipe()?;
        let (reports, their_reports) = std::io::pipe()?;
        let request = launcher.request(command, folder, &terminal, limits);
        let process = launcher.spawn(&request, &[their_commands.as_fd(), their_reports.as_fd()])?;
        Ok(PersistentJvm {
            terminal,
            job: Child::new(process.pid, reports.into()),
            commands,
            process,
        })
    }

    pub fn command(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.commands.write_all(bytes)?)
    }

    /// Watches the next job.
    pub fn watch<'a>(&'a mut self, machine: &Machine, meter: Meter<'a>) -> Watcher<'a> {
        let meter = meter.not_counting_cpu(self.job.begin_next_job());
        Watcher::new(machine, &self.terminal, &mut self.job, meter)
    }

    /// Waits until a job that reads no input has exited, and returns what it printed.
    pub fn finish(
        &mut self,
        machine: &Machine,
        limits: &Limits,
        folder: &Path,
        slot: &mut Slot,
    ) -> Result<Transcript> {
        let adaptive_limits = AdaptiveLimits::default();
        let watcher = self
            .watch(machine, Meter::new(limits, &adaptive_limits, folder, slot))
            .without_terminal_input();
        let transcript = DialogueDriver::new(watcher).run(&mut |_: &Transcript| Reply::Stop)?;
        ensure!(matches!(transcript.end, End::Exited(_)), "a reused JVM exceeded a limit");
        Ok(transcript)
    }
}

impl Drop for PersistentJvm {
    fn drop(&mut self) {
        self.process.end();
    }
}
