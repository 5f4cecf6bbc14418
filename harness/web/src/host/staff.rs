//! The pages of assistants and instructors, and the forms on them.

use anyhow::Result;
use askama::Template;
use jiff::Timestamp;
use viva_course::StudentRef;
use viva_host::people::Links;
use viva_host::{ClassRow, CommonBug, Offer, Refusal, lock};
use viva_report::figures::counted;
use viva_report::html::prose;
use viva_report::term::GRADEBOOK;
use viva_store::{Event, RegradeRequest, Role};

use super::Visit;
use crate::http::{Method, Reply, segment};
use crate::marking::{self, Pages};

/// The history shows this many of the latest events.
const MAX_EVENTS: usize = 2000;

#[derive(Template)]
#[template(path = "staff-home.html")]
struct HomePage<'a> {
    visit: &'a Visit<'a>,
    assignments: Vec<Summary<'a>>,
    open_requests: usize,
}

#[derive(Template)]
#[template(path = "staff-assignment.html")]
struct AssignmentPage<'a> {
    visit: &'a Visit<'a>,
    summary: Summary<'a>,
    bugs: Vec<CommonBug>,
}

struct Summary<'a> {
    offer: &'a Offer,
    address: String,
    deadline: Option<Timestamp>,
    is_open: bool,
    is_hosted: bool,
    is_released: bool,
    class: Vec<ClassRow>,
}

#[derive(Template)]
#[template(path = "staff-regrades.html")]
struct RegradesPage<'a> {
    visit: &'a Visit<'a>,
    requests: Vec<RegradeRequest>,
}

#[derive(Template)]
#[template(path = "staff-history.html")]
struct HistoryPage<'a> {
    visit: &'a Visit<'a>,
    events: Vec<Event>,
}

#[derive(Template)]
#[template(path = "staff-links.html")]
struct LinksPage<'a> {
    visit: &'a Visit<'a>,
    message: String,
    link: Option<String>,
}

impl<'a> Summary<'a> {
    fn of(visit: &'a Visit, index: usize) -> Result<Summary<'a>> {
        let (offer, planned) = (&visit.course.offers[index], &visit.course.term.assignments[index]);
        Ok(Summary {
            offer,
            address: address_of(&offer.name),
            deadline: planned.deadline,
            is_open: visit.course.is_open(index),
            is_hosted: planned.class.is_none(),
            is_released: visit.host.store.is_released(&offer.name)?,
            class: visit.host.class(&offer.name)?,
        })
    }

    fn state(&self) -> String {
        let handed_in = self.class.iter().filter(|it| !it.attempts.is_empty()).count();
        let work = match self.is_hosted {
            true => format!("{handed_in} of {} handed in", self.class.len()),
            false => "handed in elsewhere".to_owned(),
        };
        let stage = if self.is_released {
            ", released"
        } else if self.is_open {
            ""
        } else {
            ", not open yet"
        };
        work + stage
    }

    fn question_before_release(&self) -> Option<&'static str> {
        let is_early = !self.is_released && self.deadline.is_some_and(|it| it > Timestamp::now());
        is_early.then_some(
            "The deadline has not passed, and the release ends handing in. Release the grades now?",
        )
    }

    fn has_groups(&self) -> bool {
        self.class.iter().any(|it| it.standing.team.len() > 1)
    }

    /// A student's own deadline, if it is not the usual one.
    fn extension(&self, row: &ClassRow) -> Option<Timestamp> {
        row.standing
            .deadline
            .as_ref()
            .map(|due| due.timestamp())
            .filter(|due| Some(*due) != self.deadline)
    }
}

fn address_of(assignment: &str) -> String {
    format!("/staff/assignments/{}", segment(assignment))
}

pub fn home(visit: &Visit) -> Result<Reply> {
    let assignments = (0..visit.course.offers.len())
        .map(|index| Summary::of(visit, index))
        .collect::<Result<_>>()?;
    let open_requests =
        visit.host.store.regrade_requests()?.iter().filter(|it| it.answer.is_none()).count();
    Reply::page(&HomePage { visit, assignments, open_requests })
}

pub fn assignment(visit: &Visit) -> Result<Reply> {
    let summary = Summary::of(visit, visit.course.find(visit.assignment())?)?;
    Reply::page(&AssignmentPage {
        visit,
        summary,
        bugs: visit.host.common_bugs(visit.assignment())?,
    })
}

pub fn marking(visit: &Visit, handler: marking::Handler) -> Result<Reply> {
    let (request, page) = (visit.request, address_of(visit.assignment()));
    // The pages of single students do not wait for new work, so that marking stays quick.
    let class = visit.host.marking(visit.assignment(), request.parameter("work").is_empty())?;
    let pages = Pages {
        root: "",
        base: &format!("{page}/marking"),
        marker: visit.id(),
        course_page: Some(&page),
        request,
    };
    let reply = pages.respond(handler, &mut lock(&class));
    if request.method == Method::POST {
        visit.host.note_mark(visit.assignment());
    }
    reply
}

pub fn regrades(visit: &Visit) -> Result<Reply> {
    let mut requests = visit.host.store.regrade_requests()?;
    requests.sort_by_key(|it| it.answer.is_some().then_some(-it.number));
    Reply::page(&RegradesPage { visit, requests })
}

pub fn answer_regrade(visit: &Visit) -> Result<Reply> {
    visit.host.answer_regrade(
        visit.id(),
        visit.request.parameter("number"),
        visit.request.field("answer"),
    )?;
    Ok(Reply::redirect("/staff/regrades"))
}

pub fn history(visit: &Visit) -> Result<Reply> {
    Reply::page(&HistoryPage {
        visit,
        events: visit.host.store.events()?.into_iter().take(MAX_EVENTS).collect(),
    })
}

pub fn extend(visit: &Visit) -> Result<Reply> {
    visit.host.extend(
        visit.id(),
        visit.assignment(),
        visit.request.field("student"),
        visit.request.field("until"),
    )?;
    back(visit)
}

pub fn ungroup(visit: &Visit) -> Result<Reply> {
    let student = visit
        .course
        .term
        .student_id(&StudentRef::new(visit.request.field("student"), "The student"))
        .map_err(invalid)?;
    visit.host.take_out_of_group(visit.id(), &student, visit.assignment())?;
    back(visit)
}

pub fn release(visit: &Visit) -> Result<Reply> {
    visit.host.release(visit.id(), visit.assignment(), visit.request.field("released") == "yes")?;
    back(visit)
}

pub fn regrade(visit: &Visit) -> Result<Reply> {
    visit.host.regrade(visit.id(), visit.assignment())?;
    back(visit)
}

fn back(visit: &Visit) -> Result<Reply> {
    Ok(Reply::redirect(&address_of(visit.assignment())))
}

pub fn grades(visit: &Visit) -> Result<Reply> {
    let name = &visit.course.offers[visit.course.find(visit.assignment())?].name;
    visit.host.update_now()?;
    Ok(Reply::download(
        &format!("{name}-grades.csv"),
        std::fs::read(visit.host.folder.join(name).join("grades.csv"))?,
    ))
}

pub fn gradebook(visit: &Visit) -> Result<Reply> {
    visit.host.update_now()?;
    Ok(Reply::download(GRADEBOOK, std::fs::read(visit.host.folder.join(GRADEBOOK))?))
}

pub fn links(visit: &Visit) -> Result<Reply> {
    Reply::page(&LinksPage { visit, message: String::new(), link: None })
}

pub fn change_links(visit: &Visit) -> Result<Reply> {
    let (links, who) = (visit.links(), visit.request.field("who").trim());
    let roles = [Role::Student, Role::Assistant, Role::Instructor];
    let (message, link) =
        match roles.into_iter().find(|it| it.name() == visit.request.field("role")) {
            Some(role) if visit.request.field("action") != "revoke" => {
                let link = links.invite(who, role).map_err(invalid)?;
                (format!("Send this link to {who}. It is shown only once."), Some(link))
            }
            _ => {
                let (id, count) = links.revoke(who).map_err(invalid)?;
                (format!("Revoked {} of {id}.", counted(count, "link")), None)
            }
        };
    Reply::page(&LinksPage { visit, message, link })
}

pub fn invite_all(visit: &Visit) -> Result<Reply> {
    Ok(Reply::download("links.csv", visit.links().invite_all().map_err(invalid)?))
}

fn invalid(error: anyhow::Error) -> Refusal {
    Refusal::Invalid(format!("{error:#}."))
}

impl Visit<'_> {
    fn links(&self) -> Links<'_> {
        Links { term: &self.course.term, store: &self.host.store, by: self.id() }
    }
}
