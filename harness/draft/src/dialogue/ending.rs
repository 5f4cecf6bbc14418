//! Decides whether piped input ends with a line break.

use anyhow::Result;
use viva_model::dialogue::{Input, Program, Setup};

use super::layout::END_OF_INPUT;
use super::played::Played;
use crate::Example;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    LineBreak,
    /// The solution only copies the last line break, so its task also allows an input without one.
    Either,
    /// The examples have none, and the solution would take one for a part of its input.
    Nothing,
}

impl Ending {
    /// How a file was saved matters only if it changes the solution's answer.
    pub fn of(examples: &[Example], played: &[Played], program: &dyn Program) -> Result<Ending> {
        let mut outputs = Vec::new();
        for example in played {
            let Some((_, lines)) = example.lines.split_last().filter(|it| it.0 == END_OF_INPUT)
            else {
                continue;
            };
            let output = |ending: &str| {
                let setup =
                    Setup { piped: Some((lines.join("\n") + ending).into()), ..Setup::default() };
                let run = Input { setup, ..Input::default() }.replay(program);
                run.map(|it| it.transcript.last().text())
            };
            outputs.push((output("\n")?, output("")?));
        }
        let matters = outputs.iter().any(|(with, without)| with.trim_end() != without.trim_end());
        let is_copied =
            |(with, without): &(String, String)| with.strip_suffix('\n') == Some(without);
        let answers_without = outputs.iter().all(|it| !it.1.trim().is_empty());
        Ok(if matters && answers_without && examples.iter().all(|it| it.lacks_last_break) {
            Ending::Nothing
        } else if !outputs.is_empty() && outputs.iter().all(is_copied) {
            Ending::Either
        } else {
            Ending::LineBreak
        })
    }

    /// What follows the last line of an example.
    pub fn text(self) -> &'static str {
        if self == Ending::Nothing { "" } else { "\n" }
    }
}
