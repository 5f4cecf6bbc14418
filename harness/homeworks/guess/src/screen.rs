//! Parses one turn's output into its numbers and the words around each.

use std::hash::{DefaultHasher, Hash, Hasher};

use viva_model::dialogue::Turn;
use viva_reading::numbers::{Commas, Expect, Notation};
use viva_reading::words::{Token, Words, tokens};

pub const NOTATION: Notation =
    Notation { expect: Expect::Positive, commas: Commas::GroupBeforeZero };
/// Only this many bytes at the end of a turn are read.
const MAX_BYTES_READ: usize = 6000;
/// How many words or symbols on each side of a number make up its [`TextPosition`].
const CONTEXT_TOKENS: usize = 4;
/// The similarity of a position to itself. It is well above that of any two different positions.
pub const MAX_SIMILARITY: i32 = 12;

#[derive(Clone, Debug, Default)]
pub struct GuessScreen {
    pub text: String,
    pub numbers: Vec<ScreenNumber>,
}

#[derive(Clone, Copy, Debug)]
pub struct ScreenNumber {
    pub value: f64,
    pub position: TextPosition,
    /// The index of its line.
    pub line: usize,
}

/// A position in a sentence. It consists of hashes of the tokens on each side, nearest first, with
/// 0 beyond the ends of the line. All numbers have the same hash, so `Try 2: 75` has the same
/// positions as `Try 3: 88`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextPosition([[u64; CONTEXT_TOKENS]; 2]);

impl TextPosition {
    pub fn similarity(&self, other: &TextPosition) -> i32 {
        if self == other {
            return MAX_SIMILARITY;
        }
        let shared = |side: usize| {
            let pairs = self.0[side].iter().zip(&other.0[side]);
            let equal = pairs.take_while(|(a, b)| a == b);
            equal.filter(|(piece, _)| **piece != 0).count() as i32
        };
        shared(0) + shared(1)
    }
}

impl GuessScreen {
    pub fn of(turn: &Turn) -> GuessScreen {
        let text = turn.text();
        let from = text.len().saturating_sub(MAX_BYTES_READ);
        let from = (from..).find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        GuessScreen::new(&text[from..])
    }

    pub fn new(text: &str) -> GuessScreen {
        let mut numbers = Vec::new();
        let lines = text.lines().enumerate();
        for (line, text) in lines.filter(|(_, text)| text.bytes().any(|b| b.is_ascii_digit())) {
            let pieces = tokens(text, NOTATION);
            for pieces in pieces.chunks(prompt_length(&pieces)) {
                let digest_at =
                    |at: Option<usize>| at.and_then(|at| pieces.get(at)).map_or(0, digest);
                for (at, piece) in pieces.iter().enumerate() {
                    let Some(number) = &piece.number else { continue };
                    // Adding zero turns -0 into 0.
                    let value = number.value.clamp(-1e18, 1e18) + 0.0;
                    let before = std::array::from_fn(|step| digest_at(at.checked_sub(step + 1)));
                    let after = std::array::from_fn(|step| digest_at(Some(at + step + 1)));
                    numbers.push(ScreenNumber {
                        value,
                        position: TextPosition([before, after]),
                        line,
                    });
                }
            }
        }
        GuessScreen { text: text.to_owned(), numbers }
    }

    pub fn line_of(&self, number: &ScreenNumber) -> &str {
        self.text.lines().nth(number.line).unwrap_or_default()
    }

    pub fn values(&self) -> Vec<f64> {
        self.numbers.iter().map(|number| number.value).collect()
    }

    /// Returns the last line that has a letter or a digit, or else the last line that is not empty.
    pub fn prompt(&self) -> &str {
        let mut lines = self.text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
        let worded = lines.clone().find(|line| line.chars().any(char::is_alphanumeric));
        worded.or(lines.next()).unwrap_or_default()
    }

    /// Returns the [`template`] of the prompt, which is compared to recognise a repeated question.
    pub fn question(&self) -> String {
        template(self.prompt())
    }
}

/// Returns the text in lower case, with `#` for each number and one space between tokens.
pub fn template(text: &str) -> String {
    Words::template(text, NOTATION).as_str().to_owned()
}

/// Returns the number of tokens in one prompt of a line. A prompt without a newline is repeated on
/// the same line if the program does not wait for an answer, and each copy is then read by itself.
fn prompt_length(line: &[Token]) -> usize {
    let same =
        |(a, b): (&Token, &Token)| a.text == b.text || a.number.is_some() && b.number.is_some();
    let repeats = |&length: &usize| {
        line.len().is_multiple_of(length)
            && line.iter().zip(&line[length..]).all(same)
            && line[..length].iter().any(|token| token.is_word() || token.text == "?")
    };
    (2..=line.len() / 2).find(repeats).unwrap_or(line.len().max(1))
}

fn digest(token: &Token) -> u64 {
    if token.number.is_some() {
        return 1;
    }
    let mut hasher = DefaultHasher::new();
    token.text.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_recognised_when_its_numbers_change() {
        let question = |text| GuessScreen::new(text).question();
        assert_eq!(question("Hello\nTry 1: 50?\n> "), question("TRY 2:  75 ?"));
        assert_ne!(question("Is it 50?\n> "), question("Again?\n> "));
    }
}
