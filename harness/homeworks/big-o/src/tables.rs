//! Rewrites tables so that each part has a row that starts with its label.

use super::labels::Labels;
use super::{mentions, role};

/// A table with more columns than this is left as it is.
const MAX_COLUMNS: usize = 20;

pub fn as_rows(text: &str, labels: &Labels) -> String {
    let lines: Vec<&str> = text.lines().filter(|line| !is_border(line)).collect();
    let mut rewritten = Vec::new();
    for block in lines.chunk_by(|a, b| cells(a).len() == cells(b).len()) {
        let rows: Vec<Vec<&str>> = block.iter().map(|line| cells(line)).collect();
        if rows.len() > 1 && (2..=MAX_COLUMNS).contains(&rows[0].len()) {
            rewritten.extend(table(rows, labels));
        } else {
            rewritten.extend(block.iter().map(|line| line.to_string()));
        }
    }
    rewritten.join("\n")
}

fn is_border(line: &str) -> bool {
    line.contains("--") && line.chars().all(|c| "-=|+: ".contains(c))
}

fn cells(line: &str) -> Vec<&str> {
    let line = line.trim_matches(' ');
    let line = line.strip_prefix('|').unwrap_or(line);
    line.strip_suffix('|').unwrap_or(line).split(['|', '\t']).map(str::trim).collect()
}

fn table(mut rows: Vec<Vec<&str>>, labels: &Labels) -> Vec<String> {
    let mut named: Vec<usize> =
        rows[0].iter().filter_map(|cell| Some(labels.cell(cell)?.part)).collect();
    named.dedup();
    if named.len() > 1 {
        rows =
            (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect();
    }
    let header = rows[0].clone();
    let has_header = header.iter().all(|cell| mentions::formal(cell).is_empty());
    let row = |row: &Vec<&str>| {
        // If several cells could be the label, prefer a letter or a name to a row number.
        let labelled =
            row.iter().enumerate().filter_map(|(at, cell)| Some((labels.cell(cell)?.series, at)));
        let Some((_, label)) = labelled.min() else { return row.join("\t") };
        let others = (0..row.len()).filter(|at| *at != label && labels.cell(row[*at]).is_none());
        let kept = others.filter(|at| !(has_header && role::is_about_something_else(header[*at])));
        [label].into_iter().chain(kept).map(|at| row[at]).collect::<Vec<_>>().join("\t")
    };
    rows.iter().map(row).collect()
}
