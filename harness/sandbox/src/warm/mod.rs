//! Warm runtimes avoid starting an interpreter for each dialogue. There are four: a Python process
//! that forks, a JVM and a Node process that are reused, and a Java compiler that keeps running.
//!
//! They run in the same sandbox and on real terminals. A runtime that has run one student's code is
//! never used for another student, and one that has run a hidden dialogue is never used for a
//! shown one. They must never change a result, so a program that could detect the difference runs
//! cold, and [`confirm`] repeats the important dialogues in new processes.

mod compiler;
mod confirm;
mod java;
mod node;
mod persistent;
mod python;

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail};
pub use compiler::Compiler;
use regex::Regex;
use serde::Deserialize;
use viva_model::dialogue::{End, Player, Recorder, Run, Setup, Transcript};

use super::Runner;
use super::meter::AdaptiveLimits;
use super::slots::Slot;
use super::visibility::ByVisibility;

/// The runtimes that can be kept warm.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    /// The command ends with the script.
    Python,
    /// The command ends with `-cp`, the class path and the main class.
    Java,
    /// The command ends with the script, whose extension is `cjs` or `mjs`.
    Node,
}

/// What viva needs to know to decide whether a program could detect a warm runtime.
pub struct ProgramFacts<'a> {
    pub runtime: Runtime,
    /// The text of the student's sources.
    pub sources: Vec<&'a str>,
    /// The names of the teacher's files, without folder or extension.
    pub supplied: Vec<&'a str>,
}

/// A warm runtime failed in the middle of a dialogue, so all dialogues must be run again, cold.
#[derive(Debug)]
pub struct WarmRuntimeFailed;

impl fmt::Display for WarmRuntimeFailed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the warm runtime failed")
    }
}

impl std::error::Error for WarmRuntimeFailed {}

/// A process that stays running, and runs a program's dialogues.
trait Host: Send + Sync {
    /// Whether it can run a dialogue that starts in this way.
    fn accepts(&self, setup: &Setup) -> bool;

    fn run(&self, dialogue: WarmDialogue) -> Result<Transcript>;

    /// Whether a new process is known to print something else at the end of this dialogue.
    fn must_repeat_cold(&self, _transcript: &Transcript) -> bool {
        false
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Everything that one warm dialogue needs.
struct WarmDialogue<'a> {
    runner: &'a Runner,
    setup: &'a Setup,
    player: &'a mut dyn Player,
    adaptive_limits: &'a AdaptiveLimits,
    slot: &'a mut Slot,
}

/// One program's warm runtime, and the runs that have not been confirmed yet.
pub struct WarmRuntime {
    hosts: ByVisibility<Box<dyn Host>>,
    disabled: AtomicBool,
    adaptive_limits: ByVisibility<AdaptiveLimits>,
    unconfirmed: Mutex<Vec<Run>>,
}

impl WarmRuntime {
    /// Returns `None` if the program must run cold.
    pub fn new(runner: &Runner, facts: &ProgramFacts) -> Option<WarmRuntime> {
        if !runner.launcher.machine.is_warm() {
            return None;
        }
        let host = || -> Option<Box<dyn Host>> {
            Some(match facts.runtime {
                Runtime::Python => Box::new(python::Python::new(facts)?),
                Runtime::Java => Box::new(java::Java::new(facts)),
                Runtime::Node => Box::new(node::Node::new(facts)?),
            })
        };
        Some(WarmRuntime {
            hosts: ByVisibility { shown: host()?, hidden: host()? },
            disabled: AtomicBool::new(false),
            adaptive_limits: ByVisibility::default(),
            unconfirmed: Mutex::default(),
        })
    }

    /// Runs a dialogue. Returns `None` if it must run cold.
    pub fn run(
        &self,
        runner: &Runner,
        setup: &Setup,
        player: &mut dyn Player,
    ) -> Option<Result<Transcript>> {
        let host = self.hosts.of(setup);
        if !self.is_enabled() || setup.piped_output.is_some() || !host.accepts(setup) {
            return None;
        }
        let mut recorder = Recorder::new(setup, player);
        let result = host.run(WarmDialogue {
            runner,
            setup,
            player: &mut recorder,
            adaptive_limits: self.adaptive_limits.of(setup),
            slot: &mut runner.launcher.machine.slots.take(),
        });
        let Ok(transcript) = result else {
            self.disable();
            return recorder.was_used().then(|| Err(WarmRuntimeFailed.into()));
        };
        let run = Run { input: recorder.input, transcript: transcript.clone() };
        if host.must_repeat_cold(&transcript) {
            return Some(self.repeat_cold(runner, &run));
        }
        self.unconfirmed.lock().expect("pushing cannot panic").push(run);
        Some(Ok(transcript))
    }

    /// The transcript of the same input in a new process. The player has seen the warm prompts, so
    /// it is valid only if it has the same ones.
    fn repeat_cold(&self, runner: &Runner, warm: &Run) -> Result<Transcript> {
        let setup = &warm.input.setup;
        let cold = Run::record(setup, &mut warm.input.player(), |player| {
            runner.run_in_new_process(setup, player)
        })?;
        let prompts = warm.input.replies.len();
        let has_same_prompts = cold.input == warm.input
            && cold.transcript.turns.get(..prompts) == warm.transcript.turns.get(..prompts);
        let crashed_only_warm = matches!(
            (&warm.transcript.end, &cold.transcript.end),
            (End::Crashed(_), End::Exited(0))
        );
        if !has_same_prompts || crashed_only_warm {
            self.disable();
            bail!(WarmRuntimeFailed);
        }
        Ok(cold.transcript)
    }

    pub fn is_enabled(&self) -> bool {
        !self.disabled.load(Relaxed)
    }

    pub fn disable(&self) {
        self.disabled.store(true, Relaxed);
    }

    /// Whether new processes behave as the warm dialogues did. If not, all later ones run cold.
    pub fn confirm(
        &self,
        runner: &Runner,
        cited: &[&Transcript],
        points_at_stake: bool,
    ) -> Result<bool> {
        let runs = std::mem::take(&mut *self.unconfirmed.lock().expect("pushing cannot panic"));
        let adaptive_limits = ByVisibility {
            shown: self.adaptive_limits.shown.for_other_runtime(),
            hidden: self.adaptive_limits.hidden.for_other_runtime(),
        };
        let agrees = confirm::agrees(runner, runs, cited, points_at_stake, &adaptive_limits)?;
        self.disabled.fetch_or(!agrees, Relaxed);
        Ok(agrees)
    }
}
