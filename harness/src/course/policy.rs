//! From a class's results, its register and its marks to its grades. It reads and runs nothing.

use anyhow::Result;

use super::clock::Window;
use super::file::{Take, WaivedFor};
use super::marks::{DAYS_LATE, Mark};
use super::register::{Register, Team};
use super::roster::Who;
use super::work::{self, Lateness, Scored, Work};
use super::{Course, Grade, Grades};
use crate::assignment::Assignment;
use crate::class::Entry;
use crate::class::download::System;
use crate::result::{self, Points, Status, SubmissionResult, Verdict};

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
        notices.extend(self.attempt_notices(&register));
        notices.extend(self.class_notices(&register, &students));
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
        let (entry, result, handed_in) = match self.counting(register, team, notices) {
            Some((entry, result)) => {
                (Some(entry), result, register.handed_in(entry, &self.entries[entry]))
            }
            None if marks.is_empty() => return None,
            None => {
                let result = self
                    .unmarked(|id| Verdict::review(id, "Handed in on paper, and not marked yet."));
                (None, result, register.listed_time(&team.members).unwrap_or(Window::UNKNOWN))
            }
        };
        let kept = marks.iter().map(|&mark| mark.clone()).collect();
        let mut scored = Work { course: &self.course, result, handed_in, deadline, marks }.score();
        notices.extend(
            scored.flags.drain(..).map(|flag| format!("{}, {flag}", register.names(&team.members))),
        );
        if team.members.len() > 1 {
            scored
                .notes
                .insert(0, "This is your group's work, and counts for every member.".to_owned());
        }
        Some(Outcome { entry, scored, marks: kept })
    }

    /// The team's latest entry. If no time says which that is, a person decides each check on
    /// which they differ.
    fn counting(
        &self,
        register: &Register,
        team: &Team,
        notices: &mut Vec<String>,
    ) -> Option<(usize, SubmissionResult)> {
        let time = |entry: usize| register.handed_in(entry, &self.entries[entry]);
        let deadline = register
            .deadline(&team.members, false)
            .filter(|_| self.course.attempt == Take::LastOnTime);
        let on_time = |entry| {
            deadline
                .as_ref()
                .is_some_and(|due| self.course.clock.days_late(due, time(entry).last) == 0)
        };
        let latest =
            team.entries.iter().copied().max_by_key(|&entry| (on_time(entry), time(entry).last))?;
        let mut result = self.result(latest);
        let differs =
            |&other: &usize| other != latest && self.result(other).submission != result.submission;
        let others: Vec<usize> = team.entries.iter().copied().filter(differs).collect();
        if others.is_empty() {
            return Some((latest, result));
        }
        let may_be_later = |&&other: &&usize| {
            on_time(other) == on_time(latest) && time(other).last >= time(latest).first
        };
        let rivals: Vec<usize> = others.iter().filter(may_be_later).copied().collect();
        let id = |entry: usize| &self.entries[entry].id;
        for &rival in &rivals {
            let theirs = self.result(rival);
            for check in &mut result.checks {
                let theirs = theirs.check(&check.verdict.id).and_then(|check| check.score);
                if let Some(ours) = check.score.filter(|ours| theirs != Some(*ours)) {
                    let theirs =
                        theirs.map_or("a pending mark".to_owned(), |points| points.to_string());
                    let (this, that) = (id(latest), id(rival));
                    let question = format!(
                        "No time says which submission is the latest: `{this}` earns {ours} here, and `{that}` {theirs}."
                    );
                    work::ask(check, work::NO_TIME, question);
                }
            }
        }
        let all: Vec<String> =
            team.entries.iter().map(|&entry| format!("`{}`", id(entry))).collect();
        let ruling = match rivals.is_empty() {
            true => format!("`{}` counts, as the latest", id(latest)),
            false => {
                "No time says which is the latest, so where they differ is for review".to_owned()
            }
        };
        notices.push(format!(
            "{} handed in more than once: {}. {ruling}.",
            register.names(&team.members),
            all.join(", ")
        ));
        Some((latest, result))
    }

    fn result(&self, entry: usize) -> SubmissionResult {
        let ungraded =
            |id: &str| Verdict::new(id, Status::Error, "Not graded yet: run `viva grade` again.");
        self.results[entry].clone().unwrap_or_else(|| self.unmarked(ungraded))
    }

    /// A result for work that no machine has seen.
    pub(super) fn unmarked(&self, verdict: impl Fn(&str) -> Verdict) -> SubmissionResult {
        let rubric = &self.assignment.rubric;
        let rules = rubric.rules.iter().filter(|rule| rule.points > Points::ZERO);
        let mut result = SubmissionResult {
            format: result::FORMAT,
            assignment: self.assignment.name.clone(),
            score: None,
            max_score: Points::ZERO,
            dialogues: 0,
            checks: rules.map(|rule| rubric.score(verdict(&rule.id))).collect(),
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
        (grade.team, grade.marks) = (team, marks.clone());
        grade.entry = entry.map(|entry| self.entries[entry].id.clone());
        (grade.result, grade.score) = (Some(scored.result.clone()), scored.score);
        (grade.lateness, grade.notes) = (scored.lateness.clone(), scored.notes.clone());
        if worked.any(|(_, other)| other.scored.score != scored.score) {
            grade.score = None;
            grade.notes.push("You are listed in two groups whose grades differ.".to_owned());
        }
        grade
    }

    /// Rescoring runs no program, so it cannot take up another attempt.
    pub fn attempt_notices(&self, register: &Register) -> Vec<String> {
        let changed = register.attempts(&self.entries).into_iter().filter(|&(entry, wanted)| {
            self.entries[entry].origin.as_ref().is_some_and(|origin| origin.taken != wanted)
        });
        let name = |(entry, _)| register.names(&[register.owner(entry)]);
        changed
            .map(|one| {
                format!("Another attempt now counts for {}: run `viva grade` again.", name(one))
            })
            .collect()
    }

    fn class_notices(&self, register: &Register, students: &[Grade]) -> Vec<String> {
        let mut notices = Vec::new();
        let mut list = |what: String, test: &dyn Fn(&Grade) -> bool| {
            let names: Vec<_> = students
                .iter()
                .filter(|grade| test(grade))
                .map(|grade| grade.student.label())
                .collect();
            if !names.is_empty() {
                notices.push(format!("{what} ({}): {}.", names.len(), names.join(", ")));
            }
        };
        for amendment in
            self.course.amendments.iter().filter(|one| one.waived_for != WaivedFor::Nobody)
        {
            let verdict = |grade: &Grade, test: fn(&Verdict) -> bool| {
                grade
                    .result
                    .as_ref()
                    .and_then(|result| result.check(&amendment.check))
                    .is_some_and(|check| test(&check.verdict))
            };
            let rule = format!(
                "`{}`, announced on {},",
                amendment.check,
                self.course.clock.show_day(amendment.announced)
            );
            list(format!("{rule} is waived"), &|grade| {
                verdict(grade, |v| v.status == Status::Waived)
            });
            list(format!("{rule} waits for a hand-in time"), &|grade| {
                verdict(grade, |v| v.cause.as_deref() == Some(work::NO_TIME))
            });
        }
        list(
            "Late".into(),
            &|grade| matches!(grade.lateness, Lateness::Costs(cost) if cost > Points::ZERO),
        );
        list("Perhaps late, with no trustworthy time".into(), &|grade| {
            matches!(grade.lateness, Lateness::Unknown(_))
        });
        list("Handed in nothing".into(), &|grade| grade.result.is_none());
        let untimed = |(index, entry): (usize, &Entry)| {
            entry
                .origin
                .as_ref()
                .is_some_and(|origin| origin.system == System::Canvas && !origin.late)
                && register.listed_time(&[register.owner(index)]).is_none()
        };
        if self.course.late.is_some() && self.entries.iter().enumerate().any(untimed) {
            notices.push("Work that has no hand-in time and that Canvas did not mark LATE counts as on time.".into());
        }
        notices
    }
}
