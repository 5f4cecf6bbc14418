//! The teacher's reference solution. It is built when it is first needed, and it runs only once for
//! each input.

use std::fmt;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use viva_assignment::checker::teacher::{KeptAnswers, ProgramBuilder, Teacher, ensure_no_fault};
use viva_model::dialogue::Program;
use viva_reading::run_cache::RunCache;

use super::case::Case;
use super::script::Run;

/// Shrinking adds runs for each student, so their number needs a limit.
const MAX_REMEMBERED_RUNS: usize = 30_000;

pub struct Reference {
    pub kept: Box<dyn KeptAnswers>,
    build: ProgramBuilder,
    built: Mutex<Option<Arc<dyn Program + Send>>>,
    runs: Mutex<RunCache>,
}

impl fmt::Debug for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Reference")
    }
}

impl Reference {
    pub fn new(teacher: &dyn Teacher) -> Reference {
        let (kept, build) = (teacher.kept_answers(), teacher.reference_builder());
        Reference { kept, build, built: Mutex::default(), runs: Mutex::default() }
    }

    pub fn program(&self) -> Result<Arc<dyn Program + Send>> {
        let mut built = self.built.lock().expect("building does not panic");
        match &*built {
            Some(program) => Ok(program.clone()),
            None => Ok(built.insert((self.build)()?.into()).clone()),
        }
    }

    pub fn play(&self, row: &Case) -> Result<Run> {
        let runs = || self.runs.lock().expect("the cache does not panic");
        if let Some(run) = row.recall(&runs()) {
            return Ok(run);
        }
        let run = row.play(&*self.program()?)?;
        let mut runs = runs();
        if runs.all().len() < MAX_REMEMBERED_RUNS {
            runs.add(&row.setup(), &run.transcript);
        }
        Ok(run)
    }

    /// One run for each row. A crash or a limit is an error only in a row that the teacher wrote.
    pub fn play_all(&self, rows: &[&Case]) -> Result<Vec<Run>> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let runs = Mutex::new(rows.iter().map(|_| None).collect::<Vec<_>>());
        self.program()?.run_in_parallel(rows.len(), &|index| {
            let row = rows[index];
            let run = self.play(row).and_then(|run| {
                if row.origin.input.is_none() {
                    let ending = ensure_no_fault("the reference", &run.transcript);
                    ending.map_err(|error| row.without_hidden_input(error))?;
                }
                Ok(run)
            });
            let succeeded = run.is_ok();
            runs.lock().expect("storing a run cannot panic")[index] = Some(run);
            succeeded
        });
        runs.into_inner().expect("storing a run cannot panic").into_iter().flatten().collect()
    }
}
