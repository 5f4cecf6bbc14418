//! The commands. Each file holds one command's arguments and what it prints.

mod autograder;
mod check;
mod cluster;
mod complaint;
mod desk;
mod doctor;
mod export;
mod format;
mod grade;
mod keyboard;
mod kit;
mod merge;
mod new;
mod play;
mod publish;
mod record;
mod rescore;
mod review;
mod running;
mod saving;
mod serve;
mod shell;
mod start;
mod summary;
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
/// The exit status when viva could not do its job. clap uses it for a wrong call too.
const TROUBLE: u8 = 2;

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
    Kit(kit::Kit),
    Doctor(doctor::Doctor),
    Serve(serve::Serve),
    Tournament(tournament::Tournament),
    Completions(shell::Completions),
    Man(shell::Man),
}

pub fn main() -> ExitCode {
    complaint::keep_quiet_about_closed_pipes();
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(error) => return complaint::wrong_call(&error),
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
    ran.unwrap_or_else(|error| {
        complaint::failure(&error);
        ExitCode::from(TROUBLE)
    })
}
