//! What people decided. Marks are only ever added, each marker to a file of their own, so two
//! markers' work joins without loss and a regrade cannot touch it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use viva_model::result::Points;

use super::text::Text;

pub const FORMAT: u32 = 1;
pub const FOLDER: &str = "marks";
/// Marked like a check, with days in place of points.
pub const DAYS_LATE: &str = "days-late";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub format: u32,
    pub student: String,
    pub check: String,
    pub points: Points,
    /// What the check was worth then.
    pub out_of: Points,
    pub comment: String,
    pub by: String,
    pub when: Timestamp,
    /// The digest of the work that was marked. Empty for work on paper.
    pub submission: String,
    /// For a count of late days, the deadline that it was counted from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Timestamp>,
    /// The ids of the marks that its marker saw and set aside.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
}

/// What the marks on one check of one piece of work come to.
#[derive(Debug, PartialEq)]
pub enum Ruling<'a> {
    Unmarked,
    Agreed(&'a Mark),
    /// Markers gave different points, and neither saw the other's.
    Conflict(Vec<&'a Mark>),
    /// They were given to work that has changed since.
    Stale(Vec<&'a Mark>),
}

impl Mark {
    pub fn id(&self) -> String {
        let Mark { student, check, points, by, when, comment, .. } = self;
        let text = format!("{student}\n{check}\n{points}\n{by}\n{when}\n{comment}");
        blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
    }

    /// The same share of a check that is now worth `max`.
    pub fn points_of(&self, max: Points) -> Points {
        if self.out_of == Points::ZERO {
            return if self.check == DAYS_LATE { self.points } else { max };
        }
        Points::new(self.points.as_f64() * max.as_f64() / self.out_of.as_f64()).min(max)
    }
}

impl std::fmt::Display for Mark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} gave {} on {}", self.by, self.points, self.when.strftime("%-d %B %Y"))?;
        if self.comment.is_empty() { Ok(()) } else { write!(f, " (\"{}\")", self.comment) }
    }
}

impl Ruling<'_> {
    /// The cause and the words, if the marks settle nothing.
    pub fn doubt(&self) -> Option<(&'static str, String)> {
        let (cause, words, marks) = match self {
            Ruling::Unmarked | Ruling::Agreed(_) => return None,
            Ruling::Conflict(marks) => ("marks-conflict", "The marks conflict", marks),
            Ruling::Stale(marks) => {
                ("work-changed", "The submission has changed since it was marked", marks)
            }
        };
        let marks: Vec<String> = marks.iter().map(|mark| mark.to_string()).collect();
        Some((cause, format!("{words}: {}.", marks.join("; "))))
    }
}

/// Of the marks on one check, those that nobody has set aside, oldest first.
pub fn standing<'a>(marks: &[&'a Mark], check: &str) -> Vec<&'a Mark> {
    let mut marks: Vec<&Mark> = marks.iter().copied().filter(|mark| mark.check == check).collect();
    let replaced: HashSet<&String> = marks.iter().flat_map(|mark| &mark.replaces).collect();
    marks.retain(|mark| replaced.is_empty() || !replaced.contains(&mark.id()));
    marks.sort_by_key(|mark| mark.when);
    marks
}

/// `digest` is that of the work as it is now.
pub fn ruling<'a>(standing: Vec<&'a Mark>, max: Points, digest: &str) -> Ruling<'a> {
    let (current, stale): (Vec<_>, Vec<_>) =
        standing.into_iter().partition(|mark| mark.submission == digest);
    match current.last() {
        None if stale.is_empty() => Ruling::Unmarked,
        None => Ruling::Stale(stale),
        Some(last) if current.iter().all(|mark| mark.points_of(max) == last.points_of(max)) => {
            Ruling::Agreed(current.iter().rfind(|mark| !mark.comment.is_empty()).unwrap_or(last))
        }
        Some(_) => Ruling::Conflict(current),
    }
}

/// All the marks in an output folder.
pub fn read_all(output: &Path) -> Result<Vec<Mark>> {
    let folder = output.join(FOLDER);
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut marks = BTreeMap::new();
    for file in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let file = file?;
        if is_file_of_marks(&file.path()) && !file.file_name().to_string_lossy().starts_with('.') {
            marks
                .extend(read(&file.path())?.into_iter().map(|mark| ((mark.when, mark.id()), mark)));
        }
    }
    Ok(marks.into_values().collect())
}

pub fn is_file_of_marks(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl")
}

/// One marker's file.
pub fn read(path: &Path) -> Result<Vec<Mark>> {
    let parse = |line: &str| -> Result<Mark> {
        let mark: Mark = serde_json::from_str(line)?;
        ensure!(mark.format == FORMAT, "this viva reads format {FORMAT}, not {}", mark.format);
        Ok(mark)
    };
    let text = Text::read(path)?.text;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(at, line)| parse(line).with_context(|| format!("{}, line {at}", path.display())))
        .collect()
}
