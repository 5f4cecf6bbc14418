//! Watches a running program until viva has to act: the program waits for input, sends a message,
//! ends, or exceeds a limit.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use viva_model::dialogue::{Crash, End, Limit, Setup};

use super::child::Child;
use super::message_pipes::MessagePipes;
use super::meter::Meter;
use super::os::Wait;
use super::terminal::Terminal;
use super::{Machine, quiet_fallback};

/// The kernel sends no notification when a program starts to wait, so viva polls. It checks almost
/// at once after output that looks like a prompt, a little later after any other activity, and then
/// less and less often.
const POLL_AFTER_PROMPT: Duration = Duration::from_micros(20);
const POLL_AFTER_OTHER_ACTIVITY: Duration = Duration::from_millis(2);
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(40);
/// Measuring all of a program's threads is expensive, so it is done at most this often.
const MIN_MEASUREMENT_INTERVAL: Duration = Duration::from_millis(4);
/// How long a program in raw mode must be silent before viva considers that it may be polling for a
/// key.
const KEY_POLLING_SILENCE: Duration = Duration::from_millis(400);

/// How long a timer must keep repeating before the event loop counts as waiting for input. Until
/// then, a short timer may hide a longer one that is a pause.
const REPEATING_TIMER_WAIT: Duration = Duration::from_millis(1200);

pub enum Event {
    Waiting,
    Message(String),
    Ended(End),
}

pub struct Watcher<'a> {
    pub terminal: &'a Terminal,
    pub meter: Meter<'a>,
    pub message_pipes: Option<MessagePipes>,
    /// The terminal's output since the caller last emptied this field.
    pub printed: Vec<u8>,
    /// Whether the fallback in [`quiet_fallback`] is used, because the kernel does not reveal
    /// reads.
    pub uses_fallback: bool,
    child: &'a mut Child,
    reads_terminal: bool,
    /// Whether the output so far ends as an earlier prompt did.
    prompted: bool,
    last_activity: Instant,
    last_measured: Instant,
    /// The timeout that an event loop is waiting on, and the idle time when it was first seen.
    timer: Option<(Duration, Duration)>,
    status: Option<ExitStatus>,
}

impl<'a> Watcher<'a> {
    pub fn new(
        machine: &Machine,
        terminal: &'a Terminal,
        child: &'a mut Child,
        meter: Meter<'a>,
    ) -> Self {
        Watcher {
            terminal,
            meter,
            message_pipes: None,
            printed: Vec::new(),
            uses_fallback: !machine.kernel_shows_reads() || child.tree.is_hidden(),
            child,
            reads_terminal: true,
            prompted: false,
            last_activity: Instant::now(),
            last_measured: Instant::now(),
            timer: None,
            status: None,
        }
    }

    /// For a program whose standard input is not the terminal.
    pub fn without_terminal_input(mut self) -> Self {
        self.reads_terminal = false;
        self
    }

    /// For a dialogue that has this setup.
    pub fn for_dialogue(self, setup: &Setup, message_pipes: Option<MessagePipes>) -> Self {
        Watcher { message_pipes, reads_terminal: setup.piped.is_none(), ..self }
    }

    pub fn next(&mut self) -> Result<Event> {
        self.last_activity = Instant::now();
        self.prompted = self.meter.adaptive_limits.may_wait_after(&self.printed);
        loop {
            if let Some(line) = self.message_pipes.as_mut().and_then(MessagePipes::receive) {
                self.meter.turn_taken(line.len() + 1);
                if self.meter.output_left() > 0 {
                    return Ok(Event::Message(line));
                }
            }
            if self.meter.output_left() == 0 {
                return Ok(Event::Ended(End::Limit(Limit::Output)));
            }
            if let Some(status) = self.status {
                return end_of_process(status, self.child, &self.meter).map(Event::Ended);
            }
            if let Some(event) = self.step()? {
                return Ok(event);
            }
        }
    }

    /// Waits briefly for something to happen, and then checks the program's state.
    pub fn step(&mut self) -> Result<Option<Event>> {
        let [printing, ending, sending] = self.poll()?;
        if ending {
            self.status = Some(self.child.status()?);
        }
        if ending || printing && self.uses_fallback {
            self.drain()?;
        } else if printing {
            // One read is usually enough. If there is more output, the next poll reports it.
            let before = self.printed.len();
            self.terminal.read_once(&mut self.printed)?;
            self.record_output_since(before);
        }
        if ending || sending && self.last_measured.elapsed() < MAX_POLL_INTERVAL {
            return Ok(None);
        }
        let listening = self.reads_terminal && !self.uses_fallback && (self.prompted || !printing);
        let mut waiting = listening && self.child.tree.waits_to_read(self.terminal);
        let measurement_interval =
            (self.last_activity.elapsed() / 8).clamp(MIN_MEASUREMENT_INTERVAL, MAX_POLL_INTERVAL);
        if self.last_measured.elapsed() >= measurement_interval && !waiting {
            self.last_measured = Instant::now();
            let usage = self.child.tree.usage();
            if let Some(limit) = self.meter.measure(&usage, || self.child.tree.longest_sleep())? {
                return Ok(Some(Event::Ended(End::Limit(limit))));
            }
            waiting = self.reads_terminal && self.waits_without_reading();
        }
        if !waiting {
            return Ok(None);
        }
        // Whatever it printed before it began to wait belongs to this turn.
        self.drain()?;
        if self.meter.output_left() == 0
            || self.message_pipes.as_mut().is_some_and(MessagePipes::has_line)
        {
            return Ok(None);
        }
        if !self.uses_fallback {
            self.meter.turn_taken(0);
            self.meter.adaptive_limits.waited_after(&self.printed);
        }
        Ok(Some(Event::Waiting))
    }

    pub fn has_ended(&self) -> bool {
        self.status.is_some()
    }

    fn poll(&self) -> Result<[bool; 3]> {
        let shortest = if self.prompted || self.uses_fallback {
            POLL_AFTER_PROMPT
        } else {
            POLL_AFTER_OTHER_ACTIVITY
        };
        let interval = (self.last_activity.elapsed() / 2).clamp(shortest, MAX_POLL_INTERVAL);
        let message_pipes = self.message_pipes.as_ref().map(MessagePipes::incoming);
        let watched = [
            self.terminal.output(),
            self.child.ending(),
            message_pipes.unwrap_or(self.child.ending()),
        ];
        let mut polled = watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let timeout = Timespec::try_from(interval)?;
        rustix::io::retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
        Ok(polled.map(|fd| !fd.revents().is_empty()))
    }

    pub fn drain(&mut self) -> Result<()> {
        let before = self.printed.len();
        self.terminal.drain(&mut self.printed, before + self.meter.output_left())?;
        self.record_output_since(before);
        Ok(())
    }

    /// Accounts for the output that was read since `printed` had the length `before`.
    fn record_output_since(&mut self, before: usize) {
        if self.printed.len() > before {
            self.meter.printed(self.printed.len() - before, &self.printed);
            self.last_activity = Instant::now();
            self.prompted = self.meter.adaptive_limits.may_wait_after(&self.printed);
            self.timer = None;
        }
    }

    /// Recognises the other ways to wait for input, which take longer to detect than a blocked
    /// read.
    fn waits_without_reading(&mut self) -> bool {
        if self.terminal.has_unread_input() {
            return false;
        }
        let idle_time = self.meter.idle_time();
        if self.uses_fallback {
            return idle_time >= quiet_fallback::required_idle_time(self.meter.adaptive_limits);
        }
        match self.child.tree.polls(self.terminal) {
            Some(Wait::Forever) => true,
            // Node also listens to the terminal during a `setTimeout`, and loses what is typed
            // then. So a wait with a timer counts only if the same timer keeps repeating.
            Some(Wait::For(timer)) => {
                let same = |(seen, _): &(Duration, _)| {
                    seen.abs_diff(timer) <= timer / 4 + MIN_MEASUREMENT_INTERVAL
                };
                let (_, since) =
                    *self.timer.insert(self.timer.filter(same).unwrap_or((timer, idle_time)));
                idle_time.saturating_sub(since) > 3 * timer + REPEATING_TIMER_WAIT
                    || timer > Duration::from_secs(30)
            }
            // `while (!kbhit());` never blocks at all.
            None => {
                self.last_activity.elapsed() > KEY_POLLING_SILENCE
                    && self.terminal.is_raw()
                    && self.child.tree.is_busy_waiting()
            }
        }
    }
}

pub fn end_of_process(status: ExitStatus, child: &Child, meter: &Meter) -> Result<End> {
    let summary = match status.signal() {
        _ if !status.success() && child.has_reached_cap() => return Ok(End::Limit(Limit::Memory)),
        None if status.success() || !meter.disk_is_full() => {
            return Ok(End::Exited(status.code().unwrap_or_default()));
        }
        None | Some(libc::SIGXFSZ) => return Ok(End::Limit(Limit::Disk)),
        Some(libc::SIGKILL) => {
            bail!("the program was killed from outside; the machine may be short of memory")
        }
        Some(libc::SIGSEGV) => "segmentation fault (SIGSEGV)".to_owned(),
        Some(libc::SIGBUS) => "bad memory access (SIGBUS)".to_owned(),
        Some(libc::SIGFPE) => "arithmetic error, such as a division by zero (SIGFPE)".to_owned(),
        Some(libc::SIGABRT) => "aborted (SIGABRT)".to_owned(),
        Some(libc::SIGILL) => "illegal instruction (SIGILL)".to_owned(),
        Some(signal) => format!("ended by signal {signal}"),
    };
    Ok(End::Crashed(Crash { summary, ..Crash::default() }))
}
