//! Draws the evidence of a verdict.

use askama::Template;
use unicode_width::UnicodeWidthChar;
use viva_model::dialogue::text::plain;
use viva_model::dialogue::{End, Limit, Transcript};
use viva_model::result::Exhibit;

use super::diff::{self, Row};
use super::prose;
use super::replay::Replay;
use super::tree::Tree;

/// The maximum number of columns that are drawn of a row that is too long.
const MAX_ROW_WIDTH: usize = 1000;

#[derive(Template)]
#[template(path = "exhibit.html")]
pub enum Drawing<'a> {
    Dialogue { caption: &'a str, transcript: &'a Transcript, replay: Replay },
    Text { caption: &'a str, text: String },
    Diff { caption: &'a str, rows: Vec<Row> },
    Ruler(Ruler),
    Tree(Tree),
    Table { caption: &'a str, header: &'a [String], rows: Vec<(&'a [String], bool)> },
}

impl askama::filters::HtmlSafe for Drawing<'_> {}

impl<'a> Drawing<'a> {
    pub fn of(exhibit: &'a Exhibit) -> Self {
        match exhibit {
            Exhibit::Dialogue { caption, transcript } => {
                Drawing::Dialogue { caption, transcript, replay: Replay::of(transcript) }
            }
            Exhibit::Text { caption, text } => Drawing::Text { caption, text: plain(text) },
            Exhibit::Diff { caption, expected, actual } => {
                Drawing::Diff { caption, rows: diff::rows(expected, actual) }
            }
            Exhibit::Ruler { row, width } => Drawing::Ruler(Ruler::of(row, *width)),
            Exhibit::SearchTree { nodes } => Drawing::Tree(Tree::of(nodes)),
            Exhibit::Table { caption, header, rows, marked } => {
                let rows = rows.iter().zip(0..).map(|(row, at)| (&row[..], marked.contains(&at)));
                Drawing::Table { caption, header, rows: rows.collect() }
            }
        }
    }
}

/// Describes typed input, with names for Enter and Ctrl-D.
pub fn keys(typed: &str) -> &str {
    match typed {
        "" => "Enter",
        "\u{4}" => "Ctrl-D",
        text => text,
    }
}

fn ending(end: &End) -> String {
    let limit = |limit| match limit {
        Limit::Cpu => "ran for too long",
        Limit::Silence => "stayed silent for too long",
        Limit::Memory => "used too much memory",
        Limit::Output => "printed too much",
        Limit::Turns => "asked too many questions",
        Limit::Processes => "started too many processes",
        Limit::Disk => "wrote too much to files",
    };
    match end {
        End::Stopped => "viva stopped the program here.".to_owned(),
        End::Exited(_) => "The program ended.".to_owned(),
        End::Crashed(crash) => format!("The program crashed: {}", crash.summary),
        End::Limit(reached) => format!("The program {}, and was stopped.", limit(*reached)),
    }
}

/// A row of output, split at the terminal's last column.
pub struct Ruler {
    width: usize,
    columns: usize,
    within: String,
    beyond: String,
}

impl Ruler {
    fn of(row: &str, width: usize) -> Ruler {
        let mut ruler = Ruler { width, columns: 0, within: String::new(), beyond: String::new() };
        for c in plain(row).trim_end().chars() {
            let (c, times) = if c == '\t' { (' ', 8 - ruler.columns % 8) } else { (c, 1) };
            for _ in 0..times {
                ruler.columns += c.width().unwrap_or(0);
                if ruler.columns <= width {
                    ruler.within.push(c);
                } else if ruler.columns <= MAX_ROW_WIDTH {
                    ruler.beyond.push(c);
                }
            }
        }
        ruler
    }

    fn numbers(&self) -> String {
        (1..=self.width / 10).map(|tens| format!("{:>10}", tens * 10)).collect()
    }

    fn ticks(&self) -> String {
        "....:....|".chars().cycle().take(self.width).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ruler_counts_columns_and_not_characters() {
        let ruler = Ruler::of("\x1b[1m1\t漢字 ", 10);
        assert_eq!((&*ruler.within, &*ruler.beyond, ruler.columns), ("1       漢", "字", 12));
    }
}
