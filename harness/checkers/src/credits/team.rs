//! Reading one file's list of members, whatever its layout.

use std::sync::LazyLock;

use regex::Regex;

use super::names::{Entry, Likeness, Vocabulary};
use super::pages::{Line, Place};

const MEMBERS: &str = "authors?|authored|team(?:mates?)?|group|members?|names?|students?|partners?|\
    contributors?|credits|developers?|programmers?|people|by|autor(?:en|es|i|s|a)?|auteurs?|équipe|\
    equipe|equipo|grupo|gruppe|groupe|gruppo|integrantes|membres|mitglieder|nombres?|noms?|namen|nome|\
    nhóm|авторы?|команда|группа|участники|作者|组员|成员|小组成员|姓名|团队|メンバー|氏名|名前|팀원?|이름|작성자|الفريق";
const HELPERS: &str = r"help(?:ers?|ed|s)?|thanks?|thx|acknowledge?ments?|assist(?:ance|ed|ants?)|tas?
    |tutors?|instructors?|prof(?:essor)?|teachers?|lecturers?|mentors?|advice|consulted|discussed
    |sources?|references?|ayuda|gracias|merci|aide|hilfe|danke?|спасибо|помощь|感谢|致谢";

/// What the names after a label are.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Members,
    /// `Collaborators` are members in some courses and helpers in others.
    Either,
    Helpers,
    /// A date, a course, a description.
    Other,
}

/// What one file says of the team.
#[derive(Debug, Default)]
pub struct Team {
    /// Everyone who may be a member.
    pub members: Vec<String>,
    /// How many members there are for certain.
    pub at_least: usize,
    /// Lines that may or may not name a member.
    pub doubts: Vec<String>,
}

impl Team {
    pub fn on(page: &[Line], vocabulary: &Vocabulary) -> Team {
        let (mut labelled, mut bare) = (Team::default(), Team::default());
        // The label that the next lines fall under, and whether any name has come under it.
        let mut open: Option<(Role, bool)> = None;
        let mut blanks = 0;
        for line in page {
            blanks = if line.text.is_empty() { blanks + 1 } else { 0 };
            if blanks > 0 {
                open = open.filter(|&(_, filled)| !filled && blanks < 3);
                continue;
            }
            for (label, rest) in clauses(&line.text) {
                open = label.map(|role| (role, false)).or(open);
                if line.given || rest.is_empty() {
                    continue;
                }
                let named = match open {
                    Some((Role::Helpers, _)) => true,
                    Some((Role::Other, _)) if label.is_some() => {
                        bare.doubt_if(
                            line.place == Place::Head && vocabulary.mentions_someone(rest),
                            line,
                        );
                        false
                    }
                    Some((role @ (Role::Members | Role::Either), _)) => {
                        labelled.add(line, rest, Some(role), vocabulary)
                    }
                    _ => line.place == Place::Head && bare.add(line, rest, None, vocabulary),
                };
                open = open
                    .filter(|_| named || line.text.ends_with(':'))
                    .map(|(role, _)| (role, named));
            }
        }
        if labelled.members.is_empty() {
            bare.doubts.append(&mut labelled.doubts);
            return bare;
        }
        labelled
    }

    /// Takes the names in `text`, and tells whether there were any.
    fn add(&mut self, line: &Line, text: &str, role: Option<Role>, words: &Vocabulary) -> bool {
        let entries = words.entries(text, role.is_some());
        let is = |likeness| move |entry: &&Entry| entry.likeness == likeness;
        let single = |entry: &Entry| !entry.text.contains(' ');
        let mut names: Vec<&Entry> = entries.iter().filter(is(Likeness::Name)).collect();
        // `Ana, Ben and Chen` is a list of names, though no word of it alone would be.
        if role.is_none()
            && entries.len() > 1
            && entries.iter().all(|e| e.likeness > Likeness::No && single(e))
        {
            names = entries.iter().collect();
        }
        let prose =
            entries.iter().any(|e| e.likeness == Likeness::No && e.text.split(' ').count() > 4);
        if names.is_empty() || line.place == Place::Astray || prose && role.is_none() {
            let maybe = !prose && entries.iter().any(|entry| entry.likeness > Likeness::No);
            self.doubt_if(maybe || words.mentions_someone(text), line);
            return false;
        }
        // Beside a full name, a word in lower case is a login.
        if names.iter().any(|name| !single(name) && name.text.starts_with(char::is_uppercase)) {
            names.retain(|name| !name.text.starts_with(char::is_lowercase) || !single(name));
        }
        let mut names: Vec<String> = names.iter().map(|name| name.text.clone()).collect();
        let surname_first = text.split(';').all(|one| one.matches(',').count() == 1)
            && names.len() == 2 * text.split(';').count()
            && names.iter().step_by(2).all(|name| !name.contains(' '))
            && !text.contains(" and ");
        if surname_first {
            names = names.chunks(2).map(|pair| pair.join(", ")).collect();
        }
        names.retain(|name| !self.members.contains(name));
        let singles = names.iter().filter(|name| !name.contains(' ')).count();
        if role != Some(Role::Either) {
            // Among full names, a single word may be a role or a town.
            self.at_least += if singles < names.len() { names.len() - singles } else { singles };
        }
        self.members.extend(names.into_iter().take(MOST_KEPT.saturating_sub(self.members.len())));
        true
    }

    fn doubt_if(&mut self, doubtful: bool, line: &Line) {
        if doubtful {
            self.doubts.push(line.text.clone());
        }
    }
}

/// The most names that are kept of one file.
const MOST_KEPT: usize = 50;

/// The members of all files together. `Ana` in one file is `Ana Lopez` in another.
pub fn everyone(teams: &[Team]) -> Vec<&str> {
    let mut all: Vec<&str> = Vec::new();
    for team in teams {
        let shares_a_word = |known: &str, name: &str| {
            name.split([' ', ','])
                .any(|word| known.split(' ').any(|w| w.eq_ignore_ascii_case(word)))
        };
        let new =
            team.members.iter().filter(|name| !all.iter().any(|known| shares_a_word(known, name)));
        let new: Vec<&str> = new.map(String::as_str).collect();
        all.extend(new);
    }
    all
}

/// Cuts a line at its labels. Only the first clause can lack one.
fn clauses(line: &str) -> Vec<(Option<Role>, &str)> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        let filler = r"(?:(?:our|my|the|full|of|and|student|project|lab|special|outside|other|list|ids?)\s+)*";
        let member =
            format!(r"{filler}(?:(?:{MEMBERS})(?:\(s\))?\s*{filler})+(?:ids?\s*)?\#?\d*\s*");
        let pattern = format!(
            r"(?ix)
            (?P<other> ^(?:team|group|file|class|program|project|course)\s*(?:name|number)\s*[:：] )
          | (?P<helpers> (?:\bwith\s+(?:some\s+|the\s+)?)? \b(?:{HELPERS})\b (?:\(s\))? (?:\s+(?:from|by|to|with|of)\b)? \s*[:：]? )
          | (?P<either> \b(?:collaborat\w+(?:\s+with)?|worked\s+with)\b \s*[:：]? )
          | (?P<members> (?:^|\b){member}(?:\([^()]*\)\s*)?(?:[:：=]|[-–—]\s|\t|(?:is|are)\s) | ^{member}$ | [@\\]authors?\b:? | ^by\s
              | ^authors?\s | ^we\s+are\s | ^i\s+am\s | ^(?:copyright|©)(?:\s*\(c\))? | \s(?-i:by)\s(?P<capital>(?-i:\p{{Lu}}))
              | \b(?:written|created|made|submitted|done|coded|prepared|developed)\s+by\b:? | \bwork\s+of\b )
          | (?P<topic> ^@\w+ | ^\p{{L}}[\p{{L}}\ ]{{0,20}}:(?:\s|$) | \b(?:date|course|section|class|due):)"
        );
        Regex::new(&pattern).expect("it is valid")
    });
    let mut clauses = Vec::new();
    let (mut role, mut from) = (None, 0);
    for found in LABEL.captures_iter(line) {
        let whole = found.get(0).expect("it matched");
        let roles =
            [("helpers", Role::Helpers), ("either", Role::Either), ("members", Role::Members)];
        let mut next =
            roles.iter().find(|(name, _)| found.name(name).is_some()).map_or(Role::Other, |r| r.1);
        if next == Role::Other && found.name("topic").is_some() && names_helpers(whole.as_str()) {
            next = Role::Helpers;
        }
        // In `helped by`, and in `thanks to the team of ...`, the helpers go on.
        if role == Some(Role::Helpers) && !whole.as_str().contains(':') {
            continue;
        }
        let before = line[from..whole.start()].trim();
        // `Sam Sample (TA)` is a helper, and so is the subject of `Sam Sample helped us`.
        if next == Role::Helpers
            && role.is_none()
            && !whole.as_str().contains(':')
            && speaks_back(line, whole)
        {
            let (earlier, sentence) = line.split_at(sentence_start(&line[..whole.start()]));
            let mut clauses = if earlier.is_empty() { Vec::new() } else { self::clauses(earlier) };
            clauses.push((Some(Role::Helpers), sentence));
            return clauses;
        }
        if role.is_some() || !before.is_empty() {
            clauses.push((role, before));
        }
        role = Some(next);
        from = found.name("capital").map_or(whole.end(), |capital| capital.start());
    }
    clauses.push((role, line[from..].trim()));
    clauses
}

/// Where the last sentence starts. A title or an initial, as in `Prof. J. Sample`, ends none.
fn sentence_start(text: &str) -> usize {
    let ends_sentence = |&(at, _): &(usize, &str)| {
        let word = text[..at].rsplit(' ').next().unwrap_or_default();
        word.chars().count() > 1
            && !["dr", "mr", "mrs", "ms", "prof"].contains(&&*word.to_lowercase())
    };
    text.rmatch_indices(". ").find(ends_sentence).map_or(0, |(at, _)| at + 2)
}

fn names_helpers(label: &str) -> bool {
    static ANY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!(r"(?ix)\b(?:{HELPERS})\b")).expect("it is valid"));
    ANY.is_match(label)
}

/// Whether a word for helping is said of the name before it.
fn speaks_back(line: &str, word: regex::Match) -> bool {
    word.as_str().trim().eq_ignore_ascii_case("helped")
        || !line[word.end()..].contains(char::is_alphabetic)
}
