//! Fixes of the text that a program prints, taken from what a failed run expected.

use tree_sitter::Node;

use super::Odds::{Common, Uncommon};
use super::SlipKind::Output;
use super::code::{Code, Label};
use crate::edits::Change;

/// A longer difference is another output, and not a slip.
const MAX_DIFFERENCE_BYTES: usize = 60;

impl Code<'_> {
    pub fn texts(&mut self, node: Node) {
        if !self.reader.is_string(node) {
            return;
        }
        let literal = self.text(node);
        let Some(start) = literal.find(['"', '\'', '`']).map(|it| it + 1) else { return };
        let Some(content) = literal.get(start..literal.len() - 1) else { return };
        let start = node.start_byte() + start;
        for (printed, expected) in &self.material.texts {
            let (whole, wanted) = (content.trim_end_matches("\\n"), escaped(expected));
            if whole.len() > 1
                && escaped(printed).contains(whole.trim())
                && !wanted.contains(|c: char| c.is_ascii_digit())
            {
                let change = Change::new(start..start + whole.len(), wanted);
                self.change(Label(Uncommon, Output, "other text than the expected one"), [change]);
            }
            for (old, new) in differences(&escaped(printed), &escaped(expected)) {
                for (at, _) in content.match_indices(&old).take(3) {
                    let label = Label(Common, Output, "other text than the expected one");
                    let bytes = start + at..start + at + old.len();
                    self.replace_in_family(label, bytes, &new, format!("{old}\0{new}"));
                }
            }
        }
    }
}

/// The text as it stands between quotes in a source file.
pub fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t").replace('"', "\\\"")
}

/// Replacements that would remove the first difference between two texts, or all that differs. What
/// is replaced is never empty, so it includes a neighbour if need be. No number is ever put in,
/// since that would copy an answer into the program.
pub fn differences(printed: &str, expected: &str) -> Vec<(String, String)> {
    let (old, new) = (pieces(printed), pieces(expected));
    let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old_rest, new_rest) = (&old[same..], &new[same..]);
    let same_end =
        old_rest.iter().rev().zip(new_rest.iter().rev()).take_while(|(a, b)| a == b).count();
    let whole = (old_rest.len() - same_end, new_rest.len() - same_end);
    let mut found = Vec::new();
    for (removed, added) in [whole, (1, 1), (1, 0), (0, 1)] {
        let (Some(gone), Some(put)) = (old_rest.get(..removed), new_rest.get(..added)) else {
            continue;
        };
        let (gone, put) = (gone.concat(), put.concat());
        if gone == put
            || gone.len().max(put.len()) > MAX_DIFFERENCE_BYTES
            || put.contains(|c: char| c.is_ascii_digit())
        {
            continue;
        }
        let before = same.checked_sub(1).map(|it| old[it]);
        found.extend((!gone.is_empty()).then(|| (gone.clone(), put.clone())));
        found.extend(before.map(|it| (format!("{it}{gone}"), format!("{it}{put}"))));
        found.extend(old_rest.get(removed).map(|it| (format!("{gone}{it}"), format!("{put}{it}"))));
    }
    found
}

/// Words, escapes and single signs.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = match first {
            '\\' => 2,
            _ if first.is_alphanumeric() => {
                text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len())
            }
            _ => first.len_utf8(),
        };
        pieces.push(&text[..length]);
        text = &text[length..];
    }
    pieces
}
