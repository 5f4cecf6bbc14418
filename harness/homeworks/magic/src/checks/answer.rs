//! `answer`: the program names the secret, for all 255.

use std::collections::BTreeSet;

use viva_model::result::{Status, Verdict};

use super::{left_open, some_of, unfinished};
use crate::evidence::Evidence;
use crate::game::Game;
use crate::reading::Claim;
use crate::{LARGEST, LISTS};

pub const ID: &str = "answer";

type Outcome<'a> = (&'a Game, Claim);

pub fn check(evidence: &Evidence, lists: &Verdict) -> Verdict {
    let outcomes: Vec<Outcome> = evidence.games.iter().zip(evidence.claims.clone()).collect();
    let lists_failed = lists.status == Status::Failed;
    let too_few = evidence.fullest().lists().len() < LISTS - 1;
    let charged_already =
        lists_failed && !matches!(lists.cause.as_deref(), Some("wrong-list" | "list-count"));
    if lists.status != Status::Passed && (too_few || charged_already)
        || evidence.late_lists.is_some()
    {
        return left_open(ID, lists);
    }
    let names = |&(game, claim): &Outcome| game.finished() && claim == Claim::Number(game.secret);
    // A wrong list is paid for under `lists`: here it is enough to add up what the player said.
    let excused = |&(game, claim): &Outcome| {
        let adds_up = game.sound_results().into_iter().any(|sum| claim == Claim::Number(sum));
        let nothing_to_add = game.questions.iter().all(|question| !question.yes);
        lists_failed && game.finished() && !game.skipped_a_list() && (adds_up || nothing_to_add)
    };
    let doubtful = |&(game, claim): &Outcome| game.finished() && claim == Claim::Unclear;
    let mut misses: Vec<_> =
        outcomes.iter().copied().filter(|o| !names(o) && !excused(o) && !doubtful(o)).collect();
    misses.sort_by_key(|(game, _)| game.secret);
    if misses.is_empty() {
        return match outcomes.iter().find(|outcome| doubtful(outcome)) {
            Some((game, _)) => unreadable(game),
            None => passed(outcomes.iter().filter(|outcome| !names(outcome)).count())
                .dialogue(evidence.sample().caption(), &evidence.sample().transcript),
        };
    }
    let verdict = explain(evidence, &outcomes, &misses);
    if verdict.status != Status::Failed {
        return verdict;
    }
    let earned = outcomes.iter().filter(|o| names(o) || excused(o)).count();
    verdict.credit(earned, LARGEST as usize).missing(misses.iter().map(|(game, _)| game.secret))
}

fn passed(excused: usize) -> Verdict {
    match excused {
        0 => Verdict::passed(ID, "Your program names all 255 secrets."),
        _ => Verdict::passed(ID, "Your program adds up the answers rightly.").note(format!(
            "It misses {excused} of the 255 secrets only because of its lists, which is not \
             charged a second time."
        )),
    }
}

fn unreadable(game: &Game) -> Verdict {
    Verdict::review(ID, "I cannot tell which number the program names. Read its last lines.")
        .dialogue(game.caption(), &game.transcript)
}

fn explain(evidence: &Evidence, outcomes: &[Outcome], misses: &[Outcome]) -> Verdict {
    let finished = || outcomes.iter().filter(|(game, _)| game.finished());
    let claims: BTreeSet<_> = finished().map(|(_, claim)| *claim).collect();
    let ending = |game: &Game| game.ending().iter().map(|s| s.remarks.clone()).collect::<String>();
    let endings: BTreeSet<_> = finished().map(|(game, _)| ending(game)).collect();
    let stopped = misses.iter().filter(|(game, _)| !game.finished());
    if let Some((game, _)) = stopped.min_by_key(|(game, _)| game.transcript.turns.len()) {
        return Verdict { case: Some(game.secret.to_string()), ..unfinished(ID, game) };
    }
    let (game, claim) = misses[0];
    let in_words = claims.len() <= 2 && endings.len() == LARGEST as usize;
    if in_words && !game.statements.iter().any(|said| said.announced) {
        return unreadable(game);
    }
    let verdict = match claim {
        Claim::Nothing | Claim::Unclear => return unfinished(ID, game),
        _ if game.skipped_a_list() => skips_questions(game),
        Claim::Number(_) if claims.len() == 1 && !evidence.dialect_is_sure => {
            let message = "None of the words that I tried for yes and no changes the result. \
                           Play the program by hand.";
            return Verdict::review(ID, message).dialogue(game.caption(), &game.transcript);
        }
        Claim::Number(always) if claims.len() == 1 => ignores_answers(always),
        Claim::Number(named) => wrong_sum(game, named, outcomes, misses),
        Claim::Several => {
            let cause = if endings.len() == 1 { "answer-ignored" } else { "wrong-sum" };
            Verdict::failed(ID, cause, "Your program names several numbers instead of one.")
        }
    };
    verdict.expected(game.secret.to_string()).dialogue(game.caption(), &game.transcript)
}

fn skips_questions(game: &Game) -> Verdict {
    let message = format!(
        "Your program shows {} lists, but waits for an answer to only {} of them.",
        game.lists().len(),
        game.questions.len(),
    );
    let verdict = Verdict::failed(ID, "answer-ignored", message);
    if game.questions.is_empty() {
        return verdict;
    }
    verdict.hint("What is left of one line, even its Enter, may be read as the next answer. Read whole lines.")
}

fn ignores_answers(always: i64) -> Verdict {
    let message = format!("Your program names {always}, whatever the player answers.");
    let verdict = Verdict::failed(ID, "answer-ignored", message);
    match always {
        0 => verdict.hint(
            "Your test for a yes may never be true. Compare text with `equals` in Java and `strcmp` \
             in C, and remove the line break from what you read.",
        ),
        LARGEST => verdict.hint("Your test for a yes may always be true, or guard nothing."),
        _ => verdict,
    }
}

fn wrong_sum(game: &Game, named: i64, outcomes: &[Outcome], misses: &[Outcome]) -> Verdict {
    let secrets: Vec<_> = misses.iter().map(|(game, _)| game.secret).collect();
    let message = format!(
        "When the secret is {}, your program names {named}. It misses {} of the 255 secrets: {}.",
        game.secret,
        misses.len(),
        some_of(&secrets),
    );
    let always = |result: &dyn Fn(i64) -> i64| {
        outcomes.iter().all(|(game, claim)| *claim == Claim::Number(result(game.secret)))
    };
    let offset = named.saturating_sub(game.secret);
    let lost = (0..LISTS).map(|bit| 1_i64 << bit).find(|first| always(&|secret| secret & !first));
    let hint = if always(&|secret| secret.saturating_add(offset)) {
        Some(format!("The result is always off by {offset}. Does the sum start at 0?"))
    } else if always(&|secret| LARGEST - secret) {
        Some("It adds the lists that got a no, instead of those that got a yes.".to_owned())
    } else if always(&|secret| 2 * secret) {
        Some("The result is always double. Add the first number before you double it.".to_owned())
    } else if always(&|secret| 1 << secret.ilog2()) {
        Some("Only the last yes counts. Add to the sum instead of replacing it.".to_owned())
    } else {
        lost.map(|first| format!("A yes to the list that starts with {first} adds nothing."))
    };
    Verdict { hint, ..Verdict::failed(ID, "wrong-sum", message) }
}
