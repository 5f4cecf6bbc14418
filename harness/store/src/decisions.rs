//! Groups, extensions, releases and regrade requests. Each change is recorded with who made it.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{Params, Row, params};

use crate::{Store, now, time};

/// Who did something, and a sentence on what it was.
#[derive(Clone, Debug)]
pub struct Event {
    pub time: Timestamp,
    pub person: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct RegradeRequest {
    pub number: i64,
    pub assignment: String,
    pub student: String,
    pub check: String,
    pub reason: String,
    pub asked: Timestamp,
    /// The answer and who gave it.
    pub answer: Option<(String, String)>,
}

impl Event {
    pub fn new(person: &str, text: String) -> Event {
        Event { time: Timestamp::now(), person: person.to_owned(), text }
    }
}

impl Store {
    /// Makes a change and records it, or does neither. Returns whether anything changed.
    fn decide(&self, event: &Event, sql: &str, values: impl Params) -> Result<bool> {
        self.with(|connection| {
            let both = connection.transaction()?;
            let has_changed = both.execute(sql, values)? > 0;
            if has_changed {
                both.execute(
                    ADD_EVENT,
                    params![event.time.as_millisecond(), event.person, event.text],
                )?;
            }
            both.commit().map(|()| has_changed)
        })
    }

    pub fn record(&self, event: &Event) -> Result<()> {
        self.change(ADD_EVENT, params![event.time.as_millisecond(), event.person, event.text])
            .map(drop)
    }

    /// The latest comes first.
    pub fn events(&self) -> Result<Vec<Event>> {
        self.rows("SELECT * FROM events ORDER BY number DESC", [], |row| {
            Ok(Event {
                time: time(row, "time")?,
                person: row.get("person")?,
                text: row.get("text")?,
            })
        })
    }

    /// The members of each group, by the code with which others join it.
    pub fn groups(&self, assignment: &str) -> Result<BTreeMap<String, Vec<String>>> {
        let sql = "SELECT code, student FROM group_members WHERE assignment = ? ORDER BY student";
        let mut groups = BTreeMap::<String, Vec<String>>::new();
        for (code, student) in self.rows(sql, [assignment], |row| Ok((row.get(0)?, row.get(1)?)))? {
            groups.entry(code).or_default().push(student);
        }
        Ok(groups)
    }

    /// `None` takes the student out of their group.
    pub fn set_group(
        &self,
        assignment: &str,
        student: &str,
        code: Option<&str>,
        event: &Event,
    ) -> Result<bool> {
        match code {
            Some(code) => self.decide(
                event,
                "INSERT OR REPLACE INTO group_members VALUES (?, ?, ?)",
                [assignment, student, code],
            ),
            None => self.decide(
                event,
                "DELETE FROM group_members WHERE assignment = ? AND student = ?",
                [assignment, student],
            ),
        }
    }

    pub fn extensions(&self, assignment: &str) -> Result<BTreeMap<String, Timestamp>> {
        let sql = "SELECT student, until FROM extensions WHERE assignment = ?";
        Ok(self
            .rows(sql, [assignment], |row| Ok((row.get(0)?, time(row, "until")?)))?
            .into_iter()
            .collect())
    }

    /// `None` takes the extension back.
    pub fn set_extension(
        &self,
        assignment: &str,
        student: &str,
        until: Option<Timestamp>,
        event: &Event,
    ) -> Result<bool> {
        match until.map(Timestamp::as_millisecond) {
            Some(until) => self.decide(
                event,
                "INSERT OR REPLACE INTO extensions VALUES (?, ?, ?)",
                params![assignment, student, until],
            ),
            None => self.decide(
                event,
                "DELETE FROM extensions WHERE assignment = ? AND student = ?",
                [assignment, student],
            ),
        }
    }

    pub fn is_released(&self, assignment: &str) -> Result<bool> {
        Ok(!self
            .rows("SELECT 1 FROM releases WHERE assignment = ?", [assignment], |_| Ok(()))?
            .is_empty())
    }

    pub fn set_released(&self, assignment: &str, is_released: bool, event: &Event) -> Result<bool> {
        let sql = match is_released {
            true => "INSERT OR IGNORE INTO releases VALUES (?)",
            false => "DELETE FROM releases WHERE assignment = ?",
        };
        self.decide(event, sql, [assignment])
    }

    /// The oldest comes first.
    pub fn regrade_requests(&self) -> Result<Vec<RegradeRequest>> {
        self.rows("SELECT * FROM regrade_requests ORDER BY number", [], request)
    }

    pub fn ask_for_regrade(
        &self,
        assignment: &str,
        student: &str,
        check: &str,
        reason: &str,
    ) -> Result<()> {
        let sql = "INSERT INTO regrade_requests (assignment, student, check_id, reason, asked) VALUES (?, ?, ?, ?, ?)";
        self.change(sql, params![assignment, student, check, reason, now()]).map(drop)
    }

    /// Returns false if somebody has answered it already.
    pub fn answer_regrade(&self, number: i64, answer: &str, event: &Event) -> Result<bool> {
        let sql = "UPDATE regrade_requests SET answer = ?, answered_by = ? WHERE number = ? AND answer IS NULL";
        self.decide(event, sql, params![answer, event.person, number])
    }
}

const ADD_EVENT: &str = "INSERT INTO events (time, person, text) VALUES (?, ?, ?)";

fn request(row: &Row) -> rusqlite::Result<RegradeRequest> {
    Ok(RegradeRequest {
        number: row.get("number")?,
        assignment: row.get("assignment")?,
        student: row.get("student")?,
        check: row.get("check_id")?,
        reason: row.get("reason")?,
        asked: time(row, "asked")?,
        answer: row.get::<_, Option<String>>("answer")?.zip(row.get("answered_by")?),
    })
}
