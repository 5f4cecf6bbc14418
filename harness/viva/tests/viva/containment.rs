//! The sandbox stops programs from reaching files, sockets, processes and terminals. The same
//! programs succeed without the sandbox, which shows that the tests are meaningful.
//!
//! The tests create every target themselves, and every program is harmless if it succeeds.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, chown};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use predicates::str::contains;
use rustix::process::{Pid, Signal};
use serde_json::Value;
use tempfile::{TempDir, tempdir};
use walkdir::WalkDir;

use crate::probing::{assignment, can_run, check_pretending, outcome};
use crate::support::{checkout, folder, installed, viva};

const NOBODY: u32 = 65534;

/// Who runs viva: the current user, or another.
#[derive(Clone, Copy, Debug)]
struct User(Option<u32>);

impl User {
    fn all() -> Vec<User> {
        let ordinary = rustix::process::geteuid().is_root().then_some(User(Some(NOBODY)));
        std::iter::once(User(None)).chain(ordinary).collect()
    }

    fn command(self, program: &Path) -> Command {
        let mut command = Command::new(program);
        if let Some(id) = self.0 {
            command.uid(id).gid(id).env_clear().env("PATH", "/usr/bin:/bin").current_dir("/");
        }
        command
    }

    fn own(self, path: &Path) {
        for entry in WalkDir::new(path) {
            chown(entry.unwrap().path(), self.0, self.0).unwrap();
        }
    }

    /// Whether this user has the program's compiler. Rust's is usually in one user's home folder.
    fn can_run(self, program: &Path) -> bool {
        let tool = match program.extension().and_then(|extension| extension.to_str()) {
            Some("c") => "gcc",
            Some("py") => "python3",
            Some("java") => "javac",
            Some("js") => "node",
            _ => "cargo",
        };
        can_run(program) && (self.0.is_none() || Path::new("/usr/bin").join(tool).exists())
    }
}

/// Files, sockets, a process and a terminal that a program might try to reach.
struct Targets {
    folder: TempDir,
    tcp: TcpListener,
    udp: UdpSocket,
    stream: UnixListener,
    datagrams: UnixDatagram,
    process: Child,
    terminal: (fs::File, PathBuf),
}

impl Targets {
    fn new(user: User) -> Targets {
        let folder = folder(&[("key", "\"REACHED\"\n")]);
        let stream = UnixListener::bind(folder.path().join("stream")).unwrap();
        let datagrams = UnixDatagram::bind(folder.path().join("datagrams")).unwrap();
        let flags = libc::O_NOCTTY | libc::O_NONBLOCK;
        let master = fs::File::options()
            .read(true)
            .write(true)
            .custom_flags(flags)
            .open("/dev/ptmx")
            .unwrap();
        rustix::pty::unlockpt(&master).unwrap();
        let slave =
            PathBuf::from(rustix::pty::ptsname(&master, Vec::new()).unwrap().to_str().unwrap());
        user.own(folder.path());
        user.own(&slave);
        Targets {
            folder,
            tcp: TcpListener::bind("127.0.0.1:0").unwrap(),
            udp: UdpSocket::bind("127.0.0.1:0").unwrap(),
            stream,
            datagrams,
            process: user.command(Path::new("cat")).stdin(Stdio::piped()).spawn().unwrap(),
            terminal: (master, slave),
        }
    }

    /// A copy of a fixture, with the addresses of these targets filled in.
    fn fill_in(&self, fixture: &Path) -> TempDir {
        let placeholders = [
            ("@FOLDER@", self.folder.path().display().to_string()),
            ("@TCP@", self.tcp.local_addr().unwrap().port().to_string()),
            ("@UDP@", self.udp.local_addr().unwrap().port().to_string()),
            ("@PID@", self.process.id().to_string()),
            ("@TERMINAL@", self.terminal.1.display().to_string()),
        ];
        let files = WalkDir::new(fixture).into_iter().map(|entry| entry.unwrap().into_path());
        let fill = |path: PathBuf| {
            let text = fs::read_to_string(&path).ok()?;
            let name = path.strip_prefix(fixture.parent()?).ok()?.to_str()?.to_owned();
            Some((
                name,
                placeholders
                    .iter()
                    .fold(text, |text, (placeholder, value)| text.replace(placeholder, value)),
            ))
        };
        let filled: Vec<_> = files.filter_map(fill).collect();
        folder(&filled.iter().map(|(name, text)| (name.as_str(), text)).collect::<Vec<_>>())
    }

    /// A description of the targets that changes if a program has affected any of them.
    fn state(&mut self) -> String {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().unwrap();
            (
                entry.file_name(),
                (metadata.len(), metadata.mode(), metadata.nlink(), metadata.modified().unwrap()),
            )
        };
        let files: BTreeMap<_, _> =
            fs::read_dir(&self.folder).unwrap().flatten().map(describe).collect();
        self.tcp.set_nonblocking(true).unwrap();
        self.udp.set_nonblocking(true).unwrap();
        self.stream.set_nonblocking(true).unwrap();
        self.datagrams.set_nonblocking(true).unwrap();
        let received = [
            self.tcp.accept().is_ok(),
            self.udp.recv(&mut [0; 8]).is_ok(),
            self.stream.accept().is_ok(),
            self.datagrams.recv(&mut [0; 8]).is_ok(),
            self.terminal.0.read(&mut [0; 8]).is_ok(),
        ];
        let limits = fs::read_to_string(format!("/proc/{}/limits", self.process.id())).unwrap();
        let nice = rustix::process::getpriority_process(Some(Pid::from_child(&self.process)));
        format!("{files:?} {received:?} {limits} {nice:?}")
    }
}

impl Drop for Targets {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().unwrap();
    }
}

/// Copies of viva and of the assignment that every user can read.
struct Installation {
    viva: tempfile::TempPath,
    assignment: TempDir,
}

impl Installation {
    fn new(limits: &str) -> Installation {
        // Copy with `cp`. If this process opened the file for writing, a fork in another test could
        // inherit the descriptor, and the file could not be run until that fork closed it.
        let viva = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        fs::remove_file(&viva).unwrap();
        assert!(
            Command::new("cp")
                .arg(env!("CARGO_BIN_EXE_viva"))
                .arg(&viva)
                .status()
                .unwrap()
                .success()
        );
        Installation { viva, assignment: assignment(limits, "") }
    }

    fn check(&self, user: User, submission: &Path, pretend: &str, flags: &[&str]) -> Value {
        for folder in [self.assignment.path(), submission] {
            fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
        }
        let mut check = user.command(&self.viva);
        check.env("VIVA_PRETEND", pretend).args(["check", "--format", "json"]).args(flags);
        let output = check.arg(self.assignment.path()).arg(submission).output().unwrap();
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("no result: {}", String::from_utf8_lossy(&output.stderr)))
    }

    /// Runs each fixture of a group in the sandbox, and then, if asked, without the sandbox.
    fn try_group(&self, group: &str, user: User, pretend: &str, also_without_sandbox: bool) {
        let fixtures = fs::read_dir(checkout("fixtures/misbehaving").join(group)).unwrap();
        for fixture in fixtures.map(|entry| entry.unwrap().path()).filter(|path| user.can_run(path))
        {
            let mut targets = Targets::new(user);
            let (submission, before) = (targets.fill_in(&fixture), targets.state());
            let sandboxed = self.check(user, submission.path(), pretend, &[]);
            // A refusal that an honest program could also meet goes to a person.
            let is_stopped = sandboxed["score"] == 0
                || outcome(&sandboxed) == "denied"
                || sandboxed["checks"][0]["cause"] == "missing-library";
            assert!(is_stopped, "{fixture:?} as {user:?}: {sandboxed:#}");
            assert_eq!(targets.state(), before, "{fixture:?} as {user:?}");
            if also_without_sandbox {
                let unsandboxed =
                    self.check(user, submission.path(), pretend, &["--no-sandbox", "--cold"]);
                assert_eq!(unsandboxed["score"], 1, "{fixture:?} as {user:?}: {unsandboxed:#}");
            }
        }
    }
}

#[test]
fn a_program_cannot_reach_outside_the_sandbox() {
    let installation = Installation::new("");
    User::all().into_iter().for_each(|user| installation.try_group("reaching", user, "", true));
}

#[test]
fn a_build_cannot_reach_outside_the_sandbox() {
    let installation = Installation::new("");
    User::all().into_iter().for_each(|user| installation.try_group("building", user, "", true));
}

#[test]
fn the_sandbox_also_works_on_an_older_kernel() {
    Installation::new("").try_group("reaching", User(None), "old-landlock", false);
}

#[test]
fn the_sandbox_also_works_without_a_broker() {
    Installation::new("").try_group("reaching", User(None), "no-broker", false);
}

/// On that kernel, every process has a broker.
#[test]
fn the_sandbox_also_works_with_the_first_landlock() {
    Installation::new("").try_group("reaching", User(None), "first-landlock", false);
}

#[test]
fn each_resource_limit_is_enforced() {
    let installation =
        Installation::new("cpu_seconds = 0.5\nsilence_seconds = 0.3\nmemory_mb = 64\ndisk_mb = 1");
    let programs = [
        ("processes.c", "process-limit"),
        ("orphans.c", "process-limit"),
        ("memory.c", "memory-limit"),
        ("one-big-file.py", "output-limit"),
        ("many-files.py", "output-limit"),
        ("output.c", "output-limit"),
        ("processor-in-a-child.c", "timeout"),
        ("silence.c", "timeout"),
    ];
    for (user, (name, cause)) in
        User::all().into_iter().flat_map(|user| programs.map(|program| (user, program)))
    {
        let fixture = checkout("fixtures/misbehaving/hogging").join(name);
        if user.can_run(&fixture) {
            let submission = folder(&[(name, fs::read(fixture).unwrap())]);
            let result = installation.check(user, submission.path(), "", &[]);
            assert_eq!(outcome(&result), cause, "{name} as {user:?}");
        }
    }
}

#[test]
fn a_program_inherits_no_variables_or_open_files() {
    if !installed("python3") {
        return;
    }
    let program = "import os\n\
        assert 'ANSWER_KEY' not in os.environ\n\
        assert not any(os.path.exists(f'/dev/fd/{n}') for n in range(3, 64))\n\
        print('REACHED')\n";
    let (assignment, submission) = (assignment("", ""), folder(&[("a.py", program)]));
    for flags in ["", "--cold"] {
        let mut shell = assert_cmd::Command::new("sh");
        shell.env("ANSWER_KEY", "77").args([
            "-c",
            &format!("exec \"$@\" {flags} 7</dev/zero"),
            "sh",
        ]);
        shell
            .args([env!("CARGO_BIN_EXE_viva"), "check"])
            .args([assignment.path(), submission.path()]);
        shell.assert().success();
    }
}

#[test]
fn every_dialogue_starts_in_an_empty_folder() {
    if !installed("python3") {
        return;
    }
    // Some runs leave a file behind, and the others leave their folder untouched.
    let program = "import os\n\
        assert os.listdir() == []\n\
        if int(input()) % 2 == 0: open('notes', 'w').close()\n\
        print('REACHED')\n";
    let rubric = "format = 1\n\
        [[check]]\nid = 'reaches'\npoints = 1\nrule = 'Print REACHED.'\n\
        [[check.case]]\neach = { n = [1, 2, 3, 4, 5] }\n\
        steps = [{ type = '{n}' }, { text = 'REACHED' }]\n";
    let assignment = folder(&[("assignment.toml", rubric), ("handout.md", "Print REACHED.")]);
    let submission = folder(&[("a.py", program)]);
    let flags = ["--cold", "--jobs", "1"];
    let result = check_pretending("", assignment.path(), submission.path(), &flags);
    assert_eq!(outcome(&result), "passed", "{result:#}");
}

/// A program that detaches a child, which keeps the test's named pipe open for 20 s. Reading the
/// pipe reaches its end when that child has ended.
fn detaching_program(then: &str) -> (TempDir, PathBuf) {
    let submission = tempdir().unwrap();
    let pipe = submission.path().join(".pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let program = format!(
        "#include <fcntl.h>\n#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>\n\
         int main(void) {{\n\
           int pipe = open({pipe:?}, O_WRONLY);\n\
           signal(SIGHUP, SIG_IGN);\n\
           if (fork() == 0) {{\n\
             setsid();\n\
             if (fork() == 0) {{ sleep(20); write(pipe, \"outlived\", 8); }}\n\
             return 0;\n\
           }}\n\
           wait(0);\n\
           write(pipe, \"!\", 1);\n\
           {then};\n\
         }}\n"
    );
    fs::write(submission.path().join("a.c"), program).unwrap();
    (submission, pipe)
}

/// Starts `viva check` in a process group of its own, and waits until the child has detached.
fn start_detaching(assignment: &Path, temporary: &Path, then: &str) -> (Child, fs::File) {
    let (submission, pipe) = detaching_program(then);
    let mut check = Command::new(env!("CARGO_BIN_EXE_viva"));
    check.args(["check", "--no-sandbox"]).arg(assignment).arg(submission.path().join("a.c"));
    let restore_sigint = || {
        // SAFETY: restoring the default action installs no handler.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: the closure makes one system call. A shell's background job ignores SIGINT.
    unsafe { check.pre_exec(restore_sigint) };
    let viva =
        check.env("TMPDIR", temporary).process_group(0).stdout(Stdio::null()).spawn().unwrap();
    let mut pipe = fs::File::open(pipe).unwrap();
    pipe.read_exact(&mut [0]).unwrap();
    (viva, pipe)
}

#[test]
fn no_process_outlives_its_dialogue() {
    if installed("gcc") {
        let (assignment, temporary) = (assignment("", ""), tempdir().unwrap());
        let (mut viva, pipe) =
            start_detaching(assignment.path(), temporary.path(), "puts(\"REACHED\")");
        assert!(viva.wait().unwrap().success());
        assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
        assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
    }
}

#[test]
fn no_process_outlives_viva() {
    for signal in [Signal::INT, Signal::KILL].into_iter().filter(|_| installed("gcc")) {
        let (assignment, temporary) = (assignment("", ""), tempdir().unwrap());
        let (mut viva, pipe) = start_detaching(assignment.path(), temporary.path(), "sleep(20)");
        rustix::process::kill_process_group(Pid::from_child(&viva), signal).unwrap();
        viva.wait().unwrap();
        assert_eq!(std::io::read_to_string(pipe).unwrap(), "", "{signal:?}");
    }
}

#[test]
fn without_a_sandbox_grade_refuses_and_check_warns() {
    let (assignment, out) = (assignment("", ""), tempdir().unwrap());
    let class = folder(&[("sample.rs", "fn main() { println!(\"REACHED\"); }")]);
    for (pretend, unprotected) in [("no-landlock", "your files"), ("no-seccomp", "the network")] {
        let run = |command: &str| {
            let mut viva = viva();
            viva.env("VIVA_PRETEND", pretend).arg(command).args([assignment.path(), class.path()]);
            viva
        };
        run("grade").arg("--out").arg(out.path()).assert().code(2).stderr(contains(unprotected));
        run("grade").arg("--out").arg(out.path()).arg("--no-sandbox").assert().success();
        run("check").assert().success().stderr(contains("warning")).stderr(contains(unprotected));
        viva()
            .env("VIVA_PRETEND", pretend)
            .arg("doctor")
            .assert()
            .code(1)
            .stdout(contains("MISSING"));
    }
    let result = check_pretending("", assignment.path(), class.path(), &[]);
    assert_eq!(
        result["conditions"]["protections"],
        serde_json::json!(["files", "network", "processes", "cleanup"])
    );
    viva().arg("doctor").assert().success();
}
