//! Computes a class's grades from its results, its marks and the course file. It reads no file and
//! runs no program.

use anyhow::Result;
use viva_assignment::Assignment;
use viva_model::result::{self, Points, Status, SubmissionResult, Verdict};

use super::class_index::{ClassIndex, Team};
use super::clock::TimeRange;
use super::marks::{DAYS_LATE, Mark};
use super::roster::StudentRef;
use super::work::{Remarks, ScoredWork, TeamWork};
use super::{Course, Grade, Grades, latest, notices};
use crate::class::Entry;

const ON_PAPER: &str = "Handed in on paper, and not marked yet.";
const GROUP_WORK: &str = "This is your group's work, and counts for every member.";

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

/// The entry that was graded for a team, with its score.
struct TeamResult {
    entry: Option<usize>,
    scored: ScoredWork,
    marks: Vec<Mark>,
}

impl Records {
    /// Builds the index of the class, including students who have a mark but no file.
    pub fn class_index(&self) -> Result<ClassIndex<'_>> {
        Ok(self.class_index_and_marks()?.0)
    }

    fn class_index_and_marks(&self) -> Result<(ClassIndex<'_>, Vec<Vec<&Mark>>)> {
        let mut class_index = ClassIndex::new(&self.course, &self.entries)?;
        let mut marks: Vec<Vec<&Mark>> = Vec::new();
        // Ignore marks on checks that have since been removed from the rubric.
        let is_known_check = |mark: &&Mark| {
            mark.check == DAYS_LATE
                || super::check_named(&mark.check, &self.assignment.rubric).is_ok()
        };
        for mark in self.marks.iter().filter(is_known_check) {
            let who = StudentRef::new(&mark.student, format!("a mark by {}", mark.by));
            let student = class_index.roster.find(&who)?.unwrap_or_else(|| class_index.add(&who));
            marks.resize(class_index.roster.students.len(), Vec::new());
            marks[student].push(mark);
        }
        marks.resize(class_index.roster.students.len(), Vec::new());
        class_index.add_single_teams();
        Ok((class_index, marks))
    }

    pub fn grades(&self) -> Result<Grades> {
        let (class_index, marks) = self.class_index_and_marks()?;
        let mut notices = [&self.notices[..], &class_index.notices].concat();
        let mut team_results = Vec::new();
        for team in &class_index.teams {
            let marks = team.members.iter().flat_map(|&member| marks[member].clone()).collect();
            team_results.push(self.team_result(&class_index, team, marks, &mut notices));
        }
        let grade = |student| self.grade(&class_index, student, &team_results);
        let mut students: Vec<Grade> = (0..class_index.roster.students.len()).map(grade).collect();
        students.sort_by(|a, b| a.student.id.cmp(&b.student.id));
        notices.splice(0..0, notices::about_class(self, &class_index, &students));
        Ok(Grades { students, notices })
    }

    /// Scores one team's work. Returns `None` if the team handed in nothing.
    fn team_result(
        &self,
        class_index: &ClassIndex,
        team: &Team,
        marks: Vec<&Mark>,
        notices: &mut Vec<String>,
    ) -> Option<TeamResult> {
        let deadline = class_index.deadline(&team.members, team.entries.is_empty());
        let (entry, result, handed_in) =
            match latest::entry_to_grade(self, class_index, team, notices) {
                Some(handed) => (Some(handed.entry), handed.result, handed.time),
                None if marks.iter().all(|mark| mark.check == DAYS_LATE) => return None,
                None => {
                    let result = self.placeholder_result(|id| Verdict::review(id, ON_PAPER));
                    (
                        None,
                        result,
                        class_index.listed_time(&team.members).unwrap_or(TimeRange::UNKNOWN),
                    )
                }
            };
        let kept = marks.iter().map(|&mark| mark.clone()).collect();
        let mut scored =
            TeamWork { course: &self.course, result, handed_in, deadline, marks }.score();
        let Remarks { notes, flags } = &mut scored.remarks;
        notices.extend(
            flags.iter().map(|flag| format!("{}, {flag}", class_index.names(&team.members))),
        );
        if team.members.len() > 1 {
            notes.insert(0, GROUP_WORK.to_owned());
        }
        Some(TeamResult { entry, scored, marks: kept })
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
            score: None,
            max_score: Points::ZERO,
            dialogues: 0,
            checks: rules
                .map(|rule| rubric.score(verdict(&rule.id), result::Audience::Student))
                .collect(),
            repair: None,
            notes: Vec::new(),
            language: None,
            files: Vec::new(),
            submission: String::new(),
            rubric: String::new(),
            judged_by: String::new(),
            graded_with: String::new(),
            conditions: None,
        };
        result.add_up();
        result
    }

    fn grade(
        &self,
        class_index: &ClassIndex,
        student: usize,
        team_results: &[Option<TeamResult>],
    ) -> Grade {
        let teams = class_index.teams_of(student);
        let mut worked =
            teams.iter().filter_map(|&team| Some((team, team_results[team].as_ref()?)));
        let person = class_index.roster.students[student].clone();
        let mut grade = Grade {
            id: person.id.clone(),
            name: person.name.clone(),
            student: person,
            team: teams[0],
            ..Grade::default()
        };
        let Some((team, TeamResult { entry, scored, marks })) = worked.next() else { return grade };
        (grade.team, grade.due, grade.marks) = (team, scored.due, marks.clone());
        grade.entry = entry.map(|entry| self.entries[entry].id.clone());
        (grade.result, grade.score) = (Some(scored.result.clone()), scored.score);
        (grade.lateness, grade.notes) = (scored.lateness.clone(), scored.remarks.notes.clone());
        if worked.any(|(_, other)| other.scored.score != scored.score) {
            grade.score = None;
            grade.notes.push("You are listed in two groups whose grades differ.".to_owned());
        }
        grade
    }
}
