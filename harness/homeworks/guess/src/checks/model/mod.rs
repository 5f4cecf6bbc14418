//! An arithmetic model of the usual ways to write a binary search.
//!
//! `fit` finds the model that plays every game exactly as the program did. `repair` finds the
//! smallest change that makes this model correct, and turns it into a hint.

mod fit;
mod repair;
#[cfg(test)]
mod tests;

use std::cmp::Ordering::{self, Equal, Greater, Less};

pub use fit::{FittedModel, halves_a_step};

/// A model plays at most this many rounds, which is more than any binary search needs.
const MAX_ROUNDS: usize = 40;

/// A search that guesses the middle of two bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
struct SearchModel {
    low: i64,
    high: i64,
    /// How far above a guess that was too low the lower bound is put.
    past_low: i64,
    /// How far below a guess that was too high the upper bound is put.
    past_high: i64,
    middle: Middle,
    /// For a program that only compares, the direction that is used when the secret equals the
    /// guess.
    tie: Option<Ordering>,
    stop: Stop,
    max_guesses: Option<usize>,
    /// The number that is given as the result when the loop stops.
    result: Option<Named>,
}

/// A formula for the middle. Those that round the same way differ only when a number is negative or
/// the bounds have crossed.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Middle {
    Down,
    /// `(low + high) / 2`, with a division that rounds towards zero.
    DownFromSum,
    /// `low + (high - low) / 2`, with a division that rounds towards zero.
    DownFromLow,
    Up,
    /// `low + (high - low + 1) / 2`, with a division that rounds towards zero.
    UpFromLow,
    ToEven,
}

/// When the loop stops without having been told that a guess is right.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stop {
    Never,
    /// When `high - low` is less than this number.
    GapBelow(i64),
    BoundsEqual,
    /// When the next guess would be the same as the last.
    SameGuess,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Named {
    Low,
    High,
    Middle,
}

/// What a model does with one secret.
#[derive(Default)]
struct ModelGame {
    guesses: Vec<i64>,
    result: Option<i64>,
    found: bool,
    ended: bool,
}

impl Middle {
    fn of(self, low: i64, high: i64) -> i64 {
        match self {
            Middle::Down => (low + high).div_euclid(2),
            Middle::DownFromSum => (low + high) / 2,
            Middle::DownFromLow => low + (high - low) / 2,
            Middle::Up => (low + high + 1).div_euclid(2),
            Middle::UpFromLow => low + (high - low + 1) / 2,
            Middle::ToEven => ((low + high) as f64 / 2.0).round_ties_even() as i64,
        }
    }

    fn rounds_down(self) -> bool {
        matches!(self, Middle::Down | Middle::DownFromSum | Middle::DownFromLow)
    }
}

impl SearchModel {
    fn play(&self, secret: i64) -> ModelGame {
        let (mut low, mut high, mut game) = (self.low, self.high, ModelGame::default());
        while game.guesses.len() < MAX_ROUNDS {
            let guess = self.middle.of(low, high);
            let stops = match self.stop {
                Stop::Never => false,
                Stop::GapBelow(gap) => high - low < gap,
                Stop::BoundsEqual => low == high,
                Stop::SameGuess => game.guesses.last() == Some(&guess),
            };
            if stops || self.max_guesses == Some(game.guesses.len()) {
                let result = self.result.map(|named| match named {
                    Named::Low => low,
                    Named::High => high,
                    Named::Middle => guess,
                });
                return ModelGame { result, found: result == Some(secret), ended: true, ..game };
            }
            game.guesses.push(guess);
            match secret.cmp(&guess).then(self.tie.unwrap_or(Equal)) {
                Greater => low = guess + self.past_low,
                Less => high = guess - self.past_high,
                Equal => return ModelGame { found: true, ended: true, ..game },
            }
        }
        game
    }

    /// Returns how far past the guess a correct search puts the bound that this answer moves. In a
    /// comparison, one of the two answers leaves the guess possible.
    fn correct_step(&self, answer: Ordering) -> i64 {
        i64::from(self.tie != Some(answer))
    }
}
