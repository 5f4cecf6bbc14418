//! Decides whether a program gave the expected answers, whatever its wording.
//!
//! Each reader gets the replies to one question from all of a program's runs. Whatever is the same
//! in every run is wording, and whatever always equals the input is an echo. The answer is in the
//! rest. With a single run there is nothing to compare, so only the grammar of the reply is left.

mod grammar;
pub mod layout;
pub mod number;
pub mod refusal;
mod rule;
pub mod text;

use std::cmp::Reverse;

pub use rule::Rule;

/// What one reply comes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Right,
    /// It has no answer, or only the start of the right one.
    Missing,
    Wrong,
    /// It has the right answer, and a wrong one in the same words.
    TwoAnswers,
    /// It has the right number, but calls it something else.
    WrongLabel,
    WrongOrder,
    /// A person must decide.
    Unclear(Doubt),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// The program tells the cases apart, but viva does not know what this wording means.
    Meaning(String),
    /// The right numbers are there, but it depends on this wording whether they are the answer.
    Labels(String),
    /// The right answer is there, and so is something that may be another answer.
    SeveralAnswers,
    /// The last digit is off by one, as it is when two languages round a half differently.
    Rounding,
    /// The expected answer is only in a prompt or a menu.
    OnlyInPrompt,
    /// The program still waits, but perhaps not for the same input again.
    Refusal,
}

impl Reading {
    pub fn is_failure(&self) -> bool {
        !matches!(self, Reading::Right | Reading::Unclear(_))
    }

    /// A failure is worse than a doubt. Of two that are equally bad, this gives the first.
    fn worst(readings: impl IntoIterator<Item = Reading>) -> Reading {
        readings.into_iter().min_by_key(|it| Reverse(it.badness())).unwrap_or(Reading::Right)
    }

    fn best(readings: impl IntoIterator<Item = Reading>) -> Option<Reading> {
        readings.into_iter().min_by_key(Reading::badness)
    }

    fn badness(&self) -> u8 {
        match self {
            Reading::Right => 0,
            Reading::Unclear(_) => 1,
            _ => 2,
        }
    }
}
