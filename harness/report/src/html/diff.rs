//! Compares the expected text with the printed text, line by line.

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The number of lines that are shown before the first difference.
const CONTEXT: usize = 3;
/// The maximum number of lines of each text that are compared.
const MAX_LINES: usize = 200;

#[derive(Debug, PartialEq)]
pub struct Row {
    /// `same`, `expected`, `actual` or `gap`.
    pub kind: &'static str,
    pub before: String,
    /// The part that differs, with its invisible characters shown.
    pub marked: String,
    pub after: String,
}

pub fn rows(expected: &str, actual: &str) -> Vec<Row> {
    let [expected, actual] =
        [expected, actual].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let same = expected.iter().zip(&actual).take_while(|(a, b)| a == b).count();
    let start = same.saturating_sub(CONTEXT);
    let [old, new] = [&expected, &actual].map(|all| &all[start..all.len().min(start + MAX_LINES)]);
    let mut rows = Vec::new();
    if start > 0 {
        rows.push(unmarked("gap", "(the lines above are the same)"));
    }
    for step in capture_diff_slices(Algorithm::Myers, old, new) {
        let (tag, in_old, in_new) = step.as_tag_tuple();
        let (old, new) = (&old[in_old], &new[in_new]);
        if tag == DiffTag::Equal {
            rows.extend(old.iter().map(|line| unmarked("same", line)));
        } else {
            rows.extend(marked_rows("expected", old, new).chain(marked_rows("actual", new, old)));
        }
    }
    if expected.len().max(actual.len()) > start + MAX_LINES {
        rows.push(unmarked("gap", "(the rest is left out)"));
    }
    rows
}

fn unmarked(kind: &'static str, line: &str) -> Row {
    let before = line.trim_end_matches('\n').to_owned();
    Row { kind, before, marked: String::new(), after: String::new() }
}

/// Makes a row for each line, and marks where it differs from the corresponding line in `others`.
fn marked_rows(kind: &'static str, lines: &[&str], others: &[&str]) -> impl Iterator<Item = Row> {
    lines.iter().enumerate().map(move |(at, line)| {
        let Some(other) = others.get(at) else { return unmarked(kind, line) };
        let start = shared_bytes(line.chars(), other.chars());
        let tail = shared_bytes(line[start..].chars().rev(), other[start..].chars().rev());
        let end = line.len() - tail;
        Row {
            marked: line[start..end].chars().map(shown).collect(),
            after: line[end..].trim_end_matches('\n').to_owned(),
            ..unmarked(kind, &line[..start])
        }
    })
}

fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}

fn shown(c: char) -> String {
    match c {
        ' ' => "·".to_owned(),
        '\t' => "→".to_owned(),
        '\n' => "↵".to_owned(),
        '\u{200b}'..='\u{200f}' | '\u{feff}' => c.escape_unicode().to_string(),
        c if c.is_whitespace() => c.escape_default().to_string(),
        c => c.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(expected: &str, actual: &str) -> Vec<String> {
        let rows = rows(expected, actual).into_iter();
        rows.map(|row| row.marked).filter(|marked| !marked.is_empty()).collect()
    }

    #[test]
    fn invisible_differences_are_shown() {
        assert_eq!(marks("é b\n", "é\u{a0}b\n"), ["·", "\\u{a0}"]);
        assert_eq!(marks("a\n", "a"), ["↵"]);
        assert_eq!(marks("aa\n", "aaa\n"), ["a"]);
    }

    #[test]
    fn the_first_difference_is_never_cut_off() {
        let same = "line\n".repeat(5000);
        assert_eq!(marks(&format!("{same}64\n"), &format!("{same}164\n")), ["1"]);
    }
}
