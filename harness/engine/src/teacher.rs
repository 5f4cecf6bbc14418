//! Builds and starts the teacher's own programs, in the same way as a student's.

use anyhow::{Result, bail, ensure};
use viva_assignment::checker::teacher::{KeptAnswers, ProgramBuilder, Shell, Teacher};
use viva_assignment::{Assignment, REFERENCE, Rubric};
use viva_languages::Language;
use viva_languages::build::{BuildSettings, shell};
use viva_model::dialogue::{Limits, Program};
use viva_model::submission::{File, Submission, paths};
use viva_sandbox::{ProgramFiles, Runner};

use crate::Builder;
use crate::answer_cache::AnswerCache;
use crate::teachers_program::TeachersProgram;

impl Teacher for Builder<'_> {
    fn files(&self) -> &[File] {
        &self.assignment.files
    }

    fn reference(&self) -> Result<Box<dyn Program + Send>> {
        self.build_teachers_program(REFERENCE, self.assignment.rubric.clone())
    }

    fn reference_builder(&self) -> ProgramBuilder {
        let (assignment, machine) = (self.assignment.clone(), self.machine.clone());
        Box::new(move || Builder { assignment: &assignment, machine: &machine }.reference())
    }

    fn kept_answers(&self) -> Box<dyn KeptAnswers> {
        Box::new(AnswerCache::of(self.assignment))
    }

    fn program(&self, path: &str, limits: Limits) -> Result<Box<dyn Program + Send>> {
        let mut rubric = self.assignment.rubric.clone();
        (rubric.build, rubric.limits) = (BuildSettings::default(), limits);
        self.build_teachers_program(path, rubric)
    }
}

impl Shell for Builder<'_> {
    fn command(
        &self,
        line: &str,
        languages: &[&Language],
        limits: Limits,
    ) -> Result<Box<dyn Program>> {
        let command = shell::command(line, languages, &self.assignment.rubric.build)?;
        Ok(Box::new(Runner::new(
            self.machine.launcher()?,
            command,
            ProgramFiles::default(),
            limits,
        )))
    }
}

impl Builder<'_> {
    fn build_teachers_program(
        &self,
        path: &str,
        rubric: Rubric,
    ) -> Result<Box<dyn Program + Send>> {
        let within = |file: &File| {
            let name =
                if file.path == path { file.name() } else { paths::within(path, &file.path)? };
            Some(File { path: name.to_owned(), bytes: file.bytes.clone() })
        };
        let files: Vec<_> = self.assignment.files.iter().filter_map(within).collect();
        ensure!(
            !files.is_empty(),
            "the assignment's folder has no {path}/: put your own solution there"
        );
        let (name, catalog) = (self.assignment.name.clone(), self.assignment.catalog);
        let assignment = &Assignment { name, rubric, files: Vec::new(), folder: None, catalog };
        let builder = Builder { assignment, machine: &self.machine.for_teacher_programs() };
        match builder.first_program(&Submission::new(files))? {
            Ok(program) => Ok(Box::new(TeachersProgram::new(program))),
            Err(builds) => {
                let line = builds.place.map(|place| format!(" ({}:{})", place.file, place.line));
                bail!(
                    "the teacher's {path} does not build{}: {}",
                    line.unwrap_or_default(),
                    builds.message
                )
            }
        }
    }
}
