//! The site of `viva host`. Every request passes through [`Site::admit`] here, which finds out who
//! sent it and applies the rule of its route.

mod api;
mod handout;
mod limits;
mod routes;
mod sign_in;
mod staff;
mod student;

use std::sync::Arc;

use anyhow::Result;
pub use routes::{Access, all_routes};
use serde_json::json;
pub use sign_in::Proxy;
use viva_host::{Course, Host, MAX_UPLOAD_MB, Person, Refusal};
use viva_store::Role;

use self::routes::Route;
use crate::http::{self, Admission, Listener, Reply, Request, Router, Site, StatusCode, segment};

pub struct HostSite {
    host: Arc<Host>,
    /// The address at which people reach the site, without a slash at its end.
    public: String,
    proxy: Option<Proxy>,
    router: Router<Route>,
    limits: Arc<limits::Limits>,
}

/// One request that has been let in.
pub struct Visit<'a> {
    site: &'a HostSite,
    host: &'a Host,
    course: Arc<Course>,
    request: &'a Request,
    /// `None` only on a route that anyone may use.
    person: Option<Person>,
}

impl HostSite {
    /// Serves until Ctrl-C or SIGTERM.
    pub fn serve(host: Arc<Host>, public: String, proxy: Option<Proxy>, listener: Listener) {
        let routes = routes::table()
            .into_iter()
            .map(|route| (route.method.clone(), route.path.clone(), route));
        http::serve(
            listener,
            Arc::new(HostSite {
                host,
                public,
                proxy,
                router: Router::new(routes),
                limits: Arc::default(),
            }),
        );
    }

    fn failure(&self, request: &Request, error: &anyhow::Error) -> Reply {
        error.downcast_ref().map(|refusal| refuse(request, refusal)).unwrap_or_else(|| {
            self.log(&format!("{} failed: {error:#}", request.path()));
            let (status, message) = http::not_saved(error);
            Reply::refusal(request, status, &message)
        })
    }
}

impl Site for HostSite {
    fn admit(self: Arc<Self>, request: &mut Request) -> Result<Admission, Reply> {
        if request.is_from_another_site(&self.public) && !request.follows_a_link() {
            return Err(Reply::refusal(
                request,
                StatusCode::FORBIDDEN,
                "Requests from other sites are refused.",
            ));
        }
        let Some(route) = self.router.find(request).cloned() else {
            return Err(refuse(request, &Refusal::NotFound));
        };
        self.host.follow_term_file();
        let person = match route.access {
            Access::Anyone => None,
            _ => self.identify(request).map_err(|error| self.failure(request, &error))?,
        };
        request.sender = person.as_ref().map_or("-".to_owned(), |it| segment(&it.id));
        match &person {
            None if route.access == Access::Anyone => {}
            None => return Err(sign_in::ask(request)),
            Some(person) if route.access.admits(person.role) => {}
            Some(person) => {
                let why = format!(
                    "You are signed in as {}, and this page is not for that role.",
                    person.role.name()
                );
                return Err(Reply::refusal(request, StatusCode::FORBIDDEN, &why));
            }
        }
        let place =
            person.as_ref().map(|it| self.limits.enter(&it.id, route.takes_files)).transpose();
        let place = place.map_err(|refusal| refuse(request, &refusal))?;
        if let Some(person) = person.as_ref().filter(|_| route.takes_files) {
            let allowed =
                self.host.may_hand_in(&person.id, request.parameter("assignment"), request.arrived);
            allowed.map_err(|error| self.failure(request, &error))?;
        }
        let uploads = route.takes_files.then(|| (self.host.uploads(), MAX_UPLOAD_MB));
        let respond = move |request: &Request| {
            let (_place, host) = (place, &*self.host);
            let visit = Visit { site: &self, host, course: host.course(), request, person };
            route.handler.call(&visit).unwrap_or_else(|error| self.failure(request, &error))
        };
        Ok(Admission { uploads, respond: Box::new(respond) })
    }

    fn log(&self, line: &str) {
        (self.host.log)(line);
    }
}

pub(crate) fn refuse(request: &Request, refusal: &Refusal) -> Reply {
    let status = match refusal {
        Refusal::NotFound => StatusCode::NOT_FOUND,
        Refusal::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
        Refusal::NotNow(_) => StatusCode::CONFLICT,
        Refusal::TooMany(_) => StatusCode::TOO_MANY_REQUESTS,
        Refusal::Late(warning) => {
            let error = format!(
                "This is not handed in yet, because it is late. {warning} To go on, hand it in again."
            );
            return match request.wants_json() {
                true => {
                    Reply::json(&json!({ "format": 1, "error": error, "late_warning": warning }))
                        .with_status(StatusCode::CONFLICT)
                }
                false => Reply::refusal(
                    request,
                    StatusCode::CONFLICT,
                    &format!("{error} Load the assignment's page anew first."),
                ),
            };
        }
    };
    Reply::refusal(request, status, &refusal.to_string())
}

impl Visit<'_> {
    /// The id of whoever is signed in.
    fn id(&self) -> &str {
        self.person.as_ref().map_or("", |it| &it.id)
    }

    fn is_staff(&self) -> bool {
        self.person.as_ref().is_some_and(|it| it.role > Role::Student)
    }

    fn is_instructor(&self) -> bool {
        self.person.as_ref().is_some_and(|it| it.role == Role::Instructor)
    }

    /// On a student's page: whose it is. Only staff have routes that name a student.
    fn student(&self) -> &str {
        if self.is_staff() { self.request.parameter("student") } else { self.id() }
    }

    /// What the paths of the student's pages start with.
    fn base(&self) -> String {
        if self.is_staff() {
            format!("/staff/students/{}", segment(self.student()))
        } else {
            String::new()
        }
    }

    fn assignment(&self) -> &str {
        self.request.parameter("assignment")
    }

    fn time(&self, time: &jiff::Timestamp) -> String {
        self.course.term.clock.show(*time)
    }
}
