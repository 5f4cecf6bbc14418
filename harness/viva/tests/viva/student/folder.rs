//! `viva start`, and `viva check` in the folder that it makes.

use std::fs;

use predicates::str::contains;
use serde_json::Value;

use super::{guessers, printed, result, run};
use crate::support::{checkout, folder, installed, verdict};

fn started(assignment: &str) -> tempfile::TempDir {
    let place = tempfile::tempdir().unwrap();
    run(place.path(), &format!("start {assignment} .")).success();
    place
}

#[test]
fn a_buggy_guesser_gets_to_full_marks_by_the_commands_that_viva_prints() {
    if !installed("gcc") {
        return;
    }
    let home = tempfile::tempdir().unwrap();
    run(home.path(), "start guess").success().stdout(contains("cd guess\n  viva check"));
    let (work, [buggy, mended]) = (home.path().join("guess"), guessers());
    fs::write(work.join("guess.c"), buggy).unwrap();
    let failure = printed(&run(&work, "check").code(1));
    let replay = failure.lines().find_map(|line| line.strip_prefix("  Replay:   viva ")).unwrap();
    assert_eq!(replay, "check --case 100");
    assert!(printed(&run(&work, replay).success()).matches("Is it 99?").count() > 3);

    fs::write(work.join("guess.c"), mended).unwrap();
    fs::create_dir(work.join("notes")).unwrap();
    let ending = "guess: 10 of 10 points\nGraded: guess.c\n\
                  This was only a check: it did not hand anything in.\n";
    for (from, line) in [("notes", "check"), ("", "check guess.c"), ("", "check guess")] {
        assert!(printed(&run(&work.join(from), line).success()).ends_with(ending), "{line}");
    }
}

#[test]
fn starting_again_overwrites_nothing() {
    let work = started("guess");
    fs::write(work.path().join("guess.py"), "mine").unwrap();
    fs::remove_file(work.path().join("guess.c")).unwrap();
    let again = run(work.path(), "start guess .").success();
    again.stdout(contains("kept   ./guess.py")).stdout(contains("new    ./guess.c"));
    assert_eq!(fs::read_to_string(work.path().join("guess.py")).unwrap(), "mine");
    run(work.path(), "start magic .").code(2).stderr(contains("your folder for guess"));
    assert!(!work.path().join("magic.c").exists());
}

#[test]
fn an_unchanged_starter_is_never_graded_in_place_of_the_students_file() {
    if !installed("gcc") || !installed("python3") {
        return;
    }
    // Each of these does worse than a starter would.
    for (name, text, builds) in [
        ("guess.c", "int main(void) { oops }", "failed"),
        ("guess.c", "int mian(void) { return 0; }", "failed"),
        ("mine.py", "print(1 / 0)", "passed"),
    ] {
        let class = tempfile::tempdir().unwrap();
        run(class.path(), "start guess class/sam").success();
        let work = class.path().join("class/sam");
        let starter = fs::read_to_string(work.join("guess.py")).unwrap();
        fs::write(work.join("guess.py"), starter.replace('\n', "\r\n")).unwrap();
        fs::write(work.join(name), text).unwrap();
        run(class.path(), "grade guess class --out out").success();
        let stored = fs::read(class.path().join("out/results/sam.json")).unwrap();
        for result in [result(&work, "check"), serde_json::from_slice::<Value>(&stored).unwrap()] {
            assert_eq!(result["files"][0]["path"], name, "{result:#}");
            assert_eq!(verdict(&result, "builds")["status"], builds);
        }
    }
}

#[test]
fn a_folder_with_no_work_in_it_says_so() {
    if installed("gcc") {
        let work = started("guess");
        run(work.path(), "check").stdout(contains("No starter file has been changed"));
        fs::write(work.path().join("guess.rb"), "puts 50").unwrap();
        assert_eq!(verdict(&result(work.path(), "check"), "builds")["cause"], "unsupported");
    }
}

#[test]
fn an_unchanged_starter_may_be_a_part_of_the_students_program() {
    if !installed("python3") {
        return;
    }
    let rubric = "format = 1\n[[check]]\nid = 'it'\npoints = 1\nrule = ''\n\
                  case = [{ steps = [{ number = 7 }] }]";
    let place = folder(&[
        ("hw/assignment.toml", rubric),
        ("hw/starter/main.py", "import seven\nprint(seven.seven())"),
        ("hw/starter/seven.py", "def seven(): return 0"),
    ]);
    run(place.path(), "start hw").success().stdout(contains("cd hw-work"));
    let work = place.path().join("hw-work");
    fs::write(work.join("seven.py"), "def seven(): return 7").unwrap();
    assert_eq!(result(&work, "check")["score"], 1);
}

#[test]
fn the_files_from_start_do_not_lower_a_references_score() {
    let magic = started("magic");
    fs::copy(checkout("reference/src/bin/magic.rs"), magic.path().join("magic.rs")).unwrap();
    assert_eq!(result(magic.path(), "check")["score"], 10);

    let sheet = started("big-o");
    fs::copy(checkout("reference/big-o/answers.md"), sheet.path().join("mine.txt")).unwrap();
    let result = result(&checkout(""), &format!("check big-o {}", sheet.path().display()));
    assert_eq!(result["files"].as_array().unwrap().len(), 1);
    assert_eq!(verdict(&result, "c-bound")["status"], "passed");
}

#[test]
fn watch_checks_again_after_a_save_in_place_or_by_rename() {
    if !installed("gcc") {
        return;
    }
    let (work, [buggy, mended]) = (started("guess"), guessers());
    let file = work.path().join("guess.c");
    fs::write(&file, &buggy).unwrap();
    let mut watch = std::process::Command::new(env!("CARGO_BIN_EXE_viva"));
    watch.args(["check", "--watch"]).current_dir(work.path());
    let mut terminal = rexpect::session::spawn_command(watch, Some(120_000)).unwrap();
    let mut sees = |score: &str| {
        assert!(terminal.exp_string("again when you save").unwrap().contains(score));
    };
    sees("9 of 10");
    fs::write(work.path().join(".guess.c.tmp"), mended).unwrap();
    fs::rename(work.path().join(".guess.c.tmp"), &file).unwrap();
    sees("10 of 10");
    fs::write(&file, buggy).unwrap();
    sees("9 of 10");
}
