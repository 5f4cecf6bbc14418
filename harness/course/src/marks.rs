//! Marks are the points and decisions that people give. Each marker has a file that is only ever
//! appended to, so the work of two markers can be merged without loss and a regrade cannot change
//! it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use viva_model::result::{Item, Points};

use super::SharedItems;
use super::text::TextFile;

pub const FORMAT: u32 = 1;
pub const FOLDER: &str = "marks";
/// The name under which late days are marked. It is used like a check's id, with days as the
/// points.
pub const DAYS_LATE: &str = "days-late";
/// These names are used like a check's id too. No check can have a colon in its id.
pub const BONUS: &str = ":bonus";
pub const DEDUCTION: &str = ":deduction";
/// It has one rubric item, the deduction for an accepted repair, and no marks.
pub const REPAIR: &str = ":repair";
pub const COMMENT: &str = ":comment";
/// A new or changed rubric item. It is about no student.
pub const ITEM: &str = ":item";

/// Whether this is the id of a real check.
pub fn is_on_a_check(check: &str) -> bool {
    check != DAYS_LATE && !check.starts_with(':')
}

/// The name of a check, or of something else that is marked, as people read it.
pub fn title(check: &str) -> &str {
    check.trim_start_matches(':')
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub format: u32,
    pub student: String,
    pub check: String,
    pub points: Points,
    /// What the check was worth when it was marked.
    pub out_of: Points,
    pub comment: String,
    pub by: String,
    pub when: Timestamp,
    /// The digest of the work that was marked. Empty for work on paper.
    pub submission: String,
    /// For a count of late days, the deadline that it was counted from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Timestamp>,
    /// The ids of the earlier marks that the marker saw and replaced with this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
    /// The rubric items, as they were when they were given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
    /// The points that the items are added to.
    #[serde(
        default,
        deserialize_with = "Points::deserialize_signed",
        skip_serializing_if = "is_default"
    )]
    pub start: Points,
    /// How many of the points come from an accepted repair. Its deduction is at most that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub of_repair: Points,
    /// Tells one comment or one rubric item from the others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: String,
    /// The line that a comment is on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: Option<LinePlace>,
    /// For [`ITEM`]: its check, and the item as `assignment.toml` had it at the time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub item_of: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub declared: Option<Item>,
    /// It only removes the marks that it replaces.
    #[serde(default, skip_serializing_if = "is_default")]
    pub withdrawn: bool,
    /// The time of the marker's own change that this one undoes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub undoes: Option<Timestamp>,
    /// It was given to a whole group at once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub with_group: bool,
    /// It was given on the marking pages.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_browser: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LinePlace {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The combined effect of all marks on one check of one submission.
#[derive(Debug, PartialEq)]
pub enum MarkState<'a> {
    Unmarked,
    Agreed(&'a Mark),
    /// Markers gave different points, and neither saw the other's.
    Conflict(Vec<&'a Mark>),
    /// The submission has changed since these marks were given.
    Stale(Vec<&'a Mark>),
}

impl Mark {
    pub fn id(&self) -> String {
        let Mark { student, check, points, by, when, comment, .. } = self;
        let text = format!("{student}\n{check}\n{points}\n{by}\n{when}\n{comment}{}", self.key);
        blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
    }

    /// The points today, for a check that is now worth `max`, and with the items as they are now.
    pub fn points_of(&self, max: Points, items: &SharedItems) -> Points {
        let start = if self.items.is_empty() { self.points } else { self.start };
        let of_items: Points = items.given_in(self).iter().map(|item| item.points).sum();
        if !is_on_a_check(&self.check) {
            return (start + of_items).max(Points::ZERO);
        }
        if self.out_of == Points::ZERO {
            return max;
        }
        (self.scaled(start, max) + of_items).clamp(Points::ZERO, max)
    }

    /// Converts points out of what the check was worth into points out of `max`.
    pub fn scaled(&self, points: Points, max: Points) -> Points {
        match self.out_of {
            Points::ZERO => points,
            out_of => Points::new(points.as_f64() * max.as_f64() / out_of.as_f64()),
        }
    }
}

impl std::fmt::Display for Mark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} gave {} on {}", self.by, self.points, self.when.strftime("%-d %B %Y"))?;
        if self.comment.is_empty() { Ok(()) } else { write!(f, " (\"{}\")", self.comment) }
    }
}

impl MarkState<'_> {
    /// Returns a cause and a message if the marks conflict or are out of date.
    pub fn problem(&self) -> Option<(&'static str, String)> {
        let (cause, words, marks) = match self {
            MarkState::Unmarked | MarkState::Agreed(_) => return None,
            MarkState::Conflict(marks) => ("marks-conflict", "The marks conflict", marks),
            MarkState::Stale(marks) => {
                ("work-changed", "The submission has changed since it was marked", marks)
            }
        };
        let marks: Vec<String> = marks.iter().map(|mark| mark.to_string()).collect();
        Some((cause, format!("{words}: {}.", marks.join("; "))))
    }
}

/// Returns the marks on one check that have not been replaced, oldest first.
pub fn active_marks<'a>(marks: &[&'a Mark], check: &str) -> Vec<&'a Mark> {
    let mut marks: Vec<&Mark> = marks.iter().copied().filter(|mark| mark.check == check).collect();
    let replaced: HashSet<&String> = marks.iter().flat_map(|mark| &mark.replaces).collect();
    marks.retain(|mark| replaced.is_empty() || !replaced.contains(&mark.id()));
    marks.sort_by_key(|mark| mark.when);
    marks
}

/// Combines the active marks on one check. `digest` is the digest of the current submission.
pub fn mark_state<'a>(
    active_marks: Vec<&'a Mark>,
    points: impl Fn(&Mark) -> Points,
    digest: &str,
) -> MarkState<'a> {
    let given = active_marks.into_iter().filter(|mark| !mark.withdrawn);
    let (current, stale): (Vec<_>, Vec<_>) = given.partition(|mark| mark.submission == digest);
    match current.last() {
        None if stale.is_empty() => MarkState::Unmarked,
        None => MarkState::Stale(stale),
        Some(last) if current.iter().all(|mark| points(mark) == points(last)) => {
            MarkState::Agreed(current.iter().rfind(|mark| !mark.comment.is_empty()).unwrap_or(last))
        }
        Some(_) => MarkState::Conflict(current),
    }
}

/// Reads all the marks in an output folder.
pub fn read_all(output: &Path) -> Result<Vec<Mark>> {
    let folder = output.join(FOLDER);
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut marks = BTreeMap::new();
    for file in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let file = file?;
        if is_marks_file(&file.path()) && !file.file_name().to_string_lossy().starts_with('.') {
            marks
                .extend(read(&file.path())?.into_iter().map(|mark| ((mark.when, mark.id()), mark)));
        }
    }
    Ok(marks.into_values().collect())
}

pub fn is_marks_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl")
}

/// Reads one marker's file.
pub fn read(path: &Path) -> Result<Vec<Mark>> {
    let text = TextFile::read(path)?.text;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(at, line)| parse(line).with_context(|| format!("{}, line {at}", path.display())))
        .collect()
}

/// Reads one line of a marker's file.
pub fn parse(line: &str) -> Result<Mark> {
    let mark: Mark = serde_json::from_str(line)?;
    ensure!(mark.format == FORMAT, "this viva reads format {FORMAT}, not {}", mark.format);
    Ok(mark)
}
