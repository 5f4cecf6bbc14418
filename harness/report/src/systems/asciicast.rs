//! asciicast v2: the first dialogue that shows a fault, and then the verdicts.
//!
//! A player sends a recording straight to its viewer's terminal. So this one redraws emulated
//! screens, and every escape code in it is ours.

use anstyle::{AnsiColor, Style};
use serde_json::json;
use viva_model::dialogue::text::visible;
use viva_model::dialogue::{End, Transcript};
use viva_model::result::{Exhibit, Status, SubmissionResult};

use super::without_exhibits;
use crate::screens::{self, COLUMNS, Look, ROWS, Row};
use crate::terminal;

/// Transcripts keep no times, so the pace is one that a person can follow, in milliseconds.
const STEP: u32 = 500;
const PAUSE: u32 = 2000;
const CLEAR: &str = "\x1b[H\x1b[2J";

pub fn render(result: &SubmissionResult) -> String {
    let mut title = result.assignment.clone();
    let mut outputs = Vec::new();
    if let Some((caption, transcript)) = fault(result) {
        title = format!("{title}: {caption}");
        outputs.push((0, visible(&title).replace('\n', " ")));
        for (index, drawing) in drawings(&with_trace(transcript)).into_iter().enumerate() {
            outputs.push((if index == 0 { PAUSE } else { STEP }, drawing));
        }
    }
    let checks = result.checks.iter().map(without_exhibits).collect();
    let verdicts = terminal::body(&SubmissionResult { checks, ..result.clone() });
    outputs.push((if outputs.is_empty() { 0 } else { PAUSE }, verdicts.replace('\n', "\r\n")));

    let header =
        json!({ "version": 2, "width": COLUMNS, "height": ROWS, "title": visible(&title) });
    let mut time = 0;
    let events = outputs.into_iter().map(|(wait, output)| {
        time += wait;
        json!([f64::from(time) / 1000.0, "o", output])
    });
    std::iter::once(header).chain(events).map(|line| format!("{line}\n")).collect()
}

/// A failed check's dialogue, or else one that a person must look at.
fn fault(result: &SubmissionResult) -> Option<(&str, &Transcript)> {
    let with = |status| result.checks.iter().filter(move |check| check.verdict.status == status);
    let checks = with(Status::Failed).chain(with(Status::Review));
    checks.flat_map(|check| &check.verdict.exhibits).find_map(|exhibit| match exhibit {
        Exhibit::Dialogue { caption, transcript } => Some((caption.as_str(), transcript)),
        _ => None,
    })
}

/// A crash's trace is kept apart from the output, but a person would have seen it there.
fn with_trace(transcript: &Transcript) -> Transcript {
    let mut whole = transcript.clone();
    if let (End::Crashed(crash), Some(last)) = (&transcript.end, whole.turns.last_mut()) {
        last.output += &crash.trace;
    }
    whole
}

/// For each screen, what turns the one before into it. The last makes room below itself.
fn drawings(transcript: &Transcript) -> Vec<String> {
    let mut before = vec![Row::new(); ROWS];
    let mut drawings = Vec::new();
    for screen in screens::of(transcript) {
        let mut drawing = if drawings.is_empty() { CLEAR.to_owned() } else { String::new() };
        for (index, row) in screen.iter().enumerate().filter(|(at, row)| **row != before[*at]) {
            drawing += &format!("\x1b[{}H\x1b[K", index + 1);
            for (text, look) in row {
                let style = style(*look);
                drawing += &format!("{style}{}{style:#}", visible(text));
            }
        }
        drawings.push(drawing);
        before = screen;
    }
    let last_used = before.iter().rposition(|row| !row.is_empty()).unwrap_or(0);
    let clear = if drawings.is_empty() { CLEAR } else { "" };
    drawings.push(format!("{clear}\x1b[{}H\r\n\r\n", last_used + 1));
    drawings
}

fn style(look: Look) -> Style {
    if look.typed {
        return AnsiColor::Cyan.on_default().bold();
    }
    let colour = look.colour.and_then(|colour| anstyle::Ansi256Color(colour).into_ansi());
    let style = Style::new().fg_color(colour.map(Into::into));
    let style = if look.bold { style.bold() } else { style };
    if look.inverse { style.invert() } else { style }
}
