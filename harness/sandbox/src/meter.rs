//! Holds one dialogue to its limits. Only what the program does counts: processor time and
//! time asleep, never time spent waiting for a busy machine.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use viva_model::dialogue::{Limit, Limits};

use super::os::Usage;
use super::prompts::Prompts;
use super::scratch;
use super::slots::Slot;

/// The longest that a program may sleep between two questions, even while it prints.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A single sleep this long is meant as a pause, and is waited out.
const DELIBERATE_PAUSE: Duration = Duration::from_secs(2);
/// A program that could run all this time, and got too little processor, is the machine's fault.
const STARVED_AFTER: Duration = Duration::from_secs(600);
/// Between two looks, no more than this is put down as sleep: viva may have been held up itself.
const LONGEST_LOOK: Duration = Duration::from_millis(100);
const MOST_THREADS: usize = 256;
/// The least that a program gets once it is known to run away.
const SHORT_CPU: Duration = Duration::from_millis(50);
const SHORT_SILENCE: Duration = Duration::from_millis(500);
pub const SHORT_OUTPUT: usize = 16 << 10;

/// What a program's earlier dialogues showed. Once it has run away in some of them, the rest
/// get four times what it ever needed to make progress, so that it costs seconds in all.
#[derive(Default)]
pub struct Patience(Mutex<Record>);

#[derive(Clone, Default)]
struct Record {
    /// The most processor time between two signs of life: before the first, and later.
    cpu: [Duration; 2],
    silence: Duration,
    output: usize,
    loops: usize,
    hangs: usize,
    floods: usize,
    quiet: Duration,
    prompts: Prompts,
}

impl Patience {
    /// The patience for the same program in a runtime that may need more processor time.
    pub fn for_other_runtime(&self) -> Patience {
        Patience(Mutex::new(Record { loops: 0, ..self.record().clone() }))
    }

    /// The longest pause that the fallback has mistaken for a wait for input.
    pub fn longest_mistaken_pause(&self) -> Duration {
        self.record().quiet
    }

    pub fn mistook_pause(&self, pause: Duration) {
        let mut record = self.record();
        record.quiet = record.quiet.max(pause);
    }

    pub fn waited_after(&self, printed: &[u8]) {
        self.record().prompts.learn(printed);
    }

    pub fn may_wait_after(&self, printed: &[u8]) -> bool {
        self.record().prompts.may_be_one(printed)
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().expect("counting cannot panic")
    }
}

pub struct Meter<'a> {
    pub limits: &'a Limits,
    pub patience: &'a Patience,
    pub slot: &'a mut Slot,
    folder: &'a Path,
    disk_allowed: u64,
    started: Instant,
    looked: Instant,
    was_asleep: bool,
    cpu_before: Duration,
    cpu: Duration,
    /// Processor time at the last sign of life.
    cpu_at_progress: Option<Duration>,
    /// Time asleep since anything at all happened, since something new did, and in this turn.
    still: Duration,
    silence: Duration,
    paused: Duration,
    /// How long the sleep is that this silence began with, once that has been asked.
    excused: Option<Duration>,
    lines_seen: HashSet<Vec<u8>>,
    output: usize,
}

impl<'a> Meter<'a> {
    pub fn new(
        limits: &'a Limits,
        patience: &'a Patience,
        folder: &'a Path,
        slot: &'a mut Slot,
    ) -> Self {
        Meter {
            limits,
            patience,
            slot,
            folder,
            disk_allowed: limits.disk_mb << 20,
            started: Instant::now(),
            looked: Instant::now(),
            was_asleep: false,
            cpu_before: Duration::ZERO,
            cpu: Duration::ZERO,
            cpu_at_progress: None,
            still: Duration::ZERO,
            silence: Duration::ZERO,
            paused: Duration::ZERO,
            excused: None,
            lines_seen: HashSet::new(),
            output: 0,
        }
    }

    /// Leaves out the processor time of a process that is older than the dialogue.
    pub fn not_counting_cpu(mut self, cpu: Duration) -> Self {
        self.cpu_before = cpu;
        self
    }

    /// Leaves out the files that the program was given.
    pub fn not_counting_files(mut self, bytes: u64) -> Self {
        self.disk_allowed += bytes;
        self
    }

    /// How long the program has been asleep with nothing at all happening.
    pub fn still(&self) -> Duration {
        self.still
    }

    /// How many more bytes it may print.
    pub fn output_left(&self) -> usize {
        let record = self.patience.record();
        let full = (self.limits.output_kb << 10) as usize;
        let short = SHORT_OUTPUT.max(4 * record.output);
        let allowed = if record.floods >= 2 { full.min(short) } else { full };
        allowed.saturating_sub(self.output)
    }

    /// The program printed `count` more bytes, and `turn` is all of this turn's output.
    pub fn printed(&mut self, count: usize, turn: &[u8]) {
        self.output += count;
        // A countdown is news; a row of dots, or one line over and over, is not.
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

    /// The program asked for input, or sent `count` bytes on its wire.
    pub fn turn_taken(&mut self, count: usize) {
        self.output += count;
        self.end_silence();
        self.paused = Duration::ZERO;
        self.lines_seen.clear();
        self.progress();
    }

    fn end_silence(&mut self) {
        let mut record = self.patience.record();
        record.silence = record.silence.max(std::mem::take(&mut self.silence));
        self.excused = None;
    }

    fn progress(&mut self) {
        let stretch = self.cpu.saturating_sub(self.cpu_at_progress.unwrap_or_default());
        let most = &mut self.patience.record().cpu[usize::from(self.cpu_at_progress.is_some())];
        *most = stretch.max(*most);
        self.cpu_at_progress = Some(self.cpu);
        self.still = Duration::ZERO;
        self.was_asleep = false;
        self.slot.reclaim();
    }

    /// Takes a look at what the program uses. `pause` tells how long the sleep is that it is in.
    pub fn look(
        &mut self,
        usage: &Usage,
        pause: impl Fn() -> Option<Duration>,
    ) -> Result<Option<Limit>> {
        let since = std::mem::replace(&mut self.looked, Instant::now()).elapsed();
        self.cpu = self.cpu.max(usage.cpu.saturating_sub(self.cpu_before));
        if usage.running {
            self.still = Duration::ZERO;
            self.slot.reclaim();
        } else if self.was_asleep {
            for asleep in [&mut self.still, &mut self.silence, &mut self.paused] {
                *asleep += since.min(LONGEST_LOOK);
            }
            self.slot.lend(usage.resident_bytes);
        }
        self.was_asleep = !usage.running;
        ensure!(
            self.started.elapsed() < STARVED_AFTER,
            "the machine is too busy to run the program"
        );
        Ok(if usage.processes > self.limits.processes || usage.threads > MOST_THREADS {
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
        let record = self.patience.record();
        let stretch = self.cpu.saturating_sub(self.cpu_at_progress.unwrap_or_default());
        let needed = record.cpu[usize::from(self.cpu_at_progress.is_some())];
        self.cpu.as_secs_f64() > self.limits.cpu_seconds
            || record.loops >= 1 && stretch > SHORT_CPU.max(4 * needed)
    }

    fn is_hanging(&mut self, pause: impl Fn() -> Option<Duration>) -> bool {
        let record = self.patience.record();
        let full =
            Duration::try_from_secs_f64(self.limits.silence_seconds).unwrap_or(Duration::MAX);
        let short = SHORT_SILENCE.max(4 * record.silence);
        let allowed = if record.hangs >= 1 { full.min(short) } else { full };
        drop(record);
        if self.silence > LONGEST_LOOK && self.excused.is_none() {
            let deliberate = |pause: &Duration| (DELIBERATE_PAUSE..=LONGEST_PAUSE).contains(pause);
            let pause = pause().filter(deliberate).map(|pause| pause + 2 * SHORT_SILENCE);
            self.excused = Some(pause.unwrap_or_default());
        }
        self.silence > allowed.max(self.excused.unwrap_or_default())
            || self.paused > LONGEST_PAUSE.max(full)
    }

    pub fn disk_is_full(&self) -> bool {
        scratch::size(self.folder, self.disk_allowed) >= self.disk_allowed
    }

    /// The dialogue is over, by this limit if any.
    pub fn finish(&mut self, limit: Option<Limit>) {
        if limit.is_none() {
            self.turn_taken(0);
        }
        let mut record = self.patience.record();
        match limit {
            Some(Limit::Cpu) => record.loops += 1,
            Some(Limit::Silence) => record.hangs += 1,
            Some(Limit::Output) => record.floods += 1,
            _ => record.output = record.output.max(self.output),
        }
    }
}
