//! A host is a process that runs edited versions of one student's program, thousands of times.
//!
//! It keeps the program's input and output in memory, and stops endless loops by counting steps.
//! `frame.rs` describes the protocol. A host contains the student's code, so it runs in the sandbox,
//! and nothing that it sends is trusted.

mod frame;
mod process;

use anyhow::Result;
use frame::Frame;
use process::HostProcess;
use viva_model::dialogue::{Crash, End, Limit, Limits, Player, Reply, Setup, Transcript, Turn};

use crate::Runner;
use crate::driver::CTRL_D;

pub struct Host {
    runner: Runner,
    /// For shown and for hidden dialogues.
    running: [Option<Running>; 2],
    /// `None` until a process has failed to start, and then what it printed.
    failure: Option<String>,
    work: HostWork,
}

struct Running {
    process: HostProcess,
    selection: Vec<u8>,
}

/// What to run in a host.
#[derive(Clone, Copy)]
pub struct HostJob<'a> {
    /// The bytes of the frame `S`. If there are none, it is not sent.
    pub selection: &'a [u8],
    pub version: usize,
    pub max_steps: u64,
    /// Whether it is a run of the driver of calls.
    pub makes_calls: bool,
    pub setup: &'a Setup,
}

/// Counts of what a host has done.
#[derive(Clone, Copy, Debug, Default)]
pub struct HostWork {
    pub starts: u64,
    pub selections: u64,
    pub runs: u64,
    pub turns: u64,
    pub steps: u64,
    /// How often viva had to end the process, because of a limit that steps do not show.
    pub kills: u64,
}

impl Host {
    /// The runner's command starts the host. Its limits apply to each run.
    pub fn new(runner: Runner) -> Host {
        Host { runner, running: [None, None], failure: None, work: HostWork::default() }
    }

    /// Whether a dialogue with this setup needs no real process.
    pub fn serves(setup: &Setup) -> bool {
        let Setup {
            args: _,
            piped: _,
            hidden: _,
            piped_output,
            env,
            files,
            collect,
            message_pipes,
        } = setup;
        piped_output.is_none()
            && env.is_empty()
            && files.is_empty()
            && collect.is_empty()
            && message_pipes.is_none()
    }

    /// If the host does not start, what it printed. It then serves nothing.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// The work since the last call.
    pub fn take_work(&mut self) -> HostWork {
        std::mem::take(&mut self.work)
    }

    /// Starts the host if necessary, and returns whether it can run the selected code.
    pub fn select(&mut self, selection: &[u8], hidden: bool) -> Result<bool> {
        let running = &mut self.running[usize::from(hidden)];
        if running.is_none() && self.failure.is_none() {
            self.work.starts += 1;
            let mut process = HostProcess::start(&self.runner, hidden)?;
            match process.receive(&self.runner, &limits_for_loading(&self.runner))? {
                Ok(Frame { letter: b'y', .. }) => {
                    *running = Some(Running { process, selection: Vec::new() });
                }
                _ => self.failure = Some(String::from_utf8_lossy(&process.printed).into_owned()),
            }
        }
        let Some(Running { process, selection: selected }) = running else { return Ok(false) };
        if selected == selection {
            return Ok(true);
        }
        self.work.selections += 1;
        selected.clear();
        process.begin_job();
        process.send(Frame::with_bytes(b'S', selection));
        match process.receive(&self.runner, &limits_for_loading(&self.runner))? {
            Ok(Frame { letter: b'y', .. }) => selected.extend_from_slice(selection),
            Ok(Frame { letter: b'n', .. }) => return Ok(false),
            _ => *running = None,
        }
        Ok(running.is_some())
    }

    /// `None` if the run needs a real process. The player may have been asked by then.
    pub fn run(&mut self, job: HostJob, player: &mut dyn Player) -> Result<Option<Transcript>> {
        if !self.select(job.selection, job.setup.hidden)? {
            return Ok(None);
        }
        let running = &mut self.running[usize::from(job.setup.hidden)];
        let mut own = running.take().expect("the selection started it");
        let mut run = HostedRun {
            runner: &self.runner,
            process: &mut own.process,
            transcript: Transcript { turns: vec![Turn::default()], ..Transcript::default() },
            printed_bytes: 0,
            steps: 0,
            is_reusable: true,
            was_killed: false,
        };
        run.start(job);
        let end = run.play(player, job.setup.piped.is_none())?;
        let HostedRun { transcript, steps, is_reusable, was_killed, .. } = run;
        self.work.runs += 1;
        self.work.turns += transcript.turns.len() as u64 - 1;
        self.work.steps += steps.min(job.max_steps);
        self.work.kills += u64::from(was_killed);
        *running = is_reusable.then_some(own);
        Ok(end.map(|end| Transcript { end, ..transcript }))
    }
}

/// Starting a runtime and loading code may take longer than a run.
fn limits_for_loading(runner: &Runner) -> Limits {
    let Limits { cpu_seconds, silence_seconds, .. } = Limits::default();
    Limits { cpu_seconds, silence_seconds, ..runner.limits.clone() }
}

struct HostedRun<'a> {
    runner: &'a Runner,
    process: &'a mut HostProcess,
    transcript: Transcript,
    printed_bytes: usize,
    steps: u64,
    is_reusable: bool,
    was_killed: bool,
}

impl HostedRun<'_> {
    fn start(&mut self, job: HostJob) {
        self.process.begin_job();
        for argument in &job.setup.args {
            self.process.send(Frame::with_bytes(b'A', argument.as_str()));
        }
        if let Some(input) = &job.setup.piped {
            self.process.send(Frame::with_bytes(b'P', &input[..]));
        }
        let letter = if job.makes_calls { b'C' } else { b'R' };
        let (number, steps) = (job.version as i64, job.max_steps as i64);
        self.process.send(Frame { letter, number, steps, bytes: Vec::new() });
    }

    fn play(&mut self, player: &mut dyn Player, has_keyboard: bool) -> Result<Option<End>> {
        loop {
            let mut frame = match self.receive()? {
                Ok(frame) => frame,
                Err(end) => return Ok(Some(end)),
            };
            let summary_bytes = if frame.letter == b'c' { frame.number as usize } else { 0 };
            let summary = frame.bytes.split_off(frame.bytes.len().saturating_sub(summary_bytes));
            self.steps = frame.steps.max(0) as u64;
            self.printed_bytes += frame.bytes.len();
            self.turn().output = String::from_utf8_lossy(&frame.bytes).into_owned();
            let end = match frame.letter {
                b'?' if has_keyboard => match self.prompt(player) {
                    Some(end) => self.abandon().map(|()| end)?,
                    None => continue,
                },
                b'e' => End::Exited(i32::from(frame.number as u8)),
                b'c' => {
                    let summary = String::from_utf8_lossy(&summary).into_owned();
                    End::Crashed(Crash { summary, ..Crash::default() })
                }
                b't' => End::Limit(Limit::Cpu),
                b'o' => End::Limit(Limit::Output),
                b'm' => End::Limit(Limit::Memory),
                b'u' => return Ok(None),
                _ => {
                    self.is_reusable = false;
                    let summary = "it damaged the process that ran it".to_owned();
                    End::Crashed(Crash { summary, ..Crash::default() })
                }
            };
            return Ok(Some(end));
        }
    }

    /// The next frame other than the first `b`.
    fn receive(&mut self) -> Result<Result<Frame, End>> {
        let received = self.process.receive(self.runner, &self.runner.limits)?;
        let is_goodbye = matches!(received, Ok(Frame { letter: b'b', .. })) && self.is_reusable;
        self.is_reusable &= received.is_ok() && !is_goodbye;
        self.was_killed |= matches!(received, Err(End::Limit(_)));
        if is_goodbye { self.receive() } else { Ok(received) }
    }

    /// Sends the player's reply, or returns why the run must end.
    fn prompt(&mut self, player: &mut dyn Player) -> Option<End> {
        let limits = &self.runner.limits;
        if self.printed_bytes as u64 >= limits.output_kb << 10 {
            return Some(End::Limit(Limit::Output));
        }
        let (typed, bytes) = match player.prompted(&self.transcript) {
            Reply::Stop => return Some(End::Stopped),
            _ if self.transcript.turns.len() > limits.turns => {
                return Some(End::Limit(Limit::Turns));
            }
            Reply::EndOfInput => (CTRL_D.to_owned(), String::new()),
            Reply::Line(line) => (line.clone(), line + "\n"),
        };
        self.process.send(Frame::with_bytes(b'L', bytes));
        self.turn().typed = Some(typed);
        self.transcript.turns.push(Turn::default());
        None
    }

    fn abandon(&mut self) -> Result<()> {
        self.process.send(Frame::with_bytes(b'X', []));
        let answer = self.receive()?;
        self.is_reusable &= matches!(answer, Ok(Frame { letter: b'e', .. }));
        Ok(())
    }

    fn turn(&mut self) -> &mut Turn {
        self.transcript.turns.last_mut().expect("a transcript has a turn")
    }
}
