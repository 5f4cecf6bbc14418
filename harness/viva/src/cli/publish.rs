//! From what an output folder holds to its grades and reports.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use viva_app::{Manifest, Output};
use viva_assignment::{Assignment, RUBRIC_FILE};
use viva_course::{Course, Grades, Move, Records, Shown, marks};
use viva_model::dialogue::text::visible;
use viva_report as report;

use crate::catalog::CATALOG;

/// Writes `grades.csv` and the class report from what the folder holds.
pub fn publish(output: &Output) -> Result<Grades> {
    let records = records(output, &output.manifest()?, output.assignment(&CATALOG)?)?;
    let grades = records.grades()?;
    write(output, &records.assignment, &grades)?;
    Ok(grades)
}

/// Writes the reports, and remembers that staff have been shown these grades.
pub fn write(output: &Output, assignment: &Assignment, grades: &Grades) -> Result<()> {
    report::publish(output, assignment, grades)?;
    output.write(Shown::FILE, &serde_json::to_vec(&Shown::of(grades))?)
}

/// Reads all that grades are made from. The results get their points from `assignment`.
pub fn records(output: &Output, manifest: &Manifest, assignment: Assignment) -> Result<Records> {
    // One shard would make everyone in the others look absent.
    let course = match manifest.course.as_ref().filter(|_| manifest.cut.is_none()) {
        Some(path) => {
            let (course, out) = (path.display(), output.path().display());
            ensure!(path.exists(), "{course} is gone: run `viva rescore {out} --course FILE`");
            Course::read(path, &assignment)?
        }
        None => Course::default(),
    };
    let rubric = assignment.rubric.digest();
    let mut results = Vec::new();
    for entry in &manifest.entries {
        let mut result = output.result(&entry.id)?;
        if let Some(result) = result.as_mut().filter(|result| result.rubric != rubric) {
            viva_app::rescore(result, &assignment.rubric);
        }
        results.push(result);
    }
    let (entries, notices) = (manifest.entries.clone(), manifest.notices.clone());
    let marks = marks::read_all(output.path())?;
    Ok(Records { assignment, course, entries, results, marks, notices })
}

/// The assignment with the weights that this folder has now.
pub fn reweighted(graded: Assignment, folder: Option<&Path>) -> Result<Assignment> {
    let Some(path) = folder.map(|folder| folder.join(RUBRIC_FILE)).filter(|path| path.exists())
    else {
        return Ok(graded);
    };
    let read = || {
        let mut files = graded.files.clone();
        for file in files.iter_mut().filter(|file| file.path == RUBRIC_FILE) {
            file.bytes = std::fs::read(&path)?;
        }
        let now = Assignment::from_files(&graded.name, files, &CATALOG)?;
        ensure!(
            now.judging_digest() == graded.judging_digest(),
            "more than points and wording has changed, so the programs must run: \
             give `viva grade` this folder"
        );
        Ok(now)
    };
    read().with_context(|| path.display().to_string())
}

/// A line for each student who moved.
pub fn describe(moves: &[Move]) -> Vec<String> {
    let line = |Move { student, from, to, reasons }: &Move| {
        format!("  {student}: {from} -> {to}  {}", reasons.join("; "))
    };
    let title = match moves.len() {
        0 => "Nobody moved.".to_owned(),
        count => format!("{} moved:", report::figures::counted(count, "student")),
    };
    [title].into_iter().chain(moves.iter().map(line)).collect()
}

/// The files are written by now, so a closed pipe is no reason to fail.
pub fn say(lines: &[String]) {
    let _ = writeln!(std::io::stdout(), "{}", visible(&lines.join("\n")));
}
