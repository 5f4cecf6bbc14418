//! The class report, opened from disk in a real browser.

use serde_json::{Value, json};

use super::browser::{Browser, END, ENTER, TAB};
use super::{SIGNED, TeacherFolder, UNSIGNED};
use crate::support::installed;

/// Would make an element if it got out of text, an attribute, a script or a template.
const MARKUP: &str = "\"'></template></script></pre></title><b class=pwned>&lt;";
const REMARK: &str = "/* <b class=pwned> is our peculiar remark */";
const ODD_ID: &str = "a\"><b class=pwned> #1?%41";

fn exhibits() -> Value {
    let output = format!("\x1b[2J\x1b[31m{MARKUP}\x1b[0m\n50? ");
    let turns = json!([{"output": output, "typed": MARKUP}, {"output": "\x1b[2J\x1b[Hbye"}]);
    let end = json!({"crashed": {"summary": MARKUP, "trace": MARKUP}});
    json!([
        {"kind": "dialogue", "caption": MARKUP, "transcript": {"turns": turns, "end": end}},
        {"kind": "text", "caption": MARKUP, "text": MARKUP},
        {"kind": "diff", "caption": MARKUP, "expected": "a\n", "actual": MARKUP},
        {"kind": "ruler", "row": "x".repeat(80) + MARKUP, "width": 80},
        {"kind": "guess-tree", "nodes": [{"guess": 99, "lower": "empty", "higher": {"missed": [100]}}]},
        {"kind": "table", "caption": MARKUP, "header": [MARKUP], "rows": [["a"], [MARKUP]], "marked": [1]},
    ])
}

/// Four students, of whom one has markup wherever a student's text can be, and two have one program.
fn graded() -> TeacherFolder {
    let odd = format!("{ODD_ID}.py");
    let teacher = TeacherFolder::with(&[
        (&*odd, UNSIGNED),
        ("bo.py", SIGNED),
        ("cyril.py", UNSIGNED),
        ("zoë.py", SIGNED),
    ]);
    teacher.run("grade lab class --out out");
    let program = format!("/* {MARKUP}\x1b\u{202e} */\n{}{REMARK}", super::guesser(100));
    for id in [ODD_ID, "bo"] {
        teacher.edit_findings(id, |findings| {
            let result = &mut findings["programs"][0];
            result["language"] = "c".into();
            result["files"] = json!([{"path": MARKUP, "text": program}]);
        });
    }
    teacher.edit_findings(ODD_ID, |findings| {
        let check = &mut findings["programs"][0]["verdicts"][0];
        ["message", "expected", "hint"].iter().for_each(|field| check[field] = MARKUP.into());
        check["place"] = json!({"file": MARKUP, "line": 1, "code": MARKUP});
        check["exhibits"] = exhibits();
    });
    teacher.run("rescore out");
    teacher
}

#[test]
fn a_students_page_names_nobody_else_and_sources_are_laid_out_by_student() {
    let teacher = graded();
    let page = teacher.read("out/report/students/cyril.html");
    assert!(page.contains("cyril") && !page.contains("zoë") && !page.contains("pwned"));
    let sources = teacher.files("out/report/sources/c");
    let folders: Vec<_> = sources.keys().map(|path| path.parent().unwrap()).collect();
    assert_eq!(folders, [ODD_ID, "bo"]);
}

#[test]
fn the_report_works_in_a_browser() {
    if !installed("chromedriver") {
        return;
    }
    let (teacher, browser) = (graded(), Browser::start());
    browser.resize(360);
    browser.open(&teacher.path("out/report.html"));
    is_text_and_fits(&browser);
    groups_open_by_keyboard(&browser);
    table_sorts_and_filters(&browser);
    follows_dark_mode(&browser);

    // Opening the same page again would keep its search.
    browser.open(&teacher.path("out/report/similar.html"));
    browser.open(&teacher.path("out/report.html"));
    browser.press(".students a", &ENTER.to_string());
    assert_eq!(browser.texts("h1"), [ODD_ID]);
    is_text_and_fits(&browser);
    exhibits_are_drawn(&browser);
    replay_steps_by_keyboard(&browser);

    browser.open(&teacher.path("out/report/similar.html"));
    is_text_and_fits(&browser);
    assert_eq!(browser.texts("h3"), [ODD_ID, "bo"]);
    assert_eq!(browser.texts("#groups .members a"), [ODD_ID, "bo"]);
    assert!(browser.texts(".evidence code").contains(&REMARK.to_owned()));
    assert!(browser.texts("mark").contains(&"low = guess + 1;".to_owned()));
    assert_eq!(browser.complaints(), json!([]));
}

fn is_text_and_fits(browser: &Browser) {
    assert_eq!(browser.value("$$('.pwned').length"), 0);
    assert_eq!(browser.value("/[\\x1b\\u202e]/.test(document.body.textContent)"), false);
    assert_eq!(browser.value("document.documentElement.scrollWidth <= 360"), true);
}

fn groups_open_by_keyboard(browser: &Browser) {
    assert_eq!(browser.texts(".count"), ["2"]);
    assert_eq!(browser.texts(".rates b"), ["50%"]);
    assert!(browser.texts(".members a").is_empty());
    browser.press(".group summary", &ENTER.to_string());
    assert_eq!(browser.texts(".members a"), [ODD_ID, "cyril"]);
    is_text_and_fits(browser);
}

fn table_sorts_and_filters(browser: &Browser) {
    let listed = || browser.texts(".students tbody th");
    browser.press(".students button", &format!("{TAB}{ENTER}{ENTER}"));
    assert_eq!(listed(), ["bo", "zoë", ODD_ID, "cyril"]);
    browser.press("select", &END.to_string());
    assert_eq!(listed(), [ODD_ID, "cyril"]);
    browser.press("select", "E");
    browser.press("[type=search]", "ZOE");
    assert_eq!(listed(), ["zoë"]);
}

fn follows_dark_mode(browser: &Browser) {
    let red_of_page = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]";
    for (scheme, dark) in [("dark", true), ("light", false)] {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.devtools("Emulation.setEmulatedMedia", features);
        assert_eq!(browser.value(&format!("{red_of_page} < 128")), dark);
    }
}

fn exhibits_are_drawn(browser: &Browser) {
    for css in [".message", ".transcript kbd", ".text", ".ruler mark", ".marked"] {
        assert_eq!(browser.texts(css), [MARKUP], "{css}");
    }
    assert_eq!(browser.texts(".diff .actual"), [MARKUP.replace(' ', "·")]);
    assert_eq!(browser.texts(".tree .missed text"), ["100"]);
    assert_eq!(browser.texts(".listing mark").len(), 1);
}

fn replay_steps_by_keyboard(browser: &Browser) {
    browser.press(".play", &format!("{ENTER}{ENTER}"));
    assert!(browser.texts(".transcript").is_empty());
    browser.press("[type=range]", &END.to_string());
    assert_eq!(browser.texts(".screen"), ["bye"]);
    browser.press("[type=range]", "\u{e012}");
    assert_eq!(browser.texts(".screen .c1"), [MARKUP]);
    assert_eq!(browser.texts(".screen .typed"), [MARKUP]);
    assert_eq!(browser.value("$('.screen').scrollWidth <= $('.screen').clientWidth"), true);
    browser.press(".whole", &ENTER.to_string());
    assert_eq!(browser.texts(".transcript").len(), 1);
}
