//! `viva new --from`: from a solution to a verified assignment and a kit.

use std::fs;

use predicates::str::contains;
use tempfile::TempDir;

use super::{from_the_manual, outcome};
use crate::manual::MEDIAN;
use crate::support::{check, folder, installed, viva};

/// Runs the manual's three commands in a folder with these files, and makes the assignment `hw`.
fn drafted(files: &[(&str, &str)], flags: &[&str], typed: &str) -> TempDir {
    let place = folder(files);
    let run =
        |args: &[&str]| viva().current_dir(&place).args(args).write_stdin(typed).assert().success();
    run(&[&["new", "hw", "--from", files[0].0], flags].concat()).stdout(contains("viva guessed"));
    run(&["verify", "hw"]);
    run(&["kit", "hw"]);
    assert!(place.path().join("hw.zip").is_file());
    place
}

fn assert_outcomes(place: &TempDir, id: &str, programs: &[(&str, &str)]) {
    for (program, expected) in programs {
        let work = folder(&[("work.py", program)]);
        let result = check(place.path().join("hw").to_str().unwrap(), work.path().join("work.py"));
        assert_eq!(
            outcome(&result, id).split(':').next(),
            Some(*expected),
            "{program}\n{result:#}"
        );
    }
}

#[test]
fn the_manual_shows_the_draft_that_viva_writes() {
    if !installed("python3") {
        return;
    }
    let place = folder(&[("median.py", MEDIAN), ("example.txt", "2 -6 8\n")]);
    let args = ["new", "median", "--from", "median.py", "--example", "example.txt"];
    viva().current_dir(&place).args(args).assert().success();
    let draft = fs::read_to_string(place.path().join("median/assignment.toml")).unwrap();
    assert_eq!(draft, from_the_manual("authors.md", "Guessed"));
}

#[test]
fn one_example_without_a_tie_still_catches_a_program_that_fails_on_ties() {
    if !installed("gcc") || !installed("python3") {
        return;
    }
    let solution = r#"#include <stdio.h>
        int main(void) {
            int a, b, c;
            scanf("%d %d %d", &a, &b, &c);
            printf("Largest: %d\n", a >= b && a >= c ? a : b >= c ? b : c);
        }"#;
    let place =
        drafted(&[("max.c", solution), ("in.txt", "2 16 8\r\n")], &["--example", "in.txt"], "");
    let read = "a, b, c = map(int, input('3 números: ').split())\n";
    let strict = "print(a if a > b and a > c else b if b > a and b > c else c)";
    let right = format!("{read}print('El mayor es', max(a, b, c))");
    assert_outcomes(
        &place,
        "answers",
        &[(&right, "passed"), (&format!("{read}{strict}"), "failed")],
    );
    assert!(!fs::read_to_string(place.path().join("hw/starter/main.c")).unwrap().contains("scanf"));
}

#[test]
fn the_teacher_can_play_the_solution_and_both_its_number_and_its_word_count() {
    if !installed("python3") {
        return;
    }
    let solution = "total = int(input('Exam: ')) + int(input('Homework: '))\n\
                    print('Total:', total)\nprint('Result:', 'pass' if total >= 50 else 'fail')";
    let place = drafted(&[("marks.py", solution)], &[], "35\n40\n");
    let program = |sum: &str, limit: &str| {
        format!(
            "a, b = int(input('A? ')), int(input('B? '))\n\
                 print(f'You have {{{sum}}} points, so you', 'pass' if a + b {limit} else 'fail')"
        )
    };
    assert_outcomes(
        &place,
        "answers",
        &[
            (&program("a + b", ">= 50"), "passed"),
            (&program("a + b", ">= 40"), "failed"),
            (&program("a * b", ">= 50"), "failed"),
        ],
    );
}

#[test]
fn a_filter_of_characters_is_also_tried_without_the_last_line_break() {
    if !installed("python3") {
        return;
    }
    let solution = "import sys\nprint(sys.stdin.read().upper(), end='')";
    let place =
        drafted(&[("up.py", solution), ("in.txt", "ab cd\nef\n")], &["--example", "in.txt"], "");
    let by_lines =
        |cut: &str| format!("import sys\nfor line in sys.stdin: print(line{cut}.upper())");
    assert_outcomes(
        &place,
        "answers",
        &[(&by_lines(".rstrip()"), "passed"), (&by_lines("[:-1]"), "failed")],
    );
}

#[test]
fn no_line_break_is_added_that_would_change_the_answer_of_the_solution() {
    if !installed("python3") {
        return;
    }
    let solution = "import sys\nprint(len(sys.stdin.read()))";
    let place = drafted(&[("len.py", solution), ("in.txt", "abc")], &["--example", "in.txt"], "");
    assert_outcomes(&place, "answers", &[("print(len(input()))", "passed")]);
}

#[test]
fn a_reply_can_be_either_a_number_or_a_message() {
    if !installed("python3") {
        return;
    }
    let solution =
        "n = int(input('Number: '))\nprint('It is odd' if n % 2 else f'Its half is {n // 2}')";
    let files = [("half.py", solution), ("a.txt", "8"), ("b.txt", "5")];
    let place = drafted(&files, &["--example", "a.txt", "b.txt"], "");
    let program =
        |half: &str, odd: &str| format!("n = int(input())\nprint({odd} if n % 2 else {half})");
    assert_outcomes(
        &place,
        "answers",
        &[
            (&program("f'Result: {n // 2}'", "'It is odd!'"), "passed"),
            (&program("n // 4", "'It is odd'"), "failed"),
            (&program("n // 2", "n // 2"), "failed"),
        ],
    );
}

#[test]
fn a_function_gets_random_arguments_of_its_own_kinds_and_a_starter() {
    if !installed("python3") {
        return;
    }
    let solution = "def place(x, seq):\n    for i, item in enumerate(seq):\n        \
                    if x <= item:\n            return i\n    return len(seq)\n";
    let calls = ["--call", "place(5, (-1, 5, 10))", "place(3, [])"];
    let place = drafted(&[("place.py", solution)], &calls, "");
    assert_outcomes(
        &place,
        "place",
        &[
            ("import bisect\ndef place(x, seq): return bisect.bisect_left(seq, x)", "passed"),
            ("import bisect\ndef place(x, seq): return bisect.bisect_right(seq, x)", "failed"),
            ("def place(x, seq): return len([it for it in seq + [] if it < x])", "failed"),
            ("def place(x, seq): return len([it for it in seq + () if it < x])", "failed"),
            ("def place(x, seq): return len([it for it in seq if it < abs(x)])", "failed"),
        ],
    );
    let starter = fs::read_to_string(place.path().join("hw/starter/place.py")).unwrap();
    assert_eq!(starter, "def place(x, seq):\n    pass  # Write your code here.\n");
}

#[test]
fn a_solution_or_an_example_that_does_not_work_is_explained_and_nothing_is_written() {
    if !installed("python3") {
        return;
    }
    for (solution, flags, message) in [
        ("print(", ["--example", "in.txt"], "the solution does not build (s.py:1)"),
        ("print(1 // int(input()))", ["--example", "in.txt"], "in.txt: the solution crashed"),
        (
            "print(input() + input())",
            ["--example", "in.txt"],
            "in.txt: the solution has not answered",
        ),
        (
            "import os\ninput()\nprint(os.urandom(16))",
            ["--example", "in.txt"],
            "differently each time",
        ),
        ("def f(): pass", ["--example", "in.txt"], "give an example with --call"),
        ("print(1)", ["--example", "absent.txt"], "cannot read the example absent.txt"),
        ("def f(a): pass", ["--call", "g(1)"], "has no such function. It has `f`"),
        ("def f(a): pass", ["--call", "f(1"], "--call 'f(1': "),
    ] {
        let place = folder(&[("s.py", solution), ("in.txt", "0\n")]);
        let mut command = viva();
        command.current_dir(&place).args(["new", "hw", "--from", "s.py"]).args(flags);
        command.assert().code(2).stderr(contains(message));
        assert!(!place.path().join("hw").exists());
    }
}
