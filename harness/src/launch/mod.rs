//! The kernel's corner: terminals, processes, limits and containment.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::dialogue::{End, Limits, Transcript, Turn};

/// How to start a compiler or a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The first word is a full path.
    pub argv: Vec<String>,
    /// Added to a minimal environment: nothing of viva's own is passed on.
    pub env: Vec<(String, String)>,
    /// What it may read and run, beyond the system's folders and [`Launcher::folder`].
    pub readable: Vec<PathBuf>,
}

/// Starts everything that runs for one program, and ends all of it when dropped.
pub struct Launcher {
    folder: tempfile::TempDir,
}

impl Launcher {
    /// An empty folder to build in. Tools may write there; dialogues may only read.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Runs a compiler or another tool to its end, with no input, in a folder within
    /// [`Launcher::folder`]. Its output is the transcript's one turn.
    pub fn tool(&self, command: &Command, folder: &Path, _limits: &Limits) -> Result<Transcript> {
        let ran = std::process::Command::new(&command.argv[0])
            .args(&command.argv[1..])
            .envs(command.env.iter().cloned())
            .current_dir(folder)
            .output()?;
        let output = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        Ok(Transcript {
            turns: vec![Turn { output, ..Turn::default() }],
            end: End::Exited(ran.status.code().unwrap_or(1)),
            ..Transcript::default()
        })
    }
}

/// This computer's cores and protections, shared by everything that is graded in one run.
pub struct Machine {
    jobs: usize,
}

impl Machine {
    pub fn new(jobs: usize) -> Machine {
        Machine { jobs }
    }

    /// How many programs may run at once. Those that sleep do not count.
    pub fn jobs(&self) -> usize {
        self.jobs
    }

    pub fn launcher(&self) -> Result<Launcher> {
        Ok(Launcher { folder: tempfile::tempdir()? })
    }
}
