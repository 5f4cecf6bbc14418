//! Prints a dialogue as the screen showed it, including the typed input. Repetition is left out.

use unicode_width::UnicodeWidthStr;
use viva_model::dialogue::{End, Limit, Transcript, Turn};

use super::writer::{QUOTED, TYPED, TextWriter, clipped, folded, more, paint, printable};

/// A longer dialogue keeps this many turns at each end.
const TURNS_AT_EACH_END: usize = 7;
/// A longer turn keeps this many lines at each end.
const LINES_AT_EACH_END: usize = 8;
/// How many consecutive lines with the same words are shown in full. The second number applies to
/// the last turn, where the mistake usually is.
const MAX_SIMILAR_LINES: [usize; 2] = [3, 9];
/// Even when the whole dialogue is printed, a turn keeps only this many lines at each end.
const LINES_AT_EACH_END_IN_FULL: usize = 100;

enum Piece {
    Line(String),
    LeftOut(usize),
}

pub fn write(out: &mut TextWriter, transcript: &Transcript) {
    let turns = &transcript.turns;
    let left_out = TURNS_AT_EACH_END..turns.len().saturating_sub(TURNS_AT_EACH_END);
    for (index, turn) in turns.iter().enumerate() {
        if left_out.len() < 2 || !left_out.contains(&index) {
            write_turn(out, turn, MAX_SIMILAR_LINES[usize::from(index + 1 == turns.len())]);
        } else if index == left_out.start {
            out.remark(&more(left_out.len(), "turn"));
        }
    }
    write_end(out, &transcript.end);
}

/// Prints every turn. Only the middle of a very long turn is left out.
pub fn write_whole(out: &mut TextWriter, transcript: &Transcript) {
    for turn in &transcript.turns {
        let text = turn.text();
        let mut lines: Vec<_> = text.split('\n').map(printable).collect();
        let prompt = lines.pop_if(|last| turn.typed.is_some() || last.is_empty());
        for piece in
            only_ends(lines.into_iter().map(Piece::Line).collect(), LINES_AT_EACH_END_IN_FULL)
        {
            match piece {
                Piece::Line(line) => out.quoted(&line),
                Piece::LeftOut(count) => out.remark(&more(count, "line")),
            }
        }
        if let (Some(prompt), Some(typed)) = (prompt, &turn.typed) {
            write_reply(out, &prompt, typed);
        }
    }
    write_end(out, &transcript.end);
}

pub fn write_end(out: &mut TextWriter, end: &End) {
    match end {
        End::Stopped => {}
        End::Exited(_) => out.remark("the program ended"),
        End::Crashed(crash) => {
            write_pieces(
                out,
                &shortened(crash.trace.lines().map(printable).collect(), MAX_SIMILAR_LINES[0]),
            );
            out.remark("the program crashed");
        }
        End::Limit(limit) => out.remark(&format!("I stopped the program: {}", reason(*limit))),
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

fn write_turn(out: &mut TextWriter, turn: &Turn, max_similar: usize) {
    let text = turn.text();
    let mut lines: Vec<_> = text.split('\n').map(printable).collect();
    let prompt = if turn.typed.is_some() { lines.pop() } else { None };
    write_pieces(out, &shortened(lines, max_similar));
    if let (Some(prompt), Some(typed)) = (prompt, &turn.typed) {
        write_reply(out, &prompt, typed);
    }
}

pub fn as_typed(typed: &str) -> String {
    match typed {
        "" => "«Enter»".to_owned(),
        "\u{4}" => "«Ctrl-D»".to_owned(),
        text => format!("«{}»", clipped(&printable(text), 3 * QUOTED)),
    }
}

fn write_reply(out: &mut TextWriter, prompt: &str, typed: &str) {
    let typed = as_typed(typed);
    let prompt = clipped(prompt, 3 * QUOTED);
    let mut pieces = folded(&prompt, QUOTED);
    let beside = pieces.pop_if(|last| last.width() + typed.width() <= QUOTED).unwrap_or_default();
    for piece in pieces.into_iter().filter(|piece| !piece.is_empty()) {
        out.quoted_row(piece);
    }
    out.quoted_row(&format!("{beside}{}", paint(TYPED, &typed)));
}

fn write_pieces(out: &mut TextWriter, pieces: &[Piece]) {
    for piece in pieces {
        match piece {
            Piece::Line(line) => {
                let rows = if line.contains(char::is_alphabetic) { 3 } else { 1 };
                out.quoted(&clipped(line.trim_end(), rows * QUOTED));
            }
            Piece::LeftOut(count) => out.remark(&more(*count, "line")),
        }
    }
}

fn shortened(mut lines: Vec<String>, max_similar: usize) -> Vec<Piece> {
    lines.retain(|line| !line.trim().is_empty());
    let words = |line: &str| line.chars().filter(|c| c.is_alphabetic()).collect::<String>();
    let mut pieces = Vec::new();
    for alike in lines.chunk_by(|a, b| words(a) == words(b)) {
        let run = alike.iter().cloned().map(Piece::Line).collect();
        pieces.extend(if alike.len() > max_similar {
            only_ends(run, max_similar / 3)
        } else {
            run
        });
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
