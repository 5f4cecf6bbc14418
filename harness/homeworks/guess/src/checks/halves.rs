//! `halves`: is each secret that the program finds found in few guesses?

use viva_model::result::Verdict;

use super::{HALVES, exhibits};
use crate::evidence::Evidence;
use crate::game::Game;

/// Some game must have been won.
pub fn halves(evidence: &Evidence, max_guesses: usize) -> Verdict {
    let range = evidence.reading.range;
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
        if worst.cost() <= range.optimum() {
            return verdict;
        }
        return verdict.note(format!(
            "The secret {} took {} guesses. {} are enough for every secret, if no guess stays in the range once it is ruled out.",
            worst.secret,
            worst.cost(),
            range.optimum()
        ));
    };
    let (cause, hint) = if counts_along(worst) && 4 * worst.cost() > range.len() {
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

/// Whether most guesses are one or two away from the guess before.
fn counts_along(game: &Game) -> bool {
    let steps = game.guesses.windows(2).map(|pair| (pair[1].value - pair[0].value).abs());
    2 * steps.filter(|step| [1.0, 2.0].contains(step)).count() > game.guesses.len()
}
