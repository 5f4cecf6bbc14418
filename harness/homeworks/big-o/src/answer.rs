//! Decides which of the bounds in a part's text is the student's answer, if that is clear.

use std::sync::LazyLock;

use regex::Regex;

use super::growth::Growth;
use super::labels::{Labels, ends_mid_sentence};
use super::mentions::{self, Mention};
use super::notation::regex;
use super::role::{Role, Surroundings};

/// If a part's text mentions this many bounds, its answer is unclear.
const MAX_MENTIONS: usize = 200;
/// The number of characters that are examined on each side of a bound.
const CONTEXT_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The bound, and how the student wrote it.
    Read(Growth, String),
    Missing,
    /// The bounds that the student may have meant, as they were written.
    Unclear(Vec<String>),
}

/// A bound, and what the writer means by it.
struct Claim {
    growth: Option<Growth>,
    spelling: String,
    role: Role,
    /// The student offers it as one of several choices, or as a correction.
    is_tentative: bool,
}

/// What the rest of the sheet and the assignment say about one part.
pub struct SheetContext<'a> {
    pub part: usize,
    pub labels: &'a Labels,
    /// The letters and digits of the handout, for recognising text that was pasted from it.
    pub handout: &'a str,
    /// The label of another part was not found, so this part's text may contain that answer too.
    pub has_missing_label: bool,
}

/// Finds the answer in `passages`, which are the pieces of text under the part's labels.
pub fn find(passages: &[String], sheet: &SheetContext) -> Answer {
    let mut claims = Vec::new();
    for mentions in [mentions::formal, mentions::informal] {
        if claims.iter().all(|claim: &Claim| claim.role == Role::NotTheAnswer) {
            for passage in passages.iter().map(|passage| join_wrapped_lines(passage)) {
                claims.extend(claims_in(&passage, &mentions(&passage), sheet));
            }
        }
    }
    if claims.is_empty() {
        return Answer::Missing;
    }
    match strongest_claim(&claims, sheet.has_missing_label) {
        Some(Claim { growth: Some(growth), spelling, .. }) => {
            Answer::Read(*growth, spelling.clone())
        }
        _ => Answer::Unclear(claims.into_iter().map(|claim| claim.spelling).take(6).collect()),
    }
}

/// Returns the claim that outranks every claim of a different bound, if there is one.
fn strongest_claim(claims: &[Claim], strict: bool) -> Option<&Claim> {
    let candidates = || claims.iter().filter(|claim| claim.role > Role::NotTheAnswer);
    // Among equally strong claims the last is chosen, because reasoning ends with its answer.
    let best = candidates().max_by_key(|claim| (claim.role, claim.growth.is_some()))?;
    let outranks = |rival: &Claim| match (best.role, rival.role) {
        (Role::Final, role) => role < Role::Final,
        (_, Role::Stated) => rival.growth.is_none() && uses_another_variable(&rival.spelling),
        _ if rival.is_tentative => false,
        // The rival is probably the cost of one step, or an intermediate result.
        _ if rival.growth == Some(Growth::CONSTANT) => true,
        _ if rival.growth.is_none() => best.role > Role::Plain,
        (Role::Stated, Role::Concluded) => false,
        (Role::Stated, _) => true,
        (Role::Concluded | Role::Plain, Role::Conditional) => rival.growth < best.growth,
        (Role::Concluded, Role::Plain) => rival.growth < best.growth && !strict,
        _ => false,
    };
    let mut rivals = candidates().filter(|claim| claim.growth != best.growth);
    let first =
        candidates().find(|claim| claim.growth == best.growth && claim.role == best.role)?;
    (claims.len() < MAX_MENTIONS && rivals.all(outranks)).then_some(first)
}

/// Whether a bound uses a variable other than n, as `O(p)` does.
fn uses_another_variable(spelling: &str) -> bool {
    let inner = spelling.split_once('(').map_or("", |(_, inner)| inner);
    let mut words = inner.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.len() == 1 && !word.eq_ignore_ascii_case("n"))
}

fn claims_in(text: &str, mentions: &[Mention], sheet: &SheetContext) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    for (index, mention) in mentions.iter().enumerate().take(MAX_MENTIONS) {
        let span = &mention.span;
        let previous =
            index.checked_sub(1).map_or(0, |index| mentions[index].span.end).min(span.start);
        let next = mentions.get(index + 1).map_or(text.len(), |next| next.span.start).max(span.end);
        let sentence = last_sentence(&text[..span.start]);
        let before = &text[previous.max(span.start - sentence.len())..span.start];
        let context =
            Surroundings { sentence, before, after: first_sentence(&text[span.end..next]) };
        let spelling = text[span.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
        let mut claim = Claim {
            growth: mention.growth,
            role: context.role(),
            is_tentative: context.is_tentative(),
            spelling,
        };
        let starts_passage = !text[..span.start].contains(char::is_alphanumeric);
        if starts_passage && matches!(claim.role, Role::Plain | Role::Concluded) {
            claim.role = Role::Stated;
        }
        let pasted = letters_and_digits(&format!("{sentence}{}", claim.spelling));
        if sheet.labels.is_about_another_part(
            sheet.part,
            context.clause_before(),
            context.clause_after(),
        ) || sentence.len() > 20 && sheet.handout.contains(&pasted)
        {
            claim.role = Role::NotTheAnswer;
        }
        if let Some(last) =
            claims.last().filter(|_| is_only_a_separator(&text[previous..span.start]))
        {
            let denied = last.role == Role::NotTheAnswer && claim.role < Role::Stated;
            claim.role = if denied { Role::NotTheAnswer } else { claim.role };
            claim.is_tentative = true;
        }
        claims.push(claim);
    }
    claims
}

/// Whether the text between two bounds only joins them into a list or a product.
fn is_only_a_separator(between: &str) -> bool {
    static SEPARATOR: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\A[ ,/*+→]*(?:(?:or|and|nor) +)?\z"));
    SEPARATOR.is_match(between)
}

static SENTENCE_END: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)(\b(?:e\.g|i\.e|vs)\.)|[.!?;]+(?:\s|\z)|[\n\t|。]"));

fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    let ends = SENTENCE_END.captures_iter(text).filter(|found| found.get(1).is_none());
    ends.filter_map(|found| Some(found.get(0)?.end()))
}

fn last_sentence(text: &str) -> &str {
    let text = &text[text.char_indices().nth_back(CONTEXT_CHARS).map_or(0, |(at, _)| at)..];
    &text[sentence_ends(text).last().unwrap_or(0)..]
}

fn first_sentence(text: &str) -> &str {
    let text = &text[..text.char_indices().nth(CONTEXT_CHARS).map_or(text.len(), |(at, _)| at)];
    &text[..sentence_ends(text).next().unwrap_or(text.len())]
}

/// Joins lines that were wrapped in the middle of a sentence, and joins a heading to the line below
/// it.
fn join_wrapped_lines(text: &str) -> String {
    let mut joined = String::new();
    let mut above = "";
    for line in text.lines().map(str::trim) {
        if line.is_empty() && above.ends_with(':') {
            continue;
        }
        let continues = line.starts_with(char::is_lowercase) || line.starts_with(['O', 'Θ', '(']);
        let was_wrapped = ends_mid_sentence(above)
            || above.ends_with([',', ':'])
            || above.len() > 50 && continues;
        joined.push(if was_wrapped && !line.is_empty() { ' ' } else { '\n' });
        joined.push_str(line);
        above = line;
    }
    joined
}

/// Keeps only letters and digits, in lower case, so that a pasted sentence equals its source.
pub fn letters_and_digits(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
