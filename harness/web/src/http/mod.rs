//! A small HTTP server. A [`Site`] decides on each request before its body is read.

mod body;
mod listener;
mod reply;
mod request;
mod router;
mod server;

use std::path::PathBuf;
use std::sync::Arc;

pub use body::not_saved;
pub use hyper::{Method, StatusCode};
pub use listener::{Address, Listener};
pub use reply::Reply;
pub use request::Request;
pub use router::{Router, segment};
pub use server::serve;

pub trait Site: Send + Sync + 'static {
    /// The request has no form and no files yet.
    fn admit(self: Arc<Self>, request: &mut Request) -> Result<Admission, Reply>;

    fn log(&self, _line: &str) {}
}

pub struct Admission {
    /// The folder for uploaded files, and the most megabytes. Without it, the body is a small form.
    pub uploads: Option<(PathBuf, u64)>,
    pub respond: Box<dyn FnOnce(&Request) -> Reply + Send>,
}
