//! The first marking page: the progress of each check, the groups, and the class.

use std::cmp::Reverse;

use anyhow::Result;
use askama::Template;
use viva_app::marking::{Marking, Progress, State};
use viva_report::figures::GradeStatus;
use viva_report::html::prose;

use super::{Pages, View};
use crate::http::Reply;

const MAX_GROUPS: usize = 30;

#[derive(Template)]
#[template(path = "marking-overview.html")]
struct Overview<'a> {
    view: &'a View<'a>,
    root: &'a str,
    message: &'a str,
    checks: Vec<CheckLine<'a>>,
    groups: Vec<GroupLine<'a>>,
    students: Vec<StudentLine>,
}

struct CheckLine<'a> {
    name: &'a str,
    rule: &'a str,
    address: String,
    progress: Progress,
    key: Option<usize>,
}

struct GroupLine<'a> {
    count: usize,
    heading: &'a str,
    check: &'a str,
    marked: usize,
    address: String,
}

struct StudentLine {
    name: String,
    total: String,
    /// For each check: its address, a CSS class and its text.
    cells: Vec<(String, &'static str, String)>,
}

pub fn show(pages: &Pages, marking: &mut Marking) -> Result<Reply> {
    render(&pages.view(marking), "")
}

pub fn render(view: &View, message: &str) -> Result<Reply> {
    let (marking, mut keys) = (view.marking, 1..=9);
    let check = |(index, progress): (usize, Progress)| CheckLine {
        name: view.check_name(index),
        rule: marking
            .records
            .assignment
            .rubric
            .check(&marking.checks[index])
            .map_or("", |it| &it.rule),
        address: view.begin(index),
        progress,
        key: keys.next(),
    };
    let checks = marking.progress(&view.filter).into_iter().enumerate().map(check).collect();
    let students = marking.listed(&view.filter).map(|row| student(view, row)).collect();
    Reply::page(&Overview {
        view,
        root: view.pages.root,
        message,
        checks,
        groups: groups(view),
        students,
    })
}

/// The largest first. A bug is listed under the first check that it fails.
fn groups<'a>(view: &'a View) -> Vec<GroupLine<'a>> {
    let (marking, mut seen, mut lines) =
        (view.marking, std::collections::HashSet::new(), Vec::new());
    for group in marking.groups.iter().filter(|it| !it.is_bug || seen.insert(&it.heading)) {
        let is_marked = |row: &&usize| marking.rows[**row].states[group.check] == State::Marked;
        let mut listed = group.rows.iter().filter(|&&row| view.filter.admits(&marking.rows[row]));
        let Some(&first) = listed.clone().find(|row| !is_marked(row)).or(listed.next()) else {
            continue;
        };
        lines.push(GroupLine {
            count: group.rows.len(),
            heading: &group.heading,
            check: view.check_name(group.check),
            marked: group.rows.iter().filter(is_marked).count(),
            address: view.address(group.check, first),
        });
    }
    lines.sort_by_key(|line| Reverse(line.count));
    lines.truncate(MAX_GROUPS);
    lines
}

fn student(view: &View, row: usize) -> StudentLine {
    let own = &view.marking.rows[row];
    let cell = |(check, state): (usize, &State)| {
        let (class, text) = match (state, view.points(check, row)) {
            (State::Waiting, _) => ("review", "?".to_owned()),
            (State::Marked, points) => ("by-person", points),
            (_, points) if points.is_empty() => ("quiet", "–".to_owned()),
            (_, points) => ("quiet", points),
        };
        (view.address(check, row), class, text)
    };
    let total = match GradeStatus::of(&own.grade) {
        GradeStatus::Graded => own.grade.score.unwrap_or_default().to_string(),
        GradeStatus::Review => "pending".to_owned(),
        other => other.name().to_owned(),
    };
    StudentLine {
        name: view.name(row),
        total,
        cells: own.states.iter().enumerate().map(cell).collect(),
    }
}
