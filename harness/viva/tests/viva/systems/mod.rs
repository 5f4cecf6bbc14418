//! Results in other systems' formats, and the autograders that those systems run.

mod autograders;
mod formats;
mod uploads;

use serde_json::Value;

/// What Classroom 50's runner tells an autograder.
const RUNNER: [(&str, &str); 8] = [
    ("CLASSROOM", "sample-course"),
    ("ASSIGNMENT", "sample-lab"),
    ("ASSIGNMENT_TYPE", "individual"),
    ("OWNER", "ssample"),
    ("SUBMISSION_TAG", "submit/2000-01-31T23-59-00Z-0000000"),
    ("COMMIT_URL", "https://example.com/commit"),
    ("RELEASE_URL", "https://example.com/release"),
    ("REVIEW_URL", "https://example.com/review"),
];

fn tests(file: &Value) -> &[Value] {
    file["tests"].as_array().unwrap()
}

/// Gradescope shows students no total while a test is kept from them.
fn hides_total(results: &Value) -> bool {
    tests(results).iter().any(|test| test["visibility"] == "after_published")
}
