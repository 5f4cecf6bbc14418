//! The fallback for kernels that do not reveal a blocked read: if a program uses no processor time
//! and prints nothing for a while, viva assumes that it is waiting for input.
//!
//! viva then checks that assumption, because a program that is really waiting reads typed input at
//! once. If it does not, it was only pausing. viva records how long the pause was, and runs the
//! dialogues again.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};
use viva_model::dialogue::End;

use super::meter::AdaptiveLimits;
use super::watcher::{Event, Watcher};

const MIN_IDLE_TIME: Duration = Duration::from_millis(20);

/// viva mistook a pause for a wait for input, so the player answered a prompt that did not exist.
#[derive(Debug)]
pub struct TypedTooEarly;

impl fmt::Display for TypedTooEarly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot tell this program's pauses from its waits for input")
    }
}

impl std::error::Error for TypedTooEarly {}

/// How long a program must be idle before viva assumes that it is waiting for input.
pub fn required_idle_time(adaptive_limits: &AdaptiveLimits) -> Duration {
    MIN_IDLE_TIME + adaptive_limits.longest_mistaken_pause() * 5 / 4
}

/// Waits until the program has read what was just typed. If it reaches a limit first, returns how
/// it ended.
pub fn confirm(watcher: &mut Watcher, idle_before: Duration) -> Result<Option<End>> {
    let mut paused = Duration::ZERO;
    while watcher.terminal.has_unread_input() && !watcher.has_ended() {
        if let Some(Event::Ended(end)) = watcher.step()? {
            return Ok(Some(end));
        }
        paused = paused.max(watcher.meter.idle_time());
    }
    if paused > Duration::ZERO || watcher.terminal.has_unread_input() {
        watcher.meter.adaptive_limits.mistook_pause(idle_before + paused + MIN_IDLE_TIME);
        bail!(TypedTooEarly);
    }
    watcher.meter.turn_taken(0);
    Ok(None)
}
