//! Reads an output folder without waiting for its lock, even while the class is being graded.

use std::path::Path;

use anyhow::Result;
use viva_course::{Grade, Records, marks};
use viva_model::result::{Audience, Findings};

use crate::Session;
use crate::folder::{MarksLock, OutputFolder, Position};
use crate::publish::read_course;

/// The records of a class in which nobody has a result yet, and where its marks were read up to.
pub(crate) fn records(output: &OutputFolder, out: &Path) -> Result<(Records, Position)> {
    let manifest = output.manifest_as_it_is()?;
    let assignment = output.assignment(&manifest)?;
    let course = read_course(out, &manifest, &assignment)?.unwrap_or_default();
    let lock = MarksLock::take(out)?;
    let (marks, position) = (marks::read_all(out)?, lock.position());
    let (results, entries, notices) =
        (vec![None; manifest.entries.len()], manifest.entries, manifest.notices);
    Ok((Records { assignment, course, entries, results, marks, notices }, position))
}

/// Gives an entry its result, if it has been graded.
pub(crate) fn add_result(
    output: &OutputFolder,
    records: &mut Records,
    entry: usize,
    audience: Audience,
) -> Result<Option<Findings>> {
    let findings = output.findings(&records.entries[entry].id)?.map(|stored| stored.findings);
    records.results[entry] =
        findings.as_ref().map(|it| records.assignment.rubric.result(it, audience));
    Ok(findings)
}

/// One student's grade as they may see it, with the latest marks. `None` if the class has not been
/// graded, or they are not in it.
pub fn grade_of(session: &Session, out: &Path, id: &str) -> Result<Option<Grade>> {
    if !OutputFolder::has_manifest(out) {
        return Ok(None);
    }
    let output = OutputFolder::unlocked(session, out);
    let (mut records, _) = records(&output, out)?;
    let index = records.class_index()?;
    let Some(student) = index.roster.students.iter().position(|it| it.id == id) else {
        return Ok(None);
    };
    let teams = index.teams_of(student).iter();
    let entries: Vec<usize> = teams.flat_map(|&team| index.teams[team].entries.clone()).collect();
    for entry in entries {
        add_result(&output, &mut records, entry, Audience::Student)?;
    }
    Ok(Some(records.class_work()?.grade(&records, student)))
}
