//! The program as the checkers see it while a submission is graded.

use std::fmt;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use viva_model::call::{CallBatch, CallResults};
use viva_model::dialogue::{End, Player, Program, Run, Setup, Transcript};
use viva_model::memory::MemoryReport;
use viva_model::progress::{Event, Observer};

use crate::BuiltProgram;
use crate::memory::{Inspector, Recorded};

/// Notifies an observer after each dialogue, and starts no more once the observer has cancelled.
pub struct Observed<'a> {
    pub program: &'a BuiltProgram,
    pub observer: &'a dyn Observer,
    /// Present if the assignment has a memory check.
    pub memory: Option<(Inspector<'a>, Mutex<Recorded>)>,
}

/// The sandbox refused something that a broker may allow, so the dialogues must be run again.
#[derive(Debug)]
pub struct NeedsBroker;

impl fmt::Display for NeedsBroker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the program needs a broker")
    }
}

impl Observed<'_> {
    fn after<T>(&self, value: T, record: impl FnOnce(&mut Recorded, &T)) -> Result<T> {
        self.observer.notify(Event::DialogueEnded);
        ensure!(
            self.program.denied().is_none() || !self.program.runner().start_using_broker(),
            NeedsBroker
        );
        if let Some((_, recorded)) = &self.memory {
            record(&mut recorded.lock().expect("recording cannot panic"), &value);
        }
        Ok(value)
    }
}

impl Program for Observed<'_> {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        self.observer.check_cancelled()?;
        if self.memory.is_none() {
            return self.after(self.program.run(setup, player)?, |_, _| {});
        }
        let run = Run::record(setup, player, |player| self.program.run(setup, player))?;
        Ok(self.after(run, Recorded::add_run)?.transcript)
    }

    fn call(&self, batch: &CallBatch) -> Result<CallResults> {
        self.observer.check_cancelled()?;
        self.after(self.program.call(batch)?, |recorded, _| recorded.add_batch(batch))
    }

    fn check_memory(&self) -> Result<MemoryReport> {
        match &self.memory {
            Some((inspector, recorded)) => {
                inspector.report(&recorded.lock().expect("recording cannot panic"))
            }
            None => self.program.check_memory(),
        }
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        self.program.run_in_parallel(count, work);
    }
}

/// The same program, except that a crash which a memory error can cause counts as an ordinary end.
pub struct WithoutMemoryCrashes<'a>(pub &'a dyn Program);

impl Program for WithoutMemoryCrashes<'_> {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        let mut transcript = self.0.run(setup, player)?;
        let has_other_cause =
            |summary: &str| ["SIGFPE", "Assertion", "std::"].iter().any(|it| summary.contains(it));
        if matches!(&transcript.end, End::Crashed(crash) if !has_other_cause(&crash.summary)) {
            transcript.end = End::Exited(0);
        }
        Ok(transcript)
    }

    fn call(&self, batch: &CallBatch) -> Result<CallResults> {
        self.0.call(batch)
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        self.0.run_in_parallel(count, work);
    }
}
