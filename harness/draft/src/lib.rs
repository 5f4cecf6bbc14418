//! Drafts a whole assignment from the teacher's solution and some examples of its input.
//!
//! [`dialogue`] and [`functions`] turn the examples into rows of values. [`inputs`] works out which
//! other rows the task allows, and [`plan`] writes the result. They reach the solution only through
//! the trait `Program`. This file builds the solution, and checks that it passes its own draft.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod clues;
mod dialogue;
mod example;
mod functions;
mod inputs;
mod objects;
mod plan;

use anyhow::{Result, bail, ensure};
use clues::Clues;
pub use example::Example;
use plan::Plan;
use viva_assignment::{Assignment, Catalog, HANDOUT_FILE, REFERENCE, RUBRIC_FILE, STARTER};
use viva_engine::{Builder, grade_once};
use viva_languages::{Language, Source, syntax};
use viva_model::call::{Call, plain_name};
use viva_model::dialogue::{Program, run_confirmed};
use viva_model::result::Status;
use viva_model::submission::{File, Submission};
use viva_sandbox::Machine;

/// A check can have more cases, but they would make the draft long and slow.
pub const MAX_EXAMPLES: usize = 50;
/// Random inputs must leave time to spare, so that a slower program can pass too.
const HURRIED_SECONDS: f64 = 0.5;

/// Builds the solution and writes the drafts of its assignment.
pub struct Drafter<'a> {
    title: &'a str,
    files: &'a Submission,
    calls: &'a [Call],
    catalog: &'static Catalog,
    machine: &'a Machine,
    program: Box<dyn Program>,
    hurried: Box<dyn Program>,
    sources: Vec<Source>,
}

/// The teacher's solution, ready to run.
struct Solution<'a> {
    program: &'a dyn Program,
    /// The same program with a shorter time limit.
    hurried: &'a dyn Program,
    sources: &'a [Source],
    clues: Clues,
}

pub struct Draft {
    /// By their paths within the assignment's folder.
    pub files: Vec<File>,
    /// What was guessed, in sentences for the teacher.
    pub guesses: Vec<String>,
    pub warnings: Vec<String>,
}

fn file(path: String, text: String) -> File {
    File { path, bytes: text.into_bytes() }
}

impl<'a> Drafter<'a> {
    /// If there are calls, the solution consists of functions.
    pub fn new(
        title: &'a str,
        files: &'a Submission,
        calls: &'a [Call],
        catalog: &'static Catalog,
        machine: &'a Machine,
    ) -> Result<Self> {
        ensure!(calls.len() <= MAX_EXAMPLES, "give at most {MAX_EXAMPLES} calls");
        let case =
            calls.first().map_or("ends = true".to_owned(), |it| format!("call = '{}()'", it.name));
        let build = |limits: &str| -> Result<Box<dyn Program>> {
            let rubric = format!(
                "format = 1\n{limits}\n[[check]]\nid = 'it'\npoints = 0\nrule = ''\n[[check.case]]\n{case}"
            );
            let assignment =
                &Assignment::parse(title, vec![file(RUBRIC_FILE.into(), rubric)], catalog)?;
            let machine = &machine.for_teacher_programs();
            match (Builder { assignment, machine }).first_program(files)? {
                Ok(program) => Ok(Box::new(program)),
                Err(builds) => {
                    let line = builds.place.map(|it| format!(" ({}:{})", it.file, it.line));
                    bail!(
                        "the solution does not build{}: {}",
                        line.unwrap_or_default(),
                        builds.message
                    )
                }
            }
        };
        let source = |file: &File| Some(Language::of(file)?.source(file));
        let sources: Vec<_> = files.files.iter().filter_map(source).collect();
        let program = build("")?;
        let hurried = build(&format!("limits.cpu_seconds = {HURRIED_SECONDS}"))?;
        Ok(Drafter { title, files, calls, catalog, machine, program, hurried, sources })
    }

    /// The solution, for the teacher to play.
    pub fn program(&self) -> &dyn Program {
        &*self.program
    }

    /// The examples are not used if there are calls.
    pub fn draft(&self, examples: &[Example]) -> Result<Draft> {
        ensure!(examples.len() <= MAX_EXAMPLES, "give at most {MAX_EXAMPLES} examples");
        let mut plan = match self.calls {
            [] => run_confirmed(&*self.hurried, |it| dialogue::plan(examples, &self.solution(it)))?,
            calls => functions::plan(calls, &self.solution(&*self.hurried))?,
        };
        let mut warnings = Vec::new();
        if let Some(fault) = self.fault(&plan)? {
            plan.checks.iter_mut().for_each(|check| check.cases.retain(|it| !it.is_random()));
            if let Some(fault) = self.fault(&plan)? {
                bail!("the solution does not pass its own examples: {fault}");
            }
            warnings.push(format!(
                "the solution does not pass the random cases, so they are left out: {fault}"
            ));
        }
        for check in plan.checks.iter().filter(|it| !it.cases.iter().any(plan::Case::is_random)) {
            warnings.push(format!("`{}` tries only the examples. Add more cases to it", check.id));
        }
        let guess = |inputs: &inputs::Inputs| -> Vec<_> {
            let names = inputs.names();
            let variables =
                inputs.random().map(|it| format!("{}: {}", it.name, it.domain.describe(&names)));
            variables
                .chain(inputs.condition_texts().iter().map(|it| format!("always {it}")))
                .collect()
        };
        let guesses =
            plan.checks.iter().flat_map(plan::Check::random_inputs).flat_map(guess).collect();
        Ok(Draft { files: self.files(&plan), guesses, warnings })
    }

    fn solution<'s>(&'s self, hurried: &'s dyn Program) -> Solution<'s> {
        let (program, sources) = (self.program(), &self.sources[..]);
        Solution { program, hurried, sources, clues: Clues::of(sources) }
    }

    /// Why the solution does not earn full marks, if it does not.
    fn fault(&self, plan: &Plan) -> Result<Option<String>> {
        let assignment = match Assignment::from_files(self.title, self.files(plan), self.catalog) {
            Ok(assignment) => assignment,
            Err(error) => return Ok(Some(format!("{error:#}"))),
        };
        let result = grade_once(&assignment, self.machine, self.files);
        let mut verdicts = result.checks.into_iter().map(|it| it.verdict);
        Ok(verdicts.find(|it| it.status != Status::Passed).map(|it| it.message))
    }

    fn files(&self, plan: &Plan) -> Vec<File> {
        let texts =
            [(RUBRIC_FILE, plan.rubric(self.title)), (HANDOUT_FILE, plan.handout(self.title))];
        let texts = texts.map(|(path, text)| file(path.to_owned(), text));
        let reference = self
            .files
            .files
            .iter()
            .map(|it| File { path: format!("{REFERENCE}/{}", it.path), ..it.clone() });
        let starter = self.starter().map(|(name, text)| file(format!("{STARTER}/{name}"), text));
        texts.into_iter().chain(reference).chain(starter).collect()
    }

    fn starter(&self) -> Option<(String, String)> {
        let sources = &self.sources;
        if self.calls.is_empty() {
            let starter = &Language::named(&sources.first()?.language)?.starter;
            return Some((starter.file.clone(), starter.program.clone()));
        }
        let is_called =
            |name: &str| self.calls.iter().any(|it| plain_name(&it.name) == plain_name(name));
        sources.iter().find_map(|it| Some((it.path.clone(), syntax::signatures(it, &is_called)?)))
    }
}

impl Solution<'_> {
    /// The names of a function's parameters.
    fn parameters(&self, function: &str) -> Vec<String> {
        let is_it = |name: &str| plain_name(name) == plain_name(function);
        self.sources.iter().find_map(|it| syntax::parameters(it, &is_it)).unwrap_or_default()
    }
}

/// Settings for property tests that try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
