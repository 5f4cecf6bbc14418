//! Finds the route of a request.

use std::collections::HashMap;

use hyper::Method;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::Request;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub struct Router<T>(HashMap<Method, matchit::Router<T>>);

impl<T> Router<T> {
    /// A path has parameters such as `{name}`.
    pub fn new(routes: impl IntoIterator<Item = (Method, String, T)>) -> Router<T> {
        let mut by_method = HashMap::<Method, matchit::Router<T>>::new();
        for (method, path, route) in routes {
            by_method
                .entry(method)
                .or_default()
                .insert(path, route)
                .expect("no two routes are alike");
        }
        Router(by_method)
    }

    /// It also gives the request the values of the route's parameters.
    pub fn find(&self, request: &mut Request) -> Option<&T> {
        let method = if request.method == Method::HEAD { &Method::GET } else { &request.method };
        let path = request.path().to_owned();
        let found = self.0.get(method)?.at(&path).ok()?;
        let decoded = |(name, value): (&str, &str)| {
            (name.to_owned(), percent_decode_str(value).decode_utf8_lossy().into_owned())
        };
        request.parameters = found.params.iter().map(decoded).collect();
        Some(found.value)
    }
}

/// Any text, as one part of a path or as a value in a query.
pub fn segment(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}
