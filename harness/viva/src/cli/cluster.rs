//! The flags of `viva grade` that spread a class over several machines.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use viva_app::Output;
use viva_app::slurm::{Job, SLURM, Submitted};
use viva_course::class::Shard;
use viva_model::dialogue::text::visible;

/// The flags that the tasks of a job array do not inherit. Each takes a value.
const NOT_INHERITED: [&str; 4] = ["--course", "--out", "--slurm", "--sbatch"];

#[derive(clap::Args)]
#[command(next_help_heading = "On several machines")]
pub struct Cluster {
    /// Grade only the Kth of N equal shares of the class, for `viva merge`
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Submit the class to Slurm as an array of N shards, followed by their merge
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=Shard::MOST as u64))]
    pub slurm: Option<usize>,
    /// An option for sbatch, as in --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

impl Cluster {
    /// Has Slurm run this very command, once for each shard.
    pub fn submit(&self, shards: usize, course: Option<&Path>, out: &Path) -> Result<ExitCode> {
        // The course file may be the last run's, of which a shard's folder knows nothing.
        let course = course.into_iter().flat_map(|path| ["--course".into(), path.into()]);
        let arguments: Vec<_> = course.chain(inherited(std::env::args_os().skip(2))).collect();
        let job = Job { shards, arguments: &arguments, options: &self.sbatch };
        let Submitted { array, merge } = job.submit(&Output::create(out)?)?;
        let out = visible(&out.display().to_string());
        println!("Submitted the shards as job {array}, and their merge as job {merge}.");
        println!("Watch them with: squeue --jobs {array},{merge}");
        println!("When both have ended, {out}/{SLURM}/merge.log has the summary.");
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
