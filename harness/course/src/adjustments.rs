//! Applies the marks that belong to no check: bonus points, deductions and comments.

use viva_model::result::{CheckResult, Points, Status};

use super::marks::{self, BONUS, COMMENT, DEDUCTION, LinePlace, MarkState, REPAIR};
use super::work::{Remarks, TeamWork};

/// A marker's comment on one line, or on the work as a whole.
#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    /// It stays the same when the comment is edited.
    pub key: String,
    pub place: Option<LinePlace>,
    pub text: String,
    pub by: String,
}

impl TeamWork<'_> {
    /// What the bonus and the deductions add to the score. `None` if a person must settle one.
    pub fn adjustment(&self, remarks: &mut Remarks) -> Option<Points> {
        let mut total = Points::ZERO - self.cost_of_repair(remarks);
        for check in [BONUS, DEDUCTION] {
            let (state, name) = (self.mark_state(check, Points::ZERO), marks::title(check));
            if let Some((_, problem)) = state.problem() {
                remarks.flags.push(format!("`{name}`: {problem}"));
                remarks.notes.push(format!("Staff have not yet settled the {name}."));
                remarks.unsettled.push((check, problem));
            }
            let MarkState::Agreed(mark) = state else { continue };
            let points = mark.points_of(Points::ZERO, self.items);
            let items = self.items.given_in(mark).into_iter().map(|item| item.text);
            let reasons: Vec<_> = items.chain([mark.comment.clone()]).collect();
            let (verb, change) =
                if check == BONUS { ("adds", points) } else { ("costs", Points::ZERO - points) };
            if points > Points::ZERO {
                let note =
                    format!("A {name} by {} {verb} {points}. {}", mark.by, reasons.join(" "));
                remarks.notes.push(note.trim_end().to_owned());
            }
            total = total + change;
        }
        remarks.unsettled.is_empty().then_some(total)
    }

    /// The deduction lasts for as long as some mark has points from the repair.
    fn cost_of_repair(&self, remarks: &mut Remarks) -> Points {
        let gain = |check: &CheckResult| match self.mark_state(&check.verdict.id, check.worth()) {
            MarkState::Agreed(mark) => mark.scaled(mark.of_repair, check.worth()),
            _ => Points::ZERO,
        };
        let judged = self.result.checks.iter().filter(|it| it.verdict.status != Status::Waived);
        let Some(item) = self.items.of(REPAIR).first() else { return Points::ZERO };
        let cost = item.points.min(judged.map(gain).sum());
        if cost > Points::ZERO {
            remarks.notes.push(format!("The accepted repair costs {cost}. {}", item.text));
        }
        cost
    }

    /// The comments on this submission. Those on the whole work come first.
    pub fn comments(&self) -> Vec<Comment> {
        let active = marks::active_marks(&self.marks, COMMENT).into_iter();
        let current = active.filter(|it| !it.withdrawn && it.submission == self.result.submission);
        let mut comments: Vec<_> = current
            .map(|mark| Comment {
                key: mark.key.clone(),
                place: mark.place.clone(),
                text: mark.comment.clone(),
                by: mark.by.clone(),
            })
            .collect();
        comments.sort_by(|a, b| a.place.cmp(&b.place));
        comments
    }
}
