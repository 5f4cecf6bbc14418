//! `viva rescore`: new grades from stored results.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use viva_app::rescore::{RescoreRequest, rescore};

use super::output_options::ReportOptions;
use super::session::with_session;
use super::{summary, term};

/// Apply changed weights, hints or policy without running a program, and show whose grade changed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva rescore graded")]
pub struct Rescore {
    /// The folder that `viva grade` or `viva term` had as --out
    #[arg(value_name = "DIR")]
    out: PathBuf,
    /// Use this course file from now on
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    /// Take the weights from this assignment's folder from now on
    #[arg(long, value_name = "DIR")]
    assignment: Option<PathBuf>,
    #[command(flatten)]
    report: ReportOptions,
}

impl Rescore {
    pub fn run(self) -> Result<ExitCode> {
        if self.course.is_none()
            && self.assignment.is_none()
            && let Some(graded) = term::rescore(&self.out)?
        {
            return Ok(term::print(&graded, &self.out));
        }
        let request = RescoreRequest {
            out: &self.out,
            course: self.course.as_deref(),
            weights: self.assignment.as_deref(),
            report: self.report.audience(),
        };
        summary::print_changes(&with_session(|session| rescore(session, &request))?, &self.out);
        Ok(ExitCode::SUCCESS)
    }
}
