//! Whether one reply holds what its steps expect.

use std::collections::HashSet;

use regex::RegexBuilder;
use viva_model::result::Verdict;
use viva_reading::numbers::{Commas, Number};
use viva_reading::words::Words;

use super::answer::{Answer, Constants, Reading, Wanted};
use super::case::Step;
use super::script::Reply;

/// The most numbers that a message lists.
const LISTED: usize = 12;

/// An expectation that was not met.
pub struct Miss {
    pub verdict: Verdict,
    /// Something wrong was said. Otherwise something is only missing, as it would be after a crash.
    pub said_something_wrong: bool,
}

/// One reply that is being checked.
pub struct ReplyCheck<'a> {
    pub id: &'a str,
    /// Opens each message: "After I typed `5`, ", or nothing.
    pub when: String,
    pub reply: &'a Reply,
    /// A prompt that was not flushed comes at the start of the next reply.
    pub late: &'a str,
    /// What came before anything was typed, unless that is the reply itself.
    pub opening: &'a str,
    pub constants: &'a Constants,
}

impl ReplyCheck<'_> {
    /// All the misses, in the order of the steps.
    pub fn misses(&self, steps: &[&Step]) -> Vec<Miss> {
        let mut misses = Vec::new();
        for step in steps {
            misses.extend(step.text.as_ref().and_then(|text| self.text(&text.0, &step.rivals)));
            misses.extend(step.pattern.as_ref().and_then(|pattern| self.pattern(pattern)));
            misses.extend(step.absent.as_ref().and_then(|text| self.absent(&text.0)));
        }
        // Numbers under the same text, or under none, are one list.
        let numbered: Vec<_> = steps.iter().filter(|step| step.number.is_some()).collect();
        for list in numbered.chunk_by(|a, b| a.text == b.text) {
            let wanted = list.iter().filter_map(|step| {
                Some(Wanted {
                    number: Number::parse(&step.number.as_ref()?.0)?,
                    within: step.within,
                })
            });
            let lines =
                list[0].text.as_ref().map(|text| self.reply.lines_with(&Words::of(&text.0)));
            misses.extend(
                self.numbers(lines.as_ref().unwrap_or(self.reply), &wanted.collect::<Vec<_>>()),
            );
        }
        misses
    }

    fn failed(&self, cause: &str, what: &str, said_something_wrong: bool) -> Miss {
        Miss { verdict: Verdict::failed(self.id, cause, self.sentence(what)), said_something_wrong }
    }

    fn unclear(&self, right: &str, other: &str) -> Miss {
        let what = format!(
            "said {right}, which is right, but also {other}. A person must see which is its answer"
        );
        let verdict = Verdict::review(self.id, self.sentence(&what)).because("unclear-answer");
        Miss { verdict, said_something_wrong: false }
    }

    fn sentence(&self, what: &str) -> String {
        match self.when.as_str() {
            "" => format!("Your program {what}."),
            when => format!("{when}your program {what}."),
        }
    }

    fn text(&self, text: &str, rivals: &[String]) -> Option<Miss> {
        let wanted = Words::of(text);
        let rivals: Vec<_> = rivals.iter().map(|rival| (rival, Words::of(rival))).collect();
        // "not prime" does not say "prime".
        let longer = rivals.iter().filter(|(_, rival)| rival.contains(&wanted) && *rival != wanted);
        let late = if rivals.is_empty() { self.late } else { "" };
        let said = Words::of(&format!("{}{late}", self.reply.text));
        if !longer.fold(said, |said, (_, rival)| said.without(rival)).contains(&wanted) {
            let miss = self.failed("wrong-text", "did not say what I expected", false);
            return Some(Miss { verdict: miss.verdict.expected(text.trim()), ..miss });
        }
        let fresh: Vec<_> =
            self.reply.text.lines().filter(|line| !self.reply.is_fixed(line)).collect();
        let rest = Words::of(&fresh.join("\n")).without(&wanted);
        let typed = Words::of(&self.reply.typed);
        let (rival, _) =
            rivals.iter().find(|(_, rival)| rest.contains(rival) && !typed.contains(rival))?;
        Some(self.unclear(&format!("`{text}`"), &format!("`{rival}`")))
    }

    fn pattern(&self, pattern: &str) -> Option<Miss> {
        let regex = RegexBuilder::new(pattern).multi_line(true).build().expect("it was checked");
        if regex.is_match(&self.reply.text) || !self.late.is_empty() && regex.is_match(self.late) {
            return None;
        }
        let miss = self.failed("wrong-text", "did not print what I expected", false);
        Some(Miss {
            verdict: miss.verdict.expected(format!("text that matches {pattern}")),
            ..miss
        })
    }

    fn absent(&self, text: &str) -> Option<Miss> {
        // A menu that comes round again says nothing new.
        let menu: HashSet<_> = self.opening.lines().collect();
        let fresh: Vec<_> = self.reply.text.lines().filter(|line| !menu.contains(line)).collect();
        let said = Words::of(&fresh.join("\n")).contains(&Words::of(text));
        said.then(|| self.failed("unwanted-text", &format!("said `{text}`, and should not"), true))
    }

    fn numbers(&self, reply: &Reply, wanted: &[Wanted]) -> Option<Miss> {
        let read = |commas| Reading::of(reply, self.constants, commas).answer(wanted);
        let answer = read(Commas::GroupThousands);
        let otherwise =
            if wanted.len() > 1 { Commas::SeparateNumbers } else { Commas::MarkDecimals };
        if answer != Answer::Right && read(otherwise) == Answer::Right {
            return None;
        }
        let right = list(wanted.iter().map(|wanted| wanted.number.text.as_str()));
        let miss = match answer {
            Answer::Right => return None,
            Answer::Unclear(other) => return Some(self.unclear(&right, &other)),
            Answer::Contradicted(other) => {
                self.failed("wrong-number", &format!("said {right}, but also {other}"), true)
            }
            Answer::Wrong(said) if said.is_empty() => {
                self.failed("no-answer", "did not state a number", false)
            }
            Answer::Wrong(said) => {
                let said = list(said.iter().map(String::as_str));
                self.failed("wrong-number", &format!("said {said}"), true)
            }
        };
        let expected = match wanted[0].within {
            Some(within) => format!("{right}, give or take {within}"),
            None => right,
        };
        Some(Miss { verdict: miss.verdict.expected(expected), ..miss })
    }
}

fn list<'a>(mut numbers: impl Iterator<Item = &'a str>) -> String {
    let listed: Vec<_> =
        numbers.by_ref().take(LISTED).map(|number| format!("{number:.40}")).collect();
    listed.join(", ") + if numbers.next().is_some() { ", ..." } else { "" }
}
