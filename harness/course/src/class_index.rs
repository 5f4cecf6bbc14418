//! Matches the students in the course file to the entries. The resulting index says who works with
//! whom, what they handed in and when, and when it was due.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail};
use jiff::{Timestamp, ToSpan, ZonedDateTime};

use super::clock::TimeRange;
use super::lists::Extension;
use super::roster::{Roster, Student, StudentRef, only};
use super::{Course, owners};
use crate::class::Entry;
use crate::class::download::{Attempt, Origin, System};

const MAX_GROUP_SIZE: usize = 5;

pub struct ClassIndex<'a> {
    pub course: &'a Course,
    /// The course's roster, followed by the students who are not on it but have work or marks.
    pub roster: Roster,
    pub teams: Vec<Team>,
    pub notices: Vec<String>,
    pub excused: HashSet<usize>,
    /// For each student, the teams that they are in. There is one, unless the groups have a
    /// mistake.
    teams_of: Vec<Vec<usize>>,
    /// For each entry, the students who handed it in.
    owners: Vec<Vec<usize>>,
    times: HashMap<usize, TimeRange>,
    extensions: HashMap<usize, Vec<&'a Extension>>,
    /// The days that are added to every deadline of a student.
    accommodations: HashMap<usize, u16>,
}

/// A group, or a student who works alone.
#[derive(Clone, Debug, Default)]
pub struct Team {
    pub members: Vec<usize>,
    pub entries: Vec<usize>,
}

impl<'a> ClassIndex<'a> {
    pub fn new(course: &'a Course, entries: &[Entry]) -> Result<ClassIndex<'a>> {
        let mut roster = course.roster.clone().unwrap_or_default();
        let mut notices = [&course.notices[..], &roster.notices].concat();
        let owners = owners::find(entries, course, &mut roster, &mut notices)?;
        let mut class_index = ClassIndex {
            course,
            teams: Vec::new(),
            teams_of: vec![Vec::new(); roster.students.len()],
            roster,
            notices,
            owners,
            times: HashMap::new(),
            extensions: HashMap::new(),
            accommodations: HashMap::new(),
            excused: HashSet::new(),
        };
        class_index.form_teams()?;
        class_index.note_unusual_groups();
        for (who, extension) in &course.extensions {
            let student = class_index.student(who)?;
            class_index.extensions.entry(student).or_default().push(extension);
        }
        for (who, days) in &course.accommodations {
            let student = class_index.student(who)?;
            class_index.accommodations.insert(student, *days);
        }
        for who in &course.excused {
            let student = class_index.student(who)?;
            class_index.excused.insert(student);
        }
        for (who, time) in &course.times {
            match class_index.roster.find(who)? {
                // A list may have a row for each attempt. The download contains the last attempt,
                // so keep the latest time.
                Some(student) => {
                    let known = class_index.times.entry(student).or_insert(*time);
                    *known = *time.max(known);
                }
                None => class_index.notices.push(format!(
                    "{}: `{}` matches no student in this class.",
                    who.place, who.keys[0]
                )),
            }
        }
        Ok(class_index)
    }

    /// Finds the student that `who` refers to. An unknown student is an error if the course has a
    /// roster, and is added otherwise.
    pub fn student(&mut self, who: &StudentRef) -> Result<usize> {
        match (self.roster.find(who)?, &self.course.roster_path) {
            (Some(student), _) => Ok(student),
            (None, Some(path)) => {
                bail!("{}: `{}` is not on the roster, {}", who.place, who.keys[0], path.display())
            }
            (None, None) => Ok(self.add(who)),
        }
    }

    /// Adds a student who is named in a list but has no file.
    pub fn add(&mut self, who: &StudentRef) -> usize {
        self.notices
            .push(format!("`{}` has no file, and appears only in {}.", who.keys[0], who.place));
        self.teams_of.push(Vec::new());
        self.roster.add(Student {
            id: who.keys[0].clone(),
            keys: who.keys.clone(),
            ..Student::default()
        })
    }

    fn form_teams(&mut self) -> Result<()> {
        let mut groups = Vec::new();
        for group in &self.course.groups {
            groups.push(
                group.members.iter().map(|who| self.student(who)).collect::<Result<Vec<_>>>()?,
            );
        }
        // A member may have left the roster since the group was formed.
        for ids in &self.course.from_term.groups {
            groups.push(ids.iter().filter_map(|id| only(self.roster.with_key(id))).collect());
        }
        // Students who handed in together also form a group, unless they are part of a larger one.
        let mut together = self.owners.clone();
        together.sort_by_key(|members| std::cmp::Reverse(members.len()));
        for mut members in groups.into_iter().chain(together).filter(|members| !members.is_empty())
        {
            members.sort_unstable();
            members.dedup();
            if self.teams_with(&members).is_empty() {
                members.iter().for_each(|&member| self.teams_of[member].push(self.teams.len()));
                self.teams.push(Team { members, entries: Vec::new() });
            }
        }
        for entry in 0..self.owners.len() {
            for team in self.teams_with(&self.owners[entry]) {
                self.teams[team].entries.push(entry);
            }
        }
        Ok(())
    }

    /// The teams that have all of these students.
    fn teams_with(&self, students: &[usize]) -> Vec<usize> {
        let has_all = |team: &usize| students.iter().all(|one| self.teams_of[*one].contains(team));
        self.teams_of[students[0]].iter().copied().filter(has_all).collect()
    }

    fn note_unusual_groups(&mut self) {
        for team in self.teams.iter().filter(|team| team.members.len() > MAX_GROUP_SIZE) {
            let (count, names) = (team.members.len(), self.names(&team.members));
            self.notices.push(format!(
                "A group has {count} members, which is more than {MAX_GROUP_SIZE}: {names}."
            ));
        }
        for (student, teams) in
            self.teams_of.iter().enumerate().filter(|(_, teams)| teams.len() > 1)
        {
            let groups: Vec<_> =
                teams.iter().map(|&team| self.names(&self.teams[team].members)).collect();
            self.notices.push(format!(
                "{} is in {} groups, and gets a grade only if the groups' scores are equal: {}.",
                self.names(&[student]),
                teams.len(),
                groups.join("; and ")
            ));
        }
    }

    /// Gives everyone who has no group and no file a team of their own.
    pub fn add_single_teams(&mut self) {
        for (student, teams) in
            self.teams_of.iter_mut().enumerate().filter(|(_, teams)| teams.is_empty())
        {
            teams.push(self.teams.len());
            self.teams.push(Team { members: vec![student], entries: Vec::new() });
        }
    }

    pub fn teams_of(&self, student: usize) -> &[usize] {
        &self.teams_of[student]
    }

    /// Returns the first of the students who handed in an entry.
    pub fn owner(&self, entry: usize) -> usize {
        self.owners[entry][0]
    }

    pub fn names(&self, students: &[usize]) -> String {
        students.iter().map(|&one| self.roster.students[one].label()).collect::<Vec<_>>().join(", ")
    }

    /// Returns the course's deadline or the members' latest extension, whichever is later. An
    /// extension therefore never makes anyone late, even if the deadline is moved past it. Days of
    /// extension are added to those of an accommodation.
    pub fn deadline(&self, members: &[usize], on_paper: bool) -> Option<ZonedDateTime> {
        let paper = self.course.paper_deadline.as_ref().filter(|_| on_paper);
        let common = paper.or(self.course.deadline.as_ref())?;
        let later = |from: &ZonedDateTime, days: u16| from.saturating_add(i64::from(days).days());
        let of_member = |member: &usize| {
            let own = later(common, self.accommodations.get(member).copied().unwrap_or(0));
            let extended = self.extensions.get(member).into_iter().flatten().map(|it| match it {
                Extension::Until(date) => date.clone(),
                Extension::Days(days) => later(&own, *days),
            });
            let id = &self.roster.students[*member].id;
            let on_host = self.course.from_term.extensions.get(id);
            let on_host = on_host.map(|it| it.to_zoned_datetime(self.course.clock.zone.clone()));
            extended.chain(on_host).fold(own.clone(), Ord::max)
        };
        members.iter().map(of_member).max()
    }

    /// The latest time that the course's list has for any of these students.
    pub fn listed_time(&self, students: &[usize]) -> Option<TimeRange> {
        students.iter().filter_map(|student| self.times.get(student)).max().copied()
    }

    /// Returns when an entry was handed in. The dates of files and commits are never used, because
    /// students can set them.
    pub fn handed_in(&self, index: usize, entry: &Entry) -> TimeRange {
        let origin = entry.origin.as_ref();
        let listed = self.listed_time(&self.owners[index]);
        let from_download =
            origin.and_then(|origin| self.attempt_time(origin.attempts.get(origin.taken)?));
        // The time in the course's list applies only to the last attempt.
        let is_last = origin.is_none_or(|origin| origin.taken + 1 == origin.attempts.len());
        let unmarked = origin.is_some_and(|origin| origin.system == System::Canvas && !origin.late);
        let due = self.course.deadline.as_ref().filter(|_| unmarked);
        let in_time = due.map(|due| TimeRange { first: Timestamp::MIN, last: due.timestamp() });
        listed.filter(|_| is_last).or(from_download).or(in_time).unwrap_or(TimeRange::UNKNOWN)
    }

    fn attempt_time(&self, attempt: &Attempt) -> Option<TimeRange> {
        self.course.clock.time_range(attempt.time?).ok()
    }

    /// Maps each entry that has attempts to the attempt that the course file selects.
    pub fn attempts(&self, entries: &[Entry]) -> BTreeMap<usize, usize> {
        let choose = |index: usize, origin: &Origin| {
            let team = &self.teams[self.teams_with(&self.owners[index])[0]];
            let deadline = self.deadline(&team.members, false);
            let times = origin.attempts.iter().map(|it| Some(self.attempt_time(it)?.first));
            self.course.attempt_that_counts(deadline.as_ref(), &times.collect::<Vec<_>>())
        };
        let origins =
            entries.iter().enumerate().filter_map(|(at, entry)| Some((at, entry.origin.as_ref()?)));
        origins.map(|(at, origin)| (at, choose(at, origin))).collect()
    }
}
