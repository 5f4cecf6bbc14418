//! Decides how many steps a hosted run may take before it counts as an endless loop.

use viva_languages::hosts::Costs;
use viva_model::dialogue::{End, Limit};

/// An edited version may take this many times the steps of the program's longest run.
const MULTIPLE: u64 = 10;
/// The lowest and the highest limit, as the microseconds that so many steps usually take. The lowest
/// matters if the program's mistake makes it end too early.
const MIN_MICROSECONDS: u64 = 1_000;
const MAX_MICROSECONDS: u64 = 50_000;
/// After this many loops, the program itself no longer gets the highest limit.
const MAX_LONG_LOOPS: usize = 2;

/// What the runs of the unedited program have shown.
#[derive(Default)]
pub struct StepLimit {
    most_needed: u64,
    loops: usize,
}

impl StepLimit {
    pub fn for_run(&self, is_edited: bool, costs: &Costs) -> u64 {
        let [lowest, highest] =
            [MIN_MICROSECONDS, MAX_MICROSECONDS].map(|it| it * 1000 / costs.thousand_steps.max(1));
        match is_edited || self.loops >= MAX_LONG_LOOPS {
            true => (MULTIPLE * self.most_needed).clamp(lowest, highest),
            false => highest,
        }
    }

    /// Records a run of the unedited program.
    pub fn record(&mut self, end: &End, steps: u64) {
        match end {
            End::Exited(_) | End::Stopped => self.most_needed = self.most_needed.max(steps),
            End::Limit(Limit::Cpu | Limit::Output) => self.loops += 1,
            End::Limit(_) | End::Crashed(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_runs_that_end_raise_the_limit() {
        let (costs, mut limit) =
            (Costs { thousand_steps: 100, ..Costs::default() }, StepLimit::default());
        let both = |limit: &StepLimit| [true, false].map(|it| limit.for_run(it, &costs));
        limit.record(&End::Limit(Limit::Cpu), 500_000);
        assert_eq!(both(&limit), [10_000, 500_000]);
        limit.record(&End::Exited(0), 3_000);
        limit.record(&End::Limit(Limit::Cpu), 500_000);
        assert_eq!(both(&limit), [30_000, 30_000]);
        limit.record(&End::Stopped, 400_000);
        assert_eq!(both(&limit), [500_000, 500_000]);
    }
}
