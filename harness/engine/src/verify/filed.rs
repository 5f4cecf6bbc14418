//! Compares a sample's result with the verdicts that are filed for it in `verdicts.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use viva_model::result::{Points, Status, SubmissionResult, Verdict};

use super::repairs::ExpectedRepair;

pub const VERDICTS_FILE: &str = "verdicts.toml";

/// What a sample must get. Checks that are not listed must pass.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    /// Whether the sample is a reference, which must earn full marks.
    pub reference: bool,
    /// Absent when the total is pending.
    score: Option<Points>,
    checks: BTreeMap<String, ExpectedVerdict>,
    failed_secrets: BTreeMap<String, Vec<i64>>,
    /// Without it, viva does not search for one.
    pub(super) repair: Option<ExpectedRepair>,
}

/// The expected verdict on one check, written as `STATUS` or `STATUS: CAUSE`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct ExpectedVerdict {
    status: Status,
    cause: Option<String>,
}

impl TryFrom<String> for ExpectedVerdict {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (status, cause) = match text.split_once(':') {
            Some((status, cause)) => (status, Some(cause.trim().to_owned())),
            None => (text.as_str(), None),
        };
        let status = serde_json::from_value(status.trim().to_lowercase().into());
        Ok(ExpectedVerdict { status: status.map_err(|error| error.to_string())?, cause })
    }
}

impl ExpectedVerdict {
    fn is_met_by(&self, verdict: &Verdict) -> bool {
        self.status == verdict.status
            && (self.cause.is_none()
                || [&verdict.cause, &verdict.blocked_by].contains(&&self.cause))
    }
}

fn quoted(status: Status, cause: &Option<String>) -> String {
    match cause {
        Some(cause) => format!("\"{}: {cause}\"", status.name()),
        None => format!("\"{}\"", status.name()),
    }
}

impl Expectation {
    pub fn reference() -> Expectation {
        Expectation { reference: true, ..Expectation::default() }
    }

    pub fn fails(&self, id: &str) -> bool {
        self.checks.get(id).is_some_and(|expected| expected.status == Status::Failed)
    }

    /// Describes each difference between the result and this expectation. `always_reviewed` lists
    /// the checks that a person always marks.
    pub fn differences(
        &self,
        result: &SubmissionResult,
        always_reviewed: &[String],
    ) -> Vec<String> {
        let mut lines = Vec::new();
        for verdict in result.checks.iter().map(|check| &check.verdict) {
            lines.extend(self.difference(verdict, always_reviewed.contains(&verdict.id)));
        }
        let listed = self.checks.keys().chain(self.failed_secrets.keys());
        let unknown = listed.filter(|id| result.check(id).is_none());
        lines.extend(unknown.map(|id| format!("`{id}` is filed, but there is no such check")));
        if self.score != result.score && !(self.reference && self.score.is_none()) {
            let got = result.score.map_or("pending".to_owned(), |score| score.to_string());
            let filed = self.score.map_or("none".to_owned(), |score| score.to_string());
            lines.push(format!("the score is {got}, but {filed} is filed"));
        }
        lines
    }

    fn difference(&self, verdict: &Verdict, always_reviewed: bool) -> Option<String> {
        let Verdict { id, status, cause, message, failed_secrets, .. } = verdict;
        let got = quoted(*status, cause);
        let is_acceptable =
            *status == Status::Passed || always_reviewed && *status == Status::Review;
        match (self.checks.get(id), self.failed_secrets.get(id)) {
            _ if self.reference && !is_acceptable => {
                Some(format!("`{id}` is {got}, but a reference must pass: {message}"))
            }
            (None, _) if !is_acceptable => {
                Some(format!("`{id}` is {got}, but is not filed: {message}"))
            }
            (Some(filed), _) if !filed.is_met_by(verdict) => {
                let filed = quoted(filed.status, &filed.cause);
                Some(format!("`{id}` is {got}, but {filed} is filed: {message}"))
            }
            (_, Some(filed)) if filed != failed_secrets => {
                Some(format!("`{id}` missed {failed_secrets:?}, but {filed:?} is filed"))
            }
            _ => None,
        }
    }
}
