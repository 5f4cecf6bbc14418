//! Fills in what a case expects from the teacher's reference solution.

use std::collections::BTreeMap;

use anyhow::{Context, Error, Result, anyhow};
use viva_assignment::checker::teacher::ensure_no_fault;
use viva_reading::answers::{Rule, layout, number, text};
use viva_reading::numbers::{self, Notation};
use viva_reading::reply::{self, Reply};
use viva_reading::words::Words;

use super::calls;
use super::case::{Case, Part, Scalar, Step};
use super::expected::is_only_signs;
use super::prompts::PipedPrompts;
use super::script::Run;
use super::solution::Reference;

/// A step that asks the reference, in one run.
#[derive(Clone)]
struct Request {
    case: usize,
    step: usize,
    /// If the step has a `text`, only the lines with that text.
    reply: Reply,
    /// The steps ask for both the numbers and the words of this reply.
    asks_for_both: bool,
}

/// The rows on which the reference failed, by index, each with what went wrong.
pub type Failures = BTreeMap<usize, Error>;

/// Gives the rows of one check plain values, so that they no longer need the reference.
pub fn fill_in(rows: &mut [Case], reference: &Reference, rule: &Rule) -> Result<Failures> {
    if rows.iter().any(|row| row.is_calls() && row.needs_reference()) {
        return calls::fill_in(rows, &*reference.program()?);
    }
    let open: Vec<_> = rows.iter().enumerate().filter(|(_, row)| row.needs_reference()).collect();
    let runs = reference.play_all(&open.iter().map(|(_, row)| *row).collect::<Vec<_>>())?;
    let (mut failures, mut good) = (Failures::new(), Vec::new());
    for (&(index, row), run) in open.iter().zip(runs) {
        match ensure_no_fault("the reference", &run.transcript) {
            Ok(()) => good.push((index, row, run)),
            Err(error) => drop(failures.insert(index, error)),
        }
    }
    reply::compare_numbers(good.iter_mut().flat_map(|(_, _, run)| &mut run.replies));
    let mut columns: BTreeMap<_, Vec<Request>> = BTreeMap::new();
    for (index, row, run) in &good {
        match row.requests(*index, run) {
            Ok(requests) => requests.into_iter().enumerate().for_each(|(nth, (part, request))| {
                columns.entry((nth, part)).or_default().push(request);
            }),
            Err(error) => drop(failures.insert(*index, error)),
        }
    }
    let prompts = PipedPrompts::learn(good.iter().map(|(_, row, _)| *row), reference)?;
    let mut answers = BTreeMap::new();
    for ((_, part), column) in columns {
        for (request, steps) in column.iter().zip(expectations(part, &column, &prompts, rule)) {
            if steps.is_empty() && !request.asks_for_both {
                let after = request.reply.typed.last().map_or("nothing", String::as_str);
                let error = anyhow!("given `{after}`, the reference prints nothing to expect");
                failures.entry(request.case).or_insert(error);
            }
            answers.insert((request.case, request.step), steps);
        }
    }
    // From the last step to the first, so that the earlier indexes stay right.
    for ((row, step), answers) in answers.into_iter().rev() {
        let steps = rows[row].steps[step].answered_by(answers);
        rows[row].steps.splice(step..=step, steps);
    }
    Ok(failures)
}

impl Case {
    pub fn needs_reference(&self) -> bool {
        self.all_steps().any(|step| step.reference.is_some()) || self.calls_reference()
    }

    /// An error reaches the student too, so it may not quote a hidden case.
    pub fn without_hidden_input(&self, error: Error) -> Error {
        match self.is_secret() {
            true => anyhow!("the reference fails a hidden case: run `viva verify`"),
            false => error,
        }
    }

    fn requests(&self, case: usize, run: &Run) -> Result<Vec<(Part, Request)>> {
        let (mut requests, mut at, steps_by_reply) = (Vec::new(), 0, self.steps_by_reply());
        for (index, step) in self.steps.iter().enumerate() {
            at += usize::from(step.types());
            let Some(part) = step.reference else { continue };
            let whole = run.replies.get(at).context("the reference ends before the case does")?;
            let reply = match step.wanted_text() {
                None => whole.clone(),
                Some(label) => text::lines_with(whole, &label)
                    .with_context(|| format!("the reference does not say `{}`", label.text))?,
            };
            let is_number = |it: &&Step| matches!(it.reference, Some(Part::Number | Part::Numbers));
            let is_text = |it: &&Step| it.reference == Some(Part::Text);
            let steps = &steps_by_reply[at];
            let asks_for_both = steps.iter().any(is_number) && steps.iter().any(is_text);
            requests.push((part, Request { case, step: index, reply, asks_for_both }));
        }
        Ok(requests)
    }
}

impl Step {
    /// The steps that take the place of this one.
    fn answered_by(&self, answers: Vec<Step>) -> Vec<Step> {
        let mut rest =
            Step { reference: None, within: None, text: None, synonyms: None, ..self.clone() };
        let rivals = std::mem::take(&mut rest.rivals);
        let complete = |answer: Step| {
            let is_number = answer.number.is_some();
            let text = if is_number { self.text.clone() } else { answer.text.clone() };
            Step {
                synonyms: self.synonyms.clone().filter(|_| text.is_some()),
                rivals: if text.is_some() { rivals.clone() } else { Vec::new() },
                within: self.within.or(answer.within).filter(|_| is_number),
                text,
                ..answer
            }
        };
        let rest = (rest.types() || rest.expects()).then_some(rest);
        rest.into_iter().chain(answers.into_iter().map(complete)).collect()
    }
}

/// For each request, the steps that expect the reference's answer.
fn expectations(
    part: Part,
    column: &[Request],
    prompts: &PipedPrompts,
    rule: &Rule,
) -> Vec<Vec<Step>> {
    let replies: Vec<_> = column.iter().map(|request| &request.reply).collect();
    let numbers = match part {
        Part::Number => number::last_number_of_each(&replies),
        Part::Numbers => number::numbers_of_each(&replies, rule),
        Part::Text | Part::Exact => return texts(part, column, prompts, rule),
    };
    let step = |number::Stated { number, label }| Step {
        within: number.rounding(),
        number: Some(Scalar(number.text)),
        label: Some(label).filter(|label| !label.is_empty()),
        ..Step::default()
    };
    numbers.into_iter().map(|stated| stated.into_iter().map(step).collect()).collect()
}

fn texts(part: Part, column: &[Request], prompts: &PipedPrompts, rule: &Rule) -> Vec<Vec<Step>> {
    let answer = |request: &Request| {
        let mut text = layout::lines(&prompts.remove_from(&request.reply)).join("\n");
        // With its numbers, the answer would include all the wording between them and the word.
        if part == Part::Text && request.asks_for_both {
            let numbers = numbers::find(&text, Notation::USUAL);
            numbers.into_iter().rev().for_each(|it| text.replace_range(it.span, " "));
        }
        text
    };
    // If the reference gives either a number or a message, the words around its numbers are wording.
    let is_numeric = |it: &Request| {
        it.asks_for_both && !numbers::find(it.reply.without_prompt(), Notation::USUAL).is_empty()
    };
    if part == Part::Text && column.iter().any(is_numeric) && !column.iter().all(is_numeric) {
        let messages: Vec<_> = column.iter().filter(|it| !is_numeric(it)).cloned().collect();
        let mut steps = texts(part, &messages, prompts, rule).into_iter();
        let own = |it| if is_numeric(it) { Vec::new() } else { steps.next().unwrap_or_default() };
        return column.iter().map(own).collect();
    }
    let replies: &Vec<_> = &column.iter().map(|request| &request.reply).collect();
    let mut texts: Vec<_> = column.iter().map(answer).collect();
    if texts.iter().all(String::is_empty) {
        return vec![Vec::new(); texts.len()];
    }
    if part == Part::Text {
        texts = without_wording(&texts, replies, rule).unwrap_or(texts);
    }
    let step = |text: String| match part == Part::Exact || is_only_signs(&text) {
        true => Step { exact: Some(Scalar(text)), ..Step::default() },
        false => Step { text: Some(Scalar(text)), ..Step::default() },
    };
    texts.into_iter().map(|text| vec![step(text)]).collect()
}

/// What the reference says in every run is its own wording, unless the rule demands it.
fn without_wording(texts: &[String], replies: &[&Reply], rule: &Rule) -> Option<Vec<String>> {
    if texts.iter().any(|text| is_only_signs(text)) || rule.fixes_format() {
        return None;
    }
    let runs = texts.iter().zip(replies).map(|(text, reply)| (text.as_str(), &reply.typed[..]));
    let parts = text::varying_parts(&runs.collect::<Vec<_>>())?;
    let (whole, part) = (Words::of(&texts[0]), Words::of(&parts[0]));
    let mut removed = whole.as_str().split(' ').filter(|word| !part.has(word));
    let is_demanded = |word: &str| word.contains(char::is_alphabetic) && rule.fixes(word);
    (!removed.any(is_demanded)).then_some(parts)
}
