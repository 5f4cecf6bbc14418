//! Turns a form of the marking page into a change, and shows the page that follows it.

use anyhow::Result;
use viva_app::marking::{Change, Marking, Refusal, Target};
use viva_course::marks::REPAIR;

use super::{Pages, overview, work};
use crate::http::{Reply, Request, StatusCode};

pub fn apply(pages: &Pages, marking: &mut Marking) -> Result<Reply> {
    let (request, mut check, mut row) = (pages.request, pages.check(marking)?, pages.row(marking)?);
    let (id, action) = (marking.checks[check].clone(), request.field("action"));
    let worth = marking
        .records
        .assignment
        .rubric
        .check(&id)
        .map_or(String::from("0"), |it| it.points.to_string());
    let target = Target { row, version: request.field("version").to_owned() };
    let outcome = match change(request, marking, &id, &worth) {
        _ if action == "next" => Ok(String::new()),
        Some(change) => marking.change(pages.marker, check, &target, &change)?,
        None => Err(Refusal::Invalid("A line is given by its number.".to_owned())),
    };
    let (status, message) = match outcome {
        Ok(done) => (StatusCode::OK, done),
        Err(Refusal::Invalid(why)) => (StatusCode::UNPROCESSABLE_ENTITY, why),
        Err(Refusal::Overtaken(why)) => (StatusCode::CONFLICT, why),
    };
    if status.is_success()
        && action == "undo"
        && let Some(place) = marking.place_of_latest_mark()
    {
        // Accepting a repair or marking a group changes several, and this may be one of them.
        let is_here = marking.rows[row].grade.marks.last().map(|it| it.when)
            == marking.records.marks.last().map(|it| it.when);
        (check, row) = (place.0.unwrap_or(check), if is_here { row } else { place.1 });
    }
    if status.is_success() && (action == "next" || request.field("then") == "next") {
        let view = pages.view(marking);
        match marking.next_waiting(pages.marker, check, Some(row), &view.filter) {
            Some(next) => row = next,
            None => {
                return overview::render(
                    &view,
                    &format!("{message} Nobody else waits for `{}`.", view.check_name(check)),
                );
            }
        }
    }
    Ok(work::render(pages, marking, check, row, &message)?.with_status(status))
}

fn change<'a>(
    request: &'a Request,
    marking: &Marking,
    check: &'a str,
    worth: &'a str,
) -> Option<Change<'a>> {
    let filled = |name| Some(request.field(name).trim()).filter(|it| !it.is_empty());
    let comment = request.field("comment");
    let member = |value: &str| {
        let (key, version) = value.split_once(' ')?;
        Some(Target { row: marking.row_with_key(key)?, version: version.to_owned() })
    };
    let members = || request.all("member").filter_map(member).collect();
    let item = |check, text| Change::Item {
        check,
        id: filled("id"),
        seen: request.field("seen"),
        points: request.field("points"),
        text,
    };
    Some(match request.field("action") {
        "mark" => {
            let points = filled("points").filter(|it| *it != request.field("shown"));
            Change::Mark { points, items: request.all("item").collect(), comment }
        }
        "full" => Change::Mark { points: Some(worth), items: Vec::new(), comment },
        "zero" => Change::Mark { points: Some("0"), items: Vec::new(), comment },
        "clear" => Change::Clear,
        "share" => Change::Share(members()),
        "repair" => Change::AcceptRepair(Vec::new()),
        "repair-group" => Change::AcceptRepair(members()),
        "comment" => {
            let place = filled("line")
                .map(|line| Some((request.field("file").parse().unwrap_or(0), line.parse().ok()?)));
            Change::Comment {
                key: filled("key"),
                place: place.map_or(Some(None), |it| it.map(Some))?,
                text: request.field("text"),
            }
        }
        "remove-comment" => Change::Comment { key: filled("key"), place: None, text: "" },
        "item" => item(check, request.field("text")),
        "remove-item" => item(check, ""),
        "repair-item" => item(REPAIR, request.field("text")),
        "undo" => Change::Undo,
        _ => return None,
    })
}
