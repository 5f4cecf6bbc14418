//! Finds the students who can be marked together, because they have the same answer or the same bug.

use std::collections::{BTreeMap, HashMap};

use viva_course::{Grades, grouping_key};
use viva_model::result::{Audience, Findings, Status};
use viva_report::bugs;

use super::Marking;

/// At least two rows, for one check.
pub struct Group {
    /// An index into [`Marking::checks`].
    pub check: usize,
    /// It completes "5 students ...".
    pub heading: String,
    pub is_bug: bool,
    pub rows: Vec<usize>,
}

impl Marking {
    /// The groups come from the results without marks, so that marking does not change them.
    pub(super) fn find_groups(&mut self, unmarked: &Grades, findings: &[Option<Findings>]) {
        let ids = self.records.entries.iter().map(|entry| entry.id.as_str());
        let findings: HashMap<_, _> =
            ids.zip(findings).filter_map(|(id, it)| Some((id, it.as_ref()?))).collect();
        let bugs =
            bugs::of_class(&self.records.assignment.rubric, unmarked, &findings, Audience::Staff);
        let mut bugs_of = HashMap::<&str, Vec<usize>>::new();
        for (index, bug) in bugs.iter().enumerate() {
            for &student in &bug.students {
                bugs_of.entry(&unmarked.students[student].id).or_default().push(index);
            }
        }
        // A student with a second bug deserves another mark, so all of their bugs must be the same.
        let mut found = BTreeMap::<(usize, &[usize], String), Vec<usize>>::new();
        for (at, row) in self.rows.iter().enumerate() {
            let Some(grade) = unmarked.of(&row.grade.id) else { continue };
            for (index, id) in self.checks.iter().enumerate() {
                let Some(check) = grade.result.as_ref().and_then(|it| it.check(id)) else {
                    continue;
                };
                let key = match (check.verdict.status, bugs_of.get(grade.id.as_str())) {
                    (Status::Review, _) => (index, &[][..], grouping_key(grade, check)),
                    (Status::Failed | Status::Blocked, Some(bugs)) => {
                        (index, &bugs[..], String::new())
                    }
                    _ => continue,
                };
                found.entry(key).or_default().push(at);
            }
        }
        for ((check, shared, _), rows) in found.into_iter().filter(|(_, rows)| rows.len() > 1) {
            let headings: Vec<_> =
                shared.iter().map(|&bug| bugs[bug].heading.for_count(rows.len())).collect();
            let heading = if shared.is_empty() {
                "have the same answer".to_owned()
            } else {
                headings.join("; and ")
            };
            rows.iter().for_each(|&row| self.rows[row].groups[check] = Some(self.groups.len()));
            self.groups.push(Group { check, heading, is_bug: !shared.is_empty(), rows });
        }
    }

    /// The rest of a student's group, each with whether they should get this student's mark. Once a
    /// group has been marked, those who were left out of it stay out.
    pub fn others_in_group(&self, check: usize, row: usize) -> Vec<(usize, bool)> {
        let Some(group) = self.rows[row].groups[check] else { return Vec::new() };
        let with_group =
            |row: usize| self.rows[row].mark(&self.checks[check]).map(|mark| mark.with_group);
        let others = || self.groups[group].rows.iter().copied().filter(|&other| other != row);
        let has_shared = self.rows[row]
            .grade
            .marks
            .iter()
            .any(|it| it.with_group && it.check == self.checks[check]);
        let wanted =
            (has_shared && others().any(|it| with_group(it) == Some(true))).then_some(true);
        others().map(|other| (other, with_group(other) == wanted)).collect()
    }
}
