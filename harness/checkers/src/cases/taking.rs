//! Takes values from what a program printed, so that later steps can use them. This is how a case
//! talks to a program that uses chance.

use std::sync::LazyLock;

use regex::Regex;
use viva_assignment::mistake::{Mistake, each, require};
use viva_model::call::Value;
use viva_model::result::Verdict;
use viva_reading::numbers::{self, Commas, Notation, Number};
use viva_reading::reply::{self, Output};

use super::case::{Case, Step};
use super::placeholders::{Filling, names_in};
use crate::generate::Input;

/// `{name}` for a number, or `{name:word}` for a word.
static SLOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([A-Za-z_]\w*)(:word)?\}").expect("a valid pattern"));
/// What follows a sum that is stated and not asked, as in "3 + 4 = 7".
static RESULT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(=|is|was|equals)\s*-?\d").expect("a valid pattern"));
const MAX_TEMPLATE_BYTES: usize = 200;

/// A case as it was played.
pub struct Taken {
    /// It has the taken values in place. After a problem, it has no further steps.
    pub case: Case,
    pub problem: Option<Problem>,
}

pub struct Problem {
    /// What was looked for, as in "... + ...".
    wanted: String,
    /// The output has too few numbers. Otherwise viva cannot tell which are meant.
    is_missing: bool,
}

impl Problem {
    pub fn verdict(&self, id: &str, subject: &str) -> Verdict {
        let verdict = if self.is_missing {
            let message =
                format!("{subject} did not print the numbers that I need in order to go on.");
            Verdict::failed(id, "no-answer", message)
        } else {
            let message = format!(
                "{subject} printed something in which I could not find the values that I need in \
                 order to go on. A person must try it."
            );
            Verdict::review(id, message).because("unclear-answer")
        };
        verdict.expected(&self.wanted)
    }
}

impl Case {
    pub fn takes(&self) -> bool {
        self.steps.iter().any(|step| step.take.is_some())
    }

    pub fn taken_names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| step.take.as_deref()).flat_map(names)
    }

    /// `outputs` are the program's replies so far.
    pub fn take_from(&self, outputs: &[Output]) -> Taken {
        let (mut values, mut steps, mut at) = (Input::new(), Vec::new(), 0);
        let mut problem = None;
        for step in &self.steps {
            let filled = |values: &Input| step.filled(&|it| Filling::of_expression(it, values));
            let typed = filled(&values).typed;
            at += usize::from(step.types());
            if let (Some(template), Some(output)) = (&step.take, outputs.get(at)) {
                match take(template, &reply::normalize(&output.text)) {
                    Ok(new) => values.extend(new),
                    Err(is_missing) => {
                        let wanted = SLOT.replace_all(template, "...").into_owned();
                        problem = Some(Problem { wanted, is_missing });
                    }
                }
            }
            let done = Step { typed, ..filled(&values) };
            if problem.is_none() && at <= outputs.len() && !done.is_usable(at < outputs.len()) {
                let wanted = "values with which the case can calculate".to_owned();
                problem = Some(Problem { wanted, is_missing: false });
                steps.extend((at < outputs.len()).then(|| done.only_typing()));
                break;
            }
            if problem.is_some() {
                steps.push(done.only_typing());
                break;
            }
            steps.push(done);
        }
        Taken { case: Case { steps, ..self.clone() }, problem }
    }

    /// The case with made-up values in place, so that its steps can be checked.
    pub fn with_sample_values(&self) -> Case {
        let taken: Vec<_> = self.taken_names().collect();
        let is_taken = |inner: &str| {
            names_in(&format!("{{{inner}}}")).iter().any(|it| taken.contains(&it.as_str()))
        };
        self.filled(&|inner| is_taken(inner).then(|| Filling::text("1")))
    }

    pub fn validate_taking(&self) -> Result<(), Mistake> {
        let (all, mut so_far): (Vec<_>, Vec<_>) = (self.taken_names().collect(), Vec::new());
        each("steps", &self.steps, |step| {
            let is_early = |texts: &mut dyn Iterator<Item = &str>, so_far: &[String]| {
                let mut used = texts.flat_map(names_in);
                used.any(|name| all.contains(&name.as_str()) && !so_far.contains(&name))
            };
            let types_early = is_early(&mut step.typed.iter().map(|it| it.0.as_str()), &so_far);
            if let Some(template) = &step.take {
                let is_valid =
                    names(template).next().is_some() && template.len() <= MAX_TEMPLATE_BYTES;
                let message =
                    format!("`take` must name a value, in at most {MAX_TEMPLATE_BYTES} bytes");
                require(is_valid, "take", &message, "write it as in take = \"{a} + {b}\"")?;
                let message = "a case with `take` cannot ask the reference or pipe its input in";
                let help =
                    "type the input, and calculate what you expect, as in { number = \"{a + b}\" }";
                require(!self.needs_reference() && self.stdin.is_none(), "take", message, help)?;
                so_far.extend(names(template).map(str::to_owned));
            }
            let is_early =
                types_early || is_early(&mut step.texts().map(|it| it.0.as_str()), &so_far);
            require(
                !is_early,
                "",
                "this step uses a value that is not taken yet",
                "put `take` in an earlier step",
            )
        })
    }
}

impl Step {
    fn only_typing(&self) -> Step {
        Step { typed: self.typed.clone(), eof: self.eof, ..Step::default() }
    }

    /// An expression can have no value, as after a division by zero.
    fn is_usable(&self, has_reply: bool) -> bool {
        let is_number = self.number.as_ref().is_none_or(|it| Number::parse(&it.0).is_some());
        self.typed.as_ref().is_none_or(|it| names_in(&it.0).is_empty()) && (is_number || !has_reply)
    }
}

fn names(template: &str) -> impl Iterator<Item = &str> {
    SLOT.captures_iter(template).filter_map(|slot| Some(slot.get(1)?.as_str()))
}

/// The last place that looks like the template gives the values. If the program uses other words,
/// they are the only numbers of a line. `Err` says whether the output has too few numbers.
fn take(template: &str, output: &str) -> Result<Input, bool> {
    let named = |values: Vec<Value>| names(template).map(str::to_owned).zip(values).collect();
    if let Some(values) = in_the_same_words(template, output) {
        return Ok(named(values));
    }
    if SLOT.captures_iter(template).any(|slot| slot.get(2).is_some()) {
        return Err(false);
    }
    let count = names(template).count();
    let numbers = |text: &str| {
        let found = numbers::find(text, Notation::with(Commas::SeparateNumbers)).into_iter();
        found
            .map(|it| it.number.text.parse().unwrap_or(Value::Float(it.number.value)))
            .collect::<Vec<_>>()
    };
    let mut lines = output.lines().map(numbers).filter(|line| line.len() >= count);
    match (lines.next(), lines.next(), numbers(output)) {
        (_, _, all) if all.len() == count => Ok(named(all)),
        (Some(line), None, _) if line.len() == count => Ok(named(line)),
        (_, _, all) => Err(all.len() < count),
    }
}

fn in_the_same_words(template: &str, output: &str) -> Option<Vec<Value>> {
    let literal = |text: &str| -> String {
        let sign = |c: char| match c {
            '*' | '×' => r"[*x×·]\s*".to_owned(),
            '-' => r"[-−]\s*".to_owned(),
            '/' => r"[/÷]\s*".to_owned(),
            _ => regex::escape(&c.to_string()) + r"[^\S\n]*",
        };
        text.chars().filter(|c| !c.is_whitespace()).map(sign).collect()
    };
    let texts: Vec<_> = SLOT.split(template).map(literal).collect();
    if texts.iter().all(String::is_empty) {
        return None;
    }
    let is_word: Vec<_> = SLOT.captures_iter(template).map(|slot| slot.get(2).is_some()).collect();
    let slot = |is_word: &bool| match is_word {
        true => r#"[:'"\s]*\b(\w+)\b['"]?\s*"#,
        false => r"[:\s]*\(?(-?[0-9]+(?:\.[0-9]+)?)\b\)?[^\S\n]*",
    };
    let parts = texts.iter().zip(is_word.iter().map(slot).chain([""]));
    let pattern: String = parts.flat_map(|(text, slot)| [text.as_str(), slot]).collect();
    let pattern = Regex::new(&format!("(?i){pattern}")).ok()?;
    let is_asked = |found: &regex::Captures| !RESULT.is_match(&output[found.get_match().end()..]);
    let found = pattern.captures_iter(output).filter(is_asked).last()?;
    let value = |(text, is_word): (regex::Match, &bool)| match is_word {
        true => Some(Value::Text(text.as_str().to_owned())),
        false => {
            Value::whole(text.as_str()).or_else(|| text.as_str().parse().ok().map(Value::Float))
        }
    };
    found.iter().skip(1).flatten().zip(&is_word).map(value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_taken_from_the_question_whatever_stands_around_it() {
        for (template, output, wanted) in [
            ("{a} + {b}", "Question 1 of 5: what is 13+4? (0 to quit) ", Ok("13 4")),
            ("{a} + {b}", "No, 1 + 2 = 3.\nScore 0/1\n5 + (-6) = ", Ok("5 -6")),
            ("{a} * {b}", "Round 2: 7 x 8 = ", Ok("7 8")),
            ("{a} + {b}", "Score: 1\nWas ist 3 plus 4? ", Ok("3 4")),
            ("{a} + {b}", "No, 1 + 2 = 3.\nWhat is 3 plus 4? ", Err(false)),
            ("{a} + {b}", "Question 1: add 3 and 4 ", Err(false)),
            ("{a} + {b}", "Ready? ", Err(true)),
            ("{a}", "You rolled a 6.", Ok("6")),
            ("spell {a:word}", "Please SPELL: 'cat' ", Ok("\"cat\"")),
        ] {
            let text =
                |input: Input| input.values().map(Value::to_string).collect::<Vec<_>>().join(" ");
            assert_eq!(take(template, output).map(text), wanted.map(str::to_owned), "{output}");
        }
    }
}
