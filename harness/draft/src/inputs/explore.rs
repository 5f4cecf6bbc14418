//! Corrects a description of the inputs by experiments with the solution.

use std::collections::HashSet;

use anyhow::Result;
use viva_model::call::Value;

use super::domain::{self, Domain, Range};
use super::narrow::{self, Evidence};
use super::{Condition, Inputs, Operand, Outcome, Row, Trial, Trouble, ranges};
use crate::clues::Clues;

/// The rows of one experiment.
const FEW_RUNS: usize = 16;
/// The rows that must give no trouble in the end. It is the default of `runs`.
const ALL_RUNS: usize = 100;
const MAX_ROUNDS: usize = 12;
/// At most this many of the solution's literals are tried as the options of a choice.
const MAX_OPTIONS: usize = 40;
/// Only this many numbers are compared with each other.
const MAX_COMPARED: usize = 8;

struct Explorer<'a> {
    inputs: Inputs,
    examples: &'a [Row],
    clues: &'a Clues,
    trial: Trial<'a>,
}

/// The inputs on which the solution has no trouble, with such rows. `None` if it has trouble
/// however the inputs are narrowed.
pub fn explore(
    inputs: Inputs,
    examples: &[Row],
    clues: &Clues,
    trial: Trial,
) -> Result<Option<(Inputs, Vec<Row>)>> {
    if inputs.variables.is_empty() {
        return Ok(None);
    }
    let mut explorer = Explorer { inputs, examples, clues, trial };
    for index in 0..explorer.inputs.variables.len() {
        explorer.find_options(index)?;
        explorer.find_ends(index)?;
    }
    explorer.free_the_order()?;
    explorer.find_intervals()?;
    explorer.narrow()
}

impl Explorer<'_> {
    /// What the solution does with the first example, if one of its values is replaced.
    fn try_value(&self, index: usize, value: Value) -> Result<Outcome> {
        let has_items =
            |row: &&Row| row.iter().all(|it| it.items().is_none_or(|it| !it.is_empty()));
        let example = self.examples.iter().find(has_items).unwrap_or(&self.examples[0]);
        let row = self.inputs.with_value(example, index, value);
        Ok((self.trial)(&[row])?.pop().unwrap_or_default())
    }

    /// Adds those of the solution's literals to a choice that it treats unlike an unknown word.
    fn find_options(&mut self, index: usize) -> Result<()> {
        let Domain::Choice(mut options) = self.inputs.variables[index].domain.clone() else {
            return Ok(());
        };
        let Some(Value::Text(known)) = options.first().cloned() else { return Ok(()) };
        let form = |it: &str| (it.chars().count() == 1, it.chars().all(char::is_alphabetic));
        let answer = |word: &str| -> Result<_> {
            let outcome = self.try_value(index, Value::Text(word.to_owned()))?;
            let words = outcome.answer.split_whitespace().filter(|it| *it != word);
            Ok((words.collect::<String>(), outcome.trouble))
        };
        let unknown = answer(if form(&known).0 { "~" } else { "zqzq" })?;
        let is_like = |it: &&String| {
            form(it) == form(&known) && !it.is_empty() && !it.contains(char::is_whitespace)
        };
        for literal in self.clues.literals.iter().filter(is_like).take(MAX_OPTIONS) {
            let option = Value::Text(literal.clone());
            if !options.contains(&option) {
                let found = answer(literal)?;
                options.extend((found.1.is_none() && found != unknown).then_some(option));
            }
        }
        self.inputs.variables[index].domain = Domain::Choice(options);
        Ok(())
    }

    /// Goes outwards from the examples, and ends the range of a number before the first trouble.
    fn find_ends(&mut self, index: usize) -> Result<()> {
        let Domain::Number(mut range) = self.inputs.variables[index].domain else { return Ok(()) };
        if self.inputs.conditions.iter().any(|it| it.involves(index)) {
            return Ok(());
        }
        let seen: Vec<_> = self.examples.iter().filter_map(|row| row[index].number()).collect();
        let (low, high) = ranges::ends(&seen);
        let is_alone = self.inputs.variables.len() == 1;
        let mut troubles = Vec::new();
        for (start, is_top) in [(low, false), (high, true)] {
            let end = if is_top { range.to } else { range.from };
            let Some((last, trouble)) =
                self.last_good(index, &range, start.clamp(range.from, range.to), end)?
            else {
                continue;
            };
            // With several inputs, a crash may be due to their combination, as in `a / (a - b)`.
            if is_alone || trouble != Trouble::Crash {
                *(if is_top { &mut range.to } else { &mut range.from }) = last;
                troubles.push(trouble);
            }
        }
        let is_count = self.inputs.is_count(index);
        let variable = &mut self.inputs.variables[index];
        variable.domain = Domain::Number(range);
        variable.reason = troubles.last().map(|it| it.reason());
        if troubles.contains(&Trouble::OtherDialogue) && range.to - range.from < 4.0 && !is_count {
            // The options of a menu have little in common, even if they ask alike.
            variable.domain = Domain::choice(self.examples.iter().map(|row| &row[index]));
            variable.reason = Some(narrow::ONLY_EXAMPLES);
        }
        Ok(())
    }

    /// If the trouble at `end` goes on from somewhere after `start`: the last number before that.
    fn last_good(
        &self,
        index: usize,
        range: &Range,
        start: f64,
        end: f64,
    ) -> Result<Option<(f64, Trouble)>> {
        let trouble_at =
            |number| Ok::<_, anyhow::Error>(self.try_value(index, range.value(number))?.trouble);
        let (mut good, mut distance) = (start, range.step());
        // Small steps come first, since a solution may be slow or overflow far from the examples.
        let (mut bad, mut trouble) = loop {
            if good == end {
                return Ok(None);
            }
            let next = if end > good { end.min(good + distance) } else { end.max(good - distance) };
            match trouble_at(next)? {
                // An answer such as "none" may be right for some numbers here and there.
                Some(Trouble::NoAnswer | Trouble::Refusal) if trouble_at(end)?.is_none() => {
                    return Ok(None);
                }
                Some(trouble) => break (next, trouble),
                None => {
                    (good, distance) =
                        (next, distance * if range.decimals == 0 { 2.0 } else { 4.0 })
                }
            }
        };
        while (bad - good).abs() > 1.5 * range.step() {
            let middle = range.value((good + bad) / 2.0).number().expect("it is a number");
            match trouble_at(middle)? {
                Some(found) => (bad, trouble) = (middle, found),
                None => good = middle,
            }
        }
        Ok(Some((good, trouble)))
    }

    /// Whether a change of the rows changes none of the solution's answers.
    fn ignores(
        &self,
        rows: &[Row],
        answers: &[Outcome],
        change: impl Fn(&mut Row),
    ) -> Result<bool> {
        let mut changed = rows.to_vec();
        changed.iter_mut().for_each(change);
        let tells_apart = answers.iter().any(|it| it.answer != answers[0].answer);
        Ok(tells_apart && changed != rows && (self.trial)(&changed)? == answers)
    }

    /// Where order makes no difference to the solution, the examples were in order by chance. And
    /// numbers that can swap places have the same range.
    fn free_the_order(&mut self) -> Result<()> {
        let rows = [self.examples.to_vec(), self.inputs.sample(FEW_RUNS)?].concat();
        let outcomes = (self.trial)(&rows)?;
        let good = rows.into_iter().zip(outcomes).filter(|(_, it)| it.trouble.is_none());
        let (rows, answers): (Vec<_>, Vec<_>) = good.unzip();
        for index in 0..self.inputs.variables.len() {
            let is_sorted =
                matches!(&self.inputs.variables[index].domain, Domain::List(it) if it.sorted);
            let shuffle = |row: &mut Row| {
                let mut items = row[index].items().unwrap_or_default().to_vec();
                let first = items.len().min(1);
                items[first..].reverse();
                items.rotate_left(first);
                row[index] = domain::with_items(&row[index], items);
            };
            if is_sorted && self.ignores(&rows, &answers, shuffle)? {
                let variable = &mut self.inputs.variables[index];
                if let Domain::List(list) = &mut variable.domain {
                    (list.sorted, variable.reason) = (false, None);
                }
            }
        }
        let mut swappable = Vec::new();
        for pair in self.inputs.numbers().windows(2).take(MAX_COMPARED) {
            let (a, b) = (pair[0], pair[1]);
            if self.ignores(&rows, &answers, |row| row.swap(a, b))? {
                self.inputs.conditions.retain(|it| (it.0, it.2) != (a, Operand::Variable(b)));
                swappable.push([a, b]);
            }
        }
        // Forwards and then backwards, so that a range reaches both ends of a chain.
        for pair in swappable.iter().chain(swappable.iter().rev()) {
            if let Ok([a, b]) = self.inputs.variables.get_disjoint_mut(*pair)
                && let (Domain::Number(a), Domain::Number(b)) = (&mut a.domain, &mut b.domain)
                && (a.decimals == 0) == (b.decimals == 0)
            {
                let decimals = a.decimals.max(b.decimals);
                *a = Range { from: a.from.min(b.from), to: a.to.max(b.to), decimals, except: None };
                *b = *a;
            }
        }
        Ok(())
    }

    /// Two numbers are the ends of an interval if they are in order in every example, and the
    /// solution always gives the same answer when they are not.
    fn find_intervals(&mut self) -> Result<()> {
        for pair in self.inputs.numbers().windows(2).take(MAX_COMPARED) {
            let in_order = Condition(pair[0], "<=", Operand::Variable(pair[1]));
            if !self.examples.iter().all(|row| in_order.holds(row)) {
                continue;
            }
            let rows = self.inputs.sample(2 * FEW_RUNS)?;
            let outcomes = (self.trial)(&rows)?;
            let answers = |holds: bool| -> Vec<_> {
                let runs =
                    rows.iter().zip(&outcomes).filter(|(row, _)| in_order.holds(row) == holds);
                runs.map(|(_, it)| &it.answer).collect()
            };
            let kinds = |holds| HashSet::<_>::from_iter(answers(holds)).len();
            if answers(false).len() >= 4 && kinds(false) == 1 && kinds(true) >= 4 {
                self.inputs.conditions.push(in_order);
            }
        }
        Ok(())
    }

    fn narrow(mut self) -> Result<Option<(Inputs, Vec<Row>)>> {
        for _ in 0..MAX_ROUNDS {
            let rows = self.inputs.sample(ALL_RUNS)?;
            let outcomes = (self.trial)(&rows)?;
            let evidence = Evidence::new(self.examples, &rows, &outcomes);
            let step = (!evidence.bad.is_empty()).then(|| narrow::step(&self.inputs, &evidence));
            if let Some(narrower) = step.flatten() {
                self.inputs = narrower;
                continue;
            }
            // Grading leaves out the inputs on which the solution crashes or has no answer.
            let troubles = || evidence.bad.iter().map(|it| it.1);
            let crashes = troubles().filter(|it| *it == Trouble::Crash).count();
            let is_usable =
                !troubles().any(|it| matches!(it, Trouble::OtherDialogue | Trouble::TooLarge));
            let is_usable = is_usable && 2 * crashes < rows.len() && self.inputs.vary();
            let is_common = 2 * evidence.bad.len() > rows.len();
            let is_kept =
                |it: &Outcome| it.trouble.is_none_or(|it| is_common && it != Trouble::Crash);
            let kept = rows.iter().zip(&outcomes).filter(|(_, it)| is_kept(it));
            return Ok(is_usable.then(|| (self.inputs, kept.map(|it| it.0.clone()).collect())));
        }
        Ok(None)
    }
}
