//! Distinguishes people's names from other words.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

/// Words that are common in titles, descriptions and placeholders.
const ORDINARY: &str = "a about above after algorithm algorithms all alone also am analysis and \
    answer answers any are as ask asks assignment at author authors auto basic be because below best \
    big binary book books bot bound bounds but by call can card cards case class client code college \
    complexity computer constants course created cs data date deck default department design does due \
    each email engineering every everyone example exercise fall file fill final first fish fixme for \
    friday from full function functions game games generated get go goes greedy group hand has have \
    helper helpers here homework how hw i id if import imports in info input insert institute integer \
    intro is it its java just keep lab last level license list logic loop main me member members \
    memory message messages method methods monday my myself n/a na name names network new no nobody \
    none not notes nothing number o of on one only opponent or other our output own page part \
    person play player plays problem program project put python question questions random rank ranks \
    read readme replace report reserved rights root roots run runs rust saturday school science search \
    section self server set sheet simple smart solo source spring square starter state step steps \
    strategy structures student students sunday tbd team template term test that the their them then \
    these this three thursday time to todo track tuesday turn two university unknown up usage use used \
    user uses using variables version was we wednesday week what when which who winter with work \
    worked write written xxx you your yourname yours january february march september october \
    november december";
/// Ordinary words that are also people's names.
const ALSO_NAMES: &str = "an can do example fish go he king lane long ma no page sample so song sun \
    to young";
/// Ordinary words that are also given names.
const GIVEN_NAMES: &str = "april art august bill bob chase dawn drew eve faith frank grace grant guy \
    hope jack joy june mark max may miles pat ray rich rob rose sue summer will";
/// Words that stand where a name has yet to be filled in.
const PLACEHOLDERS: &str = "alone author authors everyone fill first fixme group here id insert just \
    last me member members my myself n/a na name names nobody none nothing one only partner person \
    self solo student students tbd team todo two unknown user xxx you your yourname yours";
/// Lowercase words that can be part of a name.
const PARTICLES: &str = "al bin da de del della den der di dos du el ibn la le ten ter van von y";

/// How likely it is that a phrase is a person's name.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Confidence {
    No,
    Maybe,
    Name,
}

/// One item of a list, without any student number or email address.
pub struct Phrase {
    pub text: String,
    pub confidence: Confidence,
}

/// The words that are known not to be names.
pub struct Vocabulary(HashSet<String>);

impl Vocabulary {
    /// Creates a vocabulary of the ordinary words and the handout's lowercase words.
    pub fn with(handout: &str) -> Self {
        let used = handout.split(|c: char| !c.is_alphabetic());
        let used = used.filter(|word| word.starts_with(char::is_lowercase));
        Vocabulary(ORDINARY.split_whitespace().chain(used).map(str::to_lowercase).collect())
    }

    fn is_ordinary(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        let endings = ["tion", "tions", "sion", "ment", "istic", "ming", "ting", "ity"];
        word.split('-').all(|part| self.0.contains(part))
            || word.len() > 7 && endings.iter().any(|ending| word.ends_with(ending))
    }

    /// Splits a line into phrases. If the line is `labelled`, as by `Team:`, a phrase is more
    /// readily accepted as a name.
    pub fn phrases(&self, line: &str, labelled: bool) -> Vec<Phrase> {
        static BRACKETED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\([^()]*\)|<[^<>]*>|\[[^\[\]]*\]|（[^（）]*）").expect("a valid pattern")
        });
        static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
            let marks = r"[,;&+/|\t、，；،·•]|\s[-–—]\s|\s{3,}|\s\d[.)]\s";
            Regex::new(&format!(r"{marks}|(?i)\s(?:and|und|et|y|e|и|with)\s|和"))
                .expect("a valid pattern")
        });
        let has_id = line.split(|c: char| c.is_whitespace() || c == ',').any(is_id);
        let bare = BRACKETED.replace_all(line, ",");
        // In `Team: [Sam Sample]`, the student filled in the placeholder and kept its brackets.
        let bare = match labelled && !bare.contains(char::is_alphabetic) {
            true => line.replace(['(', ')', '<', '>', '[', ']'], ","),
            false => bare.into_owned(),
        };
        let mut phrases = Vec::new();
        let mut ids = Vec::new();
        for piece in SEPARATOR.split(&bare) {
            let words: Vec<&str> = piece.split_whitespace().collect();
            ids.extend(words.iter().filter(|word| is_id(word)).map(|id| id.to_string()));
            for words in words.split(|word| is_id(word)) {
                phrases.extend(self.phrase(words, labelled, has_id));
            }
        }
        if phrases.is_empty() {
            let confidence = |id: &str| match (labelled, id.contains('@')) {
                (true, _) => Confidence::Name,
                (false, true) => Confidence::Maybe,
                (false, false) => Confidence::No,
            };
            phrases
                .extend(ids.into_iter().map(|text| Phrase { confidence: confidence(&text), text }));
        }
        phrases
    }

    fn phrase(&self, words: &[&str], labelled: bool, has_id: bool) -> Option<Phrase> {
        let numbered = words.last().is_some_and(|word| word.starts_with(char::is_numeric));
        let words: Vec<&str> = words
            .iter()
            .map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation() || c.is_numeric()))
            .filter(|word| word.contains(char::is_alphabetic))
            .filter(|word| !["id", "jr", "sr"].contains(&word.to_lowercase().as_str()))
            .collect();
        let confidence = match self.confidence(&words, labelled || has_id) {
            // A phrase such as `Linear Algebra 101` is more likely to be a course than a person.
            Confidence::Name if numbered && !labelled => Confidence::Maybe,
            confidence => confidence,
        };
        (!words.is_empty()).then(|| Phrase { text: words.join(" "), confidence })
    }

    fn confidence(&self, words: &[&str], name_expected: bool) -> Confidence {
        let full = || words.iter().filter(|word| word.chars().count() > 1 || !word.is_ascii());
        let unknown = full().filter(|word| !self.is_ordinary(word)).count();
        let ordinary = full()
            .filter(|word| self.is_ordinary(word) && !is_also_a_name(word))
            .filter(|word| !is_listed_in(PARTICLES, word))
            .count();
        let code = words.iter().any(|word| word.contains(['=', '(', '_', ':', '^', '{', '"']));
        let capitals = words.iter().all(|word| is_capital(word) || is_listed_in(PARTICLES, word));
        if code || words.len() > 6 {
            return Confidence::No;
        }
        if unknown == 0 && (ordinary > 0 || !name_expected) {
            return confidence_in_ordinary_words(words, capitals, name_expected);
        }
        if name_expected {
            return match ordinary {
                0 if full().count() > 0 && (capitals || words.len() <= 4) => Confidence::Name,
                1 if capitals && unknown > 0 => Confidence::Name,
                _ if unknown >= ordinary && unknown > 0 => Confidence::Maybe,
                _ => Confidence::No,
            };
        }
        match words {
            [word] if word.chars().all(is_caseless) => match word.chars().count() {
                2 | 3 => Confidence::Name,
                _ => Confidence::Maybe,
            },
            [_] if capitals => Confidence::Maybe,
            [_, _, ..] if capitals && ordinary == 0 && words.len() <= 5 => Confidence::Name,
            [_, _, ..] if capitals && unknown >= ordinary => Confidence::Maybe,
            [_, _] | [_, _, _] if unknown == words.len() => Confidence::Maybe,
            _ => Confidence::No,
        }
    }

    /// Whether a sentence seems to have someone's full name in it.
    pub fn mentions_someone(&self, line: &str) -> bool {
        let words: Vec<&str> = line.split([' ', ',', '.', ':', '(', ')']).collect();
        let name = |word: &&str| {
            word.chars().count() > 1
                && word.chars().all(char::is_alphabetic)
                && is_capital(word)
                && (!self.is_ordinary(word) || is_also_a_name(word))
        };
        words.windows(2).filter(|pair| pair.iter().all(name)).any(|pair| {
            is_listed_in(GIVEN_NAMES, pair[0]) || !pair.iter().all(|w| self.is_ordinary(w))
        })
    }
}

/// Any word can be a name, as in `Will Best`, so ordinary words after a label are never simply
/// rejected.
fn confidence_in_ordinary_words(words: &[&str], capitals: bool, name_expected: bool) -> Confidence {
    let has_given_name = words.first().is_some_and(|word| is_listed_in(GIVEN_NAMES, word));
    match words.len() {
        _ if words.iter().any(|word| is_listed_in(PLACEHOLDERS, word)) => Confidence::No,
        1 | 2 if name_expected && capitals && has_given_name => Confidence::Name,
        1..=3 if name_expected && (capitals || has_given_name) => Confidence::Maybe,
        1..=3 if capitals && has_given_name => Confidence::Maybe,
        _ => Confidence::No,
    }
}

fn is_also_a_name(word: &str) -> bool {
    is_listed_in(ALSO_NAMES, word) || is_listed_in(GIVEN_NAMES, word)
}

fn is_listed_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn is_capital(word: &str) -> bool {
    let word = word
        .rsplit(['-', '\''])
        .next()
        .filter(|_| word.starts_with(char::is_lowercase))
        .unwrap_or(word);
    word.starts_with(|c: char| c.is_uppercase() || is_caseless(c))
}

fn is_caseless(c: char) -> bool {
    c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()
}

/// Whether the word is an email address or a student number.
fn is_id(word: &str) -> bool {
    word.is_ascii()
        && (word.find('@').is_some_and(|at| at > 0)
            || word.chars().filter(char::is_ascii_digit).count() >= 5 && !word.contains(['-', '/']))
}
