//! Warm runtimes behave like new processes, even for programs that try to detect the difference.

use std::fs;

use crate::probing::{can_run, check_pretending};
use crate::support::{checkout, folder};

/// Each program in `fixtures/warm/` is run twelve times, with a different number as input. It
/// prints `same` and the number only if it finds the state that a new process would have.
const RUBRIC: &str = "format = 1
[[check]]
id = 'same'
points = 1
rule = 'Start like a new process.'
[[check.case]]
each = { n = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] }
steps = [{ type = '{n}' }, { pattern = '(?m)^same {n}\\s*\\z' }]
";

#[test]
fn warm_and_cold_runs_give_the_same_results() {
    let assignment =
        folder(&[("assignment.toml", RUBRIC), ("handout.md", "Start like a new process.")]);
    let programs =
        fs::read_dir(checkout("fixtures/warm")).unwrap().map(|entry| entry.unwrap().path());
    for program in programs.filter(|program| can_run(program)) {
        let [warm, cold] = [&[][..], &["--cold"]]
            .map(|flags| check_pretending("", assignment.path(), &program, flags));
        assert_eq!(cold["score"], 1, "{program:?}: {cold:#}");
        assert_eq!(warm["checks"], cold["checks"], "{program:?}");
    }
}
