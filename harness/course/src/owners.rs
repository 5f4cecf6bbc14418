//! Matches each entry to the students who handed it in. A wrong match would give one student
//! another's grade, so an entry with no certain match is left unmatched and reported.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};

use super::Course;
use super::heading::normalize;
use super::roster::{Roster, Student, StudentRef, only};
use crate::class::Entry;
use crate::class::download::{EITHER, System};

const NO_GROUP_COLUMN: &str = "The worksheet does not have the numbers in this download. If this is \
    group work, change the heading of its column of groups to `Group`. Otherwise download the \
    worksheet of this assignment.";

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
    let may_be_group = roster.worksheet && matcher.groups.is_empty() && !matcher.has_participants;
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
    if may_be_group && !added.is_empty() && entries.iter().any(is_from_moodle) {
        notices.push(NO_GROUP_COLUMN.to_owned());
    }
    for (entry, owners) in entries.iter().zip(&owners) {
        roster.add_key(owners[0], &entry.id);
    }
    Ok(owners)
}

pub fn is_from_moodle(entry: &Entry) -> bool {
    entry.origin.as_ref().is_some_and(|origin| origin.system == System::Moodle)
}

/// Whether the numbers in a Moodle download are those of this worksheet's participants. For group
/// work they are the groups' numbers, and any of those may also be some participant's.
pub fn has_participants(entries: &[Entry], worksheet: &Roster) -> bool {
    let entries: Vec<_> = entries.iter().filter(|entry| is_from_moodle(entry)).collect();
    let agree = entries.iter().filter(|entry| named_participant(entry, worksheet).is_some());
    // With anonymous marking, all entries have the same name. No two groups do.
    let anonymous = entries.len() > 1 && entries.iter().all(|entry| entry.name == entries[0].name);
    worksheet.worksheet && (anonymous || agree.count() * 2 > entries.len())
}

/// The participant who has both the number and the name of a Moodle entry.
fn named_participant(entry: &Entry, worksheet: &Roster) -> Option<usize> {
    let student = only(worksheet.with_key(&entry.id)).filter(|_| worksheet.worksheet)?;
    let name = entry.name.as_deref()?;
    // Older versions put the group's name first, as in "Team A-Sam Sample".
    let tails = name.match_indices('-').map(|(at, _)| &name[at + 1..]);
    let agrees =
        [name].into_iter().chain(tails).any(|it| worksheet.with_name(it).contains(&student));
    (agrees || worksheet.anonymous_name == Some(normalize(name))).then_some(student)
}

/// Looks up entries in the roster.
struct RosterMatcher<'a> {
    roster: &'a Roster,
    /// Whether the download uses the roster's ids. If it does, an entry that matches only by name
    /// belongs to a different student with the same name.
    shares_ids: bool,
    /// Whether the download is Moodle's, with the same numbers as the roster.
    has_participants: bool,
    /// The members of each group that the roster names, by its normalized and then its exact name.
    groups: HashMap<String, BTreeMap<&'a str, Vec<usize>>>,
}

impl<'a> RosterMatcher<'a> {
    fn new(entries: &[Entry], roster: &'a Roster) -> RosterMatcher<'a> {
        let has_participants = has_participants(entries, roster);
        let mut matcher =
            RosterMatcher { roster, shares_ids: false, has_participants, groups: HashMap::new() };
        for (index, student) in roster.students.iter().enumerate() {
            if let Some(group) = &student.group {
                let alike = matcher.groups.entry(normalize(group)).or_default();
                alike.entry(group).or_default().push(index);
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
            Some(System::Moodle) if !self.has_participants => named_participant(entry, self.roster),
            // The download may leave open which of two numbers is the user's.
            Some(System::Canvas) if entry.id.contains(EITHER) => {
                let listed = entry.id.split(EITHER).flat_map(|id| self.roster.with_key(id));
                only(&listed.copied().collect::<Vec<_>>())
            }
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
        let Some(name) = entry.name.as_deref().filter(|_| is_from_moodle(entry)) else {
            return Vec::new();
        };
        let alike: Vec<_> = self.groups.get(&normalize(name)).into_iter().flatten().collect();
        // "Team 1-1" and "Team 11" are two groups. In file names, Moodle turns `_` into a space.
        let exact = alike.iter().filter(|(group, _)| group.replace('_', " ") == name);
        match (&alike[..], &exact.collect::<Vec<_>>()[..]) {
            ([(_, members)], _) | (_, [(_, members)]) => members.to_vec(),
            _ => Vec::new(),
        }
    }
}
