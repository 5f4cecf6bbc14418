//! The column headings that viva recognises. They are compared after [`normalize`]. If a table has
//! several headings from one list, the one that comes first in the list is used.

use unicode_normalization::UnicodeNormalization;

pub type Headings = &'static [&'static str];

/// Columns that identify a student.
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
#[rustfmt::skip]
pub const GROUP: Headings = &[
    "group", "groupname", "team", "teamname", "gruppe", "groupe", "grupo", "gruppo", "groep",
];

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

/// The columns of Moodle's worksheet that say whether a grade is locked, and work is a draft.
#[rustfmt::skip]
pub const CHANGEABLE: Headings = &[
    "gradecanbechanged", "bewertungkanngeändertwerden", "lanotepeutêtremodifiée",
    "lacalificaciónpuedesercambiada",
];
pub const STATUS: Headings = &["status", "statut", "estado"];

/// The name of the account that Canvas makes for a teacher's "Student View".
pub const TEST_STUDENT: Headings = &["studenttest", "teststudent"];

/// The first cell of a row of totals or averages.
pub const SUM: Headings = &["total", "totals", "average", "classaverage", "mean", "median"];

/// Converts text to lower case and removes everything except letters and digits.
pub fn normalize(text: &str) -> String {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a cell is the heading of a column that identifies students or groups.
pub fn is_about_students(cell: &str) -> bool {
    let cell = normalize(cell);
    [ID, NAME, FIRST_NAME, LAST_NAME, GROUP].iter().any(|list| list.contains(&cell.as_str()))
        || is_member(&cell)
}

/// Whether a normalized heading is like "Member 2", in a table with one row for each group.
pub fn is_member(heading: &str) -> bool {
    let word = heading.trim_end_matches(|c: char| c.is_ascii_digit());
    ["member", "members", "partner"].contains(&word) || word == "student" && word != heading
}
