//! The evidence that a verdict shows. Each report draws it in its own way.

use serde::{Deserialize, Serialize};

use crate::dialogue::Transcript;

/// A result keeps at most this many bytes of the output of one turn.
const MAX_TURN_BYTES: usize = 4096;
const MAX_FILE_LINES: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Exhibit {
    Dialogue {
        caption: String,
        transcript: Transcript,
    },
    /// Text whose layout matters, such as a compiler's output.
    Text {
        caption: String,
        text: String,
    },
    Diff {
        caption: String,
        expected: String,
        actual: String,
    },
    /// A row of output, to be shown next to a ruler of `width` columns.
    Ruler {
        row: String,
        width: usize,
    },
    /// The numbers that a program tries in a search. The first node is the root.
    #[serde(rename = "guess-tree")]
    SearchTree {
        nodes: Vec<SearchNode>,
    },
    /// Rows in order, such as the last messages of a game beside the hand after each.
    Table {
        caption: String,
        header: Vec<String>,
        rows: Vec<Vec<String>>,
        /// The indexes of the rows to draw attention to.
        marked: Vec<usize>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchNode {
    /// The number that the program tried, or compared with.
    #[serde(rename = "guess")]
    pub value: f64,
    pub lower: Branch,
    pub higher: Branch,
}

/// What becomes of the secrets on one side of a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Branch {
    /// No secret lies there.
    Empty,
    /// The index of the next node.
    Node(usize),
    /// These secrets are never found.
    Missed(Vec<i64>),
}

impl Exhibit {
    /// The start of a file or an output, or only its size if it is binary.
    pub fn start_of(caption: impl Into<String>, bytes: &[u8]) -> Self {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_TURN_BYTES / 2)]);
        let mut text: String = start.split_inclusive('\n').take(MAX_FILE_LINES).collect();
        if start.contains('\0') {
            text = format!("[{} bytes that are not text]", bytes.len());
        } else if text.len() < bytes.len() {
            text = format!("{}\n[{} more bytes]", text.trim_end(), bytes.len() - text.len());
        }
        Exhibit::Text { caption: caption.into(), text }
    }

    /// A dialogue. If the output of a turn is very long, its end is left out.
    pub fn dialogue(caption: impl Into<String>, transcript: &Transcript) -> Self {
        let mut transcript = transcript.clone();
        for turn in &mut transcript.turns {
            if turn.output.len() > MAX_TURN_BYTES {
                let kept = (0..=MAX_TURN_BYTES).rfind(|&at| turn.output.is_char_boundary(at));
                let cut = turn.output.split_off(kept.unwrap_or(0));
                turn.output += &format!("\n[{} more bytes]\n", cut.len());
            }
        }
        Exhibit::Dialogue { caption: caption.into(), transcript }
    }
}
