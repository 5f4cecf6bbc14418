//! The page on which one check of one student's work is marked.

use anyhow::Result;
use askama::Template;
use viva_app::marking::{Marking, Progress, Row, State};
use viva_course::marks::{self, DAYS_LATE, Mark, REPAIR};
use viva_course::{Grade, Lateness};
use viva_model::result::{CheckResult, GradedFile, Item, Points};
use viva_report::html::{Finding, Listing, RepairCard, prose};

use super::{Pages, View};
use crate::http::Reply;

/// Only this many members of a group are listed.
const MAX_MEMBERS: usize = 2000;

#[derive(Template)]
#[template(path = "marking-work.html")]
struct WorkPage<'a> {
    view: &'a View<'a>,
    root: &'a str,
    message: &'a str,
    address: String,
    name: String,
    id: &'a str,
    row: &'a Row,
    /// Without names, if they are hidden.
    grade: &'a Grade,
    result: Option<&'a CheckResult>,
    mark: Option<&'a Mark>,
    points: String,
    /// `None` for a bonus, a deduction or late days.
    worth: Option<Points>,
    /// What the marker needs to know besides the evidence.
    notes: Vec<String>,
    tabs: Vec<Tab<'a>>,
    /// The addresses of the students before and after this one.
    neighbours: [Option<String>; 2],
    items: Vec<ItemLine<'a>>,
    files: Vec<(Listing<'a>, Option<String>)>,
    members: Vec<Member>,
    group_heading: &'a str,
    /// What accepting the repair would add before its deduction, and that deduction.
    repair: Option<(Points, &'a Item)>,
}

struct Tab<'a> {
    name: &'a str,
    address: String,
    is_current: bool,
    key: &'static str,
    state: State,
    progress: Progress,
}

struct ItemLine<'a> {
    item: &'a Item,
    is_given: bool,
    version: String,
}

struct Member {
    name: String,
    address: String,
    /// Its key and its version.
    value: String,
    points: String,
    is_chosen: bool,
}

pub fn show(pages: &Pages, marking: &mut Marking) -> Result<Reply> {
    let (check, row) = (pages.check(marking)?, pages.row(marking)?);
    render(pages, marking, check, row, "")
}

pub fn render(
    pages: &Pages,
    marking: &mut Marking,
    check: usize,
    at: usize,
    message: &str,
) -> Result<Reply> {
    marking.visit(pages.marker, check, at);
    let (marking, view) = (&*marking, &pages.view(marking));
    let (id, row) = (marking.checks[check].as_str(), &marking.rows[at]);
    let anonymous = view.filter.hides_names.then(|| marking.without_names(at));
    let grade = anonymous.as_ref().unwrap_or(&row.grade);
    let tab = |(index, progress): (usize, Progress)| Tab {
        name: view.check_name(index),
        address: view.address(index, at),
        is_current: index == check,
        key: if index + 1 == check {
            "["
        } else if index == check + 1 {
            "]"
        } else {
            ""
        },
        state: row.states[index],
        progress,
    };
    let file = |file: &'_ GradedFile| {
        let link = file
            .original
            .as_ref()
            .map(|name| format!("{}/originals/{}/{name}", pages.base, row.key));
        (link.clone().filter(|_| file.media_type() == Some("application/pdf")), link)
    };
    let files = grade.result.iter().flat_map(|result| result.all_files());
    let gain: Points = marking.repair_gains(row).iter().map(|(.., gain)| *gain).sum();
    let is_repaired = |id: &String| row.mark(id).is_some_and(|it| it.of_repair > Points::ZERO);
    Reply::page(&WorkPage {
        view,
        root: pages.root,
        message,
        address: view.address(check, at),
        name: view.name(at),
        id,
        row,
        grade,
        result: grade.result.as_ref().and_then(|result| result.check(id)),
        mark: row.mark(id),
        points: view.points(check, at),
        worth: marks::is_on_a_check(id).then(|| {
            marking.records.assignment.rubric.check(id).map_or(Points::ZERO, |it| it.points)
        }),
        notes: notes(view, check, at),
        tabs: marking.progress(&view.filter).into_iter().enumerate().map(tab).collect(),
        neighbours: marking
            .neighbours(at, &view.filter)
            .map(|row| row.map(|row| view.address(check, row))),
        items: items(marking, row, id),
        files: files
            .map(|it| (it, file(it)))
            .map(|(it, (pdf, link))| (Listing::of_graded(it, grade, link).coloured(), pdf))
            .collect(),
        members: members(view, check, at),
        group_heading: row.groups[check].map_or("", |group| &marking.groups[group].heading),
        repair: marking
            .items()
            .of(REPAIR)
            .first()
            .filter(|_| gain > Points::ZERO || marking.checks.iter().any(is_repaired))
            .map(|it| (gain, it)),
    })
}

/// The check's items, and any other that the student has.
fn items<'a>(marking: &'a Marking, row: &'a Row, check: &str) -> Vec<ItemLine<'a>> {
    let given = row.mark(check).map_or(&[][..], |mark| &mark.items);
    let removed = given.iter().filter(|it| marking.items().find(check, &it.id).is_none());
    let line = |item: &'a Item| ItemLine {
        item,
        is_given: given.iter().any(|it| it.id == item.id),
        version: Marking::item_version(item),
    };
    marking.items().of(check).iter().chain(removed).map(line).collect()
}

fn members(view: &View, check: usize, row: usize) -> Vec<Member> {
    let marking = view.marking;
    let member = |(other, is_chosen): (usize, bool)| Member {
        name: view.name(other),
        address: view.address(check, other),
        value: format!(
            "{} {}",
            marking.rows[other].key,
            marking.rows[other].version(&marking.checks[check])
        ),
        points: view.points(check, other),
        is_chosen,
    };
    marking.others_in_group(check, row).into_iter().take(MAX_MEMBERS).map(member).collect()
}

fn notes(view: &View, check: usize, at: usize) -> Vec<String> {
    let marking = view.marking;
    let (id, grade) = (&marking.checks[check], &marking.rows[at].grade);
    let mut notes: Vec<_> = marking
        .other_marker(view.pages.marker, check, at)
        .map(|it| format!("{it} also has this open."))
        .into_iter()
        .collect();
    notes.extend(
        grade
            .unsettled
            .iter()
            .map(|(check, problem)| format!("The {}: {problem}", marks::title(check))),
    );
    match (&grade.lateness, grade.due) {
        _ if grade.result.is_none() => notes.push(
            "Nothing was handed in. If you give a mark, viva takes the work to be on paper."
                .to_owned(),
        ),
        (Lateness::Unknown(why), _) if id == DAYS_LATE => notes.push(why.clone()),
        (_, Some(due)) if id == DAYS_LATE => {
            notes.push(format!(
                "Count the days from this student's own deadline, {}.",
                marking.records.course.clock.show(due)
            ));
        }
        _ => {}
    }
    notes
}

fn item_points(check: &str, item: &Item) -> String {
    if check == marks::DEDUCTION { Points::ZERO - item.points } else { item.points }.signed()
}

impl WorkPage<'_> {
    fn model_answer(&self) -> Option<String> {
        self.view.marking.records.assignment.rubric.for_staff(self.id)
    }

    fn blocking_check(&self) -> Option<&CheckResult> {
        self.grade.result.as_ref()?.check(self.result?.verdict.blocked_by.as_ref()?)
    }

    /// Every mark on this work, the latest first: when, who, on what, and what it said.
    fn history(&self) -> Vec<[String; 4]> {
        let mut all: Vec<_> = self.row.grade.marks.iter().collect();
        all.sort_by_key(|mark| std::cmp::Reverse(mark.when));
        let line = |mark: &Mark| {
            let items = mark
                .items
                .iter()
                .map(|item| format!("{} ({})", item.text, item_points(&mark.check, item)));
            let points = (mark.check != marks::COMMENT).then(|| format!("Gave {}.", mark.points));
            let said = match mark.withdrawn {
                true => vec!["Removed it.".to_owned()],
                false => points.into_iter().chain(items).chain([mark.comment.clone()]).collect(),
            };
            let how = if mark.undoes.is_some() {
                "Undo: "
            } else if mark.with_group {
                "With the group: "
            } else {
                ""
            };
            let when = self.view.marking.records.course.clock.show(mark.when);
            [
                when,
                mark.by.clone(),
                marks::title(&mark.check).to_owned(),
                format!("{how}{}", said.join(" ")),
            ]
        };
        all.into_iter().map(line).collect()
    }
}
