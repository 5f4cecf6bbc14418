//! Starts a process without copying the supervisor's memory, because a `fork` takes as long as all
//! the turns of a short dialogue. `posix_spawn` works in the same way, but it cannot apply the
//! sandbox before `exec`.

use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use rustix::process::{self, Pid, WaitOptions};

const STACK_BYTES: usize = 256 << 10;

/// What the new process runs, and where it stores the error for the supervisor if that fails.
struct Start<'a> {
    exec: &'a mut dyn FnMut() -> io::Error,
    failure: Option<io::Error>,
}

/// Runs `prepare` in a new process, and then the command's program with its arguments and
/// exactly its variables. The caller must have one thread.
pub fn spawn(command: Command, mut prepare: impl FnMut() -> io::Result<()>) -> io::Result<Pid> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let words = words.map(|word| c_string(&[word])).collect::<io::Result<Vec<_>>>()?;
    let variables = command
        .get_envs()
        .map(|(name, value)| c_string(&[name, "=".as_ref(), value.unwrap_or_default()]))
        .collect::<io::Result<Vec<_>>>()?;
    if let Some((name, Some(folders))) = command.get_envs().find(|(name, _)| *name == "PATH") {
        // SAFETY: there is no other thread. `execvpe` searches our PATH, not the one it is given.
        unsafe { std::env::set_var(name, folders) };
    }
    let (argv, envp) = (pointers(&words), pointers(&variables));
    let mut exec = || {
        prepare().err().unwrap_or_else(|| {
            // SAFETY: both lists end with a null pointer, and their strings outlive the call.
            unsafe { libc::execvpe(argv[0], argv.as_ptr(), envp.as_ptr()) };
            io::Error::last_os_error()
        })
    };
    let mut start = Start { exec: &mut exec, failure: None };
    let mut stack = Box::<[u128]>::new_uninit_slice(STACK_BYTES / size_of::<u128>());
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the new process has its own stack. It shares our memory, but `CLONE_VFORK` suspends
    // our only thread until it has called `exec` or ended.
    let pid = unsafe {
        libc::clone(run, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut start).cast())
    };
    let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
    match start.failure {
        None => Ok(pid),
        Some(error) => {
            let _ = process::waitpid(Some(pid), WaitOptions::empty());
            Err(error)
        }
    }
}

extern "C" fn run(start: *mut c_void) -> c_int {
    // SAFETY: the pointer is to the `Start` in `spawn`, which is suspended while this runs.
    let start = unsafe { &mut *start.cast::<Start>() };
    start.failure = Some((start.exec)());
    libc::EXIT_FAILURE
}

fn c_string(parts: &[&OsStr]) -> io::Result<CString> {
    Ok(CString::new(parts.iter().flat_map(|part| part.as_bytes()).copied().collect::<Vec<_>>())?)
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
