//! Tests the repair that is filed for a sample: searches for it, applies its edits as a user's script
//! would, and grades the outcome.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use viva_model::progress::Unobserved;
use viva_model::result::{Audience, Findings, LineEdit, Points};
use viva_model::submission::Submission;

use crate::Grader;
use crate::repair::Method;

/// The repair that a sample must get.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedRepair {
    /// The lines that its edits replace.
    lines: Vec<usize>,
    /// What the repaired program earns. Absent when that is pending.
    score: Option<Points>,
}

impl ExpectedRepair {
    /// The error describes the first difference.
    pub fn check(
        &self,
        grader: &Grader,
        sample: &Submission,
        mut findings: Findings,
    ) -> Result<()> {
        grader.search_for_repairs(None, sample, &mut findings, Method::default(), &Unobserved)?;
        let result = grader.assignment().rubric.result(&findings, Audience::Staff);
        let repair = result.repair.context("a repair is filed, but viva found none")?;
        let (lines, filed) = (Vec::from_iter(repair.edits.iter().map(|it| it.line)), &self.lines);
        ensure!(lines == *filed, "the repair changes the lines {lines:?}, but {filed:?} is filed");
        let shown = |score: Option<Points>| score.map_or("pending".to_owned(), |it| it.to_string());
        let (stated, filed) = (shown(repair.score), shown(self.score));
        ensure!(stated == filed, "the repair's score is {stated}, but {filed} is filed");
        let earned = shown(grader.result(&edited(sample, &repair.edits)?).score);
        ensure!(earned == stated, "the repair's score is {stated}, but its edits earn {earned}");
        Ok(())
    }
}

fn edited(sample: &Submission, edits: &[LineEdit]) -> Result<Submission> {
    let mut edited = sample.clone();
    // From the last line to the first, because an edit may change the numbers of those after it.
    for LineEdit { file: path, line, before, after } in edits.iter().rev() {
        let file = edited.files.iter_mut().find(|file| file.path == *path);
        let file = file.with_context(|| format!("the repair edits {path}, which is not there"))?;
        let text = file.text();
        let mut lines: Vec<&str> = text.lines().collect();
        let is_there = line.checked_sub(1).and_then(|at| lines.get(at)) == Some(&before.as_str());
        ensure!(is_there, "the repair replaces `{before}`, which is not line {line} of {path}");
        lines.splice(line - 1..*line, after.lines());
        file.bytes = (lines.join("\n") + "\n").into_bytes();
    }
    Ok(edited)
}

#[cfg(test)]
mod tests {
    use viva_model::submission::File;

    use super::*;

    #[test]
    fn an_edit_replaces_its_line_with_any_number_of_lines_and_must_match_it() {
        let sample = Submission::new(vec![File { path: "a".into(), bytes: "1\r\n2\r\n3".into() }]);
        let edit = |line, before: &str, after: &str| LineEdit {
            file: "a".into(),
            line,
            before: before.into(),
            after: after.into(),
        };
        let outcome = edited(&sample, &[edit(1, "1", "x\ny"), edit(2, "2", "")]).unwrap();
        assert_eq!(outcome.files[0].text(), "x\ny\n3\n");
        for wrong in [edit(0, "1", ""), edit(2, "1", ""), edit(4, "", "x")] {
            assert!(edited(&sample, &[wrong]).is_err());
        }
    }
}
