//! The check `legal`: a client requests only ranks that are in its hand, and only during its turn.

use viva_model::result::Verdict;

use super::game::GradedGame;
use super::hand_mistakes::HandMistake;
use super::{FINISHES, LEGAL};
use crate::game::{IllegalRequest, Message, RANKS};

pub fn check(games: &[GradedGame]) -> Verdict {
    if games.iter().any(GradedGame::user_chose) {
        return Verdict::blocked(LEGAL, FINISHES);
    }
    let illegal_requests = games.iter().filter_map(|game| Some((game, game.illegal_request?)));
    // A request out of turn is reported first, because it can cause the other failures. Otherwise
    // the earliest illegal request is the easiest to understand.
    let first = illegal_requests.clone().min_by_key(|(_, (illegal_request, read))| {
        (*illegal_request != IllegalRequest::OutOfTurn, *read)
    });
    let verdict = match first {
        Some((game, (IllegalRequest::OutOfTurn, read))) => out_of_turn(game, read),
        Some((game, (IllegalRequest::RankNotHeld(rank), read))) => {
            rank_not_held(game, rank, read, games)
        }
        None if games.iter().all(|game| game.requests.len() <= 1) => {
            return Verdict::blocked(LEGAL, FINISHES);
        }
        None => {
            let requests: usize = games.iter().map(|game| game.requests.len()).sum();
            let message = format!("All {requests} requests in {} games were legal.", games.len());
            return Verdict::passed(LEGAL, message);
        }
    };
    verdict.note(format!(
        "{} of {} games had an illegal request.",
        illegal_requests.count(),
        games.len()
    ))
}

fn out_of_turn(game: &GradedGame, read: usize) -> Verdict {
    let when = match read.checked_sub(1).map(|last| game.messages[last]) {
        None => "before it had taken any message".to_owned(),
        Some(Message::YourTurn) => "twice for one `YOUR_TURN`".to_owned(),
        Some(message) => format!("after `{message}`"),
    };
    Verdict::failed(LEGAL, "out-of-turn", format!("Your program requested a card {when}."))
        .expected("One request after each `YOUR_TURN`, and none at any other time.")
        .hint("Whenever you may ask again, another `YOUR_TURN` comes. Wait for it.")
        .showing(game.message_table(read, read.checked_sub(1)))
}

fn rank_not_held(game: &GradedGame, rank: i64, read: usize, games: &[GradedGame]) -> Verdict {
    let mistake = HandMistake::explaining_illegal_requests(games);
    let gave_up = given_up_at(game, rank, read);
    let is_a_rank = (0..i64::from(RANKS)).contains(&rank);
    let reason = match gave_up.map(|index| (game.messages[index], turns_ago(game, index, read))) {
        Some((Message::Booked(_), ago)) => format!("your {rank}s were laid down as a book {ago}"),
        Some((_, ago)) => format!("you handed your {rank}s over {ago}"),
        None if is_a_rank => "you never held one in this game".to_owned(),
        None => "the ranks go from 0 to 12".to_owned(),
    };
    let message = format!("You asked for {rank}, but {reason}.");
    // A client with several mistakes matches no single model. A message can still be blamed if
    // every illegal request is for a rank that the client once had.
    let only_former_cards = games.iter().all(|game| match game.illegal_request {
        Some((IllegalRequest::RankNotHeld(rank), read)) => given_up_at(game, rank, read).is_some(),
        _ => true,
    });
    let blamed = match mistake {
        Some(mistake) => mistake.last_mishandled(game, Some(rank), read),
        None => gave_up.filter(|_| only_former_cards),
    };
    let ignored = blamed.map(|index| {
        let in_part = match mistake {
            Some(HandMistake::GivesUpOneCard | HandMistake::BooksOneCard) => " in part",
            Some(HandMistake::TakesOneCard | HandMistake::TakesGoFish) => " in part",
            _ => "",
        };
        format!("Your program ignored `{}`{in_part}.", game.messages[index])
    });
    let mut verdict = Verdict::failed(LEGAL, "rank-not-held", message)
        .expected(format!("A rank from your hand, which was {}.", game.hand_after(read)))
        .showing(game.message_table(read, blamed.or(gave_up).or(read.checked_sub(1))));
    if mistake.is_none() {
        verdict = verdict.hint(
            "Keep a count of each rank, from 0 to 12. Add to it on `DEALT`, `RECEIVED` and `DREW`, \
             and take from it on `ASKED` and `BOOKED`. No other message changes your hand.",
        );
    }
    let guesses: Vec<_> =
        ignored.as_deref().into_iter().chain(mistake.map(HandMistake::hint)).collect();
    if guesses.is_empty() { verdict } else { verdict.possibly(&guesses.join(" ")) }
}

/// Returns the index of the last message, among the first `read`, that removed the rank from the
/// hand.
fn given_up_at(game: &GradedGame, rank: i64, read: usize) -> Option<usize> {
    game.messages[..read].iter().rposition(|message| match *message {
        Message::Asked(taken, 1..) | Message::Booked(taken) => i64::from(taken) == rank,
        _ => false,
    })
}

fn turns_ago(game: &GradedGame, index: usize, read: usize) -> String {
    match game.messages[index..read].iter().filter(|&&message| message == Message::YourTurn).count()
    {
        0 | 1 => "just before".to_owned(),
        turns => format!("{turns} turns earlier"),
    }
}
