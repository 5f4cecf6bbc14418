//! Measures a teacher's own assignment with generated inputs, beside check50 and Hypothesis.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::{TempDir, tempdir};

use crate::measure::{result, side_by_side, side_by_side_with_status, viva};
use crate::peers::{Bench, peer, program, python_peers};
use crate::script;

const DIALOGUES: usize = 200;
const CALLS: usize = 1000;

const MEDIAN: &str = r#"
rule = "Read three numbers, and print their median."
[[check.case]]
random.a = { from = -99, to = 99 }
random.b = { from = -99, to = 99 }
random.c = { from = -99, to = 99 }
steps = [{ type = "{a}" }, { type = "{b}" }, { type = "{c}" }, { reference = "number" }]
"#;
const LONGEST_RUN: &str = r#"
rule = "longest_run(numbers) returns the length of the longest run of equal numbers."
[[check.case]]
random.numbers = { list = { from = 0, to = 9 }, length = { from = 0, to = 12 } }
call = "longest_run({numbers})"
"#;

/// Compares viva with check50. The reference is in the language of the submission.
pub fn dialogues() {
    for (file, goal) in
        [("median.c", 25), ("median.py", 25), ("Median.java", 12), ("median.js", 12)]
    {
        let bench = Bench::new(file, |_| script::median(DIALOGUES));
        let assignment = Assignment::new(MEDIAN, DIALOGUES, file);
        assignment.assert_runs_all_dialogues(file);
        let measured = side_by_side(3, |index| match index {
            0 => assignment.first_check(file),
            1 => assignment.check(file),
            _ => bench.check50(),
        });
        let check50 = &measured[2];
        println!("{file:11} check50         {check50}, where the goal is {goal}x viva");
        for (name, one) in ["first run", "later run"].iter().zip(&measured) {
            println!("{file:11} viva, {name} {one}  check50 takes {}", check50.ratio_to(one));
        }
    }
}

/// Compares a slow language on either side with C on both sides.
pub fn first_run() {
    let pairs = [
        ("all in C", "median.c", "median.c", ""),
        ("Python reference", "median.py", "median.c", ", where the goal is 2.5x"),
        ("JavaScript submission", "median.c", "median.js", ", where the goal is 5x"),
    ];
    let assignments = pairs.map(|(_, reference, ..)| Assignment::new(MEDIAN, DIALOGUES, reference));
    let measured = side_by_side(3, |index| assignments[index].first_check(pairs[index].2));
    for ((name, .., goal), one) in pairs.iter().zip(&measured) {
        println!("{name:21} {one}  {}{goal}", one.ratio_to(&measured[0]));
    }
}

/// Compares viva with Hypothesis on a right function, and on a wrong one, whose input is shrunk.
pub fn calls() {
    let assignment = Assignment::new(LONGEST_RUN, CALLS, "run_reference.py");
    let python = python_peers().join("python");
    for (module, status) in [("run_right", 0), ("run_wrong", 1)] {
        let (file, working_folder) = (format!("{module}.py"), tempdir().unwrap());
        // This also keeps the answers for the later runs.
        assert_eq!(result(assignment.check(&file))["checks"][0]["status"], "passed", "it builds");
        let measured = side_by_side_with_status(3, status, |index| match index {
            0 => assignment.first_check(&file),
            1 => assignment.check(&file),
            _ => {
                let mut command = Command::new(&python);
                command.arg("-B").arg(peer("with_hypothesis.py")).arg(program(""));
                command.args(["run_reference", module, &CALLS.to_string()]);
                command.current_dir(&working_folder).stderr(Stdio::null());
                command
            }
        });
        let hypothesis = &measured[2];
        println!("{file} Hypothesis      {hypothesis}, where the goal is 0.5x of this");
        for (name, one) in ["first run", "later run"].iter().zip(&measured) {
            println!("{file} viva, {name} {one}  {}", one.ratio_to(hypothesis));
        }
    }
}

/// Compares first runs with ten times as many inputs.
pub fn more_inputs() {
    println!("the goal is at most 11x the time, in under 150 MB");
    for (check, runs, reference, file, status) in [
        (MEDIAN, DIALOGUES, "median.c", "median.c", 0),
        (MEDIAN, DIALOGUES, "median.py", "median.js", 0),
        (LONGEST_RUN, CALLS, "run_reference.py", "run_right.py", 0),
        (LONGEST_RUN, CALLS, "run_reference.py", "run_wrong.py", 1),
    ] {
        let assignments = [runs, 10 * runs].map(|runs| Assignment::new(check, runs, reference));
        let measured =
            side_by_side_with_status(2, status, |index| assignments[index].first_check(file));
        for (Assignment { runs, .. }, one) in assignments.iter().zip(&measured) {
            println!("{file:12} {runs:5} inputs {one}  {}", one.ratio_to(&measured[0]));
        }
    }
}

/// An assignment with one generated case, and the folders in which viva keeps answers.
struct Assignment {
    folder: TempDir,
    caches: TempDir,
    runs: usize,
}

impl Assignment {
    fn new(check: &str, runs: usize, reference: &str) -> Assignment {
        let folder = tempdir().unwrap();
        let rubric = format!("format = 1\n[[check]]\nid = 'all'\npoints = 1{check}runs = {runs}\n");
        fs::write(folder.path().join("assignment.toml"), rubric).unwrap();
        fs::write(folder.path().join("handout.md"), "See the rule.").unwrap();
        fs::create_dir(folder.path().join("reference")).unwrap();
        fs::copy(program(reference), folder.path().join("reference").join(reference)).unwrap();
        Assignment { folder, caches: tempdir().unwrap(), runs }
    }

    /// A check that finds the answers that earlier ones have kept.
    fn check(&self, file: &str) -> Command {
        let mut check = viva(["check"]);
        check.arg(self.folder.path()).arg(program(file));
        check.env("XDG_CACHE_HOME", self.caches.path());
        check
    }

    /// A check that finds no kept answers.
    fn first_check(&self, file: &str) -> Command {
        let mut check = self.check(file);
        check.env("XDG_CACHE_HOME", tempfile::tempdir_in(&self.caches).unwrap().keep());
        check
    }

    fn assert_runs_all_dialogues(&self, file: &str) {
        assert_eq!(result(self.check(file))["dialogues"], self.runs, "{file}");
    }
}
