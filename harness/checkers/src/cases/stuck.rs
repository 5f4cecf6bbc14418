//! Spares the cases of a program that never gets as far as its first question.

use std::sync::OnceLock;

use anyhow::Result;
use viva_model::dialogue::{Player, Program, Setup, Transcript};

/// A run that uses up a resource before it reads anything would go the same way for every
/// case that starts alike, so it stands for them. Otherwise each check would wait out the limit.
pub struct Sparing<'a> {
    program: &'a dyn Program,
    stuck: OnceLock<(Setup, Transcript)>,
}

impl<'a> Sparing<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        Sparing { program, stuck: OnceLock::new() }
    }
}

impl Program for Sparing<'_> {
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
        if let Some((_, transcript)) = self.stuck.get().filter(|(start, _)| start == setup) {
            return Ok(transcript.clone());
        }
        let transcript = self.program.run(setup, player)?;
        if transcript.turns.len() == 1 && transcript.end.used_up_a_resource() {
            self.stuck.get_or_init(|| (setup.clone(), transcript.clone()));
        }
        Ok(transcript)
    }

    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        self.program.run_in_parallel(count, work);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    use viva_model::dialogue::{End, Input, Limit, Turn};

    use super::*;

    /// Loops without end after this many turns.
    struct Looping(usize, AtomicUsize);

    impl Program for Looping {
        fn run(&self, _: &Setup, _: &mut dyn Player) -> Result<Transcript> {
            self.1.fetch_add(1, Relaxed);
            let turns = vec![Turn::default(); self.0];
            Ok(Transcript { turns, end: End::Limit(Limit::Cpu), ..Transcript::default() })
        }
    }

    #[test]
    fn only_a_run_that_read_nothing_stands_for_others() {
        let other = Setup { args: vec!["1".into()], ..Setup::default() };
        for (turns, runs) in [(1, 2), (2, 3)] {
            let program = Looping(turns, AtomicUsize::new(0));
            let sparing = Sparing::new(&program);
            for setup in [&Setup::default(), &Setup::default(), &other] {
                sparing.run(setup, &mut Input::typing(&["1"]).player()).unwrap();
            }
            assert_eq!(program.1.load(Relaxed), runs);
        }
    }
}
