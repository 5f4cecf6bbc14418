//! `viva export`: the gradebook and the feedback, ready to upload.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use viva_app::export::{ExportRequest, Exported, FilledGradebook, export};
use viva_course::number;
use viva_model::result::Points;
use viva_report::feedback;
use viva_report::figures::counted;

use super::session::with_session;
use super::{ERROR, console, errors};

/// Fill in the gradebook and pack the feedback, for upload to the course system
///
/// A pending grade is left out, never written as a zero.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva export graded gradebook.csv")]
pub struct Export {
    /// The folder that `viva grade` or `viva term` had as --out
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
        let Some(graded) = super::term::rescore(&self.out)? else { return self.export(&self.out) };
        ensure!(
            self.column.is_none(),
            "--column is for one assignment: name its folder inside {}",
            self.out.display()
        );
        let mut status = super::term::print(&graded, &self.out);
        for planned in &graded.term.assignments {
            console::print_lines(&[format!("\n{}", planned.name)]);
            let folder = self.out.join(&planned.name);
            if let Err(error) = self.export(&folder) {
                errors::print_failure(&error);
                console::tell(&format!(
                    "help: to export only this assignment, or to use --column, name {} as DIR",
                    folder.display()
                ));
                status = ExitCode::from(ERROR);
            }
        }
        Ok(status)
    }

    fn export(&self, out: &Path) -> Result<ExitCode> {
        let request = ExportRequest {
            out,
            gradebook: self.gradebook.as_deref(),
            column: self.column.as_deref(),
            out_of: self.out_of,
        };
        let Exported { gradebook, feedback } = with_session(|session| export(session, &request))?;
        console::print_lines(
            &[gradebook_lines(gradebook), Export::feedback_lines(out, feedback)].concat(),
        );
        Ok(ExitCode::SUCCESS)
    }

    fn feedback_lines(out: &Path, written: feedback::WrittenFeedback) -> Vec<String> {
        let (path, pages) = (written.path.display(), counted(written.pages, "page"));
        let mut lines = vec![format!("Feedback: {path} ({pages})")];
        let folder = out.join(feedback::FOLDER);
        let folder = folder.display();
        if !written.not_in_zip.is_empty() {
            lines.push(format!(
                "  The course system takes no file for these students, so their pages are only in {folder}: {}.",
                written.not_in_zip.join(", ")
            ));
        }
        if !written.through_teammate.is_empty() {
            lines.push(format!(
                "  If this is a group assignment in Canvas, these students get a teammate's file. \
                 If not, send them their pages from {folder}: {}.",
                written.through_teammate.join(", ")
            ));
        }
        lines
    }
}

fn gradebook_lines(gradebook: Option<FilledGradebook>) -> Vec<String> {
    let Some(FilledGradebook { path, heading, count, notices }) = gradebook else {
        return vec![
            "No gradebook was filled in: name the course system's export after DIR.".into(),
        ];
    };
    let first =
        format!("Gradebook: {} ({} in `{heading}`)", path.display(), counted(count, "grade"));
    [first].into_iter().chain(notices.iter().map(|notice| format!("  {notice}"))).collect()
}

fn maximum(text: &str) -> Result<Points, &'static str> {
    let points = number(text).filter(|points| (0.01..=1e6).contains(points));
    points.map(Points::new).ok_or("give a number above 0, such as 100")
}
