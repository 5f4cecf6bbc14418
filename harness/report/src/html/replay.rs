//! Prepares a dialogue's screens for replay in a page. The rows are escaped in advance, and the
//! page's script only chooses which to show.

use std::collections::HashMap;

use viva_model::dialogue::Transcript;

use crate::screens::{self, CellStyle};

/// A piece of a row's text, with its CSS classes.
type Run = (String, String);

pub struct Replay {
    /// Each distinct row, once.
    pub rows: Vec<Vec<Run>>,
    /// Each screen, as indexes of rows.
    pub frames: Vec<Vec<usize>>,
}

impl Replay {
    pub fn of(transcript: &Transcript) -> Replay {
        let mut indexes = HashMap::new();
        let mut index = |row: screens::Row| {
            let next = indexes.len();
            let runs = row.into_iter().map(|(text, look)| (text, classes(look))).collect();
            *indexes.entry(runs).or_insert(next)
        };
        let frames = screens::of(transcript)
            .map(|screen| screen.into_iter().map(&mut index).collect())
            .collect();
        let mut rows: Vec<_> = indexes.into_iter().collect();
        rows.sort_by_key(|&(_, index)| index);
        Replay { rows: rows.into_iter().map(|(row, _)| row).collect(), frames }
    }

    pub fn frames_json(&self) -> String {
        serde_json::json!(self.frames).to_string()
    }
}

fn classes(look: CellStyle) -> String {
    let styles = [(look.typed, "typed"), (look.bold, "bold"), (look.inverse, "inverse")];
    let styles = styles.into_iter().filter(|(on, _)| *on).map(|(_, class)| class.to_owned());
    styles.chain(look.colour.map(|colour| format!("c{colour}"))).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use viva_model::dialogue::Turn;

    use super::*;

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
