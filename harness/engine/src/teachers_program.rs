//! Runs one of the teacher's programs. A single dialogue runs cold, because nothing would confirm
//! it. Only a [`Batch`] of dialogues uses a warm runtime.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use anyhow::Result;
use viva_model::call::{CallBatch, CallResults};
use viva_model::dialogue::{Batch, End, Player, Program, Setup, Transcript};

use crate::BuiltProgram;

/// A confirmed batch also stands for later ones that are this many times as small, such as those of
/// shrinking. Confirming each of those would take longer than running it.
const MUCH_SMALLER: usize = 4;

pub struct TeachersProgram {
    program: BuiltProgram,
    /// The size of the largest confirmed batch. Batches may overlap, and one confirmation may cover
    /// the runs of several, so this is locked during each confirmation.
    largest_confirmed: Mutex<usize>,
}

impl TeachersProgram {
    pub fn new(program: BuiltProgram) -> TeachersProgram {
        TeachersProgram { program, largest_confirmed: Mutex::new(0) }
    }
}

impl Program for TeachersProgram {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        self.program.interpret(setup, self.program.runner().run_in_new_process(setup, player)?)
    }

    fn call(&self, batch: &CallBatch) -> Result<CallResults> {
        self.program.call(batch)
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        self.program.run_in_parallel(count, work);
    }

    fn start_batch(&self) -> Option<Box<dyn Batch + '_>> {
        let batch = WarmBatch { of: self, size: 0.into(), has_fault: false.into() };
        self.program.runner().reuses_runtime().then(|| Box::new(batch) as _)
    }
}

struct WarmBatch<'a> {
    of: &'a TeachersProgram,
    size: AtomicUsize,
    /// Whether a dialogue crashed or reached a limit.
    has_fault: AtomicBool,
}

impl Program for WarmBatch<'_> {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        let transcript = self.of.program.run(setup, player)?;
        self.size.fetch_add(1, Relaxed);
        self.has_fault.fetch_or(matches!(transcript.end, End::Crashed(_) | End::Limit(_)), Relaxed);
        Ok(transcript)
    }

    fn call(&self, batch: &CallBatch) -> Result<CallResults> {
        self.of.call(batch)
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        self.of.run_in_parallel(count, work);
    }
}

impl Batch for WarmBatch<'_> {
    fn confirm(&self) -> Result<bool> {
        let (runner, size) = (self.of.program.runner(), self.size.load(Relaxed));
        let mut largest = self.of.largest_confirmed.lock().expect("confirming does not panic");
        if size * MUCH_SMALLER > *largest || self.has_fault.load(Relaxed) {
            runner.confirm(&[], false)?;
            *largest = size.max(*largest);
        }
        // A difference turns the warm runtime off, whichever batch has found it.
        Ok(runner.reuses_runtime())
    }
}
