//! Watches a running program until it is our turn: it waits for input, sends a line on its
//! wire, ends, or passes a limit.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use viva_model::dialogue::{Crash, End, Limit};

use super::child::Child;
use super::meter::Meter;
use super::os::Wait;
use super::terminal::Terminal;
use super::wire::Wire;
use super::{Machine, quiet};

/// The kernel sends no word when a program starts to wait, so we ask: at once after what looks
/// like a prompt, a little later after any other sign of life, and then less and less often.
const SOONEST: Duration = Duration::from_micros(20);
const UNPROMPTED: Duration = Duration::from_millis(2);
const LATEST: Duration = Duration::from_millis(40);
/// Going through all of a program's threads costs more, and is done no more often than this.
const BETWEEN_LOOKS: Duration = Duration::from_millis(4);
/// How long a program in raw mode may say nothing before it is taken to be polling for a key.
const POLLING_FOR_A_KEY: Duration = Duration::from_millis(400);

/// How long a timer must keep coming round, since it may hide a longer one that is a pause.
const AMID_TIMERS: Duration = Duration::from_millis(1200);

pub enum Event {
    Waiting,
    Message(String),
    Ended(End),
}

pub struct Watch<'a> {
    pub terminal: &'a Terminal,
    pub meter: Meter<'a>,
    pub wire: Option<Wire>,
    /// What the terminal showed since this was last taken.
    pub printed: Vec<u8>,
    /// Whether waits are guessed from quiet, since the kernel does not tell.
    pub guessing: bool,
    child: &'a mut Child,
    keyboard: bool,
    /// Whether the output so far ends as an earlier prompt did.
    prompted: bool,
    stirred: Instant,
    looked: Instant,
    /// The timer that an event loop waits on, and how long all was still when it was first seen.
    timer: Option<(Duration, Duration)>,
    status: Option<ExitStatus>,
}

impl<'a> Watch<'a> {
    pub fn new(
        machine: &Machine,
        terminal: &'a Terminal,
        child: &'a mut Child,
        meter: Meter<'a>,
    ) -> Self {
        Watch {
            terminal,
            meter,
            wire: None,
            printed: Vec::new(),
            guessing: !machine.kernel_shows_reads() || child.tree.is_hidden(),
            child,
            keyboard: true,
            prompted: false,
            stirred: Instant::now(),
            looked: Instant::now(),
            timer: None,
            status: None,
        }
    }

    /// For a program whose standard input is not the terminal.
    pub fn without_keyboard(mut self) -> Self {
        self.keyboard = false;
        self
    }

    pub fn next(&mut self) -> Result<Event> {
        self.stirred = Instant::now();
        self.prompted = self.meter.patience.may_wait_after(&self.printed);
        loop {
            if let Some(line) = self.wire.as_mut().and_then(Wire::receive) {
                self.meter.turn_taken(line.len() + 1);
                if self.meter.output_left() > 0 {
                    return Ok(Event::Message(line));
                }
            }
            if self.meter.output_left() == 0 {
                return Ok(Event::Ended(End::Limit(Limit::Output)));
            }
            if let Some(status) = self.status {
                return self.end(status).map(Event::Ended);
            }
            if let Some(event) = self.step()? {
                return Ok(event);
            }
        }
    }

    /// Waits a moment for something to happen, then sees how things stand.
    pub fn step(&mut self) -> Result<Option<Event>> {
        let [printing, ending, sending] = self.poll()?;
        if ending {
            self.status = Some(self.child.status()?);
        }
        if ending || printing && self.guessing {
            self.drain()?;
        } else if printing {
            // One read is usually enough. If there is more output, the next poll reports it.
            let before = self.printed.len();
            self.terminal.read_once(&mut self.printed)?;
            self.record_output_since(before);
        }
        if ending || sending && self.looked.elapsed() < LATEST {
            return Ok(None);
        }
        let listening = self.keyboard && !self.guessing && (self.prompted || !printing);
        let mut waiting = listening && self.child.tree.waits_to_read(self.terminal);
        if self.looked.elapsed() >= BETWEEN_LOOKS.max(self.stirred.elapsed().min(LATEST * 8) / 8)
            && !waiting
        {
            self.looked = Instant::now();
            let usage = self.child.tree.usage();
            if let Some(limit) = self.meter.look(&usage, || self.child.tree.longest_sleep())? {
                return Ok(Some(Event::Ended(End::Limit(limit))));
            }
            waiting = self.keyboard && self.waits_otherwise();
        }
        if !waiting {
            return Ok(None);
        }
        // Whatever it printed before it began to wait belongs to this turn.
        self.drain()?;
        if self.meter.output_left() == 0 || self.wire.as_mut().is_some_and(Wire::has_line) {
            return Ok(None);
        }
        if !self.guessing {
            self.meter.turn_taken(0);
            self.meter.patience.waited_after(&self.printed);
        }
        Ok(Some(Event::Waiting))
    }

    pub fn has_ended(&self) -> bool {
        self.status.is_some()
    }

    fn poll(&self) -> Result<[bool; 3]> {
        let soonest = if self.prompted || self.guessing { SOONEST } else { UNPROMPTED };
        let patience = (self.stirred.elapsed() / 2).clamp(soonest, LATEST);
        let wire = self.wire.as_ref().map(Wire::incoming);
        let watched =
            [self.terminal.output(), self.child.ending(), wire.unwrap_or(self.child.ending())];
        let mut polled = watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let timeout = Timespec::try_from(patience)?;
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
            self.stirred = Instant::now();
            self.prompted = self.meter.patience.may_wait_after(&self.printed);
            self.timer = None;
        }
    }

    /// The ways of waiting that take longer to recognise than a blocked read.
    fn waits_otherwise(&mut self) -> bool {
        if self.terminal.has_unread_input() {
            return false;
        }
        let still = self.meter.still();
        if self.guessing {
            return still >= quiet::needed(self.meter.patience);
        }
        match self.child.tree.polls(self.terminal) {
            Some(Wait::Forever) => true,
            // Node listens to the terminal during a `setTimeout` too, and loses what is typed
            // then. Only a timer that comes round again and again is no such pause.
            Some(Wait::For(timer)) => {
                let same =
                    |(seen, _): &(Duration, _)| seen.abs_diff(timer) <= timer / 4 + BETWEEN_LOOKS;
                let (_, since) =
                    *self.timer.insert(self.timer.filter(same).unwrap_or((timer, still)));
                still.saturating_sub(since) > 3 * timer + AMID_TIMERS
                    || timer > Duration::from_secs(30)
            }
            // `while (!kbhit());` never blocks at all.
            None => {
                self.stirred.elapsed() > POLLING_FOR_A_KEY
                    && self.terminal.is_raw()
                    && self.child.tree.spins_since_last_asked()
            }
        }
    }

    fn end(&self, status: ExitStatus) -> Result<End> {
        let summary = match status.signal() {
            None if status.success() || !self.meter.disk_is_full() => {
                return Ok(End::Exited(status.code().unwrap_or_default()));
            }
            None | Some(libc::SIGXFSZ) => return Ok(End::Limit(Limit::Disk)),
            Some(libc::SIGKILL) => {
                bail!("the program was killed from outside; the machine may be short of memory")
            }
            Some(libc::SIGSEGV) => "segmentation fault (SIGSEGV)".to_owned(),
            Some(libc::SIGBUS) => "bad memory access (SIGBUS)".to_owned(),
            Some(libc::SIGFPE) => {
                "arithmetic error, such as a division by zero (SIGFPE)".to_owned()
            }
            Some(libc::SIGABRT) => "aborted (SIGABRT)".to_owned(),
            Some(libc::SIGILL) => "illegal instruction (SIGILL)".to_owned(),
            Some(signal) => format!("ended by signal {signal}"),
        };
        Ok(End::Crashed(Crash { summary, ..Crash::default() }))
    }
}
