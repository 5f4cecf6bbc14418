//! Checks a submission again whenever it is saved.
//!
//! It reads the files a few times a second. Unlike the kernel's notifications, that also works for
//! editors that save by renaming, for Windows drives in WSL and for network folders. It also
//! ignores swap files and build products.

use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use viva_engine::intake;
use viva_model::progress::{Cancelled, Observer};
use viva_model::submission::Submission;

use super::{console, errors};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Cancels a check once a newer version of the submission has been saved.
#[derive(Default)]
struct NewerSave(AtomicBool);

impl Observer for NewerSave {
    fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// It continues after an error, because the next save may fix it. It ends with Ctrl-C, or when
/// its output can no longer be written.
pub fn on_each_save(
    path: &Path,
    check: impl Fn(&Submission, &dyn Observer) -> Result<ExitCode>,
) -> Result<ExitCode> {
    let mut submission = intake::read(path)?;
    loop {
        let (newer_save, digest) = (NewerSave::default(), submission.digest());
        let next = std::thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                let next = next_version(path, &digest);
                newer_save.0.store(true, Relaxed);
                next
            });
            if console::clear_screen() {
                outln!("Checking...");
            }
            let error = check(&submission, &newer_save).err();
            if !error.as_ref().is_some_and(|error| error.is::<Cancelled>()) {
                error.iter().for_each(errors::print_failure);
                outln!("\nI will check again when you save. Ctrl-C ends this.");
            }
            watcher.join().expect("reading a submission does not panic")
        });
        match next {
            Some(next) => submission = next,
            None => return Ok(ExitCode::SUCCESS),
        }
    }
}

/// Waits until the files have changed and are then the same twice in a row, because a save may
/// take several steps. `None` if nobody can see the output any more.
fn next_version(path: &Path, old: &str) -> Option<Submission> {
    let mut last_seen = None;
    while !console::has_failed() {
        std::thread::sleep(POLL_INTERVAL);
        let now = intake::read(path).ok();
        let digest = now.as_ref().map(Submission::digest);
        if now.is_some() && digest == last_seen && digest.as_deref() != Some(old) {
            return now;
        }
        last_seen = digest;
    }
    None
}
