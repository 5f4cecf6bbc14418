//! `viva merge`: joins the shards of a class.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use viva_app::merge::{MergeRequest, merge};

use super::output_options::OutputOptions;
use super::session::with_session;
use super::summary;

/// Join the output folders of `viva grade --shard` into one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva merge shard1 shard2 shard3 --out graded")]
pub struct Merge {
    /// Each shard's output folder
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputOptions,
}

impl Merge {
    pub fn run(self) -> Result<ExitCode> {
        let request = MergeRequest {
            shards: &self.shards,
            out: &self.output.out,
            report: self.output.report.audience(),
            same_assignment: self.output.same_assignment,
        };
        let graded = with_session(|session| merge(session, &request))?;
        Ok(summary::print_graded(&graded, request.out))
    }
}
