//! Runs untrusted programs: terminals, processes, limits and the sandbox.
//!
//! A [`Machine`] creates one [`Launcher`] for each program. Each launcher has a supervisor, a small
//! process that starts every compiler and dialogue of that program in the sandbox, and ends them
//! even if viva is killed. A [`Runner`] runs the dialogues. `docs/running-programs.md` explains the
//! design.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod cgroups;
mod child;
mod driver;
mod host;
mod launcher;
mod layout;
mod machine;
mod message_pipes;
mod meter;
mod os;
mod piped;
mod probe;
mod prompts;
mod quiet_fallback;
mod runner;
mod scratch;
mod slots;
mod supervisor;
mod supervisor_process;
mod terminal;
mod unprivileged;
mod visibility;
mod warm;
mod watcher;

use std::path::PathBuf;
use std::process::ExitCode;

pub use host::{Host, HostJob, HostWork};
pub use launcher::Launcher;
pub use layout::{Code, ProgramFiles};
pub use machine::{Machine, Options};
pub use probe::Protection;
pub use runner::Runner;
use serde::{Deserialize, Serialize};
pub use unprivileged::drop_root_privileges;
pub use warm::{ProgramFacts, Runtime};

/// How to start a compiler or a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The first word is a full path, or is looked up in the system's folders.
    pub argv: Vec<String>,
    /// Variables that are added to a minimal environment. None of viva's own are passed on.
    pub env: Vec<(String, String)>,
    /// What it may read and run, in addition to the system's folders and [`Launcher::folder`].
    pub readable: Vec<PathBuf>,
    /// It may use `/tmp`, its own entries in `/proc`, `chmod`, or signals between its processes. A
    /// broker then makes those work, and every call with a path takes a little longer.
    pub needs_broker: bool,
}

/// If viva started this process as a supervisor or as the sandbox probe, runs that code and returns
/// its exit status.
pub fn run_if_helper_process() -> Option<ExitCode> {
    let mut args = std::env::args_os();
    match args.next()?.to_str()? {
        supervisor::NAME => Some(supervisor::main(args.collect())),
        _ if args.next()? == probe::FLAG => Some(probe::main(args.collect())),
        _ => None,
    }
}

/// Whether `VIVA_PRETEND` tells viva to act as if the kernel lacked a feature. This lets the
/// fallbacks be tested on any machine.
fn pretending(what: &str) -> bool {
    std::env::var("VIVA_PRETEND").is_ok_and(|list| list.split(',').any(|item| item == what))
}
