//! Matches each entry to the students who handed it in. A wrong match would give one student
//! another's grade, so an entry with no certain match is left unmatched and reported.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::Course;
use super::heading::normalize;
use super::roster::{Roster, Student, StudentRef, only};
use crate::class::Entry;
use crate::class::download::System;

enum Owner {
    Listed(usize),
    /// A student who is not on the roster.
    Unlisted(Student),
}

/// Returns the students who handed in each entry. Students who are not on the roster are added to
/// it.
pub fn find(
    entries: &[Entry],
    course: &Course,
    roster: &mut Roster,
    notices: &mut Vec<String>,
) -> Result<Vec<Vec<usize>>> {
    let matcher = RosterMatcher::new(entries, roster);
    let mut owners: Vec<Vec<Owner>> = entries.iter().map(|entry| matcher.owners(entry)).collect();
    for (alias, who) in &course.aliases {
        let student = roster.find(who)?;
        let student = student
            .with_context(|| format!("`aliases`: `{}` is not on the roster", who.keys[0]))?;
        match entries.iter().position(|entry| entry.id.eq_ignore_ascii_case(alias)) {
            Some(entry) => owners[entry] = vec![Owner::Listed(student)],
            None => notices.push(format!("`aliases` names `{alias}`, but no entry has that id.")),
        }
    }
    let mut add_unlisted = |mut unlisted: Student| {
        let entry = unlisted.label();
        // A download's number may happen to be some other student's id.
        if !roster.with_key(&unlisted.id).is_empty() && course.roster.is_some() {
            unlisted.id += "-unmatched";
        }
        if course.roster.is_some() {
            notices.push(format!(
                "{entry} does not match exactly one student on the roster. The work is still \
                 graded, and `[aliases]` in the course file can say whose it is."
            ));
        }
        roster.add(unlisted)
    };
    // A student may be among the submitters of two entries.
    let mut added = HashMap::new();
    let mut index_of = |owner| match owner {
        Owner::Listed(student) => student,
        Owner::Unlisted(new) => *added.entry(new.id.clone()).or_insert_with(|| add_unlisted(new)),
    };
    let owners: Vec<Vec<usize>> =
        owners.into_iter().map(|owners| owners.into_iter().map(&mut index_of).collect()).collect();
    for (entry, owners) in entries.iter().zip(&owners) {
        roster.add_key(owners[0], &entry.id);
    }
    Ok(owners)
}

/// Looks up entries in the roster.
struct RosterMatcher<'a> {
    roster: &'a Roster,
    /// Whether the download uses the roster's ids. If it does, an entry that matches only by name
    /// belongs to a different student with the same name.
    shares_ids: bool,
    /// The members of each group that the roster names.
    groups: HashMap<String, Vec<usize>>,
}

impl<'a> RosterMatcher<'a> {
    fn new(entries: &[Entry], roster: &'a Roster) -> RosterMatcher<'a> {
        let mut matcher = RosterMatcher { roster, shares_ids: false, groups: HashMap::new() };
        for (index, student) in roster.students.iter().enumerate() {
            if let Some(group) = &student.group {
                matcher.groups.entry(normalize(group)).or_default().push(index);
            }
        }
        matcher.shares_ids = entries.iter().any(|entry| matcher.by_id(entry).is_some());
        matcher
    }

    fn owners(&self, entry: &Entry) -> Vec<Owner> {
        let submitters = entry.origin.as_ref().map_or(&[][..], |origin| &origin.submitters);
        if submitters.iter().any(|keys| !keys.is_empty()) {
            let named = submitters.iter().filter(|keys| !keys.is_empty());
            return named.map(|keys| self.submitter(keys)).collect();
        }
        let group = self.moodle_group(entry);
        if !group.is_empty() {
            return group.into_iter().map(Owner::Listed).collect();
        }
        let by_name = || match (&entry.origin, &entry.name) {
            (None, _) => self.by_file_name(&entry.id),
            (Some(_), Some(name)) if !self.shares_ids => only(self.roster.with_name(name)),
            (Some(_), _) => None,
        };
        let unlisted =
            || Student { id: entry.id.clone(), name: entry.name.clone(), ..Student::default() };
        vec![
            self.by_id(entry)
                .or_else(by_name)
                .map_or_else(|| Owner::Unlisted(unlisted()), Owner::Listed),
        ]
    }

    fn by_id(&self, entry: &Entry) -> Option<usize> {
        match entry.origin.as_ref().map(|origin| origin.system) {
            Some(System::Moodle) if !self.roster.worksheet => None,
            Some(System::Brightspace) => None,
            _ => only(self.roster.with_key(&entry.id)),
        }
    }

    /// Matches a file name that is a student's name, or that ends in a login, as the cloned
    /// repository `homework1-ssample` does.
    fn by_file_name(&self, id: &str) -> Option<usize> {
        let mut tails = id.match_indices(['-', '_']).map(|(at, _)| &id[at + 1..]);
        // A short number at the end is more likely a version than an id.
        let login =
            |tail: &str| only(self.roster.with_key(tail)).filter(|_| tail.parse::<u16>().is_err());
        only(self.roster.with_name(id)).or_else(|| tails.find_map(login))
    }

    fn submitter(&self, keys: &[String]) -> Owner {
        let found = self.roster.find(&StudentRef { keys: keys.to_vec(), place: String::new() });
        if let Ok(Some(student)) = found {
            return Owner::Listed(student);
        }
        Owner::Unlisted(Student {
            id: keys[0].clone(),
            name: keys.last().cloned(),
            keys: keys.to_vec(),
            ..Student::default()
        })
    }

    /// Moodle names a group's work after the group, with a number that is not a student's.
    fn moodle_group(&self, entry: &Entry) -> Vec<usize> {
        let moodle = entry.origin.as_ref().is_some_and(|origin| origin.system == System::Moodle);
        let name = entry.name.as_deref().filter(|_| moodle);
        name.and_then(|name| self.groups.get(&normalize(name))).cloned().unwrap_or_default()
    }
}
