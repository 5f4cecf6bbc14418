//! Shows that an assignment is fit for release: its references earn full marks, each sample
//! gets the verdict filed with it, and its handout holds every rule.

mod filed;
mod handout;
mod samples;
pub mod snapshots;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};

use crate::assignment::{Assignment, RUBRIC_FILE};
use crate::grading::Grader;
use crate::kit;
use crate::launch::Machine;
use crate::result::{Points, Status};
use crate::submission::Submission;
pub use filed::VERDICTS_FILE;
pub use samples::Sample;

/// The folders of a checkout that hold the bundled assignments' samples, and the examples.
const FIXTURES: &str = "fixtures";
const EXAMPLES: &str = "examples";
/// The cause of an `error` that only needs something installed.
const MISSING_TOOL: &str = "missing-tool";

/// An assignment and the samples that it is tried on.
pub struct Suite {
    pub assignment: Assignment,
    pub samples: Vec<Sample>,
    /// Samples that have no verdict filed.
    pub unfiled: Vec<PathBuf>,
    /// Some samples were filtered out, so nothing can be said of the whole.
    pub partial: bool,
}

/// What became of one sample.
pub enum Outcome {
    /// With its score, unless that is pending, and the most that it could be.
    AsFiled(Option<Points>, Points),
    /// With a line for each difference.
    Differs(Vec<String>),
    /// This machine lacks a compiler or another tool.
    LeftOut(String),
    /// viva or the machine failed.
    Error(String),
}

/// What is verified when nothing is named: the assignment in the current folder, or else all
/// of a checkout.
pub fn everything_here() -> Result<Vec<String>> {
    if Path::new(RUBRIC_FILE).is_file() {
        return Ok(vec![".".to_owned()]);
    }
    ensure!(
        Path::new(FIXTURES).is_dir(),
        "this folder has no {RUBRIC_FILE}. Name an assignment's folder, as in `viva verify homework3`"
    );
    let folders = std::fs::read_dir(EXAMPLES).into_iter().flatten().flatten();
    let mut examples: Vec<_> = folders
        .filter(|folder| folder.path().join(RUBRIC_FILE).is_file())
        .map(|folder| folder.path().display().to_string())
        .collect();
    examples.sort();
    Ok(Assignment::bundled().map(str::to_owned).chain(examples).collect())
}

impl Suite {
    pub fn open(name_or_path: &str) -> Result<Suite> {
        let mut assignment = Assignment::open(name_or_path)?;
        ensure!(!kit::is_kit(&assignment), "a kit has no reference: verify the teacher's folder");
        assignment.rubric.reveal();
        let (samples, unfiled) = match &assignment.folder {
            Some(folder) => samples::of_a_teacher(folder)?,
            None => {
                ensure!(
                    Path::new(FIXTURES).is_dir(),
                    "the samples of `{name_or_path}` are in viva's source: run this at the root of a checkout"
                );
                samples::under(&Path::new(FIXTURES).join(name_or_path))?
            }
        };
        Ok(Suite { assignment, samples, unfiled, partial: false })
    }

    /// Takes in a change to the files of a teacher's folder.
    pub fn read_again(&mut self) -> Result<()> {
        if let Some(folder) = &self.assignment.folder {
            self.assignment = Assignment::draft(folder)?;
            self.assignment.rubric.reveal();
        }
        Ok(())
    }

    /// Keeps the samples whose path, or whose group's, holds the text.
    pub fn keep_only(&mut self, text: &str) {
        let holds = |path: &Path| path.to_string_lossy().contains(text);
        self.samples.retain(|sample| holds(&sample.path) || holds(&sample.filed_in));
        self.unfiled.retain(|path| holds(path));
        self.partial = true;
    }

    /// What is wrong with the assignment, whatever its samples score.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = handout::rules_not_given(&self.assignment);
        faults.extend(self.unfiled.iter().map(|path| {
            format!("{} has no verdict: file one in a {VERDICTS_FILE} beside it", path.display())
        }));
        if !self.partial && !self.samples.iter().any(|sample| sample.filed.reference) {
            faults.push(format!(
                "there is no reference: put a right solution in reference/, or file a sample with `reference = true` in a {VERDICTS_FILE}"
            ));
        }
        faults
    }

    /// The checks that no sample is filed as failing, so that nothing shows that they can.
    pub fn never_failed(&self) -> Vec<&str> {
        let by_hand = self.assignment.rubric.always_reviewed();
        let rules = self.assignment.rubric.rules.iter().filter(|rule| !by_hand.contains(&rule.id));
        let failed = |id: &str| self.samples.iter().any(|sample| sample.filed.fails(id));
        rules.map(|rule| rule.id.as_str()).filter(|id| !failed(id)).collect()
    }

    fn try_sample(&self, sample: &Sample, machine: &Machine) -> Outcome {
        let submission = match Submission::open(&sample.path) {
            Ok(submission) => submission,
            Err(error) => return Outcome::Error(format!("{error:#}")),
        };
        let result = Grader { assignment: &self.assignment, machine }.grade(None, &submission);
        let differences =
            sample.filed.differences(&result, &self.assignment.rubric.always_reviewed());
        if differences.is_empty() {
            return Outcome::AsFiled(result.score, result.max_score);
        }
        let mut verdicts = result.checks.iter().map(|check| &check.verdict);
        match verdicts.find(|verdict| verdict.status == Status::Error) {
            Some(error) if error.cause.as_deref() == Some(MISSING_TOOL) => {
                Outcome::LeftOut(error.message.clone())
            }
            Some(error) => Outcome::Error(error.message.clone()),
            None => Outcome::Differs(differences),
        }
    }
}

/// Grades all samples side by side, and gives each suite's outcomes in the order of its samples.
pub fn run(suites: &[Suite], machine: &Machine, done: &(dyn Fn() + Sync)) -> Vec<Vec<Outcome>> {
    let queue: Vec<_> = suites
        .iter()
        .flat_map(|suite| suite.samples.iter().map(move |sample| (suite, sample)))
        .collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let take = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let (suite, sample) = queue.get(index)?;
            let outcome = suite.try_sample(sample, machine);
            done();
            Some((index, outcome))
        };
        std::iter::from_fn(take).collect::<Vec<_>>()
    };
    // More workers than cores, so that a sample that sleeps leaves no core idle.
    let mut outcomes: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..machine.jobs() * 2).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("no worker panicked")).collect()
    });
    outcomes.sort_by_key(|(index, _)| *index);
    let mut outcomes = outcomes.into_iter().map(|(_, outcome)| outcome);
    suites.iter().map(|suite| outcomes.by_ref().take(suite.samples.len()).collect()).collect()
}
