//! Reads the list of team members in one file, whatever its layout.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::lines::{Line, Place};
use super::names::{Confidence, Phrase, Vocabulary};

const MEMBERS: &str = "authors?|authored|team(?:mates?)?|group|members?|names?|students?|partners?|\
    contributors?|credits|developers?|programmers?|people|by|autor(?:en|es|i|s|a)?|auteurs?|équipe|\
    equipe|equipo|grupo|gruppe|groupe|gruppo|integrantes|membres|mitglieder|nombres?|noms?|namen|nome|\
    nhóm|авторы?|команда|группа|участники|作者|组员|成员|小组成员|姓名|团队|メンバー|氏名|名前|팀원?|이름|작성자|الفريق";
const HELPERS: &str = r"help(?:ers?|ed|s)?|thanks?|thx|acknowledge?ments?|assist(?:ance|ed|ants?)|tas?
    |tutors?|instructors?|prof(?:essor)?|teachers?|lecturers?|mentors?|advice|consulted|discussed
    |sources?|references?|ayuda|gracias|merci|aide|hilfe|danke?|спасибо|помощь|感谢|致谢";

/// The role of the people who are named after a label.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Members,
    /// `Collaborators` are members in some courses and helpers in others.
    Either,
    Helpers,
    /// The label introduces something else, such as a date, a course or a description.
    Other,
}

/// The team according to one file.
#[derive(Debug, Default)]
pub struct Team {
    /// Everyone who may be a member.
    pub members: Vec<String>,
    /// The number of people who are certainly members.
    pub at_least: usize,
    /// Lines that may or may not name a member.
    pub unclear_lines: Vec<String>,
}

impl Team {
    pub fn read(lines: &[Line], vocabulary: &Vocabulary) -> Team {
        let (mut labelled, mut unlabelled) = (Team::default(), Team::default());
        // The label that applies to the next lines, and whether a name has followed it yet.
        let mut open: Option<(Role, bool)> = None;
        let mut empty_lines = 0;
        for line in lines {
            empty_lines = if line.text.is_empty() { empty_lines + 1 } else { 0 };
            if empty_lines > 0 {
                open = open.filter(|&(_, filled)| !filled && empty_lines < 3);
                continue;
            }
            for (label, rest) in clauses(&line.text) {
                open = label.map(|role| (role, false)).or(open);
                if line.is_from_starter || rest.is_empty() {
                    continue;
                }
                let named = match open {
                    Some((Role::Helpers, _)) => true,
                    Some((Role::Other, _)) if label.is_some() => {
                        unlabelled.note_unclear_if(
                            line.place == Place::Head && vocabulary.mentions_someone(rest),
                            line,
                        );
                        false
                    }
                    Some((role @ (Role::Members | Role::Either), _)) => {
                        labelled.add(line, rest, Some(role), vocabulary)
                    }
                    _ => line.place == Place::Head && unlabelled.add(line, rest, None, vocabulary),
                };
                open = open
                    .filter(|_| named || line.text.ends_with(':'))
                    .map(|(role, _)| (role, named));
            }
        }
        if labelled.members.is_empty() {
            unlabelled.unclear_lines.append(&mut labelled.unclear_lines);
            return unlabelled;
        }
        labelled
    }

    /// Adds the names in `text`, and returns whether there were any.
    fn add(&mut self, line: &Line, text: &str, role: Option<Role>, words: &Vocabulary) -> bool {
        let phrases = words.phrases(text, role.is_some());
        let is = |confidence| move |phrase: &&Phrase| phrase.confidence == confidence;
        let single = |phrase: &Phrase| !phrase.text.contains(' ');
        let mut names: Vec<&Phrase> = phrases.iter().filter(is(Confidence::Name)).collect();
        // `Ana, Ben and Chen` is a list of names, although none of these words would count as a
        // name on its own.
        if role.is_none()
            && phrases.len() > 1
            && phrases.iter().all(|e| e.confidence > Confidence::No && single(e))
        {
            names = phrases.iter().collect();
        }
        let prose =
            phrases.iter().any(|e| e.confidence == Confidence::No && e.text.split(' ').count() > 4);
        if names.is_empty() || line.place == Place::TooFarDown || prose && role.is_none() {
            let maybe = !prose && phrases.iter().any(|phrase| phrase.confidence > Confidence::No);
            self.note_unclear_if(maybe || words.mentions_someone(text), line);
            return false;
        }
        // Next to a full name, a lowercase word is a username.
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
        self.members.extend(names.into_iter().take(MAX_NAMES.saturating_sub(self.members.len())));
        true
    }

    fn note_unclear_if(&mut self, is_unclear: bool, line: &Line) {
        if is_unclear {
            self.unclear_lines.push(line.text.clone());
        }
    }
}

/// At most this many names are kept from one file.
const MAX_NAMES: usize = 50;

/// Returns the members that any file names. `Ana` in one file and `Ana Sample` in another count as
/// one person.
pub fn everyone(teams: &[Team]) -> Vec<&str> {
    let mut all = Vec::new();
    let mut known_words = HashSet::new();
    for team in teams {
        let is_known = |word: &str| known_words.contains(&word.to_ascii_lowercase());
        let names = team.members.iter().map(String::as_str);
        let new: Vec<&str> = names.filter(|name| !name.split([' ', ',']).any(is_known)).collect();
        known_words
            .extend(new.iter().flat_map(|name| name.split(' ')).map(str::to_ascii_lowercase));
        all.extend(new);
    }
    all
}

/// Splits a line at its labels. Only the first clause can have no label.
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
        Regex::new(&pattern).expect("a valid pattern")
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
        // In `helped by` and `thanks to the team of ...`, the names that follow are still helpers.
        if role == Some(Role::Helpers) && !whole.as_str().contains(':') {
            continue;
        }
        let before = line[from..whole.start()].trim();
        // `Sam Sample (TA)` is a helper, and so is the subject of `Sam Sample helped us`.
        if next == Role::Helpers
            && role.is_none()
            && !whole.as_str().contains(':')
            && refers_to_previous_name(line, whole)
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

/// Returns the offset of the last sentence. The full stop after a title or an initial, as in `Prof.
/// J. Sample`, does not end a sentence.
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
        LazyLock::new(|| Regex::new(&format!(r"(?ix)\b(?:{HELPERS})\b")).expect("a valid pattern"));
    ANY.is_match(label)
}

/// Whether a word such as `helped` or `TA` describes the name before it.
fn refers_to_previous_name(line: &str, word: regex::Match) -> bool {
    word.as_str().trim().eq_ignore_ascii_case("helped")
        || !line[word.end()..].contains(char::is_alphabetic)
}
