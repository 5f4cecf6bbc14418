//! A built program as judges see it: its dialogues counted, and their ends read as its
//! language means them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};

use crate::build::Built;
use crate::dialogue::{End, Limits, Player, Program, Setup, Transcript};
use crate::launch::{Launcher, Runner};
use crate::result::Verdict;

/// What runtimes print when the machine, and not the program, has run short.
const SHORTAGES: [&str; 4] = [
    "No space left on device",
    "Too many open files in system",
    "insufficient memory for the Java Runtime",
    "Error occurred during initialization of",
];

pub struct Runnable {
    runner: Runner,
    built: Built,
    dialogues: AtomicUsize,
    doubt: OnceLock<Verdict>,
}

impl Runnable {
    pub(super) fn new(launcher: Launcher, built: Built, limits: &Limits) -> Runnable {
        let data = built.data.iter().map(|file| (file.path.clone(), file.bytes.clone())).collect();
        let runner = Runner::new(launcher, built.command.clone(), data, limits.clone());
        Runnable { runner, built, dialogues: AtomicUsize::new(0), doubt: OnceLock::new() }
    }

    /// The dialogues since the last [`Runnable::start_over`].
    pub(super) fn dialogues(&self) -> usize {
        self.dialogues.load(Relaxed)
    }

    /// The `review` for `builds`, if a dialogue crashed for want of something on this machine.
    pub(super) fn doubt(&self) -> Option<&Verdict> {
        self.doubt.get()
    }

    pub(super) fn start_over(&self) {
        self.dialogues.store(0, Relaxed);
    }
}

impl Program for Runnable {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        let mut transcript = self.runner.run(setup, player)?;
        self.dialogues.fetch_add(1, Relaxed);
        if matches!(transcript.end, End::Crashed(_) | End::Exited(1..)) {
            let shortage = SHORTAGES.iter().find(|text| transcript.last().output.contains(*text));
            ensure!(shortage.is_none(), "the machine ran short: {}", shortage.unwrap_or(&""));
        }
        if setup.instead.is_none() {
            self.built.interpret(&mut transcript);
            self.built.locate(&mut transcript, self.runner.launcher())?;
            if let Some(doubt) = self.built.doubt(&transcript) {
                self.doubt.get_or_init(|| doubt);
            }
        }
        Ok(transcript)
    }

    fn spread(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        self.runner.spread(count, work);
    }
}
