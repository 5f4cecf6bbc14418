//! What every checker needs in order to read a program's output.
//!
//! This crate is internal to viva. Its public items may change in any release.

pub mod answers;
pub mod numbers;
pub mod pause;
pub mod reply;
pub mod run_cache;
pub mod words;

/// Settings for property tests that try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
