//! Reads the findings in the output of a linter or a formatter.

use std::sync::LazyLock;

use regex::Regex;

/// `file:line: text` or `file:line:column: text`, perhaps after a level such as `[WARN]`.
static ON_ONE_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:\[\w+\] )?(?<file>[^:]+):(?<line>\d+)(?::\d+)?:? (?:(?:warning|error|style): )?(?<text>.+)",
    )
});
/// `--> file:line:column`, below the text.
static BELOW_TEXT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ *--> (?<file>[^:]+):(?<line>\d+)"));
static HUNK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^@@ -(\d+)"));
/// A code such as `F401` at the start, or a name in brackets at the end.
static RULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Z]+\d+\b|[\[(][\w./,-]+[\])]$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

#[derive(Debug, PartialEq)]
pub struct Finding<'a> {
    pub file: &'a str,
    pub line: usize,
    pub text: &'a str,
}

impl Finding<'_> {
    /// What the findings of one rule have in common.
    pub fn rule(&self) -> &str {
        RULE.find(self.text).map_or(self.text, |found| found.as_str())
    }
}

pub fn read(output: &str) -> Vec<Finding<'_>> {
    if output.lines().any(|line| HUNK.is_match(line)) {
        return in_diff(output);
    }
    let lines: Vec<_> = output.lines().collect();
    let finding = |index: usize| {
        let found =
            BELOW_TEXT.captures(lines[index]).or_else(|| ON_ONE_LINE.captures(lines[index]))?;
        let text = found
            .name("text")
            .map(|it| it.as_str())
            .or_else(|| Some(lines[index.checked_sub(1)?]))?;
        let finding =
            Finding { file: found.name("file")?.as_str(), line: found["line"].parse().ok()?, text };
        (!text.starts_with("note: ")).then_some(finding)
    };
    (0..lines.len()).filter_map(finding).collect()
}

/// One finding for each line that a formatter would change, and for each place where it would add some.
fn in_diff(output: &str) -> Vec<Finding<'_>> {
    let (mut findings, mut file, mut line, mut is_in_change) = (Vec::new(), "", 0, false);
    let mut rows = output.lines().peekable();
    while let Some(row) = rows.next() {
        if let Some(name) =
            row.strip_prefix("--- ").filter(|_| rows.next_if(|it| it.starts_with("+++ ")).is_some())
        {
            let name = name.split('\t').next().unwrap_or(name);
            file = name.strip_suffix(".orig").unwrap_or(name);
        } else if let Some(hunk) = HUNK.captures(row) {
            (line, is_in_change) = (hunk[1].parse().unwrap_or(1), false);
        } else {
            let is_change = row.starts_with(['+', '-']);
            if row.starts_with('-') || is_change && !is_in_change {
                findings.push(Finding {
                    file,
                    line,
                    text: "The formatter lays this out differently.",
                });
            }
            is_in_change = is_change;
            line = line.saturating_add(usize::from(!row.starts_with(['+', '\\'])));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_usual_formats_give_the_file_the_line_and_the_rule() {
        let outputs = [
            ("a b.py:3:1: F401 [*] `os` is unused\nFound 1 error.", "a b.py", "F401"),
            ("F401 [*] `os` is unused\n --> a.py:3:8\n  |\n3 | import os", "a.py", "F401"),
            (
                "Starting audit...\n[WARN] /x/A.java:3:5: Use braces. [NeedBraces]",
                "/x/A.java",
                "[NeedBraces]",
            ),
            ("a.c:3:9: warning: unused [-Wunused]\na.c:1:1: note: here", "a.c", "[-Wunused]"),
            (
                "--- a.py\t2026\n+++ a.py\n@@ -2,3 +2,3 @@\n x\n-y=1\n+y = 1\n z",
                "a.py",
                "The formatter lays this out differently.",
            ),
        ];
        for (output, file, rule) in outputs {
            let findings = read(output);
            assert_eq!(
                Vec::from_iter(findings.iter().map(|it| (it.file, it.line, it.rule()))),
                [(file, 3, rule)]
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_diff_gives_each_changed_line(changed in prop::collection::vec(any::<bool>(), 1..20)) {
            let rows: String = changed.iter().map(|&it| if it { "-old\n+new\n" } else { " same\n" }).collect();
            let diff = format!("--- a.go.orig\n+++ a.go\n@@ -1,9 +1,9 @@\n{rows}");
            let starts = (0..changed.len()).filter(|&at| changed[at]);
            let expected: Vec<_> = starts.map(|at| ("a.go", at + 1)).collect();
            prop_assert_eq!(Vec::from_iter(read(&diff).iter().map(|it| (it.file, it.line))), expected);
        }
    }
}
