//! The check `legal`: a client requests only ranks that it holds, and only when prompted.

use viva_model::result::Verdict;

use super::bookkeeping::Slip;
use super::game::Game;
use super::{FINISHES, LEGAL};
use crate::game::{Foul, Message, RANKS};

pub fn check(games: &[Game]) -> Verdict {
    if games.iter().any(Game::user_chose) {
        return Verdict::blocked(LEGAL, FINISHES);
    }
    let fouls = games.iter().filter_map(|game| Some((game, game.foul?)));
    // A request out of turn upsets all that follows. Otherwise the shortest story is the best.
    let first = fouls.clone().min_by_key(|(_, (foul, read))| (*foul != Foul::OutOfTurn, *read));
    let verdict = match first {
        Some((game, (Foul::OutOfTurn, read))) => out_of_turn(game, read),
        Some((game, (Foul::RankNotHeld(rank), read))) => rank_not_held(game, rank, read, games),
        None if games.iter().all(|game| game.requests.len() <= 1) => {
            return Verdict::blocked(LEGAL, FINISHES);
        }
        None => {
            let requests: usize = games.iter().map(|game| game.requests.len()).sum();
            let message = format!("All {requests} requests in {} games were legal.", games.len());
            return Verdict::passed(LEGAL, message);
        }
    };
    verdict.note(format!("{} of {} games had an illegal request.", fouls.count(), games.len()))
}

fn out_of_turn(game: &Game, read: usize) -> Verdict {
    let when = match read.checked_sub(1).map(|last| game.told[last]) {
        None => "before it had taken any message".to_owned(),
        Some(Message::YourTurn) => "twice for one `YOUR_TURN`".to_owned(),
        Some(message) => format!("after `{message}`"),
    };
    Verdict::failed(LEGAL, "out-of-turn", format!("Your program requested a card {when}."))
        .expected("One request after each `YOUR_TURN`, and none at any other time.")
        .hint("Whenever you may ask again, another `YOUR_TURN` comes. Wait for it.")
        .showing(game.table(read, read.checked_sub(1)))
}

fn rank_not_held(game: &Game, rank: i64, read: usize, games: &[Game]) -> Verdict {
    let slip = Slip::behind_fouls(games);
    let gave_up = given_up_at(game, rank, read);
    let is_a_rank = (0..i64::from(RANKS)).contains(&rank);
    let but = match gave_up.map(|index| (game.told[index], turns_ago(game, index, read))) {
        Some((Message::Booked(_), ago)) => format!("your {rank}s were laid down as a book {ago}"),
        Some((_, ago)) => format!("you handed your {rank}s over {ago}"),
        None if is_a_rank => "you never held one in this game".to_owned(),
        None => "the ranks go from 0 to 12".to_owned(),
    };
    let mut message = format!("You asked for {rank}, but {but}.");
    // A client with several slips fits none, but its fouls are all for cards that it once had.
    let only_stale_cards = games.iter().all(|game| match game.foul {
        Some((Foul::RankNotHeld(rank), read)) => given_up_at(game, rank, read).is_some(),
        _ => true,
    });
    let blamed = match slip {
        Some(slip) => slip.last_missed(game, Some(rank), read),
        None => gave_up.filter(|_| only_stale_cards),
    };
    if let Some(index) = blamed {
        message += &format!(" Most likely your program ignored `{}`", game.told[index]);
        message += match slip {
            Some(slip) if slip.loses_cards() => ", and lost track of cards that it was given.",
            None | Some(Slip::IgnoresAsked | Slip::IgnoresBooked) => ".",
            Some(_) => " in part.",
        };
    }
    let hint = slip.map_or(
        "Keep a count of each rank, from 0 to 12. Add to it on `DEALT`, `RECEIVED` and `DREW`, \
         and take from it on `ASKED` and `BOOKED`. No other message changes your hand.",
        Slip::hint,
    );
    Verdict::failed(LEGAL, "rank-not-held", message)
        .expected(format!("A rank from your hand, which was {}.", game.hand_after(read)))
        .hint(hint)
        .showing(game.table(read, blamed.or(gave_up)))
}

/// The index of the last of `read` messages that took the rank out of the hand.
fn given_up_at(game: &Game, rank: i64, read: usize) -> Option<usize> {
    game.told[..read].iter().rposition(|message| match *message {
        Message::Asked(taken, 1..) | Message::Booked(taken) => i64::from(taken) == rank,
        _ => false,
    })
}

fn turns_ago(game: &Game, index: usize, read: usize) -> String {
    match game.told[index..read].iter().filter(|&&message| message == Message::YourTurn).count() {
        0 | 1 => "just before".to_owned(),
        turns => format!("{turns} turns earlier"),
    }
}
