//! Runs real programs warm and cold, and compares whole transcripts.
//!
//! The sandbox starts copies of the running binary, so these tests need a `main` of their own.

mod hidden;
mod node;
mod setups;
mod subject;

use std::process::ExitCode;

type Test = (&'static str, fn());

fn main() -> ExitCode {
    viva_sandbox::run_if_helper_process().unwrap_or_else(|| {
        let filter = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
        let tests = [hidden::TESTS, node::TESTS, setups::TESTS].concat();
        let mut status = ExitCode::SUCCESS;
        for (name, test) in tests.into_iter().filter(|(name, _)| name.contains(&filter)) {
            let passed = passes(test);
            println!("test {name} ... {}", if passed { "ok" } else { "FAILED" });
            if !passed {
                status = ExitCode::FAILURE;
            }
        }
        status
    })
}

/// A warm runtime gives way to new processes at any doubt, which can happen on a very busy machine.
/// A test that fails only for that reason gets a second try. One whose transcripts differ does not.
fn passes(test: fn()) -> bool {
    let Err(panic) = std::panic::catch_unwind(test) else { return true };
    panic.downcast_ref::<String>().is_some_and(|message| message.starts_with(subject::RAN_COLD))
        && std::panic::catch_unwind(test).is_ok()
}

/// Lists tests with their names.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: &[crate::Test] =
            &[$((concat!(module_path!(), "::", stringify!($test)), $test)),*];
    };
}
use tests;
