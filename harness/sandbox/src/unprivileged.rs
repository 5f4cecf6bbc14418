//! A weaker protection for containers that run as root and have no Landlock. viva permanently
//! switches to the unprivileged user `nobody`, so that file permissions restrict every program that
//! it starts.

use std::io::Error;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

const NOBODY: u32 = 65534;
/// A shell script that tries to open the secret file, viva's memory and viva's output. It changes
/// none of them.
const ACCESS_TEST: &str = r#"
    (: <"$1") || (: <"/proc/$PPID/mem") || (: >>"/proc/$PPID/fd/1") || echo denied
"#;

/// Switches from root to `nobody`, and then checks that a program can reach neither `secret` nor
/// viva itself. Once a process has changed its user, the kernel denies other processes of the new
/// user access to it.
pub fn drop_root_privileges(secret: &Path) -> Result<()> {
    ensure!(rustix::process::geteuid().is_root(), "only root can change to another user");
    // SAFETY: the calls take plain numbers, and a list of no groups.
    let changed = unsafe {
        libc::setgroups(0, std::ptr::null()) == 0
            && libc::setgid(NOBODY) == 0
            && libc::setuid(NOBODY) == 0
    };
    ensure!(changed, "cannot change to the user `nobody`: {}", Error::last_os_error());
    let mut access_test = Command::new("/bin/sh");
    access_test.args(["-c", ACCESS_TEST, "sh"]).arg(secret).stdin(Stdio::null());
    let result = access_test.output().context("cannot start programs as `nobody`")?;
    ensure!(
        result.stdout == b"denied\n",
        "the user `nobody` can still reach {}, or viva's memory or output",
        secret.display()
    );
    Ok(())
}
