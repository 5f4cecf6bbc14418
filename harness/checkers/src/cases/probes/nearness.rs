//! Estimates quickly how near one run came to its row. It gives no verdict.

use viva_assignment::checker::probes::ProbeGrade;
use viva_model::dialogue::End;
use viva_model::result::Verdict;
use viva_model::sampling::spread;
use viva_reading::answers::layout;
use viva_reading::numbers::{self, Commas, Notation, Number};

use crate::cases::case::{Case, Step};
use crate::cases::script::Run;

/// Only this much of an output is compared.
const MAX_BYTES: usize = 4000;
/// Of a long list, only this many numbers are looked for.
const MAX_NUMBERS: usize = 16;

pub struct Nearness {
    /// How much of what the row expects is there, from 0 to 1. `None` after a crash or a limit.
    share: Option<f64>,
    is_surely_wrong: bool,
}

impl Nearness {
    pub fn if_wrong(&self) -> ProbeGrade {
        self.share.map_or(ProbeGrade::BROKEN, ProbeGrade::partly_right)
    }

    pub fn at_best(&self) -> ProbeGrade {
        if self.is_surely_wrong { self.if_wrong() } else { ProbeGrade::PASSED }
    }
}

pub fn of_run(row: &Case, run: &Run) -> Nearness {
    if matches!(run.transcript.end, End::Crashed(_) | End::Limit(_)) {
        return Nearness { share: None, is_surely_wrong: true };
    }
    let row = run.taken.as_ref().map_or(row, |it| &it.case);
    let (mut shares, mut is_surely_wrong) = (Vec::new(), false);
    for (at, steps) in row.steps_by_reply().iter().enumerate() {
        let printed = run.replies.get(at).map_or("", |reply| &reply.text);
        let wanted: Vec<_> = steps
            .iter()
            .filter_map(|it| Some((Number::parse(&it.number.as_ref()?.0)?, it.within)))
            .collect();
        if !wanted.is_empty() {
            let share = share_of_numbers(&wanted, printed);
            is_surely_wrong |= share < 1.0;
            shares.push(share);
        }
        if let Some(exact) = exact_text(steps) {
            let wanted = layout::lines(&exact);
            is_surely_wrong |= !wanted.iter().all(|line| printed.contains(answer_in(line)));
            shares.push(likeness(&layout::lines(printed).join("\n"), &wanted.join("\n")));
        }
    }
    Nearness {
        share: Some(shares.iter().sum::<f64>() / shares.len().max(1) as f64),
        is_surely_wrong,
    }
}

/// A program may word the label before an answer in its own way.
fn answer_in(line: &str) -> &str {
    line.rsplit([':', '=']).next().unwrap_or(line).trim()
}

fn exact_text(steps: &[&Step]) -> Option<String> {
    let lines: Vec<_> = steps.iter().filter_map(|step| step.exact_text()).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn share_of_numbers(wanted: &[(Number, Option<f64>)], printed: &str) -> f64 {
    let mut found = numbers::find(printed, Notation::USUAL);
    if printed.contains(',') {
        for commas in [Commas::AlwaysMarkDecimals, Commas::SeparateNumbers] {
            found.extend(numbers::find(printed, Notation::with(commas)));
        }
    }
    let (mut count, mut there) = (0, 0);
    for (number, within) in spread(wanted, MAX_NUMBERS) {
        let within = within.map(|within| 3.0 * within);
        let at = found.iter().position(|it| it.number.is(number, within));
        count += 1;
        there += usize::from(at.map(|at| found.swap_remove(at)).is_some());
    }
    there as f64 / f64::from(count)
}

/// The share of the longer text that both have at their start and at their end.
fn likeness(a: &str, b: &str) -> f64 {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let end =
        a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start + end) as f64 / a.len().max(b.len()).max(1) as f64
}

/// A call that returns a wrong value has got further than one that raises an exception.
pub fn of_failed_call(verdict: &Verdict) -> ProbeGrade {
    match verdict.cause.as_deref() {
        Some("wrong-result" | "no-answer") => ProbeGrade::WRONG,
        Some("wrong-arguments" | "wrong-output") => ProbeGrade::partly_right(0.5),
        _ => ProbeGrade::BROKEN,
    }
}

/// What was printed and what was expected, for each reply of which the row expects a text.
pub fn texts(row: &Case, run: &Run) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (steps, reply) in row.steps_by_reply().iter().zip(&run.replies) {
        let words = steps.iter().filter(|it| it.number.is_none()).find_map(|it| it.text.clone());
        let Some(wanted) = exact_text(steps).or(words.map(|it| it.0)) else { continue };
        if reply.text.len().max(wanted.len()) <= MAX_BYTES {
            all.push((layout::lines(&reply.text).join("\n"), wanted));
        }
    }
    all
}
