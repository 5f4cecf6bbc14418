//! The reference runs warm, and new processes confirm its answers.

use crate::support::{check, folder, installed};

const RUBRIC: &str = "format = 1
[[check]]
id = 'double'
points = 1
rule = 'Print twice the number.'
[[check.case]]
random.n = { from = 1, to = 40 }
steps = [{ type = '{n}' }, { reference = 'number' }]
";

/// Doubles its input, but triples it if it runs warm and `condition` holds. Only a warm Python
/// program may write to the folder above its own.
fn reference(condition: &str) -> String {
    format!(
        "import os\nn = int(input())\n\
         try: open('../mark', 'w').close(); is_warm = True\n\
         except OSError: is_warm = False\n\
         print(n * (3 if is_warm and {condition} else 2))\n"
    )
}

/// The score of a program that doubles its input, or `None` if this machine runs nothing warm.
fn score(condition: &str) -> Option<f64> {
    installed("python3").then_some(())?;
    let assignment = folder(&[
        ("assignment.toml", RUBRIC),
        ("handout.md", "Print twice the number."),
        ("reference/double.py", &reference(condition)),
    ]);
    let submission = folder(&[("double.py", "print(2 * int(input()))")]);
    let result = check(assignment.path().to_str().unwrap(), submission.path());
    let conditions = &result["conditions"];
    let is_warm = conditions["turns"] == "kernel" && conditions["protections"][0] == "files";
    is_warm.then(|| result["score"].as_f64().unwrap())
}

#[test]
fn a_reference_that_answers_differently_when_warm_runs_cold() {
    assert!(score("True").is_none_or(|score| score == 1.0));
}

/// A reference that differs on a single input gets past the confirmation, so it shows that the
/// reference did run warm.
#[test]
fn the_reference_runs_warm() {
    assert!(score("n == 20").is_none_or(|score| score < 1.0));
}
