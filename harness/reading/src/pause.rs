//! The pause detector: tells "Press Enter to continue" from a question.

use crate::numbers::Notation;
use crate::words::{self, Words};

const VERBS: [&str; 3] = ["press", "hit", "tap"];
const KEYS: &str = "enter|return|any key|a key";
const CONTINUING: &str = "continue|start|begin|go|return|proceed";

/// How clearly a line asks for nothing but Enter, from the least clear to the clearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pause {
    No,
    /// It mentions Enter, but also offers a choice: "Type y and press Enter".
    WithChoice,
    /// It mentions Enter among other words: "Think of a number and press Enter when ready".
    Likely,
    /// Its last sentence asks only for Enter, though perhaps as a way out: "Press Enter to quit".
    OnlyEnter,
    /// Its last sentence asks for Enter in order to go on: "Press Enter to continue".
    ToContinue,
}

impl Pause {
    pub fn of(line: &str) -> Pause {
        let words = only_words(line);
        let mentions_enter = VERBS.iter().any(|verb| words.has_after(verb, KEYS))
            || words.has("any key|enter key|enter to|enter when");
        if !mentions_enter {
            return Pause::No;
        }
        let last_sentence = line.rsplit(['.', '!']).find(|it| it.contains(char::is_alphanumeric));
        match purpose(last_sentence.unwrap_or_default()) {
            Some(purpose) if purpose.find(CONTINUING) == Some(0) => Pause::ToContinue,
            Some(_) => Pause::OnlyEnter,
            None if offers_a_choice(line) => Pause::WithChoice,
            None => Pause::Likely,
        }
    }
}

/// Whether a prompt asks for a word or a letter, as in "(y/n)" or "type yes if it is".
pub fn offers_a_choice(line: &str) -> bool {
    let tokens = words::tokens(line, Notation::WHOLE);
    let is_key = |token: &words::Token| !token.is_sign() && token.text.chars().count() == 1;
    only_words(line).has("yes|y|if|then press|and press")
        || tokens.windows(3).any(|it| is_key(&it[0]) && it[1].text == "/" && is_key(&it[2]))
}

/// The words without signs, and without the "the" of "press the Enter key".
fn only_words(text: &str) -> Words {
    Words::of(&text.replace(|c: char| !c.is_alphanumeric(), " "))
        .replace("the enter", "enter")
        .replace("the return", "return")
}

/// If the sentence is "Press Enter" or "Press Enter to ...", the words after "to".
fn purpose(sentence: &str) -> Option<Words> {
    let words = only_words(sentence);
    let rest = words.as_str();
    let (verb, rest) = rest.strip_prefix("please ").unwrap_or(rest).split_once(' ')?;
    let rest = KEYS.split('|').find_map(|key| rest.strip_prefix(key))?;
    let rest = rest.strip_prefix(" key").unwrap_or(rest);
    let purpose = if rest.is_empty() { rest } else { rest.strip_prefix(" to ")? };
    // "Press Enter to start, or q to quit" is a question.
    let is_one_clause =
        !sentence.trim_end_matches(|c: char| !c.is_alphanumeric()).contains([',', '?', ':', ';']);
    (VERBS.contains(&verb) && is_one_clause).then(|| Words::of(purpose))
}

/// Decides when a player with a fixed script presses Enter without being told to.
#[derive(Default)]
pub struct PauseSkipper {
    skipped_last_prompt: bool,
}

impl PauseSkipper {
    /// Must be called at every prompt. While there is more to type, "press Enter to quit" is an
    /// offer and not a pause. Two pauses in a row mean that Enter was not what the program wanted.
    pub fn should_skip(&mut self, output: &str, has_more_to_type: bool) -> bool {
        let pause = Pause::of(output.trim_end().lines().last().unwrap_or_default());
        let needed = if has_more_to_type { Pause::ToContinue } else { Pause::OnlyEnter };
        self.skipped_last_prompt = !self.skipped_last_prompt && pause >= needed;
        self.skipped_last_prompt
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_told_from_a_question() {
        for (line, pause) in [
            ("Done. Press <Enter> to continue...", Pause::ToContinue),
            ("Please hit the RETURN key to go on:", Pause::ToContinue),
            ("Bye! Press any key to exit.", Pause::OnlyEnter),
            ("[Press Enter]", Pause::OnlyEnter),
            ("Amount? Press Enter to quit.", Pause::Likely),
            ("Press Enter to start, or q to quit", Pause::Likely),
            ("Hit enter or 5", Pause::Likely),
            ("Type a number and press Enter: ", Pause::WithChoice),
            ("Enter a number: ", Pause::No),
        ] {
            assert_eq!(Pause::of(line), pause, "{line}");
        }
    }

    #[test]
    fn only_one_pause_in_a_row_is_skipped() {
        let mut skipper = PauseSkipper::default();
        let skipped = [(); 3].map(|()| skipper.should_skip("Hi\nPress Enter to continue\n", true));
        assert_eq!(skipped, [true, false, true]);
        assert!(!PauseSkipper::default().should_skip("Press Enter to quit", true));
        assert!(PauseSkipper::default().should_skip("Press Enter to quit", false));
    }
}
