//! Manual checks, bonus points, deductions and comments, without a browser.

use super::{RUBRIC, class};
use crate::support::{check, verdict};
use crate::teacher::{TeacherFolder, assert_contains};

#[test]
fn a_manual_check_waits_for_a_person_and_its_items_stay_out_of_the_kit() {
    let teacher = class(1, |_| "Because.".to_owned());
    let result = check(teacher.path("lab").to_str().unwrap(), teacher.path("class/s00"));
    assert_eq!(
        (&result["score"], &verdict(&result, "style")["status"]),
        (&serde_json::Value::Null, &"review".into())
    );
    teacher.run("kit lab --out kit.zip");
    teacher.run("start kit.zip");
    let mut kit =
        zip::ZipArchive::new(std::fs::File::open(teacher.path("kit.zip")).unwrap()).unwrap();
    let name = kit
        .file_names()
        .map(|it| it.unwrap().to_string())
        .find(|it| it.ends_with("assignment.toml"))
        .unwrap();
    let rubric = std::io::read_to_string(kit.by_name(&name).unwrap()).unwrap();
    assert!(
        rubric.contains("manual") && !rubric.contains("Unclear") && !rubric.contains("No name"),
        "{rubric}"
    );
}

#[test]
fn a_sheet_gives_bonus_points_deductions_and_a_comment_on_the_whole_work() {
    let teacher = class(3, |number| number.to_string());
    teacher.write("lab/assignment.toml", RUBRIC.replace("points = 3", "points = 3\nbonus = true"));
    assert_contains(&teacher.run("grade lab class --out out"), "3 rescored");
    teacher.write("marks.csv", "id,style,why,bonus,deduction,comment\ns00,4,3,1,,Well done overall\ns01,2,0,,-0.5,\ns02,1,0,,9,\n");
    teacher.run("review out --from marks.csv --by ann");
    assert_eq!(teacher.scores("out"), ["s00=8", "s01=1.5", "s02=0"]);
    let page = teacher.read("out/report/students/s00.html");
    assert_contains(&page, "<b>8</b> of 4");
    assert_eq!(
        (page.matches("Well done overall").count(), page.matches("<dt>Overall</dt>").count()),
        (1, 1)
    );
    assert_contains(&teacher.read("out/report/students/s01.html"), "status partial");
    assert_contains(&teacher.read("out/grades.csv"), "A deduction by ann costs 0.5.");

    teacher.write("more.csv", "id,bonus\ns00,2\n");
    assert_contains(&teacher.run("review out --from more.csv --by bob"), "The marks conflict");
    assert_eq!(teacher.scores("out")[0], "s00=");
    teacher.viva("review out --by cy").write_stdin("1.5\n").assert().success();
    assert_eq!(teacher.scores("out")[0], "s00=8.5");
}

#[test]
fn entered_late_days_say_what_they_count_from_and_the_cut_off_is_explained() {
    let teacher = TeacherFolder::with(&[
        ("sam.py", "# Author: Sam Sample"),
        ("kim.py", "# Author: Kim Sample"),
    ]);
    let course = "time_zone = 'UTC'\ndeadline = 2012-02-06 12:00\nlate = { points_per_day = 0.5, max_days = 2 }\nextensions = { sam = 2 }";
    teacher.write("course.toml", course);
    teacher.run("grade lab class --out out --course course.toml");
    assert_contains(
        &teacher.run("review out --student sam"),
        "due on 8 February 2012 at 12:00 (extended), and late days count from then",
    );
    teacher.write("late.csv", "id,days late\nsam,2\nkim,3\n");
    assert_contains(
        &teacher.run("review out --from late.csv --by ann"),
        "the 2 that ann entered counts from 8 February 2012 at 12:00 (extended)",
    );
    assert_eq!(teacher.scores("out"), ["kim=0", "sam=1"]);
    assert_contains(
        &teacher.read("out/grades.csv"),
        "Work that is more than 2 days late earns nothing",
    );
}
