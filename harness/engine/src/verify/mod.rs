//! Checks that an assignment is ready for students: its references earn full marks, each sample
//! gets the verdicts that are filed for it, and its handout contains every rule.

mod filed;
mod handout;
pub mod holes;
mod repairs;
mod samples;
pub mod snapshots;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub use filed::VERDICTS_FILE;
pub use samples::Sample;
use viva_assignment::{Assignment, Catalog, REFERENCE, RUBRIC_FILE};
use viva_model::jobs;
use viva_model::progress::Unobserved;
use viva_model::result::{Audience, MISSING_TOOL, Points, Status};
use viva_sandbox::Machine;

use crate::{Grader, PreparedAssignment, intake, kit};

/// The folders in viva's source that contain the bundled assignments' samples and the example
/// assignments.
const FIXTURES: &str = "fixtures";
const EXAMPLES: &str = "examples";

/// An assignment and the samples that it is tried on.
pub struct SampleSet {
    pub assignment: Assignment,
    pub samples: Vec<Sample>,
    /// Samples that have no verdict filed.
    pub unfiled: Vec<PathBuf>,
    /// Whether some samples were filtered out. If so, checks on the whole set are skipped.
    pub partial: bool,
}

/// The result of verifying one sample.
pub enum SampleResult {
    /// The sample got the filed verdicts. The fields are its score, unless that is pending, and the
    /// maximum score.
    AsFiled(Option<Points>, Points),
    /// The sample got other verdicts. There is one line for each difference.
    Differs(Vec<String>),
    /// This machine lacks a compiler or another tool.
    MissingTool(String),
    /// viva or the machine failed.
    Error(String),
}

/// Lists what to verify if no assignment is named: the assignment in the current folder, or, in
/// viva's source folder, every bundled and example assignment.
pub fn default_assignments(catalog: &Catalog) -> Result<Vec<String>> {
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
    Ok(catalog.bundled_names().map(str::to_owned).chain(examples).collect())
}

impl SampleSet {
    pub fn open(name_or_path: &str, catalog: &'static Catalog) -> Result<SampleSet> {
        let assignment = Assignment::open(name_or_path, catalog)?.revealed()?;
        ensure!(!kit::is_kit(&assignment), "a kit has no reference: verify the teacher's folder");
        let (samples, unfiled) = match &assignment.folder {
            Some(folder) => samples::in_assignment_folder(folder)?,
            None => {
                ensure!(
                    Path::new(FIXTURES).is_dir(),
                    "the samples of `{name_or_path}` are in viva's source: run this at the root of a checkout"
                );
                samples::under(&Path::new(FIXTURES).join(name_or_path))?
            }
        };
        Ok(SampleSet { assignment, samples, unfiled, partial: false })
    }

    /// Reads the assignment again after the files in its folder have changed.
    pub fn read_again(&mut self) -> Result<()> {
        if let Some(folder) = &self.assignment.folder {
            self.assignment = Assignment::draft(folder, self.assignment.catalog)?.revealed()?;
        }
        Ok(())
    }

    /// Keeps a sample only if its path, or the path of its `verdicts.toml`, contains the text.
    pub fn keep_only(&mut self, text: &str) {
        let matches = |path: &Path| path.to_string_lossy().contains(text);
        self.samples.retain(|sample| matches(&sample.path) || matches(&sample.filed_in));
        self.unfiled.retain(|path| matches(path));
        self.partial = true;
    }

    /// Lists the problems that can be found without grading any sample.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = handout::missing_rules(&self.assignment);
        problems.extend(self.unfiled.iter().map(|path| {
            format!("{} has no verdict: file one in a {VERDICTS_FILE} beside it", path.display())
        }));
        if !self.partial && !self.samples.iter().any(|sample| sample.filed.reference) {
            problems.push(format!(
                "there is no reference: put a correct solution in reference/, or file a sample with `reference = true` in a {VERDICTS_FILE}"
            ));
        }
        problems
    }

    /// Lists the checks that no sample is expected to fail. Nothing shows that these checks can
    /// fail.
    pub fn never_failed(&self) -> Vec<&str> {
        let always_reviewed = self.assignment.rubric.always_reviewed();
        let checks = self
            .assignment
            .rubric
            .checks
            .iter()
            .filter(|check| !always_reviewed.contains(&check.id));
        let failed = |id: &str| self.samples.iter().any(|sample| sample.filed.fails(id));
        checks.map(|check| check.id.as_str()).filter(|id| !failed(id)).collect()
    }

    /// Whether the folder's reference got its verdicts, so that wrong versions can be made of it.
    pub fn has_sound_reference(&self, results: &[SampleResult]) -> bool {
        let Some(folder) = &self.assignment.folder else { return false };
        let path = samples::normalise(&folder.join(REFERENCE));
        let mut graded = self.samples.iter().zip(results);
        graded.any(|(it, result)| it.path == path && matches!(result, SampleResult::AsFiled(..)))
    }

    fn grade_sample(&self, sample: &Sample, grader: &Grader) -> SampleResult {
        let submission = match intake::read(&sample.path) {
            Ok(submission) => submission,
            Err(error) => return SampleResult::Error(format!("{error:#}")),
        };
        let findings = grader.grade(None, &submission, &Unobserved).expect("nobody can cancel it");
        let result = self.assignment.rubric.result(&findings, Audience::Student);
        let differences =
            sample.filed.differences(&result, &self.assignment.rubric.always_reviewed());
        if differences.is_empty() {
            return match sample
                .filed
                .repair
                .as_ref()
                .map(|it| it.check(grader, &submission, findings))
            {
                Some(Err(difference)) => SampleResult::Differs(vec![difference.to_string()]),
                _ => SampleResult::AsFiled(result.score, result.max_score),
            };
        }
        let mut verdicts = result.checks.iter().map(|check| &check.verdict);
        match verdicts.find(|verdict| verdict.status == Status::Error) {
            Some(error) if error.cause.as_deref() == Some(MISSING_TOOL) => {
                SampleResult::MissingTool(error.message.clone())
            }
            Some(error) => SampleResult::Error(error.message.clone()),
            None => SampleResult::Differs(differences),
        }
    }
}

/// Grades all samples in parallel, and returns each set's results in the order of its samples.
pub fn run(
    sets: &[SampleSet],
    machine: &Machine,
    done: &(dyn Fn() + Sync),
) -> Vec<Vec<SampleResult>> {
    let prepare = |set| PreparedAssignment::new(set, machine);
    let prepared: Vec<_> = sets.iter().map(|set| &set.assignment).map(prepare).collect();
    let mut queue = Vec::new();
    for (set, prepared) in sets.iter().zip(&prepared) {
        queue.extend(set.samples.iter().map(|sample| (set, prepared, sample)));
    }
    // Use more threads than cores, so that no core is idle while a sample sleeps.
    let results = jobs::map(&queue, machine.jobs() * 2, |(set, prepared, sample)| {
        let result = set.grade_sample(sample, &Grader::new(prepared, machine));
        done();
        result
    });
    let mut results = results.into_iter();
    sets.iter().map(|set| results.by_ref().take(set.samples.len()).collect()).collect()
}
