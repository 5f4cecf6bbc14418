//! `viva completions` and `viva man`: the commands, described for a shell and for `man`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::CommandFactory;

use super::Cli;

/// Print the script that lets a shell complete viva's commands when you press Tab
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva completions bash > viva.bash")]
pub struct Completions {
    /// The shell that you use
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<ExitCode> {
        // The library would panic if it wrote to a closed pipe itself.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "viva", &mut script);
        out!("{}", String::from_utf8_lossy(&script));
        Ok(ExitCode::SUCCESS)
    }
}

/// Write the man pages: viva.1, and one for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva man ~/.local/share/man/man1")]
pub struct Man {
    /// The folder for the pages
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Man {
    pub fn run(self) -> Result<ExitCode> {
        let folder = self.folder.display();
        std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &self.folder))
            .with_context(|| format!("cannot write in {folder}"))?;
        outln!("Read them with `man {}`.", self.folder.join("viva.1").display());
        Ok(ExitCode::SUCCESS)
    }
}
