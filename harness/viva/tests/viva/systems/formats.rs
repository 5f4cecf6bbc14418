//! `viva check --format`, for a failure, for points that are pending, and for hostile output.

use std::path::Path;

use predicates::str::contains;
use quick_xml::events::Event;
use regex::Regex;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{RUNNER, hides_total, tests};
use crate::support::{check, checkout, folder, installed, viva};

const RUBRIC: &str = r#"
format = 1
[[check]]
id = "doubles"
points = 3
rule = "Print twice the number."
[[check.case]]
steps = [{ type = "2" }, { number = 4 }]
[[check.case]]
steps = [{ type = "13" }, { number = 26 }]
"#;
/// Right for 2. For 13 it prints whatever might act on a reader, and crashes on line 7.
const HOSTILE: &str = r#"number = int(input("Number? "))
if number == 13:
    print("\n::add-mask::x\r::stop-commands::x\n##[error]x %0A")
    print("</failure>]]><b>&\0\uffff\u202e")
    print("\x1b]52;c;eA==\x07\x1b]0;x\x07\x1b[6n\x1bP+q\x1b\\\x9b6n\x1b[?1000h\x1b[31mred")
    print("last words", 2 * number)
    raise ValueError("\n::warning::x")
print(2 * number)
"#;
const SHEET: &str = "fixtures/big-o/sheets/best-case-for-c.txt";

fn hostile() -> TempDir {
    folder(&[("double/assignment.toml", RUBRIC), ("work/a,b.py", HOSTILE)])
}

fn printed(within: &Path, assignment: &str, submission: &str, format: &str) -> String {
    let mut command = viva();
    command.current_dir(within).envs(RUNNER).env_remove("GITHUB_WORKSPACE");
    let ran = command.args(["check", assignment, submission, "--format", format]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&ran.stderr), "");
    String::from_utf8(ran.stdout).unwrap()
}

fn failure(format: &str) -> String {
    printed(hostile().path(), "./double", "work", format)
}

/// A sheet whose explanations wait for a person.
fn pending(format: &str) -> String {
    printed(&checkout(""), "big-o", SHEET, format)
}

/// A machine with no Python.
fn error(format: &str) -> String {
    let work = hostile();
    let mut command = viva();
    command.current_dir(work.path()).envs(RUNNER).env("PATH", "");
    let ran = command.args(["check", "./double", "work", "--format", format]).assert().code(2);
    String::from_utf8(ran.get_output().stdout.clone()).unwrap()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The names of the elements, in order.
fn elements(xml: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut names = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(start) => names.push(start.split(' ').next().unwrap().to_owned()),
            Event::Eof => return names,
            _ => {}
        }
    }
}

fn count(xml: &str, element: &str) -> usize {
    elements(xml).iter().filter(|name| *name == element).count()
}

#[test]
fn junit_keeps_a_programs_output_as_text() {
    if !installed("python3") {
        return;
    }
    let xml = failure("junit");
    let expected = "testsuites testsuite testcase system-out testcase failure system-out";
    assert_eq!(elements(&xml).join(" "), expected);
    assert!(
        xml.contains(r#"name="double" tests="2" failures="1" errors="0" skipped="0""#),
        "{xml}"
    );
    assert!(xml.contains("&lt;/failure&gt;"), "{xml}");
    assert!(xml.chars().all(|c| c == '\n' || !c.is_control() && c != '\u{ffff}'), "{xml:?}");
}

#[test]
fn junit_does_not_report_a_pending_check_as_a_failure() {
    let result = check("big-o", SHEET);
    let checks = result["checks"].as_array().unwrap();
    let waiting = checks.iter().filter(|check| check["score"].is_null()).count();
    assert!(waiting > 0);
    assert_eq!(count(&pending("junit"), "skipped"), waiting);
    let xml = error("junit");
    assert_eq!((count(&xml, "error"), count(&xml, "failure")), (2, 0));
}

#[test]
fn annotations_name_the_line_and_cannot_be_forged() {
    if !installed("python3") {
        return;
    }
    let log = failure("github");
    let lines: Vec<_> = log.split_terminator(['\n', '\r']).collect();
    let [error, total] = lines[..] else { panic!("{log}") };
    assert!(error.starts_with("::error title=doubles failed,file=work/a%2Cb.py,line=7::"), "{log}");
    assert!(error.contains("::add-mask::x") && error.contains("%250A"), "{log}");
    assert!(!log.contains("##["), "{log}");
    assert_eq!(total, "::notice title=viva::double: 1.5 of 3 points");
    let alone = printed(hostile().path(), "./double", "./work/a,b.py", "github");
    assert!(alone.contains(",file=work/a%2Cb.py,line=7::"), "{alone}");
}

#[test]
fn annotations_do_not_report_a_pending_check_as_an_error() {
    assert!(pending("github").contains("::notice title=a-why (pending%2C worth 1)::"));
    let log = error("github");
    assert!(
        log.contains("::warning title=doubles (pending") && !log.contains("::error title"),
        "{log}"
    );
}

#[test]
fn gradescope_gets_the_score_as_plain_text() {
    if !installed("python3") {
        return;
    }
    let results = parsed(&failure("gradescope"));
    let test = &tests(&results)[1];
    assert_eq!(results["score"], 1.5);
    assert_eq!(
        json!([test["status"], test["score"], test["max_score"]]),
        json!(["failed", 1.5, 3])
    );
    assert!(!hides_total(&results));
    for format in ["output_format", "test_output_format", "test_name_format"] {
        assert_eq!(results[format], "text");
    }
}

#[test]
fn gradescope_shows_no_total_while_a_check_is_pending() {
    for (text, id) in [(pending("gradescope"), "a-why"), (error("gradescope"), "doubles")] {
        let results = parsed(&text);
        let named = |test: &&Value| test["name"].as_str().unwrap().starts_with(id);
        let test = tests(&results).iter().find(named).unwrap();
        assert!(test.get("score").is_none() && test.get("status").is_none(), "{test}");
        assert!(results["output"].as_str().unwrap().contains("not a final grade"));
        assert!(hides_total(&results));
    }
}

#[test]
fn classroom50_gets_whole_numbers_that_add_up() {
    if !installed("python3") {
        return;
    }
    let mut file = parsed(&failure("classroom50"));
    let sum = |key| tests(&file).iter().map(|test| test[key].as_u64().unwrap()).sum::<u64>();
    assert_eq!((sum("score"), sum("max-score")), (150, 300));
    assert_eq!(json!([tests(&file)[0]["passed"], tests(&file)[1]["passed"]]), json!([true, false]));
    let fields = file.as_object_mut().unwrap();
    let moment = Regex::new(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$").unwrap();
    assert!(moment.is_match(fields.remove("datetime").unwrap().as_str().unwrap()));
    fields.remove("tests");
    let expected = json!({
        "schema": "classroom50/result/v1", "score": 150, "max-score": 300,
        "classroom": RUNNER[0].1, "assignment": RUNNER[1].1, "assignment_type": RUNNER[2].1,
        "owner": RUNNER[3].1, "submission": RUNNER[4].1, "commit": RUNNER[5].1,
        "release": RUNNER[6].1, "review": RUNNER[7].1,
    });
    assert_eq!(file, expected);
}

#[test]
fn classroom50_leaves_pending_points_out_of_the_maximum() {
    let result = check("big-o", SHEET);
    let settled = result["checks"].as_array().unwrap().iter().filter(|it| !it["score"].is_null());
    let most: u64 = settled.map(|check| check["max_score"].as_u64().unwrap()).sum();
    assert!(most < 10);
    assert_eq!(parsed(&pending("classroom50"))["max-score"], most * 100);
    assert_eq!(parsed(&error("classroom50"))["max-score"], 0);
}

#[test]
fn classroom50_names_a_variable_that_is_missing() {
    let mut command = viva();
    command.args(["check", "big-o", SHEET, "--format", "classroom50"]);
    let ran = command.envs(RUNNER).env_remove("SUBMISSION_TAG").assert();
    ran.code(2).stdout("").stderr(contains("SUBMISSION_TAG is not set"));
}

/// All that a recording sends to the terminal.
fn played(cast: &str) -> String {
    let mut lines = cast.lines().map(parsed);
    let header = lines.next().unwrap();
    assert_eq!(json!([header["version"], header["width"], header["height"]]), json!([2, 80, 24]));
    let events: Vec<(f64, String, String)> =
        lines.map(|event| serde_json::from_value(event).unwrap()).collect();
    assert!(events.is_sorted_by(|a, b| a.0 <= b.0) && events.iter().all(|event| event.1 == "o"));
    events.into_iter().map(|event| event.2).collect()
}

#[test]
fn a_recording_shows_the_fault_with_only_our_own_escape_codes() {
    if !installed("python3") {
        return;
    }
    assert!(played(&failure("asciicast")).contains("Traceback"));
    // A crash's output has lost its codes already.
    let wrong = HOSTILE.replace("raise ", "").replace("2 * number", "min(2 * number, 20)");
    let work = folder(&[("double/assignment.toml", RUBRIC), ("wrong.py", &wrong)]);
    let output = played(&printed(work.path(), "./double", "wrong.py", "asciicast"));
    let ours = Regex::new(r"\x1b\[(\d*[HmK]|2J)|\r\n").unwrap();
    let text = ours.replace_all(&output, "");
    assert!(text.chars().all(|c| !c.is_control() && c != '\u{202e}'), "{text:?}");
    for shown in ["Number? 13", "last words", "1.5 of 3 points"] {
        assert!(text.contains(shown), "{shown} is not in {text}");
    }
    assert!(output.contains("\x1b[31mred"), "{output:?}");
}

#[test]
fn a_recording_without_a_dialogue_shows_what_is_pending() {
    assert!(played(&pending("asciicast")).contains("pending"));
}
