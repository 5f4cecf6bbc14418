//! The commands. Each file holds one command's arguments and what it prints.

mod autograder;
mod check;
mod cluster;
mod doctor;
mod export;
mod format;
mod grade;
mod merge;
mod new;
mod publish;
mod record;
mod rescore;
mod review;
mod running;
mod saving;
mod serve;
mod summary;
mod tournament;
mod unattended;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::dialogue::text::visible;

/// The exit status when a check failed.
const FAILED: u8 = 1;
/// The exit status when viva could not do its job. clap uses it for a wrong call too.
const TROUBLE: u8 = 2;

/// An autograder that talks to a student's program in a real terminal and tries every case
#[derive(Parser)]
#[command(name = "viva", version, after_help = "Example:\n  viva check guess Guess.java")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Grade(grade::Grade),
    Review(review::Review),
    Rescore(rescore::Rescore),
    Export(export::Export),
    Merge(merge::Merge),
    Autograder(autograder::Autograder),
    #[command(hide = true)]
    Unattended(unattended::Unattended),
    New(new::New),
    Record(record::Record),
    Verify(verify::Verify),
    Doctor(doctor::Doctor),
    Serve(serve::Serve),
    Tournament(tournament::Tournament),
}

pub fn main() -> ExitCode {
    let ran = match Cli::parse().command {
        Command::Check(command) => command.run(),
        Command::Grade(command) => command.run(),
        Command::Review(command) => command.run(),
        Command::Rescore(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Autograder(command) => command.run(),
        Command::Unattended(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Record(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Doctor(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Tournament(command) => command.run(),
    };
    ran.unwrap_or_else(|error| {
        eprintln!("error: {}", visible(&format!("{error:#}")));
        ExitCode::from(TROUBLE)
    })
}
