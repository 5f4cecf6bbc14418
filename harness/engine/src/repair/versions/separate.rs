//! Builds and runs each version like a submission. That works for every program, and is slow.

use anyhow::{Context, Result};
use viva_languages::build::build_unchecked;
use viva_languages::edits::Patch;
use viva_model::dialogue::Program;

use super::processes::{Budget, Processes};
use super::{Method, SourceProgram, Versions};
use crate::{Builder, BuiltProgram};

pub struct Separate<'a> {
    pub builder: Builder<'a>,
    pub budget: Budget<'a>,
    loaded: Option<(SourceProgram, Vec<Patch>)>,
    method: Method,
    /// Whether versions are run without a check of their syntax. One with an error then crashes.
    skips_check: bool,
}

impl<'a> Separate<'a> {
    pub fn new(builder: Builder<'a>, budget: Budget<'a>, method: Method) -> Self {
        Separate { builder, budget, loaded: None, method, skips_check: false }
    }

    pub fn loaded(&self) -> Result<&(SourceProgram, Vec<Patch>)> {
        self.loaded.as_ref().context("no program is loaded")
    }

    pub fn build(&mut self, patch: Option<usize>) -> Result<Option<Processes<'a>>> {
        let (program, patches) = self.loaded()?;
        let version = match patch {
            Some(index) => program.patched(&patches[index], self.builder.assignment),
            None => Some(program.clone()),
        };
        let Some(SourceProgram { candidate, submission }) = &version else { return Ok(None) };
        let built = if self.skips_check {
            self.budget.effort.add(self.budget.costs.build / 2);
            let (launcher, rubric) =
                (self.builder.machine.launcher()?, &self.builder.assignment.rubric);
            let built = build_unchecked(candidate, submission, &rubric.build, &launcher)?;
            built.map(|built| BuiltProgram::new(launcher, built, candidate, submission, rubric))
        } else {
            self.budget.effort.add(self.budget.costs.build);
            self.builder.build(candidate, submission)?.1
        };
        self.skips_check |= self.method == Method::Together
            && built.as_ref().is_some_and(BuiltProgram::is_usual_script);
        Ok(built.map(|built| Processes::new(built, &self.budget)))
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
