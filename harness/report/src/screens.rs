//! A dialogue as the screens that a person would have seen. The terminal is emulated here,
//! so that none of a program's escape codes goes any further.

use avt::ansi::Function;
use avt::{Color, Parser, Pen, Terminal};
use viva_model::dialogue::Transcript;
use viva_model::dialogue::text::visible;

pub const COLUMNS: usize = 80;
pub const ROWS: usize = 24;
/// Output comes in steps of this many lines, so that none scrolls by unseen.
const LINES_A_FRAME: usize = 12;
const MOST_FRAMES: usize = 200;

/// The stretches of a row that look alike, without the blanks at its end.
pub type Row = Vec<(String, Look)>;

#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    /// viva typed it.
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
    steps(transcript).take(MOST_FRAMES).map(move |step| {
        // Eight bytes of "repeat" would buy 65,535 characters' worth of work.
        terminal.execute(parser.feed(&step).filter(|it| !matches!(it, Function::Rep(_))));
        terminal.screen().visible_rows().map(runs).collect()
    })
}

/// What reached the terminal, a frame at a time.
fn steps(transcript: &Transcript) -> impl Iterator<Item = String> {
    transcript.turns.iter().flat_map(|turn| {
        let lines: Vec<_> = turn.output.split_inclusive('\n').collect();
        let printed = lines.chunks(LINES_A_FRAME).map(|lines| lines.concat().replace('\n', "\r\n"));
        // Blinking, which no report shows, stands for "typed".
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
        (text.collect(), look(cells[0].pen()))
    };
    same_pen.map(run).collect()
}

fn look(pen: &Pen) -> Look {
    let colour = match pen.foreground() {
        Some(Color::Indexed(index @ 0..16)) => Some(index % 8),
        _ => None,
    };
    Look { typed: pen.is_blink(), bold: pen.is_bold(), inverse: pen.is_inverse(), colour }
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
        let mut chance = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..200 {
            let output = (0..300).map(|_| pieces[chance.next_u32() as usize % pieces.len()]);
            let turns = vec![Turn { output: output.collect(), ..Turn::default() }];
            let length = |row: &Row| row.iter().map(|run| run.0.chars().count()).sum::<usize>();
            for screen in of(&Transcript { turns, ..Transcript::default() }) {
                assert_eq!(screen.len(), ROWS);
                assert!(screen.iter().all(|row| length(row) <= COLUMNS));
            }
        }
    }
}
