//! The students of a course, and how to find one by any id, address or name.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::heading::{self, normalize};
use super::table::{Row, Table};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Student {
    pub id: String,
    pub name: Option<String>,
    /// Logins, addresses and other ids.
    pub keys: Vec<String>,
    pub section: Option<String>,
    /// The group that a Moodle worksheet names.
    pub group: Option<String>,
    /// The indexes of the student's rows in the table.
    pub rows: Vec<usize>,
}

/// A reference to a student, as it is written in a table or in the course file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StudentRef {
    /// The ids, followed by the name if there is one. This is never empty.
    pub keys: Vec<String>,
    /// The file and line, for use in messages.
    pub place: String,
}

#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub students: Vec<Student>,
    /// Whether the table is Moodle's grading worksheet, which has the same ids as Moodle's
    /// download.
    pub worksheet: bool,
    /// What the worksheet calls a student whose name is hidden, such as "Participant".
    pub anonymous_name: Option<String>,
    /// Whether the class was graded and marked without this roster. Marks and lists then name
    /// students by the ids of their entries, which may be other students' ids here.
    pub came_after_grading: bool,
    pub notices: Vec<String>,
    by_id: Index,
    by_key: Index,
    by_name: Index,
}

type Index = HashMap<String, Vec<usize>>;

/// The columns of a table that say who a row is about.
pub struct PersonColumns {
    ids: Vec<usize>,
    names: Vec<usize>,
    worksheet: bool,
}

impl Roster {
    pub fn of(table: &Table) -> Result<Roster> {
        let columns = PersonColumns::of(table)?;
        let (section, group) = (table.column(heading::SECTION), table.column(heading::GROUP));
        let mut roster = Roster { worksheet: columns.worksheet, ..Roster::default() };
        let first = table.rows.first().filter(|_| columns.worksheet).and_then(participant);
        roster.anonymous_name = first.map(|(word, _)| normalize(word));
        for (index, row) in table.rows.iter().enumerate() {
            let (mut keys, name) = (columns.ids(row), columns.name(row));
            let id = match (keys.is_empty(), &name) {
                (false, _) => keys.remove(0),
                (true, Some(name)) if columns.ids.is_empty() => name.clone(),
                (true, Some(name)) if !is_points_possible(row) => {
                    let place = table.place(row);
                    roster.notices.push(format!("{place} is left out: `{name}` has no id."));
                    continue;
                }
                (true, _) => continue,
            };
            // A student in two sections may have two rows.
            if let Some(&known) = roster.by_id.get(&key(&id)).and_then(|found| found.first()) {
                let first = &mut roster.students[known];
                let (place, line) = (table.place(row), table.rows[first.rows[0]].line);
                ensure!(
                    first.name == name,
                    "{place}: another student has the id `{id}`, in line {line}"
                );
                first.rows.push(index);
                continue;
            }
            let [section, group] =
                [section, group].map(|column| row.get(column).map(str::to_owned));
            roster.add(Student { id, name, keys, section, group, rows: vec![index] });
        }
        ensure!(!roster.students.is_empty(), "{} lists no students", table.path.display());
        Ok(roster)
    }

    /// Adds a student and returns their index.
    pub fn add(&mut self, student: Student) -> usize {
        let index = self.students.len();
        add_to_index(&mut self.by_id, key(&student.id), index);
        for known in student.keys.iter().chain([&student.id]) {
            add_to_index(&mut self.by_key, key(known), index);
            if let Some((user, _)) = known.split_once('@') {
                add_to_index(&mut self.by_key, key(user), index);
            }
        }
        for spelling in student.name.iter().flat_map(|name| spellings(name)) {
            add_to_index(&mut self.by_name, spelling, index);
        }
        self.students.push(student);
        index
    }

    /// Adds an entry's id as a key of its owner. If the roster already uses that key, the roster
    /// takes precedence unless it came after grading.
    pub fn add_key(&mut self, student: usize, known: &str) {
        if self.came_after_grading {
            self.by_id.insert(key(known), vec![student]);
        }
        self.by_key.entry(key(known)).or_insert(vec![student]);
    }

    /// The student who has exactly this id.
    pub fn with_id(&self, id: &str) -> Option<&Student> {
        self.with_key(id).iter().map(|&it| &self.students[it]).find(|student| student.id == id)
    }

    /// The students with this id, or else with this login or address.
    pub fn with_key(&self, text: &str) -> &[usize] {
        let text = key(text);
        self.by_id.get(&text).or(self.by_key.get(&text)).map_or(&[], Vec::as_slice)
    }

    pub fn with_name(&self, name: &str) -> &[usize] {
        let mut found = spellings(name).into_iter().filter_map(|name| self.by_name.get(&name));
        found.next().map_or(&[], Vec::as_slice)
    }

    /// Finds the student that `who` refers to. It is an error if several students match.
    pub fn find(&self, who: &StudentRef) -> Result<Option<usize>> {
        let by_key = who.keys.iter().map(|text| self.with_key(text));
        let found = by_key.chain(who.keys.iter().map(|text| self.with_name(text)));
        let mut found = found.filter(|found| !found.is_empty());
        if let Some(one) = found.clone().find_map(only) {
            return Ok(Some(one));
        }
        let Some(several) = found.next() else { return Ok(None) };
        let ids: Vec<&str> = several.iter().map(|&one| self.students[one].id.as_str()).collect();
        bail!("{}: `{}` could be {}; write the id", who.place, who.keys[0], ids.join(" or "))
    }
}

impl Student {
    /// The student's name and id, for messages to staff.
    pub fn label(&self) -> String {
        match self.name.as_ref().filter(|name| **name != self.id) {
            Some(name) => format!("{name} ({})", self.id),
            None => self.id.clone(),
        }
    }
}

impl StudentRef {
    pub fn new(text: &str, place: impl Into<String>) -> StudentRef {
        StudentRef { keys: vec![text.trim().to_owned()], place: place.into() }
    }
}

impl PersonColumns {
    pub fn of(table: &Table) -> Result<PersonColumns> {
        let worksheet = is_worksheet(table);
        let mut ids = table.columns(heading::ID);
        let halves = [heading::FIRST_NAME, heading::LAST_NAME].map(|half| table.column(half));
        let mut names = match (halves, table.column(heading::NAME)) {
            ([Some(first), Some(last)], _) | ([Some(first), None], Some(last)) => vec![first, last],
            (_, whole) => whole.or(halves[1]).into_iter().collect(),
        };
        // If another column contains the names, a column headed "student" contains ids.
        ids.extend(table.column(&["student"]).filter(|column| !names.contains(column)));
        if worksheet {
            ids.retain(|&column| column != 0);
            ids.insert(0, 0);
            names = if names.is_empty() { vec![1] } else { names };
        }
        if ids.is_empty() && names.is_empty() {
            return Err(table.missing_column("`id`, `username`, `email` or `name`"));
        }
        Ok(PersonColumns { ids, names, worksheet })
    }

    /// Returns the student that a row is about, or `None` if the row names no student.
    pub fn who(&self, table: &Table, row: &Row) -> Option<StudentRef> {
        let keys: Vec<String> = self.ids(row).into_iter().chain(self.name(row)).collect();
        (!keys.is_empty()).then(|| StudentRef { keys, place: table.place(row) })
    }

    pub fn contains(&self, column: usize) -> bool {
        self.ids.contains(&column) || self.names.contains(&column)
    }

    fn ids(&self, row: &Row) -> Vec<String> {
        let cells = self.ids.iter().map(|&column| match column {
            0 if self.worksheet => participant(row).map_or("", |(_, number)| number),
            _ => stripped(row.cell(column)),
        });
        cells.filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
    }

    fn name(&self, row: &Row) -> Option<String> {
        let parts: Vec<&str> = self.names.iter().filter_map(|&at| row.get(Some(at))).collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    }
}

/// Returns the student if exactly one was found.
pub fn only(found: &[usize]) -> Option<usize> {
    (found.len() == 1).then(|| found[0])
}

/// Whether this is the row in which Canvas keeps each assignment's maximum.
pub fn is_points_possible(row: &Row) -> bool {
    row.cells.iter().take(2).any(|cell| normalize(cell) == "pointspossible")
}

/// Recognises Moodle's worksheet in any language. Its rows start like "Participant 501", and two of
/// its headings end in brackets, like "Last modified (grade)".
pub fn is_worksheet(table: &Table) -> bool {
    let bracketed = table.header.iter().filter(|heading| heading.ends_with(')')).count();
    let word = table.rows.first().and_then(participant).map(|(word, _)| word);
    let alike = table.rows.iter().filter(|row| participant(row).map(|(word, _)| word) == word);
    word.is_some_and(|word| normalize(word) == "participant" || bracketed >= 2 && word.len() > 5)
        && alike.count() * 2 > table.rows.len()
}

fn participant(row: &Row) -> Option<(&str, &str)> {
    let cell = row.cell(0);
    let (word, number) = cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    (!number.is_empty()).then_some((word, number))
}

/// Removes the characters that Brightspace and spreadsheets put around an id, as in `#101`,
/// `="101"` and `'101`.
fn stripped(cell: &str) -> &str {
    cell.trim().trim_start_matches(['#', '=', '\'']).trim_matches('"')
}

/// Normalizes an id for comparison. A spreadsheet may drop leading zeros or add ".0".
fn key(text: &str) -> String {
    let text = stripped(text);
    let number = text.strip_suffix(".0").unwrap_or(text).parse::<u128>();
    number.map_or_else(|_| text.to_lowercase().nfkc().collect(), |number| number.to_string())
}

/// Returns every rotation of a name's words, joined without spaces or accents. This makes "Sam
/// Sample", "Sample, Sam" and Canvas's "samplesam" match each other.
fn spellings(name: &str) -> Vec<String> {
    let name: String = name.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).collect();
    let words = name.split([' ', ',', '_', '.']).map(normalize).filter(|word| !word.is_empty());
    let words: Vec<String> = words.take(12).collect();
    (0..words.len()).map(|at| words[at..].concat() + &words[..at].concat()).collect()
}

fn add_to_index(index: &mut Index, key: String, student: usize) {
    let students = index.entry(key).or_default();
    if students.last() != Some(&student) {
        students.push(student);
    }
}

#[cfg(test)]
mod tests {
    use super::super::table::tests::parse;
    use super::*;

    fn found(roster: &Roster, text: &str) -> Option<String> {
        roster
            .find(&StudentRef::new(text, "here"))
            .unwrap()
            .map(|one| roster.students[one].id.clone())
    }

    #[test]
    fn a_student_is_found_by_any_id_address_or_name() {
        let text = "Student,ID,SIS User ID,SIS Login ID,Section\n,,,,\n    Points Possible,,,,\n\
                    \"Sample, Sam Lee\",101,0042,ssample@example.edu,A\n\"Sample, Kim\",42,7,kim,A\n";
        let roster = Roster::of(&parse(text).unwrap()).unwrap();
        assert_eq!((roster.students.len(), roster.notices.len()), (2, 0));
        for text in ["101", "#101", "101.0", "SSample", "sam le\u{301}e sample", "samplesamlee"] {
            assert_eq!(found(&roster, text).as_deref(), Some("101"), "{text}");
        }
        assert_eq!(found(&roster, "42").as_deref(), Some("42"));
        assert_eq!(found(&roster, "Sample"), None);
    }

    #[test]
    fn a_worksheet_is_recognised_in_any_language() {
        let text = "Tunniste,Koko nimi,Arvosana,Muokattu (palautus),Muokattu (arviointi)\n\
                    Osallistuja501,Sam Sample,,-,-\n";
        let roster = Roster::of(&parse(text).unwrap()).unwrap();
        assert_eq!(roster.students[0].label(), "Sam Sample (501)");
    }

    #[test]
    fn a_name_that_two_students_share_is_an_error() {
        let roster = Roster::of(&parse("id,name\n1,Sam Sample\n2,Sam Sample\n").unwrap()).unwrap();
        let error = roster.find(&StudentRef::new("Sam Sample", "here")).unwrap_err();
        assert_eq!(error.to_string(), "here: `Sam Sample` could be 1 or 2; write the id");
    }
}
