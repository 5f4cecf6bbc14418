//! `viva export`: the gradebook and the feedback, ready to upload.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use viva_app::Output;
use viva_course::{Gradebook, Grades, Records, Shown, Table, notices, number};
use viva_model::result::Points;
use viva_report::feedback;
use viva_report::figures::counted;

use super::publish::{self, describe, say};
use crate::catalog::CATALOG;

const GRADEBOOK: &str = "upload/gradebook";

/// Fill in the gradebook and pack the feedback, for upload to the course system
///
/// A pending grade is left out, never written as a zero.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva export graded gradebook.csv")]
pub struct Export {
    /// The folder that `viva grade` had as --out
    #[arg(value_name = "DIR")]
    out: PathBuf,
    /// The file that the course system exported. It is only read [default: the course's roster]
    gradebook: Option<PathBuf>,
    /// The heading of the column to fill in, or part of it
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
    /// Scale the grades to this maximum
    #[arg(long, value_name = "POINTS", value_parser = maximum)]
    out_of: Option<Points>,
}

impl Export {
    pub fn run(self) -> Result<ExitCode> {
        let output = Output::open(&self.out)?;
        let manifest = output.whole()?;
        let assignment = publish::reweighted(
            output.assignment(&CATALOG)?,
            manifest.assignment_folder.as_deref(),
        )?;
        let mut records = publish::records(&output, &manifest, assignment)?;
        let mut grades = records.grades()?;
        self.must_have_been_shown(&output, &records, &grades)?;
        let path = self.gradebook.as_ref().or(records.course.roster_path.as_ref());
        let table = path.map(|path| Table::read(path)).transpose()?;
        if let Some(table) = table.as_ref().filter(|_| records.course.roster.is_none()) {
            records.course.take_roster(table)?;
            grades = records.grades()?;
        }
        // A roster that is only a list of names has no column to fill in.
        let asked = self.gradebook.is_some() || self.column.is_some();
        let table = table.filter(|table| asked || Gradebook::is_one(table, &records.assignment));
        let open = |table| Gradebook::open(table, &records.assignment, self.column.as_deref());
        let gradebook = table.as_ref().map(open).transpose()?;
        let mut lines = match (&table, &gradebook) {
            (Some(table), Some(book)) => {
                self.fill(&output, &table.path, book, &records, &grades)?
            }
            _ => vec![
                "No gradebook was filled in: name the course system's export after DIR.".into(),
            ],
        };
        lines.extend(feedback::publish(&output, &records, &grades, gradebook.as_ref())?);
        say(&lines);
        Ok(ExitCode::SUCCESS)
    }

    /// No grade leaves that staff have not seen, or that rests on the wrong attempt.
    fn must_have_been_shown(
        &self,
        output: &Output,
        records: &Records,
        grades: &Grades,
    ) -> Result<()> {
        if let Some(notice) = notices::on_attempts(records, &records.register()?).first() {
            bail!("nothing was exported. {notice}");
        }
        let moves = Shown::read(output.path())?.moves_to(grades);
        ensure!(
            moves.is_empty(),
            "nothing was exported, since the rules or marks have changed. {}\n\
             If that is right, run `viva rescore {}` and export again.",
            describe(&moves).join("\n"),
            self.out.display()
        );
        Ok(())
    }

    fn fill(
        &self,
        output: &Output,
        source: &Path,
        book: &Gradebook,
        records: &Records,
        grades: &Grades,
    ) -> Result<Vec<String>> {
        let max = records.assignment.rubric.checks.iter().map(|rule| rule.points).sum();
        let filled = book.fill(grades, max, self.out_of)?;
        let extension = source.extension().map_or("csv".into(), |text| text.to_string_lossy());
        let name = format!("{GRADEBOOK}.{extension}");
        let target = output.path().join(&name);
        ensure!(
            target.canonicalize().ok() != Some(source.canonicalize()?),
            "{} is the file that viva writes: name the course system's own export",
            source.display()
        );
        output.write(&name, &filled.bytes)?;
        let (count, heading) = (counted(filled.count, "grade"), book.heading());
        let done = format!("Gradebook: {} ({count} in `{heading}`)", target.display());
        Ok([done]
            .into_iter()
            .chain(filled.notices.iter().map(|notice| format!("  {notice}")))
            .collect())
    }
}

fn maximum(text: &str) -> Result<Points, &'static str> {
    let points = number(text).filter(|points| (0.01..=1e6).contains(points));
    points.map(Points::new).ok_or("give a number above 0, such as 100")
}
