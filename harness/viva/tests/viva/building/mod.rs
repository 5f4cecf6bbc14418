//! Tiny programs, built by the real compilers. Each sound one works out and prints `sum=42`,
//! which is no guessing game, so its grading is over after a dialogue or two.

mod crashes;
mod errors;
mod ordinary;
mod teacher;

use std::fmt::Debug;

use serde_json::Value;

use crate::support::{check, folder, verdict};

fn grade<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Value {
    check("guess", folder(files).path())
}

#[track_caller]
fn assert_ran(result: &Value) {
    assert_eq!(verdict(result, "builds")["status"], "passed", "{result:#}");
    assert!(result["checks"].to_string().contains("sum=42"), "{result:#}");
}

#[track_caller]
fn assert_runs<T: AsRef<[u8]>>(files: &[(&str, T)]) {
    assert_ran(&grade(files));
}

/// No point is lost: the total waits for a person.
#[track_caller]
fn assert_review<T: AsRef<[u8]> + Debug>(files: &[(&str, T)], cause: &str) {
    let result = grade(files);
    let builds = verdict(&result, "builds");
    assert_eq!(
        (&builds["status"], &builds["cause"]),
        (&"review".into(), &cause.into()),
        "{result:#}"
    );
    assert!(result["score"].is_null() && !result.to_string().contains("\"failed\""), "{files:?}");
}

/// The first check that failed is for this cause, at this line, and shows no path of viva's.
#[track_caller]
fn assert_fails_at(result: &Value, cause: &str, file: &str, line: usize) -> Value {
    let mut checks = result["checks"].as_array().unwrap().iter();
    let failed = checks.find(|check| check["status"] == "failed").unwrap_or(&Value::Null);
    assert_eq!(failed["cause"], cause, "{result:#}");
    let place = &failed["place"];
    assert_eq!((&place["file"], &place["line"]), (&file.into(), &line.into()), "{result:#}");
    let text = failed.to_string();
    assert!(
        !text.contains("/tmp/") && !text.contains("/src/") && !text.contains("[viva"),
        "{text}"
    );
    failed.clone()
}
