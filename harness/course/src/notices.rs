//! Notices for staff about the class as a whole.

use viva_model::result::{Points, Status, Verdict};

use super::class_index::ClassIndex;
use super::work::NO_TIME;
use super::{Grade, Lateness, Records};
use crate::class::Entry;
use crate::class::download::System;

const NO_TIME_NOTICE: &str =
    "Work with no hand-in time counts as on time unless Canvas marked it LATE.";

/// Lists who an amendment affected, who was late, and who handed in nothing.
pub fn about_class(records: &Records, grades: &[Grade]) -> Vec<String> {
    let mut notices = Vec::new();
    let mut list = |what: &str, test: &dyn Fn(&Grade) -> bool| {
        let found = grades.iter().filter(|grade| test(grade));
        let names: Vec<_> = found.map(|grade| grade.student.label()).collect();
        if !names.is_empty() {
            notices.push(format!("{what} ({}): {}.", names.len(), names.join(", ")));
        }
    };
    list("Handed in nothing", &|grade| grade.result.is_none() && !grade.is_excused);
    list("Excused", &|grade| grade.is_excused);
    for amendment in &records.course.amendments {
        let (check, day) = (&amendment.check, records.course.clock.show_day(amendment.announced));
        let waived =
            |grade: &Grade| verdict(grade, check).is_some_and(|v| v.status == Status::Waived);
        let cause = |grade: &Grade| verdict(grade, check)?.cause.clone();
        let rule = format!("`{check}`, announced on {day},");
        list(&format!("{rule} is waived"), &waived);
        list(&format!("{rule} needs the hand-in time"), &|grade| {
            cause(grade).as_deref() == Some(NO_TIME)
        });
    }
    list("Late", &|grade| grade.lateness.cost() > Some(Points::ZERO));
    list("Perhaps late", &|grade| matches!(grade.lateness, Lateness::Unknown(_)));
    notices
}

pub fn about_missing_times(records: &Records, class_index: &ClassIndex) -> Option<String> {
    let untimed = |(index, entry): (usize, &Entry)| {
        let canvas = entry.origin.as_ref().filter(|origin| origin.system == System::Canvas);
        canvas.is_some_and(|origin| !origin.late)
            && class_index.listed_time(&[class_index.owner(index)]).is_none()
    };
    let applies = records.course.late.is_some() && records.entries.iter().enumerate().any(untimed);
    applies.then(|| NO_TIME_NOTICE.to_owned())
}

/// Lists the students for whom the course file now selects a different attempt. Rescoring runs no
/// program, so these students have to be graded again.
pub fn about_attempts(records: &Records, class_index: &ClassIndex) -> Vec<String> {
    let notice = |(entry, wanted): (usize, usize)| {
        let taken = records.entries[entry].origin.as_ref()?.taken;
        let name = class_index.names(&[class_index.owner(entry)]);
        (taken != wanted)
            .then(|| format!("Another attempt now counts for {name}: run `viva grade` again."))
    };
    class_index.attempts(&records.entries).into_iter().filter_map(notice).collect()
}

fn verdict<'a>(grade: &'a Grade, check: &str) -> Option<&'a Verdict> {
    Some(&grade.result.as_ref()?.check(check)?.verdict)
}
