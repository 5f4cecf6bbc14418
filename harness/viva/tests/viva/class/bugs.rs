//! The class by bug, and what the failing inputs have in common.

use super::{TeacherFolder, assert_contains};
use crate::support::{installed, searching_viva};

const RUBRIC: &str = r#"format = 1
[[check]]
id = "largest"
points = 4
rule = "Print the largest of three numbers."
[[check.case]]
random = { a = { from = -9, to = 9 }, b = { from = -9, to = 9 }, c = { from = -9, to = 9 } }
runs = 40
steps = [{ type = "{a} {b} {c}" }, { number = "{max(a, b, c)}" }]
"#;

/// With `>`, it is wrong if the first two numbers tie for the largest.
fn with_branches(greater: &str, start: &str) -> String {
    format!(
        "a, b, c = map(int, input('Numbers: ').split())\n\
         if a {greater} b and a {greater} c:\n    top = a\n\
         elif b > a and b > c:\n    top = b\nelse:\n    top = c\n\
         print('The largest is', max({start}, top))\n"
    )
}

const TIES_IN_C: &str = "#include <stdio.h>\nint main(void) {\n  int x, y, z, m;\n\
    scanf(\"%d %d %d\", &x, &y, &z);\n  m = z;\n\
    if (y < x && z < x) m = x; /* <script> */\n  if (x < y && z < y) m = y;\n\
    printf(\"max = %d\\n\", m);\n}\n";
const ZERO_IN_C: &str = "#include <stdio.h>\nint main(void) {\n  int n, best = 0; /* <script> */\n\
    for (int i = 0; i < 3; i++) {\n    scanf(\"%d\", &n);\n    if (n > best) best = n;\n  }\n\
    printf(\"%d wins\\n\", best);\n}\n";
const ZERO: &str =
    "best = 0\nfor word in input().split():\n    best = max(best, int(word))\nprint(best)\n";

fn teacher(rubric: &str) -> TeacherFolder {
    let teacher = TeacherFolder::with(&[
        ("right.py", with_branches(">=", "a")),
        ("ties1.py", with_branches(">", "c")),
        ("ties2.c", TIES_IN_C.to_owned()),
        ("ties3.py", with_branches(">", "top")),
        ("zero1.py", ZERO.to_owned()),
        ("zero2.c", ZERO_IN_C.to_owned()),
        ("both.py", with_branches(">", "0")),
        ("broken1.py", "Print the largest, please\n".to_owned()),
        ("broken2.c", "int main(void) { print the largest, please }\n".to_owned()),
    ]);
    teacher.write("lab/assignment.toml", rubric);
    teacher
}

fn bugs_column(teacher: &TeacherFolder) -> Vec<String> {
    let mut table = csv::Reader::from_path(teacher.path("out/grades.csv")).unwrap();
    assert_eq!(table.headers().unwrap().iter().nth_back(1), Some("bugs"));
    let rows = table.records().map(Result::unwrap);
    rows.map(|row| format!("{}: {}", &row[0], &row[row.len() - 2])).collect()
}

/// The ids of the students under each heading of the report's section on bugs.
fn members(report: &str) -> Vec<String> {
    let section = report.split_once("id=\"bugs\"").unwrap().1.split_once("</section>").unwrap().0;
    let ids = |links: &str| {
        let links = links.split_once("</p>").unwrap().0.split("</a>");
        Vec::from_iter(links.filter_map(|link| Some(link.rsplit_once('>')?.1))).join(" ")
    };
    section.split("class=\"members\"").skip(1).map(ids).collect()
}

#[test]
fn a_class_is_grouped_by_bug_across_languages_and_wordings() {
    if !installed("python3") || !installed("gcc") {
        return;
    }
    let teacher = teacher(RUBRIC);
    let mut grade = searching_viva();
    grade.current_dir(teacher.path(".")).args(["grade", "lab", "class", "--out", "out"]);
    let summary = String::from_utf8(grade.assert().success().get_output().stdout.clone()).unwrap();
    assert_contains(&summary, "2 students do not compile.");
    assert_contains(&summary, "fail whenever the numbers are all negative.");
    let report = teacher.read("out/report.html");
    assert_eq!(members(&report), ["both ties1 ties2 ties3", "both zero1 zero2", "broken1 broken2"]);
    assert_contains(&report, "</del><ins>");
    assert!(!report.contains("/* <script>"));
    let column = bugs_column(&teacher);
    assert_eq!(column[0].matches("fails ").count(), 2, "{column:?}");
    assert_eq!(column[1..4], ["broken1: does not compile", "broken2: does not compile", "right: "]);
}

#[test]
fn a_student_learns_what_the_failing_inputs_share_unless_they_are_hidden() {
    if !installed("python3") || !installed("gcc") {
        return;
    }
    let teacher = teacher(RUBRIC);
    teacher.run("grade lab class --out out");
    let sentence = "In these 40 runs, it fails exactly when the numbers are all negative.";
    assert_contains(&teacher.read("out/results/zero1.json"), sentence);
    assert_contains(&teacher.read("out/report/students/zero1.html"), sentence);

    teacher.write("lab/assignment.toml", format!("{RUBRIC}hidden = true\n"));
    let summary = teacher.run("grade lab class --out out");
    let files = ["results/zero1.json", "report.html", "grades.csv"];
    for text in files.map(|name| teacher.read(&format!("out/{name}"))).iter().chain([&summary]) {
        assert!(!text.contains("all negative"), "{text}");
    }
    teacher.run("rescore out --reveal");
    assert_contains(&teacher.read("out/report.html"), "whenever the numbers are all negative");
    assert!(!teacher.read("out/grades.csv").contains("all negative"));
}
