//! Reads the work that students handed in through `viva host`: a zip for each attempt, and a list
//! that says whose each is and when it arrived.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Attempt, Entry, Moment, Origin, System};
use crate::class::distinct;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct HandInList {
    format: u32,
    teams: Vec<TeamHandIns>,
}

#[derive(Serialize, Deserialize)]
pub struct TeamHandIns {
    /// The students' ids. There is at least one.
    pub members: Vec<String>,
    /// When each attempt arrived, and the name of its zip. The oldest is first.
    pub attempts: Vec<(Timestamp, String)>,
}

impl HandInList {
    pub const FILE: &str = "viva-hand-ins.json";

    pub fn new(teams: Vec<TeamHandIns>) -> HandInList {
        HandInList { format: FORMAT, teams }
    }

    /// `None` if the folder has no such list.
    pub(super) fn read(folder: &Path) -> Result<Option<HandInList>> {
        let path = folder.join(HandInList::FILE);
        let read = || -> Result<HandInList> {
            let list: HandInList = serde_json::from_slice(&std::fs::read(&path)?)?;
            ensure!(list.format == FORMAT, "this viva reads format {FORMAT}, not {}", list.format);
            let mut names = list.teams.iter().flat_map(|team| &team.attempts);
            ensure!(
                names.all(|(_, name)| !name.contains('/')),
                "it names a file in another folder"
            );
            Ok(list)
        };
        path.exists()
            .then(|| read().with_context(|| format!("cannot read {}", path.display())))
            .transpose()
    }

    /// One entry for each team that has handed in, sorted by id. The zips are in `folder`.
    pub fn entries(&self, folder: &Path) -> Vec<Entry> {
        let has_work = |team: &&TeamHandIns| !team.members.is_empty() && !team.attempts.is_empty();
        let teams: Vec<_> = self.teams.iter().filter(has_work).collect();
        let names: Vec<_> = teams.iter().map(|it| (&*it.members[0], &*it.members[0])).collect();
        let entry = |(id, team): (String, &TeamHandIns)| {
            let attempt = |(time, name): &(Timestamp, String)| Attempt {
                time: Some(Moment::Exact(*time)),
                prefix: String::new(),
                parts: vec![(name.clone(), folder.join(name))],
            };
            let origin = Origin {
                system: System::Viva,
                attempts: team.attempts.iter().map(attempt).collect(),
                taken: 0,
                late: false,
                submitters: team.members.iter().map(|id| vec![id.clone()]).collect(),
            };
            let mut entry = Entry { id, name: None, parts: Vec::new(), origin: Some(origin) };
            entry.take_attempt(team.attempts.len() - 1);
            entry
        };
        let mut entries: Vec<_> = distinct(&names).into_iter().zip(teams).map(entry).collect();
        entries.sort_by(|a, b| a.id.cmp(&b.id));
        entries
    }
}
