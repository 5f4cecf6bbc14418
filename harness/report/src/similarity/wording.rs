//! Finds copies by their comments, strings and names. This is the only evidence when a program is
//! so short that its structure proves nothing.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::Profile;
use super::groups::indexes_by_key;
use super::phrases::{Phrase, words};

/// Three unusual words are enough evidence, and so are eight ordinary words in comments.
const MIN_POINTS: usize = 8;
const POINTS_FOR_UNUSUAL_WORD: usize = 3;
const MAX_PHRASES_QUOTED: usize = 3;
/// Words that beginners choose independently, whatever the task.
const ORDINARY: &str = "add age all amount and ans answer are area arg argc args argv arr array \
    average avg buf buffer calculate char count counter data digit digits enter equal equals first \
    for from get give hello here idx index inp input int integer integers invalid item items larger \
    largest left len length line lines list lst main max maximum min minimum name new not num number \
    numbers nums one out output please print product program read reader res result right scan \
    scanner second size smaller smallest solution solve str string sum temp text that the third \
    this three tmp total two type user val value values was what with word words world you your";

/// The text that students were given.
pub(super) struct Given {
    /// Its words, with a space around each.
    text: String,
    ordinary: HashSet<String>,
}

impl Given {
    pub fn new(handout: &str, starter: &Profile) -> Given {
        let starter = starter.phrases.iter().flat_map(|phrase| words(&phrase.text));
        let text = format!(" {handout} {} ", Vec::from_iter(starter).join(" "));
        let ordinary = text.split_whitespace().chain(ORDINARY.split_whitespace());
        Given { ordinary: ordinary.map(str::to_owned).collect(), text }
    }

    fn contains(&self, words: &[String]) -> bool {
        self.text.contains(&format!(" {} ", words.join(" ")))
    }
}

pub(super) struct Copies {
    pub members: Vec<usize>,
    /// The most unusual of the phrases that they all have.
    pub evidence: Vec<String>,
}

/// Returns the sets of programs that have the same structure and the same unusual wording, each
/// under the index of its first member.
pub(super) fn copies(profiles: &[Profile], given: &Given) -> HashMap<usize, Copies> {
    // A phrase that no other program has, such as the author's name, does not make a copy differ.
    let holders = counts(profiles.iter().flat_map(|profile| &profile.phrases));
    let repeated = |program: usize| -> Vec<&Phrase> {
        profiles[program].phrases.iter().filter(|phrase| holders[phrase] > 1).collect()
    };
    let sets =
        indexes_by_key((0..profiles.len()).map(|it| (profiles[it].structure(), repeated(it))));
    let phrases = || sets.iter().map(|members| &profiles[members[0]].phrases);
    let vocabulary = |phrases: &Vec<Phrase>| -> HashSet<String> {
        phrases.iter().flat_map(|phrase| words(&phrase.text)).collect()
    };
    let usage = Usage {
        given,
        phrases: counts(phrases().flatten()),
        words: counts(phrases().flat_map(vocabulary)),
        most: 1 + sets.len() / 10,
    };
    let with_evidence = |members: &Vec<usize>| {
        let evidence = usage.evidence(repeated(members[0]))?;
        Some((members[0], Copies { members: members.clone(), evidence }))
    };
    sets.iter().filter(|members| members.len() > 1).filter_map(with_evidence).collect()
}

/// How many different programs use each phrase and each word.
struct Usage<'a> {
    given: &'a Given,
    phrases: HashMap<&'a Phrase, usize>,
    words: HashMap<String, usize>,
    /// A word or a phrase is ordinary if more programs than this use it.
    most: usize,
}

impl Usage<'_> {
    /// Returns the phrases to quote, if they are together too unusual to be the same by chance.
    fn evidence(&self, mut phrases: Vec<&Phrase>) -> Option<Vec<String>> {
        // A comment that several different programs have usually comes from an editor's template.
        phrases
            .retain(|it| self.phrases[it] <= self.most && !self.given.contains(&words(&it.text)));
        phrases.sort_by_cached_key(|&phrase| Reverse(self.points(&[phrase])));
        let quoted = phrases.iter().filter(|&&phrase| self.points(&[phrase]) > 0);
        let quoted = quoted.take(MAX_PHRASES_QUOTED).map(|phrase| phrase.text.clone());
        (self.points(&phrases) >= MIN_POINTS).then(|| quoted.collect())
    }

    /// Each word counts once, however often it appears.
    fn points(&self, phrases: &[&Phrase]) -> usize {
        let mut points = HashMap::new();
        for phrase in phrases {
            for word in words(&phrase.text) {
                let is_unusual = word.chars().count() > 2
                    && !self.given.ordinary.contains(&word)
                    && self.words[&word] <= self.most;
                if is_unusual || phrase.is_comment {
                    points.insert(word, if is_unusual { POINTS_FOR_UNUSUAL_WORD } else { 1 });
                }
            }
        }
        points.values().sum()
    }
}

fn counts<T: Hash + Eq>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
