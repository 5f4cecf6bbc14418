//! `tournament.json`: the standings, and enough of each game to play it again.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::standings::{self, Standing};
use crate::game::{Deal, Message, Outcome, Rank, Referee, Seat};

const FORMAT: u32 = 1;
const FILE: &str = "tournament.json";

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// The best first.
    pub standings: Vec<Standing>,
    pub absent: Vec<Absent>,
    pub games: Vec<Game>,
}

/// An entry with no program to play.
#[derive(Debug, Serialize, Deserialize)]
pub struct Absent {
    pub id: String,
    pub why: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Game {
    /// The one who goes first, then the other.
    pub players: [String; 2],
    pub deal: Deal,
    /// The legal requests of both, in order.
    pub requests: Vec<Rank>,
    pub books: [u8; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Forfeit {
    pub seat: Seat,
    pub why: String,
}

impl Record {
    pub fn new(games: Vec<Game>, absent: Vec<Absent>) -> Record {
        Record { format: FORMAT, standings: standings::of(&games), absent, games }
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        let write = || -> Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec(self)?)?;
            Ok(file.persist(&path).map(drop)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn open(folder: &Path) -> Result<Record> {
        let path = folder.join(FILE);
        let name = path.display();
        let bytes = std::fs::read(&path).with_context(|| {
            format!("cannot read {name}. Name the folder that a tournament had as its --out")
        })?;
        let record: Record = serde_json::from_slice(&bytes).with_context(|| name.to_string())?;
        ensure!(record.format == FORMAT, "{name}: this viva reads format {FORMAT}");
        let possible = |game: &Game| game.deal.fits_a_deck() && game.forfeiter().unwrap_or(0) < 2;
        ensure!(record.games.iter().all(possible), "{name} holds an impossible game");
        Ok(record)
    }
}

impl Game {
    pub fn forfeiter(&self) -> Option<Seat> {
        self.forfeit.as_ref().map(|forfeit| forfeit.seat)
    }

    pub fn outcome(&self, seat: Seat) -> Outcome {
        match self.forfeiter() {
            Some(forfeiter) if forfeiter == seat => Outcome::Loss,
            Some(_) => Outcome::Win,
            None => Outcome::of(self.books[seat], self.books[1 - seat]),
        }
    }

    pub fn summary(&self) -> String {
        let ([first, second], [firsts, seconds]) = (&self.players, self.books);
        let score = format!("{first} {firsts}, {second} {seconds}");
        match &self.forfeit {
            Some(Forfeit { seat, why }) => {
                format!("{score}; {} forfeits, as it {why}", self.players[*seat])
            }
            None => score,
        }
    }

    /// The game move by move, with both hands after each, as the referee plays it again.
    pub fn replay(&self) -> Result<Vec<String>> {
        let mut referee = Referee::new(&self.deal);
        let mut lines = vec!["The deal.".to_owned()];
        lines.extend(self.hands(&referee));
        for (number, &rank) in (1..).zip(&self.requests) {
            let seat = referee.turn().context("the record goes on after the game's end")?;
            let heard = referee.told(seat).len();
            ensure!(referee.request(rank), "move {number} of the record is illegal");
            let events: String = referee.told(seat)[heard..].iter().map(narrate).collect();
            lines.push(format!("{number}. {} asks for {rank}{events}.", self.players[seat]));
            lines.extend(self.hands(&referee));
        }
        lines.push(format!("Result: {}", self.summary()));
        Ok(lines)
    }

    fn hands(&self, referee: &Referee) -> [String; 2] {
        let width = self.players.iter().map(|id| id.chars().count()).max().unwrap_or(0);
        [0, 1].map(|seat| {
            let (id, books, hand) =
                (&self.players[seat], referee.books()[seat], referee.hand(seat));
            format!("      {id:width$}  books {books:<2}  hand {hand}")
        })
    }
}

fn narrate(message: &Message) -> String {
    match message {
        Message::Received(_, 0) => ", goes fishing".to_owned(),
        Message::Received(_, count) => format!(", gets {count}"),
        Message::Drew(rank) => format!(", draws {rank}"),
        Message::Booked(rank) => format!(", lays down the {rank}s"),
        _ => String::new(),
    }
}
