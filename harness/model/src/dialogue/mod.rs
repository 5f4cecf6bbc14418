//! A dialogue is one run of a program in a terminal, with a player on the other side.
//!
//! Players see what was printed and say what to type. They know nothing of processes, so
//! a test can use any function in place of the program.

mod batch;
mod limits;
mod run;
pub mod text;
mod transcript;

use std::sync::Mutex;

use anyhow::{Result, bail};
pub use batch::{Batch, run_confirmed};
pub use limits::{Limit, Limits};
pub use run::{Exchange, Input, Recorder, Run};
use serde::{Deserialize, Serialize};
pub use transcript::{Crash, End, Place, Transcript, Turn};

use crate::call::{CallBatch, CallResults};
use crate::memory::MemoryReport;

/// Something that can be run again and again, each time from the start.
pub trait Program: Sync {
    /// Runs one dialogue. Whatever the program does is a [`Transcript`]; `Err` means that
    /// viva or the machine failed.
    fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript>;

    /// Calls the program's functions. As with [`Program::run`], `Err` is never the program's fault.
    fn call(&self, _batch: &CallBatch) -> Result<CallResults> {
        bail!("this program has no functions to call")
    }

    /// Repeats all runs and calls so far, and looks for memory errors in them.
    fn check_memory(&self) -> Result<MemoryReport> {
        Ok(MemoryReport::Unknown("The runs of this program were not recorded.".to_owned()))
    }

    /// Calls `work(0)`, `work(1)` and so on up to `count`, starting them in that order and
    /// overlapping them as far as the machine allows. Starts no more once one gives false.
    fn run_in_parallel(&self, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
        let _ = (0..count).all(work);
    }

    /// A faster way to run many dialogues, if there is one. Use it through [`run_confirmed`].
    fn start_batch(&self) -> Option<Box<dyn Batch + '_>> {
        None
    }
}

/// The person at the keyboard.
pub trait Player {
    /// The program waits for input. The last turn of `so_far` holds what it printed since
    /// the last reply.
    fn prompted(&mut self, so_far: &Transcript) -> Reply;

    /// The program sent a line through its [`Setup::message_pipes`]. Gives the lines to send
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
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reply {
    /// Types the text, then Enter. A program that reads single keys gets no Enter unless it
    /// goes on waiting with nothing to say.
    Line(String),
    /// Presses Ctrl-D.
    EndOfInput,
    /// Ends the program, and the transcript ends in [`End::Stopped`].
    Stop,
}

/// How a dialogue starts. By default the program starts in a terminal, with no arguments or files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Files to put in the program's scratch folder, by relative path.
    pub files: Vec<(String, Vec<u8>)>,
    /// Standard input, in place of the keyboard. The player is never prompted.
    pub piped: Option<Vec<u8>>,
    /// Standard output goes to a pipe, of which at most this many bytes are read into
    /// [`Transcript::piped_output`]. The input must be piped too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piped_output: Option<usize>,
    /// Files to read back from the scratch folder, into [`Transcript::files`].
    pub collect: Vec<String>,
    /// The name of an environment variable that gives the program a folder with two named pipes.
    /// It sends lines to the player through `up`, and reads the answers from `down`.
    pub message_pipes: Option<String>,
    /// Whether students may not see this input. Hidden and shown dialogues never share a process
    /// or a folder.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
}

/// When this many cases at the start all use up a resource, the rest are not tried.
const GIVE_UP_AFTER: usize = 3;

/// Runs the cases in parallel, and returns the evidence in the order of the cases.
///
/// If the first few all use up a resource, the evidence stops there: a checker must never
/// count an untried case as failed.
pub fn run_cases<Case: Sync, Evidence: AsRef<Transcript> + Send>(
    program: &dyn Program,
    cases: &[Case],
    play: impl Fn(&Case) -> Result<Evidence> + Sync,
) -> Result<Vec<Evidence>> {
    let played = Mutex::new(cases.iter().map(|_| None).collect::<Vec<_>>());
    let should_give_up = |played: &[Option<Result<Evidence>>]| {
        played.iter().take(GIVE_UP_AFTER).all(
            |case| matches!(case, Some(Ok(evidence)) if evidence.as_ref().end.used_up_a_resource()),
        )
    };
    program.run_in_parallel(cases.len(), &|index| {
        let evidence = play(&cases[index]);
        let succeeded = evidence.is_ok();
        let mut played = played.lock().expect("no player panicked");
        played[index] = Some(evidence);
        succeeded && !should_give_up(&played)
    });
    let mut played = played.into_inner().expect("no player panicked");
    if should_give_up(&played) {
        played.truncate(GIVE_UP_AFTER);
    }
    played.into_iter().flatten().collect()
}
