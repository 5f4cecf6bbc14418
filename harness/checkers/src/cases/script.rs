//! Plays one case, and cuts the dialogue into the program's replies.

use std::collections::VecDeque;

use anyhow::Result;
use viva_model::dialogue::{self, End, Limit, Player, Program, Setup, Transcript};
use viva_reading::pause::PauseSkipper;
use viva_reading::reply::{Given, Output, Reply};
use viva_reading::run_cache::RunCache;

use super::case::{Case, Scalar, Step};
use super::data;
use super::taking::Taken;

/// The evidence of one case.
pub struct Run {
    pub transcript: Transcript,
    /// The opening, then one for each of the case's lines that the program read.
    pub replies: Vec<Reply>,
    /// Present if the case takes values from the program's output.
    pub taken: Option<Box<Taken>>,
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
        let written = || self.writes.keys().chain(self.writes_from.keys());
        let is_own = |name: &String| {
            self.files.contains_key(name)
                || self.files_from.contains_key(name)
                || written().any(|it| it == name)
        };
        let others = self.all_file_names.iter().filter(|name| !is_own(name));
        let stored = self
            .files_from
            .iter()
            .map(|(name, path)| (name.clone(), self.stored.get(path).to_vec()));
        let data = self.data.as_ref().map(|path| self.stored.get(path));
        let data = data
            .map(|bytes| data::as_text(bytes).map_or_else(|| bytes.to_vec(), String::into_bytes));
        let max_output =
            |path: &String| 2 * self.stored.answer_to(path).len() + data::SPARE_OUTPUT_BYTES;
        Setup {
            args: self.args.iter().map(|arg| arg.0.clone()).collect(),
            files: self
                .files
                .iter()
                .map(|(name, text)| (name.clone(), bytes(text)))
                .chain(stored)
                .collect(),
            piped: data.or(self.stdin.as_ref().map(bytes)),
            piped_output: self.data.as_ref().map(max_output),
            collect: written().chain(others).cloned().collect(),
            hidden: self.is_secret(),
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
        let mut player = ScriptPlayer::new(self);
        let transcript = program.run(&self.setup(), &mut player)?;
        Ok(self.run_of(transcript, &player.paused_at))
    }

    pub fn recall_or_play(&self, cache: &RunCache, program: &dyn Program) -> Result<Run> {
        match self.recall(cache) {
            Some(run) => Ok(run),
            None => self.play(program),
        }
    }

    pub fn recall(&self, cache: &RunCache) -> Option<Run> {
        // A program that uses chance is tried anew each time.
        let recalled =
            (!self.takes()).then(|| cache.recall(&self.setup(), || ScriptPlayer::new(self)));
        let (player, transcript) = recalled??;
        Some(self.run_of(transcript, &player.paused_at))
    }

    fn run_of(&self, transcript: Transcript, paused_at: &[usize]) -> Run {
        let outputs = outputs(&transcript, paused_at);
        let taken = self.takes().then(|| Box::new(self.take_from(&outputs)));
        Run { replies: self.replies(outputs, &transcript.end), transcript, taken }
    }

    fn replies(&self, mut outputs: Vec<Output>, end: &End) -> Vec<Reply> {
        for (output, steps) in outputs.iter_mut().zip(self.steps_by_reply()) {
            output.is_examined = !steps.is_empty();
        }
        let args: Vec<_> = self.args.iter().map(|arg| arg.0.clone()).collect();
        let given = Given { args: &args, piped: self.stdin.as_ref().map(|text| text.0.as_str()) };
        Reply::all_of(&given, outputs, *end == End::Stopped)
    }
}

/// What the program printed between the lines of the case. A pause does not end an output.
fn outputs(transcript: &Transcript, paused_at: &[usize]) -> Vec<Output> {
    let (mut outputs, mut text) = (Vec::new(), String::new());
    for (index, turn) in transcript.turns.iter().enumerate() {
        text += &turn.text();
        if paused_at.contains(&index) && turn.typed.is_some() {
            text.push('\n');
            continue;
        }
        let (text, typed) = (std::mem::take(&mut text), turn.typed.clone());
        outputs.push(Output { text, typed, is_examined: false });
    }
    outputs
}

fn keys_of(step: &Step) -> dialogue::Reply {
    match &step.typed {
        Some(line) => dialogue::Reply::Line(line.0.clone()),
        None => dialogue::Reply::EndOfInput,
    }
}

/// Types a case's lines, and presses Enter at the program's pauses.
struct ScriptPlayer<'a> {
    case: &'a Case,
    script: VecDeque<dialogue::Reply>,
    pauses: PauseSkipper,
    /// The indexes of the turns that were pauses.
    paused_at: Vec<usize>,
}

impl ScriptPlayer<'_> {
    fn new(case: &Case) -> ScriptPlayer<'_> {
        ScriptPlayer {
            case,
            script: case.steps.iter().filter(|step| step.types()).map(keys_of).collect(),
            pauses: PauseSkipper::default(),
            paused_at: Vec::new(),
        }
    }
}

impl Player for ScriptPlayer<'_> {
    fn prompted(&mut self, so_far: &Transcript) -> dialogue::Reply {
        let enter = dialogue::Reply::Line(String::new());
        let may_pause =
            self.script.front().map_or(self.case.needs_the_end(), |next| *next != enter);
        let output = if may_pause { so_far.last().text() } else { String::new() };
        if self.pauses.should_skip(&output, !self.script.is_empty()) {
            self.paused_at.push(so_far.turns.len() - 1);
            return enter;
        }
        let mut next = self.script.pop_front();
        if self.case.takes() {
            let outputs = outputs(so_far, &self.paused_at);
            let steps = self.case.take_from(&outputs).case.steps;
            next = steps.iter().filter(|step| step.types()).nth(outputs.len() - 1).map(keys_of);
        }
        next.unwrap_or(dialogue::Reply::Stop)
    }
}
