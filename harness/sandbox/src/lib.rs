//! The kernel's corner: terminals, processes, limits and containment.
//!
//! A [`Machine`] makes one [`Launcher`] for each program. The launcher's other half, the
//! warden, is a small process that starts and contains every compiler and dialogue, and
//! outlives viva just long enough to end them. A [`Runner`] holds the dialogues.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod child;
mod conversation;
mod launcher;
mod machine;
mod meter;
mod nobody;
mod os;
mod probe;
mod prompts;
mod quiet;
mod runner;
mod scratch;
mod slots;
mod terminal;
mod warden;
mod warm;
mod watch;
mod wire;

use std::path::PathBuf;
use std::process::ExitCode;

pub use launcher::Launcher;
pub use machine::{Machine, Options};
pub use nobody::become_nobody;
pub use probe::Protection;
pub use runner::Runner;
use serde::{Deserialize, Serialize};
pub use warm::{ProgramFacts, Runtime};

/// How to start a compiler or a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The first word is a full path, or is looked up in the system's folders.
    pub argv: Vec<String>,
    /// Added to a minimal environment: nothing of viva's own is passed on.
    pub env: Vec<(String, String)>,
    /// What it may read and run, beyond the system's folders and [`Launcher::folder`].
    pub readable: Vec<PathBuf>,
}

/// If viva started this process as one of its own helpers, does that helper's job.
pub fn helper() -> Option<ExitCode> {
    let mut args = std::env::args_os();
    match args.next()?.to_str()? {
        warden::NAME => Some(warden::main(args.collect())),
        _ if args.next()? == probe::FLAG => Some(probe::main(args.collect())),
        _ => None,
    }
}

/// Whether `VIVA_PRETEND` asks viva to act as on a lesser kernel, so that the fallbacks can
/// be tested anywhere.
fn pretending(what: &str) -> bool {
    std::env::var("VIVA_PRETEND").is_ok_and(|list| list.split(',').any(|item| item == what))
}
