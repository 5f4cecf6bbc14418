//! Plays one case, and cuts the dialogue into the program's replies.

use std::collections::{HashSet, VecDeque};

use anyhow::Result;
use viva_model::dialogue::{self, End, Player, Program, Setup, Transcript};
use viva_reading::pause::PauseSkipper;
use viva_reading::run_cache::RunCache;
use viva_reading::words::Words;

use super::case::{Case, Scalar};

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
            let holds = Words::of(line).contains(words);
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
        self.recall_or_play(&RunCache::default(), program)
    }

    pub fn recall_or_play(&self, cache: &RunCache, program: &dyn Program) -> Result<Run> {
        let setup = self.setup();
        let (player, transcript) = match cache.recall(&setup, || ScriptPlayer::new(self)) {
            Some(recalled) => recalled,
            None => {
                let mut player = ScriptPlayer::new(self);
                let transcript = program.run(&setup, &mut player)?;
                (player, transcript)
            }
        };
        Ok(Run { replies: self.replies(&transcript, &player.paused_at), transcript })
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

/// Types a case's lines, and presses Enter at the program's pauses.
struct ScriptPlayer {
    script: VecDeque<dialogue::Reply>,
    needs_the_end: bool,
    pauses: PauseSkipper,
    /// The indexes of the turns that were pauses.
    paused_at: Vec<usize>,
}

impl ScriptPlayer {
    fn new(case: &Case) -> ScriptPlayer {
        let script = case.steps.iter().filter(|step| step.types()).map(|step| match &step.typed {
            Some(line) => dialogue::Reply::Line(line.0.clone()),
            None => dialogue::Reply::EndOfInput,
        });
        ScriptPlayer {
            script: script.collect(),
            needs_the_end: case.needs_the_end(),
            pauses: PauseSkipper::default(),
            paused_at: Vec::new(),
        }
    }
}

impl Player for ScriptPlayer {
    fn prompted(&mut self, so_far: &Transcript) -> dialogue::Reply {
        let enter = dialogue::Reply::Line(String::new());
        let may_pause = self.script.front().map_or(self.needs_the_end, |next| *next != enter);
        let output = if may_pause { so_far.last().text() } else { String::new() };
        if self.pauses.should_skip(&output, !self.script.is_empty()) {
            self.paused_at.push(so_far.turns.len() - 1);
            return enter;
        }
        self.script.pop_front().unwrap_or(dialogue::Reply::Stop)
    }
}
