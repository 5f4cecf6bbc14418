//! Starts a supervisor, sends it requests, and ends it.

use std::net::Shutdown;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::os;
use super::supervisor::{self, Request};

pub struct SupervisorProcess {
    process: Child,
    requests: Mutex<UnixStream>,
}

impl SupervisorProcess {
    /// The supervisor removes the folder `root` when it ends.
    pub fn start(root: &Path, mode: &str) -> Result<SupervisorProcess> {
        let (requests, theirs) = UnixStream::pair()?;
        let process = Command::new(os::own_executable()?)
            .arg0(supervisor::NAME)
            .arg(root)
            .arg(mode)
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "VIVA_PRETEND"))
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .spawn()
            .context("cannot start a process")?;
        Ok(SupervisorProcess { process, requests: Mutex::new(requests) })
    }

    pub fn send(&self, request: &Request, descriptors: &[BorrowedFd]) -> Result<()> {
        let message = serde_json::to_vec(request)?;
        let requests = self.requests.lock().expect("sending cannot panic");
        supervisor::send(&requests, &message, descriptors)
            .context("the supervisor process ended unexpectedly")
    }

    /// Waits until it has ended all of its processes.
    pub fn end(&mut self) {
        if let Ok(requests) = self.requests.get_mut() {
            let _ = requests.shutdown(Shutdown::Both);
        }
        let _ = self.process.wait();
    }
}

impl Drop for SupervisorProcess {
    fn drop(&mut self) {
        self.end();
    }
}
