//! Finds by experiment the words that a program takes for yes and no.
//!
//! A word is only ever tried in its own sense, so a program that has yes and no the wrong way
//! round stays wrong.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use viva_languages::{Source, syntax};
use viva_model::dialogue::{End, Limit, run_cases};

use super::game::Game;
use super::player::{NAME, Table};
use super::reading::numbers;

/// Between them, the first two get both answers for every list.
pub const PROBES: [i64; 3] = [77, 178, 255];
/// The most pairs of words that are tried, each in two games at most.
const MOST_PAIRS: usize = 48;
const STOCK: &str = "y/n 1/0 Y/N Yes/No YES/NO 1/2 true/false True/False t/f si/no sí/no s/n \
    S/N sim/não sim/nao oui/non o/n ja/nein ja/nee j/n да/нет tak/nie 是/否";

/// Two words that a prompt offers: in brackets, around a stroke or an "or", or in quotes.
static OFFERS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"[(\[]\W*(\w+)\W+(?:\w+\W+)?(\w+)\W*[)\]]",
        r"(\w+)\W?\s*(?:/|\sor\s)\s*\W?(\w+)",
        r#"(?s)['"\[(](\w+)['"\])].*?['"\[(](\w+)['"\])]"#,
        r"(?si)(\w+)\W*(?:for|=|if)\s*yes\b.*?(\w+)\W*(?:for|=|if)\s*no",
    ]
    .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
});

#[derive(Clone, Debug, PartialEq)]
pub struct Dialect {
    pub yes: String,
    pub no: String,
    /// What to type before the first list, where Enter, a name or a yes does not do.
    pub opener: Option<String>,
}

impl Dialect {
    pub fn word(&self, yes: bool) -> &str {
        if yes { &self.yes } else { &self.no }
    }
}

/// A dialect, and the games that tried it.
pub struct Trial {
    pub dialect: Dialect,
    pub games: Vec<Game>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    None,
    /// The program's result changes with the answers.
    Heard,
    Understood,
}

impl Trial {
    fn effect(&self) -> Effect {
        let [one, other, ..] = &self.games[..] else { return Effect::None };
        let values =
            |game: &Game| game.statements.iter().map(|said| said.value).collect::<Vec<_>>();
        let ending =
            |game: &Game| game.ending().iter().map(|s| s.remarks.clone()).collect::<String>();
        let answered =
            |game: &Game| !game.gave_up && !game.skipped_a_list() && !game.lists().is_empty();
        let sound = |game: &Game| game.sound_results().iter().any(|sum| values(game).contains(sum));
        if !answered(one)
            || !answered(other)
            || one.broke() != other.broke()
            || ending(one) == ending(other)
        {
            Effect::None
        } else if sound(one) && sound(other) {
            Effect::Understood
        } else if one.broke() {
            Effect::None
        } else {
            Effect::Heard
        }
    }

    /// No other words could change the outcome, or trying them would take too long.
    fn is_dead_end(&self) -> bool {
        self.games.iter().all(|game| {
            let slow = matches!(game.transcript.end, End::Limit(limit) if limit != Limit::Output);
            slow || game.transcript.typed().next().is_none()
        })
    }

    fn saw_a_list(&self) -> bool {
        self.games.iter().any(|game| !game.lists().is_empty())
    }

    /// All that the program says around its first question.
    fn instructions(&self) -> [&str; 3] {
        let Some(game) = self.games.first() else { return [""; 3] };
        let turn = game.questions.first().map_or(0, |question| question.turn);
        let (this, next) = (game.screens.get(turn), game.screens.get(turn + 1));
        let first = game.screens.first().map(|screen| screen.heading());
        [this.map(|s| s.prompt()), next.map(|s| s.heading()), first].map(Option::unwrap_or_default)
    }
}

/// The dialect that works best, and whether there is good reason to think it the program's own.
pub fn learn(table: &Table, sources: &[Source]) -> Result<(Trial, bool)> {
    let rules = table.rules;
    let dialect = Dialect { yes: rules.yes.clone(), no: rules.no.clone(), opener: None };
    let games = run_cases(table.program, &PROBES, |&secret| table.play(secret, &dialect))?;
    let mut best = Trial { dialect, games };
    if !best.saw_a_list() && !best.is_dead_end() {
        best = find_opener(table, best)?;
    }
    if best.effect() == Effect::Understood {
        return Ok((best, true));
    }
    let offered = offered(best.instructions());
    let names_yes = |text: &str| words(text).any(|word| word.eq_ignore_ascii_case(&rules.yes));
    let offers_yes = best.instructions().into_iter().any(names_yes);
    let literals = literal_words(sources);
    let has_clue = offers_yes || literals.iter().any(|word| sense(word) == Some(true));
    let mut rounds = vec![offered];
    if !best.is_dead_end() {
        rounds.push(stock().map(owned).chain(from_literals(&literals, &best.dialect)).collect());
    }
    let mut tried = vec![best.dialect.clone()];
    for (round, pairs) in rounds.into_iter().enumerate() {
        let first_new = tried.len();
        for (yes, no) in pairs {
            let dialect = Dialect { yes, no, opener: best.dialect.opener.clone() };
            if tried.len() <= MOST_PAIRS && dialect.yes != dialect.no && !tried.contains(&dialect) {
                tried.push(dialect);
            }
        }
        for (index, trial) in try_all(table, &tried[first_new..])?.into_iter().enumerate() {
            // Where nothing has an effect, the fault is best shown in the prompt's own words.
            let own_words =
                (round, index) == (0, 0) && !offers_yes && sense(&trial.dialect.yes).is_some();
            if trial.effect() > best.effect() || own_words && trial.effect() == best.effect() {
                best = trial;
            }
        }
        if best.effect() == Effect::Understood {
            break;
        }
    }
    let sure = has_clue || best.effect() > Effect::None || best.dialect != tried[0];
    Ok((best, sure))
}

fn find_opener(table: &Table, first: Trial) -> Result<Trial> {
    let offered = offered(first.instructions()).into_iter().map(|(yes, _)| yes);
    let openers = offered.chain(["1", "y", NAME, "255", "8", "start"].map(str::to_owned));
    let dialects: Vec<_> =
        openers.map(|opener| Dialect { opener: Some(opener), ..first.dialect.clone() }).collect();
    let trials = try_all(table, &dialects)?.into_iter().filter(Trial::saw_a_list);
    let fullest = |trial: &Trial| trial.games[0].lists().iter().filter(|l| l.is_right()).count();
    Ok(trials.rev().max_by_key(fullest).unwrap_or(first))
}

/// Plays one game in each dialect, and a second where the first came to an end.
fn try_all(table: &Table, dialects: &[Dialect]) -> Result<Vec<Trial>> {
    let firsts = run_cases(table.program, dialects, |dialect| table.play(PROBES[0], dialect))?;
    let trial =
        |(dialect, game): (&Dialect, Game)| Trial { dialect: dialect.clone(), games: vec![game] };
    let mut trials: Vec<_> = dialects.iter().zip(firsts).map(trial).collect();
    let hopeful = |trial: &&mut Trial| trial.games[0].finished() || trial.games[0].seems_over();
    let mut hopeful: Vec<_> = trials.iter_mut().filter(hopeful).collect();
    let seconds =
        run_cases(table.program, &hopeful, |trial| table.play(PROBES[1], &trial.dialect))?;
    for (trial, game) in hopeful.iter_mut().zip(seconds) {
        trial.games.push(game);
    }
    Ok(trials)
}

type Pair = (String, String);

fn owned((yes, no): (&str, &str)) -> Pair {
    (yes.to_owned(), no.to_owned())
}

fn stock() -> impl Iterator<Item = (&'static str, &'static str)> {
    STOCK.split(' ').filter_map(|pair| pair.split_once('/'))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether a word is known to mean yes, or no. Digits mean what the prompt says.
fn sense(word: &str) -> Option<bool> {
    let word = word.to_lowercase();
    let known = stock().filter(|_| !word.starts_with(|c: char| c.is_ascii_digit()));
    let mut senses = known.flat_map(|(yes, no)| [(yes, true), (no, false)]);
    senses.find(|(known, _)| known.to_lowercase() == word).map(|(_, sense)| sense)
}

/// The pairs that the program's own words suggest, each with its yes first.
fn offered(instructions: [&str; 3]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for text in instructions {
        let no_first = words(text).filter(|word| word.len() > 1).find_map(sense) == Some(false);
        let digits: Vec<_> =
            numbers(text).iter().map(|n| n.value).filter(|n| (0..=2).contains(n)).collect();
        let digits = digits.last_chunk().map(|[a, b]| (a.to_string(), b.to_string()));
        let matches = OFFERS.iter().filter_map(|offer| offer.captures_iter(text).last());
        for (a, b) in matches.map(|found| owned((&found[1], &found[2]))).chain(digits) {
            let numeric = a.parse::<u8>().is_ok();
            let swapped =
                sense(&a) == Some(false) || sense(&b) == Some(true) || numeric && no_first;
            let (yes, no) = if swapped { (b, a) } else { (a, b) };
            if sense(&yes) != Some(false) && sense(&no) != Some(true) {
                pairs.extend([(yes.clone(), no.clone()), (yes.to_lowercase(), no.to_lowercase())]);
            }
        }
    }
    pairs
}

/// The source's literals that are short enough to be an answer.
fn literal_words(sources: &[Source]) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for literal in sources.iter().flat_map(syntax::string_literals) {
        let word = literal.text.trim();
        let short = (1..=12).contains(&word.chars().count());
        let plain = word.chars().all(char::is_alphabetic) || ["+", "-"].contains(&word);
        if short && plain && found.len() < MOST_PAIRS && !found.iter().any(|known| known == word) {
            found.push(word.to_owned());
        }
    }
    found
}

/// Each word as a yes, with its neighbour or a known no; then each as a no.
fn from_literals(words: &[String], usual: &Dialect) -> Vec<Pair> {
    let known_no = words.iter().find(|word| sense(word) == Some(false)).unwrap_or(&usual.no);
    let neighbours = words.windows(2).map(|pair| (&pair[0], &pair[1]));
    let as_yes = words.iter().map(|word| (word, known_no));
    let as_no = words.iter().map(|word| (&usual.yes, word));
    let pairs = neighbours.chain(as_yes).chain(as_no);
    let sound = pairs.filter(|(yes, no)| sense(yes) != Some(false) && sense(no) != Some(true));
    sound.map(|(yes, no)| owned((yes, no))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_offers_its_words_in_their_own_sense() {
        for (prompt, yes, no) in [
            ("Is it there? [Y/n] ", "y", "n"),
            ("Onko se listassa (kyllä tai ei)? ", "kyllä", "ei"),
            ("Type 'here' if you see it and 'gone' if not", "here", "gone"),
            ("Is it there? (no/yes)", "yes", "no"),
            ("Enter 0 for no, 1 for yes: ", "1", "0"),
            ("Card 2: yes = 0, no = 1: ", "0", "1"),
            ("Press a for yes, b for no", "a", "b"),
        ] {
            let pairs = offered([prompt, "", ""]);
            assert!(pairs.contains(&owned((yes, no))), "{prompt}: {pairs:?}");
            assert!(!pairs.contains(&owned((no, yes))), "{prompt}: {pairs:?}");
        }
    }
}
