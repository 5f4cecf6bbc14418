//! Plays one game between two clients. Each client runs on its own thread, and only the one whose
//! turn it is gets read, so that no result depends on timing.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::Result;
use viva_model::dialogue::{End, Player, Reply, Setup, Transcript};

use super::Entrant;
use super::record::{Forfeit, TournamentGame};
use crate::game::protocol::{self, ClientLine};
use crate::game::{Deal, GameSession, Rank};

/// The name that is typed at every prompt. A client never learns who its real opponent is.
const OPPONENT: &str = "rival";

/// Passes lines between one client and the thread that runs the game.
struct Relay {
    new_messages: Receiver<Vec<String>>,
    client_line: Sender<Result<ClientLine, String>>,
    threaded: bool,
    /// How many messages the client was sent, or `None` if it has not connected.
    sent: Option<usize>,
}

impl Player for Relay {
    fn prompted(&mut self, _: &Transcript) -> Reply {
        Reply::Line(OPPONENT.to_owned())
    }

    fn message(&mut self, line: &str) -> Option<Vec<String>> {
        match (ClientLine::parse(line), self.sent) {
            (Ok(ClientLine::Hello { .. }), None) => {}
            (Ok(ClientLine::Wait { read }), Some(sent)) if self.threaded || read < sent => {
                return Some(Vec::new());
            }
            (client_line, _) => self.client_line.send(client_line).ok()?,
        }
        // This blocks until the client's next turn. The channel is closed when the game is over.
        let new_messages = self.new_messages.recv().ok()?;
        *self.sent.get_or_insert(0) += new_messages.len();
        Some(new_messages)
    }
}

pub fn play(entrants: [&Entrant; 2], deal: &Deal) -> Result<TournamentGame> {
    let setup = &Setup { message_pipes: Some(protocol::PIPES.to_owned()), ..Setup::default() };
    std::thread::scope(|scope| {
        let [(first, first_dialogue), (second, second_dialogue)] = entrants.map(|entrant| {
            let ((to_client, new_messages), (client_line, from_client)) = (channel(), channel());
            let mut relay =
                Relay { new_messages, client_line, threaded: entrant.threaded, sent: None };
            ((to_client, from_client), scope.spawn(move || entrant.program.run(setup, &mut relay)))
        });
        let (requests, books, unfinished_player) = run_game(deal, [first, second]);
        let dialogues = [first_dialogue, second_dialogue].map(|it| it.join().expect("no panic"));
        let transcripts = dialogues.into_iter().collect::<Result<Vec<_>>>()?;
        let forfeit = unfinished_player.map(|(player_index, illegal_request)| Forfeit {
            player_index,
            why: illegal_request.unwrap_or_else(|| how_it_ended(&transcripts[player_index].end)),
        });
        let players = entrants.map(|entrant| entrant.id.clone());
        Ok(TournamentGame { players, deal: deal.clone(), requests, books, forfeit })
    })
}

type ClientChannels = (Sender<Vec<String>>, Receiver<Result<ClientLine, String>>);

/// The player who did not finish the game, and what it did wrong. The reason is `None` if its
/// program ended.
type UnfinishedPlayer = (usize, Option<String>);

/// Runs the game. It returns the legal requests, the numbers of books, and the player who did not
/// finish, if there is one.
fn run_game(
    deal: &Deal,
    lines: [ClientChannels; 2],
) -> (Vec<Rank>, [u8; 2], Option<UnfinishedPlayer>) {
    let (mut session, mut requests) = (GameSession::new(deal), Vec::new());
    while let Some(player_index) = session.state.turn() {
        let (to_client, from_client) = &lines[player_index];
        let _ = to_client.send(session.lines(player_index));
        let illegal_request = match from_client.recv() {
            Ok(Ok(ClientLine::Ask { rank, read })) => {
                match session.request(player_index, rank, read) {
                    Ok(()) => {
                        requests.push(rank as Rank);
                        continue;
                    }
                    Err(illegal_request) => Some(illegal_request.to_string()),
                }
            }
            Ok(_) => Some("did not answer YOUR_TURN with a request".to_owned()),
            Err(_) => None,
        };
        return (requests, session.state.books(), Some((player_index, illegal_request)));
    }
    (requests, session.state.books(), None)
}

fn how_it_ended(end: &End) -> String {
    match end {
        End::Crashed(crash) => format!("crashed: {}", crash.summary),
        End::Limit(limit) => format!("ran into its {limit:?} limit").to_lowercase(),
        End::Exited(_) | End::Stopped => "ended before the game did".to_owned(),
    }
}
