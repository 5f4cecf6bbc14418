//! Imports marks from spreadsheets and from other markers' files. They replace no existing mark.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use viva_course::marks::{self, Mark};
use viva_course::{Answer, Grade, Grades, Records, Table, sheet};

use crate::{Published, Session};

/// What one imported file or folder contained.
pub struct ImportedFile {
    pub path: PathBuf,
    /// The number of marks in it.
    pub found: usize,
    /// The number of those that the output folder did not have yet.
    pub new: usize,
    /// The headings of columns of numbers that belong to no check.
    pub ignored_columns: Vec<String>,
}

/// If any source has a mistake, nothing is imported. `marker` is for rows that name nobody.
pub fn import(
    session: &Session,
    out: &Path,
    sources: &[PathBuf],
    marker: &str,
) -> Result<(Vec<ImportedFile>, Published)> {
    let mut files = Vec::new();
    let published = super::add_and_publish(session, out, |records, grades| {
        let mut ids: HashSet<String> = records.marks.iter().map(Mark::id).collect();
        // A spreadsheet's marks have no ids. Importing one again must not bring back a mark that
        // has been replaced since.
        let content =
            |it: &Mark| (it.student.clone(), it.check.clone(), it.points, it.comment.clone());
        let mut contents: HashSet<_> = records.marks.iter().map(content).collect();
        let mut all = Vec::new();
        for path in sources {
            let is_stored = path.is_dir() || marks::is_marks_file(path);
            let (mut marks, ignored_columns) = match is_stored {
                true => (stored_marks(path)?, Vec::new()),
                false => spreadsheet_marks(path, marker, records, grades)?,
            };
            let found = marks.len();
            ensure!(found > 0, "{} contains no marks", path.display());
            marks.retain(|it| {
                if is_stored { ids.insert(it.id()) } else { contents.insert(content(it)) }
            });
            files.push(ImportedFile {
                path: path.clone(),
                found,
                new: marks.len(),
                ignored_columns,
            });
            all.extend(marks);
        }
        Ok(all)
    })?;
    Ok((files, published))
}

/// Reads one marker's file, an output folder, or the `marks/` of one.
fn stored_marks(path: &Path) -> Result<Vec<Mark>> {
    match path.parent() {
        _ if !path.is_dir() => marks::read(path),
        Some(output) if path.ends_with(marks::FOLDER) && !path.join(marks::FOLDER).exists() => {
            marks::read_all(output)
        }
        _ => marks::read_all(path),
    }
}

/// The marks, and the headings of the columns that were ignored.
fn spreadsheet_marks(
    path: &Path,
    marker: &str,
    records: &Records,
    grades: &Grades,
) -> Result<(Vec<Mark>, Vec<String>)> {
    let (typed, ignored) = sheet::read(&Table::read(path)?, &records.assignment.rubric)?;
    let (mut class_index, when) = (records.class_index()?, Timestamp::now());
    let mark = |sheet::SheetMark { who, check, points, comment, by }| {
        let student = class_index.student(&who)?;
        let id = &class_index.roster.students[student].id;
        let without_work = Grade { id: id.clone(), ..Grade::default() };
        let answer = Answer { check, points, comment, by: by.unwrap_or(marker.to_owned()), when };
        let mut mark = answer.to_mark(grades.of(id).unwrap_or(&without_work), records);
        if mark.check == marks::COMMENT {
            mark.key = mark.id();
        }
        Ok(mark)
    };
    Ok((typed.into_iter().map(mark).collect::<Result<_>>()?, ignored))
}
