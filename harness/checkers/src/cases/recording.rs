//! Adds a case to the text of `assignment.toml`, and leaves the rest as the teacher wrote it.

use anyhow::{Context, Result};
use toml::Value;
use toml::de::{DeTable, DeValue};
use viva_assignment::Rubric;
use viva_model::dialogue::Transcript;

/// A case that types what was typed in this dialogue, and expects the same screen.
pub fn case_text(name: &str, args: &[String], transcript: &Transcript) -> String {
    let mut text = format!("[[check.case]]\nsnapshot = {}\n", Value::from(name));
    if !args.is_empty() {
        text += &format!("args = {}\n", Value::from(args.to_vec()));
    }
    let step = |line: &str| match line {
        "\u{4}" => "  { eof = true },\n".to_owned(),
        line => format!("  {{ type = {} }},\n", Value::from(line)),
    };
    let steps: String = transcript.typed().map(step).collect();
    if !steps.is_empty() {
        text += &format!("steps = [\n{steps}]\n");
    }
    text
}

/// `rubric` was read from `text`. Returns the text with the case at the end of the check `id`, which is added if there is none.
pub fn with_case(text: &str, rubric: &Rubric, id: &str, case: &str) -> Result<String> {
    let index = rubric.checks.iter().position(|rule| rule.id == id);
    let (at, new) = match index {
        Some(index) => {
            (end_of_check(text, index).context("cannot find the check's end")?, case.to_owned())
        }
        None => {
            let rule = "Print exactly what the sample dialogue shows.";
            let check =
                format!("[[check]]\nid = {}\npoints = 1\nrule = \"{rule}\"\n", Value::from(id));
            (text.len(), format!("{check}\n{case}"))
        }
    };
    let (before, after) = (text[..at].trim_end(), &text[at..]);
    let new = format!("\n\n{new}{}", if after.is_empty() { "" } else { "\n" });
    let new = if text.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
    Ok(format!("{before}{new}{after}"))
}

/// Where the next check starts, with the comments above it; or else the end of the text.
fn end_of_check(text: &str, index: usize) -> Option<usize> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let Some(next) = root.get("check")?.get_ref().get(index + 1) else { return Some(text.len()) };
    let above = text[..next.span().start].split_inclusive('\n').rev();
    let comments = above.take_while(|line| line.trim_start().starts_with('#'));
    Some(next.span().start - comments.map(str::len).sum::<usize>())
}
