//! The check `answer`: the program names the secret in all 255 games.

use std::collections::BTreeSet;

use viva_model::result::{Status, Verdict, possibility};

use super::{first_few, undecided, unfinished};
use crate::evidence::MagicEvidence;
use crate::game::MagicGame;
use crate::reading::NamedNumber;
use crate::{LIST_COUNT, MAX_SECRET};

pub const ID: &str = "answer";

/// A game, and the number that the program named at its end.
type GameAndClaim<'a> = (&'a MagicGame, NamedNumber);

pub fn check(evidence: &MagicEvidence, lists: &Verdict) -> Verdict {
    let results: Vec<GameAndClaim> = evidence.games.iter().zip(evidence.claims.clone()).collect();
    let lists_failed = lists.status == Status::Failed;
    let too_few = evidence.most_complete().lists().len() < LIST_COUNT - 1;
    let already_deducted =
        lists_failed && !matches!(lists.cause.as_deref(), Some("wrong-list" | "list-count"));
    if lists.status != Status::Passed && (too_few || already_deducted)
        || evidence.late_lists.is_some()
    {
        return undecided(ID, lists);
    }
    let names_secret = |&(game, claim): &GameAndClaim| {
        game.finished() && claim == NamedNumber::Number(game.secret)
    };
    // A wrong list already costs points in `lists`. Here it is enough that the program adds up the
    // player's answers correctly.
    let excused = |&(game, claim): &GameAndClaim| {
        let adds_up =
            game.acceptable_results().into_iter().any(|sum| claim == NamedNumber::Number(sum));
        let nothing_to_add = game.questions.iter().all(|question| !question.yes);
        lists_failed && game.finished() && !game.skipped_a_list() && (adds_up || nothing_to_add)
    };
    let is_unclear =
        |&(game, claim): &GameAndClaim| game.finished() && claim == NamedNumber::Unclear;
    let mut misses: Vec<_> = results
        .iter()
        .copied()
        .filter(|o| !names_secret(o) && !excused(o) && !is_unclear(o))
        .collect();
    misses.sort_by_key(|(game, _)| game.secret);
    if misses.is_empty() {
        return match results.iter().find(|result| is_unclear(result)) {
            Some((game, _)) => unreadable(game),
            None => passed(results.iter().filter(|result| !names_secret(result)).count())
                .dialogue(evidence.sample().caption(), &evidence.sample().transcript),
        };
    }
    let verdict = explain(evidence, &results, &misses);
    if verdict.status != Status::Failed {
        return verdict;
    }
    let earned = results.iter().filter(|o| names_secret(o) || excused(o)).count();
    verdict.credit(earned, MAX_SECRET as usize).missing(misses.iter().map(|(game, _)| game.secret))
}

fn passed(excused: usize) -> Verdict {
    match excused {
        0 => Verdict::passed(ID, "Your program names all 255 secrets."),
        _ => Verdict::passed(ID, "Your program adds up the answers correctly.").note(format!(
            "It misses {excused} of the 255 secrets only because of its lists, which is not \
             charged a second time."
        )),
    }
}

fn unreadable(game: &MagicGame) -> Verdict {
    Verdict::review(ID, "I cannot tell which number the program names. Read its last lines.")
        .dialogue(game.caption(), &game.transcript)
}

/// Gives the verdict for a program that misses at least one secret.
fn explain(evidence: &MagicEvidence, results: &[GameAndClaim], misses: &[GameAndClaim]) -> Verdict {
    let finished = || results.iter().filter(|(game, _)| game.finished());
    let claims: BTreeSet<_> = finished().map(|(_, claim)| *claim).collect();
    let ending =
        |game: &MagicGame| game.ending().iter().map(|s| s.result_text.clone()).collect::<String>();
    let endings: BTreeSet<_> = finished().map(|(game, _)| ending(game)).collect();
    let stopped = misses.iter().filter(|(game, _)| !game.finished());
    if let Some((game, _)) = stopped.min_by_key(|(game, _)| game.transcript.turns.len()) {
        return Verdict { case: Some(game.secret.to_string()), ..unfinished(ID, game) };
    }
    let (game, claim) = misses[0];
    let in_words = claims.len() <= 2 && endings.len() == MAX_SECRET as usize;
    if in_words && !game.printed_numbers.iter().any(|said| said.announced) {
        return unreadable(game);
    }
    let verdict = match claim {
        NamedNumber::Nothing | NamedNumber::Unclear => return unfinished(ID, game),
        _ if game.skipped_a_list() => skips_questions(game),
        NamedNumber::Number(_) if claims.len() == 1 && !evidence.dialect_is_sure => {
            let message = "None of the words that I tried for yes and no changes the result. \
                           Play the program by hand.";
            return Verdict::review(ID, message).dialogue(game.caption(), &game.transcript);
        }
        NamedNumber::Number(always) if claims.len() == 1 => ignores_answers(always),
        NamedNumber::Number(named) => wrong_sum(game, named, results, misses),
        NamedNumber::Several => {
            let cause = if endings.len() == 1 { "answer-ignored" } else { "wrong-sum" };
            Verdict::failed(ID, cause, "Your program names several numbers instead of one.")
        }
    };
    verdict.expected(game.secret.to_string()).dialogue(game.caption(), &game.transcript)
}

fn skips_questions(game: &MagicGame) -> Verdict {
    let message = format!(
        "Your program shows {} lists, but waits for an answer to only {} of them.",
        game.lists().len(),
        game.questions.len(),
    );
    let verdict = Verdict::failed(ID, "answer-ignored", message);
    if game.questions.is_empty() {
        return verdict;
    }
    verdict.possibly(
        "What is left of one line, even its Enter, is read as the next answer. Read whole lines.",
    )
}

fn ignores_answers(always: i64) -> Verdict {
    let message = format!("Your program names {always}, whatever the player answers.");
    let verdict = Verdict::failed(ID, "answer-ignored", message);
    match always {
        0 => verdict.possibly(
            "Your test for a yes is never true. Compare text with `equals` in Java and `strcmp` \
             in C, and remove the line break from what you read.",
        ),
        MAX_SECRET => verdict.possibly("Your test for a yes is always true, or guards nothing."),
        _ => verdict,
    }
}

/// Fails the check, with a hint if the same arithmetic mistake explains every game.
fn wrong_sum(
    game: &MagicGame,
    named: i64,
    results: &[GameAndClaim],
    misses: &[GameAndClaim],
) -> Verdict {
    let secrets: Vec<_> = misses.iter().map(|(game, _)| game.secret).collect();
    let message = format!(
        "When the secret is {}, your program names {named}. It misses {} of the 255 secrets: {}.",
        game.secret,
        misses.len(),
        first_few(&secrets),
    );
    let always = |result: &dyn Fn(i64) -> i64| {
        results.iter().all(|(game, claim)| *claim == NamedNumber::Number(result(game.secret)))
    };
    let offset = named.saturating_sub(game.secret);
    let lost =
        (0..LIST_COUNT).map(|bit| 1_i64 << bit).find(|first| always(&|secret| secret & !first));
    let with_guess = |fact: &str, guess| Some(format!("{fact} {}", possibility(guess)));
    let hint = if always(&|secret| secret.saturating_add(offset)) {
        with_guess(
            &format!("The result is always off by {offset}."),
            "The sum does not start at 0.",
        )
    } else if always(&|secret| MAX_SECRET - secret) {
        Some("The result is always the sum for the lists that got a no.".to_owned())
    } else if always(&|secret| 2 * secret) {
        with_guess("The result is always double.", "You double the first number before you add it.")
    } else if always(&|secret| 1 << secret.ilog2()) {
        with_guess(
            "Only the last yes counts.",
            "Each yes replaces the sum, and does not add to it.",
        )
    } else {
        lost.map(|first| format!("A yes to the list that starts with {first} adds nothing."))
    };
    Verdict { hint, ..Verdict::failed(ID, "wrong-sum", message) }
}
