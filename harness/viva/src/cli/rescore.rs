//! `viva rescore`: new grades from stored results.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use viva_app::Output;
use viva_assignment::RUBRIC_FILE;
use viva_course::Shown;

use super::publish::{self, describe, say};
use super::summary;
use crate::catalog::CATALOG;

/// Apply changed weights, policy or marks without running a program, and show who moved
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva rescore graded")]
pub struct Rescore {
    /// The folder that `viva grade` had as --out
    #[arg(value_name = "DIR")]
    out: PathBuf,
    /// Use this course file from now on
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    /// Take the weights from this assignment's folder from now on
    #[arg(long, value_name = "DIR")]
    assignment: Option<PathBuf>,
}

impl Rescore {
    pub fn run(self) -> Result<ExitCode> {
        let output = Output::open(&self.out)?;
        let mut manifest = output.whole()?;
        if let Some(course) = &self.course {
            manifest.course = Some(full(course)?);
        }
        if let Some(folder) = &self.assignment {
            full(&folder.join(RUBRIC_FILE))?;
            manifest.assignment_folder = Some(full(folder)?);
        }
        let assignment = publish::reweighted(
            output.assignment(&CATALOG)?,
            manifest.assignment_folder.as_deref(),
        )?;
        let records = publish::records(&output, &manifest, assignment)?;
        let grades = records.grades()?;
        let mut lines = describe(&Shown::read(output.path())?.moves_to(&grades));
        if records.assignment.rubric.digest() != output.assignment(&CATALOG)?.rubric.digest() {
            for (entry, result) in records.entries.iter().zip(&records.results) {
                result.iter().try_for_each(|result| output.write_result(&entry.id, result))?;
            }
        }
        output.begin(&manifest, &records.assignment)?;
        publish::write(&output, &records.assignment, &grades)?;
        lines.extend(summary::standing(&grades, &self.out));
        say(&lines);
        Ok(ExitCode::SUCCESS)
    }
}

/// The path as later commands can find it from anywhere.
pub fn full(path: &Path) -> Result<PathBuf> {
    path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(std::path::absolute(path)?)
}
