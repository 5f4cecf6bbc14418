//! Splits the name of a file in Canvas's download into the student, the ids and the file.
//!
//! A group's name may end in a number, and a file's name may start with one. So
//! `team_1_101_9001_main.c` is either user 101's `main.c` or user 1's `9001_main.c`. The other
//! names in the download usually show which.

use std::sync::LazyLock;

use regex::Regex;

/// Joins the two ids of a file whose owner the download does not show.
pub const EITHER: &str = "-or-";
/// A larger number is not taken for the end of a group's name without evidence.
const MAX_GROUP_NUMBER: u64 = 999;
/// A smaller number is not taken for the id of an upload.
const MIN_UPLOAD_ID: u64 = 100;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^
        (?: (?<anon_late>LATE_)? (?<anon>anon_[0-9A-Za-z]{5})
          | (?<student>.*?) (?<late>_LATE|_late)? _ (?<id>[1-9][0-9]*) ) _
        (?: (?<upload>[1-9][0-9]*) _ (?<file>.+) | (?<typed>(?:text|link)\.html) ) $";
    Regex::new(pattern).expect("a valid pattern")
});

#[derive(Clone)]
pub struct Name {
    /// The student's or the group's name. An anonymous download has none.
    pub student: Option<String>,
    pub id: String,
    pub late: bool,
    /// Canvas's id of the uploaded file. Text that was typed into Canvas has none.
    upload: Option<u64>,
    pub file: String,
}

/// Splits each name, or gives `None` for one that is not in Canvas's form.
pub fn split(names: &[&str]) -> Vec<Option<Name>> {
    let first: Vec<Option<Name>> = names.iter().map(|name| Name::of(name)).collect();
    let (mut certain, mut uncertain) = (Vec::new(), Vec::new());
    for name in first.iter().flatten() {
        match name.as_group() {
            Some(group) => uncertain.push((name, group)),
            None => certain.push(name),
        }
    }
    let evidence = Evidence { certain, uncertain };
    let settle = |name: &Name| match name.as_group() {
        None => name.clone(),
        Some(group) => match evidence.is_group(name, &group) {
            Some(true) => group,
            Some(false) => name.clone(),
            None => Name { id: format!("{}{EITHER}{}", name.id, group.id), upload: None, ..group },
        },
    };
    first.iter().map(|name| name.as_ref().map(settle)).collect()
}

impl Name {
    /// Takes the first number in the name for the user's id.
    fn of(text: &str) -> Option<Name> {
        let found = NAME.captures(text)?;
        let part = |name| found.name(name).map(|part| part.as_str().to_owned());
        Some(Name {
            student: part("student"),
            id: part("id").or(part("anon"))?,
            late: part("late").or(part("anon_late")).is_some(),
            upload: part("upload").and_then(|id| id.parse().ok()),
            file: part("file").or(part("typed"))?,
        })
    }

    /// Takes the first number for the end of a group's name instead, if the rest allows that.
    fn as_group(&self) -> Option<Name> {
        let student = self.student.as_ref().filter(|_| !self.late)?;
        let id = self.upload?.to_string();
        let rest = Name::of(&format!("_{id}_{}", self.file)).filter(|rest| rest.id == id)?;
        Some(Name { student: Some(format!("{student}_{}", self.id)), ..rest })
    }

    /// How the name of a feedback file must start, or nothing if Canvas would accept none. Canvas
    /// takes the first two numbers between underscores for the ids, so the name must have none.
    pub fn feedback_prefix(&self) -> String {
        let Some(upload) = self.upload else { return String::new() };
        let mut words: Vec<String> = Vec::new();
        for word in self.student.iter().flat_map(|student| student.split('_')) {
            match (word.parse::<u64>(), words.last_mut()) {
                (Ok(_), Some(last)) if !last.is_empty() => *last += word,
                (Ok(_), _) => words.push(format!("group{word}")),
                (Err(_), _) => words.push(word.to_owned()),
            }
        }
        words.extend(self.late.then(|| "LATE".to_owned()));
        words.push(format!("{}_{upload}_", self.id));
        words.join("_")
    }
}

struct Evidence<'a> {
    /// The names that can be split in only one way.
    certain: Vec<&'a Name>,
    /// The others, each as a student's and as a group's.
    uncertain: Vec<(&'a Name, Name)>,
}

impl Evidence<'_> {
    /// Which of the two ways to split a name is right. `None` if nothing shows it.
    fn is_group(&self, own: &Name, group: &Name) -> Option<bool> {
        let count = |test: &dyn Fn(&Name, &Name) -> bool| {
            self.uncertain.iter().filter(|(own, group)| test(own, group)).count()
        };
        let same_user = |other: &Name| (&other.student, &other.id) == (&own.student, &own.id);
        // A group's files all have one user's id, and no two uploads have the same id.
        if self.certain.iter().any(|other| same_user(other))
            || count(&|other, _| same_user(other) && other.upload != own.upload) > 0
            || group.upload.is_some_and(|id| id < MIN_UPLOAD_ID)
            || group.upload.is_some() && count(&|_, other| other.upload == group.upload) > 1
        {
            return Some(false);
        }
        if count(&|other, _| other.upload == own.upload) > 1 {
            return Some(true);
        }
        match (self.is_likely(own.upload), self.is_likely(group.upload)) {
            (true, false) => Some(false),
            (false, true) => Some(true),
            _ if own.id.parse().is_ok_and(|id: u64| id > MAX_GROUP_NUMBER) => Some(false),
            // Groups are numbered, as in `team_1` and `team_2`.
            _ => (count(&|other, _| other.student == own.student) > 1).then_some(true),
        }
    }

    /// Canvas numbers uploads in order, so those of one assignment have ids of a similar size.
    fn is_likely(&self, upload: Option<u64>) -> bool {
        let mut known = self.certain.iter().filter_map(|name| name.upload);
        upload.is_some_and(|id| known.any(|known| id / 2 <= known && known / 2 <= id))
    }
}
