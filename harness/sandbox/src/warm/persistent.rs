//! A JVM or a Node process that keeps running in one terminal, and does one job after another.
//!
//! It reads commands from descriptor 3. It reports the end of each job on descriptor 4, in the
//! format in which the supervisor reports the end of a process. So a job is watched and limited
//! like any process. Descriptor 5 is the pipe for jobs that have piped input.

use std::io::{PipeWriter, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Result, ensure};
use viva_model::dialogue::{End, Limits, Reply, Setup, Transcript};

use crate::child::Child;
use crate::driver::DialogueDriver;
use crate::meter::{AdaptiveLimits, Meter};
use crate::piped::ReusablePipe;
use crate::slots::Slot;
use crate::terminal::Terminal;
use crate::watcher::Watcher;
use crate::{Command, Launcher, Machine};

pub struct PersistentProcess {
    pub terminal: Terminal,
    pub job: Child,
    commands: PipeWriter,
    input: ReusablePipe,
    process: Child,
}

impl PersistentProcess {
    /// Starts the process in `folder`, where it may write.
    pub fn start(
        launcher: &Launcher,
        command: &Command,
        folder: &Path,
        limits: &Limits,
    ) -> Result<PersistentProcess> {
        let terminal = Terminal::open()?;
        let (their_commands, commands) = std::io::pipe()?;
        let (reports, their_reports) = std::io::pipe()?;
        let request = launcher.request(command, folder, &terminal, limits);
        let input = ReusablePipe::new()?;
        let inherited = [their_commands.as_fd(), their_reports.as_fd(), input.reader()];
        let process = launcher.spawn(&request, &inherited)?;
        Ok(PersistentProcess {
            terminal,
            job: Child::new(process.pid, reports.into()),
            commands,
            input,
            process,
        })
    }

    pub fn command(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.commands.write_all(bytes)?)
    }

    /// Sends the length of a message, and then the message.
    pub fn send(&mut self, message: &[u8]) -> Result<()> {
        self.command(&[&(message.len() as u32).to_be_bytes(), message].concat())
    }

    /// Provides a dialogue's piped input, and sends the request that starts it.
    pub fn start_job(&mut self, setup: &Setup, request: &[u8]) -> Result<()> {
        if let Some(input) = &setup.piped {
            self.input.fill(input)?;
        }
        self.send(request)
    }

    /// Waits for a report outside of a job.
    pub fn next_report(&mut self, timeout: Duration) -> Result<ExitStatus> {
        ensure!(self.job.ends_within(timeout), "the program did not stop");
        self.job.status()
    }

    /// Discards the input and output that the last job has left.
    pub fn discard_streams(&mut self) -> Result<()> {
        self.input.empty()?;
        self.terminal.reset()
    }

    pub fn end(&mut self) {
        self.process.end();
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
        ensure!(matches!(transcript.end, End::Exited(_)), "a reused process exceeded a limit");
        Ok(transcript)
    }
}

impl Drop for PersistentProcess {
    fn drop(&mut self) {
        self.end();
    }
}
