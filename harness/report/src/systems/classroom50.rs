//! Classroom 50's `result.json`.
//!
//! Its scores are whole numbers, so they count hundredths of a point, and nothing is rounded.
//! A pending check is left out of both the score and the maximum.

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde_json::{Value, json};
use viva_model::result::{CheckResult, Points, Status, SubmissionResult};

use super::{explanation, name};

/// The fields that say whose work this is, and the runner's variable for each.
const IDENTITY: [(&str, &str); 8] = [
    ("classroom", "CLASSROOM"),
    ("assignment", "ASSIGNMENT"),
    ("assignment_type", "ASSIGNMENT_TYPE"),
    ("owner", "OWNER"),
    ("submission", "SUBMISSION_TAG"),
    ("commit", "COMMIT_URL"),
    ("release", "RELEASE_URL"),
    ("review", "REVIEW_URL"),
];
/// The runner overwrites these fields, so their variables are optional.
const SET_BY_RUNNER: [&str; 2] = ["assignment_type", "owner"];

pub fn render(result: &SubmissionResult, now: Timestamp) -> Result<Value> {
    let mut file = json!({
        "schema": "classroom50/result/v1",
        "datetime": now.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "score": result.points_so_far().hundredths(),
        "max-score": (result.max_score - result.points_pending()).hundredths(),
        "tests": result.checks.iter().map(test).collect::<Vec<_>>(),
    });
    for (field, variable) in IDENTITY {
        let value = std::env::var(variable).ok().filter(|value| !value.is_empty());
        if value.is_some() || !SET_BY_RUNNER.contains(&field) {
            file[field] = json!(value.with_context(|| format!(
                "the variable {variable} is not set. Classroom 50's runner sets it; \
                 anywhere else, use --format json"
            ))?);
        }
    }
    Ok(file)
}

fn test(check: &CheckResult) -> Value {
    let status = check.verdict.status;
    json!({
        "test-name": name(check),
        "passed": matches!(status, Status::Passed | Status::Waived),
        "score": check.score.map_or(0, Points::hundredths),
        "max-score": check.score.map_or(0, |_| check.max_score.hundredths()),
        "status": status,
        "output": explanation(check),
    })
}
