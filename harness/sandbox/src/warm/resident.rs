//! A JVM that stays at one terminal, and does one job after another.
//!
//! It reads commands from descriptor 3, and reports the end of each job on descriptor 4 as
//! the warden reports a process's, so a job is watched and limited like any process.

use std::io::{PipeWriter, Write};
use std::os::fd::AsFd;
use std::path::Path;

use anyhow::{Result, ensure};
use viva_model::dialogue::{End, Limits, Reply, Transcript};

use crate::child::Child;
use crate::conversation::Conversation;
use crate::meter::{Meter, Patience};
use crate::slots::Slot;
use crate::terminal::Terminal;
use crate::watch::Watch;
use crate::{Command, Launcher, Machine};

pub struct Resident {
    pub terminal: Terminal,
    pub job: Child,
    commands: PipeWriter,
    process: Child,
}

impl Resident {
    /// Starts it in `folder`, where it may write.
    pub fn start(
        launcher: &Launcher,
        command: &Command,
        folder: &Path,
        limits: &Limits,
    ) -> Result<Resident> {
        let terminal = Terminal::open()?;
        let (their_commands, commands) = std::io::pipe()?;
        let (reports, their_reports) = std::io::pipe()?;
        let request = launcher.request(command, folder, &terminal, limits);
        let process = launcher.spawn(&request, &[their_commands.as_fd(), their_reports.as_fd()])?;
        Ok(Resident { terminal, job: Child::new(process.pid, reports.into()), commands, process })
    }

    pub fn command(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.commands.write_all(bytes)?)
    }

    /// Watches the next job.
    pub fn watch<'a>(&'a mut self, machine: &Machine, meter: Meter<'a>) -> Watch<'a> {
        let meter = meter.not_counting_cpu(self.job.start_again());
        Watch::new(machine, &self.terminal, &mut self.job, meter)
    }

    /// Waits for a job that needs no keyboard to succeed, and gives what it printed.
    pub fn finish(
        &mut self,
        machine: &Machine,
        limits: &Limits,
        folder: &Path,
        slot: &mut Slot,
    ) -> Result<Transcript> {
        let patience = Patience::default();
        let watch =
            self.watch(machine, Meter::new(limits, &patience, folder, slot)).without_keyboard();
        let transcript = Conversation::new(watch).hold(&mut |_: &Transcript| Reply::Stop)?;
        ensure!(matches!(transcript.end, End::Exited(_)), "a resident JVM passed a limit");
        Ok(transcript)
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        self.process.end();
    }
}
