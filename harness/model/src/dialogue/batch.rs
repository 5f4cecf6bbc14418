//! Lets a checker run the teacher's reference warm, which is several times as fast.

use anyhow::Result;

use super::Program;

/// A program whose runs count only after [`Batch::confirm`] has accepted them.
pub trait Batch: Program {
    /// Repeats a few of the runs in new processes, and returns whether all the runs are valid.
    fn confirm(&self) -> Result<bool>;
}

/// Calls `work` with a faster version of `program`, if it has one. If those runs are not confirmed,
/// calls `work` again with `program` itself. So `work` must keep nothing but its result.
pub fn run_confirmed<T>(
    program: &dyn Program,
    mut work: impl FnMut(&dyn Program) -> Result<T>,
) -> Result<T> {
    if let Some(batch) = program.start_batch() {
        let result = work(&*batch);
        if batch.confirm()? {
            return result;
        }
    }
    work(program)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialogue::{End, Input, Player, Setup, Transcript};

    /// Exits with 0 by itself, and with 1 in a batch.
    struct Stub {
        status: i32,
        confirms: bool,
    }

    impl Program for Stub {
        fn run(&self, _: &Setup, _: &mut dyn Player) -> Result<Transcript> {
            Ok(Transcript { end: End::Exited(self.status), ..Transcript::default() })
        }

        fn start_batch(&self) -> Option<Box<dyn Batch + '_>> {
            Some(Box::new(Stub { status: 1, ..*self }))
        }
    }

    impl Batch for Stub {
        fn confirm(&self) -> Result<bool> {
            Ok(self.confirms)
        }
    }

    #[test]
    fn the_result_of_a_batch_is_used_only_if_it_is_confirmed() {
        for (confirms, status) in [(true, 1), (false, 0)] {
            let run =
                run_confirmed(&Stub { status: 0, confirms }, |it| Input::default().replay(it));
            assert_eq!(run.unwrap().transcript.end, End::Exited(status));
        }
    }
}
