//! Compares an answer of the solution with its answers to the examples.

use viva_reading::numbers::{self, Notation};
use viva_reading::words::Words;

use super::Trouble;

/// Well below the largest `int`, since a correct program may have larger values along the way. It
/// also catches nearly every value that has overflowed in the solution itself.
const MAX_NUMBER: f64 = 1e8;
/// An answer may always have this many characters. A pyramid of nine rows fits.
const USUAL_LENGTH: usize = 260;
const ERROR_WORDS: &str = "error|invalid|illegal|must|should|cannot|can not|out of range|not valid|\
    not a valid|unknown|unsupported|try again|usage|nan|inf|infinity";

/// What the answers to the examples have in common.
pub struct Norms {
    largest: f64,
    longest: usize,
    has_errors: bool,
    has_empty: bool,
    always_has_numbers: bool,
}

fn largest_number(text: &str) -> Option<f64> {
    numbers::find(text, Notation::USUAL).iter().map(|it| it.number.value.abs()).reduce(f64::max)
}

fn is_error(answer: &str) -> bool {
    Words::of(answer).has(ERROR_WORDS)
}

impl Norms {
    /// Each example is its input and its answer.
    pub fn of(examples: &[(String, String)]) -> Norms {
        let answers = || examples.iter().map(|it| it.1.as_str());
        let texts = examples.iter().flat_map(|it| [&it.0, &it.1]);
        let largest = texts.filter_map(|it| largest_number(it)).fold(MAX_NUMBER, f64::max);
        Norms {
            // If an example needs more than 64 bits, the numbers are only digits.
            largest: if largest > i64::MAX as f64 { f64::INFINITY } else { largest },
            longest: answers().map(str::len).fold(USUAL_LENGTH, usize::max),
            has_errors: answers().any(is_error),
            has_empty: answers().any(|it| it.trim().is_empty()),
            always_has_numbers: answers().all(|it| largest_number(it).is_some()),
        }
    }

    pub fn trouble(&self, answer: &str) -> Option<Trouble> {
        let largest = largest_number(answer);
        let lacks_numbers = self.always_has_numbers && largest.is_none();
        if !self.has_errors && is_error(answer) {
            Some(Trouble::Refusal)
        } else if largest > Some(self.largest) || answer.len() > self.longest {
            Some(Trouble::TooLarge)
        } else {
            (lacks_numbers || !self.has_empty && answer.trim().is_empty())
                .then_some(Trouble::NoAnswer)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_trouble_only_if_no_example_is_like_it() {
        let norms =
            |answer: &str| Norms::of(&[("5".into(), "120".into()), ("0".into(), answer.into())]);
        for (answer, trouble) in [
            ("Invalid input", Trouble::Refusal),
            ("-2102132736", Trouble::TooLarge),
            ("", Trouble::NoAnswer),
            ("No existe", Trouble::NoAnswer),
        ] {
            assert_eq!(norms("1").trouble(answer), Some(trouble));
            assert_eq!(norms(answer).trouble(answer), None);
        }
    }
}
