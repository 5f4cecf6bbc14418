//! Types lines into the solution, and separates its answers from its prompts.

use anyhow::{Result, bail, ensure};
use viva_assignment::checker::teacher::ensure_no_fault;
use viva_model::dialogue::{self, End, Program, Setup, Transcript};
use viva_reading::reply::{Given, Output, Reply};

use super::layout::END_OF_INPUT;

/// A terminal reports the end of the input only once, but a pipe does so as often as it is read.
const MAX_ENDS_OF_INPUT: usize = 4;

/// One run of the solution.
#[derive(Clone, Debug, PartialEq)]
pub struct Played {
    /// The lines that it read.
    pub lines: Vec<String>,
    /// What it printed apart from prompts: at its start, and then after each of those lines.
    pub replies: Vec<String>,
    /// The prompt that ends each reply.
    pub prompts: Vec<String>,
    pub transcript: Transcript,
}

impl AsRef<Transcript> for Played {
    fn as_ref(&self) -> &Transcript {
        &self.transcript
    }
}

impl Played {
    pub fn typing(lines: &[String], program: &dyn Program) -> Result<Played> {
        let ends = lines.last().filter(|it| *it == END_OF_INPUT).into_iter().cycle();
        let mut script = lines.iter().chain(ends.take(MAX_ENDS_OF_INPUT - 1));
        let mut player = |_: &Transcript| match script.next().map(String::as_str) {
            Some(END_OF_INPUT) => dialogue::Reply::EndOfInput,
            Some(line) => dialogue::Reply::Line(line.to_owned()),
            None => dialogue::Reply::Stop,
        };
        Ok(Played::of(program.run(&Setup::default(), &mut player)?, lines.len()))
    }

    fn of(transcript: Transcript, max_lines: usize) -> Played {
        let output = |turn: &dialogue::Turn| Output {
            text: turn.text(),
            typed: turn.typed.clone(),
            is_examined: false,
        };
        let outputs = transcript.turns.iter().map(output).collect();
        let all = Reply::all_of(&Given::default(), outputs, transcript.end == End::Stopped);
        let mut replies: Vec<_> = all.iter().map(|it| it.without_prompt().to_owned()).collect();
        let after_the_end = replies.split_off(replies.len().min(max_lines + 1)).concat();
        replies.last_mut().expect("there is an opening").push_str(&after_the_end);
        let prompt =
            |reply: &Reply| reply.lines.last().filter(|it| it.is_prompt).map(|it| it.text.clone());
        Played {
            lines: transcript.typed().take(max_lines).map(str::to_owned).collect(),
            prompts: all.iter().map(|it| prompt(it).unwrap_or_default()).collect(),
            replies,
            transcript,
        }
    }

    /// Plays an example. If the solution then still waits, its input is ended.
    pub fn example(lines: &[String], program: &dyn Program) -> Result<Played> {
        let mut played = Played::typing(lines, program)?;
        ensure_no_fault("the solution", &played.transcript)?;
        if played.transcript.end == End::Stopped {
            let ended = Played::typing(&[lines, &[END_OF_INPUT.to_owned()]].concat(), program)?;
            match ended.transcript.end {
                End::Exited(_) => played = ended,
                _ if played.answer().trim().is_empty() => {
                    bail!("the solution has not answered yet, and waits for more lines")
                }
                _ => {}
            }
        }
        ensure!(
            Played::typing(&played.lines, program)?.replies == played.replies,
            "the solution answers differently each time, so viva cannot compare programs with it. \
             If it uses chance, start from `viva new DIR` and write the steps yourself"
        );
        Ok(played)
    }

    /// All that it printed in reply to its input.
    pub fn answer(&self) -> String {
        let replies = self.replies.iter().skip(usize::from(!self.lines.is_empty()));
        replies.map(String::as_str).collect()
    }

    /// What it printed just before the line with this index.
    pub fn question(&self, line: usize) -> String {
        let text = self.transcript.turns.get(line).map(dialogue::Turn::text).unwrap_or_default();
        text.lines().rfind(|it| !it.trim().is_empty()).unwrap_or_default().to_owned()
    }

    /// The screen, as the teacher would have seen it.
    pub fn screen(&self) -> String {
        let turn = |turn: &dialogue::Turn| match turn.typed.as_deref() {
            None | Some(END_OF_INPUT) => turn.text(),
            Some(line) => format!("{}{line}\n", turn.text()),
        };
        self.transcript.turns.iter().map(turn).collect()
    }
}
