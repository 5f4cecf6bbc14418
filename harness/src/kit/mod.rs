//! The kit: an assignment as students may hold it, with no solution, key or hidden case.
//!
//! A kit is an ordinary assignment. It starts empty and takes only the files that a shown check
//! or a student needs, so a stray file in the teacher's folder stays there.

mod rubric;

use anyhow::{Context, Result, ensure};

use crate::assignment::{Assignment, HANDOUT_FILE, RUBRIC_FILE, STARTER, SUPPLIED};
use crate::grading::Grader;
use crate::judge::cases::{Case, screen};
use crate::judge::suite::TESTS;
use crate::judge::teacher::REFERENCE;
use crate::result::Status;
use crate::submission::{File, Submission, paths};

const DEV_CONTAINER: &str = ".devcontainer/devcontainer.json";

/// What students get of one check.
struct Share {
    /// The cases that they may see, with the reference's answers in them.
    cases: Vec<Case>,
    /// Nothing of the check is judged before the work is handed in.
    withheld: bool,
}

/// The files and folders that a kit takes, and each check's share of it.
struct Plan {
    paths: Vec<String>,
    shares: Vec<Share>,
}

/// The kit of the grader's assignment. The kit of a kit is the same again.
pub fn make(grader: &Grader) -> Result<Assignment> {
    let assignment = grader.assignment;
    let plan = Plan::of(grader)?;
    let taken = |file: &&File| {
        plan.paths.iter().any(|path| holds(path, file)) || is_linked(file, assignment)
    };
    let mut files: Vec<File> = assignment.files.iter().filter(taken).cloned().collect();
    let nothing = Submission::default();
    let work = grader.work(None, &nothing);
    let suite = assignment.rubric.tests.as_ref().map(|it| it.without_reference(&files, &work));
    let rubric = rubric::for_students(assignment, &plan, suite.transpose()?)?;
    files.push(File { path: RUBRIC_FILE.into(), bytes: rubric.into_bytes() });
    files.push(File {
        path: DEV_CONTAINER.into(),
        bytes: include_bytes!("devcontainer.json").to_vec(),
    });
    let kit = Assignment::from_files(&assignment.name, files).context("the kit does not load")?;
    try_on_reference(&kit, grader)?;
    Ok(kit)
}

/// Whether [`make`] gave this assignment.
pub fn is_kit(assignment: &Assignment) -> bool {
    assignment.file(RUBRIC_FILE).is_some_and(|it| it.bytes.starts_with(rubric::HEADER.as_bytes()))
}

/// The files of a kit that go into a student's folder, by their paths there.
pub fn to_work_with(kit: &Assignment) -> Vec<File> {
    let to_read = |file: &&File| {
        [HANDOUT_FILE, DEV_CONTAINER].contains(&file.path.as_str()) || is_linked(file, kit)
    };
    let to_read = kit.files.iter().filter(to_read).cloned();
    to_read.chain(kit.files_in(STARTER)).chain(kit.files_in(SUPPLIED)).collect()
}

impl Plan {
    fn of(grader: &Grader) -> Result<Plan> {
        let rubric = &grader.assignment.rubric;
        let mut paths = [HANDOUT_FILE, STARTER, SUPPLIED].map(str::to_owned).to_vec();
        let mut withheld: Vec<String> =
            rubric.rules.iter().filter(|rule| rule.hidden).map(|rule| rule.id.clone()).collect();
        if let Some(judge) = &rubric.judge {
            // A judge's source shows all that it checks.
            let in_reference = judge.program.split('/').next() == Some(REFERENCE);
            if in_reference || judge.checks.iter().any(|id| withheld.contains(id)) {
                withheld.extend_from_slice(&judge.checks);
            } else {
                paths.push(judge.program.clone());
            }
        }
        if let Some(suite) = &rubric.tests {
            let nothing = Submission::default();
            let (files, checks) = suite.apart_from(&withheld, &grader.work(None, &nothing))?;
            paths.extend(files);
            withheld.extend(checks);
        }
        let mut shares = Vec::new();
        for rule in &rubric.rules {
            let hidden = withheld.contains(&rule.id);
            let cases = if hidden { Vec::new() } else { Case::for_students(&rule.cases, grader)? };
            let snapshots = cases.iter().flat_map(Case::rows).filter_map(|row| row.snapshot);
            paths.extend(snapshots.map(|name| screen::path(&name)));
            let none_left = cases.is_empty() && !rule.cases.is_empty();
            shares.push(Share { cases, withheld: hidden || none_left });
        }
        Ok(Plan { paths, shares })
    }
}

fn holds(path: &str, file: &File) -> bool {
    file.path == path || paths::within(path, &file.path).is_some()
}

/// A picture or a page that the handout links to, unless it is where secrets are kept.
fn is_linked(file: &File, assignment: &Assignment) -> bool {
    let judge = assignment.rubric.judge.iter().map(|judge| judge.program.as_str());
    let mut secret = [RUBRIC_FILE, REFERENCE, TESTS, screen::FOLDER].into_iter().chain(judge);
    let handout = assignment.file(HANDOUT_FILE).map(File::text).unwrap_or_default();
    handout.replace("](./", "](").contains(&format!("]({})", file.path))
        && !secret.any(|path| holds(path, file))
}

/// A kit must neither give the solution away nor fail it.
fn try_on_reference(kit: &Assignment, grader: &Grader) -> Result<()> {
    let files = grader.assignment.files_in(REFERENCE);
    if files.is_empty() {
        return Ok(());
    }
    ensure!(
        !files.iter().all(|file| kit.files.iter().any(|given| given.bytes == file.bytes)),
        "students would get a copy of all of {REFERENCE}/: take it out of {STARTER}/ and {SUPPLIED}/"
    );
    let grader = Grader { assignment: kit, machine: grader.machine };
    let result = grader.grade(None, &Submission { files, refused: None });
    result.checks.iter().map(|check| &check.verdict).try_for_each(|verdict| {
        ensure!(
            !matches!(verdict.status, Status::Failed | Status::Error),
            "in the kit, the reference does not pass `{}`: {} If `viva verify` finds no fault, \
             the check needs a file that kits leave out: move that file to {SUPPLIED}/",
            verdict.id,
            verdict.message
        );
        Ok(())
    })
}
