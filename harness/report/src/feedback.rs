//! Writes a feedback page for each student, and a zip of the pages with the file names that the
//! course system needs for an upload.

use std::collections::HashMap;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use viva_course::class::download::System;
use viva_course::class::{Entry, distinct, safe_id};
use viva_course::{Grade, Gradebook, Grades, Records};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::html;
use crate::Destination;

pub const FOLDER: &str = "feedback";
const ZIP: &str = "upload/feedback.zip";
const PAGE: &str = "feedback.html";

/// Where the feedback was written.
pub struct WrittenFeedback {
    /// The zip, or the folder of pages if no page can be uploaded.
    pub path: PathBuf,
    /// The number of pages there.
    pub pages: usize,
    /// The students whose page is missing from the zip, because they uploaded nothing themselves.
    pub not_in_zip: Vec<String>,
}

/// Writes the feedback of the students whose grade is final.
pub fn publish(
    output: &dyn Destination,
    records: &Records,
    grades: &Grades,
    gradebook: Option<&Gradebook>,
) -> Result<WrittenFeedback> {
    let in_zip = names_in_zip(records, grades, gradebook)?;
    let ids: Vec<_> = grades.students.iter().map(|grade| (&*grade.id, &*grade.id)).collect();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let (mut files, mut unpacked) = (Vec::new(), Vec::new());
    for ((grade, id), in_zip) in grades.students.iter().zip(distinct(&ids)).zip(in_zip) {
        if grade.score.is_none() {
            continue;
        }
        let page = html::student_page(&records.assignment, grade)?;
        output.write(&format!("{FOLDER}/{id}.html"), page.as_bytes())?;
        files.push(format!("{id}.html"));
        match in_zip {
            Some(name) => {
                zip.start_file(name, SimpleFileOptions::default())?;
                zip.write_all(page.as_bytes())?;
            }
            None => unpacked.push(grade.student.label()),
        }
    }
    output.keep_only(FOLDER, files.clone().into_iter().collect())?;
    let (folder, archive) = (output.path().join(FOLDER), output.path().join(ZIP));
    let packed = files.len() - unpacked.len();
    if packed == 0 {
        if archive.exists() {
            std::fs::remove_file(&archive)
                .with_context(|| format!("cannot remove {}", archive.display()))?;
        }
        return Ok(WrittenFeedback { path: folder, pages: files.len(), not_in_zip: Vec::new() });
    }
    output.write(ZIP, &zip.finish()?.into_inner())?;
    Ok(WrittenFeedback { path: archive, pages: packed, not_in_zip: unpacked })
}

/// Returns the file name that the course system expects for each grade's page.
fn names_in_zip(
    records: &Records,
    grades: &Grades,
    gradebook: Option<&Gradebook>,
) -> Result<Vec<Option<String>>> {
    // A worksheet has everyone's number, also for group work and work on paper.
    if let Some(worksheet) = gradebook.filter(|book| book.roster.worksheet) {
        let students = worksheet.students(grades).into_iter();
        return Ok(students
            .map(|found| found.map(|one| for_moodle(one.name.as_deref(), &one.id)))
            .collect());
    }
    let class_index = records.class_index()?;
    let owner = |entry| &class_index.roster.students[class_index.owner(entry)].id;
    let own: HashMap<_, _> =
        records.entries.iter().enumerate().map(|(at, entry)| (owner(at), entry)).collect();
    Ok(grades.students.iter().map(|grade: &Grade| upload_name(own.get(&grade.id)?)).collect())
}

fn upload_name(entry: &Entry) -> Option<String> {
    let origin = entry.origin.as_ref()?;
    match origin.system {
        System::Moodle => Some(for_moodle(entry.name.as_deref(), &entry.id)),
        System::Canvas | System::Brightspace => {
            let prefix = &origin.attempts.get(origin.taken)?.prefix;
            (!prefix.is_empty()).then(|| format!("{prefix}{PAGE}"))
        }
        System::Blackboard | System::Gradescope => None,
    }
}

/// Moodle splits the name at underscores, reads only the number, and skips hidden files.
fn for_moodle(name: Option<&str>, id: &str) -> String {
    let name = safe_id(name.unwrap_or("Participant")).replace(['_', '~'], " ");
    format!("{name}_{id}_assignsubmission_file_{PAGE}")
}
