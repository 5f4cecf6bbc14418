//! All of viva's printing. Unlike `println!`, it never panics.
//!
//! If standard output fails, the command still finishes its work, and [`finish`] returns the error.
//! Restoring SIGPIPE is no alternative, because students' programs close viva's pipes too.

use std::fmt::Arguments;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use viva_model::dialogue::text::visible;

static FIRST_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Like `print!`. Colours are removed unless standard output is a terminal.
macro_rules! out {
    ($($format:tt)*) => { $crate::cli::console::print(format_args!($($format)*)) };
}

/// Like `println!`.
macro_rules! outln {
    ($($format:tt)*) => { out!("{}\n", format_args!($($format)*)) };
}

pub fn print(text: Arguments) {
    write(anstream::stdout().lock(), text);
}

/// Prints lines that may contain students' text.
pub fn print_lines(lines: &[String]) {
    outln!("{}", visible(&lines.join("\n")));
}

/// Returns false, and does nothing, unless standard output is a terminal.
pub fn clear_screen() -> bool {
    let is_terminal = io::stdout().is_terminal();
    if is_terminal {
        write(io::stdout().lock(), format_args!("\x1b[H\x1b[2J"));
    }
    is_terminal
}

/// Shows a line for as long as the work lasts, if standard error is a terminal.
pub fn while_showing<T>(line: &'static str, work: impl FnOnce() -> T) -> T {
    let status = ProgressBar::new_spinner().with_message(line);
    status.enable_steady_tick(Duration::from_millis(100));
    let outcome = work();
    status.finish_and_clear();
    outcome
}

fn write(mut stream: impl Write, text: Arguments) {
    if !has_failed()
        && let Err(error) =
            stream.write_all(text.to_string().as_bytes()).and_then(|()| stream.flush())
    {
        let _ = FIRST_FAILURE.set(error);
    }
}

/// Prints a line to standard error. If that fails, there is nowhere to report it.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{}", visible(line));
}

pub fn warn(warning: &str) {
    tell(&format!("warning: {warning}"));
}

/// Whether nobody can see the output. An interactive command should stop then.
pub fn has_failed() -> bool {
    FIRST_FAILURE.get().is_some()
}

/// Fails if output was lost. A closed pipe is no error: a reader such as `head` has seen enough.
pub fn finish() -> Result<()> {
    match FIRST_FAILURE.get() {
        Some(error) if error.kind() != ErrorKind::BrokenPipe => {
            bail!("cannot write to standard output: {error}")
        }
        _ => Ok(()),
    }
}
