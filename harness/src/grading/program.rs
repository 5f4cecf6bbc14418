//! A built program as judges see it: its dialogues counted, and their ends read as its
//! language means them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, bail, ensure};

use crate::assignment::Rubric;
use crate::build::{Built, Candidate};
use crate::dialogue::{End, Player, Program, Setup, Transcript};
use crate::judge::Replay;
use crate::launch::{Fitness, Launcher, Runner};
use crate::result::{Exhibit, Status, Verdict};
use crate::submission::paths;

/// How often the dialogues may start over, as the fallback learns a program's pauses.
const NEW_STARTS: usize = 12;
const RESTLESS: &str = "cannot tell this program's pauses from its waits for input on this system";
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
    pub(super) fn new(
        launcher: Launcher,
        built: Built,
        candidate: &Candidate,
        rubric: &Rubric,
    ) -> Runnable {
        let data = built.data.iter().map(|file| (file.path.clone(), file.bytes.clone())).collect();
        let mut runner = Runner::new(launcher, built.command.clone(), data, rubric.limits.clone());
        if let Some(runtime) = built.runtime {
            let sources = candidate.sources.iter().map(|source| source.text.as_str()).collect();
            let supplied =
                rubric.build.supplied.iter().map(|file| paths::stem(&file.path)).collect();
            runner.warm_up(&Fitness { runtime, sources, supplied });
        }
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

    /// The verdicts that `play` gives, once the dialogues behind them can be relied on.
    pub(super) fn judged_by(
        &self,
        play: impl Fn() -> Result<Vec<Verdict>>,
    ) -> Result<Vec<Verdict>> {
        for _ in 0..NEW_STARTS {
            self.dialogues.store(0, Relaxed);
            let verdicts = match play() {
                Err(error) if Runner::wants_new_start(&error) => continue,
                played => played?,
            };
            let adverse: Vec<_> = verdicts.iter().filter(|v| v.status != Status::Passed).collect();
            let exhibits = adverse.iter().flat_map(|verdict| &verdict.exhibits);
            let cited = exhibits.filter_map(|exhibit| match exhibit {
                Exhibit::Dialogue { transcript, .. } => Some(transcript),
                _ => None,
            });
            if self.runner.confirm(&cited.collect::<Vec<_>>(), !adverse.is_empty())? {
                return Ok(verdicts);
            }
        }
        bail!(RESTLESS)
    }

    /// What `play` gives, once it gets through without a new start and a new process agrees.
    pub(super) fn steadily(&self, play: impl Fn() -> Result<Replay>) -> Result<Replay> {
        for _ in 0..NEW_STARTS {
            let replay = match play() {
                Err(error) if Runner::wants_new_start(&error) => continue,
                played => played?,
            };
            if self.runner.confirm(&[&replay.transcript], false)? {
                return Ok(replay);
            }
        }
        bail!(RESTLESS)
    }

    /// For a person at the keyboard: a warm runtime would skip the program's pauses.
    pub fn cool_down(&self) {
        self.runner.cool_down();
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
        self.built.interpret(&mut transcript);
        self.built.locate(&mut transcript, self.runner.launcher())?;
        if let Some(doubt) = self.built.doubt(&transcript) {
            self.doubt.get_or_init(|| doubt);
        }
        Ok(transcript)
    }

    fn spread(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        self.runner.spread(count, work);
    }
}
