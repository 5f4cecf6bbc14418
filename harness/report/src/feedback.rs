//! Writes a feedback page for each student, and a zip of the feedback with the file names that the
//! course system needs for an upload.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Write};
use std::path::PathBuf;

use anstream::adapter::strip_str;
use anyhow::{Context, Result};
use viva_course::class::download::System;
use viva_course::class::{Entry, distinct, safe_id};
use viva_course::{Comment, Grade, Gradebook, Grades, Records, normalize};
use viva_model::dialogue::text::visible;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{html, terminal};
use crate::Destination;

pub const FOLDER: &str = "feedback";
const ZIP: &str = "upload/feedback.zip";
const PAGE: &str = "feedback.html";
const TEXT: &str = "feedback.txt";

/// Where the feedback was written.
pub struct WrittenFeedback {
    /// The zip, or the folder of pages if no page can be uploaded.
    pub path: PathBuf,
    /// The number of pages there.
    pub pages: usize,
    /// The students whom the zip does not reach, such as those who uploaded nothing.
    pub not_in_zip: Vec<String>,
    /// The students whom Canvas gives a teammate's file, if it knows their group.
    pub through_teammate: Vec<String>,
}

/// A file in the zip.
struct Upload<'a> {
    name: String,
    system: System,
    /// The grades of everyone who gets the file, starting with the student whose work it was.
    readers: Vec<&'a Grade>,
}

/// Writes the feedback of the students whose grade is final.
pub fn publish(
    output: &dyn Destination,
    records: &Records,
    grades: &Grades,
    gradebook: Option<&Gradebook>,
) -> Result<WrittenFeedback> {
    let ids: Vec<_> = grades.students.iter().map(|grade| (&*grade.id, &*grade.id)).collect();
    let mut files = Vec::new();
    for (grade, id) in grades.students.iter().zip(distinct(&ids)) {
        if grade.score.is_some() {
            let page = html::student_page(&records.assignment, grade)?;
            output.write(&format!("{FOLDER}/{id}.html"), page.as_bytes())?;
            files.push(format!("{id}.html"));
        }
    }
    let (folder, archive) = (output.path().join(FOLDER), output.path().join(ZIP));
    let (not_in_zip, through_teammate) = Default::default();
    let in_folder =
        WrittenFeedback { path: folder, pages: files.len(), not_in_zip, through_teammate };
    output.keep_only(FOLDER, files.into_iter().collect())?;

    let mut uploads = uploads(records, grades, gradebook)?;
    uploads.retain(|upload| upload.readers.iter().all(|grade| grade.score.is_some()));
    if uploads.is_empty() {
        if archive.exists() {
            std::fs::remove_file(&archive)
                .with_context(|| format!("cannot remove {}", archive.display()))?;
        }
        return Ok(in_folder);
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for upload in &uploads {
        zip.start_file(&upload.name, SimpleFileOptions::default())?;
        zip.write_all(upload.contents(records)?.as_bytes())?;
    }
    output.write(ZIP, &zip.finish()?.into_inner())?;
    Ok(describe_zip(archive, &uploads, grades))
}

fn describe_zip(path: PathBuf, uploads: &[Upload], grades: &Grades) -> WrittenFeedback {
    let (mut certain, mut perhaps) = (HashSet::new(), HashSet::new());
    for upload in uploads {
        certain.insert(&upload.readers[0].id);
        let others = if upload.system == System::Canvas { &mut perhaps } else { &mut certain };
        others.extend(upload.readers.iter().map(|grade| &grade.id));
    }
    let others =
        grades.students.iter().filter(|it| it.score.is_some() && !certain.contains(&it.id));
    let (teammates, missed) = others.partition(|grade| perhaps.contains(&grade.id));
    let labels = |grades: Vec<&Grade>| grades.iter().map(|grade| grade.student.label()).collect();
    let (not_in_zip, through_teammate) = (labels(missed), labels(teammates));
    WrittenFeedback { path, pages: uploads.len(), not_in_zip, through_teammate }
}

/// Names each file as the download named the work, since that is what the course system looks up.
fn uploads<'a>(
    records: &Records,
    grades: &'a Grades,
    gradebook: Option<&Gradebook>,
) -> Result<Vec<Upload<'a>>> {
    let class_index = records.class_index()?;
    let mut teams: HashMap<usize, Vec<&Grade>> = HashMap::new();
    grades.students.iter().for_each(|grade| teams.entry(grade.team).or_default().push(grade));
    let mut uploads = Vec::new();
    for (index, entry) in records.entries.iter().enumerate() {
        let owner = grades.of(&class_index.roster.students[class_index.owner(index)].id);
        let Some((owner, (system, name))) = owner.zip(upload_name(entry)) else { continue };
        let shares = |other: &&Grade| match system {
            System::Canvas => true,
            System::Moodle => is_named_after_group(entry, other),
            _ => false,
        };
        let others = teams[&owner.team].iter().copied().filter(|other| other.id != owner.id);
        let readers = [owner].into_iter().chain(others.filter(shares)).collect();
        uploads.push(Upload { name, system, readers });
    }
    if let Some(worksheet) = gradebook.filter(|book| book.numbers_students(&records.entries)) {
        // The worksheet also has the numbers of teammates, and of those who handed in on paper.
        let served: HashSet<_> = uploads.iter().map(|upload| &upload.readers[0].id).collect();
        let students = grades.students.iter().zip(worksheet.students(grades));
        for (grade, student) in students.filter(|(grade, _)| !served.contains(&grade.id)) {
            uploads.extend(student.map(|student| Upload {
                name: for_moodle(student.name.as_deref(), &student.id),
                system: System::Moodle,
                readers: vec![grade],
            }));
        }
    }
    let mut names = HashSet::new();
    uploads.retain(|upload| names.insert(upload.name.clone()));
    Ok(uploads)
}

fn is_named_after_group(entry: &Entry, member: &Grade) -> bool {
    let names = entry.name.as_ref().zip(member.student.group.as_ref());
    names.is_some_and(|(name, group)| normalize(name) == normalize(group))
}

fn upload_name(entry: &Entry) -> Option<(System, String)> {
    let origin = entry.origin.as_ref()?;
    let prefix = origin.attempts.get(origin.taken).map(|it| &it.prefix).filter(|it| !it.is_empty());
    let name = match origin.system {
        // The default group has no number, and Moodle accepts no feedback for it.
        System::Moodle if entry.id.parse::<u64>().is_err() => return None,
        System::Moodle => for_moodle(entry.name.as_deref(), &entry.id),
        System::Canvas => format!("{}{TEXT}", prefix?),
        System::Brightspace => format!("{}{PAGE}", prefix?),
        System::Blackboard | System::Gradescope | System::Viva => return None,
    };
    Some((origin.system, name))
}

/// Moodle splits the name at underscores, reads only the number, and skips hidden files.
fn for_moodle(name: Option<&str>, id: &str) -> String {
    let name = safe_id(name.unwrap_or("Participant")).replace(['_', '~'], " ");
    format!("{name}_{id}_assignsubmission_file_{PAGE}")
}

impl Upload<'_> {
    fn contents(&self, records: &Records) -> Result<String> {
        let mut grade = self.readers[0].clone();
        if self.readers.len() > 1 {
            let names = self.readers.iter().map(|it| it.name.as_deref().unwrap_or(&it.id));
            (grade.id, grade.name) = (names.collect::<Vec<_>>().join("; "), None);
        }
        match self.system {
            // Canvas gives the file the name of the student's own upload, such as `Main.java`.
            System::Canvas => Ok(plain_text(&grade)),
            _ => html::student_page(&records.assignment, &grade),
        }
    }
}

fn plain_text(grade: &Grade) -> String {
    let (Some(result), Some(score)) = (&grade.result, grade.score) else { return String::new() };
    let name = grade.name.as_ref().unwrap_or(&grade.id);
    let heading = format!("Feedback on {} for {name}", result.assignment);
    let total = format!("Your grade: {score} of {}", result.max_score);
    let comments = grade.comments.iter().map(|Comment { place, text, by, .. }| match place {
        Some(place) => format!("{}, line {}: {text} ({by})", place.file, place.line),
        None => format!("{text} ({by})"),
    });
    let lines = [heading, total].into_iter().chain(grade.notes.clone()).chain(comments);
    let lines = lines.map(|line| visible(&line) + "\n");
    format!("{}\n{}", lines.collect::<String>(), strip_str(&terminal::body(result)))
}
