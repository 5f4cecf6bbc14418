//! The use case of writing the gradebook and the feedback for upload to a course system.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use viva_course::{Gradebook, Grades, Records, ReportedGrades, Table, notices};
use viva_model::result::{Audience, Points};
use viva_report::{Destination, feedback};

use crate::folder::{FORMAT, OutputFolder, digest};
use crate::publish::ClassRecords;
use crate::session::fixable;
use crate::{Session, describe_changes, weights};

const UPLOAD: &str = "upload";
/// The filled gradebook's name, without its extension.
const GRADEBOOK: &str = "gradebook";
const RECORD: &str = ".viva/exported.json";

pub struct ExportRequest<'a> {
    pub out: &'a Path,
    /// The file that the course system exported. The default is the course file's roster.
    pub gradebook: Option<&'a Path>,
    /// The heading of the column to fill in, or a part of it.
    pub column: Option<&'a str>,
    /// The maximum that the grades are scaled to.
    pub out_of: Option<Points>,
}

pub struct Exported {
    /// `None` if there was no gradebook to fill in.
    pub gradebook: Option<FilledGradebook>,
    pub feedback: feedback::WrittenFeedback,
}

pub struct FilledGradebook {
    pub path: PathBuf,
    pub heading: String,
    /// The number of grades that were filled in.
    pub count: usize,
    /// Who was left out, and whose grade was replaced.
    pub notices: Vec<String>,
}

/// What the last export contained.
#[derive(PartialEq, Serialize, Deserialize)]
struct ExportRecord {
    format: u32,
    /// A digest of the grades and their feedback.
    grades: String,
}

impl ExportRecord {
    fn of(grades: &Grades) -> ExportRecord {
        let contents = grades.students.iter().map(|grade| {
            let result = grade.result.as_ref().map(|it| (&it.checks, &it.submission));
            let contents = (&grade.id, grade.score, &grade.notes, result);
            let contents = serde_json::to_vec(&contents).expect("a grade is plain data");
            let comments =
                grade.comments.iter().flat_map(|it| [it.key.as_bytes(), it.text.as_bytes()]);
            digest([&contents[..]].into_iter().chain(comments))
        });
        ExportRecord { format: FORMAT, grades: digest([contents.collect::<String>().as_bytes()]) }
    }

    fn is_last_export(&self, output: &OutputFolder) -> Option<bool> {
        Some(output.read_json::<ExportRecord>(RECORD).ok()?? == *self)
    }
}

/// Everything that is exported is the students' view.
pub fn export(session: &Session, request: &ExportRequest) -> Result<Exported> {
    let (output, mut manifest) = OutputFolder::open_finished(session, request.out)?;
    let mut as_marked = ClassRecords::load(&output, &manifest, output.assignment(&manifest)?)?;
    if as_marked.lacks_only_marks_from_pages(&output)? {
        as_marked.publish(&output, Audience::Student)?;
    }
    let assignment = weights::for_rescoring(&output, &mut manifest, None)?;
    let stored = output.assignment(&manifest)?;
    let class = ClassRecords::load(&output, &manifest, assignment)?;
    if stored.rubric.digest() == class.records.assignment.rubric.digest() {
        class.update_results(&output, Some(&stored.rubric))?;
    }
    let mut records = class.records;
    let mut grades = records.grades()?;
    ensure_shown_to_staff(&output, &records, &grades)?;
    let record = ExportRecord::of(&grades);

    let path = request.gradebook.or(records.course.roster_path.as_deref());
    let table = path.map(Table::read).transpose()?;
    if let Some(table) = table.as_ref().filter(|_| records.course.roster.is_none()) {
        records.course.set_roster(table)?;
        records.course.roster.iter_mut().for_each(|roster| roster.came_after_grading = true);
        // Staff have not yet seen which work this table fails to match.
        let unseen = records.class_index()?.notices.into_iter();
        unseen.filter(|it| !grades.notices.contains(it)).for_each(|notice| session.warn(notice));
        grades = records.grades()?;
    }
    // A roster that is only a list of names has no column to fill in.
    let is_requested = request.gradebook.is_some() || request.column.is_some();
    // In a term, the gradebook knows the assignment by its name there.
    let mut named = records.assignment.clone();
    named.name = records.course.from_term.name.clone().unwrap_or(named.name);
    let table = table.filter(|table| is_requested || Gradebook::has_grade_column(table, &named));
    let open = |table| Gradebook::open(table, &named, request.column);
    let book = table.as_ref().map(open).transpose()?;
    let max = records.assignment.rubric.max_score();
    let gradebook = match table.as_ref().zip(book.as_ref()) {
        Some((table, book)) => Some(fill(&output, table, book, &grades, max, request.out_of)?),
        None => None,
    };
    if record.is_last_export(&output) != Some(true) {
        let in_use = [table.as_ref().map(|it| &*it.path), gradebook.as_ref().map(|it| &*it.path)];
        remove_old_gradebooks(&output, &in_use.into_iter().flatten().collect::<Vec<_>>())?;
    }
    let feedback = feedback::publish(&output, &records, &grades, book.as_ref())?;
    output.write_json(RECORD, &record)?;
    Ok(Exported { gradebook, feedback })
}

/// Refuses grades that staff have not seen, and grades of an attempt that no longer counts.
fn ensure_shown_to_staff(output: &OutputFolder, records: &Records, grades: &Grades) -> Result<()> {
    if let Some(notice) = notices::about_attempts(records, &records.class_index()?).first() {
        bail!("nothing was exported. {notice}");
    }
    let remedy = format!("run `viva rescore {}` and export again", output.path().display());
    let shown = ReportedGrades::read(output.path()).map_err(|error| fixable(error, &remedy))?;
    let moves = shown.changes_to(grades);
    if !moves.is_empty() {
        let moves = describe_changes(&moves);
        let problem =
            format!("nothing was exported, since the rules or marks have changed. {moves}");
        return Err(fixable(problem, format!("if that is right, {remedy}")));
    }
    Ok(())
}

fn fill(
    output: &OutputFolder,
    table: &Table,
    book: &Gradebook,
    grades: &Grades,
    max: Points,
    out_of: Option<Points>,
) -> Result<FilledGradebook> {
    let filled = book.fill(grades, max, out_of)?;
    let source = &table.path;
    // The file is always text. Blackboard's text has the extension `.xls`, and needs to keep it.
    let extension = source.extension().map(|text| text.to_string_lossy());
    let is_for_text = |it: &str| !["xlsx", "ods"].contains(&it.to_lowercase().as_str());
    let extension = extension.filter(|it| table.sheet.is_none() && is_for_text(it));
    let extension = extension.unwrap_or("csv".into());
    let name = format!("{UPLOAD}/{GRADEBOOK}.{extension}");
    let path = output.path().join(&name);
    ensure!(
        path.canonicalize().ok() != Some(source.canonicalize()?),
        "{} is the file that viva writes: name the course system's own export",
        source.display()
    );
    output.write(&name, &filled.bytes)?;
    let heading = book.heading().to_owned();
    Ok(FilledGradebook { path, heading, count: filled.count, notices: filled.notices })
}

/// A gradebook of an earlier export must not look like a part of this one.
fn remove_old_gradebooks(output: &OutputFolder, in_use: &[&Path]) -> Result<()> {
    for file in output.path().join(UPLOAD).read_dir().into_iter().flatten() {
        let path = file?.path();
        let is_used = in_use.iter().any(|it| it.canonicalize().ok() == path.canonicalize().ok());
        if path.file_stem().is_some_and(|stem| stem == GRADEBOOK) && !is_used {
            let shown = path.display();
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {shown}"))?;
            output.session.warn(format!("{shown} was from an earlier export, and was removed."));
        }
    }
    Ok(())
}

/// Warns if there is an export, and it has other grades or other feedback than these.
pub(crate) fn warn_if_out_of_date(output: &OutputFolder, grades: &Grades) {
    let has_files = |name| output.path().join(name).read_dir().is_ok_and(|it| it.count() > 0);
    if !has_files(UPLOAD) && !has_files(feedback::FOLDER) {
        return;
    }
    let state = match ExportRecord::of(grades).is_last_export(output) {
        Some(true) => return,
        Some(false) => "is",
        None => "may be",
    };
    let out = output.path().display();
    output.session.warn(format!(
        "The last export {state} out of date. Run `viva export {out}` and upload again."
    ));
}
