//! `viva review`: marks from a person, from a spreadsheet or from another marker's folder.

mod prompts;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use viva_app::Published;
use viva_app::mark::{self, ImportedFile, MarkerView, Override, Selection};
use viva_app::term::TermFolder;
use viva_report::figures::counted;
use viva_web::{Address, Listener, review};

use super::session::with_session;
use super::{console, summary};
use crate::catalog::CATALOG;

/// Give the marks that need a person, with the evidence beside each question
#[derive(clap::Args)]
#[command(after_help = "Examples:
  viva review graded --web
  viva review graded
  viva review graded --check a-why --section B
  viva review graded --from paper-marks.csv
  viva review graded --student ssample --set finds=6 --reason \"Appeal upheld\"")]
pub struct Review {
    /// The folder that `viva grade` had as --out
    #[arg(value_name = "DIR")]
    out: PathBuf,
    /// Only this check
    #[arg(long, value_name = "ID", conflicts_with = "set")]
    check: Option<String>,
    /// Only this section of the roster
    #[arg(long, value_name = "NAME", conflicts_with = "set")]
    section: Option<String>,
    /// Only this student, by id, login, address or name
    #[arg(long, value_name = "WHO")]
    student: Option<String>,
    /// Override one check of one student's work
    #[arg(long, value_name = "CHECK=POINTS", requires_all = ["student", "reason"])]
    set: Option<String>,
    /// Why the check is overridden. The student sees this
    #[arg(long, value_name = "TEXT", requires = "set")]
    reason: Option<String>,
    /// Add the marks in a spreadsheet, in another marker's output folder, or in a file of its marks/
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["check", "section", "student"])]
    from: Vec<PathBuf>,
    /// Mark in a browser: serve the marking pages on this computer, and print their address
    #[arg(long, conflicts_with_all = ["check", "section", "student", "from"])]
    web: bool,
    /// The port for --web [default: a free one]
    #[arg(long, value_name = "PORT", requires = "web")]
    port: Option<u16>,
    /// The marker's name [default: your login]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Review {
    pub fn run(self) -> Result<ExitCode> {
        if TermFolder::term_file(&self.out)?.is_some() {
            bail!(
                "{0} is a whole term: name one assignment's folder, as in {0}/hw1",
                self.out.display()
            );
        }
        let published = match &self.set {
            Some(set) => self.set_mark(set)?,
            None if self.web => self.serve()?,
            None if self.from.is_empty() => self.ask_questions()?,
            None => self.import()?,
        };
        summary::print_changes(&published, &self.out);
        Ok(ExitCode::SUCCESS)
    }

    fn set_mark(&self, set: &str) -> Result<Published> {
        let (check, points) = set.rsplit_once('=').context("write --set like finds=6")?;
        let change = Override {
            student: self.student.as_deref().expect("--set requires --student"),
            check: check.trim(),
            points,
            reason: self.reason.as_deref().expect("--set requires --reason"),
            marker: &self.marker(),
        };
        with_session(|session| mark::set(session, &self.out, &change))
    }

    fn import(&self) -> Result<Published> {
        let (files, published) =
            with_session(|session| mark::import(session, &self.out, &self.from, &self.marker()))?;
        for ImportedFile { path, found, new, ignored_columns } in &files {
            let path = path.display();
            let ignored = |heading| {
                format!("{path}: the column `{heading}` was ignored, because it names no check.")
            };
            let mut lines: Vec<_> = ignored_columns.iter().map(ignored).collect();
            lines.push(format!("{path}: {}, {new} new.", counted(*found, "mark")));
            console::print_lines(&lines);
        }
        Ok(published)
    }

    fn ask_questions(&self) -> Result<Published> {
        let view = with_session(|session| MarkerView::open(session, &self.out))?;
        let questions = view.questions(&Selection {
            check: self.check.as_deref(),
            section: self.section.as_deref(),
            student: self.student.as_deref(),
        })?;
        // A marker who hears an appeal wants to see the repair, although no check waits.
        if let Some(student) = self.student.as_deref().filter(|_| questions.is_empty()) {
            out!("{}", prompts::repair(view.grade_of(student)?));
        }
        prompts::ask_all(questions, &view.records, &self.marker(), &|question, answer| {
            with_session(|session| view.answer(session, &self.out, question, answer))
        })?;
        with_session(|session| mark::publish(session, &self.out))
    }

    fn serve(&self) -> Result<Published> {
        with_session(|session| mark::prepare(session, &self.out))?;
        let pages = review::Review::open(&self.out, &CATALOG, self.marker())?;
        let listener =
            Listener::bind(&Address::Tcp(([127, 0, 0, 1], self.port.unwrap_or(0)).into()))?;
        outln!("{}", pages.address(&listener));
        console::tell(
            "Open that address in a browser. Whoever has it can mark. Each mark is saved at once, and Ctrl-C stops the pages.",
        );
        let publish = || with_session(|session| mark::publish(session, &self.out));
        pages.serve(listener, &|| {
            if let Err(error) = publish() {
                console::warn(&format!(
                    "the marks are saved, but the report is not up to date: {error:#}"
                ));
            }
        });
        publish()
    }

    fn marker(&self) -> String {
        self.by.clone().filter(|name| !name.trim().is_empty()).unwrap_or_else(login)
    }
}

/// The name of whoever runs viva.
pub fn login() -> String {
    let name = ["USER", "LOGNAME"].iter().find_map(|name| std::env::var(name).ok());
    name.filter(|name| !name.trim().is_empty()).unwrap_or("staff".into())
}
