//! Groups the students of a class by the bugs in their programs.
//!
//! One bug gets different repairs in different programs, and one repair mends different bugs. So
//! the runs that a program fails count for most, and its repair decides what they leave open.

mod failure;
mod grouping;
mod heading;
mod run_set;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use failure::{ClassFailures, Failure};
use grouping::Group;
pub use heading::Heading;
use viva_assignment::Rubric;
use viva_course::Grades;
use viva_model::result::{Audience, Findings, LineEdit};

/// The students who have one bug. Each is given by their index in [`Grades::students`].
#[derive(Debug)]
pub struct Bug {
    /// In ascending order, and never empty.
    pub students: Vec<usize>,
    pub heading: Heading,
    /// The mistakes that the repairs correct, each with its number of students. The commonest is
    /// first.
    pub mistakes: Vec<(String, usize)>,
    pub example: Example,
}

#[derive(Debug)]
pub struct Example {
    pub student: usize,
    /// The id of the failed check that shows the bug.
    pub check: String,
    /// Empty if no repair was found.
    pub edits: Vec<LineEdit>,
}

/// The commonest bug comes first. `findings` are by the id of their entry. Hidden runs count only
/// if the `audience` is staff.
pub fn of_class(
    rubric: &Rubric,
    grades: &Grades,
    findings: &HashMap<&str, &Findings>,
    audience: Audience,
) -> Vec<Bug> {
    let class = ClassFailures::of(rubric, grades, findings, audience);
    let mut bugs: Vec<_> = grouping::groups(&class).iter().map(|it| Bug::of(it, &class)).collect();
    bugs.sort_by_key(|bug| (Reverse(bug.students.len()), bug.students[0]));
    bugs
}

impl Bug {
    fn of(group: &Group, class: &ClassFailures) -> Bug {
        let mut students: Vec<_> = group.all().map(|failure| failure.student).collect();
        students.sort_unstable();
        let mut counts = BTreeMap::<&str, usize>::new();
        for mistake in group.members.iter().flat_map(|failure| &failure.mistakes) {
            *counts.entry(mistake).or_default() += 1;
        }
        // The other mistakes of these students belong to their other bugs.
        for mistake in group.with_other_bugs.iter().flat_map(|failure| &failure.mistakes) {
            counts.entry(mistake).and_modify(|count| *count += 1);
        }
        let typical = |failure: &&&Failure| {
            let rarest = failure.mistakes.iter().map(|mistake| counts[mistake]).min();
            let edits = failure.repair.map_or(usize::MAX, |repair| repair.edits.len());
            (failure.runs != group.first().runs, Reverse(rarest), edits)
        };
        let example = group.members.iter().min_by_key(typical).expect("a group has a member");
        let mut mistakes: Vec<_> = counts.iter().map(|(it, &n)| (it.to_string(), n)).collect();
        mistakes.sort_by_key(|&(_, count)| Reverse(count));
        Bug {
            students,
            heading: Heading::of(group, class),
            mistakes,
            example: Example {
                student: example.student,
                check: example.cause.0.to_owned(),
                edits: example.repair.map(|repair| repair.edits.clone()).unwrap_or_default(),
            },
        }
    }
}
