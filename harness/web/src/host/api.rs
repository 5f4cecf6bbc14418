//! The routes that answer in JSON, for `viva submit`, the pages' script and a monitor.

use std::io::Write;

use anyhow::{Result, bail};
use jiff::Timestamp;
use serde_json::json;
use viva_host::{HandIn, Place, Refusal};

use super::Visit;
use crate::http::{Reply, StatusCode};

pub fn health(visit: &Visit) -> Result<Reply> {
    Ok(match visit.host.health() {
        Ok(waiting) => Reply::json(&json!({ "format": 1, "status": "ok", "waiting": waiting })),
        Err(error) => {
            (visit.host.log)(&format!("The host cannot take work: {error:#}"));
            Reply::json(&json!({ "format": 1, "status": "failing" }))
                .with_status(StatusCode::SERVICE_UNAVAILABLE)
        }
    })
}

/// An assignment is found by its name in the term, or else by the name that `viva check` knows.
pub fn assignment(visit: &Visit) -> Result<Reply> {
    let (wanted, views) = (visit.assignment(), visit.host.student_views(visit.student())?);
    let mut alike = views.iter().filter(|it| it.offer.assignment.name == wanted);
    let named = views.iter().find(|it| it.offer.name.eq_ignore_ascii_case(wanted));
    let Some(view) = named.or(alike.next().filter(|_| alike.next().is_none())) else {
        let names: Vec<_> = views
            .iter()
            .filter(|it| it.closed.is_none())
            .map(|it| it.offer.name.as_str())
            .collect();
        let why = format!(
            "There is no such assignment. These take work now: {}.",
            if names.is_empty() { "none".to_owned() } else { names.join(", ") }
        );
        return Ok(Reply::refusal(visit.request, StatusCode::NOT_FOUND, &why));
    };
    let view = visit.host.may_hand_in(visit.student(), &view.offer.name, Timestamp::now())?;
    Ok(Reply::json(
        &json!({ "format": 1, "name": view.offer.name, "late_warning": view.late_warning }),
    ))
}

pub fn hand_in(visit: &Visit) -> Result<Reply> {
    let request = visit.request;
    let (mut parts, code, name) =
        (request.files.clone(), request.field("code"), request.field("name").trim());
    let mut pasted = tempfile::NamedTempFile::new_in(visit.host.uploads())?;
    if !code.trim().is_empty() {
        if !name.contains('.') {
            bail!(Refusal::Invalid(
                "Give the pasted code a file name with its ending, such as main.py or Main.java."
                    .to_owned()
            ));
        }
        pasted.write_all(code.replace("\r\n", "\n").as_bytes())?;
        parts.push((name.to_owned(), pasted.path().to_owned()));
    }
    if parts.is_empty() {
        bail!(Refusal::Invalid("Choose your files, or paste your code.".to_owned()));
    }
    let (student, assignment) = (visit.student(), visit.assignment());
    let attempt = visit.host.hand_in(&HandIn {
        student,
        assignment,
        parts: &parts,
        arrived: request.arrived,
        warning: request.field("warning"),
    })?;
    Ok(match request.wants_json() {
        true => Reply::json(
            &json!({ "format": 1, "receipt": attempt.number, "arrived": attempt.arrived, "arrived_text": visit.time(&attempt.arrived), "digest": attempt.digest }),
        ),
        false => Reply::redirect(&format!("/attempts/{}", attempt.number)),
    })
}

pub fn attempt(visit: &Visit) -> Result<Reply> {
    let (attempt, _) =
        visit.host.own_attempt(visit.student(), visit.request.parameter("number"))?;
    let (place, result) = visit.host.result_of(&attempt)?;
    let (state, text) = describe(place);
    let (in_queue, ask_again_ms) = match place {
        Place::Waiting(place) => (Some(place), (100 * place).min(5000)),
        _ => (None, 50),
    };
    let result = result.filter(|_| matches!(place, Place::Searching | Place::Done));
    Ok(Reply::json(
        &json!({ "format": 1, "state": state, "place": in_queue, "text": text, "ask_again_ms": ask_again_ms, "result": result }),
    ))
}

/// A word for scripts, and a sentence for the student.
pub fn describe(place: Place) -> (&'static str, String) {
    match place {
        Place::Waiting(1) => ("waiting", "Your work is next in the queue.".to_owned()),
        Place::Waiting(place) => ("waiting", format!("Your work is number {place} in the queue.")),
        Place::Running => ("running", "The checks are running.".to_owned()),
        Place::Searching => {
            ("searching", "Looking for a small change that makes it pass.".to_owned())
        }
        Place::Done => ("done", String::new()),
    }
}
