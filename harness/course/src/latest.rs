//! Chooses the entry to grade when a group or a student has handed in more than one.

use viva_model::result::{Points, SubmissionResult};

use super::Records;
use super::class_index::{ClassIndex, Team};
use super::clock::TimeRange;
use super::file::AttemptRule;
use super::work::{self, NO_TIME};

/// One of a team's entries.
pub struct TeamEntry<'a> {
    pub entry: usize,
    pub time: TimeRange,
    pub result: SubmissionResult,
    id: &'a str,
    /// Whether the entry is on time and the course grades the last attempt that is on time.
    preferred: bool,
}

/// Returns the team's latest entry, if it has any. If the hand-in times do not show which entry is
/// the latest, each check on which the entries differ is sent to review.
pub fn entry_to_grade<'a>(
    records: &'a Records,
    class_index: &ClassIndex,
    team: &Team,
    notices: &mut Vec<String>,
) -> Option<TeamEntry<'a>> {
    let mut others: Vec<TeamEntry> = team
        .entries
        .iter()
        .map(|&entry| TeamEntry::new(records, class_index, team, entry))
        .collect();
    others.sort_by_key(|one| (one.preferred, one.time.last));
    let mut latest = others.pop()?;
    if others.is_empty() {
        return Some(latest);
    }
    let all: Vec<String> =
        others.iter().chain([&latest]).map(|one| format!("`{}`", one.id)).collect();
    others.retain(|other| other.result.submission != latest.result.submission);
    let identical = others.is_empty();
    others.retain(|other| {
        other.preferred == latest.preferred && other.time.last >= latest.time.first
    });
    others.iter().for_each(|other| latest.review_differences_from(other));
    let decision = match (identical, others.is_empty()) {
        (true, _) => "The submissions are identical".to_owned(),
        (false, true) => format!("`{}` is graded, because it is the latest", latest.id),
        (false, false) => {
            "The hand-in times do not show which is the latest, so a person has to decide"
                .to_owned()
        }
    };
    let names = class_index.names(&team.members);
    notices.push(format!("{names} handed in more than once: {}. {decision}.", all.join(", ")));
    Some(latest)
}

impl<'a> TeamEntry<'a> {
    fn new(
        records: &'a Records,
        class_index: &ClassIndex,
        team: &Team,
        entry: usize,
    ) -> TeamEntry<'a> {
        let course = &records.course;
        let time = class_index.handed_in(entry, &records.entries[entry]);
        let deadline = class_index.deadline(&team.members, false);
        let on_time = deadline.is_some_and(|due| course.clock.days_late(&due, time.last) == 0);
        let preferred = on_time && course.attempt == AttemptRule::LastOnTime;
        TeamEntry {
            entry,
            time,
            result: records.result(entry),
            id: &records.entries[entry].id,
            preferred,
        }
    }

    fn review_differences_from(&mut self, other: &TeamEntry) {
        for check in &mut self.result.checks {
            let theirs = other.result.check(&check.verdict.id).and_then(|check| check.score);
            if let Some(ours) = check.score.filter(|ours| theirs != Some(*ours)) {
                let theirs = theirs.as_ref().map_or("is pending".to_owned(), Points::to_string);
                let question = format!(
                    "It is not known which entry is the latest: `{}` earns {ours} here, and `{}` {theirs}.",
                    self.id, other.id
                );
                work::send_to_review(check, NO_TIME, question);
            }
        }
    }
}
