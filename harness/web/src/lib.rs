//! The pages that viva serves. `review` serves the `marking` pages of one output folder, and `host`
//! serves a whole course. `client` is the other end of `viva submit`.
//!
//! Only `http` is asynchronous. A page is an ordinary function from a request to a reply.
//!
//! This crate is internal to viva. Its public items may change in any release.

mod assets;
pub mod client;
pub mod host;
mod http;
mod marking;
pub mod review;

pub use http::{Address, Listener};
