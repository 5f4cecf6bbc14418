//! Feedback, lateness, groups, extensions and changes to a course that is being served.

use jiff::{Timestamp, ToSpan};
use serde_json::Value;

use super::{RIGHT, START, Visitor, WRONG, course};
use crate::served::Served;
use crate::support::{checkout, installed, searching_viva};
use crate::teacher::assert_contains;

const GENERATED: &str =
    "random = { n = { from = 1, to = 99 } }, steps = [{ type = '{n}' }, { reference = 'number' }]";

#[test]
fn submit_prints_what_check_prints_with_the_kit_also_for_a_repair_and_a_written_answer() {
    if !installed("gcc") || !installed("python3") {
        return;
    }
    let teacher = course();
    teacher.edit(
        "term.toml",
        "[assignment.hw2]",
        "[assignment.guess]\n[assignment.big-o]\n[assignment.hw2]",
    );
    teacher.edit("lab/assignment.toml", "steps = [{ type = 21 }, { number = 42 }]", GENERATED);
    let _host = Served::start(&teacher, START);
    let sam = Visitor::new(&teacher, "sam");
    let cases = [
        ("hw1", "lab", teacher.path("class/wrong.py")),
        ("guess", "guess", checkout("fixtures/guess/bugs/sticks-at-99.c")),
        ("big-o", "big-o", checkout("reference/big-o/answers.md")),
    ];
    for (name, source, work) in cases {
        teacher.run(&format!("kit {source} --out {source}.zip"));
        let [submitted, checked] =
            [vec!["submit", "--link", &sam.link, name], vec!["check", &format!("{source}.zip")]]
                .map(|start| {
                    let output = searching_viva()
                        .current_dir(teacher.path(""))
                        .args(start)
                        .arg(&work)
                        .args(["--format", "json"])
                        .output()
                        .unwrap();
                    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
                    (output.status.code(), result["score"].clone(), result["checks"].clone())
                });
        assert_eq!(submitted, checked, "{name}");
        assert_eq!(submitted.2.to_string().contains("repair_hint"), name != "big-o", "{name}");
    }
}

#[test]
fn a_late_student_is_told_the_cost_first_and_an_extension_removes_it() {
    if !installed("python3") {
        return;
    }
    let teacher = course();
    let hours_ago =
        |hours: i64| (Timestamp::now() - hours.hours()).strftime("%Y-%m-%d %H:%M").to_string();
    teacher.edit("lab/assignment.toml", "points = 2", "points = 0");
    teacher.edit(
        "lab/assignment.toml",
        "manual = true",
        "case = [{ steps = [{ type = 1 }, { number = 2 }] }]",
    );
    teacher.edit("term.toml", "late =", "free_late_days = 2\nlate =");
    teacher.edit("term.toml", "2999-01-01", &hours_ago(60));
    teacher.edit(
        "term.toml",
        "opens = 2998-01-01\ndeadline = 2999-06-01",
        &format!("deadline = {}", hours_ago(3)),
    );
    let _host = Served::start(&teacher, START);
    let [sam, kim, boss] =
        ["sam", "kim", "boss --role instructor"].map(|it| Visitor::new(&teacher, it));
    let cost = "3 days late. After 2 free late days it is 1 day late, which costs 0.8.";
    assert_contains(&sam.get("/assignments/hw1").text, cost);
    assert_contains(&sam.get("/assignments/hw2").text, "uses 1 free late day and costs no points");
    let untold = sam.upload("main.py", RIGHT.as_bytes());
    assert!(untold.status == 409 && untold.text.contains(cost), "{}", untold.text);
    assert_contains(
        &teacher.warnings(&format!("submit --link {} hw1 class/right.py", sam.link)),
        cost,
    );
    assert_contains(&sam.get("/").text, "You have <b>0</b> of your 2 free late days left");
    assert_contains(
        &teacher.warnings(&format!("submit --link {} hw2 class/right.py", sam.link)),
        "1 day late, which costs 0.8",
    );
    assert_contains(&boss.get("/staff/gradebook.csv").text, "\"sam\",7.2,7.2,14.4,");

    let lee = Visitor::new(&teacher, "lee");
    assert!(!lee.get("/assignments/hw1").text.contains("hw2 then has fewer"));
    teacher.warnings(&format!("submit --link {} hw2 class/right.py", lee.link));
    assert_contains(&lee.get("/assignments/hw1").text, "hw2 then has fewer, and loses points");

    for student in ["sam", "kim"] {
        assert_eq!(
            boss.post(
                "/staff/assignments/hw1/extensions",
                &format!("student={student}&until=5+days")
            )
            .status,
            303
        );
    }
    assert_contains(&boss.get("/staff/gradebook.csv").text, "\"sam\",8,8,16,");
    assert_contains(&boss.get("/staff/history").text, "<b>boss</b> extended hw1 for sam to");
    // Whoever can still hand in sees no grade, and whoever sees a grade cannot hand in.
    boss.post("/staff/assignments/hw1/release", "released=yes");
    boss.post("/staff/assignments/hw2/release", "released=yes");
    kim.hand_in(RIGHT);
    assert_contains(&kim.get("/assignments/hw1/grade").text, "not released yet");
    assert_contains(
        &teacher.refused(&format!("submit --link {} hw2 class/right.py", sam.link)),
        "no more work is taken",
    );
}

#[test]
fn a_group_shares_its_attempts_and_its_grade_and_a_changed_assignment_is_graded_again() {
    if !installed("python3") {
        return;
    }
    let teacher = course();
    teacher.edit("term.toml", "late =", "max_group = 2\nlate =");
    teacher.edit(
        "lab/assignment.toml",
        "manual = true",
        "case = [{ steps = [{ type = 0 }, { number = 0 }] }]",
    );
    let _host = Served::start(&teacher, START);
    let [sam, kim, lee, boss] =
        ["sam", "kim", "lee", "boss --role instructor"].map(|it| Visitor::new(&teacher, it));
    let group = |who: &Visitor, form: &str| who.post("/assignments/hw1/group", form).status;
    group(&sam, "action=start");
    let page = sam.get("/assignments/hw1").text;
    let join = format!("code={}", &page.split_once("group-code\">").unwrap().1[..10]);
    assert_eq!(
        [group(&kim, "code=nonsense"), group(&kim, &join), group(&lee, &join)],
        [422, 303, 409]
    );
    sam.hand_in(RIGHT);
    let receipt = kim.hand_in(WRONG);
    assert_eq!(sam.result(receipt)["checks"][1]["status"], "failed");
    assert_eq!(
        [lee.get(&format!("/attempts/{receipt}")).status, group(&kim, "action=leave")],
        [404, 409]
    );
    let rows = || {
        boss.get("/staff/gradebook.csv")
            .text
            .lines()
            .skip(1)
            .map(|it| it.split(',').nth(1).unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(rows(), ["2", "", "2"]);

    teacher.edit("lab/assignment.toml", "number = 42", "numbr = 63");
    assert_contains(&boss.post("/staff/assignments/hw1/regrade", "").text, "numbr");
    assert_eq!(rows(), ["2", "", "2"]);
    teacher.edit("lab/assignment.toml", "numbr", "number");
    assert_eq!(rows(), ["2", "", "2"], "an edit counts only once staff ask for it");
    std::fs::remove_dir_all(teacher.path("lab/reference")).unwrap();
    for name in ["hw1", "hw2"] {
        assert_eq!(boss.post(&format!("/staff/assignments/{name}/regrade"), "").status, 303);
    }
    assert_eq!(sam.result(receipt)["checks"][1]["status"], "passed");
    assert_eq!(rows(), ["7", "", "7"]);
    // The work is an ordinary class, so it can be graded in shards, as a cluster does.
    for shard in 1..=2 {
        teacher.run(&format!("grade lab out/hand-ins/hw1 --course out/hw1/course.toml --out part{shard} --shard {shard}/2"));
    }
    teacher.run("merge part1 part2 --out out/hw1");
    teacher.run("export out");
    assert_contains(&teacher.read("out/hw1/feedback/sam.html"), "<b>7</b> of 10");
}

#[test]
fn the_commonest_bugs_are_shown_when_the_kit_lacks_the_reference_and_a_check() {
    if !installed("python3") {
        return;
    }
    let teacher = course();
    teacher.edit("lab/assignment.toml", "steps = [{ type = 21 }, { number = 42 }]", GENERATED);
    let _host = Served::start(&teacher, START);
    let [sam, kim, tutor] =
        ["sam", "kim", "tutor --role assistant"].map(|it| Visitor::new(&teacher, it));
    for student in [sam, kim] {
        student.result(student.hand_in("n = int(input())\nprint(n * 2 if n < 50 else n)\n"));
    }
    assert_contains(&tutor.get("/staff/assignments/hw1").text, "<span>2 students ");
}
