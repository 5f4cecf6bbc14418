//! Snapshots: what a person would see on the screen at the end of a case.

use anyhow::{Context, Result};
use viva_assignment::SNAPSHOTS;
use viva_model::dialogue::Transcript;
use viva_model::submission::File;
use viva_reading::pause::Pause;

const HEADER: &str = "# viva snapshot, format 1\n";
const COLUMNS: usize = 80;
const ROWS: usize = 24;
const SCROLLBACK: usize = 10_000;

/// The lines on the screen and those that scrolled off it, with what was typed in place.
///
/// Each is a line of the program's own: where the terminal folded one, it is joined again.
/// Colours, trailing spaces and pauses for Enter are left out.
pub fn screen(transcript: &Transcript) -> String {
    let mut terminal =
        avt::Terminal::with_scrollback(COLUMNS, ROWS, Some(SCROLLBACK)).expect("a valid size");
    for turn in &transcript.turns {
        terminal.feed(turn.output.replace('\n', "\r\n").as_str());
        if let Some(typed) = turn.typed.as_ref().filter(|typed| *typed != "\u{4}") {
            terminal.feed(format!("{typed}\r\n").as_str());
        }
    }
    let lines = terminal.screen().text();
    tidy(lines.iter().map(String::as_str).filter(|line| Pause::of(line) < Pause::OnlyEnter))
}

/// The lines without trailing spaces, and without empty ones at the end.
pub fn tidy<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let text: String = lines.flat_map(|line| [line.trim_end(), "\n"]).collect();
    format!("{}\n", text.trim_end())
}

/// Where a snapshot is kept within the assignment's folder.
pub fn path(name: &str) -> String {
    format!("{SNAPSHOTS}/{name}.snap")
}

/// The contents of a snapshot's file.
pub fn stored(screen: &str) -> String {
    format!("{HEADER}{screen}")
}

/// The screen that a snapshot holds.
pub fn load(name: &str, files: &[File]) -> Result<String> {
    let path = path(name);
    let file = files.iter().find(|file| file.path == path);
    let file = file.with_context(|| format!("there is no {path}: `viva verify` takes it"))?;
    let text = tidy(file.text().lines());
    let screen = text.strip_prefix(HEADER);
    let screen = screen.with_context(|| format!("{path} must start with `{}`", HEADER.trim()))?;
    Ok(tidy(screen.lines()))
}

#[cfg(test)]
mod tests {
    use viva_model::dialogue::Turn;

    use super::*;

    fn shown(output: &str) -> String {
        let asked = Turn { output: "Name? ".into(), typed: Some("Sam".into()), raw: false };
        let turns = vec![asked, Turn { output: output.into(), ..Turn::default() }];
        screen(&Transcript { turns, ..Transcript::default() })
    }

    #[test]
    fn the_screen_is_what_a_person_sees() {
        assert_eq!(shown("\x1b[31mwait\rHi\x1b[K  \r\nPress Enter to exit"), "Name? Sam\nHi\n");
    }

    #[test]
    fn a_folded_line_is_not_two_lines() {
        let row = "x".repeat(COLUMNS);
        assert_eq!(shown(&format!("{row}{row}")), format!("Name? Sam\n{row}{row}\n"));
        assert_eq!(shown(&format!("{row}\n{row}")), format!("Name? Sam\n{row}\n{row}\n"));
    }
}
