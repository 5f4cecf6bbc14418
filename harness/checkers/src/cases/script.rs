//! Plays one case, and cuts the dialogue into the program's replies.

use std::collections::HashSet;

use anyhow::Result;
use viva_model::dialogue::{self, End, Program, Setup, Transcript};
use viva_reading::pause::pauses;

use super::case::{Case, Scalar};
use super::words::Words;

/// The evidence of one case.
pub struct Run {
    pub transcript: Transcript,
    /// The opening, then one for each of the case's lines that the program read.
    pub replies: Vec<Reply>,
}

/// What the program printed between two lines of the script.
#[derive(Clone, Default)]
pub struct Reply {
    pub text: String,
    /// All that the program was given so far, a line each.
    pub typed: String,
    /// The lines of `text` that it had printed before, and the prompt that it waits at.
    pub fixed: HashSet<String>,
}

impl AsRef<Transcript> for Run {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}

impl Reply {
    pub fn is_fixed(&self, line: &str) -> bool {
        self.fixed.contains(line)
    }

    /// Prompts are the student's own.
    pub fn without_prompt(&self) -> &str {
        let (before, last) = self.text.rsplit_once('\n').unwrap_or(("", &self.text));
        if self.is_fixed(last) { before } else { &self.text }
    }

    /// Only the lines that hold the words; for a heading with no number, the next line too.
    pub fn lines_with(&self, words: &Words) -> Reply {
        let mut heading = false;
        let lines = self.text.lines().filter(|line| {
            let holds = Words::of(line).holds(words);
            std::mem::replace(&mut heading, holds && !line.contains(|c: char| c.is_ascii_digit()))
                || holds
        });
        Reply { text: lines.collect::<Vec<_>>().join("\n"), ..self.clone() }
    }
}

impl Case {
    pub fn setup(&self) -> Setup {
        let bytes = |text: &Scalar| text.0.clone().into_bytes();
        Setup {
            args: self.args.iter().map(|arg| arg.0.clone()).collect(),
            files: self.files.iter().map(|(name, text)| (name.clone(), bytes(text))).collect(),
            piped: self.stdin.as_ref().map(bytes),
            collect: self.writes.keys().cloned().collect(),
            ..Setup::default()
        }
    }

    pub fn play(&self, program: &dyn Program) -> Result<Run> {
        let script = self.steps.iter().filter(|step| step.types()).map(|step| match &step.typed {
            Some(line) => dialogue::Reply::Line(line.0.clone()),
            None => dialogue::Reply::EndOfInput,
        });
        let mut script = script.peekable();
        let enter = dialogue::Reply::Line(String::new());
        let mut paused_at = Vec::new();
        let mut player = |so_far: &Transcript| {
            let turn = so_far.turns.len() - 1;
            let may_pause = match script.peek() {
                Some(next) => *next != enter,
                None => self.needs_the_end(),
            };
            let again = paused_at.last().is_some_and(|last| last + 1 == turn);
            if may_pause && !again && pauses(&so_far.last().text(), script.peek().is_none()) {
                paused_at.push(turn);
                return enter.clone();
            }
            script.next().unwrap_or(dialogue::Reply::Stop)
        };
        let transcript = program.run(&self.setup(), &mut player)?;
        Ok(Run { replies: self.replies(&transcript, &paused_at), transcript })
    }

    fn replies(&self, transcript: &Transcript, paused_at: &[usize]) -> Vec<Reply> {
        let given = self.args.iter().chain(&self.stdin);
        let mut typed: String = given.map(|text| format!("{}\n", text.0)).collect();
        let mut seen = HashSet::new();
        let mut replies = Vec::new();
        let mut text = String::new();
        for (index, turn) in transcript.turns.iter().enumerate() {
            text += &turn.text();
            if paused_at.contains(&index) && turn.typed.is_some() {
                text.push('\n');
                continue;
            }
            let waits = turn.typed.is_some() || transcript.end == End::Stopped;
            let prompt = text.rsplit('\n').next().filter(|_| waits);
            let fixed = text.lines().filter(|line| seen.contains(*line)).chain(prompt);
            let fixed = fixed.map(str::to_owned).collect();
            seen.extend(text.lines().map(str::to_owned));
            replies.push(Reply { text: std::mem::take(&mut text), typed: typed.clone(), fixed });
            typed += &format!("{}\n", turn.typed.as_deref().unwrap_or_default());
        }
        replies
    }
}
