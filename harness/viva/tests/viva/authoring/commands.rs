//! `viva new`, `viva record` and `viva verify`.

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use predicates::str::contains;
use tempfile::TempDir;

use super::outcome;
use crate::support::{check, checkout, folder, installed, verdict, viva};

fn new() -> TempDir {
    let assignment = tempfile::tempdir().unwrap();
    viva().arg("new").arg(assignment.path()).assert().success();
    assignment
}

fn verify(assignment: &TempDir, flags: &[&str]) -> Assert {
    viva().arg("verify").arg(assignment.path()).args(flags).assert()
}

fn edit(file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{text}");
    fs::write(file, text.replace(old, new)).unwrap();
}

#[test]
fn a_new_assignment_verifies_and_is_never_overwritten() {
    if installed("python3") {
        let assignment = new();
        verify(&assignment, &[]).success().stdout(contains("2 as filed, 0 wrong"));
        viva().arg("new").arg(assignment.path()).assert().code(2).stderr(contains("not empty"));
    }
}

#[test]
fn the_shipped_schema_is_current() {
    let made = fs::read_to_string(new().path().join("assignment.schema.json")).unwrap();
    let shipped = checkout("docs/assignment.schema.json");
    if std::env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
        fs::write(&shipped, &made).unwrap();
    }
    assert!(fs::read_to_string(shipped).unwrap() == made, "run this test with INSTA_UPDATE=always");
}

#[test]
fn verify_reports_each_problem_in_an_assignment() {
    if !installed("python3") {
        return;
    }
    let literal = "{ number = 42 }";
    for (file, old, new, said) in [
        ("samples/verdicts.toml", "score = 1", "score = 2", "the score is 1, but 2 is filed"),
        ("samples/verdicts.toml", "wrong-number", "crash", "but \"failed: crash\" is filed"),
        ("samples/verdicts.toml", "checks =", "# checks =", "but is not filed"),
        (
            "samples/verdicts.toml",
            "\"adds-two.py\"",
            "\"../reference\"",
            "adds-two.py has no verdict",
        ),
        ("handout.md", "twice", "thrice", "does not contain the rule of `doubles`"),
        ("assignment.toml", "{ reference = \"number\" }", literal, "but a reference must pass"),
    ] {
        let assignment = self::new();
        edit(&assignment.path().join(file), old, new);
        verify(&assignment, &[]).code(1).stdout(contains(said));
    }
}

#[test]
fn verify_says_what_it_did_not_try() {
    if !installed("python3") {
        return;
    }
    let assignment = new();
    verify(&assignment, &["--only", "adds"]).success().stdout(contains("1 as filed"));
    verify(&assignment, &["--only", "zzz"]).code(2).stderr(contains("no sample's path contains"));
    let mut without_python = viva();
    without_python.env("PATH", "").arg("verify").arg(assignment.path());
    without_python.assert().code(2).stdout(contains("left out")).stdout(contains("python3"));
    fs::remove_dir_all(assignment.path().join("samples")).unwrap();
    verify(&assignment, &[]).success().stdout(contains("no sample fails `doubles`"));
}

#[test]
fn a_recording_is_reviewed_and_accepted_when_the_reference_changes() {
    if !installed("python3") {
        return;
    }
    let assignment = new();
    let path = |name: &str| assignment.path().join(name);
    let last = "\n# About loops\n[[check]]\nid = 'flat'\npoints = 0\nrule = ''\nsource.avoids = ['loop']\n";
    let rubric = fs::read_to_string(path("assignment.toml")).unwrap();
    fs::write(path("assignment.toml"), format!("{rubric}{last}")).unwrap();
    fs::remove_dir_all(path("samples")).unwrap();

    let mut record = std::process::Command::new(env!("CARGO_BIN_EXE_viva"));
    record.arg("record").arg(assignment.path()).arg("doubles");
    let mut terminal = rexpect::session::spawn_command(record, Some(60_000)).unwrap();
    terminal.exp_string("Number: ").unwrap();
    terminal.send_line("5").unwrap();
    terminal.exp_string("Twice that is 10").unwrap();
    terminal.exp_eof().unwrap();
    let case = "\n[[check.case]]\nsnapshot = \"doubles-1\"\nsteps = [\n  { type = \"5\" },\n]\n";
    assert_eq!(
        fs::read_to_string(path("assignment.toml")).unwrap(),
        format!("{rubric}{case}{last}")
    );
    verify(&assignment, &[]).success();

    edit(&path("reference/double.py"), "Twice that", "Double that");
    verify(&assignment, &[])
        .code(1)
        .stdout(contains("-Twice that is 10"))
        .stdout(contains("+Double"));
    assert!(path("snapshots/doubles-1.snap.new").exists());
    verify(&assignment, &["--accept"]).success();
    assert!(!path("snapshots/doubles-1.snap.new").exists());
    let snapshot = fs::read_to_string(path("snapshots/doubles-1.snap")).unwrap();
    assert_eq!(snapshot, "# viva snapshot, format 1\nNumber: 5\nDouble that is 10\n");
}

#[test]
fn a_recorded_magic_screen_fails_rows_that_break_one_number_earlier() {
    let magic = fs::read_to_string(checkout("reference/src/bin/magic.rs")).unwrap();
    let assignment = folder(&[("assignment.toml", "format = 1\n"), ("reference/magic.rs", &magic)]);
    let answers = "yes\nno\nyes\nyes\nno\nno\nyes\nno\n";
    viva().arg("record").arg(assignment.path()).write_stdin(answers).assert().success();
    let name = assignment.path().to_str().unwrap();
    assert_eq!(outcome(&check(name, assignment.path().join("reference")), "screen"), "passed");

    let narrow = folder(&[("magic.rs", magic.replace("= 80", "= 77"))]);
    let result = check(name, narrow.path());
    assert_eq!(outcome(&result, "screen"), "failed: wrong-screen");
    let screen = verdict(&result, "screen");
    assert!(screen["message"].as_str().unwrap().ends_with("at line 3."));
    let third = |side: &str| screen["exhibits"][0][side].as_str().unwrap().lines().nth(2).unwrap();
    assert_eq!(format!("{} 55", third("actual")), third("expected"));
}
