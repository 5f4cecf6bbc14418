//! Tells a student what the program said, and what was expected.

use viva_model::result::{Exhibit, Verdict};
use viva_reading::answers::{Doubt, Reading, layout, number};
use viva_reading::reply::Reply;

use super::columns::Miss;
use super::expected::Expected;

/// A reply with more lines or characters than this is not quoted in a message. It is never quoted
/// in part.
const MAX_QUOTED_LINES: usize = 12;
const MAX_QUOTED_CHARS: usize = 400;
/// The most expected numbers that are listed.
const MAX_LISTED: usize = 40;
const SCANF_HINT: &str =
    "A space or `\\n` at the end of a `scanf` format makes it wait for more input.";

/// One miss in one run.
pub struct Explanation<'a> {
    pub id: &'a str,
    pub miss: &'a Miss,
    pub reply: &'a Reply,
    /// Opens the message: "After I typed `5`, your program", or "Your program".
    pub subject: String,
    /// The case had nothing more to type, and the program was waiting for input.
    pub is_left_waiting: bool,
    pub uses_scanf: bool,
}

impl Miss {
    /// Whether something wrong was said. Otherwise something is only missing, as it would be after
    /// a crash.
    pub fn is_wrong_statement(&self) -> bool {
        match (&self.expected, &self.reading) {
            (Expected::Text(_) | Expected::Label(_), reading) => *reading == Reading::TwoAnswers,
            (Expected::Refusal { .. }, _) | (_, Reading::Missing) => false,
            (_, reading) => reading.is_failure(),
        }
    }

    /// The wording that a person is asked about, if nothing but its meaning is open.
    pub fn wording(&self) -> Option<&str> {
        match &self.reading {
            Reading::Unclear(Doubt::Meaning(wording) | Doubt::Labels(wording)) => Some(wording),
            _ => None,
        }
    }
}

impl Explanation<'_> {
    pub fn verdict(&self) -> Verdict {
        let mut verdict = match &self.miss.reading {
            Reading::Unclear(doubt) => {
                let message = format!("{} {}. {}", self.subject, self.said(), question(doubt));
                Verdict::review(self.id, message).because("unclear-answer")
            }
            _ => Verdict::failed(self.id, self.cause(), self.failure()),
        };
        if self.is_left_waiting && self.reply.text.trim().is_empty() && self.uses_scanf {
            verdict = verdict.possibly(SCANF_HINT);
        }
        match &self.miss.expected {
            Expected::Exact(text) if text.contains('\n') => verdict.showing(self.difference(text)),
            expected => Verdict { expected: describe(expected), ..verdict },
        }
    }

    fn has_number(&self) -> bool {
        self.reply.new_lines().any(|line| line.contains(|c: char| c.is_ascii_digit()))
    }

    fn cause(&self) -> &'static str {
        match self.miss.expected {
            Expected::Numbers(_) if self.has_number() => "wrong-number",
            Expected::Numbers(_) => "no-answer",
            Expected::Absent(_) => "unwanted-text",
            Expected::Refusal { .. } => "not-refused",
            _ => "wrong-text",
        }
    }

    fn failure(&self) -> String {
        let remark = match (&self.miss.expected, &self.miss.reading) {
            (Expected::Absent(text), _) => format!(" It should not say `{text}`."),
            (Expected::Refusal { .. }, _) if !self.reply.waits => {
                " It then ended, and did not ask again.".to_owned()
            }
            (Expected::Refusal { .. }, _) => " That is what it does after a good input.".to_owned(),
            (_, Reading::TwoAnswers) => " That is more than one answer.".to_owned(),
            (_, Reading::WrongLabel) => " The right number has the wrong label.".to_owned(),
            (_, Reading::WrongOrder) => " The order is wrong.".to_owned(),
            (Expected::Label(label), _) => format!(" It should also say `{}`.", label.text),
            (_, Reading::Missing) if self.is_left_waiting => {
                " It was still waiting for more input.".to_owned()
            }
            _ => String::new(),
        };
        format!("{} {}.{remark}", self.subject, self.said())
    }

    /// "said `Area: 28`"
    fn said(&self) -> String {
        let lines: Vec<_> = self.reply.new_lines().map(str::trim).collect();
        let length: usize = lines.iter().map(|line| line.chars().count()).sum();
        match lines.len() {
            0 if self.reply.lines.is_empty() => "printed nothing".to_owned(),
            0 if self.reply.lines.len() == 1 && self.reply.text.len() <= MAX_QUOTED_CHARS => {
                format!("printed only `{}`", self.reply.last_line().trim())
            }
            0 => "printed only its menu or prompt".to_owned(),
            count if count > MAX_QUOTED_LINES || length > MAX_QUOTED_CHARS || self.is_drawing() => {
                "printed what is shown below".to_owned()
            }
            _ => format!("said `{}`", lines.join("`, `")),
        }
    }

    fn is_drawing(&self) -> bool {
        matches!(&self.miss.expected, Expected::Exact(text) if text.contains('\n'))
    }

    fn difference(&self, expected: &str) -> Exhibit {
        let tidy = |text| layout::lines(text).join("\n") + "\n";
        // Whatever runs far past the expected text is a flood.
        let actual =
            tidy(self.reply.without_prompt()).chars().take(expected.len() + 4096).collect();
        Exhibit::Diff { caption: "The answer".to_owned(), expected: tidy(expected), actual }
    }
}

fn question(doubt: &Doubt) -> &'static str {
    match doubt {
        Doubt::Meaning(_) => "A person must decide whether this wording means the expected answer.",
        Doubt::Labels(_) => "A person must decide whether its labels fit the expected answer.",
        Doubt::SeveralAnswers => "A person must decide which part of that is its answer.",
        Doubt::Rounding => {
            "Languages round a half differently, so a person must decide whether that is right."
        }
        Doubt::OnlyInPrompt => {
            "The expected words are only in its prompt, so a person must decide whether they count."
        }
        Doubt::Refusal => "A person must decide whether it refused that input and asked again.",
    }
}

fn describe(expected: &Expected) -> Option<String> {
    Some(match expected {
        Expected::Text(wanted) | Expected::Label(wanted) => wanted.text.trim().to_owned(),
        Expected::Numbers(numbers) => list(numbers),
        Expected::Exact(text) if text.is_empty() => "no output".to_owned(),
        Expected::Exact(text) => text.clone(),
        Expected::Pattern { description: Some(description), .. } => description.clone(),
        Expected::Pattern { pattern, .. } => literal(pattern)
            .unwrap_or_else(|| "output in the form that the rule describes".to_owned()),
        Expected::Absent(_) => return None,
        Expected::Refusal { .. } => "the same question again".to_owned(),
        Expected::Order(texts) => {
            texts.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(", then ")
        }
    })
}

fn list(numbers: &[number::Wanted]) -> String {
    let listed = numbers.iter().take(MAX_LISTED).map(|it| it.number.text.as_str());
    let mut text = listed.collect::<Vec<_>>().join(", ");
    if numbers.len() > MAX_LISTED {
        text += &format!(" and {} more", numbers.len() - MAX_LISTED);
    }
    match numbers[0].within {
        Some(within) => format!("{text}, give or take {within}"),
        None => text,
    }
}

/// The text that a pattern stands for, if it stands for only one.
fn literal(pattern: &str) -> Option<String> {
    let pattern = pattern.trim_start_matches("(?i)").trim_start_matches('^');
    let mut chars = pattern.strip_suffix('$').unwrap_or(pattern).chars();
    let mut text = String::new();
    while let Some(c) = chars.next() {
        text.push(match c {
            '\\' => chars.next().filter(char::is_ascii_punctuation)?,
            c if ".*+?()[]{}|^$".contains(c) => return None,
            c => c,
        });
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_shown_only_if_it_is_plain_text() {
        assert_eq!(literal(r"^Total: \$5\.00$").as_deref(), Some("Total: $5.00"));
        for pattern in [r"\d+", "a|b", "colou?r", r"\bword\b"] {
            assert_eq!(literal(pattern), None, "{pattern}");
        }
    }
}
