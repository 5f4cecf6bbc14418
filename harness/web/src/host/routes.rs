//! Every route of a host, with the rule that says who may use it.

use anyhow::Result;
use viva_host::Refusal;
use viva_store::Role;

use super::{Visit, api, sign_in, staff, student};
use crate::http::{Method, Reply};
use crate::{assets, marking};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Anyone,
    SignedIn,
    Students,
    Staff,
    Instructors,
}

#[derive(Clone)]
pub struct Route {
    pub method: Method,
    pub path: String,
    pub access: Access,
    pub takes_files: bool,
    pub handler: Handler,
}

type Page = fn(&Visit) -> Result<Reply>;

#[derive(Clone, Copy)]
pub enum Handler {
    Page(Page),
    Marking(marking::Handler),
}

/// What students read. Staff read the same under `/staff/students/{student}`.
const STUDENT_PAGES: [(&str, Page); 7] = [
    ("/assignments/{assignment}", student::assignment),
    ("/assignments/{assignment}/grade", student::grade),
    ("/assignments/{assignment}/starter.zip", student::starter),
    ("/assignments/{assignment}/files/{*path}", student::handout_file),
    ("/attempts/{number}", student::attempt),
    ("/attempts/{number}/files.zip", student::attempt_files),
    ("/api/attempts/{number}", api::attempt),
];

#[rustfmt::skip]
const OTHERS: [(Method, &str, Access, Page); 25] = [
    (Method::GET, "/health", Access::Anyone, api::health),
    (Method::GET, "/assets/{name}", Access::Anyone, asset),
    (Method::GET, "/sign-in", Access::Anyone, sign_in::page),
    (Method::POST, "/sign-in", Access::Anyone, sign_in::with_link),
    (Method::POST, "/sign-out", Access::SignedIn, sign_in::out),
    (Method::GET, "/", Access::SignedIn, home),

    (Method::GET, "/api/assignments/{assignment}", Access::Students, api::assignment),
    (Method::POST, "/api/assignments/{assignment}/attempts", Access::Students, api::hand_in),
    (Method::POST, "/assignments/{assignment}/attempts", Access::Students, api::hand_in),
    (Method::POST, "/assignments/{assignment}/group", Access::Students, student::change_group),
    (Method::POST, "/assignments/{assignment}/regrades", Access::Students, student::ask_for_regrade),

    (Method::GET, "/staff/students/{student}/", Access::Staff, student::home),
    (Method::GET, "/staff/assignments/{assignment}", Access::Staff, staff::assignment),
    (Method::GET, "/staff/regrades", Access::Staff, staff::regrades),
    (Method::POST, "/staff/regrades/{number}", Access::Staff, staff::answer_regrade),
    (Method::GET, "/staff/history", Access::Staff, staff::history),

    (Method::POST, "/staff/assignments/{assignment}/extensions", Access::Instructors, staff::extend),
    (Method::POST, "/staff/assignments/{assignment}/ungroup", Access::Instructors, staff::ungroup),
    (Method::POST, "/staff/assignments/{assignment}/release", Access::Instructors, staff::release),
    (Method::POST, "/staff/assignments/{assignment}/regrade", Access::Instructors, staff::regrade),
    (Method::GET, "/staff/assignments/{assignment}/grades.csv", Access::Instructors, staff::grades),
    (Method::GET, "/staff/gradebook.csv", Access::Instructors, staff::gradebook),
    (Method::GET, "/staff/links", Access::Instructors, staff::links),
    (Method::POST, "/staff/links", Access::Instructors, staff::change_links),
    (Method::POST, "/staff/links.csv", Access::Instructors, staff::invite_all),
];

pub fn table() -> Vec<Route> {
    let route = |method: Method, path: String, access, handler| Route {
        takes_files: method == Method::POST && path.ends_with("/attempts"),
        method,
        path,
        access,
        handler,
    };
    let mut all = Vec::from(OTHERS.map(|(method, path, access, page)| {
        route(method, path.to_owned(), access, Handler::Page(page))
    }));
    for (path, page) in STUDENT_PAGES {
        all.push(route(Method::GET, path.to_owned(), Access::Students, Handler::Page(page)));
        all.push(route(
            Method::GET,
            format!("/staff/students/{{student}}{path}"),
            Access::Staff,
            Handler::Page(page),
        ));
    }
    for (method, path, handler) in marking::ROUTES {
        all.push(route(
            method,
            format!("/staff/assignments/{{assignment}}/marking{path}"),
            Access::Staff,
            Handler::Marking(handler),
        ));
    }
    all
}

/// Each route's method and path, as in `GET /health`. A test has its own rule for every one.
pub fn all_routes() -> Vec<String> {
    table().into_iter().map(|route| format!("{} {}", route.method, route.path)).collect()
}

impl Access {
    pub fn admits(self, role: Role) -> bool {
        match self {
            Access::Anyone | Access::SignedIn => true,
            Access::Students => role == Role::Student,
            Access::Staff => role >= Role::Assistant,
            Access::Instructors => role == Role::Instructor,
        }
    }
}

impl Handler {
    pub fn call(self, visit: &Visit) -> Result<Reply> {
        match self {
            Handler::Page(page) => page(visit),
            Handler::Marking(handler) => staff::marking(visit, handler),
        }
    }
}

fn home(visit: &Visit) -> Result<Reply> {
    if visit.is_staff() { staff::home(visit) } else { student::home(visit) }
}

fn asset(visit: &Visit) -> Result<Reply> {
    Ok(assets::find(visit.request.parameter("name")).ok_or(Refusal::NotFound)?)
}
