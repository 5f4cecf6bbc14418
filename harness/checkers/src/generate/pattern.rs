//! Makes text that matches a regular expression.

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::dice::Dice;

/// `*` and `+` repeat at most this many times more than they must.
const OPEN_REPEATS: u32 = 8;
/// A class with more characters than this, such as `\w` or `.`, stands for its ASCII characters.
const LARGE_CLASS: usize = 200;
const MAX_CHARS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Pattern {
    part: Part,
    whole: Regex,
}

#[derive(Clone, Debug)]
enum Part {
    OneOf(Vec<char>),
    Sequence(Vec<Part>),
    Either(Vec<Part>),
    Repeat(Box<Part>, u32, u32),
}

/// Which of the matching texts is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Shortest,
    Longest,
    /// It has few different characters, so that they repeat.
    Repetitive,
    Any,
}

impl Pattern {
    /// `Err` says what is wrong with the pattern.
    pub fn new(pattern: &str) -> Result<Pattern, String> {
        let why = |error: &dyn ToString| {
            let text = error.to_string();
            text.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
        };
        let part = Part::of(&regex_syntax::parse(pattern).map_err(|error| why(&error))?)?;
        if part.max_chars() > MAX_CHARS {
            return Err(format!("its text can be longer than {MAX_CHARS} characters"));
        }
        let whole =
            regex::RegexBuilder::new(&format!("^(?:{pattern})$")).size_limit(1 << 26).build();
        Ok(Pattern { part, whole: whole.map_err(|error| why(&error))? })
    }

    pub fn matches(&self, text: &str) -> bool {
        self.whole.is_match(text)
    }

    /// It may not match if the pattern has a condition such as `\b`.
    pub fn text(&self, shape: Shape, dice: &mut Dice) -> String {
        let mut text = Vec::new();
        self.part.write(shape, dice, &mut text);
        text.into_iter().collect()
    }
}

impl Part {
    fn of(hir: &Hir) -> Result<Part, String> {
        let all = |parts: &[Hir]| parts.iter().map(Part::of).collect::<Result<_, _>>();
        Ok(match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Part::Sequence(Vec::new()),
            HirKind::Literal(literal) => {
                let text = String::from_utf8_lossy(&literal.0);
                Part::Sequence(text.chars().map(|c| Part::OneOf(vec![c])).collect())
            }
            HirKind::Class(class) => Part::OneOf(characters(class)?),
            HirKind::Repetition(it) => {
                let max = it.max.unwrap_or(it.min.saturating_add(OPEN_REPEATS));
                Part::Repeat(Box::new(Part::of(&it.sub)?), it.min, max)
            }
            HirKind::Capture(group) => Part::of(&group.sub)?,
            HirKind::Concat(parts) => Part::Sequence(all(parts)?),
            HirKind::Alternation(parts) => Part::Either(all(parts)?),
        })
    }

    fn max_chars(&self) -> usize {
        match self {
            Part::OneOf(_) => 1,
            Part::Sequence(parts) => {
                parts.iter().map(Part::max_chars).fold(0, usize::saturating_add)
            }
            Part::Either(parts) => parts.iter().map(Part::max_chars).max().unwrap_or(0),
            Part::Repeat(part, _, max) => part.max_chars().max(1).saturating_mul(*max as usize),
        }
    }

    fn write(&self, shape: Shape, dice: &mut Dice, text: &mut Vec<char>) {
        match self {
            Part::OneOf(chars) => {
                let earlier = text.last().map(|_| *dice.pick(text)).filter(|c| chars.contains(c));
                text.push(match (shape, earlier) {
                    (Shape::Shortest, _) => chars[0],
                    (Shape::Longest, _) => chars[chars.len() - 1],
                    (Shape::Repetitive, Some(c)) if dice.one_in(2) => c,
                    _ => pick_character(chars, dice),
                });
            }
            Part::Sequence(parts) => parts.iter().for_each(|part| part.write(shape, dice, text)),
            Part::Either(parts) => dice.pick(parts).write(shape, dice, text),
            &Part::Repeat(ref part, min, max) => {
                let count = match shape {
                    Shape::Shortest => min.into(),
                    Shape::Longest => max.into(),
                    _ => dice.between(min.into(), max.into()),
                };
                (0..count).for_each(|_| part.write(shape, dice, text));
            }
        }
    }
}

/// Characters at the ends of a run, such as `a`, `z` and the space, come up more often.
fn pick_character(chars: &[char], dice: &mut Dice) -> char {
    if !dice.one_in(5) {
        return *dice.pick(chars);
    }
    let runs: Vec<_> = chars.chunk_by(|a, b| *a as u32 + 1 == *b as u32).collect();
    let run = dice.pick(&runs);
    *dice.pick(&[run[0], run[run.len() - 1]])
}

/// The characters of a class that a person can type within one line.
fn characters(class: &Class) -> Result<Vec<char>, String> {
    let ranges: Vec<_> = match class {
        Class::Unicode(class) => class.iter().map(|it| it.start()..=it.end()).collect(),
        Class::Bytes(class) => class.iter().map(|it| it.start().into()..=it.end().into()).collect(),
    };
    let can_be_typed = |c: &char| *c == ' ' || !c.is_control() && !c.is_whitespace();
    let mut chars: Vec<_> =
        ranges.into_iter().flatten().filter(can_be_typed).take(LARGE_CLASS + 1).collect();
    if chars.len() > LARGE_CLASS && chars[0].is_ascii() {
        chars.retain(char::is_ascii);
    }
    if chars.is_empty() {
        Err("a class has no character that can be typed".into())
    } else {
        Ok(chars)
    }
}
