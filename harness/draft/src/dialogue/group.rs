//! Sorts the examples into groups that have one layout, and finds the inputs of each group.

use std::collections::HashMap;
use std::mem::discriminant;
use std::sync::Mutex;

use anyhow::Result;
use viva_model::call::Value;
use viva_model::dialogue::{End, run_cases};
use viva_reading::numbers::Notation;
use viva_reading::words::Words;

use super::layout::{self, Layout, Step};
use super::names::add_names;
use super::played::Played;
use crate::Solution;
use crate::inputs::norms::Norms;
use crate::inputs::propose::{self, NO_FORM};
use crate::inputs::{Domain, Inputs, Length, Outcome, Row, Trouble, Variable, explore};

/// Only this many groups get random inputs.
const MAX_RANDOM_GROUPS: usize = 4;

pub struct Group<'a> {
    pub examples: Vec<&'a Played>,
    pub steps: Vec<Step>,
    /// `None` if only the examples are tried.
    pub inputs: Option<Inputs>,
    /// The runs of the examples, and then those of random inputs.
    pub runs: Vec<Run>,
}

pub struct Run {
    pub played: Played,
    /// For each step, the index of the reply that follows it.
    pub step_ends: Vec<usize>,
}

/// A layout that is being tried on the solution.
struct Reading<'a> {
    examples: Vec<&'a Played>,
    layout: Layout,
    inputs: Inputs,
    norms: &'a Norms,
    solution: &'a Solution<'a>,
    /// The runs so far, by their lines.
    played: Mutex<HashMap<Vec<String>, Played>>,
}

pub fn groups<'a>(
    examples: &'a [Played],
    norms: &'a Norms,
    solution: &'a Solution<'a>,
) -> Result<Vec<Group<'a>>> {
    let find = |examples: Vec<&'a Played>| Reading::find(examples, norms, solution);
    let mut readings = Vec::from_iter(find(examples.iter().collect())?);
    let ungrouped = if readings.is_empty() { examples } else { &[] };
    'examples: for example in ungrouped {
        for reading in &mut readings {
            if let Some(larger) = find([&reading.examples[..], &[example]].concat())? {
                *reading = larger;
                continue 'examples;
            }
        }
        readings.extend(find(vec![example])?);
    }
    readings.sort_by_key(|it| std::cmp::Reverse(it.examples.len()));
    let mut groups = Vec::new();
    for reading in readings.into_iter().take(MAX_RANDOM_GROUPS) {
        groups.extend(reading.explore()?);
    }
    for example in examples {
        if !groups.iter().any(|it| it.examples.contains(&example)) {
            let run =
                Run { played: example.clone(), step_ends: (1..=example.lines.len()).collect() };
            let steps = example.lines.iter().map(|line| Step::fixed(line)).collect();
            groups.push(Group { examples: vec![example], steps, inputs: None, runs: vec![run] });
        }
    }
    Ok(groups)
}

impl<'a> Reading<'a> {
    /// The first layout of these examples that the solution agrees with.
    fn find(
        examples: Vec<&'a Played>,
        norms: &'a Norms,
        solution: &'a Solution<'a>,
    ) -> Result<Option<Self>> {
        let lines: Vec<_> = examples.iter().map(|it| &it.lines[..]).collect();
        let questions: Vec<_> = (0..=lines[0].len()).map(|it| examples[0].question(it)).collect();
        for mut layout in layout::layouts(&lines) {
            add_names(&mut layout, &questions);
            let inputs = propose::inputs(&layout.columns, &layout.rows, &solution.clues);
            let reading = Reading {
                examples: examples.clone(),
                layout,
                inputs,
                norms,
                solution,
                played: Mutex::default(),
            };
            if reading.is_plausible()? {
                return Ok(Some(reading));
            }
        }
        Ok(None)
    }

    /// Whether the examples ask alike, and the solution reads each list at other lengths too.
    fn is_plausible(&self) -> Result<bool> {
        let questions = |(example, row): (&&Played, &Row)| prompts(example, &self.step_ends(row));
        let questions: Vec<_> =
            self.examples.iter().zip(&self.layout.rows).map(questions).collect();
        let is_formless_line = |it: &Variable| {
            let has_spaces = |it: &Value| matches!(it, Value::Text(text) if text.contains(' '));
            it.reason == Some(NO_FORM)
                && matches!(&it.domain, Domain::Choice(all) if all.iter().any(has_spaces))
        };
        if questions.iter().any(|it| *it != questions[0])
            || self.inputs.variables.iter().any(is_formless_line)
        {
            return Ok(false);
        }
        let rows: Vec<_> =
            (0..self.inputs.variables.len()).flat_map(|it| self.resized(it)).collect();
        if self.takes_a_count_for_an_item()? {
            return Ok(false);
        }
        let outcomes = self.trial(&rows)?;
        Ok(!outcomes
            .iter()
            .any(|it| matches!(it.trouble, Some(Trouble::Crash | Trouble::OtherDialogue))))
    }

    /// Whether the count at the start of a line can swap places with its items, as the 2 can in
    /// `2 6 8` if the solution takes the median of a whole line.
    fn takes_a_count_for_an_item(&self) -> Result<bool> {
        let (variables, row) = (&self.inputs.variables, &self.layout.rows[0]);
        let is_counted = |at: &usize| {
            variables[*at].domain.is_counted_by(at - 1)
                && variables[*at].group == variables[at - 1].group
        };
        let Some(list) = (1..variables.len()).find(is_counted) else { return Ok(false) };
        let items = row[list].items().unwrap_or_default();
        let swapped = |at: usize| {
            let (mut row, mut items) = (row.clone(), items.to_vec());
            std::mem::swap(&mut row[list - 1], &mut items[at]);
            row[list] = Value::List(items);
            row
        };
        let rows: Vec<_> = (0..items.len()).map(swapped).filter(|it| it != row).collect();
        let same = Outcome { answer: self.examples[0].answer(), trouble: None };
        let has_one_count = self.layout.rows.iter().all(|it| it[list - 1] == row[list - 1]);
        Ok(has_one_count && !rows.is_empty() && self.trial(&rows)?.iter().all(|it| *it == same))
    }

    /// An example in which a count, a list or a line of words is one longer, and one shorter.
    fn resized(&self, index: usize) -> Vec<Row> {
        let items = |row: &Row| match (&self.inputs.variables[index].domain, &row[index]) {
            (_, Value::Int(count)) if self.inputs.is_count(index) => {
                vec![Value::Nothing; *count as usize]
            }
            (Domain::List(list), Value::List(items)) if matches!(list.length, Length::Between(range) if range.from < range.to) => {
                items.clone()
            }
            (Domain::Text(_), Value::Text(text)) if text.trim().contains(' ') => {
                text.split_whitespace().map(|it| Value::Text(it.to_owned())).collect()
            }
            _ => Vec::new(),
        };
        let row = self
            .layout
            .rows
            .iter()
            .max_by_key(|row| items(row).len())
            .expect("there is an example");
        let (items, domain) = (items(row), &self.inputs.variables[index].domain);
        let resized = |length: usize| {
            let items = items.iter().cycle().take(length);
            let value = match domain {
                Domain::Number(_) => Value::Int(length as i64),
                Domain::Text(_) => {
                    Value::Text(items.map(|it| domain.typed(it)).collect::<Vec<_>>().join(" "))
                }
                _ => Value::List(items.cloned().collect()),
            };
            self.inputs.with_value(row, index, value)
        };
        match items.len() {
            0 => Vec::new(),
            1 => vec![resized(2)],
            // The example may be as long as the task allows.
            2 => vec![resized(1), resized(3)],
            length => vec![resized(length - 1)],
        }
    }

    fn lines(&self, row: &Row) -> Vec<String> {
        self.layout.steps.iter().flat_map(|step| step.lines(&self.inputs, row)).collect()
    }

    fn step_ends(&self, row: &Row) -> Vec<usize> {
        let lengths = self.layout.steps.iter().map(|step| step.lines(&self.inputs, row).len());
        lengths.scan(0, |end, length| Some(*end + length).inspect(|it| *end = *it)).collect()
    }

    /// There are fewer runs than rows if the first few all reach a limit.
    fn play(&self, rows: &[Row]) -> Result<Vec<Played>> {
        let program = self.solution.hurried;
        let (played, lines) =
            (&self.played, Vec::from_iter(rows.iter().map(|row| self.lines(row))));
        run_cases(program, &lines, |lines| {
            let known = played.lock().expect("no run panicked").get(lines).cloned();
            let run = known.map_or_else(|| Played::typing(lines, program), Ok)?;
            played.lock().expect("no run panicked").insert(lines.clone(), run.clone());
            Ok(run)
        })
    }

    fn trial(&self, rows: &[Row]) -> Result<Vec<Outcome>> {
        let outcome = |(row, played): (&Row, &Played)| Outcome {
            answer: played.answer(),
            trouble: self.trouble(row, played),
        };
        Ok(rows.iter().zip(&self.play(rows)?).map(outcome).collect())
    }

    fn trouble(&self, row: &Row, played: &Played) -> Option<Trouble> {
        let (end, example) = (&played.transcript.end, self.examples[0]);
        let asks_alike = || {
            prompts(played, &self.step_ends(row))
                == prompts(example, &self.step_ends(&self.layout.rows[0]))
        };
        let ends_alike =
            self.examples.iter().any(|it| discriminant(&it.transcript.end) == discriminant(end));
        let always_succeeds = self.examples.iter().all(|it| it.transcript.end == End::Exited(0));
        match end {
            End::Crashed(_) => Some(Trouble::Crash),
            End::Limit(_) => Some(Trouble::TooLarge),
            _ if played.lines != self.lines(row) || !ends_alike || !asks_alike() => {
                Some(Trouble::OtherDialogue)
            }
            End::Exited(1..) if always_succeeds => Some(Trouble::Refusal),
            _ => self.norms.trouble(&played.answer()),
        }
    }

    fn explore(mut self) -> Result<Option<Group<'a>>> {
        let trial = |rows: &[Row]| self.trial(rows);
        let explored =
            explore::explore(self.inputs.clone(), &self.layout.rows, &self.solution.clues, &trial)?;
        let Some((inputs, rows)) = explored else { return Ok(None) };
        self.inputs = inputs;
        let played = self.examples.iter().copied().cloned().chain(self.play(&rows)?);
        let runs = played.zip(self.layout.rows.iter().chain(&rows));
        let runs =
            runs.map(|(played, row)| Run { played, step_ends: self.step_ends(row) }).collect();
        Ok(Some(Group {
            examples: self.examples,
            steps: self.layout.steps,
            inputs: Some(self.inputs),
            runs,
        }))
    }
}

/// The words of the prompt after each step but the last, apart from numbers and typed words.
fn prompts(played: &Played, step_ends: &[usize]) -> Vec<Vec<String>> {
    let typed = Words::of(&played.lines.join(" "));
    let words = |end: &usize| {
        let prompt =
            Words::template(played.prompts.get(*end).map_or("", String::as_str), Notation::USUAL);
        // A random word of a few letters could be one of the prompt's own.
        let is_own = |word: &&str| {
            word.len() > 3 && word.chars().all(char::is_alphabetic) && !typed.has(word)
        };
        prompt
            .as_str()
            .split(' ')
            .filter(is_own)
            .map(|it| it.trim_end_matches('s').to_owned())
            .collect()
    };
    step_ends.split_last().map_or(&[][..], |it| it.1).iter().map(words).collect()
}
