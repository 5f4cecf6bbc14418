//! Does something again whenever a submission is saved.
//!
//! It reads the files a few times a second. Unlike the kernel's notices, that also works for
//! editors that save by rename, for Windows' drives in WSL and for network folders, and it pays
//! no heed to swap files and build products.

use std::io::IsTerminal;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use viva_engine::intake;
use viva_model::submission::Submission;

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// Ends only with Ctrl-C, since the next save may mend whatever `work` fails at.
pub fn on_each_save<T>(path: &Path, work: impl Fn(&Submission) -> Result<T>) -> Result<T> {
    let mut submission = intake::read(path)?;
    loop {
        if std::io::stdout().is_terminal() {
            println!("{CLEAR_SCREEN}Checking...");
        }
        if let Err(error) = work(&submission) {
            super::complaint::failure(&error);
        }
        println!("\nI will check again when you save. Ctrl-C ends this.");
        submission = next_version(path, &submission.digest());
    }
}

/// Waits for files that differ and look the same twice, since a save may take several steps.
fn next_version(path: &Path, old: &str) -> Submission {
    let mut last_seen = None;
    loop {
        std::thread::sleep(BETWEEN_LOOKS);
        let now = intake::read(path).ok();
        let digest = now.as_ref().map(Submission::digest);
        match now {
            Some(now) if digest == last_seen && digest.as_deref() != Some(old) => return now,
            _ => last_seen = digest,
        }
    }
}
