//! Finds a step that is too lenient: a version gives another answer on one of the cases, and passes.
//!
//! Other wording is no fault. So a stricter step is tried only where an answer differs, and it is
//! proposed only if the version then fails by the usual rules, which leave prompts and labels free.

use anyhow::Result;
use viva_assignment::checker::holes::Remedy;
use viva_model::dialogue::Program;
use viva_reading::answers::text;
use viva_reading::numbers::{self, Notation, Number};
use viva_reading::reply::Reply;
use viva_reading::words::{self, Words};

use super::behaviour::Behaviour;
use super::{Finder, MAX_ATTEMPTS, Row, variation, writing};
use crate::cases::Case;
use crate::cases::case::{Part, Step};

/// How many rows are compared to find the reference's wording.
const WORDING_ROWS: usize = 16;

/// A change to the steps of a case.
struct Change {
    /// The index of the step that is replaced, or else followed by the new one.
    step: usize,
    replaces: bool,
    new: Step,
}

impl Finder<'_> {
    pub(super) fn stricter_step(
        &self,
        differing: &[(&Row, Behaviour)],
        version: &dyn Program,
    ) -> Result<Option<Remedy>> {
        let mut differing: Vec<_> = differing.iter().collect();
        differing.sort_by_cached_key(|(row, _)| variation::size(&row.written.input_texts()));
        let mut tried = Vec::new();
        for (row, behaviour) in differing {
            let (check, wording) = (&self.cases.checks[row.check], self.wording(row.check));
            for change in changes(&check.cases[row.written.origin.case], row, behaviour, &wording) {
                let toml = writing::step(&change.new);
                let key = (row.check, row.written.origin.case, change.step, toml.clone());
                if tried.contains(&key) || tried.len() == MAX_ATTEMPTS {
                    continue;
                }
                tried.push(key);
                let mut cases = check.cases.clone();
                let after = change.step + 1;
                let start = if change.replaces { change.step } else { after };
                cases[row.written.origin.case].steps.splice(start..after, [change.new]);
                if self.is_caught_by_cases(row.check, cases, version)? {
                    let place = format!(
                        "step {after} of case {} of the check `{}`",
                        row.written.origin.case + 1,
                        check.id
                    );
                    return Ok(Some(Remedy {
                        instruction: match change.replaces {
                            true => format!("If that is wrong, change {place} to:"),
                            false => format!("If that is wrong, add this after {place}:"),
                        },
                        toml,
                        difference: behaviour.difference(&row.reference, &row.written),
                        is_unusual: false,
                    }));
                }
            }
        }
        Ok(None)
    }

    /// The lines that the reference prints whatever its input is, as far as the check's rows show.
    fn wording(&self, check: usize) -> Vec<&str> {
        let rows = self.rows_of(check).take(WORDING_ROWS);
        let printed: Vec<_> = rows.map(|row| row.reference.lines()).collect();
        let is_in_all =
            |line: &&str| printed.len() > 1 && printed.iter().all(|it| it.contains(line));
        printed[0].iter().copied().filter(is_in_all).collect()
    }
}

/// The changes to `case` that might tell the version's answers on this row from the reference's.
fn changes(case: &Case, row: &Row, version: &Behaviour, wording: &[&str]) -> Vec<Change> {
    // Generated commands and lists stand for any number of steps, so no one step is to blame.
    if case.steps.len() != row.written.steps.len() {
        return Vec::new();
    }
    let prepared = row.prepared.steps_by_reply();
    let (mut all, mut at, mut start) = (Vec::new(), 0, 0);
    for steps in case.steps.chunk_by(|_, next| !next.types()) {
        at += usize::from(steps[0].types());
        if let (Some(right), Some(own)) = (row.reference.reply(at), version.reply(at)) {
            let mut add =
                |step, replaces, new| all.push(Change { step: start + step, replaces, new });
            let asking = |part| Step { reference: Some(part), ..Step::default() };
            let numbers_differ = differ_in_numbers(right, own, wording);
            let layout_differs = prepared[at].iter().any(|step| differ_in_layout(step, right, own));
            for (index, step) in steps.iter().enumerate() {
                if numbers_differ && step.within.is_some() {
                    add(index, true, Step { within: None, ..step.clone() });
                }
                if numbers_differ && step.reference == Some(Part::Number) {
                    add(index, true, Step { reference: Some(Part::Numbers), ..step.clone() });
                }
                if let Some(exact) = step.as_exact().filter(|_| layout_differs || numbers_differ) {
                    add(index, true, exact);
                }
            }
            if numbers_differ {
                add(steps.len() - 1, false, asking(Part::Numbers));
            } else if differ_in_words(right, own) {
                add(steps.len() - 1, false, asking(Part::Text));
            }
        }
        start += steps.len();
    }
    all
}

impl Step {
    /// The same step with its letter case, punctuation and layout, if it expects an answer in words.
    fn as_exact(&self) -> Option<Step> {
        let rest = Step { text: None, synonyms: None, rivals: Vec::new(), ..self.clone() };
        match (&self.text, &self.number, self.reference) {
            (_, None, Some(Part::Text)) => Some(Step { reference: Some(Part::Exact), ..rest }),
            (Some(text), None, None) => Some(Step { exact: Some(text.clone()), ..rest }),
            _ => None,
        }
    }
}

/// Rounding to another number of decimals makes no difference. Nor does leaving out a line that is
/// wording, that comes before any input, or that only repeats the input.
fn differ_in_numbers(right: &Reply, own: &Reply, wording: &[&str]) -> bool {
    fn numbers<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Number> {
        lines.flat_map(|line| numbers::find(line, Notation::USUAL)).map(|it| it.number).collect()
    }
    let typed = numbers(right.typed.iter().map(String::as_str));
    let is_echo = |line: &str| numbers([line].into_iter()).iter().all(|it| typed.contains(it));
    let is_greeting = right.typed.is_empty() && right.waits;
    let is_shorter = own.new_lines().count() < right.new_lines().count();
    let matters =
        |line: &&str| !is_shorter || !(is_greeting || wording.contains(line) || is_echo(line));
    let agree = |(a, b): (&Number, &Number)| a.is(b, a.rounding()) || a.is(b, b.rounding());
    let (right, own) =
        (numbers(right.new_lines().filter(matters)), numbers(own.new_lines().filter(matters)));
    right.len() != own.len() || !right.iter().zip(&own).all(agree)
}

/// Whether the lines that have the step's answer differ only in what `text` ignores.
fn differ_in_layout(step: &Step, right: &Reply, own: &Reply) -> bool {
    let lines = |reply| Some(text::lines_with(reply, &step.wanted_text()?)?.text);
    match (lines(right), lines(own)) {
        (Some(right), Some(own)) => right != own && Words::of(&right) == Words::of(&own),
        _ => false,
    }
}

/// Whether a line has other words. A line that is only left out may be a title or a greeting.
fn differ_in_words(right: &Reply, own: &Reply) -> bool {
    let all = |reply: &Reply| -> Vec<_> { reply.new_lines().map(words::letters).collect() };
    let (right, own) = (all(right), all(own));
    right.len() == own.len() && right != own
}
