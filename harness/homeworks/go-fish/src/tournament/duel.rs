//! One game between two clients. Each runs in a dialogue on a thread of its own, and the
//! referee listens only to the one whose turn it is, so that no result depends on timing.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::Result;
use viva_model::dialogue::{End, Player, Reply, Setup, Transcript};

use super::Entrant;
use super::record::{Forfeit, Game};
use crate::game::wire::{self, Said};
use crate::game::{Deal, Rank, Table};

/// What is typed at every prompt. No client learns whom it really plays.
const OPPONENT: &str = "rival";

/// A client's end of the game.
struct Relay {
    news: Receiver<Vec<String>>,
    said: Sender<Result<Said, String>>,
    threaded: bool,
    /// How many messages it was sent, once it has connected.
    sent: Option<usize>,
}

impl Player for Relay {
    fn prompted(&mut self, _: &Transcript) -> Reply {
        Reply::Line(OPPONENT.to_owned())
    }

    fn message(&mut self, line: &str) -> Option<Vec<String>> {
        match (Said::parse(line), self.sent) {
            (Ok(Said::Hello { .. }), None) => {}
            (Ok(Said::Wait { read }), Some(sent)) if self.threaded || read < sent => {
                return Some(Vec::new());
            }
            (said, _) => self.said.send(said).ok()?,
        }
        // Blocks until this client's next turn. The referee hangs up when the game is over.
        let news = self.news.recv().ok()?;
        *self.sent.get_or_insert(0) += news.len();
        Some(news)
    }
}

pub fn play(entrants: [&Entrant; 2], deal: &Deal) -> Result<Game> {
    let setup = &Setup { message_pipes: Some(wire::PIPES.to_owned()), ..Setup::default() };
    std::thread::scope(|scope| {
        let [(first, first_dialogue), (second, second_dialogue)] = entrants.map(|entrant| {
            let ((tell, news), (said, hear)) = (channel(), channel());
            let mut relay = Relay { news, said, threaded: entrant.threaded, sent: None };
            ((tell, hear), scope.spawn(move || entrant.program.run(setup, &mut relay)))
        });
        let (requests, books, quitter) = referee(deal, [first, second]);
        let dialogues = [first_dialogue, second_dialogue].map(|it| it.join().expect("no panic"));
        let transcripts = dialogues.into_iter().collect::<Result<Vec<_>>>()?;
        let forfeit = quitter.map(|(seat, foul)| Forfeit {
            seat,
            why: foul.unwrap_or_else(|| how_it_ended(&transcripts[seat].end)),
        });
        let players = entrants.map(|entrant| entrant.id.clone());
        Ok(Game { players, deal: deal.clone(), requests, books, forfeit })
    })
}

type Line = (Sender<Vec<String>>, Receiver<Result<Said, String>>);

/// The seat that did not play on, and its foul, unless its program ended.
type Quitter = (usize, Option<String>);

/// Gives the legal requests, the books, and who broke the game off, if anyone did.
fn referee(deal: &Deal, lines: [Line; 2]) -> (Vec<Rank>, [u8; 2], Option<Quitter>) {
    let (mut table, mut requests) = (Table::new(deal), Vec::new());
    while let Some(seat) = table.referee.turn() {
        let (tell, hear) = &lines[seat];
        let _ = tell.send(table.lines(seat));
        let foul = match hear.recv() {
            Ok(Ok(Said::Ask { rank, read })) => match table.request(seat, rank, read) {
                Ok(()) => {
                    requests.push(rank as Rank);
                    continue;
                }
                Err(foul) => Some(foul.to_string()),
            },
            Ok(_) => Some("did not answer YOUR_TURN with a request".to_owned()),
            Err(_) => None,
        };
        return (requests, table.referee.books(), Some((seat, foul)));
    }
    (requests, table.referee.books(), None)
}

fn how_it_ended(end: &End) -> String {
    match end {
        End::Crashed(crash) => format!("crashed: {}", crash.summary),
        End::Limit(limit) => format!("ran into its {limit:?} limit").to_lowercase(),
        End::Exited(_) | End::Stopped => "ended before the game did".to_owned(),
    }
}
