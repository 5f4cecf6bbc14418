//! A request, as the pages read it.

use std::path::PathBuf;

use cookie::Cookie;
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method, Uri};
use jiff::Timestamp;

pub type Fields = Vec<(String, String)>;

pub struct Request {
    pub method: Method,
    uri: Uri,
    headers: HeaderMap,
    /// The values of the route's parameters.
    pub(super) parameters: Fields,
    /// The fields of the form, and then those of the query.
    pub(super) fields: Fields,
    /// Each uploaded file's name, and where it is until the reply is made.
    pub files: Vec<(String, PathBuf)>,
    /// When the last byte of the body arrived.
    pub arrived: Timestamp,
    /// Who sent it, for the log.
    pub sender: String,
}

impl Request {
    pub(super) fn new(Parts { method, uri, headers, .. }: Parts) -> Request {
        let fields = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
            .into_owned()
            .collect();
        let (parameters, files, sender) = (Vec::new(), Vec::new(), "-".to_owned());
        Request {
            method,
            uri,
            headers,
            parameters,
            fields,
            files,
            arrived: Timestamp::now(),
            sender,
        }
    }

    pub fn path(&self) -> &str {
        self.uri.path()
    }

    /// `None` if it is missing, or is there twice.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut values = self.headers.get_all(name).iter();
        str::from_utf8(values.next().filter(|_| values.next().is_none())?.as_bytes()).ok()
    }

    pub fn cookie(&self, name: &str) -> Option<String> {
        let headers = self.headers.get_all("cookie").iter().filter_map(|it| it.to_str().ok());
        let mut cookies = headers.flat_map(Cookie::split_parse_encoded).flatten();
        cookies.find(|it| it.name() == name).map(|it| it.value().to_owned())
    }

    /// Empty if the route has no such parameter.
    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value)
    }

    /// Empty if the field is missing.
    pub fn field(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.fields.iter().filter(move |(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn wants_json(&self) -> bool {
        self.path().starts_with("/api/") || self.header("accept") == Some("application/json")
    }

    /// Whether a page of another site made the browser send this. `public` is the site's own origin,
    /// which behind a proxy may differ from the header `Host`.
    pub fn is_from_another_site(&self, public: &str) -> bool {
        let is_own = |origin: &str| {
            origin == public
                || origin.split_once("://").map(|it| it.1) == self.header("host").or(Some(""))
        };
        self.header("sec-fetch-site").is_some_and(|it| !["same-origin", "none"].contains(&it))
            || self.headers.contains_key("origin") && !self.header("origin").is_some_and(is_own)
    }

    /// Whether a person has followed a link, so that the site that had the link cannot read the reply.
    pub fn follows_a_link(&self) -> bool {
        self.method == Method::GET
            && self.header("sec-fetch-dest") == Some("document")
            && !self.headers.contains_key("origin")
    }
}
