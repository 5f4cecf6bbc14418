//! The evidence of one game: what the client was told, what it requested and what it printed.

use viva_model::dialogue::{End, Limit, Transcript};
use viva_model::result::{Exhibit, Verdict};

use crate::game::{Foul, Hand, Message, Outcome, RANKS};

/// How many of the last messages a fault shows.
const SHOWN: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Game {
    pub title: String,
    /// The opponent's name, as typed.
    pub name: &'static str,
    /// The opponent that the client connected to.
    pub named: Option<String>,
    pub told: Vec<Message>,
    pub requests: Vec<Request>,
    /// The first illegal request, and how many messages the client had read by then.
    pub foul: Option<(Foul, usize)>,
    /// The turn of the transcript in which it first asked its user for more than the name.
    pub extra_prompt: Option<usize>,
    /// Why the referee stopped the client, other than for a foul.
    pub stopped: Option<Stop>,
    /// What it printed once it had the game's last message, if it came that far.
    pub ending: Option<String>,
    pub transcript: Transcript,
}

/// A request that was made in turn.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub rank: i64,
    /// How many messages the client had read.
    pub read: usize,
    /// The rank that was typed, if the client asked its user first.
    pub typed: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// The result was known, and nothing else was wanted of this game.
    Decided,
    /// It asked for a message when it owed a request.
    SkippedTurn,
    /// It asked for a message after the last one.
    ReadOn,
    ConnectedAgain,
    Rubbish,
}

impl AsRef<Transcript> for Game {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}

impl Game {
    /// The client's books and the opponent's, if the game came to a result.
    pub fn books(&self) -> Option<(u8, u8)> {
        match self.told.last()? {
            &Message::GameOver { mine, theirs } => Some((mine, theirs)),
            _ => None,
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.books().map(|(mine, theirs)| Outcome::of(mine, theirs))
    }

    pub fn ends_in_error(&self) -> bool {
        matches!(self.told.last(), Some(Message::Error(_)))
    }

    /// Whether the client failed to get to the game's last message.
    pub fn broke_down(&self) -> bool {
        self.ending.is_none()
            && self.stopped != Some(Stop::Decided)
            && !self.flooded_at_the_end()
            && !self.ends_in_error()
    }

    /// A flood is cut short in the transcript, which may lose the mark of the game's end.
    fn flooded_at_the_end(&self) -> bool {
        self.books().is_some() && self.transcript.end == End::Limit(Limit::Output)
    }

    /// Whether all thirteen books were laid down, so that anyone could tell the game was over.
    pub fn is_booked_out(&self) -> bool {
        self.books().is_some_and(|(mine, theirs)| mine + theirs == RANKS)
    }

    pub fn exited(&self) -> bool {
        matches!(self.transcript.end, End::Exited(_))
    }

    /// Whether the client passed on the ranks that its user typed, and chose none itself.
    pub fn user_chose(&self) -> bool {
        let passed_on = |request: &Request| request.typed == Some(request.rank);
        self.requests.len() > 4 && self.requests.iter().all(passed_on)
    }

    /// How many messages the client had certainly read: those up to its last request.
    pub fn surely_read(&self) -> usize {
        self.requests.last().map_or(0, |request| request.read)
    }

    /// The true hand after this many messages.
    pub fn hand_after(&self, read: usize) -> Hand {
        let mut hand = Hand::default();
        self.told[..read].iter().for_each(|message| message.apply(&mut hand));
        hand
    }

    /// The last few of `read` messages, each beside the true hand. `blamed` is marked, and shown
    /// however long ago it came.
    pub fn table(&self, read: usize, blamed: Option<usize>) -> Exhibit {
        let recent = read.saturating_sub(SHOWN)..read;
        let earlier = blamed.filter(|blamed| !recent.contains(blamed));
        let shown: Vec<usize> = earlier.into_iter().chain(recent).collect();
        let row = |&index: &usize| {
            let request = self.requests.iter().find(|request| request.read == index + 1);
            vec![
                (index + 1).to_string(),
                self.told[index].to_string(),
                self.hand_after(index + 1).to_string(),
                request.map(|request| request.rank.to_string()).unwrap_or_default(),
            ]
        };
        Exhibit::Table {
            caption: format!("The last messages of {}", self.title),
            header: ["No.", "message", "your true hand", "you requested"].map(String::from).into(),
            rows: shown.iter().map(row).collect(),
            marked: shown.iter().position(|&index| Some(index) == blamed).into_iter().collect(),
        }
    }

    pub fn caption(&self) -> String {
        format!("In {}", self.title)
    }

    /// Adds this game's dialogue to a verdict.
    pub fn shown_in(&self, verdict: Verdict) -> Verdict {
        verdict.dialogue(self.caption(), &self.transcript)
    }
}
