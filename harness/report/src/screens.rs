//! Converts a dialogue into the screens that a person would have seen. The terminal is emulated
//! here, so that a program's escape codes never reach a report.

use avt::ansi::Function;
use avt::{Color, Parser, Pen, Terminal};
use viva_model::dialogue::Transcript;
use viva_model::dialogue::text::visible;

pub const COLUMNS: usize = 80;
pub const ROWS: usize = 24;
/// Each frame adds at most this many lines, so that no line scrolls past without being shown.
const LINES_PER_FRAME: usize = 12;
const MAX_FRAMES: usize = 200;

/// A row as pieces of text that each have one style. Spaces at the end of the row are left out.
pub type Row = Vec<(String, CellStyle)>;

#[derive(Clone, Copy, PartialEq)]
pub struct CellStyle {
    /// Whether viva typed the text.
    pub typed: bool,
    pub bold: bool,
    pub inverse: bool,
    /// One of a terminal's eight colours.
    pub colour: Option<u8>,
}

/// The screen after each step of a dialogue.
pub fn of(transcript: &Transcript) -> impl Iterator<Item = Vec<Row>> {
    let mut terminal = Terminal::new(COLUMNS, ROWS).expect("the size is not zero");
    let mut parser = Parser::new();
    steps(transcript).take(MAX_FRAMES).map(move |step| {
        // Ignore the "repeat" escape code, with which eight bytes can print 65,535 characters.
        terminal.execute(parser.feed(&step).filter(|it| !matches!(it, Function::Rep(_))));
        terminal.screen().visible_rows().map(runs).collect()
    })
}

/// Splits what was sent to the terminal into one piece for each frame.
fn steps(transcript: &Transcript) -> impl Iterator<Item = String> {
    transcript.turns.iter().flat_map(|turn| {
        let lines: Vec<_> = turn.output.split_inclusive('\n').collect();
        let printed =
            lines.chunks(LINES_PER_FRAME).map(|lines| lines.concat().replace('\n', "\r\n"));
        // No report shows blinking, so that attribute is used to mark typed text.
        let echo = |typed: &String| {
            format!("\x1b[5m{}\x1b[25m\r\n", visible(&typed.replace('\u{4}', "^D")))
        };
        printed.chain(turn.typed.iter().map(echo)).collect::<Vec<_>>()
    })
}

fn runs(row: &avt::Row) -> Row {
    let cells = row.cells();
    let used = cells.iter().rposition(|cell| cell.char() != ' ' || cell.pen().is_inverse());
    let same_pen = cells[..used.map_or(0, |last| last + 1)].chunk_by(|a, b| a.pen() == b.pen());
    let run = |cells: &[avt::Cell]| {
        let text = cells.iter().filter(|cell| cell.width() > 0).map(avt::Cell::char);
        (text.collect(), cell_style(cells[0].pen()))
    };
    same_pen.map(run).collect()
}

fn cell_style(pen: &Pen) -> CellStyle {
    let colour = match pen.foreground() {
        Some(Color::Indexed(index @ 0..16)) => Some(index % 8),
        _ => None,
    };
    CellStyle { typed: pen.is_blink(), bold: pen.is_bold(), inverse: pen.is_inverse(), colour }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};
    use viva_model::dialogue::Turn;

    use super::*;

    #[test]
    fn no_output_changes_the_size_of_the_screen() {
        let pieces =
            "\x1b[ \x1b[? \x1b \u{9b} 65535 1049 8;99;999t ; H h b L @ P r 漢 \u{301} \n \t \x08";
        let pieces: Vec<_> = pieces.split(' ').collect();
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..200 {
            let output = (0..300).map(|_| pieces[random.next_u32() as usize % pieces.len()]);
            let turns = vec![Turn { output: output.collect(), ..Turn::default() }];
            let length = |row: &Row| row.iter().map(|run| run.0.chars().count()).sum::<usize>();
            for screen in of(&Transcript { turns, ..Transcript::default() }) {
                assert_eq!(screen.len(), ROWS);
                assert!(screen.iter().all(|row| length(row) <= COLUMNS));
            }
        }
    }
}
