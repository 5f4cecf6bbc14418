//! viva, an autograder that talks to a student's program in a real terminal.
//!
//! This crate is the command line. `docs/architecture.md` is the map of the other crates.

// All printing goes through `cli::console`.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod catalog;
mod cli;

fn main() -> std::process::ExitCode {
    // viva starts copies of itself to supervise programs and to read documents.
    viva_sandbox::run_if_helper_process()
        .or_else(viva_documents::run_if_helper_process)
        .unwrap_or_else(cli::main)
}
