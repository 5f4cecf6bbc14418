//! The flags that several commands have for an output folder.

use viva_model::result::Audience;

#[derive(clap::Args)]
pub struct ReportOptions {
    /// Show the evidence of hidden checks and cases in the class report, until it is next written
    #[arg(long)]
    reveal: bool,
}

impl ReportOptions {
    pub fn audience(&self) -> Audience {
        if self.reveal { Audience::Staff } else { Audience::Student }
    }
}

#[derive(clap::Args)]
pub struct OutputOptions {
    /// The folder for the class's results and reports
    #[arg(long, value_name = "DIR")]
    pub out: std::path::PathBuf,
    #[command(flatten)]
    pub report: ReportOptions,
    /// Confirm that --out is this assignment's folder, if viva takes it for that of another one
    #[arg(long)]
    pub same_assignment: bool,
}
