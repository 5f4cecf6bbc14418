//! The commonest bugs in the latest attempts so far. They come from the checks that students see,
//! so they need no grading of the class.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use anyhow::Result;
use viva_assignment::Assignment;
use viva_course::Records;
use viva_course::class::Entry;
use viva_model::result::{Audience, Findings};
use viva_report::bugs;
use viva_store::Progress;

use crate::{Host, lock};

const MAX_BUGS: usize = 8;
/// The answer is kept for this long, unless the queue is empty.
const KEPT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct CommonBug {
    pub students: usize,
    /// It completes "5 students ...".
    pub heading: String,
    /// The commonest mistake that their repairs correct, and how many have it, if some but not all do.
    pub mistake: Option<(String, usize)>,
    /// A student who has it, and the number of their attempt.
    pub example: (String, i64),
}

/// The bugs of an assignment, as they were last counted.
pub struct Counted {
    at: Instant,
    /// It grows with each check and each search that ends.
    version: usize,
    bugs: Vec<CommonBug>,
}

impl Host {
    pub fn common_bugs(&self, assignment: &str) -> Result<Vec<CommonBug>> {
        let course = self.course();
        let offer = &course.offers[course.find(assignment)?];
        let mut attempts = self.store.attempts_at(assignment)?;
        attempts.retain(|it| matches!(it.progress, Progress::Unsearched | Progress::Done));
        if attempts.is_empty() || offer.checker(&self.machine).is_err() {
            return Ok(Vec::new());
        }
        let version =
            attempts.len() + attempts.iter().filter(|it| it.progress == Progress::Done).count();
        let mut known = lock(&self.bugs);
        let is_recent = |old: &&Counted| {
            old.at.elapsed() < KEPT && (old.version == version || !self.queue.is_empty())
        };
        if let Some(old) = known.get(assignment).filter(is_recent) {
            return Ok(old.bugs.clone());
        }
        let latest: BTreeMap<_, _> = attempts.iter().map(|it| (it.student.as_str(), it)).collect();
        let mut findings = Vec::new();
        for (&id, attempt) in &latest {
            let text = self.store.findings(assignment, id, &attempt.digest)?.unwrap_or_default();
            findings.extend(serde_json::from_str::<Findings>(&text).ok().map(|it| (id, it)));
        }
        // The findings have only the checks and cases of the kit.
        let kit = &offer.checker(&self.machine)?.assignment;
        let rubric = &kit.rubric;
        let records = Records {
            assignment: Assignment::clone(kit),
            course: Default::default(),
            entries: findings
                .iter()
                .map(|(id, _)| Entry {
                    id: (*id).to_owned(),
                    name: None,
                    parts: Vec::new(),
                    origin: None,
                })
                .collect(),
            results: findings
                .iter()
                .map(|(_, it)| Some(rubric.result(it, Audience::Student)))
                .collect(),
            marks: Vec::new(),
            notices: Vec::new(),
        };
        let (grades, by_id) = (
            records.grades()?,
            findings.iter().map(|(id, it)| (*id, it)).collect::<HashMap<_, _>>(),
        );
        let common = |bug: &bugs::Bug| {
            let example = &grades.students[bug.example.student].id;
            CommonBug {
                students: bug.students.len(),
                heading: bug.heading.for_count(bug.students.len()),
                mistake: bug
                    .mistakes
                    .first()
                    .filter(|(_, count)| (2..bug.students.len()).contains(count))
                    .cloned(),
                example: (example.clone(), latest[example.as_str()].number),
            }
        };
        let found: Vec<_> = bugs::of_class(rubric, &grades, &by_id, Audience::Student)
            .iter()
            .take(MAX_BUGS)
            .map(common)
            .collect();
        known.insert(
            assignment.to_owned(),
            Counted { at: Instant::now(), version, bugs: found.clone() },
        );
        Ok(found)
    }
}
