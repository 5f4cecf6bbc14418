//! The flags of `viva grade` that spread a class over several machines.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use viva_app::grade::GradeRequest;
use viva_app::slurm::{self, SLURM, SlurmRequest, Submitted};
use viva_course::class::Shard;
use viva_model::dialogue::text::visible;

use super::session::with_session;

/// The flags that the tasks of a job array do not inherit. Each takes a value.
const NOT_INHERITED: [&str; 4] = ["--course", "--out", "--slurm", "--sbatch"];

#[derive(clap::Args)]
#[command(next_help_heading = "On several machines")]
pub struct ClusterOptions {
    /// Grade only the Kth of N equal parts of the class, for `viva merge`
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Submit the class to Slurm as an array of N shards, followed by their merge
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=Shard::MAX as u64))]
    pub slurm: Option<usize>,
    /// An option for sbatch, as in --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

impl ClusterOptions {
    /// Has Slurm run the present command line once for each shard.
    pub fn submit(&self, grading: GradeRequest, max_shards: usize) -> Result<ExitCode> {
        let arguments = &inherited(std::env::args_os().skip(2));
        let request = SlurmRequest { grading, max_shards, arguments, options: &self.sbatch };
        let Submitted { array, merge } = with_session(|session| slurm::submit(session, &request))?;
        let out = visible(&grading.out.display().to_string());
        outln!("Submitted the shards as job {array}, and their merge as job {merge}.");
        outln!("Watch them with: squeue --jobs {array},{merge}");
        outln!("When both have ended, {out}/{SLURM}/merge.log has the summary.");
        Ok(ExitCode::SUCCESS)
    }
}

fn inherited(mut arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut kept = Vec::new();
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy();
        match text.split_once('=') {
            Some((flag, _)) if NOT_INHERITED.contains(&flag) => {}
            None if NOT_INHERITED.contains(&&*text) => drop(arguments.next()),
            _ => kept.push(argument),
        }
    }
    kept
}
