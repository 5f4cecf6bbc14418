//! Prints the error for a wrong command line or a failed command, with something to try.

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::CommandFactory;
use viva_app::FixableError;

use super::{Cli, ERROR, console};

/// Prints clap's message, and then the command's examples. clap treats `--help` as an error too.
pub fn print_usage_error(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() {
        error.exit();
    }
    let _ = error.print();
    let (viva, name) = (Cli::command(), std::env::args_os().nth(1));
    if let Some(examples) = name.and_then(|name| viva.find_subcommand(name)?.get_after_help()) {
        console::tell(&format!("\n{examples}"));
    }
    ExitCode::from(ERROR)
}

pub fn print_failure(error: &anyhow::Error) {
    let message = format!("{error:#}");
    console::tell(&format!("error: {message}"));
    if let Some(FixableError { remedy, .. }) = error.downcast_ref() {
        return console::tell(&format!("help: {remedy}"));
    }
    let cause = error.chain().find_map(|cause| cause.downcast_ref::<std::io::Error>());
    let help = match cause.map(std::io::Error::kind) {
        Some(ErrorKind::NotFound) if message.contains("cannot read") => {
            "check the path's spelling: `ls` shows the names in this folder"
        }
        Some(ErrorKind::NotADirectory | ErrorKind::AlreadyExists) => {
            "a folder is needed, but that is a file: name another path"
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
    console::tell(&format!("help: {help}"));
}
