//! One turn's output, taken apart: its numbers, and the words around each.

use std::hash::{DefaultHasher, Hash, Hasher};

use viva_model::dialogue::Turn;
use viva_reading::numbers::{Commas, Expect, Notation};
use viva_reading::words::{Token, Words, tokens};

pub const NOTATION: Notation =
    Notation { expect: Expect::Positive, commas: Commas::GroupBeforeZero };
/// Only this many bytes at the end of a turn are read.
const READ_OF_A_TURN: usize = 6000;
/// How many words or signs on each side of a number make up its [`Spot`].
const CONTEXT: usize = 4;
/// The likeness of a spot to itself, well above that of any two that differ.
pub const SAME: i32 = 12;

#[derive(Clone, Debug, Default)]
pub struct Screen {
    pub text: String,
    pub numbers: Vec<Number>,
}

#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub value: f64,
    pub spot: Spot,
    /// The index of its line.
    pub line: usize,
}

/// A place in a sentence: digests of what stands on either side, nearest first, and 0 past
/// the ends of the line. All numbers look alike, so `Try 2: 75` has the spots of `Try 3: 88`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot([[u64; CONTEXT]; 2]);

impl Spot {
    pub fn likeness(&self, other: &Spot) -> i32 {
        if self == other {
            return SAME;
        }
        let shared = |side: usize| {
            let pairs = self.0[side].iter().zip(&other.0[side]);
            let alike = pairs.take_while(|(a, b)| a == b);
            alike.filter(|(piece, _)| **piece != 0).count() as i32
        };
        shared(0) + shared(1)
    }
}

impl Screen {
    pub fn of(turn: &Turn) -> Screen {
        let text = turn.text();
        let from = text.len().saturating_sub(READ_OF_A_TURN);
        let from = (from..).find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        Screen::new(&text[from..])
    }

    pub fn new(text: &str) -> Screen {
        let mut numbers = Vec::new();
        let lines = text.lines().enumerate();
        for (line, text) in lines.filter(|(_, text)| text.bytes().any(|b| b.is_ascii_digit())) {
            let pieces = tokens(text, NOTATION);
            let digest_at = |at: Option<usize>| at.and_then(|at| pieces.get(at)).map_or(0, digest);
            for (at, piece) in pieces.iter().enumerate() {
                if let Some(number) = &piece.number {
                    // Adding zero turns -0 into 0.
                    let value = number.value.clamp(-1e18, 1e18) + 0.0;
                    let before = std::array::from_fn(|step| digest_at(at.checked_sub(step + 1)));
                    let after = std::array::from_fn(|step| digest_at(Some(at + step + 1)));
                    numbers.push(Number { value, spot: Spot([before, after]), line });
                }
            }
        }
        Screen { text: text.to_owned(), numbers }
    }

    pub fn line_of(&self, number: &Number) -> &str {
        self.text.lines().nth(number.line).unwrap_or_default()
    }

    pub fn values(&self) -> Vec<f64> {
        self.numbers.iter().map(|number| number.value).collect()
    }

    /// The last line with a word in it, or else the last line at all.
    pub fn prompt(&self) -> &str {
        let mut lines = self.text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
        let worded = lines.clone().find(|line| line.chars().any(char::is_alphanumeric));
        worded.or(lines.next()).unwrap_or_default()
    }

    /// The [`shape`] of the prompt, by which a question is known again.
    pub fn question(&self) -> String {
        shape(self.prompt())
    }
}

/// Text in lower case, with `#` for each number and one blank between words and signs.
pub fn shape(text: &str) -> String {
    Words::template(text, NOTATION).as_str().to_owned()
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
    fn a_question_keeps_its_shape_when_its_numbers_change() {
        let question = |text| Screen::new(text).question();
        assert_eq!(question("Hello\nTry 1: 50?\n> "), question("TRY 2:  75 ?"));
        assert_ne!(question("Is it 50?\n> "), question("Again?\n> "));
    }
}
