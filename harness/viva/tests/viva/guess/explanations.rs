//! Tests of what viva tells the authors of the sample programs. `viva verify` checks their points.

use serde_json::Value;

use crate::support::{check, checkout, installed, verdict};

/// Returns the verdict of one check on a sample, or `None` if its language is not installed.
fn verdict_on(sample: &str, id: &str) -> Option<Value> {
    let tool = match sample.rsplit('.').next() {
        Some("py") => "python3",
        Some("js") => "node",
        Some("cpp") => "g++",
        _ => "gcc",
    };
    let result =
        installed(tool).then(|| check("guess", checkout("fixtures/guess").join(sample)))?;
    Some(verdict(&result, id).clone())
}

/// Asserts that the whole hint is this text, as an untested possibility.
#[track_caller]
fn has_hint(sample: &str, id: &str, hint: &str) {
    if let Some(verdict) = verdict_on(sample, id) {
        assert_eq!(verdict["hint"], viva_model::result::possibility(hint), "{sample}");
    }
}

/// Asserts the status of `finds`, and that its message, hint or notes contain this text.
#[track_caller]
fn finds_says(sample: &str, status: &str, text: &str) {
    if let Some(finds) = verdict_on(sample, "finds") {
        let said = format!("{} {} {}", finds["message"], finds["hint"], finds["notes"]);
        assert!(finds["status"] == status && said.contains(text), "{sample}: {said}");
    }
}

#[test]
fn a_wrong_starting_bound_is_named() {
    let from_one = "Your lower bound starts at 1. Start it at 0.";
    has_hint("bugs/starts-at-1.c", "finds", from_one);
    has_hint("bugs/compares-from-1.js", "finds", from_one);
    has_hint("bugs/stops-at-90.c", "finds", "Your upper bound starts at 90. Start it at 100.");
    has_hint(
        "bugs/stays-below-the-top.c",
        "finds",
        "Your upper bound starts at 100, and your search finds only numbers below that \
         bound. Start it at 101.",
    );
}

#[test]
fn a_hint_covers_both_ends_of_the_range() {
    has_hint(
        "bugs/starts-at-1-and-sticks.cpp",
        "finds",
        "Your lower bound starts at 1. Start it at 0. Your lower bound keeps the \
         guess that was just ruled out, and the middle of two neighbours rounds down, so that \
         guess comes back. Set the bound to `guess + 1`.",
    );
}

#[test]
fn a_range_that_is_too_wide_is_named() {
    let hint = "Your search starts with the bounds 1 and 500. Start it with 0 and 100.";
    has_hint("bugs/searches-1-to-500.c", "halves", hint);
    let hint = "Your search starts with the bounds -1000 and 1000. Start it with 0 and 100.";
    has_hint("bugs/searches-both-sides-of-0.c", "halves", hint);
}

#[test]
fn a_result_that_is_always_off_by_one_is_described() {
    finds_says("bugs/names-the-next-number.c", "failed", "always 1 too high");
}

#[test]
fn the_loop_is_blamed_when_it_ends_too_soon() {
    finds_says("bugs/loop-ends-too-soon.c", "failed", "Check its condition");
    finds_says("bugs/gives-up-after-five.c", "failed", "ends after 5 guesses");
}

#[test]
fn a_counter_in_place_of_the_guess_is_described() {
    finds_says("bugs/prints-the-round.c", "failed", "shows 1, 2, 3 and so on, whatever I answer");
}

#[test]
fn a_newline_that_is_read_as_an_answer_is_named() {
    finds_says("bugs/newline-counts-as-no.c", "failed", "takes the newline");
    finds_says("bugs/newline-counts-as-lower.c", "failed", "takes the newline");
}

#[test]
fn an_answer_that_no_player_is_told_of_needs_review() {
    finds_says("doubtful/names-other-answers.py", "review", "player to type `down` or `up`");
    finds_says("doubtful/hidden-word-for-right.c", "review", "player to type `k`");
    finds_says("doubtful/never-offers-a-direction.c", "review", "follows its instructions");
}

#[test]
fn common_answers_that_are_not_explained_get_a_note() {
    finds_says("dialects/bare-numbers-and-symbols.c", "passed", "Tell the player what to type");
}

#[test]
fn answers_that_the_source_does_not_contain_are_found() {
    finds_says("dialects/anything-else-is-lower.c", "passed", "`h` when it was too low");
    finds_says("dialects/else-takes-the-right-answer.c", "passed", "`treffer` when it was right");
    finds_says("dialects/bounds-then-a-sign.py", "passed", "`-1` when the guess was too high");
}

#[test]
fn a_number_after_the_result_is_not_another_result() {
    finds_says("dialects/trivia-after-the-result.c", "passed", "found all 101");
    finds_says("doubtful/names-another-number.c", "review", "another number as its result");
}

#[test]
fn a_typed_secret_may_be_used_only_to_check_the_player() {
    let stops = "stops when its guess equals that number";
    finds_says("doubtful/stops-at-the-typed-secret.c", "review", stops);
    finds_says("doubtful/checks-the-secret-after-the-answer.c", "review", stops);
    finds_says("doubtful/searches-alone.c", "review", "without asking me about any guess");
    finds_says("dialects/checks-the-players-honesty.c", "passed", "found all 101");
}

#[test]
fn a_program_that_takes_turns_is_not_called_the_wrong_game() {
    finds_says("doubtful/plays-both-games.c", "review", "play both games");
    finds_says("bugs/the-player-guesses.c", "failed", "This is the wrong game");
}
