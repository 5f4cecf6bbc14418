//! Runs a program with the person at viva's terminal as its player, one line at a time.

use std::io::IsTerminal;

use anyhow::Result;
use viva_model::dialogue::text::visible;
use viva_model::dialogue::{End, Program, Reply, Setup, Transcript};

use super::console;

pub fn play(program: &dyn Program, setup: &Setup) -> Result<Transcript> {
    let show = |so_far: &Transcript| out!("{}", visible(&so_far.last().text()));
    let mut ended_input = false;
    let transcript = program.run(setup, &mut |so_far: &Transcript| {
        show(so_far);
        if console::has_failed() {
            return Reply::Stop;
        }
        match std::io::stdin().lines().next() {
            Some(Ok(line)) => {
                if !std::io::stdin().is_terminal() {
                    outln!("{}", visible(&line));
                }
                Reply::Line(line)
            }
            None if !std::mem::replace(&mut ended_input, true) => Reply::EndOfInput,
            _ => Reply::Stop,
        }
    })?;
    if transcript.end != End::Stopped {
        show(&transcript);
    }
    Ok(transcript)
}
