//! The teacher's reference solution. It is built when it is first needed, and it runs only once for
//! each input.

use std::fmt;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use viva_assignment::checker::teacher::{KeptAnswers, ProgramBuilder, Teacher, ensure_no_fault};
use viva_model::dialogue::{Program, run_confirmed};
use viva_reading::run_cache::RunCache;

use super::case::Case;
use super::script::Run;

/// Shrinking adds runs for each student, so their number needs a limit.
const MAX_REMEMBERED_RUNS: usize = 30_000;

pub struct Reference {
    kept: Box<dyn KeptAnswers>,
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

    /// The answer that an earlier run of viva kept for this question, or else a new one.
    pub fn kept_or<T: Serialize + DeserializeOwned>(
        &self,
        question: &impl Serialize,
        new: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let question = serde_json::to_string(question)?;
        if let Some(kept) = self.kept.get(&question).and_then(|it| serde_json::from_str(&it).ok()) {
            return Ok(kept);
        }
        let answer = new()?;
        self.kept.keep(&question, &serde_json::to_string(&answer)?);
        Ok(answer)
    }

    pub fn play(&self, row: &Case) -> Result<Run> {
        Ok(self.recall_or_play(&[row])?.remove(0))
    }

    /// One run for each row. A crash or a limit is an error only in a row that the teacher wrote.
    pub fn play_all(&self, rows: &[&Case]) -> Result<Vec<Run>> {
        let runs = self.recall_or_play(rows)?;
        rows.iter().zip(&runs).try_for_each(|(row, run)| ensure_usable(row, run))?;
        Ok(runs)
    }

    /// The runs end early after one that is not usable.
    fn recall_or_play(&self, rows: &[&Case]) -> Result<Vec<Run>> {
        let cache = || self.runs.lock().expect("the cache does not panic");
        let recalled: Vec<_> = rows.iter().map(|row| row.recall(&cache())).collect();
        let new = rows.iter().zip(&recalled).filter(|(_, run)| run.is_none());
        let new: Vec<_> = new.map(|(row, _)| *row).collect();
        let played = match new.is_empty() {
            true => Vec::new(),
            false => run_confirmed(&*self.program()?, |program| play_each(&new, program))?,
        };
        let mut cache = cache();
        for (row, run) in new.iter().zip(&played) {
            if cache.all().len() < MAX_REMEMBERED_RUNS {
                cache.add(&row.setup(), &run.transcript);
            }
        }
        let mut played = played.into_iter();
        Ok(recalled.into_iter().map_while(|run| run.or_else(|| played.next())).collect())
    }
}

fn play_each(rows: &[&Case], program: &dyn Program) -> Result<Vec<Run>> {
    let runs = Mutex::new(rows.iter().map(|_| None).collect::<Vec<_>>());
    program.run_in_parallel(rows.len(), &|index| {
        let run = rows[index].play(program);
        let is_usable = run.as_ref().is_ok_and(|run| ensure_usable(rows[index], run).is_ok());
        runs.lock().expect("storing a run cannot panic")[index] = Some(run);
        is_usable
    });
    runs.into_inner().expect("storing a run cannot panic").into_iter().map_while(|it| it).collect()
}

fn ensure_usable(row: &Case, run: &Run) -> Result<()> {
    if row.origin.input.is_some() {
        return Ok(());
    }
    let ending = ensure_no_fault("the reference", &run.transcript);
    ending.map_err(|error| row.without_hidden_input(error))
}
