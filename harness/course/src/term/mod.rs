//! A term: several assignments with one roster and one policy.
//!
//! `file` reads the term file. `ledger` goes through the assignments in the order of their
//! deadlines, and keeps count of the free late days. `totals` adds up one student's term.

mod file;
mod ledger;
mod totals;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use jiff::Timestamp;
pub use ledger::{Cell, Ledger, Outcome, TermGrades, TermStudent};
pub use totals::{CategoryTotal, Totals};
use viva_assignment::Assignment;

use crate::file::FromTerm;
use crate::{Clock, Course, Roster, StudentRef};

#[derive(Debug)]
pub struct Term {
    pub path: PathBuf,
    pub title: Option<String>,
    pub clock: Clock,
    pub roster: Option<Roster>,
    /// The term file and the tables that it names.
    pub files: Vec<PathBuf>,
    /// In the order of their deadlines. Those without one come last.
    pub assignments: Vec<TermAssignment>,
    /// If the file has no categories, there is one without a name or a weight.
    pub categories: Vec<Category>,
    free_late_days: u32,
    /// These three are by the student's id.
    extra_late_days: HashMap<String, u32>,
    added: HashMap<String, Timestamp>,
    dropped: HashMap<String, Timestamp>,
}

#[derive(Debug)]
pub struct TermAssignment {
    pub name: String,
    /// A bundled assignment's name, or the path of a folder.
    pub source: String,
    /// `None` if students hand in through a host, or on paper.
    pub class: Option<PathBuf>,
    pub deadline: Option<Timestamp>,
    /// When a host begins to show it, and when it stops taking work.
    pub opens: Option<Timestamp>,
    pub closes: Option<Timestamp>,
    /// The size of the largest group that students may form on a host.
    pub max_group: usize,
    /// An index into [`Term::categories`].
    pub category: usize,
    /// The most free late days that can be spent on it.
    max_free_days: Option<u32>,
    /// The keys of its course file.
    keys: toml::Table,
}

#[derive(Clone, Debug)]
pub struct Category {
    pub name: String,
    pub weight: Option<f64>,
    pub drop_lowest: usize,
}

impl Term {
    pub fn assignment(&self, name: &str) -> Option<&TermAssignment> {
        self.assignments.iter().find(|it| it.name == name)
    }

    /// The free late days that this student has for the whole term.
    pub fn free_days_of(&self, id: &str) -> u32 {
        self.free_late_days + self.extra_late_days.get(id).copied().unwrap_or(0)
    }

    pub fn has_free_days(&self) -> bool {
        self.free_late_days > 0 || !self.extra_late_days.is_empty()
    }

    pub fn dropped_on(&self, id: &str) -> Option<Timestamp> {
        self.dropped.get(id).copied()
    }

    /// The id of the student that a person means.
    pub fn student_id(&self, who: &StudentRef) -> Result<String> {
        let Some(roster) = &self.roster else { return Ok(who.keys[0].clone()) };
        let unknown = || format!("{}: `{}` is not on the roster", who.place, who.keys[0]);
        Ok(roster.students[roster.find(who)?.with_context(unknown)?].id.clone())
    }
}

/// The course of one assignment of a term.
pub struct TermCourse {
    keys: toml::Table,
    pub from_term: FromTerm,
}

impl TermCourse {
    pub fn read(&self, term: &Term, assignment: &Assignment) -> Result<Course> {
        let name = self.from_term.name.as_deref().unwrap_or_default();
        Course::from_keys(self.all_keys(PathBuf::new())?, &term.path, assignment)
            .with_context(|| format!("{}, for [assignment.{name}]", term.path.display()))
    }

    /// The text of a course file. `folder` leads from that file's folder to the term file's.
    pub fn text(&self, folder: PathBuf) -> Result<String> {
        let header = "# `viva term` writes this file anew each time. Edit the term file instead.";
        Ok(format!("{header}\n{}", toml::to_string(&self.all_keys(folder)?)?))
    }

    fn all_keys(&self, folder: PathBuf) -> Result<toml::Table> {
        let mut keys = self.keys.clone();
        let from_term = FromTerm { folder, ..self.from_term.clone() };
        keys.insert("from_term".into(), toml::Value::try_from(from_term)?);
        keys.insert("format".into(), 1.into());
        Ok(keys)
    }
}
