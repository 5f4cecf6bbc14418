//! `viva merge`: joins the shards of a class.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use viva_app::Done;

use super::publish::publish;
use super::summary::Summary;
use crate::catalog::CATALOG;

/// Join the output folders of `viva grade --shard` into one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva merge shard1 shard2 shard3 --out graded")]
pub struct Merge {
    /// Each shard's output folder
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for the whole class's results and reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Merge {
    pub fn run(self) -> Result<ExitCode> {
        let mut summary = Summary::default();
        let output = viva_app::merge(&self.shards, &self.out, &CATALOG, &mut |id, result| {
            summary.count(id, result, Done::Graded);
        })?;
        summary.print(&publish(&output)?, &self.out);
        Ok(summary.exit_code())
    }
}
