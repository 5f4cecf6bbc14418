//! Compares the files that a program wrote, and its exit status, with those that its case expects.

use viva_model::dialogue::{End, Transcript};
use viva_model::result::{Exhibit, Verdict};

use super::case::Case;
use super::{data, screen};

/// A longer text is shown only around its first difference.
const MAX_SHOWN_LINES: usize = 200;
const MAX_SHOWN_CHARS: usize = 20_000;

impl Case {
    pub fn wrong_exit(&self, id: &str, end: &End) -> Option<Verdict> {
        let (End::Exited(status), Some(wanted)) = (end, self.exit) else { return None };
        let message = format!("Your program ended with the exit status {status}.");
        let verdict = Verdict::failed(id, "wrong-exit", message)
            .expected(format!("the exit status {wanted}"));
        (*status != i32::from(wanted)).then_some(verdict)
    }
}

pub fn wrong_file(id: &str, case: &Case, transcript: &Transcript) -> Option<Verdict> {
    let written = case.writes.iter().map(|(name, text)| (name, text.0.as_bytes()));
    let stored = case.writes_from.iter().map(|(name, path)| (name, case.stored.get(path)));
    written.chain(stored).find_map(|(name, expected)| {
        let Some(bytes) = transcript.files.get(name) else {
            let message = format!("Your program did not write the file `{name}`.");
            return Some(Verdict::failed(id, "wrong-file", message));
        };
        let Some(expected) = data::as_text(expected) else {
            let (at, size, wanted) = (data::first_different_byte(expected, bytes)? + 1, bytes.len(), expected.len());
            let message = format!("The file `{name}` first differs from what I expected at byte {at}. It has {size} bytes.");
            return Some(Verdict::failed(id, "wrong-file", message).expected(format!("{wanted} bytes")));
        };
        let actual = screen::tidy(encoding_rs::UTF_8.decode(bytes).0.lines());
        differs(id, "wrong-file", &format!("The file `{name}`"), screen::tidy(expected.lines()), actual)
    })
}

pub fn differs(
    id: &str,
    cause: &str,
    what: &str,
    mut expected: String,
    mut actual: String,
) -> Option<Verdict> {
    if expected == actual {
        return None;
    }
    let same = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
    let message = format!("{what} first differs from what I expected at line {}.", same + 1);
    let mut caption = what.to_owned();
    if expected.len() > MAX_SHOWN_CHARS {
        let first = same.saturating_sub(3);
        for text in [&mut expected, &mut actual] {
            let lines: String =
                text.split_inclusive('\n').skip(first).take(MAX_SHOWN_LINES).collect();
            *text = format!("{lines:.MAX_SHOWN_CHARS$}");
        }
        caption += &format!(", from line {}", first + 1);
    }
    // Output far beyond the expected length is left out. The first difference comes before it.
    let actual = actual.chars().take(expected.len() + 4096).collect();
    Some(Verdict::failed(id, cause, message).showing(Exhibit::Diff { caption, expected, actual }))
}
