//! The lesser protection for a container that has root and no Landlock: viva becomes an
//! unprivileged user for good, so that file permissions hold against all that it starts.

use std::io::Error;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

const NOBODY: u32 = 65534;
/// Tries to open the secret, viva's memory and viva's output, and changes none of them.
const TRIAL: &str = r#"
    (: <"$1") || (: <"/proc/$PPID/mem") || (: >>"/proc/$PPID/fd/1") || echo held
"#;

/// Gives up root, then makes sure that a program can reach neither `secret` nor viva itself.
/// The kernel closes a process to others of its user once it has changed users.
pub fn become_nobody(secret: &Path) -> Result<()> {
    ensure!(rustix::process::geteuid().is_root(), "only root can change to another user");
    // SAFETY: the calls take plain numbers, and a list of no groups.
    let changed = unsafe {
        libc::setgroups(0, std::ptr::null()) == 0
            && libc::setgid(NOBODY) == 0
            && libc::setuid(NOBODY) == 0
    };
    ensure!(changed, "cannot change to the user `nobody`: {}", Error::last_os_error());
    let mut trial = Command::new("/bin/sh");
    trial.args(["-c", TRIAL, "sh"]).arg(secret).stdin(Stdio::null());
    let tried = trial.output().context("cannot start programs as `nobody`")?;
    ensure!(
        tried.stdout == b"held\n",
        "the user `nobody` can still reach {}, or viva's memory or output",
        secret.display()
    );
    Ok(())
}
