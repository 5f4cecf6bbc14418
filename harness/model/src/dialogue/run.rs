//! Inputs and runs as values, which can be stored and replayed without the player that made them.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Player, Program, Reply, Setup, Transcript};

/// Everything that a program is given in one dialogue.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub setup: Setup,
    /// What is typed, in order. If the program asks for more, it is stopped.
    pub replies: Vec<Reply>,
    /// The messages that the program is expected to send, each with its answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exchanges: Vec<Exchange>,
}

/// A line that the program sent through its message pipes, and the player's answer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Exchange {
    pub sent: String,
    /// `None` stops the dialogue.
    pub answer: Option<Vec<String>>,
}

/// An input, and what the program did with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub input: Input,
    pub transcript: Transcript,
}

impl Input {
    /// An input that types these lines and nothing else.
    pub fn typing<S: AsRef<str>>(lines: &[S]) -> Input {
        let replies = lines.iter().map(|line| Reply::Line(line.as_ref().to_owned())).collect();
        Input { replies, ..Input::default() }
    }

    /// A player that gives this input, and stops the program if it sends an unexpected message.
    pub fn player(&self) -> impl Player + Send + Sync {
        InputPlayer { replies: self.replies.iter(), exchanges: self.exchanges.iter() }
    }

    /// Runs the program with this input.
    pub fn replay(&self, program: &dyn Program) -> Result<Run> {
        Run::record(&self.setup, &mut self.player(), |player| program.run(&self.setup, player))
    }
}

impl Run {
    /// Records what `player` does during `dialogue`, which must start the program with `setup`.
    pub fn record(
        setup: &Setup,
        player: &mut dyn Player,
        dialogue: impl FnOnce(&mut dyn Player) -> Result<Transcript>,
    ) -> Result<Run> {
        let mut recorder = Recorder::new(setup, player);
        let transcript = dialogue(&mut recorder)?;
        Ok(Run { input: recorder.input, transcript })
    }
}

impl AsRef<Transcript> for Run {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}

/// Passes everything on to another player, and records that player's answers.
pub struct Recorder<'a> {
    player: &'a mut dyn Player,
    pub input: Input,
}

impl<'a> Recorder<'a> {
    pub fn new(setup: &Setup, player: &'a mut dyn Player) -> Self {
        Recorder { player, input: Input { setup: setup.clone(), ..Input::default() } }
    }

    /// Whether the player has been asked anything yet.
    pub fn was_used(&self) -> bool {
        !self.input.replies.is_empty() || !self.input.exchanges.is_empty()
    }
}

impl Player for Recorder<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> Reply {
        let reply = self.player.prompted(so_far);
        self.input.replies.push(reply.clone());
        reply
    }

    fn message(&mut self, line: &str) -> Option<Vec<String>> {
        let answer = self.player.message(line);
        self.input.exchanges.push(Exchange { sent: line.to_owned(), answer: answer.clone() });
        answer
    }
}

struct InputPlayer<'a> {
    replies: std::slice::Iter<'a, Reply>,
    exchanges: std::slice::Iter<'a, Exchange>,
}

impl Player for InputPlayer<'_> {
    fn prompted(&mut self, _: &Transcript) -> Reply {
        self.replies.next().cloned().unwrap_or(Reply::Stop)
    }

    fn message(&mut self, line: &str) -> Option<Vec<String>> {
        self.exchanges.next().filter(|exchange| exchange.sent == line)?.answer.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialogue::{End, Turn};

    /// Sends its argument as a message, and then repeats each line until it is stopped.
    struct Echo;

    impl Program for Echo {
        fn run(&self, setup: &Setup, player: &mut dyn Player) -> Result<Transcript> {
            let mut output = player.message(&setup.args[0]).unwrap_or_default().concat();
            let mut transcript = Transcript { end: End::Stopped, ..Transcript::default() };
            loop {
                transcript.turns.push(Turn { output, ..Turn::default() });
                let Reply::Line(line) = player.prompted(&transcript) else { return Ok(transcript) };
                transcript.turns.last_mut().unwrap().typed = Some(line.clone());
                output = line;
            }
        }
    }

    /// Types the length of what it reads, twice.
    struct Counting;

    impl Player for Counting {
        fn prompted(&mut self, so_far: &Transcript) -> Reply {
            match so_far.turns.len() {
                1 | 2 => Reply::Line(so_far.last().output.len().to_string()),
                _ => Reply::Stop,
            }
        }

        fn message(&mut self, line: &str) -> Option<Vec<String>> {
            Some(vec![line.repeat(6)])
        }
    }

    #[test]
    fn a_stored_run_replays_without_its_player() {
        let setup = Setup { args: vec!["hi".into()], ..Setup::default() };
        let run = Run::record(&setup, &mut Counting, |player| Echo.run(&setup, player)).unwrap();
        assert_eq!(run.transcript.typed().collect::<Vec<_>>(), ["12", "2"]);
        let stored: Run = serde_json::from_str(&serde_json::to_string(&run).unwrap()).unwrap();
        assert_eq!(stored.input.replay(&Echo).unwrap(), run);
    }
}
