//! What the sentence of the handout says about the answer: its name, and whether its words are fixed.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use regex::Regex;

use super::grammar;
use crate::numbers::Notation;
use crate::words::{self, Words};

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"`[^`]+`|"[^"]+"|“[^”]+”|‘[^’]+’|\B'[^']+'\B"#).expect("a valid pattern")
});
const PRINTING: &str = "print|prints|show|shows|display|displays|output|outputs|report|reports|\
    write|writes|say|says|tell|state|give";
const COMPUTING: &str = "compute|calculate|count|find|convert";
/// What follows one of these is the very text to print.
const DEMANDS: &str =
    "print|prints|output|outputs|write|say|word|words|message|text|exactly|either";

/// A check's rule. It records what it is asked and what it answers. If the teacher rewords the rule
/// and those answers stay the same, so does the verdict, and no program needs to run again.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    text: Arc<RuleText>,
    /// Clones share them.
    answers: Arc<Mutex<BTreeMap<String, String>>>,
}

impl Rule {
    pub fn new(text: &str) -> Rule {
        Rule { text: RuleText(words::fold(text)).into(), answers: Arc::default() }
    }

    /// Each question that the rule was asked, with its answer.
    pub fn answers(&self) -> BTreeMap<String, String> {
        self.answers.lock().expect("no reader panicked").clone()
    }

    /// Whether this rule answers as another one did.
    pub fn agrees_with(&self, answers: &BTreeMap<String, String>) -> bool {
        answers.iter().all(|(question, answer)| self.text.answer(question) == *answer)
    }

    fn ask(&self, question: &str) -> String {
        let mut answers = self.answers.lock().expect("no reader panicked");
        answers.entry(question.to_owned()).or_insert_with(|| self.text.answer(question)).clone()
    }

    fn holds(&self, question: &str) -> bool {
        self.ask(question) == true.to_string()
    }

    /// What the rule calls the things to print, in order. "Print the area of the square and its
    /// perimeter, in metres" gives "area", "perimeter" and "metres".
    pub fn names(&self) -> Vec<String> {
        self.ask("names").split_whitespace().map(str::to_owned).collect()
    }

    /// Whether it says what to print. If it does not, its names are only what it talks about.
    pub fn asks_for_output(&self) -> bool {
        self.holds(&format!("has {PRINTING}|{COMPUTING}"))
    }

    /// Whether it demands these very words, as in `Print "prime"` or "with the word insufficient".
    pub fn fixes(&self, text: &str) -> bool {
        self.holds(&format!("fixes {text:.80}"))
    }

    pub fn fixes_format(&self) -> bool {
        self.holds("has exact format|exact form|exactly as|this format|the format|the form")
    }

    pub fn fixes_order(&self) -> bool {
        self.holds("orders")
    }

    pub fn asks_for_labels(&self) -> bool {
        self.holds("has label|labels|labelled|labeled")
    }

    pub fn asks_for_rounding(&self) -> bool {
        self.holds("has rounded|round|nearest")
    }

    /// Whether it is about what the program asks, so that a prompt can be the answer.
    pub fn is_about_prompts(&self) -> bool {
        self.holds("has again|menu|prompt|prompts|ask|asks|asking|repeat|repeats")
    }

    /// The word that a "yes" stands for: "prime", in "Say whether the number is prime".
    pub fn yes_means(&self) -> Option<String> {
        Some(self.ask("yes")).filter(|word| !word.is_empty())
    }
}

#[derive(Debug, Default)]
struct RuleText(String);

impl RuleText {
    fn answer(&self, question: &str) -> String {
        let is_ordering = |word: &String| matches!(word.as_str(), "order" | "then" | "first");
        match question.split_once(' ').unwrap_or((question, "")) {
            ("names", _) => self.names().join(" "),
            ("fixes", text) => self.fixes(text).to_string(),
            ("has", phrases) => Words::of(&self.0).has(phrases).to_string(),
            ("orders", _) => self.request().iter().any(is_ordering).to_string(),
            _ => self.yes_means().unwrap_or_default(),
        }
    }

    /// The words from the verb that asks for output to the end of its sentence.
    fn request(&self) -> Vec<String> {
        let tokens = words::tokens(&self.0, Notation::USUAL);
        let after = |verbs: &str| {
            let is_verb = |it: &words::Token| verbs.split('|').any(|verb| verb == it.text);
            Some(tokens.iter().position(is_verb)? + 1)
        };
        let start = after(PRINTING).or_else(|| after(COMPUTING)).unwrap_or(0);
        let rest = tokens[start..].iter().take_while(|it| !matches!(it.text, "." | ";"));
        rest.map(|it| it.text.to_owned()).collect()
    }

    fn names(&self) -> Vec<String> {
        let (mut names, mut is_named, mut is_detail) = (Vec::new(), false, false);
        for word in self.request() {
            match word.as_str() {
                "if" | "when" | "rounded" => break,
                "and" | "," | "then" => (is_named, is_detail) = (false, false),
                "in" => is_detail = false,
                it if grammar::is_preposition(it) || grammar::is_copula(it) => {
                    is_detail |= is_named || it == "to";
                }
                it if grammar::is_content(it) && !is_detail => {
                    is_named = true;
                    names.push(word);
                }
                _ => {}
            }
        }
        names
    }

    fn fixes(&self, text: &str) -> bool {
        let (rule, text) = (Words::of(&self.0), Words::of(&words::fold(text)));
        let is_quoted = QUOTED.find_iter(&self.0).any(|it| Words::of(it.as_str()).contains(&text));
        let is_demanded = !grammar::is_article(text.as_str())
            && DEMANDS.split('|').any(|verb| rule.has_after(verb, text.as_str()));
        let is_free = rule.has("any wording|own wording|any words|own words|any language|such as");
        (is_quoted || is_demanded) && !is_free && !text.is_empty()
    }

    fn yes_means(&self) -> Option<String> {
        let request = self.request();
        let condition = request.iter().skip_while(|it| !matches!(it.as_str(), "whether" | "if"));
        let mut rest = condition.skip_while(|it| !grammar::is_copula(it)).skip(1);
        rest.find(|it| !grammar::is_article(it)).filter(|it| grammar::is_content(it)).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rule_names_what_is_printed() {
        for (rule, names) in [
            ("Read a side. Print the area of the square and its perimeter.", "area perimeter"),
            ("Print the number of vowels in the line.", "vowels line"),
            ("Show the total including tax, to two decimals.", "total"),
            ("Print that temperature in Fahrenheit.", "temperature fahrenheit"),
        ] {
            assert_eq!(Rule::new(rule).names().join(" "), names);
        }
    }

    #[test]
    fn a_word_is_fixed_only_if_the_rule_demands_it() {
        for (rule, fixes) in [
            ("Answer `prime` or `not prime`.", true),
            ("Print prime if it is.", true),
            ("Say so with the word Prime.", true),
            ("Say whether the user's number is prime.", false),
            ("Print a message such as \"prime\".", false),
        ] {
            assert_eq!(Rule::new(rule).fixes("prime"), fixes, "{rule}");
        }
    }

    #[test]
    fn a_reworded_rule_agrees_unless_it_answers_differently() {
        let rule = Rule::new("Say wether it is prime.");
        assert!(!rule.fixes("prime"));
        assert!(Rule::new("Say whether it is prime.").agrees_with(&rule.answers()));
        assert!(!Rule::new("Print `prime` if it is.").agrees_with(&rule.answers()));
    }
}
