//! `viva term`: grades every assignment of a term, and writes its gradebook.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use viva_app::describe_changes;
use viva_app::term::{self, GradedAssignment, GradedTerm, Searches, TermFolder, TermRequest};
use viva_course::term::Outcome;
use viva_report::figures::counted;
use viva_report::term::{GRADEBOOK, STUDENTS};

use super::repair_options::RepairOptions;
use super::run_options::RunOptions;
use super::session::with_session;
use super::{ERROR, console, summary};

/// Grade every assignment of a term, and write one gradebook and a page for each student
///
/// Run it again at any time: it grades only what is missing or has changed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  viva term term.toml --out graded")]
pub struct Term {
    /// The term file: the roster, the policy and the assignments
    #[arg(value_name = "TERM_FILE")]
    file: PathBuf,
    /// The folder for the gradebook, with an output folder for each assignment
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    repair: RepairOptions,
    #[command(flatten)]
    run_options: RunOptions,
}

impl Term {
    pub fn run(self) -> Result<ExitCode> {
        let machine = self.run_options.machine()?;
        let request = TermRequest {
            out: &self.out,
            machine: Some(&machine),
            searches: if self.repair.searches() { Searches::All } else { Searches::None },
            changed: None,
        };
        Ok(print(&with_session(|session| term::grade(session, &self.file, &request))?, &self.out))
    }
}

/// If this is a term's folder, computes its grades again without running a program.
pub fn rescore(out: &Path) -> Result<Option<GradedTerm>> {
    let Some(file) = TermFolder::term_file(out)? else { return Ok(None) };
    let request = TermRequest { out, machine: None, searches: Searches::None, changed: None };
    with_session(|session| term::grade(session, &file, &request)).map(Some)
}

pub fn print(GradedTerm { term, grades, assignments }: &GradedTerm, out: &Path) -> ExitCode {
    let mut lines = Vec::new();
    for (index, (planned, GradedAssignment { counts, notices, changes })) in
        term.assignments.iter().zip(assignments).enumerate()
    {
        let count = |test: fn(Outcome) -> bool| {
            grades.students.values().filter(|it| test(it.cells[index].outcome)).count()
        };
        let (scored, pending) =
            (count(|it| matches!(it, Outcome::Scored(_))), count(|it| it == Outcome::Pending));
        let folder = out.join(&planned.name);
        lines.push(format!(
            "{}: {} with a grade, {} missing.",
            planned.name,
            scored,
            count(|it| it == Outcome::Missing)
        ));
        if pending > 0 {
            lines.push(format!(
                "  Pending: {}. Run `viva review {} --web`.",
                counted(pending, "student"),
                shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default()
            ));
        }
        let changes = (!changes.is_empty()).then(|| describe_changes(changes));
        let details = summary::notice_lines(notices).into_iter().chain(changes);
        lines.extend(details.map(|text| format!("  {}", text.replace('\n', "\n  "))));
        lines.extend(summary::ungraded_lines(counts));
    }
    lines.extend(summary::notice_lines(&grades.notices));
    lines.push(format!("\nGradebook: {}", out.join(GRADEBOOK).display()));
    lines.push(format!("A page for each student: {}", out.join(STUDENTS).display()));
    console::print_lines(&lines);
    if assignments.iter().all(|it| it.counts.ungraded.is_empty()) {
        ExitCode::SUCCESS
    } else {
        ExitCode::from(ERROR)
    }
}
