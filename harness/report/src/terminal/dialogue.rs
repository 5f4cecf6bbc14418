//! A dialogue as the screen showed it, with what was typed in place and repetition left out.

use unicode_width::UnicodeWidthStr;
use viva_model::dialogue::{End, Limit, Transcript, Turn};

use super::page::{Page, QUOTED, TYPED, clipped, folded, more, paint, printable};

/// A longer dialogue keeps this many turns at each end.
const TURNS_AT_EACH_END: usize = 7;
/// A longer turn keeps this many lines at each end.
const LINES_AT_EACH_END: usize = 8;
/// Lines with the same words are shown in full up to this many in a row, and up to the second
/// number in the last turn, where the fault usually is.
const MOST_ALIKE: [usize; 2] = [3, 9];
/// Even a whole dialogue keeps only this many lines at each end of a turn.
const ENDS_OF_A_FLOOD: usize = 100;

enum Piece {
    Line(String),
    LeftOut(usize),
}

pub fn write(page: &mut Page, transcript: &Transcript) {
    let turns = &transcript.turns;
    let left_out = TURNS_AT_EACH_END..turns.len().saturating_sub(TURNS_AT_EACH_END);
    for (index, turn) in turns.iter().enumerate() {
        if left_out.len() < 2 || !left_out.contains(&index) {
            write_turn(page, turn, MOST_ALIKE[usize::from(index + 1 == turns.len())]);
        } else if index == left_out.start {
            page.aside(&more(left_out.len(), "turn"));
        }
    }
    write_end(page, &transcript.end);
}

/// With nothing left out, but for the middle of a flood.
pub fn write_whole(page: &mut Page, transcript: &Transcript) {
    for turn in &transcript.turns {
        let text = turn.text();
        let mut lines: Vec<_> = text.split('\n').map(printable).collect();
        let prompt = lines.pop_if(|last| turn.typed.is_some() || last.is_empty());
        for piece in only_ends(lines.into_iter().map(Piece::Line).collect(), ENDS_OF_A_FLOOD) {
            match piece {
                Piece::Line(line) => page.quoted(&line),
                Piece::LeftOut(count) => page.aside(&more(count, "line")),
            }
        }
        if let (Some(prompt), Some(typed)) = (prompt, &turn.typed) {
            write_reply(page, &prompt, typed);
        }
    }
    write_end(page, &transcript.end);
}

pub fn write_end(page: &mut Page, end: &End) {
    match end {
        End::Stopped => {}
        End::Exited(_) => page.aside("the program ended"),
        End::Crashed(crash) => {
            write_pieces(
                page,
                &shortened(crash.trace.lines().map(printable).collect(), MOST_ALIKE[0]),
            );
            page.aside("the program crashed");
        }
        End::Limit(limit) => page.aside(&format!("I stopped the program: {}", reason(*limit))),
    }
}

fn reason(limit: Limit) -> &'static str {
    match limit {
        Limit::Cpu => "it kept computing",
        Limit::Silence => "it did nothing for too long",
        Limit::Memory => "it used too much memory",
        Limit::Output => "it kept printing",
        Limit::Turns => "it kept asking",
        Limit::Processes => "it started too many processes",
        Limit::Disk => "it wrote too much to files",
    }
}

fn write_turn(page: &mut Page, turn: &Turn, most_alike: usize) {
    let text = turn.text();
    let mut lines: Vec<_> = text.split('\n').map(printable).collect();
    let prompt = if turn.typed.is_some() { lines.pop() } else { None };
    write_pieces(page, &shortened(lines, most_alike));
    if let (Some(prompt), Some(typed)) = (prompt, &turn.typed) {
        write_reply(page, &prompt, typed);
    }
}

pub fn as_typed(typed: &str) -> String {
    match typed {
        "" => "«Enter»".to_owned(),
        "\u{4}" => "«Ctrl-D»".to_owned(),
        text => format!("«{}»", clipped(&printable(text), 3 * QUOTED)),
    }
}

fn write_reply(page: &mut Page, prompt: &str, typed: &str) {
    let typed = as_typed(typed);
    let prompt = clipped(prompt, 3 * QUOTED);
    let mut pieces = folded(&prompt, QUOTED);
    let beside = pieces.pop_if(|last| last.width() + typed.width() <= QUOTED).unwrap_or_default();
    for piece in pieces.into_iter().filter(|piece| !piece.is_empty()) {
        page.behind_bar(piece);
    }
    page.behind_bar(&format!("{beside}{}", paint(TYPED, &typed)));
}

fn write_pieces(page: &mut Page, pieces: &[Piece]) {
    for piece in pieces {
        match piece {
            Piece::Line(line) => {
                let rows = if line.contains(char::is_alphabetic) { 3 } else { 1 };
                page.quoted(&clipped(line.trim_end(), rows * QUOTED));
            }
            Piece::LeftOut(count) => page.aside(&more(*count, "line")),
        }
    }
}

fn shortened(mut lines: Vec<String>, most_alike: usize) -> Vec<Piece> {
    lines.retain(|line| !line.trim().is_empty());
    let words = |line: &str| line.chars().filter(|c| c.is_alphabetic()).collect::<String>();
    let mut pieces = Vec::new();
    for alike in lines.chunk_by(|a, b| words(a) == words(b)) {
        let run = alike.iter().cloned().map(Piece::Line).collect();
        pieces.extend(if alike.len() > most_alike { only_ends(run, most_alike / 3) } else { run });
    }
    only_ends(pieces, LINES_AT_EACH_END)
}

fn only_ends(mut pieces: Vec<Piece>, kept: usize) -> Vec<Piece> {
    if pieces.len() > 2 * kept + 1 {
        let lines = |piece: Piece| if let Piece::LeftOut(count) = piece { count } else { 1 };
        let count = pieces.drain(kept..pieces.len() - kept).map(lines).sum();
        pieces.insert(kept, Piece::LeftOut(count));
    }
    pieces
}
