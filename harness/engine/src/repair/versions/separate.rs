//! Builds and runs each version like a submission. That works for every program, and is slow.

use anyhow::{Context, Result};
use viva_languages::edits::Patch;
use viva_model::dialogue::Program;

use super::processes::{Budget, Processes};
use super::{SourceProgram, Versions};
use crate::Builder;

pub struct Separate<'a> {
    pub builder: Builder<'a>,
    pub budget: Budget<'a>,
    loaded: Option<(SourceProgram, Vec<Patch>)>,
}

impl<'a> Separate<'a> {
    pub fn new(builder: Builder<'a>, budget: Budget<'a>) -> Self {
        Separate { builder, budget, loaded: None }
    }

    pub fn loaded(&self) -> Result<&(SourceProgram, Vec<Patch>)> {
        self.loaded.as_ref().context("no program is loaded")
    }

    pub fn build(&self, patch: Option<usize>) -> Result<Option<Processes<'a>>> {
        let (program, patches) = self.loaded()?;
        let version = match patch {
            Some(index) => program.patched(&patches[index], self.builder.assignment),
            None => Some(program.clone()),
        };
        version.map_or(Ok(None), |it| Processes::build(&it, self.builder, &self.budget))
    }
}

impl Versions for Separate<'_> {
    fn load(&mut self, program: &SourceProgram, patches: &[Patch]) -> Result<()> {
        self.loaded = Some((program.clone(), patches.to_vec()));
        Ok(())
    }

    fn version(&mut self, patch: Option<usize>) -> Result<Option<Box<dyn Program + '_>>> {
        Ok(self.build(patch)?.map(|built| Box::new(built) as _))
    }
}
