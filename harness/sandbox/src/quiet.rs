//! The fallback for kernels that do not reveal a waiting read: a program that uses no
//! processor and prints nothing for a while is taken to wait.
//!
//! That guess is then checked, for a program that really waits takes what is typed at once.
//! If it does not, it was only pausing: viva learns how long its pauses are, and starts over.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};
use viva_model::dialogue::End;

use super::meter::Patience;
use super::watch::{Event, Watch};

const LEAST: Duration = Duration::from_millis(20);

/// A pause was mistaken for a wait, so the player has seen a turn that never was.
#[derive(Debug)]
pub struct Hasty;

impl fmt::Display for Hasty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot tell this program's pauses from its waits for input")
    }
}

impl std::error::Error for Hasty {}

/// How long a program must be still.
pub fn needed(patience: &Patience) -> Duration {
    LEAST + patience.longest_mistaken_pause() * 5 / 4
}

/// Waits until the program has read what was just typed. Gives its end if it never does.
pub fn confirm(watch: &mut Watch, still_before: Duration) -> Result<Option<End>> {
    let mut paused = Duration::ZERO;
    while watch.terminal.has_unread_input() && !watch.has_ended() {
        if let Some(Event::Ended(end)) = watch.step()? {
            return Ok(Some(end));
        }
        paused = paused.max(watch.meter.still());
    }
    if paused > Duration::ZERO || watch.terminal.has_unread_input() {
        watch.meter.patience.mistook_pause(still_before + paused + LEAST);
        bail!(Hasty);
    }
    watch.meter.turn_taken(0);
    Ok(None)
}
