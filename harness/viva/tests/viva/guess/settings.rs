//! Tests of the settings: another range, and dialects that a person wrote down.

use std::fs::read_to_string;

use serde_json::{Value, json};

use crate::support::{check, checkout, folder, installed, verdict, viva};

const WRITTEN_DIALECT: &str = "lower = [\"south\"]\nhigher = [\"north\"]\nright = [\"home\"]\n";

/// Copies the bundled assignment, with one replacement in its rubric and more lines at its end.
fn assignment(change: (&str, &str), more: &str) -> tempfile::TempDir {
    let rubric = read_to_string(checkout("assignments/guess/assignment.toml")).unwrap();
    let handout = read_to_string(checkout("assignments/guess/handout.md")).unwrap();
    folder(&[
        ("assignment.toml", rubric.replace(change.0, change.1) + more),
        ("handout.md", handout),
    ])
}

fn check_fixture(assignment: &tempfile::TempDir, fixture: &str) -> Value {
    check(assignment.path().to_str().unwrap(), checkout("fixtures/guess").join(fixture))
}

#[test]
fn the_range_comes_from_the_rubric() {
    if !installed("gcc") {
        return;
    }
    let from_one = assignment(("low = 0", "low = 1"), "");
    assert_eq!(check_fixture(&from_one, "bugs/starts-at-1.c")["score"], 10);
    let wider = assignment(("high = 100\nmax_guesses = 8", "high = 300"), "");
    assert_eq!(check_fixture(&wider, "dialects/asks-for-the-range.c")["score"], 10);
}

#[test]
fn a_dialect_for_the_class_helps_the_programs_it_fits_and_harms_no_other() {
    if !installed("gcc") {
        return;
    }
    let with_dialect = assignment(("", ""), &format!("[guess.dialect]\n{WRITTEN_DIALECT}"));
    assert_eq!(check_fixture(&with_dialect, "doubtful/hidden-answers.c")["score"], 10);
    assert_eq!(check_fixture(&with_dialect, "dialects/arbitrary-menu.c")["score"], 10);
}

#[test]
fn a_dialect_for_one_student_resolves_a_contradiction() {
    if !installed("gcc") {
        return;
    }
    let source = read_to_string(checkout("fixtures/guess/doubtful/directions-swapped.c")).unwrap();
    let class = folder(&[
        ("as-it-behaves.c", &source),
        ("as-it-says.c", &source),
        ("no-dialect.c", &source),
    ]);
    let dialects = "[guess.students.as-it-behaves]\nlower = [\"h\"]\nhigher = [\"l\"]\nright = [\"c\"]\n\
                [guess.students.as-it-says]\nlower = [\"l\"]\nhigher = [\"h\"]\nright = [\"c\"]\n";
    let (with_dialect, out) = (assignment(("", ""), dialects), tempfile::tempdir().unwrap());
    viva()
        .arg("grade")
        .args([with_dialect.path(), class.path()])
        .arg("--out")
        .arg(out.path())
        .assert()
        .success();
    let scores = ["as-it-behaves", "as-it-says", "no-dialect"].map(|id| {
        let result = read_to_string(out.path().join(format!("results/{id}.json"))).unwrap();
        serde_json::from_str::<Value>(&result).unwrap()["score"].clone()
    });
    assert_eq!(scores, [json!(10), json!(4), json!(null)]);
}

#[test]
fn a_broken_dialect_file_is_named_and_costs_nothing() {
    if !installed("gcc") {
        return;
    }
    let source = read_to_string(checkout("fixtures/guess/dialects/arbitrary-menu.c")).unwrap();
    let submission = folder(&[
        ("guess.c", source.as_str()),
        ("viva-dialect.toml", "format = 1\n[dialect]\nlower = a\n"),
    ]);
    let result = check("guess", submission.path());
    assert_eq!(result["score"], 10);
    let notes = verdict(&result, "finds")["notes"].to_string();
    assert!(notes.contains("viva-dialect.toml") && notes.contains("line 3"), "{notes}");
}
