//! Random numbers that depend only on a seed.
//!
//! Students must get the same inputs in every release. Libraries do not promise that for the way
//! in which they turn random bits into a number within a range, so that step is done here.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: &str) -> Dice {
        Dice(ChaCha8Rng::from_seed(blake3::hash(seed.as_bytes()).into()))
    }

    /// Both ends can come up.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let count = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.0.next_u64()) * count) >> 64) as i64)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count as i64 - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}
