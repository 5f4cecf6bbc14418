//! Typical mistakes in `assignment.toml`: each is shown at its line, with the fix.

use crate::support::{folder, viva};

const VALID: &str = r#"format = 1
title = "Sums"

[[check]]
id = "adds"
points = 2
rule = "Add."

[[check.case]]
each = { n = [1, 2] }
steps = [
  { type = "{n}" },
  { number = 3 },
]
"#;
const STEP: &str = "{ number = 3 }";
const TITLE: &str = "title = \"Sums\"";
const END: &str = "},\n]\n";

/// Each row has a piece of [`VALID`], the mistake that replaces it, the line that must be reported,
/// and text that the help must contain.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str, usize, &str)] = &[
    ("\"{n}\"", "{n}", 12, "in quotes"),
    ("[1, 2]", "[1, 2", 10, "close the square bracket"),
    ("type = ", "type: ", 12, "key = value"),
    ("points = 2", "points = 20%", 6, "without the % sign"),
    ("points = 2", "points = 2\nhints = { wrong_number = 'Add.' }", 7, "wrong-number"),
    ("points", "pionts", 6, "did you mean `points`?"),
    ("[[check]]", "[[checks]]", 9, "put a [[check]] above it"),
    ("[[check.case]]", "[[check.cases]]", 9, "did you mean `case`?"),
    ("[[check.case]]", "[[case]]", 9, "[[check.case]]"),
    ("[[check]]", "[check]", 4, "double brackets"),
    ("[[check.case]]", "[check.case]", 9, "double brackets"),
    (TITLE, "[[limits]]", 2, "single brackets"),
    ("format = 1\n", "", 1, "add `format = 1`"),
    ("format = 1", "format = 2\nfuture = true", 1, "newer viva"),
    ("points = 2\n", "", 4, "add `points = ...`"),
    ("rule = \"Add.\"\n", "", 4, "the handout's sentence"),
    ("points = 2", "points = \"2\"", 6, "remove the quotes"),
    ("points = 2", "points = 1,5", 6, "decimal point"),
    ("points = 2", "points = -2", 6, "zero or more"),
    ("points = 2", "points: 2", 6, "key = value"),
    ("points = 2", "points\u{a0}= 2", 6, "no-break space"),
    ("points = 2", "points = 2\npoints = 3", 7, "remove one"),
    ("points = 2", "points = 2\nhidden = True", 7, "lower case"),
    ("points = 2", "points = 2\nmax_after_miss = 3", 7, "lower it"),
    ("points = 2", "points = 2\nhints = \"Add\"", 7, "in braces"),
    ("\"Add.\"", "“Add.”", 7, "straight"),
    ("\"Add.\"", "\"Add.”", 7, "straight"),
    ("\"Add.\"", "\"Add.", 7, "close the quotes"),
    ("\"adds\"", "adds", 5, "in quotes"),
    ("\"adds\"", "\"adds up\"", 5, "rounds-up"),
    ("format = 1", "```toml\nformat = 1", 1, "remove the lines"),
    ("1\ntitle", "1\rtitle", 1, "line endings"),
    (TITLE, "// Sums", 2, "comment with #"),
    (TITLE, "languages = [\"c\"]", 2, "under [build]"),
    (TITLE, "build.languages = \"c\"", 2, "square brackets"),
    (TITLE, "build.languages = [\"pyhton\"]", 2, "did you mean `python`?"),
    (TITLE, "limits.cpu_seconds = -1", 2, "default"),
    (TITLE, "limits.memory_mb = 1.5", 2, "whole number"),
    (TITLE, "judge = { program = \"python3 judge.py\", checks = [\"adds\"] }", 2, "source file alone"),
    (TITLE, "judge = { program = \"assignment.toml\", checks = [\"add\"] }", 2, "did you mean `adds`?"),
    (TITLE, "judge = { program = \"assignment.toml\", checks = [\"adds\"] }", 5, "two checks"),
    (TITLE, "tests = { run = \"pytest\", reports = [\"r.xml\"] }", 2, "tests = [\"*\"]"),
    ("points = 2", "points = 2\ntests = [\"*\"]", 7, "add a [tests] section"),
    ("points = 2", "points = 2\nsource.uses = [\"nested-loop\"]", 7, "did you mean `nested-loops`?"),
    ("points = 2", "points = 2\nsource.never_calls = [\"sorted()\"]", 7, "bare name"),
    (END, "},\n]\npoints = 2", 15, "under [[check]]"),
    (END, "},\n]\nstdin = \"1\"", 15, "remove `stdin`"),
    (END, "},\n]\nfiles = { \"../in\" = \"\" }", 15, "relative name"),
    (END, "},\n]\n[[check]]\nid = \"adds\"\npoints = 1\nrule = \"\"", 16, "of its own"),
    (END, "},\n]\n[[check]]\nid = \"more\"\npoints = 1\nrule = \"\"", 16, "[[check.case]]"),
    (END, "},\n", 13, "close the bracket"),
    ("\"{n}\" },", "\"{n}\" }", 13, "comma"),
    ("\"{n}\"", "\"{m}\"", 12, "`n`"),
    ("\"{n}\"", "\"1\\n2\"", 12, "line break"),
    ("[1, 2]", "{ from = 9, to = 1 }", 10, "`from` is below"),
    ("[1, 2]", "{ from = 1, to = 9223372036854775807 }", 10, "fewer values"),
    ("[1, 2]", "\"1..9\"", 10, "square brackets"),
    ("each = { n = [1, 2] }", "table = [{ n = 1 },\n{ m = 2 }]", 11, "every row `n`"),
    (STEP, "{ expect = \"3\" }", 13, "`text`"),
    (STEP, "\"3\"", 13, "in braces"),
    (STEP, "{ refused = \"x\" }", 13, "refused = true"),
    (STEP, "{ type = 2 }", 9, "add a step"),
    (STEP, "{ number = \"three\" }", 13, "98.6"),
    (STEP, "{ text = \"3\", within = 1 }", 13, "same braces"),
    (STEP, "{ pattern = \"\\d+\" }", 13, "single quotes"),
    (STEP, "{ pattern = 'Sum (3' }", 13, "put \\ before"),
    (STEP, "{ reference = \"numbr\" }", 13, "did you mean `number`?"),
    (STEP, "{ reference = \"number\" }", 11, "reference/"),
];

/// Returns the error that `viva check` prints for this file. If the file is valid, the error is
/// about the missing submission.
fn error_for(rubric: &[u8]) -> String {
    let assignment = folder(&[("assignment.toml", rubric)]);
    let ran = viva().arg("check").arg(assignment.path()).arg("no-such-work").assert().code(2);
    String::from_utf8_lossy(&ran.get_output().stderr).into_owned()
}

#[test]
fn each_mistake_is_shown_at_its_line_with_the_fix() {
    let unhelpful = MISTAKES.iter().filter_map(|(valid, written, line, fix)| {
        let error = error_for(VALID.replacen(valid, written, 1).as_bytes());
        let helps = error.split_once("\nhelp: ").is_some_and(|(_, help)| help.contains(fix));
        let placed = error.contains(&format!("assignment.toml:{line}: "));
        (!helps || !placed).then(|| format!("wanted line {line} and {fix}:\n{error}\n"))
    });
    let unhelpful: String = unhelpful.collect();
    assert!(unhelpful.is_empty(), "{unhelpful}");
}

#[test]
fn a_file_from_windows_is_read_or_refused_with_the_cause() {
    let windows = format!("\u{feff}{}", VALID.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for valid in [windows.as_bytes(), &wide] {
        assert!(error_for(valid).contains("no-such-work"));
    }
    let latin: Vec<u8> = VALID.bytes().map(|byte| if byte == b'A' { 0xc4 } else { byte }).collect();
    let error = error_for(&latin);
    assert!(
        error.contains("assignment.toml:7: ") && error.contains("save the file as UTF-8"),
        "{error}"
    );
}
