//! Lets the person at viva's own terminal be a program's player, line by line.

use std::io::{IsTerminal, Write};

use anyhow::Result;
use viva_model::dialogue::text::visible;
use viva_model::dialogue::{End, Program, Reply, Setup, Transcript};

pub fn play(program: &dyn Program, setup: &Setup) -> Result<Transcript> {
    let show = |so_far: &Transcript| {
        print!("{}", visible(&so_far.last().text()));
        let _ = std::io::stdout().flush();
    };
    let mut ended_input = false;
    let transcript = program.run(setup, &mut |so_far: &Transcript| {
        show(so_far);
        match std::io::stdin().lines().next() {
            Some(Ok(line)) => {
                if !std::io::stdin().is_terminal() {
                    println!("{}", visible(&line));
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
