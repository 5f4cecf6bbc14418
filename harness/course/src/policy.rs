//! From a class's results, its register and its marks to its grades. It reads and runs nothing.

use anyhow::Result;
use viva_assignment::Assignment;
use viva_model::result::{self, Points, Status, SubmissionResult, Verdict};

use super::clock::Window;
use super::marks::{DAYS_LATE, Mark};
use super::register::{Register, Team};
use super::roster::Who;
use super::work::{Remarks, Scored, Work};
use super::{Course, Grade, Grades, latest, notices};
use crate::class::Entry;

const ON_PAPER: &str = "Handed in on paper, and not marked yet.";
const GROUP_WORK: &str = "This is your group's work, and counts for every member.";

/// All that grades are made from.
pub struct Records {
    pub assignment: Assignment,
    pub course: Course,
    pub entries: Vec<Entry>,
    /// One for each entry, scored by the assignment's rubric. `None` if it is not graded yet.
    pub results: Vec<Option<SubmissionResult>>,
    pub marks: Vec<Mark>,
    pub notices: Vec<String>,
}

/// The entry that counts for a team, and what it earned.
struct Outcome {
    entry: Option<usize>,
    scored: Scored,
    marks: Vec<Mark>,
}

impl Records {
    /// The register, with everyone who has a mark in it.
    pub fn register(&self) -> Result<Register<'_>> {
        Ok(self.register_and_marks()?.0)
    }

    fn register_and_marks(&self) -> Result<(Register<'_>, Vec<Vec<&Mark>>)> {
        let mut register = Register::new(&self.course, &self.entries)?;
        let mut marks: Vec<Vec<&Mark>> = Vec::new();
        // The rubric may have lost a check since it was marked.
        let binds = |mark: &&Mark| {
            mark.check == DAYS_LATE
                || super::check_named(&mark.check, &self.assignment.rubric).is_ok()
        };
        for mark in self.marks.iter().filter(binds) {
            let who = Who::new(&mark.student, format!("a mark by {}", mark.by));
            let student = register.roster.find(&who)?.unwrap_or_else(|| register.add(&who));
            marks.resize(register.roster.students.len(), Vec::new());
            marks[student].push(mark);
        }
        marks.resize(register.roster.students.len(), Vec::new());
        register.seat_the_rest();
        Ok((register, marks))
    }

    pub fn grades(&self) -> Result<Grades> {
        let (register, marks) = self.register_and_marks()?;
        let mut notices = [&self.notices[..], &register.notices].concat();
        let mut outcomes = Vec::new();
        for team in &register.teams {
            let marks = team.members.iter().flat_map(|&member| marks[member].clone()).collect();
            outcomes.push(self.outcome(&register, team, marks, &mut notices));
        }
        let grade = |student| self.grade(&register, student, &outcomes);
        let mut students: Vec<Grade> = (0..register.roster.students.len()).map(grade).collect();
        students.sort_by(|a, b| a.student.id.cmp(&b.student.id));
        notices.splice(0..0, notices::on_class(self, &register, &students));
        Ok(Grades { students, notices })
    }

    /// `None` if the team handed in nothing.
    fn outcome(
        &self,
        register: &Register,
        team: &Team,
        marks: Vec<&Mark>,
        notices: &mut Vec<String>,
    ) -> Option<Outcome> {
        let deadline = register.deadline(&team.members, team.entries.is_empty());
        let (entry, result, handed_in) = match latest::counting(self, register, team, notices) {
            Some(handed) => (Some(handed.entry), handed.result, handed.time),
            None if marks.iter().all(|mark| mark.check == DAYS_LATE) => return None,
            None => {
                let result = self.unmarked(|id| Verdict::review(id, ON_PAPER));
                (None, result, register.listed_time(&team.members).unwrap_or(Window::UNKNOWN))
            }
        };
        let kept = marks.iter().map(|&mark| mark.clone()).collect();
        let mut scored = Work { course: &self.course, result, handed_in, deadline, marks }.score();
        let Remarks { notes, flags } = &mut scored.remarks;
        notices
            .extend(flags.iter().map(|flag| format!("{}, {flag}", register.names(&team.members))));
        if team.members.len() > 1 {
            notes.insert(0, GROUP_WORK.to_owned());
        }
        Some(Outcome { entry, scored, marks: kept })
    }

    pub(super) fn result(&self, entry: usize) -> SubmissionResult {
        let ungraded =
            |id: &str| Verdict::new(id, Status::Error, "Not graded yet: run `viva grade` again.");
        self.results[entry].clone().unwrap_or_else(|| self.unmarked(ungraded))
    }

    /// A result for work that no machine has seen.
    pub(super) fn unmarked(&self, verdict: impl Fn(&str) -> Verdict) -> SubmissionResult {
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

    fn grade(&self, register: &Register, student: usize, outcomes: &[Option<Outcome>]) -> Grade {
        let teams = register.teams_of(student);
        let mut worked = teams.iter().filter_map(|&team| Some((team, outcomes[team].as_ref()?)));
        let person = register.roster.students[student].clone();
        let mut grade = Grade {
            id: person.id.clone(),
            name: person.name.clone(),
            student: person,
            team: teams[0],
            ..Grade::default()
        };
        let Some((team, Outcome { entry, scored, marks })) = worked.next() else { return grade };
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
