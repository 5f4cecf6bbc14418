//! Computes a class's grades from its results, its marks and the course file. It reads no file and
//! runs no program.

use anyhow::Result;
use jiff::{Timestamp, ZonedDateTime};
use viva_assignment::Assignment;
use viva_model::result::{self, Points, Status, SubmissionResult, Verdict};

use super::class_index::ClassIndex;
use super::clock::TimeRange;
use super::marks::{self, ITEM, Mark};
use super::roster::{Roster, StudentRef};
use super::work::{ScoredWork, TeamWork};
use super::{Course, Grade, Grades, SharedItems, latest, notices};
use crate::class::Entry;

const ON_PAPER: &str = "Handed in on paper, and not marked yet.";
const GROUP_WORK: &str = "This is your group's work, and counts for every member.";
const EXCUSED: &str = "You are excused from this assignment, so it does not count.";

/// Everything that the grades are computed from.
pub struct Records {
    pub assignment: Assignment,
    pub course: Course,
    pub entries: Vec<Entry>,
    /// One for each entry, scored by the assignment's rubric. `None` if it is not graded yet.
    pub results: Vec<Option<SubmissionResult>>,
    pub marks: Vec<Mark>,
    pub notices: Vec<String>,
}

/// What each team handed in, with the marks on it. One student's grade can be computed from it
/// without looking at the rest of the class.
pub struct ClassWork {
    pub roster: Roster,
    pub teams: Vec<HandedIn>,
    pub items: SharedItems,
    /// These three have one value for each student.
    teams_of: Vec<Vec<usize>>,
    marks: Vec<Vec<Mark>>,
    is_excused: Vec<bool>,
    /// The notices about attempts, and all others.
    notices: [Vec<String>; 2],
}

/// The work of one team.
pub struct HandedIn {
    pub members: Vec<usize>,
    /// The index of the entry that counts, and its result without marks. `None` without a file.
    pub work: Option<(usize, SubmissionResult)>,
    /// The deadline for files, after any extension.
    pub deadline: Option<ZonedDateTime>,
    paper_deadline: Option<ZonedDateTime>,
    time: TimeRange,
}

impl Records {
    /// Builds the index of the class, including students who have a mark but no file.
    pub fn class_index(&self) -> Result<ClassIndex<'_>> {
        Ok(self.class_index_and_marks()?.0)
    }

    fn class_index_and_marks(&self) -> Result<(ClassIndex<'_>, Vec<Vec<Mark>>)> {
        let mut class_index = ClassIndex::new(&self.course, &self.entries)?;
        let mut marks: Vec<Vec<Mark>> = Vec::new();
        for mark in self.marks.iter().filter(|mark| self.is_about_a_student(mark)) {
            let who = StudentRef::new(&mark.student, format!("a mark by {}", mark.by));
            let student = class_index.roster.find(&who)?.unwrap_or_else(|| class_index.add(&who));
            marks.resize(class_index.roster.students.len(), Vec::new());
            marks[student].push(mark.clone());
        }
        marks.resize(class_index.roster.students.len(), Vec::new());
        class_index.add_single_teams();
        Ok((class_index, marks))
    }

    /// Marks on checks that have since been removed from the rubric are ignored.
    fn is_about_a_student(&self, mark: &Mark) -> bool {
        match marks::is_on_a_check(&mark.check) {
            true => super::check_named(&mark.check, &self.assignment.rubric).is_ok(),
            false => mark.check != ITEM,
        }
    }

    pub fn class_work(&self) -> Result<ClassWork> {
        let (index, marks) = self.class_index_and_marks()?;
        let mut others = [&self.notices[..], &index.notices].concat();
        let mut teams = Vec::new();
        for team in &index.teams {
            let latest = latest::entry_to_grade(self, &index, team, &mut others);
            let time =
                latest.as_ref().map(|it| it.time).or_else(|| index.listed_time(&team.members));
            teams.push(HandedIn {
                members: team.members.clone(),
                work: latest.map(|it| (it.entry, it.result)),
                deadline: index.deadline(&team.members, false),
                paper_deadline: index.deadline(&team.members, true),
                time: time.unwrap_or(TimeRange::UNKNOWN),
            });
        }
        others.splice(0..0, notices::about_missing_times(self, &index));
        let students = 0..index.roster.students.len();
        Ok(ClassWork {
            teams,
            items: SharedItems::new(&self.assignment.rubric, &self.marks),
            teams_of: students.clone().map(|it| index.teams_of(it).to_vec()).collect(),
            marks,
            is_excused: students.map(|it| index.excused.contains(&it)).collect(),
            notices: [notices::about_attempts(self, &index), others],
            roster: index.roster,
        })
    }

    pub fn grades(&self) -> Result<Grades> {
        Ok(self.class_work()?.grades(self))
    }

    pub(super) fn result(&self, entry: usize) -> SubmissionResult {
        let ungraded =
            |id: &str| Verdict::new(id, Status::Error, "Not graded yet: run `viva grade` again.");
        self.results[entry].clone().unwrap_or_else(|| self.placeholder_result(ungraded))
    }

    /// Makes a result for work that viva has not graded, such as work on paper.
    pub(super) fn placeholder_result(&self, verdict: impl Fn(&str) -> Verdict) -> SubmissionResult {
        let rubric = &self.assignment.rubric;
        let rules = rubric.checks.iter().filter(|rule| rule.points > Points::ZERO);
        let mut result = SubmissionResult {
            format: result::FORMAT,
            assignment: self.assignment.name.clone(),
            checks: rules
                .map(|rule| rubric.score(verdict(&rule.id), result::Audience::Student))
                .collect(),
            ..SubmissionResult::default()
        };
        result.add_up();
        result
    }
}

impl ClassWork {
    /// `records` are those that this was made from. Their results and marks are not read again.
    pub fn grades(&self, records: &Records) -> Grades {
        let grade = |student| self.grade(records, student);
        let mut students: Vec<Grade> = (0..self.roster.students.len()).map(grade).collect();
        let mut flags = Vec::new();
        for (index, team) in self.teams.iter().enumerate() {
            let mut grades = team.members.iter().map(|&member| &students[member]);
            let Some(grade) = grades.find(|it| it.team == index) else { continue };
            flags.extend(grade.flags.iter().map(|flag| format!("{}, {flag}", self.names(team))));
        }
        students.sort_by(|a, b| a.student.id.cmp(&b.student.id));
        let [attempts, others] = self.notices.clone();
        let notices = [attempts, notices::about_class(records, &students), others, flags].concat();
        Grades { students, notices }
    }

    /// The grade of the student who has this index in the roster.
    pub fn grade(&self, records: &Records, student: usize) -> Grade {
        let teams = &self.teams_of[student];
        let mut worked =
            teams.iter().filter_map(|&it| Some((it, self.score(records, it, student)?)));
        let person = self.roster.students[student].clone();
        let mut grade = Grade {
            id: person.id.clone(),
            name: person.name.clone(),
            student: person,
            team: teams[0],
            due: self.due(teams[0]),
            marks: self.marks_of(teams[0]).into_iter().cloned().collect(),
            ..Grade::default()
        };
        if let Some((team, scored)) = worked.next() {
            let HandedIn { members, work, .. } = &self.teams[team];
            (grade.team, grade.due) = (team, self.due(team));
            grade.marks = self.marks_of(team).into_iter().cloned().collect();
            grade.entry = work.as_ref().map(|(entry, _)| records.entries[*entry].id.clone());
            (grade.result, grade.score) = (Some(scored.result), scored.score);
            (grade.lateness, grade.free_days) = (scored.lateness, scored.free_days);
            (grade.notes, grade.flags) = (scored.remarks.notes, scored.remarks.flags);
            (grade.comments, grade.unsettled) = (scored.comments, scored.remarks.unsettled);
            if members.len() > 1 {
                grade.notes.insert(0, GROUP_WORK.to_owned());
            }
            if worked.any(|(_, other)| other.score != grade.score) {
                grade.score = None;
                grade.notes.push("You are listed in two groups whose grades differ.".to_owned());
            }
        }
        if self.is_excused[student] {
            (grade.is_excused, grade.score, grade.notes) = (true, None, vec![EXCUSED.to_owned()]);
            (grade.lateness, grade.free_days) = Default::default();
        }
        grade
    }

    /// Takes note of a new mark, and returns the teams that it affects. `None` if the student is
    /// not known here, and the class must be read again.
    pub fn add_mark(&mut self, records: &Records, mark: &Mark) -> Option<&[usize]> {
        if !records.is_about_a_student(mark) {
            return Some(&[]);
        }
        let student = self.roster.find(&StudentRef::new(&mark.student, "")).ok()??;
        self.marks[student].push(mark.clone());
        Some(&self.teams_of[student])
    }

    pub fn teams_of(&self, student: usize) -> &[usize] {
        &self.teams_of[student]
    }

    pub fn names(&self, team: &HandedIn) -> String {
        let labels = team.members.iter().map(|&it| self.roster.students[it].label());
        labels.collect::<Vec<_>>().join(", ")
    }

    fn marks_of(&self, team: usize) -> Vec<&Mark> {
        self.teams[team].members.iter().flat_map(|&member| &self.marks[member]).collect()
    }

    fn deadline(&self, team: usize) -> &Option<ZonedDateTime> {
        let team = &self.teams[team];
        if team.work.is_some() { &team.deadline } else { &team.paper_deadline }
    }

    fn due(&self, team: usize) -> Option<Timestamp> {
        self.deadline(team).as_ref().map(ZonedDateTime::timestamp)
    }

    /// Scores a team's work for one member. Returns `None` if the team handed in nothing.
    fn score(&self, records: &Records, team: usize, student: usize) -> Option<ScoredWork> {
        let marks = self.marks_of(team);
        let is_marked = |mark: &&Mark| {
            marks::is_on_a_check(&mark.check)
                && marks::active_marks(&marks, &mark.check).iter().any(|it| !it.withdrawn)
        };
        let result = match &self.teams[team].work {
            Some((_, result)) => result.clone(),
            None if !marks.iter().any(is_marked) => return None,
            None => records.placeholder_result(|id| Verdict::review(id, ON_PAPER)),
        };
        let work = TeamWork {
            course: &records.course,
            result,
            handed_in: self.teams[team].time,
            deadline: self.deadline(team).clone(),
            free_days: records.course.free_days_of(&self.roster.students[student].id),
            marks,
            items: &self.items,
        };
        Some(work.score())
    }
}
