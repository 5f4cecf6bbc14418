//! The headings that people and course systems put above their columns. They are compared in
//! lower case, with letters and digits alone, and the earlier in a list is preferred.

use unicode_normalization::UnicodeNormalization;

pub type Headings = &'static [&'static str];

/// Columns that tell one student from another.
#[rustfmt::skip]
pub const ID: Headings = &[
    "id", "identifier", "canvasuserid", "username", "orgdefinedid", "studentid", "sid", "userid",
    "sisuserid", "sisloginid", "loginid", "login", "netid", "user", "idnumber", "studentnumber",
    "studentno", "matrikelnummer", "identifiant", "identificador", "github", "githubusername",
    "email", "emailaddress", "studentemail", "mail", "emailadresse", "adressedecourriel",
];
#[rustfmt::skip]
pub const NAME: Headings = &[
    "fullname", "name", "studentname", "student", "vollständigername", "nomcomplet",
    "nombrecompleto",
];
pub const FIRST_NAME: Headings = &["firstname", "givenname", "first", "vorname", "prénom"];
pub const LAST_NAME: Headings = &["lastname", "surname", "familyname", "last", "nachname", "nom"];
pub const SECTION: Headings = &["section", "sections", "sectionname", "tutorial"];
pub const GROUP: Headings =
    &["group", "groupname", "team", "teamname", "gruppe", "groupe", "grupo"];

/// The time of handing in, in Moodle's grading worksheet.
#[rustfmt::skip]
pub const WORKSHEET_TIME: Headings = &[
    "lastmodifiedsubmission", "zuletztgeändertabgabe", "dernièremodificationtravailremis",
    "últimamodificaciónentrega",
];
#[rustfmt::skip]
pub const TIME: Headings = &[
    "handedin", "handedinat", "handin", "handintime", "submittedat", "submitted", "submittedon",
    "submissiontime", "submissiondate", "datesubmitted", "timestamp", "datetime", "time", "date",
];
#[rustfmt::skip]
pub const EXTENSION: Headings = &[
    "deadline", "newdeadline", "until", "extendedto", "extension", "due", "duedate", "newduedate",
    "days", "extradays", "date",
];

pub const GRADE: Headings =
    &["grade", "bewertung", "calificación", "score", "points", "mark", "note"];
pub const MAXIMUM: Headings =
    &["maximumgrade", "bestwertung", "notemaximale", "calificaciónmáxima", "maxpoints"];

pub const CHECK: Headings = &["check", "question", "part"];
pub const POINTS: Headings = &["points", "mark", "marks", "score", "grade"];
pub const COMMENT: Headings = &["comment", "comments", "reason", "feedback", "notes", "note"];
pub const MARKER: Headings = &["by", "markedby", "marker", "grader", "ta"];

/// What starts a row that sums up the others.
pub const SUM: Headings = &["total", "totals", "average", "classaverage", "mean", "median"];

/// The form in which headings are compared.
pub fn squash(text: &str) -> String {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a cell is a heading above students.
pub fn is_about_students(cell: &str) -> bool {
    let cell = squash(cell);
    [ID, NAME, FIRST_NAME, LAST_NAME, GROUP].iter().any(|list| list.contains(&cell.as_str()))
        || is_member(&cell)
}

/// Whether a squashed heading is like "Member 2", in a table with one row for each group.
pub fn is_member(heading: &str) -> bool {
    let word = heading.trim_end_matches(|c: char| c.is_ascii_digit());
    ["member", "members", "partner"].contains(&word) || word == "student" && word != heading
}
