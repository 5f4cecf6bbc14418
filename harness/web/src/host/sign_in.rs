//! Finds out who sent a request: from the proxy's header, a link's secret, or a session's cookie.

use anyhow::Result;
use askama::Template;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use viva_host::Person;
use viva_store::Role;

use super::{HostSite, Visit};
use crate::http::{Reply, Request, StatusCode};

const SECRET_HEADER: &str = "x-viva-proxy-secret";
const NOT_VALID: &str = "This link is incomplete or has been revoked. Ask staff for a new one.";

const ANOTHER_STUDENT: &str = "This browser is signed in as one student, and this link belongs to \
     another. If the link is yours, go to the first page, sign out, and open the link again.";

/// A proxy that signs people in, and names them in a header.
pub struct Proxy {
    pub user_header: String,
    /// What the proxy must send with it. Only a Unix socket needs none.
    pub secret: Option<String>,
}

#[derive(Template)]
#[template(path = "sign-in.html")]
struct SignInPage<'a> {
    message: &'a str,
}

impl HostSite {
    pub(super) fn identify(&self, request: &Request) -> Result<Option<Person>> {
        if let Some(secret) =
            request.header("authorization").and_then(|it| it.strip_prefix("Bearer "))
        {
            return self.host.owner_of_link(secret);
        }
        if let Some(Proxy { user_header, secret }) = &self.proxy {
            // Hashes are compared in a time that tells nothing about the secret.
            let hash = |text: &str| blake3::hash(text.as_bytes());
            let is_from_proxy = secret
                .as_deref()
                .is_none_or(|it| request.header(SECRET_HEADER).map(hash) == Some(hash(it)));
            if let Some(login) =
                request.header(user_header).filter(|it| is_from_proxy && !it.is_empty())
                && let Some(person) = self.host.person_with_login(login)?
            {
                return Ok(Some(person));
            }
        }
        request
            .cookie(self.cookie_name())
            .map_or(Ok(None), |secret| self.host.owner_of_session(&secret))
    }

    /// With the prefix, browsers let no other host of the university set the cookie.
    fn cookie_name(&self) -> &'static str {
        if self.public.starts_with("https:") { "__Host-viva" } else { "viva" }
    }

    fn with_session(&self, reply: Reply, secret: &str, days: i64) -> Reply {
        let cookie = Cookie::build((self.cookie_name(), secret))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax);
        let cookie = cookie.secure(self.public.starts_with("https:")).max_age(Duration::days(days));
        reply.with_header("set-cookie", &cookie.to_string())
    }
}

/// The reply to somebody who is not signed in.
pub fn ask(request: &Request) -> Reply {
    let page = Reply::page(&SignInPage { message: "" }).ok().filter(|_| !request.wants_json());
    let why = if request.header("authorization").is_some() {
        NOT_VALID
    } else {
        "You are signed out. Open your personal link again."
    };
    page.unwrap_or_else(|| Reply::refusal(request, StatusCode::UNAUTHORIZED, why))
        .with_status(StatusCode::UNAUTHORIZED)
}

pub fn page(_: &Visit) -> Result<Reply> {
    Reply::page(&SignInPage { message: "" })
}

pub fn with_link(visit: &Visit) -> Result<Reply> {
    let secret = visit.request.field("link").trim().rsplit('#').next().unwrap_or_default();
    let refuse = |message, status| Ok(Reply::page(&SignInPage { message })?.with_status(status));
    let Some(owner) = visit.host.owner_of_link(secret)? else {
        return refuse(NOT_VALID, StatusCode::UNAUTHORIZED);
    };
    // Whoever follows a classmate's link would otherwise hand in their work to that classmate.
    let session = visit.request.cookie(visit.site.cookie_name());
    let current = session.map(|it| visit.host.owner_of_session(&it)).transpose()?.flatten();
    if current.is_some_and(|it| it != owner && [it.role, owner.role] == [Role::Student; 2]) {
        return refuse(ANOTHER_STUDENT, StatusCode::CONFLICT);
    }
    Ok(visit.site.with_session(Reply::redirect("/"), &visit.host.store.open_session(secret)?, 30))
}

pub fn out(visit: &Visit) -> Result<Reply> {
    visit
        .request
        .cookie(visit.site.cookie_name())
        .map_or(Ok(()), |secret| visit.host.store.close_session(&secret))?;
    Ok(visit.site.with_session(Reply::redirect("/sign-in"), "", 0))
}
