//! `viva review`: marks from a person, from a spreadsheet or from another marker's folder.

mod joining;
mod walk;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use viva_app::Output;
use viva_course::marks::{DAYS_LATE, Mark};
use viva_course::{self, Answer, Grade, Grades, Records, Shown, Who, sheet, squash};
use viva_model::result::Status;

use super::publish::{self, describe, say};
use super::summary;
use crate::catalog::CATALOG;

/// Mark what waits for a person, with the evidence beside it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  viva review graded
  viva review graded --check a-why --section B
  viva review graded --from paper-marks.csv
  viva review graded --student ssample --set finds=6 --reason \"Appeal upheld\"")]
pub struct Review {
    /// The folder that `viva grade` had as --out
    #[arg(value_name = "DIR")]
    out: PathBuf,
    /// Only this check
    #[arg(long, value_name = "ID", conflicts_with = "set")]
    check: Option<String>,
    /// Only this section of the roster
    #[arg(long, value_name = "NAME", conflicts_with = "set")]
    section: Option<String>,
    /// Only this student, by id, login, address or name
    #[arg(long, value_name = "WHO")]
    student: Option<String>,
    /// Override one check of one student's work
    #[arg(long, value_name = "CHECK=POINTS", requires_all = ["student", "reason"])]
    set: Option<String>,
    /// Why the check is overridden. The student sees this
    #[arg(long, value_name = "TEXT", requires = "set")]
    reason: Option<String>,
    /// Add the marks in a spreadsheet, in another marker's output folder, or in a file of its marks/
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["check", "section", "student"])]
    from: Vec<PathBuf>,
    /// The marker's name [default: your login]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Review {
    pub fn run(self) -> Result<ExitCode> {
        let (_, records) = self.open()?;
        let grades = records.grades()?;
        let mut lines = Vec::new();
        if let Some(set) = &self.set {
            self.save(&[self.appeal(set, &records, &grades)?])?;
        } else if !self.from.is_empty() {
            self.save(&joining::new_marks(
                &self.from,
                &self.marker(),
                &records,
                &grades,
                &mut lines,
            )?)?;
        } else {
            let questions = self.questions(&records, &grades)?;
            walk::walk(questions, &records, &self.marker(), &|marks| self.save(marks))?;
        }
        // Others may have marked in the meantime.
        let (output, records) = self.open()?;
        let grades = records.grades()?;
        lines.extend(describe(&Shown::read(output.path())?.moves_to(&grades)));
        publish::write(&output, &records.assignment, &grades)?;
        lines.extend(summary::standing(&grades, &self.out));
        say(&lines);
        Ok(ExitCode::SUCCESS)
    }

    fn open(&self) -> Result<(Output, Records)> {
        let output = Output::open(&self.out)?;
        let records = publish::records(&output, &output.whole()?, output.assignment(&CATALOG)?)?;
        Ok((output, records))
    }

    /// The folder is locked only while marks are written, so several people can mark at once.
    fn save(&self, marks: &[Mark]) -> Result<()> {
        viva_app::marks::add(&Output::open(&self.out)?, marks)
    }

    fn marker(&self) -> String {
        let login = || ["USER", "LOGNAME"].iter().find_map(|name| std::env::var(name).ok());
        self.by
            .clone()
            .or_else(login)
            .filter(|name| !name.trim().is_empty())
            .unwrap_or("staff".into())
    }

    /// The grade of the student whom `--student` names.
    fn chosen<'a>(&self, records: &Records, grades: &'a Grades) -> Result<Option<&'a Grade>> {
        let Some(text) = &self.student else { return Ok(None) };
        let roster = records.register()?.roster;
        let found = roster.find(&Who::new(text, "--student"))?;
        let grade = found.and_then(|student| grades.of(&roster.students[student].id));
        grade
            .map(Some)
            .with_context(|| format!("there is no student `{text}`; grades.csv lists them"))
    }

    fn questions<'a>(
        &self,
        records: &Records,
        grades: &'a Grades,
    ) -> Result<Vec<viva_course::Question<'a>>> {
        let student = self.chosen(records, grades)?;
        let in_section = |grade: &&Grade| {
            let own = grade.student.section.as_deref().map(squash);
            self.section.as_deref().is_none_or(|section| own == Some(squash(section)))
        };
        if let Some(section) = self
            .section
            .as_ref()
            .filter(|_| !grades.students.iter().any(|grade| in_section(&grade)))
        {
            let known: std::collections::BTreeSet<_> =
                grades.students.iter().flat_map(|grade| &grade.student.section).collect();
            bail!(
                "nobody is in the section `{section}`; the roster's `section` column has {known:?}"
            );
        }
        let chosen = grades.students.iter().filter(in_section);
        let mut questions = viva_course::questions(
            chosen.filter(|grade| student.is_none_or(|one| one.id == grade.id)),
            records,
        );
        if let Some(check) = &self.check {
            let id = if check == DAYS_LATE {
                check.clone()
            } else {
                viva_course::check_named(check, &records.assignment.rubric)?.id
            };
            questions.retain(|question| question.check == id);
        }
        Ok(questions)
    }

    fn appeal(&self, set: &str, records: &Records, grades: &Grades) -> Result<Mark> {
        let grade = self.chosen(records, grades)?.expect("--set requires --student");
        let (check, points) = set.rsplit_once('=').context("write --set like finds=6")?;
        let (check, points) = sheet::points(check.trim(), points, &records.assignment.rubric)?;
        let comment = self.reason.as_deref().unwrap_or_default().trim().to_owned();
        ensure!(!comment.is_empty(), "an override needs a --reason that says why");
        let status = grade
            .result
            .as_ref()
            .and_then(|result| result.check(&check))
            .map(|check| check.verdict.status);
        ensure!(
            status != Some(Status::Waived),
            "`{check}` is waived for this work, so it earns all of its points"
        );
        Ok(Answer { check, points, comment, by: self.marker(), when: Timestamp::now() }
            .instead_on(grade, records))
    }
}
