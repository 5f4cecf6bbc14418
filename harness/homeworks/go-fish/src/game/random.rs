//! The seeded random generator for deals, pairings and the built-in players.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A random generator that gives the same numbers for a seed in every release of viva.
#[derive(Clone, Debug)]
pub struct SeededRandom(ChaCha8Rng);

impl SeededRandom {
    /// Creates the generator for one game. Each game number has its own stream of random numbers.
    pub fn new(seed: u64, game: u64) -> SeededRandom {
        let mut source = ChaCha8Rng::seed_from_u64(seed);
        source.set_stream(game);
        SeededRandom(source)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
