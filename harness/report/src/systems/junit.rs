//! JUnit XML. A pending check is `skipped`, or an `error` if the machine failed: never a `failure`.

use quick_xml::escape::escape;
use viva_model::dialogue::text::visible;
use viva_model::result::{CheckResult, Status, SubmissionResult};

use super::explanation;
use crate::terminal;

pub fn render(result: &SubmissionResult) -> String {
    let count = |name| result.checks.iter().filter(|check| element(check) == name).count();
    let (tests, skipped) = (result.checks.len(), count("skipped"));
    let counts =
        format!(r#"tests="{tests}" failures="{}" errors="{}""#, count("failure"), count("error"));
    let suite = xml(&result.assignment);
    let cases: String = result.checks.iter().map(|check| case(&suite, check)).collect();
    let summary = xml(&[&result.notes[..], &[terminal::total(result)]].concat().join("\n"));
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="viva" {counts}>
  <testsuite name="{suite}" {counts} skipped="{skipped}">
{cases}    <system-out>{summary}</system-out>
  </testsuite>
</testsuites>
"#
    )
}

fn element(check: &CheckResult) -> &'static str {
    match (check.verdict.status, check.score) {
        (Status::Error, _) => "error",
        (_, None) => "skipped",
        (Status::Failed | Status::Blocked, _) => "failure",
        _ => "system-out",
    }
}

fn case(suite: &str, check: &CheckResult) -> String {
    let (verdict, element) = (&check.verdict, element(check));
    let kind = xml(verdict.cause.as_deref().unwrap_or(verdict.status.name()));
    let message = xml(&verdict.message);
    let attributes = match element {
        "system-out" => String::new(),
        "skipped" => format!(r#" message="Pending: {message}""#),
        _ => format!(r#" type="{kind}" message="{message}""#),
    };
    let (id, text) = (xml(&verdict.id), xml(&explanation(check)));
    format!(
        r#"    <testcase classname="{suite}" name="{id}">
      <{element}{attributes}>{text}</{element}>
    </testcase>
"#
    )
}

/// Escapes text. XML 1.0 cannot represent most control characters, U+FFFE or U+FFFF.
fn xml(text: &str) -> String {
    escape(visible(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}
