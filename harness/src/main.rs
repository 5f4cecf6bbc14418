//! viva, an autograder that talks to a student's program in a real terminal.
//!
//! Data flows one way, and each module imports only those listed before it:
//!
//! | module | job |
//! | --- | --- |
//! | `dialogue` | what a run of a program looks like to a player: turns, replies, an end |
//! | `result` | verdicts and points: the one value that every report renders |
//! | `launch` | the kernel's corner: terminals, processes, limits, containment |
//! | `submission` | a student's files, out of a file, folder or archive |
//! | `language` | languages as data, their toolchains and syntax trees |
//! | `build` | from a submission to a program that runs |
//! | `fish` | the game of Go Fish: rules, built-in players, wire protocol and server |
//! | `judge` | players that gather evidence, and checks that turn it into verdicts |
//! | `assignment` | the rubric: which judges, for how many points |
//! | `grading` | one submission, from files to result |
//! | `kit` | an assignment as students may hold it |
//! | `verify` | an assignment, tried on its reference and samples |
//! | `class` | a class's entries, the batch, and the output folder |
//! | `tournament` | a class's Go Fish clients against each other |
//! | `course` | policy: from results to grades |
//! | `report` | results and grades, for people and for other systems |
//! | `cli` | the commands |

mod assignment;
mod build;
mod class;
mod cli;
mod course;
mod dialogue;
mod fish;
mod grading;
mod judge;
mod kit;
mod language;
mod launch;
mod report;
mod result;
mod submission;
mod tournament;
mod verify;

fn main() -> std::process::ExitCode {
    launch::helper().or_else(judge::written::document::helper).unwrap_or_else(cli::main)
}
