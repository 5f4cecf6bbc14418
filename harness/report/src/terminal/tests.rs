//! The report as a student reads it, with its colours stripped.

use anstream::adapter::strip_str;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::json;
use viva_model::dialogue::{Crash, End, Limit, Place, Transcript, Turn};
use viva_model::result::{Branch, Exhibit, SearchNode};

use super::*;

fn worth(verdict: Verdict, score: Option<f64>, most: f64) -> CheckResult {
    let rule = format!("The rule of {}.", verdict.id);
    let (score, max_score) = (score.map(Points::new), Points::new(most));
    CheckResult {
        verdict,
        score,
        max_score,
        rule,
        repair_hint: None,
        refund: None,
        bonus: None,
        items: Vec::new(),
    }
}

fn report(checks: Vec<CheckResult>) -> String {
    let mut result: SubmissionResult = serde_json::from_value(json!({
        "format": 1, "assignment": "sample", "score": 0, "max_score": 0, "dialogues": 1,
        "checks": checks, "files": [{"path": "Game.java", "text": ""}],
        "notes": ["There are two programs here; I ran Game.java."],
    }))
    .unwrap();
    result.add_up();
    render(&result)
}

fn drawn(exhibit: Exhibit) -> String {
    let mut out = TextWriter::default();
    exhibits::write(&mut out, &exhibit);
    strip_str(&out.finish()).to_string()
}

fn transcript(turns: &[(&str, Option<&str>)], end: End) -> Transcript {
    let turn = |&(output, typed): &(&str, Option<&str>)| Turn {
        output: output.to_owned(),
        typed: typed.map(str::to_owned),
        ..Turn::default()
    };
    Transcript { turns: turns.iter().map(turn).collect(), end, ..Transcript::default() }
}

fn diff(expected: &str, actual: &str) -> String {
    drawn(Exhibit::Diff {
        caption: String::new(),
        expected: expected.into(),
        actual: actual.into(),
    })
}

#[test]
fn every_status() {
    let place = Place { file: "Game.java".into(), line: 12, code: "    int x = 1 / n;".into() };
    let crash = Crash { trace: "Exception: / by zero\n\tat Game.main".into(), ..Crash::default() };
    let played = transcript(
        &[("Ready?\n", Some("")), ("Is it 5? ", Some("no")), ("", None)],
        End::Crashed(crash),
    );
    let failed = Verdict::failed("finds", "crash", "Your program crashed after I typed `no`.")
        .at(Some(place))
        .expected("another number")
        .hint("A hint that is long enough to need a second line hangs from its label, as this one does.")
        .dialogue("With the secret 7", &played);
    let checks = vec![
        worth(Verdict::passed("builds", "It builds.").note("There is a warning."), Some(0.0), 0.0),
        worth(failed, Some(1.5), 6.0),
        worth(Verdict::blocked("halves", "finds"), Some(0.0), 2.0),
        worth(Verdict::new("rows", Status::Waived, "This rule came later."), Some(1.0), 1.0),
        worth(Verdict::review("why", "Read the explanation."), None, 1.0),
        worth(Verdict::new("tests", Status::Error, "pytest is not installed."), None, 2.0),
    ];
    insta::assert_snapshot!(strip_str(&report(checks)).to_string());
}

#[test]
fn long_and_repetitive_dialogues_are_shortened() {
    let row = |from: i32| (from..from + 20).map(|n| format!("{n} ")).collect::<String>() + "\n";
    let list = (0..6).map(|n| row(100 + 20 * n)).collect::<String>() + "\x1b[31mThere?\x1b[0m ";
    let flood = "again\n".repeat(500);
    let mut turns = vec![(list.as_str(), Some("yes"))];
    turns.extend([("Is it 99? ", Some("higher")); 30]);
    turns.extend([("? ", Some("\u{4}")), (flood.as_str(), None)]);
    let played = transcript(&turns, End::Limit(Limit::Output));
    insta::assert_snapshot!(drawn(Exhibit::dialogue("With the secret 100", &played)));
}

#[test]
fn a_row_against_its_ruler() {
    let row = (128..150).map(|n| n.to_string()).collect::<Vec<_>>().join(" ");
    insta::assert_snapshot!(drawn(Exhibit::Ruler { row, width: 80 }));
}

#[test]
fn diffs_show_invisible_characters() {
    let diffs = [
        diff("a\nb\nc\nTotal: 5\nend\n", "a\nb\nc\nTotal:\t5  \nend\n"),
        diff("5 kg\n", "5\u{a0}kg\r\n"),
        diff("done\n", "done"),
        diff("one\ntwo\n", "one\n"),
        diff("hello", ""),
    ];
    insta::assert_snapshot!(diffs.join("\n"));
}

#[test]
fn a_diff_reaches_its_first_difference_however_late_it_comes() {
    for length in [0, 66, 67, 68, 134, 5000] {
        let same = "line\n".repeat(length) + &"x".repeat(length);
        let shown = diff(&format!("{same}A{same}"), &format!("{same}B{same}"));
        let lines: Vec<_> = shown.lines().collect();
        let mark = lines.iter().position(|line| line.ends_with('^')).unwrap();
        assert_eq!(lines[mark - 1].chars().nth(lines[mark].len() - 1), Some('B'), "{shown}");
        assert!(shown.contains('A') && lines.len() < 50, "{shown}");
    }
}

#[test]
fn the_search_tree_keeps_only_what_goes_wrong() {
    let node = |tried: u8, lower, higher| SearchNode { value: tried.into(), lower, higher };
    let nodes = vec![
        node(50, Branch::Node(1), Branch::Node(3)),
        node(25, Branch::Node(2), Branch::Node(6)),
        node(4, Branch::Missed(vec![0, 1, 2, 3]), Branch::Empty),
        node(75, Branch::Empty, Branch::Node(4)),
        node(88, Branch::Empty, Branch::Node(5)),
        node(99, Branch::Empty, Branch::Missed(vec![100])),
        node(37, Branch::Empty, Branch::Empty),
    ];
    insta::assert_snapshot!(drawn(Exhibit::SearchTree { nodes }));
}

#[test]
fn a_table_marks_its_rows_without_colour() {
    let row = |cells: [&str; 2]| cells.map(str::to_owned).to_vec();
    let rows = vec![row(["ASKED 4 2", "1 1 9"]), row(["you ask for 4", "1 1 9"])];
    let header = row(["message", "your hand"]);
    let table = Exhibit::Table { caption: "The last turns".into(), header, rows, marked: vec![1] };
    insta::assert_snapshot!(drawn(table));
}

#[test]
fn escape_codes_in_a_students_text_never_reach_the_terminal() {
    let pieces =
        ["\x1b[5m", "\x1b]0;x\x07", "\r", "\n", "\t", "\u{9b}", "\u{202e}", "界", " ", "word"];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..200 {
        let mut text = || -> String {
            let length = random.next_u32() % 60;
            (0..length).map(|_| pieces[random.next_u32() as usize % pieces.len()]).collect()
        };
        let crash = End::Crashed(Crash { trace: text(), ..Crash::default() });
        let verdict = Verdict::failed(&text(), &text(), text())
            .at(Some(Place { file: text(), line: 1, code: text() }))
            .expected(text())
            .note(text())
            .dialogue(text(), &transcript(&[(&text(), Some(&text())), (&text(), None)], crash))
            .showing(Exhibit::Text { caption: text(), text: text() })
            .showing(Exhibit::Diff { caption: text(), expected: text(), actual: text() })
            .showing(Exhibit::Ruler { row: text(), width: text().len() })
            .showing(Exhibit::Table {
                caption: text(),
                header: vec![text()],
                rows: vec![vec![text(), text()]],
                marked: vec![],
            });
        let shown = report(vec![worth(verdict, Some(0.0), 1.0)]);
        assert!(!shown.contains("\x1b[5m") && !shown.contains("\x1b]"), "{shown:?}");
        assert!(!shown.contains(['\r', '\t', '\x07', '\u{9b}', '\u{202e}']), "{shown:?}");
    }
}
