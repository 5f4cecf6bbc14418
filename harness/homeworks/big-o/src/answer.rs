//! Picks a part's answer among the bounds that its text mentions, or finds that it cannot.

use std::sync::LazyLock;

use regex::Regex;

use super::growth::Growth;
use super::labels::{Labels, runs_on};
use super::mentions::{self, Mention};
use super::notation::regex;
use super::stance::{Context, Stance};

/// The most bounds that one part's text may mention.
const MOST_MENTIONS: usize = 200;
/// How much of a sentence on each side of a bound is looked at, in characters.
const REACH: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The bound, and how the student wrote it.
    Read(Growth, String),
    Missing,
    /// The spellings of the bounds that may be meant.
    Unclear(Vec<String>),
}

/// A bound, and what the writer means by it.
struct Claim {
    growth: Option<Growth>,
    spelling: String,
    stance: Stance,
    /// It is offered as a choice or a correction.
    wavers: bool,
}

/// What is known of a part's text from outside it.
pub struct Setting<'a> {
    pub part: usize,
    pub labels: &'a Labels,
    /// The letters and digits of the handout, which students paste.
    pub handout: &'a str,
    /// Some part's label was not found, so its answer may be in this text.
    pub may_run_over: bool,
}

/// `passages` are the stretches of a sheet that stand under the part's labels.
pub fn find(passages: &[String], setting: &Setting) -> Answer {
    let mut claims = Vec::new();
    for mentions in [mentions::formal, mentions::informal] {
        if claims.iter().all(|claim: &Claim| claim.stance == Stance::Aside) {
            for passage in passages.iter().map(|passage| unwrapped(passage)) {
                claims.extend(claims_in(&passage, &mentions(&passage), setting));
            }
        }
    }
    if claims.is_empty() {
        return Answer::Missing;
    }
    match winner(&claims, setting.may_run_over) {
        Some(Claim { growth: Some(growth), spelling, .. }) => {
            Answer::Read(*growth, spelling.clone())
        }
        _ => Answer::Unclear(claims.into_iter().map(|claim| claim.spelling).take(6).collect()),
    }
}

fn winner(claims: &[Claim], strict: bool) -> Option<&Claim> {
    let live = || claims.iter().filter(|claim| claim.stance > Stance::Aside);
    // Of equal claims the last is taken, since reasoning ends in its answer.
    let best = live().max_by_key(|claim| (claim.stance, claim.growth.is_some()))?;
    let outranks = |rival: &Claim| match (best.stance, rival.stance) {
        (Stance::Final, stance) => stance < Stance::Final,
        (_, Stance::Stated) => rival.growth.is_none() && is_in_other_terms(&rival.spelling),
        _ if rival.wavers => false,
        // The cost of a step, or a bound on the way to the answer.
        _ if rival.growth == Some(Growth::CONSTANT) => true,
        _ if rival.growth.is_none() => best.stance > Stance::Plain,
        (Stance::Stated, Stance::Concluded) => false,
        (Stance::Stated, _) => true,
        (Stance::Concluded | Stance::Plain, Stance::Conditional) => rival.growth < best.growth,
        (Stance::Concluded, Stance::Plain) => rival.growth < best.growth && !strict,
        _ => false,
    };
    let mut rivals = live().filter(|claim| claim.growth != best.growth);
    let first = live().find(|claim| claim.growth == best.growth && claim.stance == best.stance)?;
    (claims.len() < MOST_MENTIONS && rivals.all(outranks)).then_some(first)
}

/// Whether a bound such as `O(p)` is in a quantity of the writer's own.
fn is_in_other_terms(spelling: &str) -> bool {
    let inner = spelling.split_once('(').map_or("", |(_, inner)| inner);
    let mut words = inner.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.len() == 1 && !word.eq_ignore_ascii_case("n"))
}

fn claims_in(text: &str, mentions: &[Mention], setting: &Setting) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    for (index, mention) in mentions.iter().enumerate().take(MOST_MENTIONS) {
        let span = &mention.span;
        let previous =
            index.checked_sub(1).map_or(0, |index| mentions[index].span.end).min(span.start);
        let next = mentions.get(index + 1).map_or(text.len(), |next| next.span.start).max(span.end);
        let sentence = last_sentence(&text[..span.start]);
        let before = &text[previous.max(span.start - sentence.len())..span.start];
        let context = Context { sentence, before, after: first_sentence(&text[span.end..next]) };
        let spelling = text[span.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
        let mut claim = Claim {
            growth: mention.growth,
            stance: context.stance(),
            wavers: context.wavers(),
            spelling,
        };
        let leads = !text[..span.start].contains(char::is_alphanumeric);
        if leads && matches!(claim.stance, Stance::Plain | Stance::Concluded) {
            claim.stance = Stance::Stated;
        }
        let pasted = letters(&format!("{sentence}{}", claim.spelling));
        if setting.labels.is_of_another(
            setting.part,
            context.clause_before(),
            context.clause_after(),
        ) || sentence.len() > 20 && setting.handout.contains(&pasted)
        {
            claim.stance = Stance::Aside;
        }
        if let Some(last) = claims.last().filter(|_| is_listed(&text[previous..span.start])) {
            let denied = last.stance == Stance::Aside && claim.stance < Stance::Stated;
            claim.stance = if denied { Stance::Aside } else { claim.stance };
            claim.wavers = true;
        }
        claims.push(claim);
    }
    claims
}

/// Whether so little stands between two bounds that they are a list or a product.
fn is_listed(between: &str) -> bool {
    static GLUE: LazyLock<Regex> = LazyLock::new(|| regex(r"\A[ ,/*+→]*(?:(?:or|and|nor) +)?\z"));
    GLUE.is_match(between)
}

static SENTENCE_END: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)(\b(?:e\.g|i\.e|vs)\.)|[.!?;]+(?:\s|\z)|[\n\t|。]"));

fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    let ends = SENTENCE_END.captures_iter(text).filter(|found| found.get(1).is_none());
    ends.filter_map(|found| Some(found.get(0)?.end()))
}

fn last_sentence(text: &str) -> &str {
    let text = &text[text.char_indices().nth_back(REACH).map_or(0, |(at, _)| at)..];
    &text[sentence_ends(text).last().unwrap_or(0)..]
}

fn first_sentence(text: &str) -> &str {
    let text = &text[..text.char_indices().nth(REACH).map_or(text.len(), |(at, _)| at)];
    &text[..sentence_ends(text).next().unwrap_or(text.len())]
}

/// Joins the lines that a margin cut in mid-sentence, and a heading to the line under it.
fn unwrapped(text: &str) -> String {
    let mut joined = String::new();
    let mut above = "";
    for line in text.lines().map(str::trim) {
        if line.is_empty() && above.ends_with(':') {
            continue;
        }
        let goes_on = line.starts_with(char::is_lowercase) || line.starts_with(['O', 'Θ', '(']);
        let cut = runs_on(above) || above.ends_with([',', ':']) || above.len() > 50 && goes_on;
        joined.push(if cut && !line.is_empty() { ' ' } else { '\n' });
        joined.push_str(line);
        above = line;
    }
    joined
}

/// The letters and digits alone, so that a pasted sentence equals its source.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
