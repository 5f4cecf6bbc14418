//! Reads the meaning of English prompts.
//!
//! The program's behaviour decides what an answer means. The wording only suggests what to try
//! first, and shows when a program contradicts itself. Text that is ambiguous or not English gives
//! `None`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use viva_reading::pause::Pause;
use viva_reading::words::{Words, contains_word};

use super::dialect::{HIGH, LOW, SECRET};
use super::screen::{GuessScreen, NOTATION};

const MORE: &str = "higher|greater|bigger|larger|more|above|over";
const LESS: &str = "lower|less|smaller|lesser|below|under";
const BIG: &str = "high|big|large|great|much";
const SMALL: &str = "low|small|little";
const THE_SECRET: &str = "your number|your secret|secret number|secret|yours|the answer|\
                          number you|your chosen number|actual number";
const THE_GUESS: &str = "my guess|the guess|this guess|my number|#";

/// Splits text into lower-case words and symbols, in which phrases can be searched for.
fn words_of(text: &str) -> Words {
    Words::template(text, NOTATION)
}

/// What English words say about the secret.
trait Meaning {
    /// Returns the direction that the words mention, whether it refers to the guess or to the
    /// secret. It is `None` if they mention both directions or neither.
    fn direction(&self) -> Option<Ordering>;
    /// Whether the player is speaking, as in `l = my number is larger`. After "if", "my number" may
    /// be the program's.
    fn player_is_speaking(&self) -> bool;
    /// Returns the side of the guess on which the words say that the secret is.
    fn side(&self) -> Option<Ordering>;
}

impl Meaning for Words {
    fn direction(&self) -> Option<Ordering> {
        match (self.has(MORE) || self.has(BIG), self.has(LESS) || self.has(SMALL)) {
            (true, false) => Some(Greater),
            (false, true) => Some(Less),
            _ => None,
        }
    }

    fn player_is_speaking(&self) -> bool {
        self.has("my number is|my number ' s|mine is") && !self.has("if|when|whether|that")
    }

    fn side(&self) -> Option<Ordering> {
        let direction = self.direction().filter(|_| !self.has("not|' t"))?;
        if self.has_after("too", BIG) || self.has_after("too", SMALL) {
            return (!self.has(THE_SECRET)).then_some(direction.reverse());
        }
        let orders = |verb: &&str| self.has_after(verb, "higher|lower|bigger|smaller");
        if ["go", "guess", "try", "aim"].iter().any(orders) && !self.has(THE_GUESS) {
            return Some(direction);
        }
        let at = self.find(MORE).or(self.find(LESS))?;
        let (before, after) = self.split_at(at);
        let than = |thing| ["than", "above", "below"].iter().any(|w| after.has_after(w, thing));
        if than(THE_SECRET) {
            Some(direction.reverse())
        } else if before.has(THE_SECRET) || than("#|my guess") || before.player_is_speaking() {
            Some(direction)
        } else {
            before.has("my guess is|my guess was").then_some(direction.reverse())
        }
    }
}

pub fn yes_or_no(answer: &str) -> Option<bool> {
    match answer.to_lowercase().as_str() {
        "y" | "yes" | "true" => Some(true),
        "n" | "no" | "false" => Some(false),
        _ => None,
    }
}

/// Returns the sides on which the secret may be for the honest answer to this question to be yes.
pub fn yes_when(question: &str) -> Option<Vec<Ordering>> {
    let question =
        question.split_inclusive(['?', '!']).rfind(|part| part.contains('?')).unwrap_or(question);
    let mut words =
        words_of(question.rsplit(". ").find(|part| part.contains(' ')).unwrap_or(question));
    for subject in ["it", "number"] {
        for (sign, meaning) in
            [("> =", "at least"), ("< =", "at most"), (">", "above"), ("<", "below")]
        {
            words = words.replace(&format!("{subject} {sign} #"), &format!("it {meaning} #"));
        }
    }
    let or_equal = words.has("equal|equals|same|inclusive|including");
    let side = if words.has("at least #") || words.has_after("# or", MORE) {
        return Some(vec![Greater, Equal]);
    } else if words.has("at most #") || words.has_after("# or", LESS) {
        return Some(vec![Less, Equal]);
    } else if let Some(side) = words.side() {
        side
    } else if words.has("than #|equal to #|over #|under #") && !words.has("not") {
        words.direction().or(words.has("equal to # ?").then_some(Equal))?
    } else {
        let plain = words.has("is it # ?|is your number # ?|is the number # ?");
        return plain.then(|| vec![Equal]);
    };
    Some(if or_equal && side != Equal { vec![side, Equal] } else { vec![side] })
}

/// Returns the parts of the text that mention an answer: first the clauses, and then the sentences.
fn mentions(answer: &str, text: &str) -> Vec<Words> {
    let name = answer.to_lowercase();
    // In `1=go higher 2=go lower`, each key begins a clause.
    let keyed =
        |word: &str| word.find('=').is_some_and(|at| (1..=2).contains(&at)) && !word.ends_with('=');
    let words =
        text.split(' ').map(|word| format!("{} {word}", if keyed(word) { "," } else { "" }));
    let text = words.collect::<String>().to_lowercase();
    let sentences: Vec<&str> =
        text.split(['\n', '?', '!']).flat_map(|part| part.split(". ")).collect();
    let clauses = sentences.iter().flat_map(|part| part.split([',', ';', '/', '|']));
    let clauses = clauses.flat_map(|part| part.split(" or ")).flat_map(|part| part.split(" and "));
    let spelled = |part: &str| {
        // Remove a menu entry's number, which would otherwise be read as the guess.
        let key = part.trim_start().strip_prefix(&name).filter(|_| name.parse::<u8>().is_ok());
        let part = key.filter(|rest| rest.starts_with(['=', ')', ':'])).unwrap_or(part);
        let joined = part.replace(&format!("({name})"), &name).replace(&format!("[{name}]"), &name);
        words_of(&format!("{part} {joined}"))
    };
    let named = clauses.chain(sentences.iter().copied()).filter(|part| contains_word(part, &name));
    named.map(spelled).collect()
}

/// Returns the side on which the text says that the secret is, when this answer is given to this
/// question.
pub fn stated_side(answer: &str, question: &str, text: &str) -> Option<Ordering> {
    if let Some(yes) = yes_or_no(answer) {
        let side = *yes_when(question)?.first().filter(|side| **side != Equal)?;
        return Some(if yes { side } else { side.reverse() });
    }
    let mentions = mentions(answer, text);
    if let Some(explained) = mentions.iter().find(|words| words.direction().is_some()) {
        return explained
            .side()
            .or_else(|| stated_by_question(explained.direction()?, explained, question));
    }
    // The answer may be listed without an explanation, as in "Is your number higher or lower?
    // (h/l)".
    let word = if answer.eq_ignore_ascii_case("h") { Greater } else { Less };
    let bare = mentions.first()?.as_str().split(' ').all(|word| word.len() < 2);
    let initial = ["h", "l"].contains(&answer.to_lowercase().as_str());
    stated_by_question(word, &words_of(""), question).filter(|_| bare && initial)
}

/// Returns the side that a plain "higher" or "lower" means, if the question shows whether it is
/// about the guess or the secret.
fn stated_by_question(word: Ordering, clause: &Words, question: &str) -> Option<Ordering> {
    let question = words_of(question);
    if clause.has(THE_GUESS) || clause.has("guess|go|i") {
        None
    } else if question.has("too high") && question.has("too low") {
        (!clause.has(MORE) && !clause.has(LESS)).then_some(word.reverse())
    } else {
        question
            .has_after("is your number", "higher|lower|greater|less|bigger|smaller|larger")
            .then_some(word)
    }
}

/// Returns the direction that an answer or its explanation mentions, whether it refers to the guess
/// or to the secret.
pub fn direction(answer: &str, text: &str) -> Option<Ordering> {
    let explained = || mentions(answer, text).iter().find_map(Words::direction);
    words_of(answer).direction().or_else(explained)
}

pub fn means_right(answer: &str, text: &str) -> bool {
    const RIGHT: &str =
        "correct|correctly|right|equal|equals|exact|exactly|got it|found|yes|same|hit";
    let says = |words: &Words| {
        words.has(RIGHT) && words.direction().is_none() && !words.has("no|not|wrong|incorrect")
    };
    let usual = ["c", "y", "="].contains(&answer.to_lowercase().as_str());
    let mentions = mentions(answer, text);
    let mut clauses = mentions.iter().take(2);
    !mentions.is_empty() && (usual && direction(answer, text).is_none() || clauses.any(says))
}

pub fn means_quit(answer: &str, text: &str) -> bool {
    let quits = |words: &Words| words.has("q|quit|exit|stop|end|give up|restart|help|cancel");
    !means_right(answer, text)
        && (quits(&words_of(answer)) || mentions(answer, text).first().is_some_and(quits))
}

/// Returns the reply that a prompt before the game seems to ask for.
pub fn asks_for(prompt: &str) -> Option<&'static str> {
    let words = words_of(prompt);
    let low = words.has("min|minimum|lower|lowest|smallest|low|starting|start of|bottom");
    let high =
        words.has("max|maximum|upper|highest|largest|biggest|high|ending|end of|top|ceiling");
    if words.has("name") {
        Some("Sam")
    } else if words.has("how many|number of|age") {
        Some("50")
    } else if Pause::of(prompt) > Pause::No {
        Some("")
    } else if words.has("ready") {
        Some("y")
    } else if low != high {
        Some(if low { LOW } else { HIGH })
    } else {
        let wanted = words.has("enter|type|input|what is|give|tell") && words.has("number|secret");
        (wanted && !low && !words.has("range")).then_some(SECRET)
    }
}

/// Whether a line complains or gives up, in which case a number in it is not a result.
pub fn complains(line: &str) -> bool {
    words_of(line).has(
        "cheat|cheated|cheating|cheater|lie|lied|lying|liar|impossible|invalid|error|give up|\
         gave up|failed|couldn|could not|can ' t|cannot|inconsistent|out of|lost|lose",
    )
}

/// Returns the number that a line clearly gives as the secret, as in "Your number is 37."
pub fn stated_result(line: &str) -> Option<f64> {
    let words = words_of(&line.replace(':', " "));
    let subjects = THE_SECRET.split('|').chain(["it", "the number"]);
    let phrases = subjects.flat_map(|subject| {
        ["is", "was", "' s", "must be"].map(|verb| format!("{subject} {verb} #"))
    });
    let at = phrases.filter_map(|phrase| words.find(&phrase)).min()?;
    let (before, _) = words.split_at(at);
    // In "the number after it is 38", the phrase is the end of a longer subject.
    let is_object = ["after", "before", "above", "below", "than", "of", "to"]
        .iter()
        .any(|word| before.as_str().rsplit(' ').next() == Some(word));
    let earlier_numbers = before.as_str().matches('#').count();
    GuessScreen::new(line).values().get(earlier_numbers).copied().filter(|_| !is_object)
}

pub fn speaks_of_size(prompt: &str) -> bool {
    let words = words_of(prompt);
    [MORE, LESS, BIG, SMALL].iter().any(|size| words.has(size))
}

pub fn offers_another_round(prompt: &str) -> bool {
    words_of(prompt).has("play again|another|replay|one more|again ?|new game|restart")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unambiguous_wording_states_a_side() {
        for (answer, text, side) in [
            ("h", "Enter 'h' if the guess is too high. Enter 'l' if it is too low.", Some(Less)),
            ("H", "Is 50 too high (H), too low (L), or correct (C)?", Some(Less)),
            ("2", "1) yes\n2) your number is higher\n3) your number is lower", Some(Greater)),
            ("l", "If my guess is too high, type l. If it is too low, type h.", Some(Less)),
            ("lower", "Is your number higher, lower or equal?", Some(Less)),
            ("h", "Is your number (h)igher or (l)ower?", Some(Greater)),
            ("l", "Is your number higher or lower? (h/l)", Some(Less)),
            (">", "Type > if my guess is greater than your number", Some(Less)),
            ("n", "Is your number greater than 50? (y/n)", Some(Less)),
            ("y", "Is 50 bigger than your number?", Some(Less)),
            ("h", "50? (y = yes, h = go higher, l = go lower)", Some(Greater)),
            ("l", "(l = my number is larger, s = my number is smaller)", Some(Greater)),
            ("b", "a) That's it\nb) My number is lower", Some(Less)),
            ("h", "Type h if my number is higher.", None),
            ("h", "Is my guess higher (h) or lower (l)?", None),
            ("2", "1=go higher 2=go lower 3=you got it", Some(Less)),
            ("h", "50? [h/l/c]", None),
            ("higher", "My guess is 50. Is it higher or lower?", None),
            ("h", "h = zu hoch, n = zu niedrig", None),
        ] {
            assert_eq!(stated_side(answer, text, text), side, "{answer} in {text}");
        }
    }

    #[test]
    fn a_question_says_where_equality_belongs() {
        for (question, sides) in [
            ("Is it less than 50?", Some(vec![Less])),
            ("Question 2. Is it less than or equal to 50? (y/n)", Some(vec![Less, Equal])),
            ("Is it 50 or more?", Some(vec![Greater, Equal])),
            ("Is your number >= 50?", Some(vec![Greater, Equal])),
            ("Is it above 50?", Some(vec![Greater])),
            ("Is your number 37? (y/n)", Some(vec![Equal])),
            ("Is it between 0 and 50?", None),
            ("Your number is 37. Again?", None),
        ] {
            assert_eq!(yes_when(question), sides, "{question}");
        }
    }
}
