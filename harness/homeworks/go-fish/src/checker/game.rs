//! The record of one graded game: the messages that the client was sent, its requests and its
//! output.

use std::collections::BTreeSet;
use std::ops::Range;

use viva_model::dialogue::{End, Limit, Transcript};
use viva_model::result::{Exhibit, Verdict};

use crate::game::{GameResult, Hand, IllegalRequest, Message, RANKS};

/// How many of the last messages are shown with a failure.
const MESSAGES_SHOWN: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct GradedGame {
    pub title: String,
    /// The opponent's name, as typed.
    pub name: &'static str,
    /// The opponent that the client connected to.
    pub connected_to: Option<String>,
    pub messages: Vec<Message>,
    pub requests: Vec<Request>,
    /// The first illegal request, and how many messages the client had read by then.
    pub illegal_request: Option<(IllegalRequest, usize)>,
    /// The first turn of the transcript in which the client asked its user for more than the
    /// opponent's name.
    pub extra_prompt: Option<usize>,
    /// Why the checker stopped the client, unless it was for an illegal request.
    pub stopped: Option<StopReason>,
    /// What the client printed after it received the last message, or `None` if it never received
    /// it.
    pub ending: Option<String>,
    pub transcript: Transcript,
}

/// A request that the client made during its turn.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub rank: i64,
    /// How many messages the client had read.
    pub read: usize,
    /// The rank that was typed, if the client asked its user first.
    pub typed: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopReason {
    /// The result was known, and only the result was needed.
    Decided,
    /// The client waited for a message when it should have made a request.
    SkippedTurn,
    /// The client waited for a message after the last one.
    ReadAfterEnd,
    ConnectedAgain,
    InvalidLine,
}

impl AsRef<Transcript> for GradedGame {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}

impl GradedGame {
    /// Returns the client's and the opponent's numbers of books, if the game had a result.
    pub fn books(&self) -> Option<(u8, u8)> {
        match self.messages.last()? {
            &Message::GameOver { mine, theirs } => Some((mine, theirs)),
            _ => None,
        }
    }

    pub fn outcome(&self) -> Option<GameResult> {
        self.books().map(|(mine, theirs)| GameResult::of(mine, theirs))
    }

    pub fn ends_in_error(&self) -> bool {
        matches!(self.messages.last(), Some(Message::Error(_)))
    }

    /// Whether the client failed to reach the game's last message.
    pub fn is_unfinished(&self) -> bool {
        self.ending.is_none()
            && self.stopped != Some(StopReason::Decided)
            && !self.hit_output_limit_at_the_end()
            && !self.ends_in_error()
    }

    /// Whether the client exceeded the output limit after the result. The transcript is then
    /// truncated, and may lack the mark of the game's end.
    fn hit_output_limit_at_the_end(&self) -> bool {
        self.books().is_some() && self.transcript.end == End::Limit(Limit::Output)
    }

    /// Whether all thirteen books were laid down, so that the client could know that the game was
    /// over without reading `GAME_OVER`.
    pub fn all_books_laid_down(&self) -> bool {
        self.books().is_some_and(|(mine, theirs)| mine + theirs == RANKS)
    }

    pub fn exited(&self) -> bool {
        matches!(self.transcript.end, End::Exited(_))
    }

    /// Whether the client requested the ranks that its user typed, instead of choosing them itself.
    pub fn user_chose(&self) -> bool {
        let passed_on = |request: &Request| request.typed == Some(request.rank);
        self.requests.len() > 4 && self.requests.iter().all(passed_on)
    }

    /// Returns how many messages the client had read at its last request. It may not have read the
    /// later ones.
    pub fn read_at_last_request(&self) -> usize {
        self.requests.last().map_or(0, |request| request.read)
    }

    /// Returns the client's true hand after `read` messages.
    pub fn hand_after(&self, read: usize) -> Hand {
        let mut hand = Hand::default();
        self.messages[..read].iter().for_each(|message| message.apply(&mut hand));
        hand
    }

    /// Returns the indexes of the messages at which the client may have stopped. Unless it waited
    /// for another message, it is only known to have got as far as its last request.
    pub fn stopping_points(&self) -> Range<usize> {
        let last = self.messages.len().saturating_sub(1);
        let has_read_all = self.stopped == Some(StopReason::SkippedTurn);
        let first = if has_read_all { last } else { self.read_at_last_request().min(last) };
        first..self.messages.len()
    }

    /// Builds a table of the last few of the first `read` messages, each beside the true hand. The
    /// messages at the indexes `blamed` are marked, and are always included.
    pub fn message_table(&self, read: usize, blamed: impl IntoIterator<Item = usize>) -> Exhibit {
        let blamed = BTreeSet::from_iter(blamed);
        let recent = read.saturating_sub(MESSAGES_SHOWN)..read;
        let shown: BTreeSet<usize> = blamed.iter().copied().chain(recent).collect();
        let row = |&index: &usize| {
            let request = self.requests.iter().find(|request| request.read == index + 1);
            vec![
                (index + 1).to_string(),
                self.messages[index].to_string(),
                self.hand_after(index + 1).to_string(),
                request.map(|request| request.rank.to_string()).unwrap_or_default(),
            ]
        };
        Exhibit::Table {
            caption: format!("The last messages of {}", self.title),
            header: ["No.", "message", "your true hand", "you requested"].map(String::from).into(),
            rows: shown.iter().map(row).collect(),
            marked: (0..)
                .zip(&shown)
                .filter(|(_, at)| blamed.contains(at))
                .map(|it| it.0)
                .collect(),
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
