//! Gradescope's `results.json`.
//!
//! Gradescope requires a total, but hides it from students while any test is hidden. So if a check
//! is pending, it gets no score, and viva adds a test that only staff see until the grades are
//! published.

use serde_json::{Value, json};
use viva_model::dialogue::text::visible;
use viva_model::result::{CheckResult, Status, SubmissionResult};

use super::{explanation, name};
use crate::terminal;

pub fn render(result: &SubmissionResult) -> Value {
    let mut tests: Vec<_> = result.checks.iter().map(test).collect();
    let mut lines = vec![terminal::total(result)];
    if result.score.is_none() {
        lines.push("This is not a final grade: staff will decide the pending checks.".into());
        tests.push(for_staff(result));
    }
    lines.extend(result.notes.iter().cloned());
    json!({
        "score": result.points_so_far(),
        "output": visible(&lines.join("\n")),
        // By default, Gradescope would read a student's text in `output` as HTML.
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
        true => "Fix the errors in the checks above, and run the autograder again.",
        false => "Mark them by hand, or with `viva review` on the exported submissions.",
    };
    let pending = result.points_pending();
    json!({
        "name": "Pending points",
        "output": format!("The autograder's score leaves out the pending points ({pending}). {remedy}"),
        "visibility": "after_published",
    })
}
