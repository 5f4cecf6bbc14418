//! The process of a host. viva enforces its limits whenever it waits for a frame.

use std::fs::File;
use std::io::{PipeReader, PipeWriter};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use viva_model::dialogue::{End, Limit, Limits, Setup};

use super::frame::Frame;
use crate::Runner;
use crate::child::Child;
use crate::meter::{AdaptiveLimits, Meter};
use crate::scratch::Scratch;
use crate::terminal::Terminal;
use crate::watcher::end_of_process;

const MEASUREMENT_INTERVAL: Duration = Duration::from_millis(10);
/// A frame may be this much longer than the limit on output, to leave room for a crash's summary.
const SPARE_BYTES: usize = 16 << 10;

pub struct HostProcess {
    child: Child,
    terminal: Terminal,
    scratch: Scratch,
    given_bytes: u64,
    commands: PipeWriter,
    replies: PipeReader,
    unsent: Vec<u8>,
    received: Vec<u8>,
    last_measured: Instant,
    /// The processor time at the first measurement of this job. Most jobs end before there is one.
    cpu_before: Option<Duration>,
    /// What this job has printed to the real terminal, which explains why a host does not start.
    pub printed: Vec<u8>,
}

impl HostProcess {
    pub fn start(runner: &Runner, hidden: bool) -> Result<HostProcess> {
        let (launcher, setup) = (&runner.launcher, Setup { hidden, ..Setup::default() });
        let (scratch, terminal) = (launcher.scratch(&setup)?, Terminal::open()?);
        let given_bytes = runner.prepare_folder(&scratch, &setup)?.2.bytes;
        let mut request =
            launcher.request(&runner.command, scratch.path(), &terminal, &runner.limits);
        request.reads_terminal = false;
        let output_bytes = runner.limits.output_kb << 10;
        request.command.env.push(("VIVA_OUTPUT_BYTES".into(), output_bytes.to_string()));
        let (their_commands, commands) = std::io::pipe()?;
        let (replies, their_replies) = std::io::pipe()?;
        rustix::io::ioctl_fionbio(&commands, true)?;
        let input = File::open("/dev/null")?;
        let inherited = [input.as_fd(), their_commands.as_fd(), their_replies.as_fd()];
        Ok(HostProcess {
            child: launcher.spawn(&request, &inherited)?,
            terminal,
            scratch,
            given_bytes,
            commands,
            replies,
            unsent: Vec::new(),
            received: Vec::new(),
            last_measured: Instant::now(),
            cpu_before: None,
            printed: Vec::new(),
        })
    }

    /// Resets the limits on processor time and on output to the real terminal.
    pub fn begin_job(&mut self) {
        self.cpu_before = None;
        self.printed.clear();
    }

    /// The frame is written during the next [`HostProcess::receive`].
    pub fn send(&mut self, frame: Frame) {
        frame.append_to(&mut self.unsent);
    }

    /// Waits for the next frame. The inner `Err` says how the process ended, or why it must.
    pub fn receive(&mut self, runner: &Runner, limits: &Limits) -> Result<Result<Frame, End>> {
        let (slot, adaptive_limits) =
            (&mut runner.launcher.machine.slots.take(), AdaptiveLimits::default());
        let folder = self.scratch.path().to_owned();
        let mut meter = Meter::new(limits, &adaptive_limits, &folder, slot)
            .not_counting_files(self.given_bytes);
        let max_bytes = (limits.output_kb << 10) as usize + SPARE_BYTES;
        let mut is_open = true;
        loop {
            if self.last_measured.elapsed() >= MEASUREMENT_INTERVAL {
                self.last_measured = Instant::now();
                let mut usage = self.child.tree.usage();
                usage.cpu = usage.cpu.saturating_sub(*self.cpu_before.get_or_insert(usage.cpu));
                if let Some(limit) = meter.measure(&usage, || None)? {
                    return Ok(Err(End::Limit(limit)));
                }
            }
            match Frame::take_from(&mut self.received, max_bytes) {
                Ok(Some(frame)) => return Ok(Ok(frame)),
                Ok(None) if self.printed.len() <= max_bytes => {}
                _ => return Ok(Err(End::Limit(Limit::Output))),
            }
            self.write_some();
            let [has_replied, has_printed, has_ended] = self.poll(is_open)?;
            if has_printed {
                self.terminal.drain(&mut self.printed, max_bytes)?;
            }
            if has_replied && is_open {
                self.received.reserve(64 << 10);
                let space = rustix::buffer::spare_capacity(&mut self.received);
                is_open = rustix::io::read(&self.replies, space) != Ok(0);
            } else if has_ended {
                return end_of_process(self.child.status()?, &self.child, &meter).map(Err);
            }
        }
    }

    fn write_some(&mut self) {
        if !self.unsent.is_empty() {
            match rustix::io::write(&self.commands, &self.unsent) {
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(Errno::AGAIN | Errno::INTR) => {}
                // The host has closed the pipe, so it will soon end or reach a limit.
                Err(_) => self.unsent.clear(),
            }
        }
    }

    /// Whether there is something to read from the replies, the terminal and the supervisor.
    fn poll(&self, replies_are_open: bool) -> Result<[bool; 3]> {
        let replies = if replies_are_open { self.replies.as_fd() } else { self.child.ending() };
        let readable = |descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN);
        let mut polled = [
            readable(replies),
            readable(self.terminal.output()),
            readable(self.child.ending()),
            PollFd::new(&self.commands, PollFlags::OUT),
        ];
        let count = polled.len() - usize::from(self.unsent.is_empty());
        let timeout = Timespec::try_from(MEASUREMENT_INTERVAL)?;
        rustix::io::retry_on_intr(|| poll(&mut polled[..count], Some(&timeout)))?;
        Ok([0, 1, 2].map(|index| !polled[index].revents().is_empty()))
    }
}

impl Drop for HostProcess {
    fn drop(&mut self) {
        self.child.end();
    }
}
