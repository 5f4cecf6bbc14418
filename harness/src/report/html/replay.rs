//! A dialogue as the screens that a person would have seen. The terminal is emulated here,
//! so a page's script only picks among rows of escaped text.

use std::collections::HashMap;

use avt::ansi::Function;
use avt::{Color, Parser, Pen, Terminal};

use crate::dialogue::Transcript;
use crate::dialogue::text::visible;

const COLUMNS: usize = 80;
const ROWS: usize = 24;
/// Output comes in steps of this many lines, so that none scrolls by unseen.
const LINES_A_FRAME: usize = 12;
const MOST_FRAMES: usize = 200;

/// A stretch of a row, and its CSS classes.
type Run = (String, String);

pub struct Replay {
    /// Each distinct row, once.
    pub rows: Vec<Vec<Run>>,
    /// Each screen, as indexes of rows.
    pub frames: Vec<Vec<usize>>,
}

impl Replay {
    pub fn of(transcript: &Transcript) -> Replay {
        let mut terminal = Terminal::new(COLUMNS, ROWS).expect("the size is not zero");
        let mut parser = Parser::new();
        let mut indexes = HashMap::new();
        let mut frames = Vec::new();
        for step in steps(transcript).take(MOST_FRAMES) {
            // Eight bytes of "repeat" would buy 65,535 characters' worth of work.
            terminal.execute(parser.feed(&step).filter(|it| !matches!(it, Function::Rep(_))));
            let rows = terminal.screen().visible_rows().map(runs);
            let index = |row| {
                let next = indexes.len();
                *indexes.entry(row).or_insert(next)
            };
            frames.push(rows.map(index).collect());
        }
        let mut rows: Vec<_> = indexes.into_iter().collect();
        rows.sort_by_key(|&(_, index)| index);
        Replay { rows: rows.into_iter().map(|(row, _)| row).collect(), frames }
    }

    pub fn frames_json(&self) -> String {
        serde_json::json!(self.frames).to_string()
    }
}

/// What reached the terminal, a frame at a time.
fn steps(transcript: &Transcript) -> impl Iterator<Item = String> {
    transcript.turns.iter().flat_map(|turn| {
        let lines: Vec<_> = turn.output.split_inclusive('\n').collect();
        let printed = lines.chunks(LINES_A_FRAME).map(|lines| lines.concat().replace('\n', "\r\n"));
        // Blinking, which the page never does, stands for "typed".
        let echo = |typed: &String| {
            format!("\x1b[5m{}\x1b[25m\r\n", visible(&typed.replace('\u{4}', "^D")))
        };
        printed.chain(turn.typed.iter().map(echo)).collect::<Vec<_>>()
    })
}

fn runs(row: &avt::Row) -> Vec<Run> {
    let cells = row.cells();
    let used = cells.iter().rposition(|cell| cell.char() != ' ' || cell.pen().is_inverse());
    let same_pen = cells[..used.map_or(0, |last| last + 1)].chunk_by(|a, b| a.pen() == b.pen());
    let run = |cells: &[avt::Cell]| {
        let text = cells.iter().filter(|cell| cell.width() > 0).map(avt::Cell::char);
        (text.collect(), classes(cells[0].pen()))
    };
    same_pen.map(run).collect()
}

fn classes(pen: &Pen) -> String {
    let colour = match pen.foreground() {
        Some(Color::Indexed(index @ 0..16)) => Some(format!("c{}", index % 8)),
        _ => None,
    };
    let styles =
        [(pen.is_blink(), "typed"), (pen.is_bold(), "bold"), (pen.is_inverse(), "inverse")];
    let styles = styles.into_iter().filter(|(on, _)| *on).map(|(_, class)| class.to_owned());
    styles.chain(colour).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::dialogue::Turn;

    #[test]
    fn no_output_changes_the_size_of_the_screen() {
        let pieces =
            "\x1b[ \x1b[? \x1b \u{9b} 65535 1049 8;99;999t ; H h b L @ P r 漢 \u{301} \n \t \x08";
        let pieces: Vec<_> = pieces.split(' ').collect();
        let mut chance = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..200 {
            let output = (0..300).map(|_| pieces[chance.next_u32() as usize % pieces.len()]);
            let turns = vec![Turn { output: output.collect(), ..Turn::default() }];
            let replay = Replay::of(&Transcript { turns, ..Transcript::default() });
            let length =
                |row: &Vec<Run>| row.iter().map(|run| run.0.chars().count()).sum::<usize>();
            assert!(replay.frames.iter().all(|frame| frame.len() == ROWS));
            assert!(replay.rows.iter().all(|row| length(row) <= COLUMNS));
        }
    }

    #[test]
    fn frames_show_the_screen_as_it_was() {
        let turn = |output: &str, typed: Option<&str>| Turn {
            output: output.to_owned(),
            typed: typed.map(str::to_owned),
            ..Turn::default()
        };
        let folded = format!("\x1b[2J\x1b[H{}\x1b[31m!", "x".repeat(80));
        let turns = vec![turn("50? ", Some("yes")), turn(&folded, None)];
        let replay = Replay::of(&Transcript { turns, ..Transcript::default() });
        let row = |frame: usize, row: usize| &replay.rows[replay.frames[frame][row]];
        let run = |text: &str, class: &str| (text.to_owned(), class.to_owned());
        assert_eq!(row(0, 0), &[run("50?", "")]);
        assert_eq!(row(1, 0), &[run("50? ", ""), run("yes", "typed")]);
        assert_eq!(row(2, 0), &[run(&"x".repeat(80), "")]);
        assert_eq!(row(2, 1), &[run("!", "c1")]);
    }
}
