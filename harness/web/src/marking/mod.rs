//! The marking pages. `viva review --web` and a host serve the same ones.

mod actions;
mod overview;
mod work;

use anyhow::{Context, Result};
use viva_app::marking::{Filter, Marking};
use viva_course::marks;
use viva_host::Refusal;

use crate::http::{Method, Reply, Request, segment};

pub type Handler = fn(&Pages, &mut Marking) -> Result<Reply>;

pub const ROUTES: [(Method, &str, Handler); 5] = [
    (Method::GET, "/", overview::show),
    (Method::GET, "/checks/{check}", begin),
    (Method::GET, "/checks/{check}/{work}", work::show),
    (Method::POST, "/checks/{check}/{work}", actions::apply),
    (Method::GET, "/originals/{work}/{name}", original),
];

/// One request to the marking pages.
pub struct Pages<'a> {
    /// The path that `/assets` is under, and the path that [`ROUTES`] are under.
    pub root: &'a str,
    pub base: &'a str,
    pub marker: &'a str,
    /// On a host, the page to go back to. Elsewhere markers give their own names.
    pub course_page: Option<&'a str>,
    pub request: &'a Request,
}

/// Makes the addresses and the names that one marker sees.
struct View<'a> {
    pages: &'a Pages<'a>,
    marking: &'a Marking,
    filter: Filter,
}

impl Pages<'_> {
    pub fn respond(&self, handler: Handler, marking: &mut Marking) -> Result<Reply> {
        marking.refresh()?;
        handler(self, marking)
    }

    fn view<'a>(&'a self, marking: &'a Marking) -> View<'a> {
        View { pages: self, marking, filter: filter(self.request) }
    }

    fn check(&self, marking: &Marking) -> Result<usize, Refusal> {
        marking
            .checks
            .iter()
            .position(|it| it == self.request.parameter("check"))
            .ok_or(Refusal::NotFound)
    }

    fn row(&self, marking: &Marking) -> Result<usize, Refusal> {
        marking.row_with_key(self.request.parameter("work")).ok_or(Refusal::NotFound)
    }
}

pub fn filter(request: &Request) -> Filter {
    let section = Some(request.field("section")).filter(|it| !it.is_empty()).map(str::to_owned);
    Filter { section, hides_names: request.field("names") == "hidden" }
}

pub fn query(filter: &Filter) -> String {
    let section = filter.section.as_ref().map(|section| format!("section={}", segment(section)));
    let fields: Vec<_> =
        section.into_iter().chain(filter.hides_names.then(|| "names=hidden".to_owned())).collect();
    if fields.is_empty() { String::new() } else { format!("?{}", fields.join("&")) }
}

impl View<'_> {
    fn title(&self) -> &str {
        let records = &self.marking.records;
        records
            .course
            .from_term
            .name
            .as_deref()
            .unwrap_or(viva_report::html::title(&records.assignment))
    }

    fn home(&self) -> String {
        format!("{}/{}", self.pages.base, query(&self.filter))
    }

    /// Leads to the first student who waits for this check.
    fn begin(&self, check: usize) -> String {
        format!(
            "{}/checks/{}{}",
            self.pages.base,
            segment(&self.marking.checks[check]),
            query(&self.filter)
        )
    }

    fn address(&self, check: usize, row: usize) -> String {
        let (check, key) = (segment(&self.marking.checks[check]), &self.marking.rows[row].key);
        format!("{}/checks/{check}/{key}{}", self.pages.base, query(&self.filter))
    }

    fn name(&self, row: usize) -> String {
        let row = &self.marking.rows[row];
        if self.filter.hides_names {
            format!("Student {}", &row.key[..5])
        } else {
            row.label.clone()
        }
    }

    fn check_name(&self, check: usize) -> &str {
        marks::title(&self.marking.checks[check])
    }

    /// What a row has for a check, in a few characters.
    fn points(&self, check: usize, row: usize) -> String {
        let (id, row) = (&self.marking.checks[check], &self.marking.rows[row]);
        let of_check =
            row.grade.result.as_ref().and_then(|result| result.check(id)).map(|it| it.score);
        let of_mark = || row.mark(id).map(|mark| mark.points_of(mark.out_of, self.marking.items()));
        of_check.unwrap_or_else(of_mark).map(|points| points.to_string()).unwrap_or_default()
    }
}

/// Goes to the student that is named, or else to the first who waits, or else to the first of all.
fn begin(pages: &Pages, marking: &mut Marking) -> Result<Reply> {
    let (check, view) = (pages.check(marking)?, pages.view(marking));
    let first = || marking.listed(&view.filter).find(|&it| marking.rows[it].grade.result.is_some());
    let named = marking.row_of_student(pages.request.field("student"));
    let row = named
        .or_else(|| marking.next_waiting(pages.marker, check, None, &view.filter))
        .or_else(first);
    let reply = Reply::redirect(&row.map_or(view.home(), |row| view.address(check, row)));
    row.into_iter().for_each(|row| marking.visit(pages.marker, check, row));
    Ok(reply)
}

fn original(pages: &Pages, marking: &mut Marking) -> Result<Reply> {
    let (name, result) =
        (pages.request.parameter("name"), &marking.rows[pages.row(marking)?].grade.result);
    let mut files = result.iter().flat_map(|result| result.all_files());
    let file = files.find(|it| it.original.as_deref() == Some(name)).ok_or(Refusal::NotFound)?;
    let bytes = std::fs::read(marking.original(name))
        .context("the copy of this file is missing: run `viva grade` again")?;
    Ok(Reply::foreign_file(name, file.media_type(), bytes))
}
