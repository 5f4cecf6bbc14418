//! Helpers for the tests of the sandbox: an assignment that passes any program that prints
//! `REACHED`, and functions that run it.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{folder, verdict, viva};

/// An assignment with one check, `reaches`, whose case takes these steps.
pub fn assignment(limits: &str, steps: &str) -> TempDir {
    let rubric = format!(
        "format = 1\n[limits]\n{limits}\n\
         [[check]]\nid = 'reaches'\npoints = 1\nrule = 'Print REACHED.'\n\
         [[check.case]]\nsteps = [{steps} {{ text = 'REACHED' }}]\n"
    );
    folder(&[("assignment.toml", rubric.as_str()), ("handout.md", "Print REACHED.")])
}

/// The result of `viva check`, with `VIVA_PRETEND` set.
pub fn check_pretending(
    pretend: &str,
    assignment: &Path,
    submission: &Path,
    flags: &[&str],
) -> Value {
    let mut check = viva();
    check.env("VIVA_PRETEND", pretend).args(["check", "--format", "json"]).args(flags);
    let output = check.arg(assignment).arg(submission).output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("no result: {}", String::from_utf8_lossy(&output.stderr)))
}

/// The status of `reaches`, or its cause if it has one.
pub fn outcome(result: &Value) -> &str {
    let reaches = verdict(result, "reaches");
    reaches["cause"].as_str().or(reaches["status"].as_str()).unwrap()
}

/// Whether the tool that a program needs is installed.
pub fn can_run(program: &Path) -> bool {
    match program.extension().and_then(|extension| extension.to_str()) {
        Some("c") => crate::support::installed("gcc"),
        Some("py") => crate::support::installed("python3"),
        Some("java") => crate::support::installed("javac"),
        Some("js") => crate::support::installed("node"),
        _ => true,
    }
}
