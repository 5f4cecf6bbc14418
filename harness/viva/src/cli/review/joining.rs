//! Marks that were made elsewhere. They are added to those here, and replace none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use viva_course::marks::{self, Mark};
use viva_course::{Answer, Grade, Grades, Records, Table, sheet};
use viva_report::figures::counted;

/// The marks in these files and folders that are not here yet. One slip, and none is taken.
pub fn new_marks(
    sources: &[PathBuf],
    marker: &str,
    records: &Records,
    grades: &Grades,
    lines: &mut Vec<String>,
) -> Result<Vec<Mark>> {
    let mut ids: HashSet<String> = records.marks.iter().map(Mark::id).collect();
    // A sheet that is read again must not bring back what has since been settled.
    let content =
        |mark: &Mark| (mark.student.clone(), mark.check.clone(), mark.points, mark.comment.clone());
    let mut contents: HashSet<_> = records.marks.iter().map(content).collect();
    let mut all = Vec::new();
    for path in sources {
        let stored = path.is_dir() || marks::is_file_of_marks(path);
        let mut marks = if stored {
            stored_marks(path)?
        } else {
            typed_marks(path, marker, records, grades, lines)?
        };
        let found = marks.len();
        ensure!(found > 0, "{} holds no marks", path.display());
        marks.retain(
            |mark| if stored { ids.insert(mark.id()) } else { contents.insert(content(mark)) },
        );
        lines.push(format!("{}: {}, {} new.", path.display(), counted(found, "mark"), marks.len()));
        all.extend(marks);
    }
    Ok(all)
}

fn stored_marks(path: &Path) -> Result<Vec<Mark>> {
    match path.parent() {
        _ if !path.is_dir() => marks::read(path),
        Some(output) if path.ends_with(marks::FOLDER) && !path.join(marks::FOLDER).exists() => {
            marks::read_all(output)
        }
        _ => marks::read_all(path),
    }
}

fn typed_marks(
    path: &Path,
    marker: &str,
    records: &Records,
    grades: &Grades,
    lines: &mut Vec<String>,
) -> Result<Vec<Mark>> {
    let (typed, unused) = sheet::read(&Table::read(path)?, &records.assignment.rubric)?;
    lines.extend(unused.iter().map(|heading| {
        format!("{}: the column `{heading}` is no check's, and was not read.", path.display())
    }));
    let (mut register, when) = (records.register()?, Timestamp::now());
    let mark = |sheet::Typed { who, check, points, comment, by }| {
        let student = register.student(&who)?;
        let id = &register.roster.students[student].id;
        let newcomer = Grade { id: id.clone(), ..Grade::default() };
        let answer = Answer { check, points, comment, by: by.unwrap_or(marker.to_owned()), when };
        Ok(answer.on(grades.of(id).unwrap_or(&newcomer), records))
    };
    typed.into_iter().map(mark).collect()
}
