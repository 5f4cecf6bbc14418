//! A run of whole numbers: all the secrets, or those that the answers so far leave open.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub fn secrets(self) -> RangeInclusive<i64> {
        self.low..=self.high
    }

    pub fn len(self) -> usize {
        (self.high - self.low + 1).max(0) as usize
    }

    pub fn holds(self, value: f64) -> bool {
        (self.low as f64..=self.high as f64).contains(&value)
    }

    pub fn middle(self) -> i64 {
        (self.low + self.high).div_euclid(2)
    }

    /// Whether a binary search might guess this, however it rounds and moves its bounds.
    pub fn is_halved_by(self, value: f64) -> bool {
        (value - (self.low + self.high) as f64 / 2.0).abs() <= 1.5
    }

    /// What is left once the secret is known to lie on this side of a guess.
    pub fn beyond(self, guess: f64, side: Ordering) -> Range {
        let below = (guess.ceil() as i64).saturating_sub(1).max(self.low - 1);
        let above = (guess.floor() as i64).saturating_add(1).min(self.high + 1);
        match side {
            Ordering::Less => Range { high: below.min(self.high), ..self },
            Ordering::Greater => Range { low: above.max(self.low), ..self },
            Ordering::Equal => self,
        }
    }

    /// The secrets at which a search most often goes wrong, in the order that reports show them.
    pub fn edges(self) -> [i64; 7] {
        let Range { low, high } = self;
        [low, high, high - 1, low + 1, low + 2, self.middle(), self.middle() - 1]
    }

    /// The most guesses that a perfect search needs.
    pub fn optimum(self) -> usize {
        self.len().ilog2() as usize + 1
    }
}

/// Where a secret lies, seen from a guess: `Less` means that the secret is lower.
pub fn side(secret: i64, guess: f64) -> Ordering {
    (secret as f64).partial_cmp(&guess).unwrap_or(Ordering::Equal)
}
