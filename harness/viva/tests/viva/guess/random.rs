//! A seeded random generator for the choices of the generated programs.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct SeededChoices(ChaCha8Rng);

impl SeededChoices {
    pub fn new(seed: u64) -> Self {
        SeededChoices(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.next_u32() as usize % choices.len()]
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.0.next_u32().is_multiple_of(count)
    }
}
