//! Enforces the limits of one dialogue. Only the program's own behaviour counts: its processor time
//! and the time that it sleeps. Time spent waiting for a busy machine never counts.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use viva_model::dialogue::{Limit, Limits};

use super::cgroups::Caps;
use super::os::Usage;
use super::prompts::Prompts;
use super::scratch;
use super::slots::Slot;

/// The longest that a program may sleep between two questions, even while it prints.
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// A single sleep of at least this length is taken to be deliberate, and viva waits for its end.
const DELIBERATE_PAUSE: Duration = Duration::from_secs(2);
/// If a dialogue lasts this long without reaching a limit, the machine is too busy. That is an
/// error, and not the student's fault.
const STARVED_AFTER: Duration = Duration::from_secs(600);
/// At most this much time between two measurements counts as sleep, because viva itself may have
/// been delayed.
const MAX_SLEEP_PER_MEASUREMENT: Duration = Duration::from_millis(100);
const MAX_THREADS: usize = 256;
/// The lowest values to which [`AdaptiveLimits`] reduces the limits.
const MIN_CPU_LIMIT: Duration = Duration::from_millis(50);
const MIN_SILENCE_LIMIT: Duration = Duration::from_millis(500);
pub const MIN_OUTPUT_LIMIT: usize = 16 << 10;

/// The caps for one dialogue. They leave room for the kernel's own memory and for files in memory.
pub fn caps(limits: &Limits) -> Caps {
    Caps {
        memory_bytes: (limits.memory_mb + limits.memory_mb / 4 + limits.disk_mb + 64) << 20,
        threads: (2 * MAX_THREADS + limits.processes) as u64,
    }
}

/// What a program's earlier dialogues have shown.
///
/// Once a program has looped, hung or printed without end, its remaining dialogues get four times
/// the most that it has needed to make progress. Such a program then delays grading by only
/// seconds.
#[derive(Default)]
pub struct AdaptiveLimits(Mutex<History>);

#[derive(Clone, Default)]
struct History {
    /// The most processor time that it needed to make progress: first at start-up, then later.
    cpu: [Duration; 2],
    /// The longest silence that the program ended by itself.
    silence: Duration,
    /// The most output in a dialogue that did not run into one of the three limits below.
    output: usize,
    /// How many dialogues reached the limits on processor time, silence and output.
    loops: usize,
    hangs: usize,
    floods: usize,
    longest_mistaken_pause: Duration,
    prompts: Prompts,
}

impl AdaptiveLimits {
    /// A copy for the same program in a runtime that may need more processor time.
    pub fn for_other_runtime(&self) -> AdaptiveLimits {
        AdaptiveLimits(Mutex::new(History { loops: 0, ..self.history().clone() }))
    }

    /// The longest pause that the fallback has mistaken for a wait for input.
    pub fn longest_mistaken_pause(&self) -> Duration {
        self.history().longest_mistaken_pause
    }

    pub fn mistook_pause(&self, pause: Duration) {
        let mut history = self.history();
        history.longest_mistaken_pause = history.longest_mistaken_pause.max(pause);
    }

    pub fn waited_after(&self, printed: &[u8]) {
        self.history().prompts.learn(printed);
    }

    pub fn may_wait_after(&self, printed: &[u8]) -> bool {
        self.history().prompts.may_be_prompt(printed)
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.0.lock().expect("counting cannot panic")
    }
}

pub struct Meter<'a> {
    pub limits: &'a Limits,
    pub adaptive_limits: &'a AdaptiveLimits,
    pub slot: &'a mut Slot,
    folder: &'a Path,
    disk_allowed: u64,
    started: Instant,
    last_measured: Instant,
    was_asleep: bool,
    cpu_before: Duration,
    cpu: Duration,
    /// The processor time when the program last printed, asked for input or sent a message.
    cpu_at_progress: Option<Duration>,
    /// Time asleep since the program last ran or printed.
    idle_time: Duration,
    /// Time asleep since the program last printed something new.
    silence: Duration,
    /// Time asleep in this turn.
    paused: Duration,
    /// The length of the deliberate sleep that began this silence. It is zero if there is none, and
    /// `None` until it has been looked up.
    allowed_sleep: Option<Duration>,
    lines_seen: HashSet<Vec<u8>>,
    output: usize,
}

impl<'a> Meter<'a> {
    pub fn new(
        limits: &'a Limits,
        adaptive_limits: &'a AdaptiveLimits,
        folder: &'a Path,
        slot: &'a mut Slot,
    ) -> Self {
        Meter {
            limits,
            adaptive_limits,
            slot,
            folder,
            disk_allowed: limits.disk_mb << 20,
            started: Instant::now(),
            last_measured: Instant::now(),
            was_asleep: false,
            cpu_before: Duration::ZERO,
            cpu: Duration::ZERO,
            cpu_at_progress: None,
            idle_time: Duration::ZERO,
            silence: Duration::ZERO,
            paused: Duration::ZERO,
            allowed_sleep: None,
            lines_seen: HashSet::new(),
            output: 0,
        }
    }

    /// Excludes the processor time that a reused process had used before this dialogue.
    pub fn not_counting_cpu(mut self, cpu: Duration) -> Self {
        self.cpu_before = cpu;
        self
    }

    /// Excludes the files that the program was given from the disk limit.
    pub fn not_counting_files(mut self, bytes: u64) -> Self {
        self.disk_allowed += bytes;
        self
    }

    /// How long the program has been asleep without running or printing.
    pub fn idle_time(&self) -> Duration {
        self.idle_time
    }

    /// How many more bytes it may print.
    pub fn output_left(&self) -> usize {
        let history = self.adaptive_limits.history();
        let full = (self.limits.output_kb << 10) as usize;
        let reduced = MIN_OUTPUT_LIMIT.max(4 * history.output);
        let allowed = if history.floods >= 2 { full.min(reduced) } else { full };
        allowed.saturating_sub(self.output)
    }

    /// The program printed `count` more bytes, and `turn` is all of this turn's output.
    pub fn printed(&mut self, count: usize, turn: &[u8]) {
        self.output += count;
        // A new line of text, as in a countdown, ends the silence. A row of dots or a repeated line
        // does not.
        if !self.silence.is_zero() {
            let mut lines = turn.trim_ascii_end().rsplit(|byte| b"\r\n".contains(byte));
            let line = lines.next().unwrap_or_default().iter().copied();
            let words = line.filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
            if self.lines_seen.insert(words.collect()) {
                self.end_silence();
            }
        }
        self.progress();
    }

    /// The program asked for input, or sent a message of `count` bytes.
    pub fn turn_taken(&mut self, count: usize) {
        self.output += count;
        self.end_silence();
        self.paused = Duration::ZERO;
        self.lines_seen.clear();
        self.progress();
    }

    fn end_silence(&mut self) {
        let mut history = self.adaptive_limits.history();
        history.silence = history.silence.max(std::mem::take(&mut self.silence));
        self.allowed_sleep = None;
    }

    fn progress(&mut self) {
        let cpu_since_progress = self.cpu.saturating_sub(self.cpu_at_progress.unwrap_or_default());
        let longest =
            &mut self.adaptive_limits.history().cpu[usize::from(self.cpu_at_progress.is_some())];
        *longest = cpu_since_progress.max(*longest);
        self.cpu_at_progress = Some(self.cpu);
        self.idle_time = Duration::ZERO;
        self.was_asleep = false;
        self.slot.reclaim();
    }

    /// Records a measurement, and returns the limit that the program has exceeded, if any. `pause`
    /// returns the length of the program's current sleep.
    pub fn measure(
        &mut self,
        usage: &Usage,
        pause: impl Fn() -> Option<Duration>,
    ) -> Result<Option<Limit>> {
        let since = std::mem::replace(&mut self.last_measured, Instant::now()).elapsed();
        self.cpu = self.cpu.max(usage.cpu.saturating_sub(self.cpu_before));
        if usage.running {
            self.idle_time = Duration::ZERO;
            self.slot.reclaim();
        } else if self.was_asleep {
            for asleep in [&mut self.idle_time, &mut self.silence, &mut self.paused] {
                *asleep += since.min(MAX_SLEEP_PER_MEASUREMENT);
            }
            self.slot.release_while_asleep(usage.resident_bytes);
        }
        self.was_asleep = !usage.running;
        ensure!(
            self.started.elapsed() < STARVED_AFTER,
            "the machine is too busy to run the program"
        );
        Ok(if usage.processes > self.limits.processes || usage.threads > MAX_THREADS {
            Some(Limit::Processes)
        } else if usage.resident_bytes > self.limits.memory_mb << 20 {
            Some(Limit::Memory)
        } else if self.is_looping() {
            Some(Limit::Cpu)
        } else if self.is_hanging(pause) {
            Some(Limit::Silence)
        } else {
            self.disk_is_full().then_some(Limit::Disk)
        })
    }

    fn is_looping(&self) -> bool {
        let history = self.adaptive_limits.history();
        let cpu_since_progress = self.cpu.saturating_sub(self.cpu_at_progress.unwrap_or_default());
        let needed = history.cpu[usize::from(self.cpu_at_progress.is_some())];
        self.cpu.as_secs_f64() > self.limits.cpu_seconds
            || history.loops >= 1 && cpu_since_progress > MIN_CPU_LIMIT.max(4 * needed)
    }

    fn is_hanging(&mut self, pause: impl Fn() -> Option<Duration>) -> bool {
        let history = self.adaptive_limits.history();
        let full =
            Duration::try_from_secs_f64(self.limits.silence_seconds).unwrap_or(Duration::MAX);
        let reduced = MIN_SILENCE_LIMIT.max(4 * history.silence);
        let allowed = if history.hangs >= 1 { full.min(reduced) } else { full };
        drop(history);
        if self.silence > MAX_SLEEP_PER_MEASUREMENT && self.allowed_sleep.is_none() {
            let deliberate = |pause: &Duration| (DELIBERATE_PAUSE..=MAX_PAUSE).contains(pause);
            let pause = pause().filter(deliberate).map(|pause| pause + 2 * MIN_SILENCE_LIMIT);
            self.allowed_sleep = Some(pause.unwrap_or_default());
        }
        self.silence > allowed.max(self.allowed_sleep.unwrap_or_default())
            || self.paused > MAX_PAUSE.max(full)
    }

    pub fn disk_is_full(&self) -> bool {
        scratch::size(self.folder, self.disk_allowed) >= self.disk_allowed
    }

    /// Records the end of the dialogue. `limit` is the limit that ended it, if any.
    pub fn finish(&mut self, limit: Option<Limit>) {
        if limit.is_none() {
            self.turn_taken(0);
        }
        let mut history = self.adaptive_limits.history();
        match limit {
            Some(Limit::Cpu) => history.loops += 1,
            Some(Limit::Silence) => history.hangs += 1,
            Some(Limit::Output) => history.floods += 1,
            _ => history.output = history.output.max(self.output),
        }
    }
}
