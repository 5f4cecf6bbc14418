//! A reply, with the headers that keep students' text and files from running in a browser.

use std::borrow::Cow;

use anyhow::Result;
use askama::Template;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::HeaderValue;
use hyper::{Response, StatusCode};
use serde_json::{Value, json};
use viva_report::html::{PAGE_CSS, finish, prose};

use super::{Request, segment};

const POLICY: &str = "content-security-policy";
const USUAL_HEADERS: [(&str, &str); 5] = [
    (
        POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
         frame-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Reply {
    pub status: StatusCode,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct RefusalPage<'a> {
    status: StatusCode,
    message: &'a str,
}

impl Reply {
    pub fn new(media_type: &str, body: impl Into<Vec<u8>>) -> Reply {
        Reply {
            status: StatusCode::OK,
            headers: vec![("content-type", media_type.to_owned())],
            body: body.into(),
        }
    }

    pub fn page(page: &impl Template) -> Result<Reply> {
        Ok(Reply::new("text/html; charset=utf-8", finish(page)?))
    }

    pub fn json(value: &Value) -> Reply {
        Reply::new("application/json", value.to_string())
    }

    pub fn redirect(path: &str) -> Reply {
        Reply::new("text/plain", "")
            .with_status(StatusCode::SEE_OTHER)
            .with_header("location", path)
    }

    pub fn download(name: &str, bytes: impl Into<Vec<u8>>) -> Reply {
        let disposition = format!("attachment; filename*=UTF-8''{}", segment(name));
        let reply = Reply::new("application/octet-stream", bytes)
            .with_header("content-disposition", &disposition);
        reply.with_header(POLICY, "default-src 'none'; sandbox")
    }

    /// A file that viva did not write. `media_type` must come from its bytes and never from its name.
    /// Without one, the browser only saves the file.
    pub fn foreign_file(name: &str, media_type: Option<&str>, bytes: Vec<u8>) -> Reply {
        let policy = match media_type {
            None => return Reply::download(name, bytes),
            // Browsers show no PDF under `sandbox`. Their viewers give it no access to the site.
            Some("application/pdf") => "script-src 'none'; frame-ancestors 'self'",
            Some(_) => "default-src 'none'; sandbox",
        };
        Reply::new(media_type.unwrap_or_default(), bytes).with_header(POLICY, policy)
    }

    /// Says why a request was refused, in the form that its sender reads.
    pub fn refusal(request: &Request, status: StatusCode, message: &str) -> Reply {
        let page = (!request.wants_json())
            .then(|| Reply::page(&RefusalPage { status, message }).ok())
            .flatten();
        page.unwrap_or_else(|| Reply::json(&json!({ "format": 1, "error": message })))
            .with_status(status)
    }

    pub fn with_status(self, status: StatusCode) -> Reply {
        Reply { status, ..self }
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Reply {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub(super) fn into_response(self) -> Response<Full<Bytes>> {
        let mut response = Response::new(Full::from(self.body));
        *response.status_mut() = self.status;
        let usual = USUAL_HEADERS.map(|(name, value)| (name, Cow::from(value)));
        for (name, value) in
            usual.into_iter().chain(self.headers.into_iter().map(|(name, it)| (name, it.into())))
        {
            if let Ok(value) = HeaderValue::from_str(&value) {
                response.headers_mut().insert(name, value);
            }
        }
        response
    }
}
