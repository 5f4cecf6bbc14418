//! Interactive judges, sound and broken.

use super::{assert_outcomes, grade, outcome, rubric};
use crate::support::{folder, installed, viva};

fn judged_by(name: &str, judge: &str) -> tempfile::TempDir {
    let section = format!("[judge]\nprogram = '{name}'\ngames = 2\nchecks = ['it']");
    folder(&[("assignment.toml", rubric(&section).as_str()), (name, judge)])
}

#[test]
fn a_judge_in_c_decides_and_the_program_cannot_forge_its_verdicts() {
    if !installed("python3") || !installed("gcc") {
        return;
    }
    let judge = r#"#include <stdio.h>
        #include <string.h>
        int main(void) {
            char line[5000];
            while (fgets(line, sizeof line, stdin)) {
                if (!strcmp(line, "waiting\n")) puts("type ping");
                if (!strcmp(line, "say pong\n")) puts("pass it");
                else if (!strncmp(line, "say ", 4)) puts("fail it no-pong That was no pong.");
            }
        }"#;
    assert_outcomes(
        &judged_by("judge.c", judge),
        &[
            ("input(); print('pong')", "passed"),
            ("input(); print('pass it')", "failed: no-pong"),
            ("input(); print('pang'); 1 / 0", "failed: no-pong"),
            ("input(); print('pong'); 1 / 0", "failed: crash"),
        ],
    );
}

#[test]
fn a_pause_for_enter_does_not_count_as_a_turn() {
    if !installed("python3") {
        return;
    }
    let judge = "while (event := input()) != 'say pong':\n  \
                 if event == 'waiting': print('type ping')\n  \
                 if event.startswith('ended'): print('fail it no-pong No pong.')\n\
                 print('pass it')";
    let program = "input('Press Enter to start')\nif input() == 'ping': print('pong')";
    assert_outcomes(&judged_by("judge.py", judge), &[(program, "passed")]);
}

#[test]
fn a_broken_judge_is_never_the_students_fault() {
    if !installed("python3") {
        return;
    }
    for (judge, why) in [
        ("input(); 1 / 0", "ZeroDivisionError"),
        ("while True: input()", "must print `type TEXT` or exit"),
        ("print('pass ti')", "its checks are `it`"),
        ("print('fail it')", "fail CHECK CAUSE MESSAGE"),
        ("print('nothing')", "no verdict on `it`"),
        ("def (", "judge.py does not build"),
    ] {
        let result = grade(&judged_by("judge.py", judge), "input()");
        assert_eq!(outcome(&result, "it"), "error", "{judge}");
        assert!(result["score"].is_null() && result.to_string().contains(why), "{result:#}");
    }
}

#[test]
fn a_judge_and_a_program_share_one_core() {
    if installed("python3") {
        viva()
            .args(["check", "examples/nim", "examples/nim/reference", "--jobs", "1"])
            .assert()
            .success();
    }
}
