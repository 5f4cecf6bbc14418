//! Limits how much one person can ask at once, so that a flood from one leaves room for the others.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use viva_host::{Refusal, lock};

const MAX_AT_ONCE: usize = 16;
const MAX_UPLOADS_AT_ONCE: usize = 2;
const MAX_IN_WINDOW: usize = 600;
const WINDOW: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Limits(Mutex<HashMap<String, Usage>>);

struct Usage {
    requests: usize,
    uploads: usize,
    window_start: Instant,
    in_window: usize,
}

/// A request counts as open until this is dropped.
pub struct Place {
    limits: Arc<Limits>,
    person: String,
    is_upload: bool,
}

impl Limits {
    pub fn enter(self: &Arc<Self>, person: &str, is_upload: bool) -> Result<Place, Refusal> {
        let mut all = lock(&self.0);
        let new = || Usage { requests: 0, uploads: 0, window_start: Instant::now(), in_window: 0 };
        let usage = all.entry(person.to_owned()).or_insert_with(new);
        if usage.window_start.elapsed() > WINDOW {
            (usage.window_start, usage.in_window) = (Instant::now(), 0);
        }
        usage.in_window += 1;
        if usage.in_window > MAX_IN_WINDOW || usage.requests >= MAX_AT_ONCE {
            return Err(Refusal::TooMany(
                "You have sent too many requests. Wait ten seconds, and try again.".to_owned(),
            ));
        }
        if is_upload && usage.uploads >= MAX_UPLOADS_AT_ONCE {
            let why = format!(
                "This was not handed in, because {MAX_UPLOADS_AT_ONCE} other uploads of yours are still arriving."
            );
            return Err(Refusal::TooMany(why));
        }
        usage.requests += 1;
        usage.uploads += usize::from(is_upload);
        Ok(Place { limits: Arc::clone(self), person: person.to_owned(), is_upload })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        if let Some(usage) = lock(&self.limits.0).get_mut(&self.person) {
            usage.requests -= 1;
            usage.uploads -= usize::from(self.is_upload);
        }
    }
}
