//! A dialogue is one run of a program in a terminal, with a player on the other side.
//!
//! Players see what was printed and say what to type. They know nothing of processes, so
//! a test can stand any function in for the program.

mod limits;
pub mod text;
mod transcript;

use std::sync::Mutex;

use anyhow::Result;

pub use limits::{Limit, Limits};
pub use transcript::{Crash, End, Place, Transcript, Turn};

/// Something that can be run again and again, each time from the start.
pub trait Program: Sync {
    /// Holds one dialogue. Whatever the program does is a [`Transcript`]; `Err` means that
    /// viva or the machine failed.
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript>;

    /// Calls `work(0)`, `work(1)` and so on up to `count`, starting them in that order and
    /// overlapping them as far as the machine allows. Starts no more once one gives false.
    fn spread(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        let _ = (0..count).all(work);
    }
}

/// The person at the keyboard.
pub trait Player {
    /// The program waits for input. The last turn of `so_far` holds what it printed since
    /// the last reply.
    fn prompted(&mut self, so_far: &Transcript) -> Reply;

    /// The program sent a line on the wire (see [`Setup::wire`]). Gives the lines to send
    /// back, or `None` to stop the dialogue.
    fn message(&mut self, _line: &str) -> Option<Vec<String>> {
        None
    }
}

impl<F: FnMut(&Transcript) -> Reply> Player for F {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        self(so_far)
    }
}

/// What a player does when the program waits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Types the text, then Enter. A program that reads single keys gets no Enter unless it
    /// goes on waiting with nothing to say.
    Line(String),
    /// Presses Ctrl-D.
    EndOfInput,
    /// Has seen enough: the program is ended, and the transcript ends in [`End::Stopped`].
    Stop,
}

/// How a dialogue starts. The default is the bare program at a terminal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Files to put in the program's scratch folder, by relative path.
    pub files: Vec<(String, Vec<u8>)>,
    /// Standard input, in place of the keyboard. The player is never prompted.
    pub piped: Option<Vec<u8>>,
    /// Files to read back from the scratch folder, into [`Transcript::files`].
    pub collect: Vec<String>,
    /// Opens a wire to the player: this environment variable names a folder with two named
    /// pipes, `up` for the program to write lines to and `down` for it to read them from.
    pub wire: Option<String>,
}

/// When this many cases at the start all use up a resource, the rest are not tried.
const HOPELESS_AFTER: usize = 3;

/// Plays each case, overlapped, and gives the evidence in the order of the cases.
///
/// If the first few all use up a resource, the evidence stops there: a judge must never
/// count an untried case as failed.
pub fn play_all<Case: Sync, Evidence: AsRef<Transcript> + Send>(
    program: &dyn Program,
    cases: &[Case],
    play: impl Fn(&Case) -> Result<Evidence> + Sync,
) -> Result<Vec<Evidence>> {
    let played = Mutex::new(cases.iter().map(|_| None).collect::<Vec<_>>());
    let hopeless = |played: &[Option<Result<Evidence>>]| {
        played.iter().take(HOPELESS_AFTER).all(
            |case| matches!(case, Some(Ok(evidence)) if evidence.as_ref().end.used_up_a_resource()),
        )
    };
    program.spread(cases.len(), &|index| {
        let evidence = play(&cases[index]);
        let sound = evidence.is_ok();
        let mut played = played.lock().expect("no player panicked");
        played[index] = Some(evidence);
        sound && !hopeless(&played)
    });
    let mut played = played.into_inner().expect("no player panicked");
    if hopeless(&played) {
        played.truncate(HOPELESS_AFTER);
    }
    played.into_iter().flatten().collect()
}

/// A player that types the given lines, one a turn, and stops when asked for more.
#[cfg(test)]
pub fn typing<S: AsRef<str>>(lines: &[S]) -> impl Player {
    |so_far: &Transcript| match lines.get(so_far.turns.len() - 1) {
        Some(line) => Reply::Line(line.as_ref().to_owned()),
        None => Reply::Stop,
    }
}
