//! All evidence is kept, and is hidden only when it is shown. New weights run no program.

use super::{TeacherFolder, assert_contains};
use crate::support::installed;

const GRADE: &str = "grade lab class --out out";
const RUBRIC: &str = r#"format = 1
[[check]]
id = "small"
points = 4
rule = "Double it."
case = [
  { steps = [{ type = "2" }, { number = 4 }] },
  { hidden = true, hint = "A case's hint.", steps = [{ type = "-70707" }, { number = -141414 }] },
]
[[check]]
id = "large"
points = 1
rule = "Double a large number."
hidden = true
hints = { other = "A check's hint." }
case = [{ steps = [{ type = "80808" }, { number = 161616 }] }]
"#;
const HIDDEN_INPUTS: [&str; 2] = ["70707", "80808"];
const ONLY_SMALL: &str = "print(min(int(input()), 100) * 2)\n";
const ONLY_LARGE: &str = "print(max(int(input()), 100) * 2)\n";
const NO_NEGATIVES: &str = "print(abs(int(input())) * 2)\n";

fn class() -> TeacherFolder {
    let teacher = TeacherFolder::with(&[
        ("ann.py", ONLY_SMALL),
        ("bo.py", NO_NEGATIVES),
        ("cy/one.py", ONLY_SMALL),
        ("cy/two.py", ONLY_LARGE),
    ]);
    teacher.write("lab/assignment.toml", RUBRIC);
    teacher
}

/// The files outside `.viva` that show a hidden input.
fn revealing_files(teacher: &TeacherFolder, out: &str) -> Vec<String> {
    let mut files = teacher.files(out);
    files.retain(|path, text| {
        !path.starts_with(".viva") && HIDDEN_INPUTS.iter().any(|input| text.contains(input))
    });
    files.keys().map(|path| path.display().to_string()).collect()
}

#[test]
fn hidden_evidence_is_revealed_only_in_the_report_until_it_is_rewritten() {
    if !installed("python3") {
        return;
    }
    let teacher = class();
    teacher.run("grade lab class --shard 1/1 --out shard");
    assert!(revealing_files(&teacher, "shard").is_empty());
    for (reveals, hides) in [
        ("merge shard --out out --reveal", "rescore out"),
        ("rescore out --reveal", "review out --student ann --set large=0 --reason no"),
        ("grade lab class --out out --reveal", GRADE),
    ] {
        teacher.run(reveals);
        teacher.run("export out");
        assert_contains(&teacher.read("out/report/students/ann.html"), "80808");
        assert_contains(&teacher.read("out/report/students/bo.html"), "70707");
        for file in revealing_files(&teacher, "out") {
            assert!(file.starts_with("report"), "{file}");
            assert_contains(&teacher.read(&format!("out/{file}")), "For staff only");
        }
        teacher.run(hides);
        assert_eq!(revealing_files(&teacher, "out"), [""; 0], "{hides}");
    }
}

#[test]
fn a_marker_sees_hidden_evidence_and_different_answers_are_separate_questions() {
    let answers = |reason| format!("Team: Sam Sample\nA: O(sqrt n)\n{reason}\n");
    let teacher = TeacherFolder::with(&[
        ("ann.txt", answers("It counts up to the root.")),
        ("bo.txt", answers("It stops at the square root.")),
    ]);
    let rubric = include_str!("../../../../../assignments/big-o/assignment.toml");
    teacher.write("lab/assignment.toml", rubric.replace("\npoints =", "\nhidden = true\npoints ="));
    teacher.run(GRADE);
    let asked = teacher.viva("review out --check a-why").write_stdin("1\n0\n").assert().success();
    let asked = String::from_utf8_lossy(&asked.get_output().stdout);
    for text in ["1 of 2", "It counts up to the root.", "It stops at the square root."] {
        assert_contains(&asked, text);
    }
    assert_contains(&teacher.read("out/results/ann.json"), "The details of this check are hidden.");
}

#[test]
fn rescoring_and_grading_again_run_nothing_and_equal_a_fresh_run() {
    if !installed("python3") {
        return;
    }
    let (teacher, mut rubric) = (class(), RUBRIC.to_owned());
    teacher.run(GRADE);
    teacher.run("grade lab class --out again");
    assert_contains(&teacher.read("out/results/cy.json"), "This result is for one.py");
    for (number, edits) in [
        [
            ("A case's hint", "Mind the sign"),
            ("A check's hint", "Think big"),
            ("Double it", "Twice"),
        ],
        [("points = 4", "points = 3"), ("points = 1", "points = 9"), ("hidden = true\n", "")],
    ]
    .into_iter()
    .enumerate()
    {
        edits.iter().for_each(|(old, new)| rubric = rubric.replace(old, new));
        teacher.write("lab/assignment.toml", &rubric);
        teacher.viva("rescore out").env("PATH", "").assert().success().stderr("");
        assert_contains(&teacher.run("grade lab class --out again"), "3 submissions: 3 rescored.");
        teacher.run(&format!("grade lab class --out fresh{number}"));
        teacher.assert_same("out", &format!("fresh{number}"));
        teacher.assert_same("out", "again");
    }
    assert_contains(&teacher.read("out/results/cy.json"), "This result is for two.py");
    assert_contains(&teacher.read("out/results/bo.json"), "Mind the sign");
    assert_contains(&teacher.read("out/results/ann.json"), "80808");
}
