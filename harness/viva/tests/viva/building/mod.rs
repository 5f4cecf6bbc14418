//! Tests that build tiny programs with the real compilers. Each correct program prints `sum=42`.

mod correct;
mod crashes;
mod drivers;
mod errors;
mod go;
mod own_tools;
mod teacher;

use std::fmt::Debug;

use serde_json::Value;

use crate::support::{check, folder, verdict};

const RUBRIC: &str = r#"format = 1
title = "Sum"

[[check]]
id = "prints"
points = 1
rule = "Print sum=42."

[[check.case]]
steps = [{ text = "sum=42" }]
"#;

/// Writes the assignment to the subfolder `sum`, with this `[build]` table and these other files.
fn assignment(build: &str, files: &[(&str, &str)]) -> tempfile::TempDir {
    let rubric = format!("{RUBRIC}\n[build]\n{build}");
    let files = [files, &[("assignment.toml", &rubric)]].concat();
    let paths: Vec<_> = files.iter().map(|(path, _)| format!("sum/{path}")).collect();
    folder(&paths.iter().zip(files).map(|(path, (_, text))| (&**path, text)).collect::<Vec<_>>())
}

fn grade_with<T: AsRef<[u8]>>(
    build: &str,
    teachers_files: &[(&str, &str)],
    students_files: &[(&str, T)],
) -> Value {
    let assignment = assignment(build, teachers_files);
    check(assignment.path().join("sum").to_str().unwrap(), folder(students_files).path())
}

fn grade<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Value {
    grade_with("", &[], files)
}

#[track_caller]
fn assert_ran(result: &Value) {
    assert_eq!(verdict(result, "builds")["status"], "passed", "{result:#}");
    assert_eq!(verdict(result, "prints")["status"], "passed", "{result:#}");
}

#[track_caller]
fn assert_runs<T: AsRef<[u8]>>(files: &[(&str, T)]) {
    assert_ran(&grade(files));
}

/// Asserts that no check failed, and that the total is pending until a person decides.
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

/// Asserts that the first failed check has this cause and line, and shows none of viva's paths.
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
