//! Grades one submission, from its files to its findings.

use anyhow::{Error, Result};
use viva_assignment::Assignment;
use viva_assignment::checker::Work;
use viva_languages::build::Candidate;
use viva_languages::toolchain::MissingTool;
use viva_model::progress::{Cancelled, Event, Observer, Unobserved};
use viva_model::result::{
    Audience, BUILDS, Conditions, FORMAT, Findings, GradedFile, MISSING_TOOL, ProgramFindings,
    Status, SubmissionResult, Verdict,
};
use viva_model::retry::AFTER_ANY_FAILURE;
use viva_model::submission::Submission;
use viva_sandbox::Machine;

use crate::memory::Inspector;
use crate::starters::{self, CandidatePrograms};
use crate::version::graded_with;
use crate::{Builder, PreparedAssignment, documents, lost_letters, running};

/// Any number of threads may grade with one `Grader` at the same time.
pub struct Grader<'a> {
    pub(crate) prepared: &'a PreparedAssignment<'a>,
    pub(crate) builder: Builder<'a>,
}

/// Prepares an assignment and grades a single submission. The result is the student's view.
pub fn grade_once(
    assignment: &Assignment,
    machine: &Machine,
    submission: &Submission,
) -> SubmissionResult {
    Grader::new(&PreparedAssignment::new(assignment, machine), machine).result(submission)
}

impl<'a> Grader<'a> {
    pub fn new(prepared: &'a PreparedAssignment<'a>, machine: &'a Machine) -> Self {
        Grader { prepared, builder: Builder { assignment: &prepared.assignment, machine } }
    }

    pub fn assignment(&self) -> &'a Assignment {
        &self.prepared.assignment
    }

    /// Grades a submission to the end, and returns the student's view of it.
    pub fn result(&self, submission: &Submission) -> SubmissionResult {
        let findings = self.grade(None, submission, &Unobserved).expect("nobody can cancel it");
        self.assignment().rubric.result(&findings, Audience::Student)
    }

    /// If viva or the machine fails, the checks get the status `error`.
    pub fn grade(
        &self,
        student: Option<&str>,
        handed_in: &Submission,
        observer: &dyn Observer,
    ) -> Result<Findings, Cancelled> {
        observer.check_cancelled()?;
        let assignment = self.assignment();
        let submission = &starters::files_to_check(handed_in, assignment);
        let work = self.work(student, submission);
        let mut findings = empty_findings(assignment, handed_in);
        let has_marker = assignment.rubric.checkers().any(|checker| checker.needs().person);
        let mut add = |mut program: ProgramFindings| {
            if has_marker && assignment.rubric.needs_program() {
                let is_listed = |path: &str| program.files.iter().any(|it| it.path == path);
                let others = submission.files.iter().filter(|file| !is_listed(&file.path));
                program.other_files = documents::for_reading(others);
            }
            observer.notify(Event::Decided { verdicts: &program.verdicts });
            findings.programs.push(program);
        };
        match assignment.rubric.needs_program().then(|| starters::programs(submission, assignment))
        {
            None => add(self.grade_files(&work, None)),
            Some(Err(builds)) => add(self.grade_files(&work, Some(*builds))),
            Some(Ok(CandidatePrograms { candidates, note })) => {
                for candidate in &candidates {
                    let program = self.grade_program(candidate, work, observer)?;
                    // No other program can do better than this one, whatever the weights are.
                    let is_perfect = program.verdicts.iter().all(|it| it.status == Status::Passed);
                    add(program);
                    if is_perfect {
                        break;
                    }
                }
                if candidates.len() > 1 {
                    findings.main_files = candidates.into_iter().map(|it| it.main).collect();
                }
                findings.notes.extend(note);
            }
        }
        Ok(findings)
    }

    /// What a checker may look at, before any program is chosen.
    pub(crate) fn work<'w>(
        &'w self,
        student: Option<&'w str>,
        submission: &'w Submission,
    ) -> Work<'w> {
        let assignment = &self.assignment().files;
        Work { student, submission, sources: &[], assignment, shell: &self.builder }
    }

    /// For written answers, or for a submission in which no program was found.
    fn grade_files(&self, work: &Work, builds: Option<Verdict>) -> ProgramFindings {
        let assignment = self.assignment();
        let mut findings = match self.read(work) {
            Ok(verdicts) => with_verdicts(assignment, verdicts.into_iter().chain(builds).collect()),
            Err(error) => with_error(assignment, &error),
        };
        if !assignment.rubric.needs_program() {
            findings.files = documents::for_reading(work.submission.files.iter());
        }
        findings
    }

    pub(crate) fn grade_program(
        &self,
        candidate: &Candidate,
        work: Work,
        observer: &dyn Observer,
    ) -> Result<ProgramFindings, Cancelled> {
        let work = Work { sources: &candidate.sources, ..work };
        let graded = AFTER_ANY_FAILURE.run(|| self.build_and_check(candidate, &work, observer));
        observer.check_cancelled()?;
        let mut findings = graded.unwrap_or_else(|error| with_error(self.assignment(), &error));
        findings.language = Some(candidate.language.clone());
        findings.graded_with = graded_with(self.assignment(), Some(&candidate.language));
        let sources = candidate.sources.iter();
        findings.files = sources.map(|it| GradedFile::of_text(&it.path, &it.text)).collect();
        if findings.files.is_empty() {
            findings.files.push(GradedFile::of_text(&candidate.main, ""));
        }
        Ok(findings)
    }

    fn build_and_check(
        &self,
        candidate: &Candidate,
        work: &Work,
        observer: &dyn Observer,
    ) -> Result<ProgramFindings> {
        observer.check_cancelled()?;
        observer.notify(Event::Building { main: &candidate.main });
        let (builds, program) = self.builder.build(candidate, work.submission)?;
        let mut verdicts = self.read(work)?;
        let Some(program) = program else {
            verdicts.push(builds);
            return Ok(with_verdicts(self.assignment(), verdicts));
        };
        let checkers = match self.prepared.checkers() {
            Ok(checkers) => checkers,
            Err(error) => return Ok(with_error(self.assignment(), error)),
        };
        let has_memory_check = checkers.iter().any(|checker| checker.needs().memory);
        let inspector = Inspector { builder: self.builder, candidate, submission: work.submission };
        let inspector = has_memory_check.then_some(inspector);
        let mut from_runs = program
            .confirmed_verdicts(observer, inspector, |it| running::verdicts(checkers, work, it))?;
        if let Some(what) = program.denied() {
            from_runs = from_runs.into_iter().map(|verdict| verdict.after_denial(what)).collect();
        }
        lost_letters::reconsider(&mut from_runs, work.sources);
        match program.review_verdict() {
            Some(review_verdict) => verdicts.push(review_verdict.clone()),
            None => verdicts.extend(from_runs.into_iter().chain([builds])),
        }
        let machine = self.builder.machine;
        let turns = if machine.kernel_shows_reads() { "kernel" } else { "quiet" }.to_owned();
        let protections = machine.protections().iter().map(|it| it.name().to_owned()).collect();
        Ok(ProgramFindings {
            dialogues: program.dialogues(),
            conditions: Some(Conditions { turns, protections }),
            ..with_verdicts(self.assignment(), verdicts)
        })
    }

    /// Reading files needs no preparation, so it works even if that failed.
    fn read(&self, work: &Work) -> Result<Vec<Verdict>> {
        let verdicts = self.assignment().rubric.checkers().map(|checker| checker.read(work));
        Ok(verdicts.collect::<Result<Vec<_>>>()?.concat())
    }
}

/// The findings on a submission that could not even be read. It loses no points, and has no grade.
pub fn error_findings(assignment: &Assignment, error: &Error) -> Findings {
    let programs = vec![with_error(assignment, error)];
    Findings { programs, ..empty_findings(assignment, &Submission::default()) }
}

fn empty_findings(assignment: &Assignment, submission: &Submission) -> Findings {
    Findings {
        format: FORMAT,
        assignment: assignment.name.clone(),
        submission: submission.digest(),
        judged_by: assignment.judging_digest(),
        programs: Vec::new(),
        main_files: Vec::new(),
        notes: Vec::new(),
    }
}

/// `builds` if there is a program, and then the rubric's checks.
fn check_ids(assignment: &Assignment) -> Vec<&str> {
    let rubric = &assignment.rubric;
    let builds = rubric.needs_program().then_some(BUILDS);
    builds.into_iter().chain(rubric.ids().into_iter().filter(|id| *id != BUILDS)).collect()
}

/// One verdict for each check, in the rubric's order. If `builds` did not pass, that decides
/// every check that has no verdict. Verdicts on checks that the rubric leaves out are dropped.
fn with_verdicts(assignment: &Assignment, verdicts: Vec<Verdict>) -> ProgramFindings {
    let find = |id: &str| verdicts.iter().find(|verdict| verdict.id == id);
    let without_verdict = |id| match find(BUILDS).map(|builds| builds.status) {
        Some(Status::Failed) => Verdict::blocked(id, BUILDS),
        Some(status @ (Status::Review | Status::Error)) => {
            let waiting = Verdict::new(id, status, "Not judged: see `builds`.");
            Verdict { blocked_by: Some(BUILDS.to_owned()), ..waiting }
        }
        _ if assignment.rubric.check(id).is_some_and(|check| check.withheld.is_some()) => {
            Verdict::review(id, "The kit leaves this check out.")
        }
        _ => Verdict::new(id, Status::Error, "No checker gave a verdict on this check."),
    };
    let ids = check_ids(assignment).into_iter();
    ProgramFindings {
        verdicts: ids.map(|id| find(id).cloned().unwrap_or_else(|| without_verdict(id))).collect(),
        graded_with: graded_with(assignment, None),
        ..ProgramFindings::default()
    }
}

/// The verdicts when viva or the machine failed.
fn with_error(assignment: &Assignment, error: &Error) -> ProgramFindings {
    let message = format!("viva could not grade this, through no fault of the work: {error:#}");
    let ids = check_ids(assignment);
    let explained = if assignment.rubric.needs_program() { &ids[..1] } else { &ids[..] };
    let verdict = |id: &&str| match error.downcast_ref::<MissingTool>() {
        Some(missing) => Verdict::new(id, Status::Error, missing.to_string()).because(MISSING_TOOL),
        None => Verdict::new(id, Status::Error, &message),
    };
    with_verdicts(assignment, explained.iter().map(verdict).collect())
}
