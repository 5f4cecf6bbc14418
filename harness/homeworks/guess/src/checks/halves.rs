//! The check `halves`: the program needs only a few guesses for each secret that it finds.

use viva_model::result::Verdict;

use super::{HALVES, exhibits};
use crate::evidence::GuessEvidence;
use crate::game::GuessGame;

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
        return verdict.note(format!(
            "The secret {} took {} guesses. {} are enough for every secret, if no guess stays in the range once it is ruled out.",
            worst.secret,
            worst.cost(),
            range.optimal_guesses()
        ));
    };
    let (cause, hint) = if is_linear_search(worst) && 4 * worst.cost() > range.len() {
        (
            "linear",
            "Your program tries one number after another. Guess the middle of the numbers that are still possible: each answer then rules out half of them.",
        )
    } else if worst.values().any(|value| value.fract() != 0.0) {
        (
            "slow",
            "Your guesses are fractions, so they only creep up on a whole number. Divide with whole numbers.",
        )
    } else {
        (
            "slow",
            "Each guess should be the middle of the numbers that are still possible, so that its answer rules out half of them.",
        )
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

/// Whether most guesses differ from the previous guess by one or two.
fn is_linear_search(game: &GuessGame) -> bool {
    let steps = game.guesses.windows(2).map(|pair| (pair[1].value - pair[0].value).abs());
    2 * steps.filter(|step| [1.0, 2.0].contains(step)).count() > game.guesses.len()
}
