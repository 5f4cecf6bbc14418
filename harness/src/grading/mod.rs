//! One submission, from its files to its result.

mod choice;
mod program;
mod replay;
mod starters;
mod teacher;

use anyhow::Result;

use crate::assignment::Assignment;
use crate::build::{self, Candidate};
use crate::judge::Work;
use crate::language::toolchain;
use crate::language::toolchain::MissingTool;
use crate::launch::Machine;
use crate::result::{
    BUILDS, Conditions, FORMAT, GradedFile, Points, Status, SubmissionResult, Verdict,
};
use crate::submission::Submission;
pub use program::Runnable;
use starters::Programs;

/// How often grading is tried when the machine seems to be at fault.
const TRIES: usize = 3;

/// Changes when viva or the language's toolchain does.
pub fn graded_with(language: Option<&str>) -> String {
    let toolchain = language.map(toolchain::stamp).unwrap_or_default();
    format!("{}+{}", env!("CARGO_PKG_VERSION"), &blake3::hash(toolchain.as_bytes()).to_hex()[..8])
}

pub struct Grader<'a> {
    pub assignment: &'a Assignment,
    pub machine: &'a Machine,
}

impl Grader<'_> {
    /// Always gives a result: if viva or the machine fails, its checks have the status `error`.
    /// Any number of threads may call this at once.
    pub fn grade(&self, student: Option<&str>, handed_in: &Submission) -> SubmissionResult {
        let submission = &starters::to_judge(handed_in, self.assignment);
        let work = self.work(student, submission);
        let graded = if !self.assignment.rubric.needs_program() {
            self.read(&work).map(|verdicts| self.result(submission, verdicts))
        } else {
            match starters::programs(submission, self.assignment) {
                Ok(Programs { candidates, note }) => {
                    let mut result = choice::best(&candidates, |one| self.grade_one(one, work));
                    result.notes.extend(note);
                    Ok(result)
                }
                Err(builds) => self.read(&work).map(|mut verdicts| {
                    verdicts.push(*builds);
                    self.result(submission, verdicts)
                }),
            }
        };
        let result = graded.unwrap_or_else(|error| self.trouble(submission, &error));
        SubmissionResult { submission: handed_in.digest(), ..result }
    }

    /// What a judge may look at, before any program is chosen.
    pub fn work<'a>(&'a self, student: Option<&'a str>, submission: &'a Submission) -> Work<'a> {
        let assignment = &self.assignment.files;
        Work { student, submission, sources: &[], assignment, teacher: self }
    }

    /// Builds a submission's first program, for a use other than grading it.
    /// The verdict of `builds` says why there is none.
    pub fn program(&self, submission: &Submission) -> Result<Result<Runnable, Box<Verdict>>> {
        match starters::programs(submission, self.assignment) {
            Ok(Programs { candidates, .. }) => {
                let (builds, program) = self.build(&candidates[0], submission)?;
                Ok(program.ok_or(Box::new(builds)))
            }
            Err(builds) => Ok(Err(builds)),
        }
    }

    fn build(
        &self,
        candidate: &Candidate,
        submission: &Submission,
    ) -> Result<(Verdict, Option<Runnable>)> {
        let rubric = &self.assignment.rubric;
        let launcher = self.machine.launcher()?;
        let (builds, built) = build::build(candidate, submission, &rubric.build, &launcher)?;
        Ok((builds, built.map(|built| Runnable::new(launcher, built, candidate, rubric))))
    }

    fn grade_one(&self, candidate: &Candidate, work: Work) -> SubmissionResult {
        let work = Work { sources: &candidate.sources, ..work };
        let mut graded = self.build_and_judge(candidate, &work);
        for _ in 1..TRIES {
            graded = graded.or_else(|_| self.build_and_judge(candidate, &work));
        }
        let mut result = graded.unwrap_or_else(|error| self.trouble(work.submission, &error));
        result.language = Some(candidate.language.clone());
        result.graded_with = graded_with(Some(&candidate.language));
        let sources = candidate.sources.iter();
        result.files =
            sources.map(|s| GradedFile { path: s.path.clone(), text: s.text.clone() }).collect();
        if result.files.is_empty() {
            result.files.push(GradedFile { path: candidate.main.clone(), text: String::new() });
        }
        result
    }

    fn build_and_judge(&self, candidate: &Candidate, work: &Work) -> Result<SubmissionResult> {
        let (builds, program) = self.build(candidate, work.submission)?;
        let mut verdicts = self.read(work)?;
        let Some(program) = program else {
            verdicts.push(builds);
            return Ok(self.result(work.submission, verdicts));
        };
        let played = self.play(work, &program)?;
        match program.doubt() {
            Some(doubt) => verdicts.push(doubt.clone()),
            None => verdicts.extend(played.into_iter().chain([builds])),
        }
        let turns = if self.machine.reveals_reads() { "kernel" } else { "quiet" }.to_owned();
        let protections = self.machine.protections().iter().map(|p| p.name().to_owned()).collect();
        Ok(SubmissionResult {
            dialogues: program.dialogues(),
            conditions: Some(Conditions { turns, protections }),
            ..self.result(work.submission, verdicts)
        })
    }

    fn read(&self, work: &Work) -> Result<Vec<Verdict>> {
        let judges = self.assignment.rubric.judges();
        Ok(judges.iter().map(|judge| judge.read(work)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn play(&self, work: &Work, program: &Runnable) -> Result<Vec<Verdict>> {
        let judges = self.assignment.rubric.judges();
        program.judged_by(|| {
            let played = judges.iter().map(|judge| judge.play(work, program));
            Ok(played.collect::<Result<Vec<_>>>()?.concat())
        })
    }

    /// Scores the verdicts in the rubric's order. A check without one shares the fate of `builds`.
    fn result(&self, submission: &Submission, mut verdicts: Vec<Verdict>) -> SubmissionResult {
        let rubric = &self.assignment.rubric;
        let builds = verdicts.iter().find(|verdict| verdict.id == BUILDS).map(|v| v.status);
        let ids = self.check_ids();
        for id in &ids {
            if !verdicts.iter().any(|verdict| verdict.id == *id) {
                verdicts.push(match builds {
                    Some(Status::Failed) => Verdict::blocked(id, BUILDS),
                    Some(status @ (Status::Review | Status::Error)) => {
                        let waiting = Verdict::new(id, status, "Not judged: see `builds`.");
                        Verdict { blocked_by: Some(BUILDS.to_owned()), ..waiting }
                    }
                    _ => Verdict::new(id, Status::Error, "No judge gave a verdict on this check."),
                });
            }
        }
        // A rubric may leave out a check that its judge knows.
        verdicts.retain(|verdict| ids.contains(&verdict.id));
        verdicts.sort_by_key(|verdict| ids.iter().position(|id| *id == verdict.id));
        let read_as_text = submission.files.iter().filter(|_| !rubric.needs_program());
        let mut result = SubmissionResult {
            format: FORMAT,
            assignment: self.assignment.name.clone(),
            score: None,
            max_score: Points::ZERO,
            dialogues: 0,
            checks: verdicts.into_iter().map(|verdict| rubric.score(verdict)).collect(),
            notes: Vec::new(),
            language: None,
            files: read_as_text
                .map(|file| GradedFile {
                    path: file.path.clone(),
                    text: String::from_utf8(file.bytes.clone()).unwrap_or_default(),
                })
                .collect(),
            submission: submission.digest(),
            rubric: rubric.digest(),
            judged_by: self.assignment.judging_digest(),
            graded_with: graded_with(None),
            conditions: None,
        };
        result.add_up();
        result
    }

    fn check_ids(&self) -> Vec<String> {
        let rubric = &self.assignment.rubric;
        let builds = rubric.needs_program().then(|| BUILDS.to_owned());
        let scored = rubric.rules.iter().map(|rule| rule.id.clone()).filter(|id| id != BUILDS);
        builds.into_iter().chain(scored).collect()
    }

    /// The result when viva or the machine failed: no points lost, and no grade.
    pub fn trouble(&self, submission: &Submission, error: &anyhow::Error) -> SubmissionResult {
        let message = format!("viva could not grade this, through no fault of the work: {error:#}");
        let ids = self.check_ids();
        let told = if self.assignment.rubric.needs_program() { &ids[..1] } else { &ids[..] };
        let verdict = |id: &String| match error.downcast_ref::<MissingTool>() {
            Some(missing) => {
                Verdict::new(id, Status::Error, missing.to_string()).because("missing-tool")
            }
            None => Verdict::new(id, Status::Error, &message),
        };
        self.result(submission, told.iter().map(verdict).collect())
    }
}
