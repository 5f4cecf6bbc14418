//! Makes a kit, which is the assignment as students get it: without a solution, a key or hidden
//! cases.
//!
//! A kit is an ordinary assignment. It includes only the files that students or visible checks
//! need, so an unrelated file in the teacher's folder is never handed out.

use anyhow::{Context, Result, ensure};
use viva_assignment::checker::KitDraft;
use viva_assignment::{
    Assignment, HANDOUT_FILE, REFERENCE, RUBRIC_FILE, SNAPSHOTS, STARTER, SUPPLIED, TESTS,
};
use viva_model::result::Status;
use viva_model::submission::{File, Submission};
use viva_sandbox::Machine;

use crate::{Builder, grade_once};

const DEV_CONTAINER: &str = ".devcontainer/devcontainer.json";
/// The first line of a kit's `assignment.toml`. The teacher's comments are not copied.
const HEADER: &str = "# Written by `viva kit`.\n";

/// Makes the kit of an assignment. If the assignment is already a kit, the result is identical to
/// it.
pub fn make(assignment: &Assignment, machine: &Machine) -> Result<Assignment> {
    let mut draft = KitDraft::new(assignment);
    for checker in assignment.rubric.all_checkers() {
        checker.add_to_kit(&mut draft, &Builder { assignment, machine })?;
    }
    let linked = assignment.files.iter().filter(|file| is_linked(file, assignment));
    linked.for_each(|file| draft.include(&file.path));
    let mut files: Vec<File> = draft.files().cloned().collect();
    let rubric = format!("{HEADER}{}", toml::to_string(&draft.values)?);
    files.push(File { path: RUBRIC_FILE.into(), bytes: rubric.into_bytes() });
    files.push(File {
        path: DEV_CONTAINER.into(),
        bytes: include_bytes!("devcontainer.json").to_vec(),
    });
    let kit = Assignment::from_files(&assignment.name, files, assignment.catalog)
        .context("the kit does not load")?;
    check_against_reference(&kit, assignment, machine)?;
    Ok(kit)
}

/// Whether this assignment was produced by [`make`].
pub fn is_kit(assignment: &Assignment) -> bool {
    assignment.file(RUBRIC_FILE).is_some_and(|it| it.bytes.starts_with(HEADER.as_bytes()))
}

/// Returns the files of a kit that go into a student's folder, with their paths in that folder.
pub fn student_files(kit: &Assignment) -> Vec<File> {
    let is_for_reading = |file: &&File| {
        [HANDOUT_FILE, DEV_CONTAINER].contains(&file.path.as_str()) || is_linked(file, kit)
    };
    let to_read = kit.files.iter().filter(is_for_reading).cloned();
    to_read.chain(kit.files_in(STARTER)).chain(kit.files_in(SUPPLIED)).collect()
}

/// Whether the handout links to this file. Files that may reveal answers never count as linked.
fn is_linked(file: &File, assignment: &Assignment) -> bool {
    let judge = assignment.rubric.judge();
    let mut secret = [RUBRIC_FILE, REFERENCE, TESTS, SNAPSHOTS].into_iter().chain(judge.as_deref());
    let handout = assignment.file(HANDOUT_FILE).map(File::text).unwrap_or_default();
    handout.replace("](./", "](").contains(&format!("]({})", file.path))
        && !secret.any(|path| file.is_at(path))
}

/// Checks that the kit does not contain the reference, and that the reference passes the kit's
/// checks.
fn check_against_reference(
    kit: &Assignment,
    assignment: &Assignment,
    machine: &Machine,
) -> Result<()> {
    let files = assignment.files_in(REFERENCE);
    if files.is_empty() {
        return Ok(());
    }
    ensure!(
        !files.iter().all(|file| kit.files.iter().any(|given| given.bytes == file.bytes)),
        "students would get a copy of all of {REFERENCE}/: take it out of {STARTER}/ and {SUPPLIED}/"
    );
    let result = grade_once(kit, machine, &Submission::new(files));
    result.checks.iter().map(|check| &check.verdict).try_for_each(|verdict| {
        ensure!(
            !matches!(verdict.status, Status::Failed | Status::Error),
            "in the kit, the reference does not pass `{}`: {} If `viva verify` finds no problem, \
             the check needs a file that kits leave out: move that file to {SUPPLIED}/",
            verdict.id,
            verdict.message
        );
        Ok(())
    })
}
