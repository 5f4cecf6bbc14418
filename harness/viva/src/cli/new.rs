//! `viva new`: creates an assignment from a small template that works.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use viva_assignment::{SCHEMA_FILE, schema};

use super::saving::save;
use crate::catalog::CATALOG;

const TEMPLATE: [(&str, &str); 5] = [
    ("assignment.toml", include_str!("template/assignment.toml")),
    ("handout.md", include_str!("template/handout.md")),
    ("reference/double.py", include_str!("template/reference/double.py")),
    ("samples/adds-two.py", include_str!("template/samples/adds-two.py")),
    ("samples/verdicts.toml", include_str!("template/samples/verdicts.toml")),
];

/// Start an assignment: a rubric, a handout, a reference and a wrong sample
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva new homework3")]
pub struct New {
    /// The folder to make. If it exists, it must be empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub fn run(self) -> Result<ExitCode> {
        let folder = self.folder.display();
        let mut entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        ensure!(
            entries.all(|entry| entry.file_name().to_string_lossy().starts_with('.')),
            "{folder} is not empty, and nothing was changed. Name a new folder"
        );
        let schema = schema::text(&CATALOG);
        for (name, text) in TEMPLATE.into_iter().chain([(SCHEMA_FILE, schema.as_str())]) {
            let path = self.folder.join(name);
            save(&path, text)?;
            outln!("{}", path.display());
        }
        outln!("\nMake these files your own, and try them with `viva verify {folder}`.");
        Ok(ExitCode::SUCCESS)
    }
}
