//! Groups students by the cause of a failed or pending check.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use viva_course::{Grade, Grades};
use viva_model::result::{CheckResult, MARKED};

use super::first_sentence;
use super::student::is_finding;

pub struct Group<'a> {
    /// Never empty.
    pub members: Vec<(&'a Grade, &'a CheckResult)>,
    /// A member with the message that most of the group got.
    pub example: (&'a Grade, &'a CheckResult),
}

/// The check's cause, or its status if it has no cause.
pub fn name(check: &CheckResult) -> &str {
    check.verdict.cause.as_deref().unwrap_or(check.verdict.status.name())
}

/// Returns the groups with failed checks first, and with larger groups first within each status.
pub fn groups(grades: &Grades) -> Vec<Group<'_>> {
    let mut by_cause = BTreeMap::<_, Vec<_>>::new();
    for grade in &grades.students {
        let checks = grade.result.iter().flat_map(|result| &result.checks);
        for check in checks.filter(|check| is_finding(&check.verdict)) {
            let cause = (check.verdict.status, &check.verdict.id, &check.verdict.cause);
            by_cause.entry(cause).or_default().push((grade, check));
        }
    }
    let mut groups: Vec<_> = by_cause.into_values().map(Group::of).collect();
    groups.sort_by_key(|group| (group.example.1.verdict.status, Reverse(group.members.len())));
    groups
}

impl<'a> Group<'a> {
    fn of(members: Vec<(&'a Grade, &'a CheckResult)>) -> Self {
        let mut message_counts = BTreeMap::<_, usize>::new();
        for (_, check) in &members {
            *message_counts.entry(&check.verdict.message).or_default() += 1;
        }
        let example =
            members.iter().min_by_key(|(_, check)| Reverse(message_counts[&check.verdict.message]));
        Group { example: *example.expect("a group has a member"), members }
    }

    /// Whether a person took the points off. The members then need not have the same mistake.
    pub fn is_marked(&self) -> bool {
        name(self.example.1) == MARKED
    }

    /// It is `partial` only if every member has part marks.
    pub fn status(&self) -> &'static str {
        let status = self.example.1.shown_status();
        let is_shared = self.members.iter().all(|(_, check)| check.shown_status() == status);
        if is_shared { status } else { self.example.1.verdict.status.name() }
    }

    /// A sentence that is true of every member.
    pub fn heading(&self) -> String {
        let sentence = |check: &'a CheckResult| first_sentence(&check.verdict.message).trim_end();
        let example = self.example.1;
        if self.is_marked() {
            "A person gave less than full marks. The reasons may differ.".to_owned()
        } else if self.members.iter().all(|(_, check)| sentence(check) == sentence(example)) {
            sentence(example).to_owned()
        } else if example.rule.is_empty() {
            "The details differ from student to student.".to_owned()
        } else {
            format!("The details differ. The rule is: {}", first_sentence(&example.rule))
        }
    }
}
