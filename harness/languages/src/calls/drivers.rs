//! Builds the drivers of one program when calls first need them, and keeps them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use anyhow::{Context, Result};
use viva_model::call::plain_name;
use viva_model::submission::Submission;
use viva_sandbox::Launcher;

use super::signature::Function;
use crate::build::job::{BuildJob, CompileResult};
use crate::build::{BuildSettings, Built, Candidate};

/// The indexes of some of a program's functions.
type Indexes = BTreeSet<usize>;

pub struct Drivers {
    candidate: Candidate,
    submission: Submission,
    settings: BuildSettings,
    functions: OnceLock<Option<Vec<Function>>>,
    /// Each driver that was tried, after the functions that it calls. `None` did not compile.
    tried: Mutex<Vec<(Indexes, Option<Arc<Built>>)>>,
}

impl Drivers {
    /// `None` if the assignment calls no function.
    pub fn new(
        candidate: &Candidate,
        submission: &Submission,
        settings: &BuildSettings,
    ) -> Option<Drivers> {
        (!settings.functions.is_empty()).then(|| Drivers {
            candidate: candidate.clone(),
            submission: submission.clone(),
            settings: BuildSettings { as_library: true, ..settings.clone() },
            functions: OnceLock::new(),
            tried: Mutex::default(),
        })
    }

    /// The program's signatures, unless its driver finds functions by name.
    pub(super) fn functions(&self, program: &Built) -> Option<&[Function]> {
        self.functions
            .get_or_init(|| program.language?.module().functions(&program.copy))
            .as_deref()
    }

    /// The functions with which no driver compiles.
    pub(super) fn broken(&self) -> Indexes {
        let tried = self.tried();
        let broken =
            tried.iter().filter(|(functions, built)| functions.len() == 1 && built.is_none());
        broken.flat_map(|(functions, _)| functions.clone()).collect()
    }

    /// The driver that finds functions by name.
    pub(super) fn by_name(
        &self,
        program: &Built,
        launcher: &Launcher,
    ) -> Result<Option<Arc<Built>>> {
        self.driver(program, Indexes::new(), launcher)
    }

    /// A driver that calls these functions. If there is none, some of them are now
    /// [`Drivers::broken`].
    pub(super) fn for_functions(
        &self,
        program: &Built,
        used: &Indexes,
        launcher: &Launcher,
    ) -> Result<Option<Arc<Built>>> {
        let serves =
            |(has, built): &(Indexes, Option<_>)| built.clone().filter(|_| has.is_superset(used));
        let known = self.tried().iter().find_map(serves);
        if known.is_some() || used.is_empty() {
            return Ok(known);
        }
        // Compiling is slow, so the first try includes what the other checks will probably call.
        let all = &self.likely(program) - &self.broken();
        for functions in [&all | used, used.clone()] {
            if let Some(driver) = self.driver(program, functions, launcher)? {
                return Ok(Some(driver));
            }
        }
        for &index in used {
            self.driver(program, [index].into(), launcher)?;
        }
        anyhow::ensure!(
            !self.broken().is_disjoint(used),
            "cannot build the code that calls the functions"
        );
        Ok(None)
    }

    fn likely(&self, program: &Built) -> Indexes {
        let is_likely = |function: &Function| {
            !function.is_guess
                && function.parameters.iter().all(|it| it.kind.is_data() || it.kind.is_object())
                && self.settings.functions.iter().any(|it| function.names.contains(&plain_name(it)))
        };
        let functions = self.functions(program).unwrap_or_default().iter().enumerate();
        functions.filter(|(_, function)| is_likely(function)).map(|(index, _)| index).collect()
    }

    fn driver(
        &self,
        program: &Built,
        indexes: Indexes,
        launcher: &Launcher,
    ) -> Result<Option<Arc<Built>>> {
        let mut tried = self.tried();
        if let Some((_, driver)) = tried.iter().find(|(known, _)| *known == indexes) {
            return Ok(driver.clone());
        }
        let language = program.language.context("a driver needs source code")?;
        let folder = launcher.folder().join(format!("calls-{}", tried.len()));
        std::fs::create_dir_all(&folder)?;
        let (candidate, submission) = (&self.candidate, &self.submission);
        let mut job =
            BuildJob::new(language, candidate, submission, &self.settings, launcher, &folder)?;
        let all = self.functions(program).unwrap_or_default();
        let functions: Vec<_> = indexes.iter().map(|&index| (index, &all[index])).collect();
        language.module().add_driver(&mut job, &functions)?;
        let driver = if language.interpreted {
            // The syntax has been checked, perhaps by another version of the interpreter.
            let (_, mut driver) = job.finish(job.tool().find()?, CompileResult::Compiled);
            if let Some(Built { command, .. }) = &mut driver {
                command.argv[0].clone_from(&program.command.argv[0]);
                command.readable.clone_from(&program.command.readable);
            }
            driver
        } else {
            language.module().build(&job)?.1
        };
        let driver = driver.map(Arc::new);
        tried.push((indexes, driver.clone()));
        Ok(driver)
    }

    fn tried(&self) -> MutexGuard<'_, Vec<(Indexes, Option<Arc<Built>>)>> {
        self.tried.lock().expect("no thread panicked")
    }
}
