//! `viva submit`: hands work in to a host from a terminal.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use viva_app::check::Conclusion;
use viva_course::TextFile;
use viva_engine::intake;
use viva_model::dialogue::text::visible;
use viva_report::terminal;
use viva_web::client::{Client, Receipt, Refused};

use super::format::Format;
use super::{check, console};

/// Hand work in to your course's host, and show the result of its checks
#[derive(clap::Args)]
#[command(after_help = "Examples:
  viva submit --link-file my-link.txt hw1 Guess.java
  viva submit --link-file my-link.txt hw1 my-folder

Other users of a computer can see a command line, so on a shared one keep your link in a file.")]
pub struct Submit {
    /// Your personal link
    #[arg(long, required_unless_present = "link_file")]
    link: Option<String>,
    /// A file that contains your personal link
    #[arg(long, value_name = "FILE", conflicts_with = "link")]
    link_file: Option<PathBuf>,
    /// The assignment's name on the host, such as hw1
    assignment: String,
    /// A source file, a folder or an archive
    submission: PathBuf,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Hand in late work without asking. Without a terminal, viva only warns
    #[arg(long)]
    yes: bool,
}

impl Submit {
    pub fn run(self) -> Result<ExitCode> {
        let file = self.link_file.as_deref().or(self
            .link
            .as_deref()
            .map(Path::new)
            .filter(|it| it.is_file()));
        let client = match file {
            Some(file) => Client::new(&TextFile::read(file)?.text)
                .with_context(|| file.display().to_string())?,
            None => Client::new(self.link.as_deref().unwrap_or_default())?,
        };
        let zip = viva_host::pack(&intake::read(&self.submission)?)?;
        let name = self.assignment.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let offered = client.ask_about(name)?;
        let Receipt { receipt, arrived_text } =
            self.hand_in(&client, &offered.name, &zip, offered.late_warning)?;
        let handed_in = format!("Handed in on {arrived_text}, with the receipt {receipt}.");
        console::tell(&handed_in);
        let status = ProgressBar::new_spinner();
        let result = client.result(receipt, &|text| status.set_message(visible(text)));
        status.finish_and_clear();
        let result = result.context(
            "your work is handed in, but its result could not be fetched. Open your link to see it",
        )?;
        match self.format {
            Format::Text => out!("{}", terminal::handed_in(&result)),
            format => out!("{}", format.render(&result, &self.submission)?),
        }
        Ok(check::exit_status(Conclusion::of(&result)))
    }

    /// The work may become late while it is being sent. The student is then told, and it is sent again.
    fn hand_in(
        &self,
        client: &Client,
        name: &str,
        zip: &[u8],
        warning: Option<String>,
    ) -> Result<Receipt> {
        if let Some(warning) = &warning {
            console::warn(warning);
            if !self.yes && std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
                console::tell("Hand it in? Type yes or no.");
                let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
                ensure!(answer.trim().to_lowercase().starts_with('y'), "nothing was handed in");
            }
        }
        client.hand_in(name, zip, warning.as_deref().unwrap_or_default()).or_else(|error| {
            match error.downcast_ref::<Refused>().and_then(|it| it.late_warning.clone()) {
                Some(new) if Some(&new) != warning.as_ref() => {
                    self.hand_in(client, name, zip, Some(new))
                }
                _ => Err(error),
            }
        })
    }
}
