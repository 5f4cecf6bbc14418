//! Builds and runs each version like a submission. That works for every program, and is slow.

use anyhow::{Context, Result};
use viva_languages::edits::Patch;
use viva_model::call::{CallBatch, CallResults};
use viva_model::dialogue::{Player, Program, Setup, Transcript};

use super::{Effort, SourceProgram, Versions};
use crate::{Builder, BuiltProgram};

const BUILD_EFFORT: u64 = 80_000;
const RUN_EFFORT: u64 = 4_000;

pub struct Separate<'a> {
    builder: Builder<'a>,
    effort: &'a Effort,
    loaded: Option<(SourceProgram, Vec<Patch>)>,
}

impl<'a> Separate<'a> {
    pub fn new(builder: Builder<'a>, effort: &'a Effort) -> Self {
        Separate { builder, effort, loaded: None }
    }
}

impl Versions for Separate<'_> {
    fn load(&mut self, program: &SourceProgram, patches: &[Patch]) -> Result<()> {
        self.loaded = Some((program.clone(), patches.to_vec()));
        Ok(())
    }

    fn version(&mut self, patch: Option<usize>) -> Result<Option<Box<dyn Program + '_>>> {
        let (program, patches) = self.loaded.as_ref().context("no program is loaded")?;
        let version = match patch {
            Some(index) => program.patched(&patches[index], self.builder.assignment),
            None => Some(program.clone()),
        };
        let Some(version) = version else { return Ok(None) };
        self.effort.add(BUILD_EFFORT);
        let (_, built) = self.builder.build(&version.candidate, &version.submission)?;
        Ok(built.map(|built| Box::new(Counted { built, effort: self.effort }) as _))
    }
}

struct Counted<'a> {
    built: BuiltProgram,
    effort: &'a Effort,
}

impl Program for Counted<'_> {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        self.effort.add(RUN_EFFORT);
        self.built.run(setup, player)
    }

    fn call(&self, batch: &CallBatch) -> Result<CallResults> {
        self.effort.add(BUILD_EFFORT);
        self.built.call(batch)
    }
}
