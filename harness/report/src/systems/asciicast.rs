//! Writes an asciicast v2 recording of the first dialogue that shows a failure, followed by the
//! verdicts.
//!
//! A player sends a recording straight to the viewer's terminal. This recording therefore redraws
//! emulated screens, and contains only escape codes that viva wrote.

use anstyle::{AnsiColor, Style};
use serde_json::json;
use viva_model::dialogue::text::visible;
use viva_model::dialogue::{End, Transcript};
use viva_model::result::{Exhibit, Status, SubmissionResult};

use super::without_exhibits;
use crate::screens::{self, COLUMNS, CellStyle, ROWS, Row};
use crate::terminal;

/// The delays between frames, in milliseconds. Transcripts store no times, so these are chosen to
/// be easy to follow.
const STEP: u32 = 500;
const PAUSE: u32 = 2000;
const CLEAR: &str = "\x1b[H\x1b[2J";

pub fn render(result: &SubmissionResult) -> String {
    let mut title = result.assignment.clone();
    let mut outputs = Vec::new();
    if let Some((caption, transcript)) = failing_dialogue(result) {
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

/// Returns the dialogue of a failed check, or else of a check that needs review.
fn failing_dialogue(result: &SubmissionResult) -> Option<(&str, &Transcript)> {
    let with = |status| result.checks.iter().filter(move |check| check.verdict.status == status);
    let checks = with(Status::Failed).chain(with(Status::Review));
    checks.flat_map(|check| &check.verdict.exhibits).find_map(|exhibit| match exhibit {
        Exhibit::Dialogue { caption, transcript } => Some((caption.as_str(), transcript)),
        _ => None,
    })
}

/// Appends a crash's stack trace to the output, where a person would have seen it.
fn with_trace(transcript: &Transcript) -> Transcript {
    let mut whole = transcript.clone();
    if let (End::Crashed(crash), Some(last)) = (&transcript.end, whole.turns.last_mut()) {
        last.output += &crash.trace;
    }
    whole
}

/// Returns the escape codes and text that turn each screen into the next. The final item moves the
/// cursor below the last screen.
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

fn style(look: CellStyle) -> Style {
    if look.typed {
        return AnsiColor::Cyan.on_default().bold();
    }
    let colour = look.colour.and_then(|colour| anstyle::Ansi256Color(colour).into_ansi());
    let style = Style::new().fg_color(colour.map(Into::into));
    let style = if look.bold { style.bold() } else { style };
    if look.inverse { style.invert() } else { style }
}
