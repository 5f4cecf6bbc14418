//! `lists`: eight lists with the right members, each shown before its question.

use viva_model::dialogue::{End, Transcript};
use viva_model::result::Verdict;

use super::{count, some_of, unfinished};
use crate::evidence::Evidence;
use crate::game::Game;
use crate::reading::{Claim, List};
use crate::{LARGEST, LISTS, members};

pub const ID: &str = "lists";

pub fn check(evidence: &Evidence) -> Verdict {
    if evidence.late_lists.is_some() {
        return late(evidence.sample());
    }
    let fullest = evidence.fullest();
    let most = fullest.lists().len();
    let names_a_number = evidence.claims.iter().zip(&evidence.games).any(|(claim, game)| {
        game.finished() && *claim != Claim::Nothing && (most > 0 || !game.questions.is_empty())
    });
    let asked_all = fullest.questions.len() >= LISTS && !fullest.gave_up;
    if most == 0 && prints_unknown_lists(fullest) || most < LISTS && !names_a_number && !asked_all {
        return cut_short(evidence, fullest);
    }
    // Where only some games stop short, that is `answer`'s to charge.
    let mut judged = evidence.games.iter().filter(|game| game.lists().len() >= most.min(LISTS));
    judged.find_map(fault).unwrap_or_else(|| right(fullest))
}

fn late(game: &Game) -> Verdict {
    let verdict = if game.screens[0].prompt().contains('?') {
        let message = "Your program waits for each answer before it shows the list.";
        Verdict::failed(ID, "list-count", message).hint("Print the list first, and then ask.")
    } else {
        let message = "The lists are right, but part of each shows only after its answer has been \
                       typed, so a player cannot answer. Decide what that costs.";
        Verdict::review(ID, message).hint("Flush the output before reading the answer.")
    };
    verdict.dialogue(game.caption(), &up_to(game, 1))
}

/// There are digits enough for lists, in some form that was not recognised.
fn prints_unknown_lists(game: &Game) -> bool {
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    game.finished() && game.screens.iter().filter(|s| digits(&s.prose) > 100).count() >= LISTS
}

fn cut_short(evidence: &Evidence, game: &Game) -> Verdict {
    let asks_the_question = game.screens.iter().any(|screen| screen.has_question);
    let understood = evidence.dialect_is_sure && (asks_the_question || !game.lists().is_empty());
    let typed = game.transcript.typed().next().is_some();
    let misunderstood =
        !understood && (game.gave_up || typed && !evidence.dialect_is_sure && !game.broke());
    let message = if prints_unknown_lists(game) {
        "The program prints many numbers, but I could not read them as lists. Look at them."
    } else if misunderstood {
        "I could not find out what this program wants typed. Play it by hand."
    } else {
        return unfinished(ID, game);
    };
    Verdict::review(ID, message).dialogue(game.caption(), &game.transcript)
}

fn fault(game: &Game) -> Option<Verdict> {
    let lists = game.lists();
    // Questions that go on for ever, or into a crash, are charged as that.
    let questions = if game.finished() { game.questions.len() } else { 0 };
    let shown = if game.finished() { lists.len() } else { lists.len().min(LISTS) };
    let total = shown.max(questions);
    if total != LISTS && game.finished() || lists.is_empty() {
        return Some(miscounted(game, shown, questions));
    }
    if let Some((place, list)) = lists.iter().take(LISTS).enumerate().find(|(_, l)| !l.is_right()) {
        return Some(wrong_members(game, place, list));
    }
    let absent = (0..LISTS).find(|&bit| lists.iter().all(|list| list.bit != bit))?;
    let message = format!(
        "Your program never shows the list that starts with {}: it shows only {}.",
        1 << absent,
        count(lists.len(), "different list"),
    );
    let verdict = Verdict::failed(ID, "wrong-list", message).expected(should_be(absent));
    Some(verdict.dialogue(game.caption(), &game.transcript))
}

fn miscounted(game: &Game, lists: usize, questions: usize) -> Verdict {
    let message = format!(
        "Your program shows {} and asks {}.",
        count(lists, "list"),
        count(questions, "question")
    );
    let verdict = Verdict::failed(ID, "list-count", message)
        .expected("eight lists, starting with 1, 2, 4, 8, 16, 32, 64 and 128")
        .dialogue(game.caption(), &game.transcript);
    if lists.max(questions).abs_diff(LISTS) == 1 {
        verdict.hint("Check where the outer loop starts and stops: it must run exactly 8 times.")
    } else {
        verdict
    }
}

fn wrong_members(game: &Game, place: usize, list: &List) -> Verdict {
    let lacks = format!("lacks {}", some_of(&list.missing));
    let holds = format!("should not hold {}", some_of(&list.extra));
    let what = match (list.missing.is_empty(), list.extra.is_empty()) {
        (false, true) => lacks,
        (true, _) => holds,
        (false, false) => format!("{lacks}, and {holds}"),
    };
    let shows_it = |turn: &usize| game.screens[*turn].lists.iter().any(|shown| shown.same_as(list));
    let turn = (0..game.screens.len()).find(shows_it).unwrap_or(0);
    let mut verdict = Verdict::failed(ID, "wrong-list", format!("List {} of 8 {what}.", place + 1))
        .expected(should_be(list.bit))
        .dialogue("Up to that list", &up_to(game, turn));
    verdict.hint = likely_reason(list).map(str::to_owned);
    verdict
}

fn likely_reason(list: &List) -> Option<&'static str> {
    match (&list.missing[..], &list.extra[..]) {
        ([LARGEST], []) => Some("The inner loop may stop one too early: it must include 255."),
        ([first], []) if *first == 1 << list.bit => Some("The inner loop may start one too late."),
        ([], [0]) => Some("The numbers start at 1, and 0 has no bit set."),
        ([], [first, ..]) if *first > LARGEST => Some("The inner loop goes on past 255."),
        (missing, []) if missing.len().abs_diff(list.lines.len()) <= 1 => Some(
            "About one number is lost for each row. Do you print the one that starts a new row?",
        ),
        _ => None,
    }
}

fn should_be(bit: usize) -> String {
    let first: Vec<_> = members(bit).take(10).map(|number| number.to_string()).collect();
    format!("{} ... {LARGEST}: the 128 numbers that have bit {bit}", first.join(" "))
}

fn right(game: &Game) -> Verdict {
    let lists = game.lists();
    if lists.iter().any(|list| list.run_together) {
        let message = "The right digits are there, but the numbers run together, so a player could \
                       hardly find one. Decide what that costs.";
        let verdict = Verdict::review(ID, message).hint("Print a blank after each number.");
        return verdict.dialogue(game.caption(), &up_to(game, 0));
    }
    let verdict = Verdict::passed(ID, "All eight lists hold the right numbers.");
    if lists.iter().all(|list| list.numbers.is_sorted_by(|a, b| a < b)) {
        verdict
    } else {
        verdict.note("The sample shows each number once, from the smallest to the largest.")
    }
}

/// The dialogue as far as the output of a turn.
fn up_to(game: &Game, turn: usize) -> Transcript {
    let mut turns: Vec<_> = game.transcript.turns.iter().take(turn + 1).cloned().collect();
    if let Some(last) = turns.last_mut() {
        last.typed = None;
    }
    Transcript { turns, end: End::Stopped, ..Transcript::default() }
}
