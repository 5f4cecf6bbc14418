//! The forms in which `viva check` prints a result.

use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;
use viva_model::result::SubmissionResult;
use viva_report::systems::{asciicast, classroom50, github, gradescope, junit};
use viva_report::terminal;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
    Github,
    Gradescope,
    Classroom50,
    Asciicast,
}

impl Format {
    /// `submission` is the file or folder that was graded.
    pub fn render(self, result: &SubmissionResult, submission: &Path) -> Result<String> {
        Ok(match self {
            Self::Text => terminal::render(result),
            Self::Json => serde_json::to_string_pretty(result)? + "\n",
            Self::Junit => junit::render(result),
            Self::Github => github::render(result, submission),
            Self::Gradescope => format!("{:#}\n", gradescope::render(result)),
            Self::Classroom50 => format!("{:#}\n", classroom50::render(result, Timestamp::now())?),
            Self::Asciicast => asciicast::render(result),
        })
    }
}
