//! Finds the gradebook's column for an assignment. If it could be the wrong one, the user is asked.

use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use viva_assignment::Assignment;

use crate::heading;
use crate::roster::{is_worksheet, only};
use crate::table::Table;

/// An assignment's heading in Canvas, `Lab (42)`; in Blackboard, `Lab [Total Pts: 10 Score] |42`;
/// and in Brightspace, `Lab Points Grade <Numeric MaxPoints:10>`.
pub static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xi) ^ (?<title>.+?) \s* (?: \([0-9]+\)
        | (?: \[ [^\]0-9]* (?<total>[0-9][0-9.,]*)? [^\]]* \] \s* )? \|[0-9]+
        | Points\ Grade (?: \s*< .*? MaxPoints: (?<max>[0-9.,]+) .* > )? ) $";
    Regex::new(pattern).expect("a valid pattern")
});

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("0*([0-9]+)").expect("a valid pattern"));

/// A title's words in lower case. Each number loses its leading zeros and gets brackets, so that
/// "Lab 01" equals "lab1", and neither is a part of "Lab 10".
struct Title(Vec<String>);

/// `wanted` is the column's heading, or a part of it.
pub fn find(table: &Table, assignment: &Assignment, wanted: Option<&str>) -> Result<usize> {
    let all = 0..table.header.len();
    let mut choices: Vec<usize> =
        all.clone().filter(|&column| ASSIGNMENT.is_match(&table.header[column])).collect();
    // If some columns are assignments, the others are totals that the course system computes, such
    // as "Homework Final Score".
    if choices.is_empty() {
        choices = all.collect();
    }
    let grade = table.column(heading::GRADE);
    let tries = match (wanted, is_worksheet(table)) {
        (Some(wanted), _) => by_heading(table, &choices, wanted),
        (None, true) => vec![grade.into_iter().collect()],
        (None, false) => by_assignment(table, &choices, assignment),
    };
    let path = table.path.display();
    let Some(column) = tries.iter().find(|found| !found.is_empty()).and_then(|found| only(found))
    else {
        let choices: String =
            choices.iter().map(|&at| format!("\n  {}", table.header[at])).collect();
        bail!("{path}: use --column to say which of these columns the grades go in:{choices}")
    };
    if let Some(grade) = grade.filter(|_| is_worksheet(table)) {
        let [right, wrong] = [grade, column].map(|column| &table.header[column]);
        ensure!(
            column == grade,
            "{path}: Moodle reads grades only from `{right}`, not from `{wrong}`; leave out --column"
        );
    }
    Ok(column)
}

/// The columns that fit what the user typed, for each way of comparing, from the strictest.
fn by_heading(table: &Table, choices: &[usize], wanted: &str) -> Vec<Vec<usize>> {
    let name = Title::of(wanted).joined();
    let headed = |test: &dyn Fn(&str) -> bool| {
        (0..table.header.len()).filter(|&column| test(&table.header[column])).collect()
    };
    vec![
        headed(&|heading| heading == wanted.trim()),
        titled(table, choices, |title| title.joined() == name),
        headed(&|heading| Title::of(heading).joined() == name),
        titled(table, choices, |title| title.joined().contains(&name)),
    ]
}

/// The columns that fit the assignment, for each way of comparing, from the strictest.
fn by_assignment(table: &Table, choices: &[usize], assignment: &Assignment) -> Vec<Vec<usize>> {
    let names = [&assignment.name].into_iter().chain(&assignment.rubric.title);
    let names: Vec<Title> = names.map(|name| Title::of(name)).collect();
    let equal =
        titled(table, choices, |title| names.iter().any(|it| it.joined() == title.joined()));
    let longer = titled(table, choices, |title| names.iter().any(|name| title.includes(name)));
    let last_resort = match choices {
        // The only assignment in the gradebook is meant, unless it has another number.
        &[one] if ASSIGNMENT.is_match(&table.header[one]) => titled(table, choices, |title| {
            let mut numbers = names.iter().map(Title::numbers).filter(|it| !it.is_empty());
            title.numbers().is_empty() || numbers.all(|it| it == title.numbers())
        }),
        _ => table.column(heading::GRADE).filter(|it| choices.contains(it)).into_iter().collect(),
    };
    vec![equal, longer, last_resort]
}

fn titled(table: &Table, choices: &[usize], test: impl Fn(&Title) -> bool) -> Vec<usize> {
    let title = |heading: &str| match ASSIGNMENT.captures(heading) {
        Some(found) => Title::of(&found["title"]),
        None => Title::of(heading),
    };
    choices.iter().copied().filter(|&column| test(&title(&table.header[column]))).collect()
}

impl Title {
    fn of(text: &str) -> Title {
        let text = text.nfkc().collect::<String>().to_lowercase();
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Title(words.map(|word| NUMBER.replace_all(word, "<$1>").into_owned()).collect())
    }

    fn joined(&self) -> String {
        self.0.concat()
    }

    fn numbers(&self) -> Vec<String> {
        NUMBER.find_iter(&self.joined()).map(|number| number.as_str().to_owned()).collect()
    }

    /// Whether some whole words spell `name`, and no further number follows them. "Lab 1: Loops"
    /// includes "lab1", but "Prelab 1", "Lab 1b" and "Lab 1.2" do not.
    fn includes(&self, name: &Title) -> bool {
        let (words, name) = (&self.0, name.joined());
        (1..=words.len()).any(|end| {
            let goes_on =
                name.ends_with('>') && words.get(end).is_some_and(|it| it.starts_with('<'));
            !goes_on && (0..end).any(|start| words[start..end].concat() == name)
        })
    }
}
