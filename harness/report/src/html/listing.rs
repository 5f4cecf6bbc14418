//! A student's file with its lines numbered, and with markers' comments between them.

use askama::Template;
use viva_course::{Comment, Grade};
use viva_languages::{Language, source_extension};
use viva_model::result::GradedFile;

use super::highlight;
use super::student::is_finding;

/// The most lines of one file that a page shows.
pub const MAX_LINES: usize = 3000;

#[derive(Template)]
#[template(path = "listing.html")]
pub struct Listing<'a> {
    path: &'a str,
    text: &'a str,
    lines: Vec<Line<'a>>,
    left_out: usize,
    is_prose: bool,
    has_original: bool,
    is_picture: bool,
    /// The address of the original.
    link: Option<String>,
}

struct Line<'a> {
    pieces: Vec<(&'static str, &'a str)>,
    is_marked: bool,
    comments: Vec<&'a Comment>,
}

impl askama::filters::HtmlSafe for Listing<'_> {}

impl<'a> Listing<'a> {
    /// `marked` is called with each line's number, counted from 1.
    pub fn of(path: &'a str, text: &'a str, marked: impl Fn(usize) -> bool) -> Self {
        let shown = text.lines().take(MAX_LINES).zip(1..);
        let line = |(text, number)| Line {
            pieces: vec![("", text)],
            is_marked: marked(number),
            comments: Vec::new(),
        };
        Listing {
            path,
            text,
            lines: shown.map(line).collect(),
            left_out: text.lines().count().saturating_sub(MAX_LINES),
            is_prose: Language::with_extension(&source_extension(path)).is_none(),
            has_original: false,
            is_picture: false,
            link: None,
        }
    }

    /// Colours the syntax, which takes longer than all the rest of a page.
    pub fn coloured(mut self) -> Self {
        for (line, pieces) in self.lines.iter_mut().zip(highlight::lines(self.path, self.text)) {
            line.pieces = pieces;
        }
        self
    }

    /// One of a grade's files. The lines that failed or pending checks refer to are marked.
    pub fn of_graded(file: &'a GradedFile, grade: &'a Grade, link: Option<String>) -> Self {
        let verdicts = grade.result.iter().flat_map(|result| &result.checks).map(|it| &it.verdict);
        let places: Vec<_> = (verdicts.filter(|verdict| is_finding(verdict)))
            .filter_map(|verdict| verdict.place.as_ref().filter(|place| place.file == file.path))
            .collect();
        let mut listing =
            Listing::of(&file.path, &file.text, |line| places.iter().any(|it| it.line == line));
        for comment in &grade.comments {
            let place = comment.place.as_ref().filter(|place| place.file == file.path);
            let line = place.and_then(|place| listing.lines.get_mut(place.line.checked_sub(1)?));
            line.into_iter().for_each(|line| line.comments.push(comment));
        }
        Listing {
            has_original: file.original.is_some(),
            is_picture: file.is_picture(),
            link,
            ..listing
        }
    }
}
