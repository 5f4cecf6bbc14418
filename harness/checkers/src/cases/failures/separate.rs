//! Finds the simplest statement that is true of every failed run, and of no run that passed.

use std::collections::HashMap;

use viva_model::result::FailedRuns;

use super::conditions::{self, Condition};
use super::inputs;
use super::properties::Rank;
use crate::cases::case::Case;

/// A statement must rest on this many different inputs on each side, unless it is an [`Rank::Edge`].
const MIN_INPUTS: usize = 3;
/// No statement is made if runs that failed at random would fit one more often than this.
const MAX_CHANCE: f64 = 0.02;

/// See [`FailedRuns::condition`]. Each row comes with whether it failed.
pub fn condition(results: &[(&Case, bool)]) -> Option<String> {
    let (rows, failed) = different_inputs(results)?;
    if rows.len() < FailedRuns::ENOUGH || !failed.contains(&true) || !failed.contains(&false) {
        return None;
    }
    let answer = inputs::answer(&rows);
    let all = conditions::all_of(&inputs::parts(&rows), answer.as_ref(), &failed);
    let (single, pair) = (single(&all, &failed), pair(&all, &failed));
    // "It is empty or has one item" says more than "its length is at most 1".
    match single {
        Some(single) if single.rank < Rank::Fitted => Some(single.text.clone()),
        _ => pair.or(single.map(|it| it.text.clone())),
    }
}

/// Keeps one run for each input. `None` if an input both passes and fails.
fn different_inputs<'a>(results: &[(&'a Case, bool)]) -> Option<(Vec<&'a Case>, Vec<bool>)> {
    let (mut seen, mut kept) = (HashMap::new(), Vec::new());
    for &(row, failed) in results {
        match seen.insert(inputs::lines(row), failed) {
            None => kept.push((row, failed)),
            Some(earlier) if earlier != failed => return None,
            Some(_) => {}
        }
    }
    Some(kept.into_iter().unzip())
}

fn count(runs: &[bool]) -> usize {
    runs.iter().filter(|&&it| it).count()
}

/// Whether it is unlikely that one of this many statements fits the failed runs by chance.
fn is_no_coincidence(statements: usize, failed: &[bool]) -> bool {
    let (all, fewer) = (failed.len(), count(failed).min(failed.len() - count(failed)));
    let choices: f64 = (0..fewer).map(|it| (all - it) as f64 / (it + 1) as f64).product();
    fewer >= MIN_INPUTS && statements as f64 / choices <= MAX_CHANCE
}

fn single<'a>(all: &'a [Condition], failed: &[bool]) -> Option<&'a Condition> {
    let found = all.iter().find(|it| it.holds == failed)?;
    let rivals = match found.rank {
        Rank::Edge => return Some(found),
        // Its bounds could have been at any run.
        Rank::Fitted => all.len() + failed.len(),
        _ => all.iter().filter(|it| count(&it.holds) == count(failed)).count(),
    };
    is_no_coincidence(rivals, failed).then_some(found)
}

/// Two statements that are joined by "and" or by "or".
fn pair(all: &[Condition], failed: &[bool]) -> Option<String> {
    let mut fitting = Vec::new();
    // One statement settles a run by being true if the word is "or", and false if it is "and".
    for (word, settles) in [("and", false), ("or", true)] {
        let is_sound = |it: &&Condition| {
            let mut runs = it.holds.iter().zip(failed);
            it.rank < Rank::Fitted
                && runs.all(|(&holds, &failed)| holds != settles || failed == settles)
        };
        let sound: Vec<_> = all.iter().filter(is_sound).collect();
        let is_needed = |a: &Condition, b: &Condition| {
            let runs = a.holds.iter().zip(&b.holds);
            let alone = runs.filter(|&(&a, &b)| a == settles && b != settles).count();
            alone >= if a.rank == Rank::Edge { 1 } else { MIN_INPUTS }
        };
        for (index, a) in sound.iter().enumerate() {
            for b in &sound[index + 1..] {
                let mut runs = a.holds.iter().zip(&b.holds).zip(failed);
                let fits = runs.all(|((&a, &b), &it)| it == if settles { a || b } else { a && b });
                if fits && is_needed(a, b) && is_needed(b, a) {
                    fitting.push((*a, word, *b));
                }
            }
        }
    }
    let (a, word, b) = fitting.into_iter().min_by_key(|(a, _, b)| a.rank as u8 + b.rank as u8)?;
    let text = match word {
        "or" => format!("{}, or when {}", a.text, b.text),
        _ => format!("{} and {}", a.text, b.text),
    };
    (b.rank == Rank::Edge || is_no_coincidence(all.len().pow(2), failed)).then_some(text)
}
