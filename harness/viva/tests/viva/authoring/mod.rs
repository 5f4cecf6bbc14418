//! Assignments as a teacher writes them, from the manual alone.

mod answers;
mod cases;
mod commands;
mod data_files;
mod drafted_class;
mod drafts;
mod files;
mod functions;
mod generated;
mod holes;
mod judges;
mod memory;
mod mistakes;
mod style;
mod suites;
mod warm_reference;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{check, checkout, folder, verdict};

/// The block of TOML in a page of the manual that holds these words.
fn from_the_manual(page: &str, words: &str) -> String {
    let page = std::fs::read_to_string(checkout("docs").join(page)).unwrap();
    let mut blocks = page.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.find(|block| block.contains(words)).unwrap().to_owned()
}

/// A rubric whose first check, `it`, is worth 4 and goes on with this text.
fn rubric(rest: &str) -> String {
    format!("format = 1\n[[check]]\nid = 'it'\npoints = 4\nrule = 'Do it.'\n{rest}\n")
}

/// An assignment whose check `it` has this one case.
fn with_case(case: &str) -> TempDir {
    folder(&[("assignment.toml", rubric(&format!("[[check.case]]\n{case}")))])
}

/// The result for a program in Python.
fn grade(assignment: &TempDir, program: &str) -> Value {
    let work = folder(&[("work.py", program)]);
    check(assignment.path().to_str().unwrap(), work.path().join("work.py"))
}

/// `STATUS` or `STATUS: CAUSE`.
fn outcome(result: &Value, id: &str) -> String {
    let verdict = verdict(result, id);
    let words = [&verdict["status"], &verdict["cause"]];
    words.iter().filter_map(|word| word.as_str()).collect::<Vec<_>>().join(": ")
}

/// Asserts the outcome of the check `it` for each program.
fn assert_outcomes(assignment: &TempDir, programs: &[(&str, &str)]) {
    for (program, expected) in programs {
        let result = grade(assignment, program);
        assert_eq!(outcome(&result, "it"), *expected, "{program}\n{result:#}");
    }
}
