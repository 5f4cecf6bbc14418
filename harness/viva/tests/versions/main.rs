//! Runs edited versions of programs in the fast ways, and compares them with real builds.
//!
//! The sandbox starts copies of the running binary, so these tests need a `main` of their own.

#[path = "../../src/catalog.rs"]
mod catalog;
mod compiled;
mod javascript;
mod python;
mod subject;

use std::process::ExitCode;

type Test = (&'static str, fn());

fn main() -> ExitCode {
    viva_sandbox::run_if_helper_process().unwrap_or_else(|| {
        let filter = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
        let tests = [python::TESTS, javascript::TESTS, compiled::TESTS].concat();
        let mut status = ExitCode::SUCCESS;
        for (name, test) in tests.into_iter().filter(|(name, _)| name.contains(&filter)) {
            let passed = std::panic::catch_unwind(test).is_ok();
            println!("test {name} ... {}", if passed { "ok" } else { "FAILED" });
            if !passed {
                status = ExitCode::FAILURE;
            }
        }
        status
    })
}

/// Lists tests with their names.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: &[crate::Test] =
            &[$((concat!(module_path!(), "::", stringify!($test)), $test)),*];
    };
}
use tests;
