//! Tests of the check `winner`. Each wording is given as `after a win | after a loss | after a
//! tie`. `{M}` and `{T}` are the client's and the opponent's numbers of books, and `{N}` is the
//! opponent's name.

use viva_model::dialogue::{End, Transcript, Turn};

use super::*;
use crate::game::{Message, SeededRandom};

fn verdict(wording: &str) -> String {
    verdict_after("", wording)
}

fn verdict_after(during_the_game: &str, wording: &str) -> String {
    let turn = Turn { output: during_the_game.to_owned(), ..Turn::default() };
    let texts: Vec<&str> = wording.split(" | ").collect();
    let results = [(1, 0), (0, 1), (1, 1), (8, 5), (4, 9), (6, 6), (7, 3), (2, 10)];
    let game = |(number, (mine, theirs)): (usize, (u8, u8))| {
        let name = super::super::plans::NAMES[number / 3 % 2];
        let text = texts[GameResult::of(mine, theirs) as usize].replace("{N}", name);
        GradedGame {
            name,
            messages: vec![Message::GameOver { mine, theirs }],
            ending: Some(
                text.replace("{M}", &mine.to_string()).replace("{T}", &theirs.to_string()),
            ),
            transcript: Transcript {
                turns: vec![turn.clone()],
                end: End::Exited(0),
                ..Transcript::default()
            },
            ..GradedGame::default()
        }
    };
    let verdict = check(&results.into_iter().enumerate().map(game).collect::<Vec<_>>()).unwrap();
    verdict.cause.unwrap_or(verdict.status.name().to_owned())
}

#[track_caller]
fn all_get(expected: &str, wordings: &[&str]) {
    let verdicts = wordings.iter().map(|wording| (wording, verdict(wording)));
    let others: Vec<_> = verdicts.filter(|(_, verdict)| verdict != expected).collect();
    assert!(others.is_empty(), "{others:#?}");
}

/// These wordings name a side, so swapping the texts for a win and a loss makes them wrong.
const PLAIN: &[&str] = &[
    "I won! | I lost. | It's a draw",
    "I win!!! :) | {N} wins | TIE",
    "I won {M}-{T}! | I lost {M}-{T}. | We tied {M}-{T}.",
    "I won {M} books to {T} | {N} won {T} books to {M} | Nobody won",
    "Game over: I beat {N}, {M} to {T} | Game over: {N} beat me, {T} to {M} | No winner",
    "I defeated {N}! | I was defeated by {N}. | Neither of us won",
    "Winner: me | Winner: {N} | Winner: nobody",
    "The winner is... ME! | The winner is... {N}! | It’s a tie!",
    "And the winner is:\nme | And the winner is:\n{N} | And the winner is:\nno one",
    "WIN | LOSS | DRAW",
    "Result against {N}: win ({M}:{T}) | Result against {N}: loss ({M}:{T}) | Result: tie",
    "*** VICTORY *** | *** DEFEAT *** | *** STALEMATE ***",
    "Victory for me | Victory for {N} | The game ended in a tie",
    "You win! | My opponent wins! | Tie game",
    "I won, you lost | You won, I lost | We both win",
    "{N} lost | I didn't win, {N} did | A draw",
    "Yay I won | Oh no I lost | Wow it's a tie",
    "I am the winner | {N} is the winner | There is no winner",
    "I won by {M} books | I lost to {N} | I tied with {N}",
    "Me: {M}, {N}: {T}. I win! | Me: {M}, {N}: {T}. Opponent ({N}) wins! | Me: {M}, {N}: {T}. Tie!",
    "I won {M} books and {N} won {T} books.\nI win | I won {M} books.\nI loose | I won {M} books.\nTie",
    "¡Gané! | Perdí... | Empate",
    "J'ai gagné ! | {N} a gagné. | Match nul",
    "Ich habe gegen {N} gewonnen | Ich habe gegen {N} verloren | Unentschieden",
    "Я выиграл! | Я проиграл | Ничья",
    "我赢了！ | {N}赢了 | 平局",
];

const CLOSING_LINES: &[&str] = &[
    "Thanks for playing!",
    "Press Enter to exit...",
    "May the best player win next time!",
    "Better luck next time. You win some, you lose some.",
    "Books won: {M}, books lost: {T}",
    "Wins: 1  Losses: 0  Ties: 0",
    "I won {M} books, {N} won {T}",
    "Connection lost. No cards left to draw.",
    "Did you win? Play to win!",
    "I won't forget this game. Most books wins.",
];

fn each_text(wording: &str, change: impl Fn(&str) -> String) -> String {
    wording.split(" | ").map(change).collect::<Vec<_>>().join(" | ")
}

#[test]
fn right_lines_pass_whatever_is_printed_around_them() {
    all_get("passed", PLAIN);
    for (wording, other) in PLAIN.iter().flat_map(|it| CLOSING_LINES.iter().map(move |o| (it, o))) {
        let after = each_text(wording, |text| format!("{text}\n{other}"));
        all_get("passed", &[&after, &each_text(wording, |text| format!("{other}\n{text}"))]);
    }
}

#[test]
fn lines_that_are_swapped_constant_or_ignore_ties_are_wrong() {
    for wording in PLAIN {
        let [win, loss, tie] = wording.split(" | ").collect::<Vec<_>>()[..] else { panic!() };
        let wrong = [[loss, win, tie], [win, win, win], [win, loss, loss], [win, loss, win]];
        for texts in wrong.map(|texts| texts.join(" | ")) {
            all_get("wrong-winner", &[&texts, &each_text(&texts, |it| format!("{it}\nBye!"))]);
        }
    }
}

#[test]
fn either_point_of_view_passes_if_something_shows_who_is_meant() {
    all_get(
        "passed",
        &[
            "You win, {M} to {T} | You lose, {M} to {T} | It's a draw",
            "You lose, {T} to {M} | You win, {T} to {M} | It's a draw",
            "I won! | You won! | Tie",
            "Player 1 wins | Player 2 wins | Draw",
            "You win | The computer wins | Draw",
            "You lose, {N}! | You win, {N}! | Draw",
            "Computer: {M}, human: {T}\nComputer wins | Computer: {M}, human: {T}\nHuman wins | Tie",
            "Sam wins | Sam loses | Tie",
            "Team Minnow wins the day! | {N} wins the day! | A draw, of all things",
            "Winner: Sam | Winner: {N} | Winner: none",
            "I totally won that | I barely lost that | Great minds think alike",
            "{N} ({T} books) loses | {N} ({T} books) wins | Tie",
            "The game is over I won | The game is over {N} won | The game is over nobody won",
            "I am the winner {N} | You are the winner {N} | We tied {N}",
            "I won loser | I lost | Tie",
            "Me {M} {N} {T} winner me | Me {M} {N} {T} winner {N} | Me {M} {N} {T} tie",
            "Le gané a {N} | Ganó {N} | Empatamos",
        ],
    );
}

#[test]
fn unknown_words_pass_if_the_name_confirms_them() {
    all_get("passed", &["Minä voitin! | {N} voitti. | Tasapeli."]);
}

#[test]
fn a_swapped_comparison_does_not_pass_behind_a_label_or_a_score() {
    all_get(
        "review",
        &[
            "You lose! | You win! | Tie",
            "You lose, {M} to {T} | You win, {M} to {T} | Tie",
            "Du hast verloren | Du hast gewonnen | Unentschieden",
            "Player 2 wins | Player 1 wins | Draw",
            "The computer wins | You win | Draw",
            "The human wins | The computer wins | Draw",
            "Sam loses | Sam wins | Tie",
            "{N} ({T} books) wins | {N} ({T} books) loses | Tie",
            "Vesztettem: {M}-{T} | Nyertem: {M}-{T} | Döntetlen: {M}-{T}",
        ],
    );
    all_get(
        "wrong-winner",
        &[
            "Player 1: {M}, Player 2: {T}\nPlayer 2 wins | Player 1: {M}, Player 2: {T}\nPlayer 1 wins | Tie",
            "You lost against {N} | You won against {N} | Tie",
            "You lose {M}-{T} to {N} | You beat {N} | Tie",
            "The computer lost to its opponent | The computer beat {N} | Tie",
        ],
    );
}

#[test]
fn you_is_the_client_if_it_shows_your_cards() {
    for (during_the_game, swapped) in [
        ("You drew a 5.", "wrong-winner"),
        ("Your hand: [0, 3, 3, 12]", "wrong-winner"),
        ("You drew 1 card.", "review"),
        ("Your hand has 7 cards. Your turn!", "review"),
    ] {
        assert_eq!(verdict_after(during_the_game, "You lose | You win | Tie"), swapped);
        assert_eq!(verdict_after(during_the_game, "You win | You lose | Tie"), "passed");
    }
}

#[test]
fn ambiguous_lines_need_review() {
    all_get(
        "review",
        &[
            ":-) | :-( | :-/",
            "Voitin! | Hävisin. | Tasapeli.",
            "{N} voitti. | Minä voitin! | Tasapeli.",
            "Final score {M} to {T} | Final score {M} to {T} | Final score {M} to {T}",
            "I won! | I almost won! | Tie",
            "Yes I won | No I lost | Tie",
            "Won: True | Won: False | Won: None",
        ],
    );
}

#[test]
fn only_the_last_result_counts_and_each_outcome_needs_its_own() {
    all_get(
        "wrong-winner",
        &[
            "I won!\nI lost! | I lost! | Tie",
            "I won! I lost! Tie! | I won! I lost! Tie! | I won! I lost! Tie!",
            "Voitin! | Hävisin. | Hävisin.",
            "I won | I did not win | I did not win",
            "You: {M}, {N}: {T}\nYou lose | You: {M}, {N}: {T}\nYou win | Tie",
        ],
    );
    all_get("no-result", &["Game over | Game over | Game over", " |  | ", "I won | I lost | "]);
    all_get("no-result", &["I won\nBye | I lost\nBye | Bye"]);
}

#[test]
fn no_line_makes_the_reader_panic() {
    let pieces =
        ["I ", "won", " winner", ":", "...", "by ", "bob ", "8-", "5", "赢", "'t", "\n", "?"];
    let mut random = SeededRandom::new(5, 0);
    for _ in 0..200 {
        let mut text = || (0..8).map(|_| random.pick(&pieces)).collect::<String>();
        let same = text();
        assert_ne!(verdict(&[same.clone(), same, text()].join(" | ")), "passed");
    }
}
