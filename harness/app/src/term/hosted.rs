//! What a host's records add to an assignment: the work, and the groups and extensions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use viva_course::Course;
use viva_course::class::Entry;
use viva_course::class::download::{HandInList, TeamHandIns};
use viva_course::term::{Ledger, TermAssignment, TermCourse};
use viva_model::result::Findings;
use viva_store::{Attempt, Store};

use crate::folder::{to_json, write_whole};

pub fn course(
    ledger: &Ledger,
    planned: &TermAssignment,
    store: Option<&Store>,
) -> Result<TermCourse> {
    let mut course = ledger.course_for(planned);
    if let Some(store) = store {
        course.from_term.extensions = store.extensions(&planned.name)?;
        course.from_term.groups = store.groups(&planned.name)?.into_values().collect();
    }
    Ok(course)
}

/// Each team's attempts, whichever member handed them in.
pub fn list(
    course: &Course,
    planned: &TermAssignment,
    store: Option<&Store>,
) -> Result<HandInList> {
    let team = |members| TeamHandIns { members, attempts: Vec::new() };
    let mut teams: Vec<_> = course.group_members()?.into_iter().map(team).collect();
    let members = teams
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.members.iter().map(move |id| (id.clone(), at)));
    let mut team_of: HashMap<String, usize> = members.collect();
    let store = store.filter(|_| planned.class.is_none());
    for attempt in
        store.map(|store| store.attempts_at(&planned.name)).transpose()?.unwrap_or_default()
    {
        let at = *team_of.entry(attempt.student.clone()).or_insert(teams.len());
        if at == teams.len() {
            teams.push(team(vec![attempt.student]));
        }
        teams[at].attempts.push((attempt.arrived, Attempt::zip_name(&attempt.digest)));
    }
    Ok(HandInList::new(teams))
}

/// Makes the folder of zips a class that `viva grade` can read, and returns its path.
pub fn write_list(out: &Path, name: &str, list: &HandInList) -> Result<PathBuf> {
    let folder = Attempt::folder(out, name);
    let draft = folder.join(format!(".list-{}", std::process::id()));
    write_whole(&folder.join(HandInList::FILE), &draft, &to_json(list)).map(|()| folder)
}

/// What the host found when it checked these files. It may have used the kit.
pub fn findings(store: &Store, name: &str, entry: &Entry, digest: &str) -> Option<Findings> {
    let mut members = entry.origin.iter().flat_map(|origin| &origin.submitters).flatten();
    serde_json::from_str(&members.find_map(|id| store.findings(name, id, digest).ok()?)?).ok()
}
