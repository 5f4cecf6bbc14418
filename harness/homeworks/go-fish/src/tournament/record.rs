//! The file `tournament.json`, which contains the standings and enough of each game to replay it.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::standings::{self, Standing};
use crate::game::{Deal, GameResult, GameState, Message, PlayerIndex, Rank};

const FORMAT: u32 = 1;
const FILE: &str = "tournament.json";

#[derive(Debug, Serialize, Deserialize)]
pub struct TournamentRecord {
    format: u32,
    /// The standings, with the best client first.
    pub standings: Vec<Standing>,
    pub absent: Vec<ExcludedEntry>,
    pub games: Vec<TournamentGame>,
}

/// A submission that could not play because it has no working program.
#[derive(Debug, Serialize, Deserialize)]
pub struct ExcludedEntry {
    pub id: String,
    pub why: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TournamentGame {
    /// The player who goes first, and then the other.
    pub(super) players: [String; 2],
    pub(super) deal: Deal,
    /// The legal requests of both players, in order.
    pub(super) requests: Vec<Rank>,
    pub(super) books: [u8; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) forfeit: Option<Forfeit>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Forfeit {
    #[serde(rename = "seat")]
    pub player_index: PlayerIndex,
    pub why: String,
}

impl TournamentRecord {
    pub(super) fn new(games: Vec<TournamentGame>, absent: Vec<ExcludedEntry>) -> TournamentRecord {
        TournamentRecord { format: FORMAT, standings: standings::of(&games), absent, games }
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

    pub fn open(folder: &Path) -> Result<TournamentRecord> {
        let path = folder.join(FILE);
        let name = path.display();
        let bytes = std::fs::read(&path).with_context(|| {
            format!("cannot read {name}. Name the folder that a tournament had as its --out")
        })?;
        let record: TournamentRecord =
            serde_json::from_slice(&bytes).with_context(|| name.to_string())?;
        ensure!(record.format == FORMAT, "{name}: this viva reads format {FORMAT}");
        let possible =
            |game: &TournamentGame| game.deal.fits_a_deck() && game.forfeiter().unwrap_or(0) < 2;
        ensure!(record.games.iter().all(possible), "{name} contains an impossible game");
        Ok(record)
    }
}

impl TournamentGame {
    pub(super) fn forfeiter(&self) -> Option<PlayerIndex> {
        self.forfeit.as_ref().map(|forfeit| forfeit.player_index)
    }

    pub(super) fn outcome(&self, player_index: PlayerIndex) -> GameResult {
        match self.forfeiter() {
            Some(forfeiter) if forfeiter == player_index => GameResult::Loss,
            Some(_) => GameResult::Win,
            None => GameResult::of(self.books[player_index], self.books[1 - player_index]),
        }
    }

    pub fn summary(&self) -> String {
        let ([first, second], [firsts, seconds]) = (&self.players, self.books);
        let score = format!("{first} {firsts}, {second} {seconds}");
        match &self.forfeit {
            Some(Forfeit { player_index, why }) => {
                format!("{score}; {} forfeits, as it {why}", self.players[*player_index])
            }
            None => score,
        }
    }

    /// Replays the game, and describes each move and both hands after it.
    pub fn replay(&self) -> Result<Vec<String>> {
        let mut state = GameState::new(&self.deal);
        let mut lines = vec!["The deal.".to_owned()];
        lines.extend(self.hands(&state));
        for (number, &rank) in (1..).zip(&self.requests) {
            let player_index = state.turn().context("the record goes on after the game's end")?;
            let earlier_messages = state.messages(player_index).len();
            ensure!(state.request(rank), "move {number} of the record is illegal");
            let events: String =
                state.messages(player_index)[earlier_messages..].iter().map(describe).collect();
            lines
                .push(format!("{number}. {} asks for {rank}{events}.", self.players[player_index]));
            lines.extend(self.hands(&state));
        }
        lines.push(format!("Result: {}", self.summary()));
        Ok(lines)
    }

    fn hands(&self, state: &GameState) -> [String; 2] {
        let width = self.players.iter().map(|id| id.chars().count()).max().unwrap_or(0);
        [0, 1].map(|player_index| {
            let (id, books, hand) = (
                &self.players[player_index],
                state.books()[player_index],
                state.hand(player_index),
            );
            format!("      {id:width$}  books {books:<2}  hand {hand}")
        })
    }
}

fn describe(message: &Message) -> String {
    match message {
        Message::Received(_, 0) => ", goes fishing".to_owned(),
        Message::Received(_, count) => format!(", gets {count}"),
        Message::Drew(rank) => format!(", draws {rank}"),
        Message::Booked(rank) => format!(", lays down the {rank}s"),
        _ => String::new(),
    }
}
