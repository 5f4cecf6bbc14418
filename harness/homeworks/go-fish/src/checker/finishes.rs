//! The check `finishes`: a client asks only for the opponent's name, connects to that opponent,
//! handles every type of message, and stops when the game is over.

use viva_assignment::checker::ending;
use viva_model::dialogue::{Crash, End};
use viva_model::result::{Status, Verdict};

use super::game::{GradedGame, StopReason};
use super::hand_mistakes::HandMistake;
use super::{FINISHES, LEGAL};

pub fn check(games: &[GradedGame], legal: &Verdict) -> Verdict {
    let mistake = HandMistake::explaining_unfinished_games(games);
    // If a mistake in tracking the hand already failed `legal`, it does not fail this check too.
    let already_deducted = legal.status == Status::Failed && mistake.is_some();
    let mut by_length: Vec<&GradedGame> = games.iter().collect();
    by_length.sort_by_key(|game| (game.ends_in_error(), game.messages.len()));
    let first =
        |fault: &dyn Fn(&GradedGame) -> Option<Verdict>| by_length.iter().find_map(|it| fault(it));

    let fault = first(&extra_input)
        .or_else(|| first(&wrong_opponent))
        .or_else(|| {
            first(&|game| if already_deducted { None } else { unfinished_game(game, mistake) })
        })
        .or_else(|| first(&bad_exit));
    let finished = games.iter().filter(|game| game.ending.is_some()).count();
    fault.unwrap_or_else(|| match finished {
        0 => Verdict::blocked(FINISHES, LEGAL),
        _ => Verdict::passed(
            FINISHES,
            format!("It connected, and saw {finished} games to their end."),
        ),
    })
}

fn extra_input(game: &GradedGame) -> Option<Verdict> {
    let reconnected = game.stopped == Some(StopReason::ConnectedAgain) && !game.ends_in_error();
    let asked_again = game.transcript.turns.len().checked_sub(2).filter(|&turn| turn > 0);
    let turn = game.extra_prompt.or(asked_again.filter(|_| reconnected))?;
    let output = game.transcript.turns.get(turn)?.text();
    let message = match output.lines().map(str::trim).rfind(|line| !line.is_empty()) {
        Some(prompt) => {
            let prompt: String = prompt.chars().take(100).collect();
            format!("Your program waited for its user more than once, here at `{prompt}`.")
        }
        None => "Your program read from the keyboard again after it had the name.".to_owned(),
    };
    let verdict = Verdict::failed(FINISHES, "extra-input", message)
        .expected("One question, for the opponent's name. Then it plays one game by itself.");
    Some(game.shown_in(verdict))
}

fn wrong_opponent(game: &GradedGame) -> Option<Verdict> {
    let connected_to = game.connected_to.as_ref()?;
    let message = if game.transcript.typed().next().is_none() {
        format!("Your program connected to `{connected_to}` without asking whom to play.")
    } else if connected_to == game.name {
        return None;
    } else {
        format!("I typed `{}`, but your program connected to `{connected_to}`.", game.name)
    };
    let verdict = Verdict::failed(FINISHES, "wrong-opponent", message)
        .hint("Pass the line that the user types to `connect`, as it is.");
    Some(game.shown_in(verdict))
}

/// Gives the failure for a client that made only legal requests, but did not reach the last
/// message.
fn unfinished_game(game: &GradedGame, mistake: Option<HandMistake>) -> Option<Verdict> {
    if !game.is_unfinished() || game.illegal_request.is_some() {
        return None;
    }
    let verdict = ending::fault(FINISHES, &game.caption(), &game.transcript);
    let mut verdict = verdict.unwrap_or_else(|| game.shown_in(stopped_midway(game)));
    if game.messages.is_empty() {
        return Some(verdict);
    }
    let read = game.messages.len();
    let blamed = mistake.and_then(|mistake| mistake.last_mishandled(game, None, read));
    let blamed = blamed.map_or_else(|| game.stopping_points(), |index| index..index + 1);
    if blamed.len() > 1 {
        verdict =
            verdict.note("It stopped at one of the marked messages, but I cannot tell which.");
    }
    verdict.exhibits.insert(0, game.message_table(read, blamed));
    Some(match mistake {
        Some(mistake) => verdict.possibly(mistake.hint()),
        None => verdict,
    })
}

fn stopped_midway(game: &GradedGame) -> Verdict {
    let failed = |cause, message: &str| Verdict::failed(FINISHES, cause, message);
    match game.stopped {
        Some(StopReason::SkippedTurn) => failed(
            "timeout",
            "After `YOUR_TURN` your program made no request, and waited for the next message. \
             None would ever come.",
        )
        .hint("Answer every `YOUR_TURN` with a request. It comes only while you hold a card."),
        Some(StopReason::ConnectedAgain) => {
            failed("wrong-opponent", "Your program connected again in the middle of a game.")
                .hint("Call `connect` once, before your loop.")
        }
        Some(StopReason::InvalidLine) => {
            failed("ends-early", "Your program sent a line that is no request.")
                .hint("Talk to the server through the library's three functions only.")
        }
        _ if game.connected_to.is_none() => {
            failed("ends-early", "Your program ended without connecting.")
                .hint("Read the opponent's name from the keyboard, and pass it to `connect`.")
        }
        _ => failed("ends-early", "Your program ended before it had taken `GAME_OVER`.")
            .hint("Take messages until `GAME_OVER` or `ERROR`, even when your hand is empty."),
    }
}

/// Gives the failure for a client that received the last message and then did not stop cleanly.
fn bad_exit(game: &GradedGame) -> Option<Verdict> {
    let last = game.messages.last().filter(|message| message.is_last() && !game.is_unfinished())?;
    let name = last.name();
    let mut verdict = match (&game.stopped, &game.transcript.end) {
        (Some(StopReason::ReadAfterEnd), _) => {
            let message = format!("After `{last}` your program waited for another message.");
            let verdict = Verdict::failed(FINISHES, "keeps-asking", message)
                .hint(format!("Leave your loop on `{name}`."))
                .possibly("A `break` stands in a `switch`, and so leaves only the `switch`.");
            game.shown_in(verdict)
        }
        (Some(StopReason::ConnectedAgain), _) if !game.ends_in_error() => {
            let message = "After the game your program connected again, for another one.";
            game.shown_in(Verdict::failed(FINISHES, "keeps-asking", message))
        }
        (_, End::Crashed(crash)) if game.ends_in_error() && is_deliberate(crash) => return None,
        _ if game.illegal_request.is_some() => return None,
        _ => ending::fault(FINISHES, &game.caption(), &game.transcript)?
            .note(format!("The game's last message was `{last}`.")),
    };
    let read = game.messages.len();
    verdict.exhibits.insert(0, game.message_table(read, [read - 1]));
    Some(verdict)
}

/// Whether the client raised the exception on purpose to stop after an error, and not because it
/// did not know the type of the message.
fn is_deliberate(crash: &Crash) -> bool {
    let code = crash.place.as_ref().map(|place| place.code.to_lowercase()).unwrap_or_default();
    let has = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let summary = crash.summary.to_lowercase();
    let unknown_message =
        has(&summary, &["unknown", "unexpected", "unhandled", "unrecogni", "invalid"])
            && !summary.contains("opponent");
    let thrown = has(&code, &["raise ", "throw ", "panic!"]) || summary.contains("runtime_error");
    thrown && !unknown_message
}
