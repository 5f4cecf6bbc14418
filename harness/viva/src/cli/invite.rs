//! `viva invite` and `viva backup`: the commands that work on a host's folder while it runs.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use viva_app::term;
use viva_host::people::{self, Links};
use viva_report::figures::counted;
use viva_store::Role;

use super::{console, review};
use crate::catalog::CATALOG;

/// Print a new personal link to a host. Earlier links keep working until they are revoked
#[derive(clap::Args)]
#[command(after_help = "Examples:
  viva invite records ssample
  viva invite records tutor1 --role assistant
  viva invite records --all
  viva invite records ssample --revoke")]
pub struct Invite {
    /// The folder that `viva host` has as --out
    #[arg(value_name = "DIR")]
    out: PathBuf,
    /// A student's id, login, address or name. For staff, the name that their marks will carry
    #[arg(value_name = "STUDENT", required_unless_present = "all")]
    who: Option<String>,
    /// Make a link for staff
    #[arg(long, value_enum)]
    role: Option<RoleName>,
    /// Print a table with a new link for each student on the roster, for a mail merge
    #[arg(long, conflicts_with_all = ["who", "role", "revoke"])]
    all: bool,
    /// End all of this person's links and sessions instead
    #[arg(long, conflicts_with = "role")]
    revoke: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RoleName {
    Student,
    Assistant,
    Instructor,
}

impl Invite {
    pub fn run(self) -> Result<ExitCode> {
        let (term, store) = people::open(&self.out, &CATALOG)?;
        let links = Links { term: &term, store: &store, by: &review::login() };
        let role = match self.role {
            None | Some(RoleName::Student) => Role::Student,
            Some(RoleName::Assistant) => Role::Assistant,
            Some(RoleName::Instructor) => Role::Instructor,
        };
        match self.who {
            None => out!("{}", links.invite_all()?),
            Some(who) if self.revoke => {
                let (id, count) = links.revoke(&who)?;
                console::print_lines(&[format!("Revoked {} of {id}.", counted(count, "link"))]);
            }
            Some(who) => outln!("{}", links.invite(&who, role)?),
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Copy a host's or a term's folder as it is at one moment, while the host runs
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  viva backup records monday\n\nTo restore it, use the copy as --out."
)]
pub struct Backup {
    /// The folder that `viva host` or `viva term` has as --out
    #[arg(value_name = "DIR")]
    out: PathBuf,
    /// A new folder for the copy
    to: PathBuf,
}

impl Backup {
    pub fn run(self) -> Result<ExitCode> {
        let files = term::back_up(&self.out, &self.to)?;
        console::print_lines(&[format!(
            "Copied {} to {}.",
            counted(files, "file"),
            self.to.display()
        )]);
        Ok(ExitCode::SUCCESS)
    }
}
