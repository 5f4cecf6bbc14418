//! What students and staff see of a repair, and what it does to a class's grades.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{checkout, folder, searching_viva, verdict};

/// Wrong for 10 only, because of its second line.
const SLIP: &str =
    "n = int(input('Number: '))\nif n > 10:\n    print(n * 2)\nelse:\n    print(n + 100)\n";
const REFERENCE: &str = "n = int(input())\nprint(n * 2 if n >= 10 else n + 100)\n";
const CASE: &str = "[[check.case]]\nsteps = [{ type = '{n}' }, { reference = 'numbers' }]\n";

/// A folder with the assignment `lab`, which tries the numbers from 1 to `last`, and `class/sam.py`.
struct Teacher(TempDir);

impl Teacher {
    fn new(last: usize, more: &str, program: &str) -> Teacher {
        let rubric = format!(
            "format = 1\n[[check]]\nid = 'it'\npoints = 10\nmax_after_miss = 3\nrule = 'Do it.'\n\
             {CASE}each = {{ n = {{ from = {}, to = {last} }} }}\n{more}",
            if last < 12 { 8 } else { 1 }
        );
        Teacher(folder(&[
            ("lab/assignment.toml", rubric.as_str()),
            ("lab/handout.md", "Do it."),
            ("lab/reference/it.py", REFERENCE),
            ("class/sam.py", program),
        ]))
    }

    /// Standard output, then standard error. The words of the line contain no spaces.
    fn viva(&self, line: &str) -> String {
        let output = searching_viva().current_dir(self.0.path()).args(line.split(' ')).output();
        let output = output.unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        let text = self.viva(&format!("{line} --format json"));
        serde_json::from_str(&text).unwrap_or_else(|_| panic!("no result: {text}"))
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn add_to_rubric(&self, text: &str) {
        let rubric = self.read("lab/assignment.toml") + text;
        fs::write(self.0.path().join("lab/assignment.toml"), rubric).unwrap();
    }

    fn stored_result(&self) -> Value {
        serde_json::from_str(&self.read("out/results/sam.json")).unwrap()
    }
}

/// The text of the repaired second line.
fn edit_of(result: &Value) -> String {
    assert_eq!(result["repair"]["edits"][0]["line"], 2, "{result:#}");
    result["repair"]["edits"][0]["after"].as_str().unwrap().to_owned()
}

#[test]
fn a_student_gets_the_verdict_and_then_the_line_and_staff_get_the_edit() {
    let teacher = Teacher::new(20, "", SLIP);
    let revealed = teacher.json("check lab class/sam.py --reveal");
    let edit = edit_of(&revealed);
    assert_eq!((&revealed["score"], &revealed["repair"]["score"]), (&json!(3), &json!(10)));
    assert_eq!(revealed, teacher.json("check lab class/sam.py --reveal"));

    let (verdicts, all) = (
        teacher.viva("check lab class/sam.py --no-repair"),
        teacher.viva("check lab class/sam.py"),
    );
    let hint = all.strip_prefix(&verdicts).unwrap_or_else(|| panic!("{all}"));
    assert!(
        hint.contains("sam.py:2") && hint.contains("on line 2 makes every case pass"),
        "{hint}"
    );
    assert!(!all.contains(&edit));
    let for_staff = teacher.viva("check lab class/sam.py --reveal");
    assert!(for_staff.contains("it would score 10") && for_staff.contains(&format!("+ {edit}")));
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let repair = |text: &str| {
        Teacher::new(20, "", text).json("check lab class/sam.py --reveal")["repair"].clone()
    };
    let plain = repair(SLIP);
    assert_eq!(plain["edits"][0]["before"], "if n > 10:");
    let saved_on_windows = repair(&format!("\u{feff}{}", SLIP.trim_end().replace('\n', "\r\n")));
    assert_eq!(
        (&saved_on_windows["edits"], &saved_on_windows["slips"]),
        (&plain["edits"], &plain["slips"])
    );
}

#[test]
fn fewer_than_ten_runs_give_no_hint() {
    let result = Teacher::new(11, "", SLIP).json("check lab class/sam.py --reveal");
    assert_eq!((&result["score"], &result["repair"]), (&json!(3), &Value::Null));
    assert_eq!(verdict(&result, "it")["place"], Value::Null);
}

#[test]
fn a_students_hint_is_the_kits_and_a_slip_that_only_hidden_cases_show_is_for_staff() {
    let hidden = format!("{CASE}hidden = true\neach = {{ n = [77, 78] }}\n");
    let hidden_slip = SLIP.replace("else:", "    if n == 77: print(1 // 0)\nelse:");
    let teacher = Teacher::new(20, &hidden, &hidden_slip);
    teacher.viva("kit lab --out kit.zip");
    let results = ["lab class/sam.py", "kit.zip class/sam.py", "kit.zip class/sam.py --reveal"];
    let results = results.map(|line| teacher.viva(&format!("check {line}")));
    for text in &results {
        let hint = text.split_once("sam.py:2").unwrap_or_else(|| panic!("{text}")).1;
        let words = hint.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains("on line 2 makes every case that you can see pass."), "{words}");
        assert!(!hint.contains("line 4") && !text.contains("77") && !text.contains("would score"));
    }

    let hidden = format!("{CASE}hidden = true\neach = {{ n = [10, 11] }}\n");
    let teacher = Teacher::new(20, "", SLIP);
    let shown_cases =
        teacher.read("lab/assignment.toml").replace("from = 1,", "from = 1, step = 2,");
    fs::write(teacher.0.path().join("lab/assignment.toml"), shown_cases + &hidden).unwrap();
    let searched = teacher.json("check lab class/sam.py");
    assert_eq!(searched, teacher.json("check lab class/sam.py --no-repair"));
    edit_of(&teacher.json("check lab class/sam.py --reveal"));
}

#[test]
fn a_regrade_adds_only_missing_searches_and_no_file_for_students_has_the_edit() {
    let teacher = Teacher::new(20, "", SLIP);
    assert!(!teacher.viva("grade lab class --out out --no-repair").contains("Searched"));
    assert_eq!(verdict(&teacher.stored_result(), "it")["place"], Value::Null);
    let summary = teacher.viva("grade lab class --out out");
    assert!(
        summary.contains("1 unchanged") && summary.contains("found a repair for 1"),
        "{summary}"
    );
    let summary = teacher.viva("grade lab class --out out --reveal");
    assert!(summary.contains("1 unchanged") && !summary.contains("Searched"), "{summary}");
    assert_eq!(verdict(&teacher.stored_result(), "it")["place"]["line"], 2);

    let page = teacher.read("out/report/students/sam.html");
    assert!(page.contains("it would score 10") && page.contains("For staff only"));
    assert!(teacher.viva("review out --student sam").contains("it would score 10"));
    teacher.viva("export out");
    for file in ["results/sam.json", "feedback/sam.html", "report/students/sam.html"] {
        let text = teacher.read(&format!("out/{file}"));
        assert!(text.contains("on line 2 makes every case pass"), "{file}");
        assert!(
            !["would score", "<ins>", "\"edits\""].iter().any(|it| text.contains(it)),
            "{file}"
        );
    }
}

#[test]
fn max_loss_needs_no_rerun_and_a_mark_replaces_it() {
    let teacher = Teacher::new(20, "", SLIP);
    teacher.viva("grade lab class --out out");
    teacher.add_to_rubric("[repair]\nmax_loss = 2\n");
    assert!(teacher.viva("rescore out").contains("sam: 3 -> 8"));
    assert!(teacher.read("out/grades.csv").contains("added 5 to the score.\",0,8"));
    assert!(teacher.stored_result()["notes"][0].as_str().unwrap().contains("at most 2 points"));
    let text = teacher.viva("check lab class/sam.py --format gradescope");
    let upload: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((&upload["score"], &upload["tests"][1]["score"]), (&json!(8), &json!(8)));
    assert!(teacher.viva("review out --student sam --set it=5 --reason Copied").contains("8 -> 5"));
    assert!(!teacher.read("out/grades.csv").contains("added"));
    assert!(teacher.viva("grade lab class --out new --no-repair").contains("was not applied to 1"));
}

#[test]
fn a_teachers_judge_guides_the_search() {
    let mut viva = searching_viva();
    viva.args(["check", "examples/nim", "--format", "json"]);
    let output = viva.arg(checkout("examples/nim/samples/counts-in-threes.py")).output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    let wins = verdict(&result, "wins");
    assert_eq!(wins["place"]["line"], 3, "{result:#}");
    assert!(wins["hint"].as_str().unwrap().starts_with("Play small heaps by hand."));
}
