//! `viva grade`: grades a class.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use viva_app::grade::{GradeRequest, grade};

use super::cluster::ClusterOptions;
use super::output_options::OutputOptions;
use super::repair_options::RepairOptions;
use super::run_options::RunOptions;
use super::session::with_session;
use super::summary;

/// Grade a class, and write each result, grades.csv and report.html
///
/// Run it again at any time: it grades only what is missing or has changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva grade guess submissions --out graded")]
// The script of a Slurm task passes `--jobs`, and the user's own `--jobs` must override it.
#[command(args_override_self = true)]
pub struct Grade {
    /// A bundled assignment's name, or the path of an assignment's folder
    assignment: String,
    /// A course system's download, or a folder or zip with one file, folder or archive per student
    class: PathBuf,
    #[command(flatten)]
    output: OutputOptions,
    /// The course file: roster, deadline, extensions, groups, amendments [default: the last run's]
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    #[command(flatten)]
    repair: RepairOptions,
    #[command(flatten)]
    run_options: RunOptions,
    #[command(flatten)]
    cluster: ClusterOptions,
}

impl Grade {
    pub fn run(self) -> Result<ExitCode> {
        let request = GradeRequest {
            assignment: &self.assignment,
            class: &self.class,
            out: &self.output.out,
            course: self.course.as_deref(),
            shard: self.cluster.shard,
            report: self.output.report.audience(),
            same_assignment: self.output.same_assignment,
            searches_for_repairs: self.repair.searches(),
        };
        if let Some(shards) = self.cluster.slurm {
            return self.cluster.submit(request, shards);
        }
        let machine = self.run_options.machine()?;
        let graded = with_session(|session| grade(session, &request, &machine))?;
        Ok(summary::print_graded(&graded, request.out))
    }
}
