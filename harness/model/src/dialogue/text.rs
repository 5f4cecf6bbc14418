//! A program's output as text: what a person would read, and what is safe to show.

use std::sync::LazyLock;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

/// Control sequences, operating-system commands, and two-character escapes.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])")
        .expect("a valid pattern")
});

/// Output without escape codes or control characters, other than tabs and line breaks.
///
/// Nothing that was once on the screen is lost: where the program clears it, jumps to
/// another row or goes back to overwrite a line, a new line starts.
pub fn plain(output: &str) -> String {
    let ordinary = |c: char| !c.is_control() || c == '\n' || c == '\t';
    if output.chars().all(ordinary) {
        return output.to_owned();
    }
    let unescaped = ESCAPE.replace_all(output, |found: &regex::Captures| {
        let code = &found[0];
        let leaves_row = code.starts_with("\x1b[")
            && code.ends_with(['H', 'f', 'A', 'B', 'E', 'F'])
            || ["\x1b[2J", "\x1bc"].contains(&code);
        if leaves_row { "\r" } else { "" }
    });
    let mut text = String::with_capacity(unescaped.len());
    let mut left_row = false;
    for c in unescaped.chars() {
        let mid_line = !text.is_empty() && !text.ends_with('\n');
        match c {
            '\r' | '\x0b' | '\x0c' => left_row = mid_line,
            '\x08' if mid_line => drop(text.pop()),
            c if ordinary(c) => {
                if std::mem::take(&mut left_row) && c != '\n' {
                    text.push('\n');
                }
                text.push(c);
            }
            _ => {}
        }
    }
    text
}

/// Text with every character that could act on a terminal or reorder a page spelled out,
/// as in `\u{1b}`. Line breaks and tabs stay.
pub fn visible(text: &str) -> String {
    let acts = |c: char| {
        c.is_control() && c != '\n' && c != '\t'
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if acts(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// One line as a terminal lays it out, with a tab stop at every eighth column.
pub fn expand_tabs(line: &str) -> String {
    const TAB: usize = 8;
    let (mut shown, mut width) = (String::new(), 0);
    for (index, piece) in line.split('\t').enumerate() {
        let spaces = if index == 0 { 0 } else { TAB - width % TAB };
        shown += &(" ".repeat(spaces) + piece);
        width += spaces + piece.width();
    }
    shown
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn colours_and_carriage_returns_vanish() {
        assert_eq!(plain("\x1b[1;32m50\x1b[0m?\r\nok\r\r\n"), "50?\nok\n");
        assert_eq!(plain("\x1b]0;title\x07\x1b(Bhi"), "hi");
    }

    #[test]
    fn overwritten_text_keeps_its_own_line() {
        assert_eq!(plain("try 1\x1b[H\x1b[2J50?"), "try 1\n50?");
        assert_eq!(plain("wait 3\r75?"), "wait 3\n75?");
        assert_eq!(plain("ab\x08c"), "ac");
    }

    #[test]
    fn no_control_character_survives_any_output() {
        let pieces = ["\x1b", "[", "]", "2J", "\r", "\n", "\x08", "\x07", "é", "7", "\u{9b}"];
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..2000 {
            let output: String =
                (0..12).map(|_| pieces[random.next_u32() as usize % pieces.len()]).collect();
            for text in [plain(&output), visible(&output)] {
                assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{output:?}");
            }
        }
    }
}
