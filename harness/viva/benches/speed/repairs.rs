//! Times the search for a repair, with the candidates built together and built separately.

use std::time::Instant;

use viva_assignment::Assignment;
use viva_engine::repair::Method;
use viva_engine::{Grader, PreparedAssignment};
use viva_model::progress::Unobserved;
use viva_model::result::{Findings, LineEdit};
use viva_model::submission::{File, Submission};
use viva_sandbox::{Machine, Options};

use crate::catalog::CATALOG;
use crate::peers::program;

const RUBRIC: &str = r#"
format = 1
[[check]]
id = "all"
points = 1
rule = "Read some scores. Print how many are at least 5, and the total of those."
[[check.case]]
random.n = { from = 1, to = 6 }
random.scores = { list = { from = 0, to = 10 }, length = "n", separator = "\n" }
runs = 50
stdin = "{n}\n{scores}\n"
steps = [{ reference = "numbers" }]
"#;

/// Each program, with the goal for its median in seconds.
const PROGRAMS: [(&str, u32); 3] = [("scores.c", 2), ("scores.py", 2), ("Scores.java", 5)];

/// A text that all the programs have, and what takes its place.
type Slip = (&'static str, &'static str);
const REPAIRABLE: [(&str, &[Slip]); 3] = [
    ("a comparison", &[("score >= 5", "score > 5")]),
    ("an initial value", &[("total = 0", "total = 1")]),
    ("an assignment", &[("total += score", "total = score")]),
];
/// This has more mistakes than a repair may have edits, and the search can improve on some.
const BEYOND_REPAIR: &[Slip] =
    &[("score >= 5", "score > 5"), ("total += score", "total += (count * 37 + i * i) % 11 * 13")];

pub fn searches() {
    let reference = file("reference/scores.c", &text("scores.c"));
    let files = vec![file("assignment.toml", RUBRIC), reference];
    let assignment = Assignment::parse("scores", files, &CATALOG).unwrap();
    for (name, goal) in PROGRAMS {
        let search = |slips, method| Search::run(&assignment, name, slips, method);
        let (mut seconds, mut ratios) = (Vec::new(), Vec::new());
        for (label, slips) in REPAIRABLE {
            let [together, separately] =
                [Method::Together, Method::Separately].map(|method| search(slips, method));
            assert!(together.edits.is_some(), "{name} with {label} was not repaired");
            assert_eq!(together.edits, separately.edits, "{name} with {label}");
            assert_eq!(together.candidates, separately.candidates, "{name} with {label}");
            let ratio = separately.seconds / together.seconds;
            println!(
                "{name:11} {label:16} {:4} candidates: together {:6.2} s, separately {:6.2} s, {ratio:.1}x",
                together.candidates, together.seconds, separately.seconds,
            );
            seconds.push(together.seconds);
            ratios.push(ratio);
        }
        let separate: f64 = seconds.iter().zip(&ratios).map(|(time, ratio)| time * ratio).sum();
        println!("{name:11} all three: {:.1}x", separate / seconds.iter().sum::<f64>());
        let (seconds, ratio) = (median(seconds), median(ratios));
        println!(
            "{name:11} median {seconds:.2} s and {ratio:.1}x, where the goals are {goal} s and 5x"
        );

        let Search { seconds, candidates, edits, .. } = search(BEYOND_REPAIR, Method::Together);
        assert_eq!(edits, None, "{name} should be beyond repair");
        let goal = 5 * goal;
        println!(
            "{name:11} no repair in {candidates} candidates: {seconds:.2} s, where the goal is {goal} s"
        );

        let Search { seconds, grading_seconds, candidates, .. } = search(&[], Method::Together);
        assert_eq!(candidates, 0, "{name} is correct");
        println!("{name:11} correct: {seconds:.6} s, after {grading_seconds:.2} s of grading\n");
    }
}

struct Search {
    /// The whole search, with the grading that confirms its repair.
    seconds: f64,
    grading_seconds: f64,
    candidates: usize,
    edits: Option<Vec<LineEdit>>,
}

impl Search {
    /// As in a `viva check`, no compiler is left running from an earlier search.
    fn run(assignment: &Assignment, name: &str, slips: &[Slip], method: Method) -> Search {
        let machine = Machine::probe(Options { jobs: 1, cold: false, sandbox: true }).unwrap();
        let prepared = PreparedAssignment::new(assignment, &machine);
        let grader = Grader::new(&prepared, &machine);
        let text = slips.iter().fold(text(name), |text, (right, wrong)| {
            assert!(text.contains(right), "{name} has no `{right}`");
            text.replacen(right, wrong, 1)
        });
        let submission = &Submission::new(vec![file(name, &text)]);
        let started = Instant::now();
        let mut findings: Findings = grader.grade(None, submission, &Unobserved).unwrap();
        let graded = Instant::now();
        grader.search_for_repairs(None, submission, &mut findings, method, &Unobserved).unwrap();
        let seconds = graded.elapsed().as_secs_f64();
        let found = findings.programs.remove(0).repair_search.unwrap_or_default();
        Search {
            seconds,
            grading_seconds: (graded - started).as_secs_f64(),
            candidates: found.candidates,
            edits: found.complete.map(|repair| repair.edits),
        }
    }
}

fn text(name: &str) -> String {
    std::fs::read_to_string(program(name)).unwrap()
}

fn file(path: &str, text: &str) -> File {
    File { path: path.to_owned(), bytes: text.into() }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
