//! Judges a run of a `data` case: the output must have the words and numbers of the answer file.

use std::borrow::Cow;

use anyhow::Result;
use viva_assignment::checker::ending;
use viva_model::dialogue::{End, Input, Program, Transcript, run_cases};
use viva_model::result::{Exhibit, Verdict};

use super::case::Case;
use super::outcome::CaseOutcome;
use super::products::wrong_file;
use super::tally::CheckOutcomes;

/// A program may print this much more than twice the answer.
pub const SPARE_OUTPUT_BYTES: usize = 1 << 20;
/// How many lines are shown before and after the first difference, and how much of each.
const CONTEXT_LINES: usize = 3;
const MAX_SHOWN_CHARS: usize = 200;

/// The text of a file without a byte-order mark or Windows line endings. `None` if it is binary.
pub fn as_text(bytes: &[u8]) -> Option<String> {
    let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    let is_control = |letter: char| letter.is_control() && !"\t\n\r\x1b".contains(letter);
    // Binary data can start like UTF-16, and then reads as letters of many scripts.
    let is_likely = encoding == encoding_rs::UTF_8
        || 2 * text.matches(|it: char| it.is_ascii()).count() > text.chars().count();
    (!has_errors && is_likely && !text.contains(is_control)).then(|| text.replace("\r\n", "\n"))
}

pub fn outcomes<'a>(
    id: &'a str,
    rows: &'a [Case],
    program: &dyn Program,
) -> Result<CheckOutcomes<'a>> {
    Ok(CheckOutcomes::of_rows(id, rows, outcome_of_each(id, &Vec::from_iter(rows), program)?))
}

/// A run that has been judged. Its output is not kept, since it may be large.
struct Judged(Transcript, CaseOutcome);

impl AsRef<Transcript> for Judged {
    fn as_ref(&self) -> &Transcript {
        &self.0
    }
}

/// `None` for a row that was not tried.
pub fn outcome_of_each(
    id: &str,
    rows: &[&Case],
    program: &dyn Program,
) -> Result<Vec<Option<CaseOutcome>>> {
    let judged = run_cases(program, rows, |row| {
        let transcript = program.run(&row.setup(), &mut Input::default().player())?;
        let outcome = outcome(id, row, &transcript);
        Ok(Judged(Transcript { end: transcript.end, ..Transcript::default() }, outcome))
    })?;
    let mut outcomes: Vec<_> = judged.into_iter().map(|it| Some(it.1)).collect();
    outcomes.resize_with(rows.len(), || None);
    Ok(outcomes)
}

/// The transcript, with the start of the piped output in it.
pub fn with_output(transcript: &Transcript) -> Transcript {
    let (mut turns, output) = (transcript.turns.clone(), &transcript.piped_output);
    turns[0].output.insert_str(0, &String::from_utf8_lossy(&output[..output.len().min(64 << 10)]));
    Transcript { turns, end: transcript.end.clone(), ..Transcript::default() }
}

fn outcome(id: &str, row: &Case, transcript: &Transcript) -> CaseOutcome {
    let path = row.data.as_deref().unwrap_or_default();
    let input = || Exhibit::start_of(format!("The input, from `{path}`"), row.stored.get(path));
    let difference =
        difference(id, path, row.stored.answer_to(path), &transcript.piped_output, row.within);
    let fault = ending::fault(id, "What it printed", &with_output(transcript)).map(|mut fault| {
        fault.message =
            fault.message.replace("before I typed anything", &format!("on the input `{path}`"));
        fault.exhibits.insert(0, input());
        fault
    });
    let verdict = match (fault, difference) {
        // Running out of time is part of what these problems test.
        (Some(fault), None)
            if matches!(transcript.end, End::Crashed(_)) && !row.needs_the_end() =>
        {
            return CaseOutcome::CrashedAfterAnswering { fault, doubt: None };
        }
        (Some(fault), _) => return CaseOutcome::Missed(fault),
        (None, Some(verdict)) => Some(verdict),
        (None, None) => {
            row.wrong_exit(id, &transcript.end).or_else(|| wrong_file(id, row, transcript))
        }
    };
    verdict.map_or(CaseOutcome::Passed, |mut verdict| {
        verdict.exhibits.insert(0, input());
        CaseOutcome::Missed(verdict)
    })
}

fn difference(
    id: &str,
    path: &str,
    answer: &[u8],
    output: &[u8],
    within: Option<f64>,
) -> Option<Verdict> {
    let failed = |cause, what: String| {
        Verdict::failed(id, cause, format!("On the input `{path}`, your program {what}."))
    };
    let Some(answer) = as_text(answer) else {
        let at = first_different_byte(answer, output)?;
        return Some(failed(
            "wrong-output",
            format!("printed other bytes than I expected, from byte {} on", at + 1),
        ));
    };
    let output = String::from_utf8_lossy(output);
    let (mut wanted, mut given) = (tokens(&answer), tokens(&output));
    let (wanted, given) = loop {
        match (wanted.next(), given.next()) {
            (None, None) => return None,
            (Some(a), Some(b)) if is_same(a.1, b.1, within) => {}
            pair => break pair,
        }
    };
    let verdict = match (given, wanted) {
        (None, _) if output.trim().is_empty() => {
            return Some(failed("no-answer", "printed nothing".into()));
        }
        (None, _) => failed("wrong-output", "stopped printing too early".into()),
        (Some((line, token)), None) => failed(
            "wrong-output",
            format!("printed `{}` on line {}, after the end of the answer", short(token), line + 1),
        ),
        (Some((line, token)), _) => {
            failed("wrong-output", format!("printed `{}` on line {}", short(token), line + 1))
        }
    };
    let (expected, actual) = (around(&answer, wanted), around(&output, given));
    let verdict = verdict.showing(Exhibit::Diff {
        caption: "The output at that place".to_owned(),
        expected,
        actual,
    });
    Some(Verdict { expected: wanted.map(|it| short(it.1).into_owned()), ..verdict })
}

pub fn first_different_byte(a: &[u8], b: &[u8]) -> Option<usize> {
    (a != b).then(|| a.iter().zip(b).take_while(|(a, b)| a == b).count())
}

/// Each token, after the index of its line.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines()
        .enumerate()
        .flat_map(|(index, line)| line.split_whitespace().map(move |it| (index, it)))
}

/// `within` is an absolute or a relative difference. A whole number in the answer must be exact,
/// unless there is a `within`.
fn is_same(wanted: &str, given: &str, within: Option<f64>) -> bool {
    let number = |token: &str| token.parse::<f64>().ok().filter(|it| it.is_finite());
    let is_near = || {
        let within = within
            .or((wanted.matches('.').count() == 1 && !wanted.ends_with('.')).then_some(0.0))?;
        let (wanted, given) = (number(wanted)?, number(given)?);
        Some((wanted - given).abs() <= within * wanted.abs().max(1.0))
    };
    wanted == given || wanted.to_lowercase() == given.to_lowercase() || is_near() == Some(true)
}

/// The lines around a token, or else the last lines.
fn around(text: &str, token: Option<(usize, &str)>) -> String {
    let line = token.map_or_else(|| text.lines().count(), |it| it.0);
    let first = line.saturating_sub(CONTEXT_LINES);
    let lines = text.lines().skip(first).take(line - first + CONTEXT_LINES + 1);
    Vec::from_iter(lines.map(|it| short(it.trim_end()))).join("\n")
}

fn short(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn differs(answer: &str, output: &str, within: Option<f64>) -> bool {
        difference("", "", answer.as_bytes(), output.as_bytes(), within).is_some()
    }

    #[test]
    fn numbers_are_compared_by_value_only_where_that_loses_nothing() {
        assert!(!differs("\u{feff}YES 0.50\r\n", "yes\n0.5", None));
        assert!(differs("9007199254740993", "9007199254740992", None) && differs("7", "07", None));
        assert!(
            !differs("1000.0 0", "1000.9 0.0005", Some(1e-3)) && differs("1.0", "nan", Some(1e9))
        );
        assert_eq!(as_text(b"\xff\xfe1\0\r\0\n\0").as_deref(), Some("1\n"));
        assert_eq!([as_text(b"\xff\xfe\x10\x4e\x20\x4e"), as_text(b"\x01\r\n")], [None, None]);
        assert!(differs("a\0 b", "a\0  b", None));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn spacing_never_matters_and_a_token_always_does(
            words in prop::collection::vec("[a-z0-9]{1,3}", 1..9), gap in "[ \t\n]{1,3}", at in 0..9usize,
        ) {
            let (answer, at) = (words.join("\n"), at % words.len());
            prop_assert!(!differs(&answer, &(words.join(&gap) + &gap), None));
            let (mut fewer, mut more) = (words.clone(), words.clone());
            more.insert(at, fewer.remove(at));
            prop_assert!(differs(&answer, &fewer.join(&gap), None) && differs(&answer, &more.join(&gap), None));
        }
    }
}
