//! The use cases of marking: listing the checks that need review, and storing the marks.
//!
//! The output folder is locked only during each call, so several people can mark at the same time.

mod import;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
pub use import::{ImportedFile, import};
use jiff::Timestamp;
use viva_course::marks::{DAYS_LATE, Mark};
use viva_course::{Answer, Grade, Grades, Question, Records, StudentRef, normalize, sheet};
use viva_model::result::{Audience, Status};

use crate::folder::OutputFolder;
use crate::publish::ClassRecords;
use crate::{Published, Session};

/// A class as a marker sees it, with the evidence of hidden checks and hidden cases.
pub struct MarkerView {
    pub records: Records,
    grades: Grades,
}

/// Which questions a marker wants. The default is all of them.
#[derive(Default)]
pub struct Selection<'a> {
    pub check: Option<&'a str>,
    /// A section of the roster.
    pub section: Option<&'a str>,
    /// An id, login, address or name.
    pub student: Option<&'a str>,
}

/// A mark that replaces whatever viva or another marker decided.
pub struct Override<'a> {
    /// An id, login, address or name.
    pub student: &'a str,
    pub check: &'a str,
    /// As a person writes them, such as `1.5` or `1,5/2`.
    pub points: &'a str,
    /// The student sees this.
    pub reason: &'a str,
    pub marker: &'a str,
}

impl MarkerView {
    pub fn open(session: &Session, out: &Path) -> Result<MarkerView> {
        let records = open(session, out)?.1.for_staff();
        Ok(MarkerView { grades: records.grades()?, records })
    }

    /// `who` is an id, login, address or name.
    pub fn grade_of(&self, who: &str) -> Result<&Grade> {
        grade_of(who, &self.records, &self.grades)
    }

    /// Lists what needs review. Students with the same evidence share one question.
    pub fn questions(&self, selection: &Selection) -> Result<Vec<Question<'_>>> {
        let MarkerView { records, grades } = self;
        let student = selection.student.map(|who| grade_of(who, records, grades)).transpose()?;
        let mut chosen: Vec<&Grade> = grades.students.iter().collect();
        if let Some(section) = selection.section {
            chosen.retain(|it| {
                it.student.section.as_deref().map(normalize) == Some(normalize(section))
            });
            if chosen.is_empty() {
                let known: BTreeSet<_> =
                    grades.students.iter().flat_map(|grade| &grade.student.section).collect();
                bail!(
                    "nobody is in the section `{section}`; the roster's `section` column has {known:?}"
                );
            }
        }
        chosen.retain(|grade| student.is_none_or(|one| one.id == grade.id));
        let mut questions = viva_course::questions(chosen.into_iter(), records);
        if let Some(check) = selection.check {
            let id = match check {
                DAYS_LATE => DAYS_LATE.to_owned(),
                _ => viva_course::check_named(check, &records.assignment.rubric)?.id,
            };
            questions.retain(|question| question.check == id);
        }
        Ok(questions)
    }

    /// Stores one answer for every student who shares the question. Call [`publish`] after the
    /// last answer.
    pub fn answer(
        &self,
        session: &Session,
        out: &Path,
        question: &Question,
        answer: &Answer,
    ) -> Result<()> {
        let marks =
            question.grades.iter().map(|grade| answer.to_replacing_mark(grade, &self.records));
        let (output, _) = OutputFolder::open(session, out)?;
        output.add_marks(&marks.collect::<Vec<_>>()).map(drop)
    }
}

/// Upgrades the folder and finds its files, and checks that it can be marked.
pub fn prepare(session: &Session, out: &Path) -> Result<()> {
    open(session, out).map(drop)
}

/// Writes the grades and the report with all marks so far, including those of other markers.
pub fn publish(session: &Session, out: &Path) -> Result<Published> {
    let (output, class) = open(session, out)?;
    class.publish(&output, Audience::Student)
}

/// Overrides one check of one student's work.
pub fn set(session: &Session, out: &Path, change: &Override) -> Result<Published> {
    add_and_publish(session, out, |records, grades| {
        let grade = grade_of(change.student, records, grades)?;
        let (check, points) =
            sheet::points(change.check, change.points, &records.assignment.rubric)?;
        let comment = change.reason.trim().to_owned();
        ensure!(!comment.is_empty(), "an override needs a --reason that says why");
        let old = grade.result.as_ref().and_then(|result| result.check(&check));
        ensure!(
            old.is_none_or(|old| old.verdict.status != Status::Waived),
            "`{check}` is waived for this work, so it earns all of its points"
        );
        let (by, when) = (change.marker.to_owned(), Timestamp::now());
        Ok(vec![Answer { check, points, comment, by, when }.to_replacing_mark(grade, records)])
    })
}

fn add_and_publish(
    session: &Session,
    out: &Path,
    new_marks: impl FnOnce(&Records, &Grades) -> Result<Vec<Mark>>,
) -> Result<Published> {
    let (output, mut class) = open(session, out)?;
    let marks = new_marks(&class.records, &class.records.grades()?)?;
    class.records.marks = output.add_marks(&marks)?;
    class.publish(&output, Audience::Student)
}

fn open<'a>(session: &'a Session, out: &Path) -> Result<(OutputFolder<'a>, ClassRecords)> {
    let (output, manifest) = OutputFolder::open_finished(session, out)?;
    let class = ClassRecords::load(&output, &manifest, output.assignment(&manifest)?)?;
    class.update_results(&output, Some(&class.records.assignment.rubric))?;
    Ok((output, class))
}

fn grade_of<'a>(who: &str, records: &Records, grades: &'a Grades) -> Result<&'a Grade> {
    let roster = records.class_index()?.roster;
    let found = roster.find(&StudentRef::new(who, "--student"))?;
    let grade = found.and_then(|student| grades.of(&roster.students[student].id));
    grade.with_context(|| format!("there is no student `{who}`; grades.csv lists them"))
}
