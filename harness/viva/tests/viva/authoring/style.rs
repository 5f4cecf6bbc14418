//! Style checks, with the compiler's warnings as the linter. `examples/bank-account` uses checkstyle.

use serde_json::Value;

use super::{outcome, rubric};
use crate::support::{check, folder, installed, verdict};

fn grade(style: &str, name: &str, unused: usize) -> Value {
    let files = [
        ("assignment.toml", rubric(&format!("[check.style]\n{style}"))),
        ("style/flags", "-Wall".into()),
    ];
    let variables: String = (0..unused).map(|number| format!("int v{number};\n")).collect();
    let program = format!("int main(void) {{\n{variables}}}\n");
    check(folder(&files).path().to_str().unwrap(), folder(&[(name, program)]).path())
}

#[test]
fn findings_are_shown_on_the_students_lines_and_their_cost_is_capped() {
    if !installed("gcc") {
        return;
    }
    let run = "run.c = 'gcc -fsyntax-only @style/flags {files}'\nzero_at = 4";
    let scores = [0, 1, 9].map(|unused| grade(run, "a.c", unused)["score"].clone());
    assert_eq!(scores, [4, 3, 0]);
    let result = grade(&format!("{run}\nmax_per_rule = 2"), "my $(work); '.c", 9);
    let place = &verdict(&result, "it")["place"];
    assert_eq!(
        (&result["score"], &place["file"], &place["line"]),
        (&2.into(), &"my $(work); '.c".into(), &2.into())
    );
}

#[test]
fn a_tool_that_does_not_work_costs_no_points() {
    let styles = [
        ("run = 'no-such-linter {files}'", "error: missing-tool"),
        ("run = 'false'", "review: unsupported"),
        ("run.java = 'true'", "review: unsupported"),
    ];
    for (style, expected) in styles.into_iter().filter(|_| installed("gcc")) {
        assert_eq!(outcome(&grade(style, "a.c", 1), "it"), expected);
    }
}
