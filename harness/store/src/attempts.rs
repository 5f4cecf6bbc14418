//! What students handed in, and the results of checking it. Attempts are only ever added.

use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{Params, Row, params};

use crate::{Store, time};

#[derive(Clone, Debug)]
pub struct Attempt {
    /// The number on its receipt.
    pub number: i64,
    pub assignment: String,
    pub student: String,
    pub arrived: Timestamp,
    /// A digest of the names and contents of its files.
    pub digest: String,
    /// The names of its files, for people to read.
    pub files: String,
    pub progress: Progress,
    /// Its points as the student may see them, such as "8 of 10".
    pub summary: String,
}

pub struct NewAttempt<'a> {
    pub assignment: &'a str,
    pub student: &'a str,
    pub arrived: Timestamp,
    pub digest: &'a str,
    pub files: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Waiting,
    /// viva or the machine failed. It is tried again when the host starts.
    Error,
    /// It has its verdicts, and waits for the search for a repair.
    Unsearched,
    Done,
}

impl Progress {
    fn name(self) -> &'static str {
        match self {
            Progress::Waiting => "waiting",
            Progress::Error => "error",
            Progress::Unsearched => "unsearched",
            Progress::Done => "done",
        }
    }
}

impl Attempt {
    pub const FOLDER: &str = "hand-ins";

    /// The folder with an assignment's zips, within a term's folder.
    pub fn folder(term_folder: &Path, assignment: &str) -> PathBuf {
        term_folder.join(Attempt::FOLDER).join(assignment)
    }

    pub fn zip_name(digest: &str) -> String {
        format!("{digest}.zip")
    }

    pub fn zip(&self, term_folder: &Path) -> PathBuf {
        Attempt::folder(term_folder, &self.assignment).join(Attempt::zip_name(&self.digest))
    }

    fn of(row: &Row) -> rusqlite::Result<Attempt> {
        let progress: String = row.get("progress")?;
        let known = [Progress::Error, Progress::Unsearched, Progress::Done];
        Ok(Attempt {
            number: row.get("number")?,
            assignment: row.get("assignment")?,
            student: row.get("student")?,
            arrived: time(row, "arrived")?,
            digest: row.get("digest")?,
            files: row.get("files")?,
            progress: known
                .into_iter()
                .find(|it| it.name() == progress)
                .unwrap_or(Progress::Waiting),
            summary: row.get("summary")?,
        })
    }
}

impl Store {
    /// Its zip must be on disk already.
    pub fn add_attempt(&self, new: &NewAttempt) -> Result<Attempt> {
        let sql = "INSERT INTO attempts (assignment, student, arrived, digest, files) VALUES (?, ?, ?, ?, ?) RETURNING *";
        let values = params![
            new.assignment,
            new.student,
            new.arrived.as_millisecond(),
            new.digest,
            new.files
        ];
        Ok(self.rows(sql, values, Attempt::of)?.remove(0))
    }

    pub fn attempt(&self, number: i64) -> Result<Option<Attempt>> {
        Ok(self.attempts_where("number = ?", [number])?.pop())
    }

    /// This and the following lists have the oldest attempt first.
    pub fn attempts_at(&self, assignment: &str) -> Result<Vec<Attempt>> {
        self.attempts_where("assignment = ?", [assignment])
    }

    pub fn attempts_by(&self, assignment: &str, students: &[String]) -> Result<Vec<Attempt>> {
        let mut all = Vec::new();
        for student in students {
            all.extend(
                self.attempts_where("assignment = ? AND student = ?", [assignment, student])?,
            );
        }
        all.sort_by_key(|it| (it.arrived, it.number));
        Ok(all)
    }

    pub fn unfinished_attempts(&self) -> Result<Vec<Attempt>> {
        self.attempts_where("progress != 'done'", [])
    }

    fn attempts_where(&self, condition: &str, values: impl Params) -> Result<Vec<Attempt>> {
        self.rows(
            &format!("SELECT * FROM attempts WHERE {condition} ORDER BY arrived, number"),
            values,
            Attempt::of,
        )
    }

    /// The result and the findings are JSON.
    pub fn set_result(
        &self,
        number: i64,
        progress: Progress,
        summary: &str,
        [result, findings]: [&str; 2],
    ) -> Result<()> {
        self.with(|connection| {
            let both = connection.transaction()?;
            both.execute(
                "INSERT OR REPLACE INTO results VALUES (?, ?, ?)",
                params![number, result, findings],
            )?;
            let sql = "UPDATE attempts SET progress = ?, summary = ? WHERE number = ?";
            both.execute(sql, params![progress.name(), summary, number])?;
            both.commit()
        })
    }

    /// Makes these attempts wait to be checked again. They keep their results until then.
    pub fn check_again(&self, numbers: &[i64]) -> Result<()> {
        self.with(|connection| {
            let all = connection.transaction()?;
            for number in numbers {
                all.execute("UPDATE attempts SET progress = 'waiting' WHERE number = ?", [number])?;
            }
            all.commit()
        })
    }

    pub fn result(&self, number: i64) -> Result<Option<String>> {
        Ok(self
            .rows("SELECT result FROM results WHERE attempt = ?", [number], |row| row.get(0))?
            .pop())
    }

    /// The findings on the latest checked attempt of a student that has these files.
    pub fn findings(
        &self,
        assignment: &str,
        student: &str,
        digest: &str,
    ) -> Result<Option<String>> {
        let sql = "SELECT findings FROM results JOIN attempts ON number = attempt \
                   WHERE digest = ? AND assignment = ? AND student = ? ORDER BY number DESC LIMIT 1";
        Ok(self.rows(sql, [digest, assignment, student], |row| row.get(0))?.pop())
    }
}
