//! The five checks, as pure functions. One mistake costs points only once, so each check ignores
//! what an earlier check has already reported.

mod answer;
mod lists;
mod loops;
mod wording;
mod wrapping;

pub use loops::loops;
use viva_assignment::checker::ending;
use viva_model::plural::counted;
use viva_model::result::Verdict;

use super::Magic;
use super::evidence::MagicEvidence;
use super::game::MagicGame;

pub const IDS: [&str; 5] = [lists::ID, answer::ID, loops::ID, wording::ID, wrapping::ID];
pub const FROM_GAMES: [&str; 4] = [lists::ID, answer::ID, wording::ID, wrapping::ID];

/// Decides every check except `loops`, which needs only the source.
pub fn from_games(rules: &Magic, evidence: &MagicEvidence) -> Vec<Verdict> {
    let lists = lists::check(evidence);
    let answer = answer::check(evidence, &lists);
    let wording = wording::check(rules, evidence, &lists);
    let wrapping = wrapping::check(rules, evidence, &lists);
    vec![lists, answer, wording, wrapping]
}

/// Gives the verdict for a check that cannot be decided because of the problem that `lists` found.
fn undecided(id: &str, lists: &Verdict) -> Verdict {
    match lists.status {
        viva_model::result::Status::Review => {
            Verdict::review(id, "Decide this from the dialogue that `lists` shows.")
        }
        _ => Verdict::blocked(id, lists::ID),
    }
}

/// Gives the failure for a game that ended before the program named a number.
fn unfinished(id: &str, game: &MagicGame) -> Verdict {
    ending::fault(id, &game.caption(), &game.transcript).unwrap_or_else(|| {
        let answers = counted(game.questions.len(), "answer");
        let verdict = if game.gave_up {
            let message = "Your program kept asking for input, and never named a number.";
            Verdict::failed(id, "keeps-asking", message).possibly(
                "A valid answer does not end the loop that asks, or the loop over the lists does \
                 not stop after the eighth.",
            )
        } else {
            let message = format!("Your program ended after {answers}, without naming a number.");
            Verdict::failed(id, "ends-early", message)
        };
        let expected = format!("eight lists and questions, and then the number {}", game.secret);
        verdict.expected(expected).dialogue(game.caption(), &game.transcript)
    })
}

/// Formats the first few numbers, followed by how many more there are.
fn first_few(numbers: &[i64]) -> String {
    const SHOWN: usize = 6;
    let shown: Vec<_> = numbers.iter().take(SHOWN).map(i64::to_string).collect();
    match numbers.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
