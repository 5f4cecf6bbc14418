//! The kit: an assignment as students may hold it, with no solution, key or hidden case.
//!
//! A kit is an ordinary assignment. It starts empty and takes only the files that a shown check
//! or a student needs, so a stray file in the teacher's folder stays there.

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

/// The kit of an assignment. The kit of a kit is the same again.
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
    try_on_reference(&kit, assignment, machine)?;
    Ok(kit)
}

/// Whether [`make`] gave this assignment.
pub fn is_kit(assignment: &Assignment) -> bool {
    assignment.file(RUBRIC_FILE).is_some_and(|it| it.bytes.starts_with(HEADER.as_bytes()))
}

/// The files of a kit that go into a student's folder, by their paths there.
pub fn to_work_with(kit: &Assignment) -> Vec<File> {
    let to_read = |file: &&File| {
        [HANDOUT_FILE, DEV_CONTAINER].contains(&file.path.as_str()) || is_linked(file, kit)
    };
    let to_read = kit.files.iter().filter(to_read).cloned();
    to_read.chain(kit.files_in(STARTER)).chain(kit.files_in(SUPPLIED)).collect()
}

/// A picture or a page that the handout links to, unless it is where secrets are kept.
fn is_linked(file: &File, assignment: &Assignment) -> bool {
    let judge = assignment.rubric.judge();
    let mut secret = [RUBRIC_FILE, REFERENCE, TESTS, SNAPSHOTS].into_iter().chain(judge.as_deref());
    let handout = assignment.file(HANDOUT_FILE).map(File::text).unwrap_or_default();
    handout.replace("](./", "](").contains(&format!("]({})", file.path))
        && !secret.any(|path| file.is_at(path))
}

/// A kit must neither give the solution away nor fail it.
fn try_on_reference(kit: &Assignment, assignment: &Assignment, machine: &Machine) -> Result<()> {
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
            "in the kit, the reference does not pass `{}`: {} If `viva verify` finds no fault, \
             the check needs a file that kits leave out: move that file to {SUPPLIED}/",
            verdict.id,
            verdict.message
        );
        Ok(())
    })
}
