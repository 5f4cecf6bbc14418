//! Holds some warm dialogues again in new processes, with the same replies, and compares.

use std::sync::Mutex;

use anyhow::Result;
use viva_model::dialogue::{End, Program, Run, Transcript};

use crate::Runner;
use crate::meter::Patience;

/// How many dialogues are held again, beside those that a verdict cites: when no point is
/// lost, and when one is.
const SAMPLE: usize = 2;
const COSTLY_SAMPLE: usize = 4;

/// What a run showed, in the parts that do not depend on the moment at which it was cut off.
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
    fn cold(Run { input, .. }: &Run, runner: &Runner, patience: &Patience) -> Result<Behaviour> {
        let run = Run::record(&input.setup, &mut input.player(), |player| {
            runner.run_cold(&input.setup, player, patience)
        })?;
        Ok(Behaviour::of(&run))
    }
}

pub fn agrees(
    runner: &Runner,
    mut held: Vec<Run>,
    cited: &[&Transcript],
    costly: bool,
    patience: &Patience,
) -> Result<bool> {
    // They ended in any order, and the choice must not depend on that.
    held.sort_by_cached_key(|one| {
        (one.transcript.typed().map(str::to_owned).collect::<Vec<_>>(), one.input.exchanges.clone())
    });
    let chosen = choose(&held, cited, if costly { COSTLY_SAMPLE } else { SAMPLE });
    let outcomes = Mutex::new(Vec::new());
    runner.run_in_parallel(chosen.len(), &|index| {
        let one = &held[chosen[index]];
        let agrees = Behaviour::cold(one, runner, patience).and_then(|cold| {
            // A program that uses chance differs from itself too. Its passes may stand.
            Ok(cold == Behaviour::of(one)
                || !costly && cold != Behaviour::cold(one, runner, patience)?)
        });
        let go_on = matches!(agrees, Ok(true));
        outcomes.lock().expect("pushing cannot panic").push(agrees);
        go_on
    });
    let outcomes = outcomes.into_inner().expect("pushing cannot panic");
    Ok(outcomes.into_iter().collect::<Result<Vec<bool>>>()?.into_iter().all(|agrees| agrees))
}

/// The cited dialogues, one for each way that any ended, and a sample spread over the rest.
fn choose(held: &[Run], cited: &[&Transcript], sample: usize) -> Vec<usize> {
    let first =
        |wanted: &dyn Fn(&Transcript) -> bool| held.iter().position(|one| wanted(&one.transcript));
    let mut chosen: Vec<usize> =
        cited.iter().filter_map(|shown| first(&|t| t.typed().eq(shown.typed()))).collect();
    // The sample is not worth seconds each: those that ran into a limit are there by their end.
    let cheap: Vec<usize> =
        (0..held.len()).filter(|&i| !held[i].transcript.end.used_up_a_resource()).collect();
    chosen.extend(
        (0..sample)
            .filter_map(|step| cheap.get(step * cheap.len().saturating_sub(1) / (sample - 1))),
    );
    for (index, one) in held.iter().enumerate() {
        if !chosen.iter().any(|&other| held[other].transcript.end == one.transcript.end) {
            chosen.push(index);
        }
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}
