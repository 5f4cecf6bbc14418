//! The check `lists`: the program shows eight lists with the right numbers, each before its
//! question.

use viva_model::dialogue::{End, Transcript};
use viva_model::plural::counted;
use viva_model::result::{Verdict, possibility};

use super::{first_few, unfinished};
use crate::evidence::MagicEvidence;
use crate::game::MagicGame;
use crate::reading::{List, NamedNumber};
use crate::{LIST_COUNT, MAX_SECRET, members};

pub const ID: &str = "lists";

pub fn check(evidence: &MagicEvidence) -> Verdict {
    if evidence.late_lists.is_some() {
        return shown_too_late(evidence.sample());
    }
    let most_complete = evidence.most_complete();
    let max_lists = most_complete.lists().len();
    let names_a_number = evidence.claims.iter().zip(&evidence.games).any(|(claim, game)| {
        game.finished()
            && *claim != NamedNumber::Nothing
            && (max_lists > 0 || !game.questions.is_empty())
    });
    let asked_all = most_complete.questions.len() >= LIST_COUNT && !most_complete.gave_up;
    if max_lists == 0 && prints_unknown_lists(most_complete)
        || max_lists < LIST_COUNT && !names_a_number && !asked_all
    {
        return stopped_early(evidence, most_complete);
    }
    // Games that stopped early are skipped here, because `answer` deducts the points for them.
    let mut complete_games =
        evidence.games.iter().filter(|game| game.lists().len() >= max_lists.min(LIST_COUNT));
    complete_games.find_map(list_failure).unwrap_or_else(|| all_lists_correct(most_complete))
}

/// Gives the verdict for lists that appear only after their questions were answered.
fn shown_too_late(game: &MagicGame) -> Verdict {
    let verdict = if game.screens[0].prompt().contains('?') {
        let message = "Your program waits for each answer before it shows the list.";
        Verdict::failed(ID, "list-count", message).hint("Print the list first, and then ask.")
    } else {
        let message = "The lists are right, but part of each shows only after its answer has been \
                       typed, so a player cannot answer. Decide what that costs.";
        Verdict::review(ID, message)
            .possibly("The output is not flushed before the answer is read.")
    };
    verdict.dialogue(game.caption(), &up_to(game, 1))
}

/// Whether the program prints enough digits for eight lists, in a form that was not recognised.
fn prints_unknown_lists(game: &MagicGame) -> bool {
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    game.finished() && game.screens.iter().filter(|s| digits(&s.prose) > 100).count() >= LIST_COUNT
}

/// Gives the verdict for a program that never got to the end of its lists.
fn stopped_early(evidence: &MagicEvidence, game: &MagicGame) -> Verdict {
    let asks_the_question = game.screens.iter().any(|screen| screen.has_question);
    let understood = evidence.dialect_is_sure && (asks_the_question || !game.lists().is_empty());
    let typed = game.transcript.typed().next().is_some();
    let misunderstood = !understood
        && (game.gave_up || typed && !evidence.dialect_is_sure && !game.crashed_or_hit_limit());
    let message = if prints_unknown_lists(game) {
        "The program prints many numbers, but I could not read them as lists. Look at them."
    } else if misunderstood {
        "I could not find out what this program wants typed. Play it by hand."
    } else {
        return unfinished(ID, game);
    };
    Verdict::review(ID, message).dialogue(game.caption(), &game.transcript)
}

/// Gives a failure if this game has a wrong list, or the wrong number of lists or questions.
fn list_failure(game: &MagicGame) -> Option<Verdict> {
    let lists = game.lists();
    // If the program asks forever or until it crashes, that is the failure to report, so its
    // questions are not counted.
    let questions = if game.finished() { game.questions.len() } else { 0 };
    let shown = if game.finished() { lists.len() } else { lists.len().min(LIST_COUNT) };
    let total = shown.max(questions);
    if total != LIST_COUNT && game.finished() || lists.is_empty() {
        return Some(miscounted(game, shown, questions));
    }
    if let Some((position, list)) =
        lists.iter().take(LIST_COUNT).enumerate().find(|(_, l)| !l.is_right())
    {
        return Some(wrong_members(game, position, list));
    }
    let absent = (0..LIST_COUNT).find(|&bit| lists.iter().all(|list| list.bit != bit))?;
    let message = format!(
        "Your program never shows the list that starts with {}: it shows only {}.",
        1 << absent,
        counted(lists.len(), "different list"),
    );
    let verdict = Verdict::failed(ID, "wrong-list", message).expected(describe_list(absent));
    Some(verdict.dialogue(game.caption(), &game.transcript))
}

fn miscounted(game: &MagicGame, lists: usize, questions: usize) -> Verdict {
    let message = format!(
        "Your program shows {} and asks {}.",
        counted(lists, "list"),
        counted(questions, "question")
    );
    let verdict = Verdict::failed(ID, "list-count", message)
        .expected("eight lists, starting with 1, 2, 4, 8, 16, 32, 64 and 128")
        .dialogue(game.caption(), &game.transcript);
    if lists.max(questions).abs_diff(LIST_COUNT) == 1 {
        verdict.possibly("The outer loop starts or stops one off. It must run exactly 8 times.")
    } else {
        verdict
    }
}

fn wrong_members(game: &MagicGame, position: usize, list: &List) -> Verdict {
    let lacks = format!("lacks {}", first_few(&list.missing));
    let has_extra = format!("should not contain {}", first_few(&list.extra));
    let what = match (list.missing.is_empty(), list.extra.is_empty()) {
        (false, true) => lacks,
        (true, _) => has_extra,
        (false, false) => format!("{lacks}, and {has_extra}"),
    };
    let shows_it = |turn: &usize| game.screens[*turn].lists.iter().any(|shown| shown.same_as(list));
    let turn = (0..game.screens.len()).find(shows_it).unwrap_or(0);
    let mut verdict =
        Verdict::failed(ID, "wrong-list", format!("List {} of 8 {what}.", position + 1))
            .expected(describe_list(list.bit))
            .dialogue("Up to that list", &up_to(game, turn));
    verdict.hint = likely_reason(list).map(possibility);
    verdict
}

fn likely_reason(list: &List) -> Option<&'static str> {
    match (&list.missing[..], &list.extra[..]) {
        ([MAX_SECRET], []) => Some("The inner loop stops one too early. It must include 255."),
        ([first], []) if *first == 1 << list.bit => Some("The inner loop starts one too late."),
        ([], [0]) => Some("The inner loop starts at 0, which has no bit set."),
        ([], [first, ..]) if *first > MAX_SECRET => Some("The inner loop goes on past 255."),
        (missing, []) if missing.len().abs_diff(list.lines.len()) <= 1 => Some(
            "The number that starts a new row is not printed, since about one is lost for each row.",
        ),
        _ => None,
    }
}

fn describe_list(bit: usize) -> String {
    let first: Vec<_> = members(bit).take(10).map(|number| number.to_string()).collect();
    format!("{} ... {MAX_SECRET}: the 128 numbers that have bit {bit}", first.join(" "))
}

fn all_lists_correct(game: &MagicGame) -> Verdict {
    let lists = game.lists();
    if lists.iter().any(|list| list.run_together) {
        let message = "The right digits are there, but the numbers run together, so a player could \
                       hardly find one. Decide what that costs.";
        let verdict = Verdict::review(ID, message).hint("Print a space after each number.");
        return verdict.dialogue(game.caption(), &up_to(game, 0));
    }
    let verdict = Verdict::passed(ID, "All eight lists contain the right numbers.");
    if lists.iter().all(|list| list.numbers.is_sorted_by(|a, b| a < b)) {
        verdict
    } else {
        verdict.note("The sample shows each number once, from the smallest to the largest.")
    }
}

/// Returns the transcript up to and including the output of `turn`.
fn up_to(game: &MagicGame, turn: usize) -> Transcript {
    let mut turns: Vec<_> = game.transcript.turns.iter().take(turn + 1).cloned().collect();
    if let Some(last) = turns.last_mut() {
        last.typed = None;
    }
    Transcript { turns, end: End::Stopped, ..Transcript::default() }
}
