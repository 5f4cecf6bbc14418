//! Repeats some warm dialogues in new processes, with the same input, and compares the results.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;
use viva_model::dialogue::{End, Input, Program, Run, Transcript};

use crate::Runner;
use crate::meter::AdaptiveLimits;
use crate::visibility::ByVisibility;

/// How many dialogues are repeated in addition to those that verdicts show. The larger number
/// applies when the student would lose points.
const SAMPLE: usize = 2;
const SAMPLE_WHEN_POINTS_AT_STAKE: usize = 4;
/// A verdict's transcript does not include arguments or piped input, so several dialogues may
/// match it. At most this many of them are repeated.
const MAX_MATCHES: usize = 3;
/// A verdict shows only the start of a long output, so only this many characters are compared.
const COMPARED_CHARACTERS: usize = 200;

/// The parts of a run that do not depend on the exact moment at which it was stopped.
#[derive(PartialEq)]
struct Behaviour {
    outputs: Vec<String>,
    sent: Vec<String>,
    end: End,
    files: BTreeMap<String, Vec<u8>>,
}

impl Behaviour {
    fn of(Run { input, transcript }: &Run) -> Behaviour {
        let sent: Vec<String> = input.exchanges.iter().map(|it| it.sent.clone()).collect();
        let mut outputs: Vec<String> =
            transcript.turns.iter().map(|turn| turn.output.clone()).collect();
        let mut files = transcript.files.clone();
        if transcript.end.used_up_a_resource() {
            files.clear();
        }
        if transcript.end.used_up_a_resource() || transcript.end == End::Stopped && !sent.is_empty()
        {
            outputs.pop();
        }
        Behaviour { outputs, sent, end: transcript.end.clone(), files }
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
    runs.sort_by(|Run { input: a, transcript: first }, Run { input: b, transcript: second }| {
        first.typed().cmp(second.typed()).then_with(|| sort_key(a).cmp(&sort_key(b)))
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
    let mut chosen: Vec<usize> = cited.iter().flat_map(|shown| matches(runs, shown)).collect();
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

fn sort_key(Input { setup, exchanges, .. }: &Input) -> impl Ord {
    (exchanges, &setup.args, &setup.piped, &setup.files, setup.hidden)
}

/// The runs that a verdict may be showing, each with another setup.
fn matches(runs: &[Run], shown: &Transcript) -> Vec<usize> {
    let start: String = shown.last().text().chars().take(COMPARED_CHARACTERS).collect();
    let mut found: Vec<usize> =
        (0..runs.len()).filter(|&i| runs[i].transcript.typed().eq(shown.typed())).collect();
    // The verdict may have cut a stack trace from the output, so an equal output is not required.
    found.sort_by_cached_key(|&i| {
        let text = runs[i].transcript.last().text();
        (text != shown.last().text(), !text.starts_with(&start))
    });
    found.dedup_by_key(|&mut i| &runs[i].input.setup);
    found.truncate(MAX_MATCHES);
    found
}
