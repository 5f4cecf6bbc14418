//! One turn's output, taken apart: its numbers, and the words around each.

use std::hash::{DefaultHasher, Hash, Hasher};

use viva_model::dialogue::Turn;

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
            let pieces = pieces(text);
            let digest_at = |at: Option<usize>| at.and_then(|at| pieces.get(at)).map_or(0, digest);
            for (at, piece) in pieces.iter().enumerate() {
                if let Piece::Number(value) = *piece {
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
    let spell = |piece| match piece {
        Piece::Number(_) => "#",
        Piece::Text(text) => text,
    };
    pieces(text).into_iter().map(spell).collect::<Vec<_>>().join(" ").to_lowercase()
}

enum Piece<'a> {
    Number(f64),
    /// A word, or a single sign.
    Text(&'a str),
}

fn digest(piece: &Piece) -> u64 {
    let Piece::Text(text) = piece else { return 1 };
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut rest = text;
    // The dashes in `1-100`, `:-50` and `--50--` are no minus signs.
    let mut may_be_signed = true;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if let Some((value, digits)) = leading_number(rest, may_be_signed) {
            pieces.push(Piece::Number(value));
            length = digits;
        } else if !first.is_whitespace() {
            if first.is_alphabetic() {
                length = rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
            }
            pieces.push(Piece::Text(&rest[..length]));
        }
        may_be_signed = first.is_whitespace() || "([='\"".contains(first);
        rest = &rest[length..];
    }
    pieces
}

/// The value and length of a number such as `50`, `-1`, `62.5`, `1,000` or `4.7e-05`.
fn leading_number(text: &str, may_be_signed: bool) -> Option<(f64, usize)> {
    let then = |end: usize, mark: &str| {
        let digits = text[end..].strip_prefix(mark)?.bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then_some(end + mark.len() + digits)
    };
    let signed = then(0, "-").filter(|&end| may_be_signed && !text[end..].starts_with('-'));
    let mut end = signed.or_else(|| then(0, ""))?;
    if text[end..].starts_with(",000") {
        end += 4;
    }
    end = then(end, ".").unwrap_or(end);
    end = then(end, "e-").or_else(|| then(end, "E-")).unwrap_or(end);
    let value: f64 = text[..end].replace(',', "").parse().ok()?;
    // Adding zero turns -0 into 0.
    Some((value.clamp(-1e18, 1e18) + 0.0, end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_a_person_reads_them() {
        for (text, values) in [
            ("Is it50?", vec![50.0]),
            ("1-100, guess:-50. --25--", vec![1.0, 100.0, 50.0, 25.0]),
            ("(-1/0/1) 62.500000", vec![-1.0, 0.0, 1.0, 62.5]),
            ("51..100 of 1,000 [25,100]", vec![51.0, 100.0, 1000.0, 25.0, 100.0]),
            ("是4.5e-05吗", vec![4.5e-5]),
        ] {
            assert_eq!(Screen::new(text).values(), values, "{text}");
        }
    }

    #[test]
    fn a_question_keeps_its_shape_when_its_numbers_change() {
        let question = |text| Screen::new(text).question();
        assert_eq!(question("Hello\nTry 1: 50?\n> "), question("TRY 2:  75 ?"));
        assert_ne!(question("Is it 50?\n> "), question("Again?\n> "));
    }
}
