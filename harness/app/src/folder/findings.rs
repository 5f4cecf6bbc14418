//! Each submission's findings, and the file in `results/` that is derived from them.
//!
//! Grades are computed only from the findings. Their file has two lines: a header with a checksum,
//! and the findings. The checksum reveals damage and edits. It is no defence against forgery.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use viva_assignment::Rubric;
use viva_course::class::Entry;
use viva_model::result::{Audience, Findings, SubmissionResult};
use viva_report::Destination;
use viva_report::figures::counted;

use super::{FORMAT, OutputFolder, RESULTS, digest, is_from_later_viva, parse, to_json};
use crate::session::fixable;

const FINDINGS: &str = ".viva/findings";
/// The maximum number of ids that a warning lists.
const MAX_LISTED: usize = 10;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// A digest of the entry's id and the second line.
    checksum: String,
}

/// Findings with the bytes of their file. They are always parsed from those bytes, so that a new
/// result cannot differ from one that is derived later, not even in the last digit of a number.
pub struct StoredFindings {
    pub findings: Findings,
    bytes: Vec<u8>,
}

impl StoredFindings {
    pub fn new(id: &str, findings: &Findings) -> Result<StoredFindings> {
        let body = serde_json::to_string(findings)? + "\n";
        let header = Header { format: FORMAT, checksum: digest([id.as_bytes(), body.as_bytes()]) };
        StoredFindings::parse(id, format!("{}\n{body}", serde_json::to_string(&header)?).into())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn parse(id: &str, bytes: Vec<u8>) -> Result<StoredFindings> {
        let (header, body) = str::from_utf8(&bytes)?.split_once('\n').context("it is cut short")?;
        let header: Header = parse(header.as_bytes())?;
        let is_intact = header.checksum == digest([id.as_bytes(), body.as_bytes()]);
        ensure!(is_intact, "it does not match its checksum");
        Ok(StoredFindings { findings: serde_json::from_str(body)?, bytes })
    }
}

/// How a file in `results/` compares with the result that the findings give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResultState {
    Current,
    /// It is what the findings gave with the previous rubric.
    OutOfDate,
    Missing,
    /// It was edited or damaged.
    Changed,
}

impl OutputFolder<'_> {
    /// `None` if the file does not exist.
    pub fn findings(&self, id: &str) -> Result<Option<StoredFindings>> {
        let name = findings_file(id);
        let damaged = || format!("cannot read {}", self.join(&name).display());
        let parse = |bytes| StoredFindings::parse(id, bytes).with_context(damaged);
        self.read(&name)?.map(parse).transpose()
    }

    /// The findings of an entry that the manifest says was graded.
    pub fn required_findings(&self, id: &str) -> Result<StoredFindings> {
        let missing = || format!("{} is missing", self.join(&findings_file(id)).display());
        self.findings(id).and_then(|found| found.with_context(missing)).map_err(|error| {
            let remedy =
                format!("run `viva grade` again. It grades `{id}` again, and keeps the marks");
            if is_from_later_viva(&error) { error } else { fixable(error, remedy) }
        })
    }

    /// Stores findings, and returns the student's view of them, which it stores too.
    pub fn store(
        &self,
        id: &str,
        stored: &StoredFindings,
        rubric: &Rubric,
    ) -> Result<SubmissionResult> {
        let result = rubric.result(&stored.findings, Audience::Student);
        self.write_result(id, &result)?;
        self.write(&findings_file(id), &stored.bytes)?;
        Ok(result)
    }

    pub fn write_result(&self, id: &str, result: &SubmissionResult) -> Result<()> {
        self.write_json(&result_file(id), result)
    }

    /// `current` is what the findings give today, and `previous` is the rubric of the last run.
    pub fn result_state(
        &self,
        id: &str,
        findings: &Findings,
        current: &SubmissionResult,
        previous: Option<&Rubric>,
    ) -> ResultState {
        let Ok(Some(bytes)) = self.read(&result_file(id)) else { return ResultState::Missing };
        let gave_it =
            |rubric: &Rubric| bytes == to_json(&rubric.result(findings, Audience::Student));
        if bytes == to_json(current) {
            ResultState::Current
        } else if previous.is_none_or(gave_it) {
            ResultState::OutOfDate
        } else {
            ResultState::Changed
        }
    }

    /// Says that these entries' files in `results/` were not as viva left them.
    pub fn warn_about_results(&self, ids: &[&str]) {
        let names: Vec<_> = ids.iter().take(MAX_LISTED).map(|id| result_file(id)).collect();
        if !ids.is_empty() {
            self.session.warn(format!(
                "viva replaced {} that had been changed, damaged or removed: {}. Editing a result \
                 changes no grade. To change a grade, use `viva review --set`.",
                counted(ids.len(), "result"),
                names.join(", ")
            ));
        }
    }

    pub(super) fn keep_only_results_of(&self, entries: &[Entry]) -> Result<()> {
        let names = |ending| entries.iter().map(|it| format!("{}.{ending}", it.id)).collect();
        self.keep_only(RESULTS, names("json"))?;
        self.keep_only(FINDINGS, names("jsonl"))
    }
}

pub(super) fn result_file(id: &str) -> String {
    format!("{RESULTS}/{id}.json")
}

fn findings_file(id: &str) -> String {
    format!("{FINDINGS}/{id}.jsonl")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_and_every_changed_byte_is_noticed() {
        let findings = Findings {
            format: FORMAT,
            assignment: "sample".into(),
            submission: "a".into(),
            judged_by: "b".into(),
            programs: vec![Default::default()],
            main_files: Vec::new(),
            notes: vec!["two\nlines".into()],
        };
        let stored = StoredFindings::new("sam", &findings).unwrap();
        assert_eq!(stored.findings, findings);
        assert!(StoredFindings::parse("kim", stored.bytes.clone()).is_err());
        for at in 0..stored.bytes.len() {
            let mut changed = stored.bytes.clone();
            changed[at] ^= 1;
            assert!(StoredFindings::parse("sam", changed).is_err(), "byte {at}");
            assert!(StoredFindings::parse("sam", stored.bytes[..at].into()).is_err(), "cut {at}");
        }
    }
}
