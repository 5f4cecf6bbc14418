//! A range of whole numbers: all the secrets, or those that are still possible after some answers.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SecretRange {
    pub low: i64,
    pub high: i64,
}

impl SecretRange {
    pub fn secrets(self) -> RangeInclusive<i64> {
        self.low..=self.high
    }

    pub fn len(self) -> usize {
        (self.high - self.low + 1).max(0) as usize
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low as f64..=self.high as f64).contains(&value)
    }

    pub fn middle(self) -> i64 {
        (self.low + self.high).div_euclid(2)
    }

    /// Whether a binary search might guess this value, however it rounds and moves its bounds.
    pub fn is_halved_by(self, value: f64) -> bool {
        (value - (self.low + self.high) as f64 / 2.0).abs() <= 1.5
    }

    /// Returns the secrets that remain once the secret is known to be on this side of a guess.
    pub fn narrowed(self, guess: f64, side: Ordering) -> SecretRange {
        let below = (guess.ceil() as i64).saturating_sub(1).max(self.low - 1);
        let above = (guess.floor() as i64).saturating_add(1).min(self.high + 1);
        match side {
            Ordering::Less => SecretRange { high: below.min(self.high), ..self },
            Ordering::Greater => SecretRange { low: above.max(self.low), ..self },
            Ordering::Equal => self,
        }
    }

    /// Returns the secrets that a faulty search most often misses, in the order that reports show
    /// them.
    pub fn edges(self) -> [i64; 7] {
        let SecretRange { low, high } = self;
        [low, high, high - 1, low + 1, low + 2, self.middle(), self.middle() - 1]
    }

    /// Returns the number of guesses that a perfect search needs in the worst case.
    pub fn optimal_guesses(self) -> usize {
        self.len().ilog2() as usize + 1
    }
}

/// Compares a secret with a guess. `Less` means that the secret is lower.
pub fn side(secret: i64, guess: f64) -> Ordering {
    (secret as f64).partial_cmp(&guess).unwrap_or(Ordering::Equal)
}
