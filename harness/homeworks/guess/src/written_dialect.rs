//! Dialects that a person wrote down, for programs whose dialect viva cannot learn.

use serde::Deserialize;
use viva_model::submission::{File, Submission};

use super::dialect::Dialect;

pub const FILE: &str = "viva-dialect.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DialectFile {
    format: u32,
    dialect: Dialect,
}

/// Reads the dialect file of a submission, if it has one. The error says what is wrong with the
/// file.
pub fn in_submission(submission: &Submission) -> Option<Result<Dialect, String>> {
    // Editors may add `.txt` to the name, and course systems may add `-1`.
    let named = |file: &&File| {
        let name = file.path.rsplit('/').next().unwrap_or_default().to_lowercase();
        name.contains("viva-dialect") && name.contains(".toml")
    };
    let file = submission.files.iter().find(named)?;
    Some(parse(&file.text()).map_err(|fault| format!("I cannot use {}: {fault}", file.path)))
}

fn parse(text: &str) -> Result<Dialect, String> {
    let file: DialectFile = toml::from_str(text).map_err(|fault| fault.to_string())?;
    if file.format != 1 {
        return Err(format!("this viva reads `format = 1`, not {}", file.format));
    }
    file.dialect.check()?;
    Ok(file.dialect)
}

/// Returns two captions with example text: one for a student's file, and one for the instructor's
/// `assignment.toml`.
pub fn instructions(dialect: &Dialect, student: Option<&str>) -> [(String, String); 2] {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let list =
        |lines: &[String]| lines.iter().map(|line| quoted(line)).collect::<Vec<_>>().join(", ");
    let keys = [
        ("start", &dialect.start, "before the first guess; \"\" is Enter"),
        ("lower", &dialect.lower, "when the secret is lower than the guess"),
        ("higher", &dialect.higher, "when the secret is higher than the guess"),
        ("right", &dialect.right, "when the guess is right"),
    ];
    let keys: String = keys
        .iter()
        .map(|(key, lines, when)| format!("{:24} # {when}\n", format!("{key} = [{}]", list(lines))))
        .collect();
    let id = quoted(student.unwrap_or("STUDENT-ID"));
    [
        (
            format!(
                "To tell me what to type, hand in a file {FILE} like this, one string for each prompt"
            ),
            format!("format = 1\n\n[dialect]\n{keys}"),
        ),
        (
            "Or the instructor adds this to assignment.toml".to_owned(),
            format!("[guess.students.{id}]\n{keys}"),
        ),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_review_shows_can_be_handed_in_as_it_is() {
        let lines = |lines: &[&str]| lines.iter().map(|line| line.to_string()).collect();
        let dialect = Dialect {
            start: lines(&["", "{high}"]),
            lower: lines(&["n", "\"<\""]),
            higher: lines(&["n", "é"]),
            right: lines(&["y"]),
        };
        assert_eq!(parse(&instructions(&dialect, None)[0].1), Ok(dialect));
    }

    #[test]
    fn an_empty_direction_is_refused() {
        let text = "format = 1\n[dialect]\nlower = []\nhigher = [\"h\"]\nright = [\"c\"]";
        assert!(parse(text).unwrap_err().contains("`lower`"));
    }
}
