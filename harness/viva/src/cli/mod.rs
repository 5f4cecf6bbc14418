//! The commands. Each command has a file with its arguments and what it prints. The work on
//! submissions and classes is done by `viva_app`.

// First, because the other modules use its macros.
#[macro_use]
mod console;

mod autograder;
mod check;
mod cluster;
mod doctor;
mod errors;
mod export;
mod format;
mod grade;
mod host;
mod host_log;
mod invite;
mod keyboard;
mod kit;
mod merge;
mod new;
mod output_options;
mod play;
mod record;
mod repair_options;
mod rescore;
mod review;
mod run_options;
mod sample;
mod saving;
mod serve;
mod session;
mod shell;
mod start;
mod submission_args;
mod submit;
mod summary;
mod term;
#[cfg(test)]
mod tests;
mod tournament;
mod unattended;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The exit status when a check failed.
const FAILED: u8 = 1;
/// The exit status when viva could not do its job. clap uses it for a wrong command line too.
const ERROR: u8 = 2;

/// An autograder that talks to a student's program in a real terminal and tries every case
#[derive(Parser)]
#[command(name = "viva", bin_name = "viva", version)]
#[command(after_help = "Examples:\n  viva start guess\n  viva check guess Guess.java")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Start(start::Start),
    Check(check::Check),
    Play(play::Play),
    Submit(submit::Submit),
    Grade(grade::Grade),
    Review(review::Review),
    Rescore(rescore::Rescore),
    Export(export::Export),
    Merge(merge::Merge),
    Term(term::Term),
    Host(host::Host),
    Invite(invite::Invite),
    Backup(invite::Backup),
    Autograder(autograder::Autograder),
    #[command(hide = true)]
    Unattended(unattended::Unattended),
    New(new::New),
    Record(record::Record),
    Verify(verify::Verify),
    Kit(kit::Kit),
    Doctor(doctor::Doctor),
    Serve(serve::Serve),
    Tournament(tournament::Tournament),
    Completions(shell::Completions),
    Man(shell::Man),
}

pub fn main() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(error) => return errors::print_usage_error(&error),
    };
    let ran = match command {
        Command::Start(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Grade(command) => command.run(),
        Command::Review(command) => command.run(),
        Command::Rescore(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Submit(command) => command.run(),
        Command::Term(command) => command.run(),
        Command::Host(command) => command.run(),
        Command::Invite(command) => command.run(),
        Command::Backup(command) => command.run(),
        Command::Autograder(command) => command.run(),
        Command::Unattended(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Record(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Kit(command) => command.run(),
        Command::Doctor(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Tournament(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    };
    ran.and_then(|status| console::finish().map(|()| status)).unwrap_or_else(|error| {
        errors::print_failure(&error);
        ExitCode::from(ERROR)
    })
}
