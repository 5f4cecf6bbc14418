//! Warm runtimes: a Python that forks, a JVM that stays, and a Java compiler that stays.
//!
//! They run in the same sandbox and on real terminals, and none that runs a student's code
//! is shared with another student. They are only a shortcut. A program that could tell the
//! difference runs cold, and [`confirm`] holds the telling dialogues again in new processes.

mod compiler;
mod confirm;
mod java;
mod python;
mod resident;

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
pub use compiler::Compiler;
use serde::Deserialize;
use viva_model::dialogue::{Player, Recorder, Run, Setup, Transcript};

use super::Runner;
use super::meter::Patience;
use super::slots::Slot;

/// The runtimes that can be kept warm.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    /// The command ends with the script.
    Python,
    /// The command ends with `-cp`, the class path and the main class.
    Java,
}

/// What is known of a program, to tell whether it could notice a warm runtime.
pub struct ProgramFacts<'a> {
    pub runtime: Runtime,
    /// The text of the student's sources.
    pub sources: Vec<&'a str>,
    /// The names of the teacher's files, without folder or extension.
    pub supplied: Vec<&'a str>,
}

/// A warm runtime failed in the middle of a dialogue, so all must be held again, cold.
#[derive(Debug)]
pub struct Chilled;

impl fmt::Display for Chilled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the warm runtime failed")
    }
}

impl std::error::Error for Chilled {}

trait Host: Send + Sync {
    fn hold(&self, dialogue: Dialogue) -> Result<Transcript>;
}

/// All that one warm dialogue needs.
struct Dialogue<'a> {
    runner: &'a Runner,
    setup: &'a Setup,
    player: &'a mut dyn Player,
    patience: &'a Patience,
    slot: &'a mut Slot,
}

pub struct Warm {
    host: Box<dyn Host>,
    given_up: AtomicBool,
    patience: Patience,
    held: Mutex<Vec<Run>>,
}

impl Warm {
    /// `None` for a program that must run cold.
    pub fn new(runner: &Runner, fitness: &ProgramFacts) -> Option<Warm> {
        if !runner.launcher.machine.is_warm() {
            return None;
        }
        let host: Box<dyn Host> = match fitness.runtime {
            Runtime::Python => Box::new(python::Python::new(fitness)?),
            Runtime::Java => Box::new(java::Java::new(fitness)),
        };
        Some(Warm {
            host,
            given_up: AtomicBool::new(false),
            patience: Patience::default(),
            held: Mutex::default(),
        })
    }

    /// `None` if this dialogue must run cold.
    pub fn run(
        &self,
        runner: &Runner,
        setup: &Setup,
        player: &mut dyn Player,
    ) -> Option<Result<Transcript>> {
        let plain = Setup {
            env: setup.env.clone(),
            message_pipes: setup.message_pipes.clone(),
            ..Setup::default()
        };
        if self.given_up.load(Relaxed) || *setup != plain {
            return None;
        }
        let slot = &mut runner.launcher.machine.slots.take();
        let mut recorder = Recorder::new(setup, player);
        let dialogue =
            Dialogue { runner, setup, player: &mut recorder, patience: &self.patience, slot };
        let Ok(transcript) = self.host.hold(dialogue) else {
            self.give_up();
            return recorder.was_used().then(|| Err(Chilled.into()));
        };
        let run = Run { input: recorder.input, transcript: transcript.clone() };
        self.held.lock().expect("pushing cannot panic").push(run);
        Some(Ok(transcript))
    }

    pub fn give_up(&self) {
        self.given_up.store(true, Relaxed);
    }

    /// Whether new processes behave as the warm dialogues did. If not, all later ones run cold.
    pub fn confirm(&self, runner: &Runner, cited: &[&Transcript], costly: bool) -> Result<bool> {
        let held = std::mem::take(&mut *self.held.lock().expect("pushing cannot panic"));
        let agrees =
            confirm::agrees(runner, held, cited, costly, &self.patience.for_other_runtime())?;
        self.given_up.fetch_or(!agrees, Relaxed);
        Ok(agrees)
    }
}
