//! Finds out by experiment which words a program accepts for yes and no.
//!
//! A known word is tried only with its usual meaning, so a program that confuses yes and no still
//! fails.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use viva_languages::{Source, syntax};
use viva_model::dialogue::{End, Limit, run_cases};

use super::game::MagicGame;
use super::player::{GameRunner, PLAYER_NAME};
use super::reading::numbers;

/// The secrets that are played first. For every list, one of the first two is in it and the other
/// is not.
pub const FIRST_SECRETS: [i64; 3] = [77, 178, 255];
/// The maximum number of word pairs to try. Each pair is tried in at most two games.
const MAX_PAIRS: usize = 48;
const COMMON_PAIRS: &str = "y/n 1/0 Y/N Yes/No YES/NO 1/2 true/false True/False t/f si/no sí/no s/n \
    S/N sim/não sim/nao oui/non o/n ja/nein ja/nee j/n да/нет tak/nie 是/否";

/// Patterns for two words that a prompt offers: in brackets, around a slash or "or", in quotes, or
/// as in "a for yes, b for no".
static OFFER_PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"[(\[]\W*(\w+)\W+(?:\w+\W+)?(\w+)\W*[)\]]",
        r"(\w+)\W?\s*(?:/|\sor\s)\s*\W?(\w+)",
        r#"(?s)['"\[(](\w+)['"\])].*?['"\[(](\w+)['"\])]"#,
        r"(?si)(\w+)\W*(?:for|=|if)\s*yes\b.*?(\w+)\W*(?:for|=|if)\s*no",
    ]
    .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
});

/// The words that one program accepts as answers.
#[derive(Clone, Debug, PartialEq)]
pub struct YesNoDialect {
    pub yes: String,
    pub no: String,
    /// What to type before the first list, if the program accepts neither Enter, a name nor a yes.
    pub opener: Option<String>,
}

impl YesNoDialect {
    pub fn word(&self, yes: bool) -> &str {
        if yes { &self.yes } else { &self.no }
    }
}

/// A dialect, and the games that were played to test it.
pub struct DialectTrial {
    pub dialect: YesNoDialect,
    pub games: Vec<MagicGame>,
}

/// How a program reacted to a dialect, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    None,
    /// The program's result changes with the answers, but it is not their sum.
    ChangesResult,
    Understood,
}

impl DialectTrial {
    fn effect(&self) -> Effect {
        let [one, other, ..] = &self.games[..] else { return Effect::None };
        let values = |game: &MagicGame| {
            game.printed_numbers.iter().map(|said| said.value).collect::<Vec<_>>()
        };
        let ending = |game: &MagicGame| {
            game.ending().iter().map(|s| s.result_text.clone()).collect::<String>()
        };
        let answered =
            |game: &MagicGame| !game.gave_up && !game.skipped_a_list() && !game.lists().is_empty();
        let valid = |game: &MagicGame| {
            game.acceptable_results().iter().any(|sum| values(game).contains(sum))
        };
        if !answered(one)
            || !answered(other)
            || one.crashed_or_hit_limit() != other.crashed_or_hit_limit()
            || ending(one) == ending(other)
        {
            Effect::None
        } else if valid(one) && valid(other) {
            Effect::Understood
        } else if one.crashed_or_hit_limit() {
            Effect::None
        } else {
            Effect::ChangesResult
        }
    }

    /// Whether trying other words is useless, because the program reads no input or always runs
    /// into a slow limit.
    fn is_pointless_to_retry(&self) -> bool {
        self.games.iter().all(|game| {
            let slow = matches!(game.transcript.end, End::Limit(limit) if limit != Limit::Output);
            slow || game.transcript.typed().next().is_none()
        })
    }

    fn saw_a_list(&self) -> bool {
        self.games.iter().any(|game| !game.lists().is_empty())
    }

    /// Returns the text that may explain what to type: the first question, the start of the next
    /// turn and the opening.
    fn instructions(&self) -> [&str; 3] {
        let Some(game) = self.games.first() else { return [""; 3] };
        let turn = game.questions.first().map_or(0, |question| question.turn);
        let (this, next) = (game.screens.get(turn), game.screens.get(turn + 1));
        let first = game.screens.first().map(|screen| screen.heading());
        [this.map(|s| s.prompt()), next.map(|s| s.heading()), first].map(Option::unwrap_or_default)
    }
}

/// Returns the dialect that works best, and whether there is good evidence that the program expects
/// it.
pub fn learn(runner: &GameRunner, sources: &[Source]) -> Result<(DialectTrial, bool)> {
    let rules = runner.rules;
    let dialect = YesNoDialect { yes: rules.yes.clone(), no: rules.no.clone(), opener: None };
    let games = run_cases(runner.program, &FIRST_SECRETS, |&secret| runner.play(secret, &dialect))?;
    let mut best = DialectTrial { dialect, games };
    if !best.saw_a_list() && !best.is_pointless_to_retry() {
        best = find_opener(runner, best)?;
    }
    if best.effect() == Effect::Understood {
        return Ok((best, true));
    }
    let offered = offered(best.instructions());
    let names_yes = |text: &str| words(text).any(|word| word.eq_ignore_ascii_case(&rules.yes));
    let offers_yes = best.instructions().into_iter().any(names_yes);
    let literals = literal_words(sources);
    let has_clue = offers_yes || literals.iter().any(|word| meaning(word) == Some(true));
    let mut rounds = vec![offered];
    if !best.is_pointless_to_retry() {
        rounds.push(
            common_pairs().map(owned).chain(from_literals(&literals, &best.dialect)).collect(),
        );
    }
    let mut tried = vec![best.dialect.clone()];
    for (round, pairs) in rounds.into_iter().enumerate() {
        let first_new = tried.len();
        for (yes, no) in pairs {
            let dialect = YesNoDialect { yes, no, opener: best.dialect.opener.clone() };
            if tried.len() <= MAX_PAIRS && dialect.yes != dialect.no && !tried.contains(&dialect) {
                tried.push(dialect);
            }
        }
        for (index, trial) in try_all(runner, &tried[first_new..])?.into_iter().enumerate() {
            // If no words have any effect, prefer those that the prompt offers, so that the student
            // recognises them in the transcript.
            let own_words =
                (round, index) == (0, 0) && !offers_yes && meaning(&trial.dialect.yes).is_some();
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

/// Looks for a first reply that makes the program show its lists.
fn find_opener(runner: &GameRunner, first: DialectTrial) -> Result<DialectTrial> {
    let offered = offered(first.instructions()).into_iter().map(|(yes, _)| yes);
    let openers = offered.chain(["1", "y", PLAYER_NAME, "255", "8", "start"].map(str::to_owned));
    let dialects: Vec<_> = openers
        .map(|opener| YesNoDialect { opener: Some(opener), ..first.dialect.clone() })
        .collect();
    let trials = try_all(runner, &dialects)?.into_iter().filter(DialectTrial::saw_a_list);
    let correct_lists =
        |trial: &DialectTrial| trial.games[0].lists().iter().filter(|l| l.is_right()).count();
    Ok(trials.rev().max_by_key(correct_lists).unwrap_or(first))
}

/// Plays one game in each dialect, and a second game if the first one finished.
fn try_all(runner: &GameRunner, dialects: &[YesNoDialect]) -> Result<Vec<DialectTrial>> {
    let firsts =
        run_cases(runner.program, dialects, |dialect| runner.play(FIRST_SECRETS[0], dialect))?;
    let trial = |(dialect, game): (&YesNoDialect, MagicGame)| DialectTrial {
        dialect: dialect.clone(),
        games: vec![game],
    };
    let mut trials: Vec<_> = dialects.iter().zip(firsts).map(trial).collect();
    let promising =
        |trial: &&mut DialectTrial| trial.games[0].finished() || trial.games[0].seems_over();
    let mut promising: Vec<_> = trials.iter_mut().filter(promising).collect();
    let seconds = run_cases(runner.program, &promising, |trial| {
        runner.play(FIRST_SECRETS[1], &trial.dialect)
    })?;
    for (trial, game) in promising.iter_mut().zip(seconds) {
        trial.games.push(game);
    }
    Ok(trials)
}

type WordPair = (String, String);

fn owned((yes, no): (&str, &str)) -> WordPair {
    (yes.to_owned(), no.to_owned())
}

fn common_pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    COMMON_PAIRS.split(' ').filter_map(|pair| pair.split_once('/'))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Returns `true` for a known word for yes, and `false` for a known word for no. Digits give
/// `None`, because their meaning depends on the prompt.
fn meaning(word: &str) -> Option<bool> {
    let word = word.to_lowercase();
    let known = common_pairs().filter(|_| !word.starts_with(|c: char| c.is_ascii_digit()));
    let mut meanings = known.flat_map(|(yes, no)| [(yes, true), (no, false)]);
    meanings.find(|(known, _)| known.to_lowercase() == word).map(|(_, meaning)| meaning)
}

/// Returns the pairs of words that the program's instructions suggest, with the word for yes first.
fn offered(instructions: [&str; 3]) -> Vec<WordPair> {
    let mut pairs = Vec::new();
    for text in instructions {
        let no_first = words(text).filter(|word| word.len() > 1).find_map(meaning) == Some(false);
        let digits: Vec<_> =
            numbers(text).iter().map(|n| n.value).filter(|n| (0..=2).contains(n)).collect();
        let digits = digits.last_chunk().map(|[a, b]| (a.to_string(), b.to_string()));
        let matches = OFFER_PATTERNS.iter().filter_map(|offer| offer.captures_iter(text).last());
        for (a, b) in matches.map(|found| owned((&found[1], &found[2]))).chain(digits) {
            let numeric = a.parse::<u8>().is_ok();
            let swapped =
                meaning(&a) == Some(false) || meaning(&b) == Some(true) || numeric && no_first;
            let (yes, no) = if swapped { (b, a) } else { (a, b) };
            if meaning(&yes) != Some(false) && meaning(&no) != Some(true) {
                pairs.extend([(yes.clone(), no.clone()), (yes.to_lowercase(), no.to_lowercase())]);
            }
        }
    }
    pairs
}

/// Returns the string literals in the source that are short enough to be an answer.
fn literal_words(sources: &[Source]) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for literal in sources.iter().flat_map(syntax::string_literals) {
        let word = literal.text.trim();
        let short = (1..=12).contains(&word.chars().count());
        let plain = word.chars().all(char::is_alphabetic) || ["+", "-"].contains(&word);
        if short && plain && found.len() < MAX_PAIRS && !found.iter().any(|known| known == word) {
            found.push(word.to_owned());
        }
    }
    found
}

/// Builds pairs from literals. It pairs each word with the next one, then with a known no, and then
/// with the usual yes.
fn from_literals(words: &[String], usual: &YesNoDialect) -> Vec<WordPair> {
    let known_no = words.iter().find(|word| meaning(word) == Some(false)).unwrap_or(&usual.no);
    let neighbours = words.windows(2).map(|pair| (&pair[0], &pair[1]));
    let as_yes = words.iter().map(|word| (word, known_no));
    let as_no = words.iter().map(|word| (&usual.yes, word));
    let pairs = neighbours.chain(as_yes).chain(as_no);
    let valid = pairs.filter(|(yes, no)| meaning(yes) != Some(false) && meaning(no) != Some(true));
    valid.map(|(yes, no)| owned((yes, no))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_that_a_prompt_offers_keep_their_meaning() {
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
