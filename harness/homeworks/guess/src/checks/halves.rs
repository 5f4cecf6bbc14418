//! The check `halves`: the program needs only a few guesses for each secret that it finds.

use viva_model::result::Verdict;

use super::hints::Counting;
use super::model::FittedModel;
use super::{HALVES, exhibits};
use crate::evidence::GuessEvidence;
use crate::game::GuessGame;

const GUESS_THE_MIDDLE: &str = "Each guess should be the middle of the numbers that are still \
    possible, so that its answer rules out half of them.";

/// Decides the check. The program must have found at least one secret.
pub fn halves(evidence: &GuessEvidence, max_guesses: usize) -> Verdict {
    let range = evidence.interpretation.range;
    let worst = evidence.found().max_by_key(|game| game.cost()).expect("a game was won");
    let slow = || evidence.found().filter(|game| game.cost() > max_guesses);
    let Some(shortest) = slow().min_by_key(|game| game.cost()) else {
        let verdict = Verdict::passed(
            HALVES,
            format!(
                "The most guesses that a secret took: {} of the {max_guesses} allowed.",
                worst.cost()
            ),
        );
        if worst.cost() <= range.optimal_guesses() {
            return verdict;
        }
        let hint =
            FittedModel::of(evidence).and_then(|it| it.hint_for_slowness(range.optimal_guesses()));
        return verdict.note(format!(
            "The secret {} took {} guesses, and {} are enough for every secret. {}",
            worst.secret,
            worst.cost(),
            range.optimal_guesses(),
            hint.as_deref().unwrap_or(GUESS_THE_MIDDLE)
        ));
    };
    let is_linear = is_linear_search(worst)
        && (4 * worst.cost() > range.len() || Counting::of(evidence).is_some());
    let (cause, hint) = if is_linear {
        (
            "linear",
            "Your program tries one number after another. Guess the middle of the numbers that are still possible: each answer then rules out half of them.".to_owned(),
        )
    } else {
        ("slow", why_slow(evidence, worst, max_guesses))
    };
    let message = format!(
        "Your program needs more than {max_guesses} guesses for {} of the secrets, and {} for the secret {}.",
        slow().count(),
        worst.cost(),
        worst.secret
    );
    let verdict = Verdict::failed(HALVES, cause, message)
        .expected(format!("at most {max_guesses} guesses"))
        .hint(hint)
        .missing(slow().map(|game| game.secret));
    exhibits::shown_by(verdict, shortest)
}

fn why_slow(evidence: &GuessEvidence, worst: &GuessGame, max_guesses: usize) -> String {
    let range = evidence.interpretation.range;
    if let Some(hint) = FittedModel::of(evidence).and_then(|it| it.hint_for_slowness(max_guesses)) {
        hint
    } else if let Some(first) = worst.values().next().filter(|&first| !range.contains(first)) {
        format!(
            "Your first guess, {first}, is outside the range. Start with the bounds {} and {}.",
            range.low, range.high
        )
    } else if worst.values().any(|value| value.fract() != 0.0) {
        "Your guesses are fractions, so they only creep up on a whole number. Divide with whole numbers.".to_owned()
    } else {
        GUESS_THE_MIDDLE.to_owned()
    }
}

/// Whether most guesses differ from the previous guess by one or two.
fn is_linear_search(game: &GuessGame) -> bool {
    let steps = game.guesses.windows(2).map(|pair| (pair[1].value - pair[0].value).abs());
    2 * steps.filter(|step| [1.0, 2.0].contains(step)).count() > game.guesses.len()
}
