//! Whether a program refused an input and asked its question again.

use std::collections::HashSet;

use super::number::{Wanted, masked};
use super::{Doubt, Reading};
use crate::numbers::{self, Notation};
use crate::reply::Reply;
use crate::words::Words;

pub struct Question<'a> {
    /// The reply to the input that must be refused.
    pub reply: &'a Reply,
    /// Whether later steps of the same run expect something. If the program took the refused
    /// input, those steps fail.
    pub is_tested_later: bool,
}

/// What the program does after inputs that it need not refuse, in all its runs.
#[derive(Default)]
pub struct Accepted<'a> {
    pub replies: Vec<&'a Reply>,
    /// The lines that have a right answer, with `#` for each number.
    pub answers: HashSet<String>,
}

impl Accepted<'_> {
    pub fn add_answer(&mut self, reply: &Reply, wanted: &[Wanted]) {
        let has_answer = |line: &&str| {
            let found = numbers::find(line, Notation::USUAL);
            found.iter().any(|it| {
                wanted.iter().take(1).any(|wanted| it.number.is(&wanted.number, wanted.within))
            })
        };
        self.answers.extend(reply.new_lines().filter(has_answer).last().map(masked));
    }
}

pub fn read(question: &Question, accepted: &Accepted) -> Reading {
    let reply = question.reply;
    if !reply.waits {
        return Reading::Wrong;
    }
    let (asked, asks, said) =
        (masked(&reply.question), masked(reply.last_line()), new_words(reply));
    let alike = accepted.replies.iter().filter(|it| it.has_question_of(reply));
    let ends_alike: Vec<_> = alike.filter(|it| masked(it.last_line()) == asks).collect();
    if ends_alike.iter().any(|it| new_words(it) == said) && (!said.is_empty() || asks != asked) {
        return Reading::Wrong;
    }
    // A line that was shown before, such as a balance, is no answer to this input.
    let is_answer = |line: &str| {
        accepted.answers.contains(&masked(line)) && !reply.earlier.iter().any(|it| it == line)
    };
    let answers = reply.new_lines().any(is_answer);
    if answers && ends_alike.is_empty() {
        return Reading::Wrong;
    }
    // A program that asks again after every input shows a refusal only by what it says.
    let is_like = |it: &&&Reply| {
        !said.is_empty() && new_words(it).intersection(&said).count() * 2 >= said.len()
    };
    let asks_again = !asked.is_empty() && asks.ends_with(&asked);
    match (asks_again || question.is_tested_later) && !answers && !ends_alike.iter().any(is_like) {
        true => Reading::Right,
        false => Reading::Unclear(Doubt::Refusal),
    }
}

fn new_words(reply: &Reply) -> HashSet<String> {
    let text = masked(&reply.new_lines().collect::<Vec<_>>().join(" "));
    Words::of(&text).as_str().split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reply::sample;

    #[test]
    fn a_refusal_differs_from_what_follows_a_good_input() {
        let unclear = Reading::Unclear(Doubt::Refusal);
        for (dialogue, is_tested_later, expected) in [
            ("Age: «-1»Age: «5»You are 5\n", false, Reading::Right),
            ("Age: «-1»No. Try again: «5»You are 5\n", true, Reading::Right),
            ("Age: «-1»Name: «5»Hello\n", false, unclear.clone()),
            ("Age: «-1»You are -1\nAge: «5»You are 5\nAge: ", true, Reading::Wrong),
            ("Age: «-1»Too low\nAge: «5»You are 5\nAge: ", true, Reading::Right),
            ("Age: «-1»You are a child\nAge: «50»You are an adult\nAge: ", true, unclear.clone()),
            ("Age: «-1»Your group is child\nAge: «50»Your group is adult\nAge: ", true, unclear),
            ("Age: «-1»You are -1\nTry again.\nAge: «5»You are 5\n", true, Reading::Wrong),
            ("Age: «-1»That is no age.\n", false, Reading::Wrong),
        ] {
            let replies = sample(dialogue);
            let mut accepted =
                Accepted { replies: replies.iter().skip(2).collect(), ..Accepted::default() };
            let five = Wanted {
                number: numbers::Number::parse("5").unwrap(),
                within: None,
                label: String::new(),
            };
            accepted.add_answer(replies.last().unwrap(), &[five]);
            assert_eq!(
                read(&Question { reply: &replies[1], is_tested_later }, &accepted),
                expected,
                "{dialogue}"
            );
        }
    }
}
