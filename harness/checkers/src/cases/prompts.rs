//! Finds the reference's prompts where its input is piped in.
//!
//! With piped input, prompts and answers run together. So one case is played again with its input
//! typed, which shows where the reference waits.

use std::collections::BTreeSet;

use anyhow::Result;
use viva_reading::reply::Reply;

use super::case::{Case, Part, Scalar, Step};
use super::solution::Reference;
use super::validation::MAX_LINE_BYTES;

/// Only this many lines of the input are typed.
const MAX_LINES: usize = 20;

#[derive(Default)]
pub struct PipedPrompts {
    /// All that the reference prints before it first waits.
    opening: String,
    later: BTreeSet<String>,
}

impl PipedPrompts {
    pub fn learn<'a>(
        cases: impl Iterator<Item = &'a Case>,
        reference: &Reference,
    ) -> Result<PipedPrompts> {
        let is_text = |step: &Step| matches!(step.reference, Some(Part::Text | Part::Exact));
        let mut cases = cases.filter(|case| case.steps.iter().any(is_text));
        let Some((case, input)) = cases.find_map(|case| Some((case, &case.stdin.as_ref()?.0)))
        else {
            return Ok(PipedPrompts::default());
        };
        let lines = input.lines().take(MAX_LINES).take_while(|it| it.len() <= MAX_LINE_BYTES);
        let step = |line: &str| Step { typed: Some(Scalar(line.to_owned())), ..Step::default() };
        let typed = Case { stdin: None, steps: lines.map(step).collect(), ..case.clone() };
        let replies = reference.play(&typed)?.replies;
        let prompts = replies.iter().skip(1).flat_map(|it| &it.lines).filter(|it| it.is_prompt);
        let asks = |text: &String| text.trim_end().ends_with([':', '?', '>']);
        let opening = replies.first().filter(|reply| reply.waits);
        Ok(PipedPrompts {
            opening: opening.map(|reply| reply.text.clone()).unwrap_or_default(),
            later: prompts.map(|line| line.text.clone()).filter(asks).collect(),
        })
    }

    /// The text of a reply without its prompts.
    pub fn remove_from(&self, reply: &Reply) -> String {
        if !reply.is_piped {
            return reply.without_prompt().to_owned();
        }
        let text = reply.text.strip_prefix(&self.opening).unwrap_or(&reply.text);
        self.later.iter().fold(text.to_owned(), |text, prompt| text.replace(prompt, ""))
    }
}
