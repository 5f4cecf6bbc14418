//! `viva review --web`: the marking pages of one output folder, behind a secret in their address.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use cookie::{Cookie, SameSite};
use viva_app::marking::Marking;
use viva_assignment::Catalog;
use viva_host::{Refusal, lock};

use crate::assets;
use crate::http::{self, Admission, Listener, Method, Reply, Request, Router, Site, StatusCode};
use crate::marking::{self, Pages};

/// The cookies with the name that a marker typed, and with the name that they have until then.
const MARKER: &str = "viva-marker";
const UNNAMED: &str = "viva-unnamed-marker";
const MAX_NAME_BYTES: usize = 100;
/// The grades and the report are written once nobody has marked for this long.
const QUIET: Duration = Duration::from_secs(10);

pub struct Review {
    marking: Mutex<Marking>,
    /// The secret, as the first part of every path.
    root: String,
    /// Who marks until a visitor gives a name.
    default_marker: String,
    /// How many browsers have come without a name.
    unnamed: AtomicUsize,
    router: Router<Route>,
}

#[derive(Clone, Copy)]
enum Route {
    Marking(marking::Handler),
    Asset,
    SetMarker,
}

impl Review {
    pub fn open(
        out: &Path,
        catalog: &'static Catalog,
        default_marker: String,
    ) -> Result<Arc<Review>> {
        let root = format!("/{}", viva_store::new_secret()?);
        let pages =
            marking::ROUTES.map(|(method, path, handler)| (method, path, Route::Marking(handler)));
        let own = [
            (Method::GET, "/assets/{name}", Route::Asset),
            (Method::POST, "/marker", Route::SetMarker),
        ];
        // The secret is compared apart from the routes, in a time that tells nothing about it.
        let routes = pages
            .into_iter()
            .chain(own)
            .map(|(method, path, route)| (method, format!("/{{secret}}{path}"), route));
        Ok(Arc::new(Review {
            marking: Mutex::new(Marking::open(out, catalog)?),
            root,
            default_marker,
            unnamed: AtomicUsize::new(0),
            router: Router::new(routes),
        }))
    }

    pub fn address(&self, listener: &Listener) -> String {
        format!("{}{}/", listener.address, self.root)
    }

    /// Serves until Ctrl-C. It calls `publish` whenever there are new marks and the markers pause.
    pub fn serve(self: Arc<Self>, listener: Listener, publish: &(dyn Fn() + Sync)) {
        let (running, stopped) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let review = &self;
            scope.spawn(move || {
                while stopped.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout)
                {
                    let is_due = lock(&review.marking)
                        .unpublished_since
                        .take_if(|it| it.elapsed() > QUIET)
                        .is_some();
                    is_due.then(publish);
                }
            });
            http::serve(listener, Arc::clone(&self) as Arc<dyn Site>);
            drop(running);
        });
    }

    fn respond(&self, route: Route, request: &Request) -> Result<Reply> {
        match route {
            Route::Asset => Ok(assets::find(request.parameter("name")).ok_or(Refusal::NotFound)?),
            Route::SetMarker => {
                let name = Some(request.field("marker").trim()).filter(|it| is_name(it));
                let name = name.ok_or_else(|| {
                    Refusal::Invalid(format!("Give a name of at most {MAX_NAME_BYTES} letters."))
                })?;
                let back = format!("{}/{}", self.root, marking::query(&marking::filter(request)));
                // It outlasts this server, whose secret is new each time.
                Ok(with_cookie(Reply::redirect(&back), MARKER, name, "/"))
            }
            Route::Marking(handler) => {
                let known = [MARKER, UNNAMED].into_iter().find_map(|it| request.cookie(it));
                let known = known.filter(|it| is_name(it));
                let is_new = known.is_none() && request.follows_a_link();
                let marker = known.unwrap_or_else(|| self.unnamed_marker(is_new));
                let pages = Pages {
                    root: &self.root,
                    base: &self.root,
                    marker: &marker,
                    course_page: None,
                    request,
                };
                let reply = pages.respond(handler, &mut lock(&self.marking))?;
                Ok(if is_new { with_cookie(reply, UNNAMED, &marker, &self.root) } else { reply })
            }
        }
    }

    /// Each browser gets a name of its own, so that nobody undoes another's marks.
    fn unnamed_marker(&self, is_new_browser: bool) -> String {
        match is_new_browser.then(|| self.unnamed.fetch_add(1, Ordering::Relaxed)) {
            None | Some(0) => self.default_marker.clone(),
            Some(earlier) => format!("{} {}", self.default_marker, earlier + 1),
        }
    }
}

fn with_cookie(reply: Reply, name: &str, value: &str, path: &str) -> Reply {
    let cookie = Cookie::build((name, value)).path(path).http_only(true).same_site(SameSite::Lax);
    reply.with_header("set-cookie", &cookie.build().encoded().to_string())
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control)
}

impl Site for Review {
    fn admit(self: Arc<Self>, request: &mut Request) -> Result<Admission, Reply> {
        // Another site's name may be made to lead here, and its pages would then count as these.
        let host = request.header("host").unwrap_or_default();
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(host, |it| it.0);
        let is_loopback = ["127.0.0.1", "localhost", "[::1]"].contains(&name);
        if !is_loopback || request.is_from_another_site("") && !request.follows_a_link() {
            return Err(Reply::refusal(
                request,
                StatusCode::FORBIDDEN,
                "Requests from other sites are refused.",
            ));
        }
        let secret = request.path().split('/').nth(1).unwrap_or_default();
        if blake3::hash(secret.as_bytes()) != blake3::hash(&self.root.as_bytes()[1..]) {
            let why = "Open the whole address that `viva review --web` printed. It is new each time that viva starts.";
            return Err(Reply::refusal(request, StatusCode::FORBIDDEN, why));
        }
        if request.path() == self.root {
            return Err(Reply::redirect(&format!("{}/", self.root)));
        }
        let Some(&route) = self.router.find(request) else {
            return Err(crate::host::refuse(request, &Refusal::NotFound));
        };
        let respond = move |request: &Request| {
            self.respond(route, request).unwrap_or_else(|error| match error.downcast_ref() {
                Some(refusal) => crate::host::refuse(request, refusal),
                None => Reply::refusal(
                    request,
                    http::not_saved(&error).0,
                    &format!("Nothing was saved: {error:#}"),
                ),
            })
        };
        Ok(Admission { uploads: None, respond: Box::new(respond) })
    }
}
