//! Gradescope's `results.json`.
//!
//! It insists on a total, and hides that from students while any test is hidden. So a pending
//! check has no score, and brings a test that only staff see until the grades are published.

use serde_json::{Value, json};
use viva_model::dialogue::text::visible;
use viva_model::result::{CheckResult, Status, SubmissionResult};

use super::{explanation, name};
use crate::terminal;

pub fn render(result: &SubmissionResult) -> Value {
    let mut tests: Vec<_> = result.checks.iter().map(test).collect();
    let mut lines = vec![terminal::total(result)];
    if result.score.is_none() {
        lines.push("This is not a final grade: the course's staff settle what is pending.".into());
        tests.push(for_staff(result));
    }
    lines.extend(result.notes.iter().cloned());
    json!({
        "score": result.points_so_far(),
        "output": visible(&lines.join("\n")),
        // The default for `output` would take a student's text for HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    })
}

fn test(check: &CheckResult) -> Value {
    let mut test = json!({ "name": name(check), "output": explanation(check) });
    if let Some(score) = check.score {
        let failed = matches!(check.verdict.status, Status::Failed | Status::Blocked);
        test["status"] = json!(if failed { "failed" } else { "passed" });
        test["score"] = json!(score);
        test["max_score"] = json!(check.max_score);
    }
    test
}

fn for_staff(result: &SubmissionResult) -> Value {
    let remedy = match result.has(Status::Error) {
        true => "Mend what the checks above name, and run the autograder again.",
        false => "Mark them by hand, or with `viva review` on the exported submissions.",
    };
    let pending = result.points_pending();
    json!({
        "name": "Pending points",
        "output": format!("The autograder's score leaves out {pending} pending. {remedy}"),
        "visibility": "after_published",
    })
}
