//! What viva says when a call is wrong or a command fails, with something to try.

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::CommandFactory;
use viva_model::dialogue::text::visible;

use super::{Cli, TROUBLE};

/// clap's own words, and then the command's examples. `--help` comes this way too.
pub fn wrong_call(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() {
        error.exit();
    }
    let _ = error.print();
    let (viva, name) = (Cli::command(), std::env::args_os().nth(1));
    if let Some(examples) = name.and_then(|name| viva.find_subcommand(name)?.get_after_help()) {
        eprintln!("\n{examples}");
    }
    ExitCode::from(TROUBLE)
}

pub fn failure(error: &anyhow::Error) {
    let message = visible(&format!("{error:#}"));
    eprintln!("error: {message}");
    let cause = error.chain().find_map(|cause| cause.downcast_ref::<std::io::Error>());
    let help = match cause.map(std::io::Error::kind) {
        Some(ErrorKind::NotFound) if message.contains("cannot read") => {
            "check the path's spelling: `ls` shows the names in this folder"
        }
        Some(ErrorKind::NotADirectory | ErrorKind::AlreadyExists) => {
            "a file stands where a folder is needed: name another path"
        }
        Some(ErrorKind::IsADirectory) => "that is a folder: name a file",
        Some(ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
            "use a folder of your own, or ask its owner for access"
        }
        Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
            "free some space, and run this again"
        }
        _ => return,
    };
    eprintln!("help: {help}");
}

/// `println!` panics when its reader has gone, as in `viva play | head`. Restoring SIGPIPE would
/// not do: a student's program closes pipes too.
pub fn keep_quiet_about_closed_pipes() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|text| text.contains("stdout: Broken pipe")) {
            usual(panic);
        }
    }));
}
