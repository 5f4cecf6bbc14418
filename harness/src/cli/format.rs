//! The forms in which `viva check` prints a result.

use anyhow::Result;

use crate::report;
use crate::result::SubmissionResult;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

impl Format {
    pub fn render(self, result: &SubmissionResult) -> Result<String> {
        Ok(match self {
            Self::Text => report::terminal::render(result),
            Self::Json => serde_json::to_string_pretty(result)? + "\n",
        })
    }
}
