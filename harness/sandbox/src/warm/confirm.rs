//! Repeats some warm dialogues in new processes, with the same input, and compares the results.

use std::sync::Mutex;

use anyhow::Result;
use viva_model::dialogue::{End, Program, Run, Transcript};

use crate::Runner;
use crate::meter::AdaptiveLimits;
use crate::visibility::ByVisibility;

/// How many dialogues are repeated in addition to those that verdicts show. The larger number
/// applies when the student would lose points.
const SAMPLE: usize = 2;
const SAMPLE_WHEN_POINTS_AT_STAKE: usize = 4;

/// The parts of a run that do not depend on the exact moment at which it was stopped.
#[derive(PartialEq)]
struct Behaviour {
    outputs: Vec<String>,
    sent: Vec<String>,
    end: End,
}

impl Behaviour {
    fn of(Run { input, transcript }: &Run) -> Behaviour {
        let sent: Vec<String> = input.exchanges.iter().map(|it| it.sent.clone()).collect();
        let mut outputs: Vec<String> =
            transcript.turns.iter().map(|turn| turn.output.clone()).collect();
        if transcript.end.used_up_a_resource() || transcript.end == End::Stopped && !sent.is_empty()
        {
            outputs.pop();
        }
        Behaviour { outputs, sent, end: transcript.end.clone() }
    }

    /// What the program does with the same input in a new process.
    fn cold(
        Run { input, .. }: &Run,
        runner: &Runner,
        adaptive_limits: &ByVisibility<AdaptiveLimits>,
    ) -> Result<Behaviour> {
        let run = Run::record(&input.setup, &mut input.player(), |player| {
            runner.run_cold(&input.setup, player, adaptive_limits.of(&input.setup))
        })?;
        Ok(Behaviour::of(&run))
    }
}

pub fn agrees(
    runner: &Runner,
    mut runs: Vec<Run>,
    cited: &[&Transcript],
    points_at_stake: bool,
    adaptive_limits: &ByVisibility<AdaptiveLimits>,
) -> Result<bool> {
    // Sort the runs, so that the choice does not depend on the order in which they finished.
    runs.sort_by_cached_key(|one| {
        (one.transcript.typed().map(str::to_owned).collect::<Vec<_>>(), one.input.exchanges.clone())
    });
    let chosen =
        choose(&runs, cited, if points_at_stake { SAMPLE_WHEN_POINTS_AT_STAKE } else { SAMPLE });
    let outcomes = Mutex::new(Vec::new());
    runner.run_in_parallel(chosen.len(), &|index| {
        let one = &runs[chosen[index]];
        let agrees = Behaviour::cold(one, runner, adaptive_limits).and_then(|cold| {
            // A program that uses random numbers also differs between two cold runs. In that case
            // the warm runs are accepted, provided that they cost no points.
            Ok(cold == Behaviour::of(one)
                || !points_at_stake && cold != Behaviour::cold(one, runner, adaptive_limits)?)
        });
        let keep_going = matches!(agrees, Ok(true));
        outcomes.lock().expect("pushing cannot panic").push(agrees);
        keep_going
    });
    let outcomes = outcomes.into_inner().expect("pushing cannot panic");
    Ok(outcomes.into_iter().collect::<Result<Vec<bool>>>()?.into_iter().all(|agrees| agrees))
}

/// Chooses the cited dialogues, one dialogue for each way of ending, and an evenly spread sample.
fn choose(runs: &[Run], cited: &[&Transcript], sample: usize) -> Vec<usize> {
    let first =
        |wanted: &dyn Fn(&Transcript) -> bool| runs.iter().position(|one| wanted(&one.transcript));
    let mut chosen: Vec<usize> =
        cited.iter().filter_map(|shown| first(&|t| t.typed().eq(shown.typed()))).collect();
    // Dialogues that reached a limit take seconds each, so they are left out of the sample. The
    // loop below adds one for each limit.
    let cheap: Vec<usize> =
        (0..runs.len()).filter(|&i| !runs[i].transcript.end.used_up_a_resource()).collect();
    chosen.extend(
        (0..sample)
            .filter_map(|step| cheap.get(step * cheap.len().saturating_sub(1) / (sample - 1))),
    );
    for (index, one) in runs.iter().enumerate() {
        if !chosen.iter().any(|&other| runs[other].transcript.end == one.transcript.end) {
            chosen.push(index);
        }
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}
