//! The two comparison loops that are written in Rust. Each runs as a separate process, like the
//! other tools.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::fs::{Mode, OFlags};

use crate::script::Script;

pub const BARE: &str = "--bare-loop";
pub const BUILD_AND_BARE: &str = "--build-and-bare-loop";
pub const REXPECT: &str = "--rexpect-loop";

fn command(script: &Script) -> Command {
    let mut command = Command::new(&script.run[0]);
    command.args(&script.run[1..]);
    command
}

/// The floor, which is the least work that any serial script must do: it opens a terminal and
/// starts a process for each case, and reads until a known prompt appears.
pub fn bare() {
    let script = Script::read();
    for case in &script.cases {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let master = rustix::fs::open("/dev/ptmx", flags, Mode::empty()).unwrap();
        rustix::pty::unlockpt(&master).unwrap();
        let name = rustix::pty::ptsname(&master, Vec::new()).unwrap();
        let slave = rustix::fs::open(&name, flags, Mode::empty()).unwrap();
        let side = || slave.try_clone().unwrap();
        let mut command = command(&script);
        command.stdin(side()).stdout(side()).stderr(side());
        let take_terminal = || {
            rustix::process::setsid()?;
            Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)
        };
        // SAFETY: the closure makes two system calls and nothing else.
        let mut child = unsafe { command.pre_exec(take_terminal) }.spawn().unwrap();
        drop((command, slave));
        let master = File::from(master);
        let expect = |text: &str| {
            let (mut seen, mut buffer) = (String::new(), [0; 4096]);
            while !seen.contains(text) {
                let count = (&master).read(&mut buffer).unwrap();
                seen += &String::from_utf8_lossy(&buffer[..count]);
            }
        };
        for (prompt, reply) in &case.turns {
            expect(prompt);
            (&master).write_all(format!("{reply}\n").as_bytes()).unwrap();
        }
        expect(&case.last);
        child.wait().unwrap();
    }
}

/// The floor with the build included: runs the compiler once, and then [`bare`].
pub fn build_and_bare() {
    Script::read().build_in(Path::new("."));
    bare();
}

/// rexpect's `exp_string` sleeps 100 ms after each miss, so this reads without it.
pub fn with_rexpect() {
    let script = Script::read();
    for case in &script.cases {
        let mut session = rexpect::session::spawn_command(command(&script), Some(30_000)).unwrap();
        let expect = |session: &mut rexpect::session::PtySession, text: &str| {
            let mut seen = String::new();
            while !seen.ends_with(text) {
                match session.try_read() {
                    Some(c) => seen.push(c),
                    None => std::thread::yield_now(),
                }
            }
        };
        for (prompt, reply) in &case.turns {
            expect(&mut session, prompt);
            session.send_line(reply).unwrap();
        }
        // Do not expect the final output, because rexpect can lose it when the program ends.
        session.process().wait().unwrap();
    }
}
