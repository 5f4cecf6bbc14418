//! The report's front page for a class with long names, many checks, part marks and pending grades.

use serde_json::json;

use super::TeacherFolder;
use super::browser::{Browser, ENTER};
use crate::support::installed;

const CHECKS: usize = 16;
const LONG_NAME: &str = "Maximiliana Wolfeschlegelsteinhausenbergerdorff de la Santísima Trinidad";
const NAMES: [&str; 6] =
    [LONG_NAME, LONG_NAME, "Sam Sample", "Søren Łukasz", "Dara O’Example", "Kim D'Exemple"];

/// Students `s0` to `s39`, of whom `s0` to `s3` fail two checks with messages that differ. A person
/// gave `s4` and `s5` less than full marks, and `s6` is pending.
fn graded() -> TeacherFolder {
    let teacher = TeacherFolder::with::<&str>(&[]);
    let check = |number| {
        format!(
            "[[check]]\nid = \"a-check-named-{number}\"\npoints = 2.25\nrule = \"Use a loop.\"\n\
             source = {{ uses = [\"loop\"] }}\n"
        )
    };
    let checks: String = (0..CHECKS).map(check).collect();
    teacher.write("lab/assignment.toml", format!("format = 1\n{checks}"));
    let mut roster = "id,name\n".to_owned();
    for student in 0..40 {
        teacher.write(&format!("class/s{student}.py"), "for x in input():\n    print(x)\n");
        let name = NAMES.get(student).map_or(format!("Person {student}"), |it| it.to_string());
        roster += &format!("s{student},{name}\n");
    }
    teacher.write("roster.csv", roster);
    teacher.write("course.toml", "format = 1\nroster = \"roster.csv\"\n");
    teacher.run("grade lab class --out out --course course.toml");
    let edit = |student: usize, check: usize, status: &str| {
        teacher.edit_findings(&format!("s{student}"), |findings| {
            let verdicts = findings["programs"][0]["verdicts"].as_array_mut().unwrap();
            let id = format!("a-check-named-{check}");
            let verdict = verdicts.iter_mut().find(|it| it["id"] == id).unwrap();
            let message = format!("Your program printed {student}.");
            *verdict = json!({"id": id, "status": status, "cause": "wrong", "message": message});
        });
    };
    (0..4).for_each(|student| (0..2).for_each(|check| edit(student, check, "failed")));
    edit(6, 3, "review");
    teacher.run("rescore out");
    teacher.run("review out --student s4 --set a-check-named-2=1.5 --reason Untidy");
    teacher.run("review out --student s5 --set a-check-named-2=0 --reason Missing");
    teacher
}

#[test]
fn the_overview_works_in_a_browser() {
    if !installed("chromedriver") || !installed("python3") {
        return;
    }
    let (teacher, browser) = (graded(), Browser::start());
    browser.resize(390);
    browser.open(&teacher.path("out/report.html"));
    headings_are_true_of_every_member(&browser);
    the_spreadsheet_has_the_same_groups(&teacher, &browser);
    part_marks_are_not_called_failed(&browser);
    names_and_scores_are_whole_and_headings_stay(&browser);
    the_printed_table_fits(&browser);
    the_search_forgives_order_letters_and_apostrophes(&browser);
    pending_rows_sort_last_and_back_restores_the_page(&browser);
    assert_eq!(browser.complaints(), json!([]));
}

fn ids(browser: &Browser) -> Vec<String> {
    browser.texts(".students tbody th small")
}

fn headings_are_true_of_every_member(browser: &Browser) {
    let differs = "The details differ. The rule is: Use a loop.";
    let marked = "A person gave less than full marks. The reasons may differ.";
    let headings = browser.texts("#causes summary .quiet");
    assert_eq!(headings, [differs, differs, marked, "Your program printed 6."]);
}

fn the_spreadsheet_has_the_same_groups(teacher: &TeacherFolder, browser: &Browser) {
    let grades = teacher.read("out/grades.csv");
    assert!(grades.lines().next().unwrap().ends_with(",bugs,check_causes"));
    let causes = ["a-check-named-0:wrong", "a-check-named-1:wrong", "a-check-named-2:marked"];
    let counts = causes.map(|cause| grades.matches(cause).count().to_string());
    assert_eq!(browser.texts("#causes .count.failed"), counts);
    assert_eq!(counts, ["4", "4", "2"]);
}

fn part_marks_are_not_called_failed(browser: &Browser) {
    assert_eq!(browser.texts(".students .partial"), ["1.5"]);
    assert_eq!(browser.texts(".students .failed"), ["0"; 9]);
    assert_eq!(browser.value("$$('.stack .partial').map((it) => it.title)"), json!(["1 partial"]));
}

fn names_and_scores_are_whole_and_headings_stay(browser: &Browser) {
    let is_whole = "(it) => it.scrollWidth <= it.clientWidth";
    assert_eq!(browser.value(&format!("$$('.students tbody th').every({is_whole})")), true);
    let edge = |css, side| {
        browser.value(&format!("$({css:?}).getBoundingClientRect().{side}")).as_f64().unwrap()
    };
    assert!(edge(".students td", "right") <= edge(".scrolls", "right"));
    browser.value("$('.scrolls').scrollTo(300, 300)");
    assert!(edge(".students tbody tr", "top") < edge(".scrolls", "top"));
    assert!((edge(".students thead th", "top") - edge(".scrolls", "top")).abs() < 1.0);
    assert!((edge(".students tbody th", "left") - edge(".scrolls", "left")).abs() < 1.0);
}

fn the_printed_table_fits(browser: &Browser) {
    // This is the width of A4 paper within its margins.
    browser.resize(718);
    browser.devtools("Emulation.setEmulatedMedia", json!({"media": "print"}));
    assert_eq!(browser.value("$('.students').getBoundingClientRect().right <= 718"), true);
    assert_eq!(browser.value("$('.scrolls').offsetHeight >= $('.students').offsetHeight"), true);
    assert_eq!(browser.value("$('.students tbody tr:last-child').offsetHeight < 40"), true);
    browser.devtools("Emulation.setEmulatedMedia", json!({"media": ""}));
}

fn the_search_forgives_order_letters_and_apostrophes(browser: &Browser) {
    for (typed, id) in [
        ("Sample, Sam", "s2"),
        ("soren lukasz", "s3"),
        ("O'Example", "s4"),
        ("D’Exemple", "s5"),
        ("s39", "s39"),
    ] {
        browser.value("$('[type=search]').select()");
        browser.press("[type=search]", typed);
        assert_eq!(ids(browser), [id], "{typed}");
    }
    browser.value("$('[type=search]').select()");
    browser.press("[type=search]", "s");
}

fn pending_rows_sort_last_and_back_restores_the_page(browser: &Browser) {
    let enter = ENTER.to_string();
    for first in ["s0", "s10"] {
        browser.press(".students th:nth-child(2) button", &enter);
        let ids = ids(browser);
        assert_eq!([&ids[0], &ids[39]], [first, "s6"]);
    }
    browser.press("#causes details:nth-of-type(3) summary", &enter);
    let sorted = ids(browser);
    // A page with this listener is not kept in memory, so Back has to load it again.
    browser.value("addEventListener('unload', () => {})");
    browser.press("#causes .alone a", &enter);
    assert_eq!(browser.texts("h1"), [NAMES[4]]);
    browser.back();
    assert_eq!(ids(browser), sorted);
    assert_eq!(browser.texts("#causes .alone b"), ["1.5 of 2.25", "0 of 2.25"]);
    assert_eq!(browser.value("$('[type=search]').value"), "s");
}
