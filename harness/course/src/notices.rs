//! What staff are told of the class as a whole.

use viva_model::result::{Points, Status, Verdict};

use super::register::Register;
use super::work::NO_TIME;
use super::{Grade, Lateness, Records};
use crate::class::Entry;
use crate::class::download::System;

const UNTIMED: &str = "Work with no hand-in time counts as on time unless Canvas marked it LATE.";

/// Who an amendment touched, who was late, and who handed in nothing.
pub fn on_class(records: &Records, register: &Register, grades: &[Grade]) -> Vec<String> {
    let mut notices = on_attempts(records, register);
    let mut list = |what: &str, test: &dyn Fn(&Grade) -> bool| {
        let found = grades.iter().filter(|grade| test(grade));
        let names: Vec<_> = found.map(|grade| grade.student.label()).collect();
        if !names.is_empty() {
            notices.push(format!("{what} ({}): {}.", names.len(), names.join(", ")));
        }
    };
    list("Handed in nothing", &|grade| grade.result.is_none());
    for amendment in &records.course.amendments {
        let (check, day) = (&amendment.check, records.course.clock.show_day(amendment.announced));
        let waived =
            |grade: &Grade| verdict(grade, check).is_some_and(|v| v.status == Status::Waived);
        let cause = |grade: &Grade| verdict(grade, check)?.cause.clone();
        let rule = format!("`{check}`, announced on {day},");
        list(&format!("{rule} is waived"), &waived);
        list(&format!("{rule} waits for a time"), &|grade| {
            cause(grade).as_deref() == Some(NO_TIME)
        });
    }
    list("Late", &|grade| grade.lateness.cost() > Some(Points::ZERO));
    list("Perhaps late", &|grade| matches!(grade.lateness, Lateness::Unknown(_)));
    let untimed = |(index, entry): (usize, &Entry)| {
        let canvas = entry.origin.as_ref().filter(|origin| origin.system == System::Canvas);
        canvas.is_some_and(|origin| !origin.late)
            && register.listed_time(&[register.owner(index)]).is_none()
    };
    if records.course.late.is_some() && records.entries.iter().enumerate().any(untimed) {
        notices.push(UNTIMED.to_owned());
    }
    notices
}

/// Rescoring runs no program, so it cannot take up another attempt.
pub fn on_attempts(records: &Records, register: &Register) -> Vec<String> {
    let notice = |(entry, wanted): (usize, usize)| {
        let taken = records.entries[entry].origin.as_ref()?.taken;
        let name = register.names(&[register.owner(entry)]);
        (taken != wanted)
            .then(|| format!("Another attempt now counts for {name}: run `viva grade` again."))
    };
    register.attempts(&records.entries).into_iter().filter_map(notice).collect()
}

fn verdict<'a>(grade: &'a Grade, check: &str) -> Option<&'a Verdict> {
    Some(&grade.result.as_ref()?.check(check)?.verdict)
}
