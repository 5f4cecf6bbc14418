//! Annotations for GitHub Actions. A pending check is a notice or a warning, never an error.
//!
//! The runner executes any line that starts with `::` or contains `##[`. So every line here is a
//! command that viva wrote, and a student's text appears only as escaped data.

use std::path::{Path, PathBuf};

use viva_model::dialogue::text::visible;
use viva_model::result::{CheckResult, Status, SubmissionResult};

use super::{explanation, name, without_exhibits};
use crate::terminal;

/// The runner truncates longer messages, which would remove the advice at the end.
const MAX_CHARACTERS: usize = 4096;

/// `submission` is the file or folder that was graded.
pub fn render(result: &SubmissionResult, submission: &Path) -> String {
    let checks = result.checks.iter().filter_map(|check| annotation(check, submission));
    let summary = [&[terminal::total(result)], &result.notes[..]].concat().join("\n");
    checks.chain([command("notice", &[("title", "viva".to_owned())], &summary)]).collect()
}

fn annotation(check: &CheckResult, submission: &Path) -> Option<String> {
    let verdict = &check.verdict;
    let (level, title) = match (verdict.status, check.score) {
        (Status::Error, _) => ("warning", name(check)),
        (_, None) => ("notice", name(check)),
        (status @ (Status::Failed | Status::Blocked), _) => {
            ("error", format!("{} {}", verdict.id, status.name()))
        }
        _ => return None,
    };
    let mut properties = vec![("title", title)];
    if let Some(place) = &verdict.place
        && let Some(file) = in_repository(submission, &place.file)
    {
        properties.extend([("file", file.display().to_string()), ("line", place.line.to_string())]);
    }
    let mut message = explanation(check);
    if message.encode_utf16().count() > MAX_CHARACTERS {
        message = explanation(&without_exhibits(check));
    }
    Some(command(level, &properties, message.trim_end()))
}

/// Returns a graded file's path relative to the repository, or `None` for a file in an archive.
fn in_repository(submission: &Path, file: &str) -> Option<PathBuf> {
    let alone = submission.is_file() && submission.ends_with(file);
    let path = if alone { submission.to_owned() } else { submission.join(file) };
    let top = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE").unwrap_or(".".into()));
    Some(path.canonicalize().ok()?.strip_prefix(top.canonicalize().ok()?).ok()?.to_owned())
}

fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let property = |(key, value): &(&str, String)| {
        format!("{key}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    format!("::{level} {}::{}\n", properties.join(","), data(message))
}

/// Escapes a command's data. The log prints the message's lines again, and would read a line with
/// `##[` as one of the runner's own.
fn data(text: &str) -> String {
    visible(text).replace('%', "%25").replace('\n', "%0A").replace("##[", "## [")
}
