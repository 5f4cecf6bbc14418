//! Whether a program refused an input and asked its question again.

use std::collections::HashSet;

use super::number::masked;
use super::{Doubt, Reading};
use crate::reply::Reply;
use crate::words::Words;

pub struct Question<'a> {
    /// The reply to the input that must be refused.
    pub reply: &'a Reply,
    /// Whether later steps of the same run expect something. If the program took the refused
    /// input, those steps fail.
    pub is_tested_later: bool,
}

/// `accepted` are the program's replies to inputs that it need not refuse, from all its runs.
pub fn read(question: &Question, accepted: &[&Reply]) -> Reading {
    let reply = question.reply;
    if !reply.waits {
        return Reading::Wrong;
    }
    let asked = masked(&reply.question);
    let accepted: Vec<_> = accepted.iter().filter(|it| masked(&it.question) == asked).collect();
    let said = new_words(reply);
    let is_same_reply =
        |it: &&&Reply| new_words(it) == said && masked(it.last_line()) == masked(reply.last_line());
    if accepted
        .iter()
        .any(|it| is_same_reply(&it) && (!said.is_empty() || masked(it.last_line()) != asked))
    {
        return Reading::Wrong;
    }
    // A program that asks again after every input shows a refusal only by what it says.
    let mut looping = accepted
        .iter()
        .filter(|it| it.waits && masked(it.last_line()) == masked(reply.last_line()));
    let is_like_an_answer = looping
        .any(|it| !said.is_empty() && new_words(it).intersection(&said).count() * 2 >= said.len());
    let asks_again = !asked.is_empty() && masked(reply.last_line()).ends_with(&asked);
    match (asks_again || question.is_tested_later) && !is_like_an_answer {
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
            ("Age: «-1»That is no age.\n", false, Reading::Wrong),
        ] {
            let replies = sample(dialogue);
            let accepted: Vec<_> = replies.iter().skip(2).collect();
            assert_eq!(
                read(&Question { reply: &replies[1], is_tested_later }, &accepted),
                expected,
                "{dialogue}"
            );
        }
    }
}
