//! Which entry counts, when a group or a student has more than one.

use viva_model::result::{Points, SubmissionResult};

use super::Records;
use super::clock::Window;
use super::file::Take;
use super::register::{Register, Team};
use super::work::{self, NO_TIME};

/// One of a team's entries.
pub struct Handed<'a> {
    pub entry: usize,
    pub time: Window,
    pub result: SubmissionResult,
    id: &'a str,
    /// It is on time, in a course that takes the last attempt on time.
    preferred: bool,
}

/// The team's latest entry, if it has any. Where no time says which that is, a person decides
/// each check on which they differ.
pub fn counting<'a>(
    records: &'a Records,
    register: &Register,
    team: &Team,
    notices: &mut Vec<String>,
) -> Option<Handed<'a>> {
    let mut others: Vec<Handed> =
        team.entries.iter().map(|&entry| Handed::new(records, register, team, entry)).collect();
    others.sort_by_key(|one| (one.preferred, one.time.last));
    let mut latest = others.pop()?;
    if others.is_empty() {
        return Some(latest);
    }
    let all: Vec<String> =
        others.iter().chain([&latest]).map(|one| format!("`{}`", one.id)).collect();
    others.retain(|other| other.result.submission != latest.result.submission);
    let alike = others.is_empty();
    others.retain(|other| {
        other.preferred == latest.preferred && other.time.last >= latest.time.first
    });
    others.iter().for_each(|rival| latest.question_where_unlike(rival));
    let ruling = match (alike, others.is_empty()) {
        (true, _) => "They are the same".to_owned(),
        (false, true) => format!("`{}` counts, as the latest", latest.id),
        (false, false) => "No time says which is the latest, so a person decides".to_owned(),
    };
    let names = register.names(&team.members);
    notices.push(format!("{names} handed in more than once: {}. {ruling}.", all.join(", ")));
    Some(latest)
}

impl<'a> Handed<'a> {
    fn new(records: &'a Records, register: &Register, team: &Team, entry: usize) -> Handed<'a> {
        let course = &records.course;
        let time = register.handed_in(entry, &records.entries[entry]);
        let deadline = register.deadline(&team.members, false);
        let on_time = deadline.is_some_and(|due| course.clock.days_late(&due, time.last) == 0);
        let preferred = on_time && course.attempt == Take::LastOnTime;
        Handed {
            entry,
            time,
            result: records.result(entry),
            id: &records.entries[entry].id,
            preferred,
        }
    }

    fn question_where_unlike(&mut self, rival: &Handed) {
        for check in &mut self.result.checks {
            let theirs = rival.result.check(&check.verdict.id).and_then(|check| check.score);
            if let Some(ours) = check.score.filter(|ours| theirs != Some(*ours)) {
                let theirs = theirs.as_ref().map_or("is pending".to_owned(), Points::to_string);
                let question = format!(
                    "No time says which is the latest: `{}` earns {ours} here, and `{}` {theirs}.",
                    self.id, rival.id
                );
                work::ask(check, NO_TIME, question);
            }
        }
    }
}
