//! Runs many edited versions of one program.

mod hosted;
mod processes;
mod separate;
mod steps;
mod together;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use processes::Budget;
use separate::Separate;
use together::Together;
use viva_languages::edits::Patch;
use viva_model::dialogue::Program;

use super::Method;
use super::source_program::SourceProgram;
use crate::Builder;

/// A program and its edited versions. They may differ in small ways from real builds: a run that
/// takes too many steps ends in `Limit::Cpu` at once, and a crash has no place. Run the program
/// itself first, because its runs set the limit on steps.
pub trait Versions {
    /// Replaces all the versions. The program itself builds, but a patched one may not.
    fn load(&mut self, program: &SourceProgram, patches: &[Patch]) -> Result<()>;

    /// The version with the patch at this index, or the program itself. `None` if it cannot run.
    fn version(&mut self, patch: Option<usize>) -> Result<Option<Box<dyn Program + '_>>>;
}

/// The work that a search has done, in microseconds of a typical machine. It is added up from
/// counts of builds, runs and steps, and never measured, so that it is the same on a busy machine.
#[derive(Default)]
pub struct Effort(AtomicU64);

impl Effort {
    pub fn add(&self, microseconds: u64) {
        self.0.fetch_add(microseconds, Relaxed);
    }

    pub fn microseconds(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

/// The fastest way that `method` allows for this program.
pub fn for_program<'a>(
    program: &SourceProgram,
    method: Method,
    builder: Builder<'a>,
    effort: &'a Effort,
) -> Box<dyn Versions + 'a> {
    let separate = Separate::new(builder, Budget::new(program, builder, effort), method);
    match method {
        Method::Together => Box::new(Together::new(separate)),
        Method::Separately => Box::new(separate),
    }
}
