//! The record of one dialogue.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Limit, text};
use crate::memory::MemoryError;

/// What was printed and typed, turn by turn, and how it ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    /// Never empty. Every turn but the last has `typed`.
    pub turns: Vec<Turn>,
    pub end: End,
    /// Those of [`super::Setup::collect`] that the program left behind.
    #[serde(skip)]
    pub files: BTreeMap<String, Vec<u8>>,
    /// See [`super::Setup::piped_output`].
    #[serde(skip)]
    pub piped_output: Vec<u8>,
    /// What the sandbox refused although an honest program may do it, as in "open a socket".
    #[serde(skip)]
    pub denied: Option<&'static str>,
}

/// What the program printed before it waited or ended, and the reply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// Standard output and error as the program wrote them, escape codes included, without
    /// the echo of what was typed. Line breaks are the program's own, not the terminal's.
    pub output: String,
    /// The reply, without its Enter. Ctrl-D is `\u{4}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed: Option<String>,
    /// The program was reading key by key, with the terminal in raw mode.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub raw: bool,
}

/// How a dialogue ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    /// The player stopped it, or it is still going on.
    #[default]
    Stopped,
    /// The program ended by itself. A status other than 0 is no fault: `void main` gives an arbitrary one.
    Exited(i32),
    Crashed(Crash),
    Limit(Limit),
}

/// A fatal signal, or an exception or panic that nothing caught.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    /// One line, such as `ZeroDivisionError: division by zero`.
    pub summary: String,
    /// The innermost place in the student's own code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// What the runtime printed about it. It is cut from the last turn, so that no player
    /// takes a line number for an answer.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub trace: String,
    /// Present if a memory check stopped the program. The summary is then a few whole sentences.
    #[serde(skip)]
    pub memory_error: Option<MemoryError>,
}

/// A line of a student's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The path within the submission, as the student named it.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// The text of that line.
    pub code: String,
}

impl Transcript {
    /// The current turn, or the one in which the program ended.
    pub fn last(&self) -> &Turn {
        self.turns.last().expect("a transcript has a turn")
    }

    /// If the program gave up with the system's message for a refusal, a value for `denied`.
    pub fn reported_denial(&self) -> Option<&'static str> {
        const REFUSALS: [&str; 8] = [
            "] Permission denied",
            ": Permission denied",
            "(Permission denied)",
            "\"Permission denied\"",
            "Operation not permitted",
            "AccessDeniedException",
            "EACCES",
            ": permission denied",
        ];
        let has_failed = matches!(self.end, End::Crashed(_) | End::Exited(1..));
        let is_refused =
            has_failed && REFUSALS.iter().any(|text| self.last().output.contains(text));
        is_refused.then_some("use a file or a part of the system")
    }

    /// The replies, in order.
    pub fn typed(&self) -> impl Iterator<Item = &str> {
        self.turns.iter().filter_map(|turn| turn.typed.as_deref())
    }
}

impl AsRef<Transcript> for Transcript {
    fn as_ref(&self) -> &Transcript {
        self
    }
}

impl Turn {
    /// The output as a person reads it: see [`text::plain`].
    pub fn text(&self) -> String {
        text::plain(&self.output)
    }
}

impl End {
    /// Whether the program reached a limit that would take long to reach again.
    pub fn used_up_a_resource(&self) -> bool {
        matches!(self, End::Limit(limit) if *limit != Limit::Turns)
    }
}
