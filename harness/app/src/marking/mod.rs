//! A class that is open on the marking pages. It stays in memory and follows the markers' files, so
//! the time to save a mark does not depend on the size of the class.

mod anonymous;
mod changes;
mod groups;
mod queue;
mod saving;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
pub use changes::{Change, Refusal, Target};
pub use groups::Group;
pub use queue::{Filter, Progress, State};
use viva_assignment::Catalog;
use viva_course::marks::{self, BONUS, COMMENT, DAYS_LATE, DEDUCTION, ITEM, Mark};
use viva_course::{ClassWork, Grade, Records, SharedItems};
use viva_model::progress::Unobserved;
use viva_model::result::{Audience, BUILDS, Points};

use crate::folder::{MarksLock, OutputFolder, Position, Stamp, digest, original_path};
use crate::{Session, reading};

pub struct Marking {
    out: PathBuf,
    catalog: &'static Catalog,
    /// Its `results` are empty, because `class` has them.
    pub records: Records,
    class: ClassWork,
    /// The ids of everything that can be given points, in the order of the pages.
    pub checks: Vec<String>,
    /// One for each team.
    pub rows: Vec<Row>,
    pub groups: Vec<Group>,
    by_key: HashMap<String, usize>,
    /// The rows in the order of their names, and in the order of their keys.
    orders: [Vec<usize>; 2],
    known_marks: HashSet<String>,
    /// How often each comment was written, by the check that it was on.
    comments: HashMap<String, HashMap<String, usize>>,
    /// The check and the row that each marker last opened, and when.
    visits: HashMap<String, (usize, usize, Instant)>,
    position: Position,
    stamp: Stamp,
    /// When the latest mark was saved that `grades.csv` and the report do not have yet.
    pub unpublished_since: Option<Instant>,
}

/// One student's work, or one group's.
pub struct Row {
    /// Stands for the student in addresses, and in place of their name if names are hidden.
    pub key: String,
    pub label: String,
    pub sections: Vec<String>,
    pub grade: Grade,
    /// These two have one value for each of [`Marking::checks`].
    pub states: Vec<State>,
    pub groups: Vec<Option<usize>>,
}

impl Marking {
    /// It neither upgrades the folder nor waits for it. See [`crate::mark::prepare`].
    pub fn open(out: &Path, catalog: &'static Catalog) -> Result<Marking> {
        let session = Session::new(catalog, &Unobserved);
        let output = OutputFolder::unlocked(&session, out);
        let stamp = output.stamp()?;
        let (mut records, position) = reading::records(&output, out)?;
        let mut findings = Vec::new();
        for entry in 0..records.entries.len() {
            findings.push(reading::add_result(&output, &mut records, entry, Audience::Staff)?);
        }
        let marks = std::mem::take(&mut records.marks);
        let unmarked = records.grades()?;
        records.marks = marks;
        let class = records.class_work()?;
        records.results.clear();

        let mut marking = Marking {
            out: out.to_owned(),
            catalog,
            checks: markable(&records, &class),
            class,
            rows: Vec::new(),
            groups: Vec::new(),
            by_key: HashMap::new(),
            orders: Default::default(),
            known_marks: records.marks.iter().map(Mark::id).collect(),
            comments: HashMap::new(),
            visits: HashMap::new(),
            position,
            stamp,
            unpublished_since: None,
            records,
        };
        marking.rows = (0..marking.class.teams.len()).map(|team| marking.new_row(team)).collect();
        marking.by_key =
            marking.rows.iter().zip(0..).map(|(row, at)| (row.key.clone(), at)).collect();
        marking.orders = [0, 1].map(|by_key| {
            let mut order: Vec<_> = (0..marking.rows.len()).collect();
            order.sort_by_cached_key(|&at| {
                [&marking.rows[at].label, &marking.rows[at].key][by_key].to_lowercase()
            });
            order
        });
        marking.find_groups(&unmarked, &findings);
        for mark in &marking.records.marks {
            count_comment(&mut marking.comments, mark);
        }
        Ok(marking)
    }

    fn new_row(&self, team: usize) -> Row {
        let members = self.members(team);
        let ids = members.clone().map(|student| student.id.as_bytes());
        let mut row = Row {
            key: digest([self.records.assignment.name.as_bytes()].into_iter().chain(ids))[..10]
                .to_owned(),
            label: self.class.names(&self.class.teams[team]),
            sections: members.filter_map(|student| student.section.clone()).collect(),
            grade: self.grade(team),
            states: Vec::new(),
            groups: vec![None; self.checks.len()],
        };
        row.states = self.states(&row.grade);
        row
    }

    fn members(&self, team: usize) -> impl Iterator<Item = &viva_course::Student> + Clone {
        self.class.teams[team].members.iter().map(|&member| &self.class.roster.students[member])
    }

    fn grade(&self, team: usize) -> Grade {
        let grades =
            self.class.teams[team].members.iter().map(|&it| self.class.grade(&self.records, it));
        grades
            .min_by_key(|grade| (grade.team != team, grade.is_excused))
            .expect("a team has a member")
    }

    /// Takes in whatever others have changed. Call it at the start of each request.
    pub fn refresh(&mut self) -> Result<()> {
        let session = Session::new(self.catalog, &Unobserved);
        let out = self.out.clone();
        let output = OutputFolder::unlocked(&session, &out);
        // While the class is being graded again, the earlier results stay on the pages.
        let is_regraded = self.stamp.has_changed()
            && output.manifest_as_it_is().is_ok_and(|manifest| manifest.finished);
        if is_regraded || self.follow(&MarksLock::take(&out)?).is_none() {
            let new = Marking::open(&out, self.catalog)?;
            *self = Marking { unpublished_since: self.unpublished_since, ..new };
        }
        Ok(())
    }

    /// Applies the marks that were added to the files. `None` if the class must be read again.
    fn follow(&mut self, lock: &MarksLock) -> Option<()> {
        let mut teams = HashSet::new();
        for mark in lock.read_since(&mut self.position)? {
            if self.known_marks.insert(mark.id()) {
                let Some(affected) = self.class.add_mark(&self.records, &mark) else {
                    self.position = Position::unknown();
                    return None;
                };
                teams.extend(affected);
                count_comment(&mut self.comments, &mark);
                let is_item = mark.check == ITEM;
                self.records.marks.push(mark);
                if is_item {
                    self.class.items =
                        SharedItems::new(&self.records.assignment.rubric, &self.records.marks);
                    teams.extend(
                        (0..self.rows.len()).filter(|&it| !self.rows[it].grade.marks.is_empty()),
                    );
                }
            }
        }
        for team in teams {
            let grade = self.grade(team);
            self.rows[team].states = self.states(&grade);
            self.rows[team].grade = grade;
        }
        Some(())
    }

    pub fn out(&self) -> &Path {
        &self.out
    }

    pub fn items(&self) -> &SharedItems {
        &self.class.items
    }

    pub fn row_with_key(&self, key: &str) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    pub fn row_of_student(&self, id: &str) -> Option<usize> {
        let student = self.class.roster.students.iter().position(|it| it.id == id)?;
        self.class.teams_of(student).first().copied()
    }

    pub fn original(&self, name: &str) -> PathBuf {
        original_path(&self.out, name)
    }

    /// The comments that were written on a check, or on lines. The commonest is first.
    pub fn usual_comments(&self, check: &str) -> Vec<&str> {
        const MAX_OFFERED: usize = 100;
        let mut all: Vec<_> = self
            .comments
            .get(check)
            .into_iter()
            .flatten()
            .map(|(text, count)| (std::cmp::Reverse(count), text.as_str()))
            .collect();
        if all.len() > MAX_OFFERED {
            all.select_nth_unstable(MAX_OFFERED);
            all.truncate(MAX_OFFERED);
        }
        all.sort_unstable();
        all.into_iter().map(|(_, text)| text).collect()
    }
}

impl Row {
    /// The marks on a check that nothing has replaced, oldest first.
    pub fn active(&self, check: &str) -> Vec<&Mark> {
        marks::active_marks(&self.grade.marks.iter().collect::<Vec<_>>(), check)
    }

    /// The latest mark on a check of the work as it is now.
    pub fn mark(&self, check: &str) -> Option<&Mark> {
        self.active(check)
            .into_iter()
            .rfind(|it| !it.withdrawn && it.submission == self.submission())
    }

    /// It changes when the work or a mark on this check does. A change must name the version that
    /// its marker saw.
    pub fn version(&self, check: &str) -> String {
        let ids: Vec<_> = self.active(check).into_iter().map(Mark::id).collect();
        digest(ids.iter().map(String::as_bytes).chain([self.submission().as_bytes()]))
    }

    fn submission(&self) -> &str {
        self.grade.result.as_ref().map_or("", |result| &result.submission)
    }
}

/// A check without points is listed only if it waits for a person.
fn markable(records: &Records, class: &ClassWork) -> Vec<String> {
    let results = class.teams.iter().filter_map(|team| team.work.as_ref());
    let pending = results.flat_map(|(_, result)| &result.checks).filter(|it| it.score.is_none());
    let pending: HashSet<&str> = pending.map(|check| check.verdict.id.as_str()).collect();
    let rubric = &records.assignment.rubric;
    let builds = Some(BUILDS).filter(|id| pending.contains(id) && rubric.check(id).is_none());
    let listed =
        rubric.checks.iter().filter(|it| it.points > Points::ZERO || pending.contains(&*it.id));
    let others = [BONUS, DEDUCTION].into_iter().chain(records.course.late.map(|_| DAYS_LATE));
    builds
        .into_iter()
        .chain(listed.map(|it| it.id.as_str()))
        .chain(others)
        .map(str::to_owned)
        .collect()
}

fn count_comment(counts: &mut HashMap<String, HashMap<String, usize>>, mark: &Mark) {
    if !mark.comment.is_empty() && !mark.withdrawn && (mark.check == COMMENT || !mark.with_group) {
        *counts.entry(mark.check.clone()).or_default().entry(mark.comment.clone()).or_default() +=
            1;
    }
}
