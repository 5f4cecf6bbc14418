//! Plays one case, and cuts the dialogue into the program's replies.

use std::collections::VecDeque;

use anyhow::Result;
use viva_model::dialogue::{self, End, Limit, Player, Program, Setup, Transcript};
use viva_reading::pause::PauseSkipper;
use viva_reading::reply::{Given, Output, Reply};
use viva_reading::run_cache::RunCache;

use super::case::{Case, Scalar};

/// The evidence of one case.
pub struct Run {
    pub transcript: Transcript,
    /// The opening, then one for each of the case's lines that the program read.
    pub replies: Vec<Reply>,
}

impl AsRef<Transcript> for Run {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}

impl Run {
    /// Whether a flood filled the reply at this index, or a crash or a limit left it empty.
    pub fn is_cut_off(&self, at: usize) -> bool {
        at + 1 == self.replies.len()
            && match self.transcript.end {
                End::Stopped | End::Exited(_) => false,
                End::Limit(Limit::Output) => true,
                _ => self.replies[at].new_lines().next().is_none(),
            }
    }
}

impl Case {
    pub fn setup(&self) -> Setup {
        let bytes = |text: &Scalar| text.0.clone().into_bytes();
        let is_own =
            |name: &String| self.files.contains_key(name) || self.writes.contains_key(name);
        let others = self.all_file_names.iter().filter(|name| !is_own(name));
        Setup {
            args: self.args.iter().map(|arg| arg.0.clone()).collect(),
            files: self.files.iter().map(|(name, text)| (name.clone(), bytes(text))).collect(),
            piped: self.stdin.as_ref().map(bytes),
            collect: self.writes.keys().chain(others).cloned().collect(),
            ..Setup::default()
        }
    }

    /// The last line of a case that does nothing but end the program, if the program read it and
    /// ended.
    pub fn quit_line(&self, run: &Run) -> Option<&Scalar> {
        let steps = self.steps_by_reply();
        let has_quit =
            run.replies.len() == steps.len() && matches!(run.transcript.end, End::Exited(_));
        let is_answered =
            steps.last()?.iter().any(|step| step.number.is_some() || step.exact.is_some());
        let last = self.steps.iter().rfind(|step| step.types())?;
        last.typed.as_ref().filter(|_| self.ends && has_quit && !is_answered)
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
        let steps = self.steps_by_reply();
        let mut outputs = Vec::new();
        let mut text = String::new();
        for (index, turn) in transcript.turns.iter().enumerate() {
            text += &turn.text();
            if paused_at.contains(&index) && turn.typed.is_some() {
                text.push('\n');
                continue;
            }
            outputs.push(Output {
                text: std::mem::take(&mut text),
                typed: turn.typed.clone(),
                is_examined: !steps[outputs.len()].is_empty(),
            });
        }
        let args: Vec<_> = self.args.iter().map(|arg| arg.0.clone()).collect();
        let given = Given { args: &args, piped: self.stdin.as_ref().map(|text| text.0.as_str()) };
        Reply::all_of(&given, outputs, transcript.end == End::Stopped)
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
