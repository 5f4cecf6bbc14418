//! The styles and scripts, which are all in the binary.

use std::sync::LazyLock;

use viva_report::html::{EVIDENCE_CSS, PAGE_CSS, REPLAY_JS};

use crate::http::Reply;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLES: [&str; 4] =
    [PAGE_CSS, EVIDENCE_CSS, include_str!("assets/site.css"), include_str!("assets/marking.css")];
const SCRIPTS: [(&str, &str); 3] = [
    ("replay.js", REPLAY_JS),
    ("marking.js", include_str!("assets/marking.js")),
    ("host.js", include_str!("assets/host.js")),
];

/// Pages add this to the address of each asset, so that browsers can keep assets until they change.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let all = STYLES.concat() + &SCRIPTS.map(|(_, text)| text).concat();
    blake3::hash(all.as_bytes()).to_hex()[..8].to_owned()
});

pub fn find(name: &str) -> Option<Reply> {
    let reply = match name {
        "style.css" => Reply::new("text/css; charset=utf-8", STYLES.concat()),
        _ => Reply::new(SCRIPT, SCRIPTS.iter().find(|(own, _)| *own == name)?.1),
    };
    Some(reply.with_header("cache-control", "private, max-age=86400"))
}
