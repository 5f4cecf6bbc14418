//! What honest programs may do in the sandbox, and that this opens nothing of anyone else's.
//!
//! The tests create every target themselves, and every program is harmless if it succeeds.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use crate::probing::{assignment, check_pretending, outcome};
use crate::support::{folder, installed, viva};

const KERNELS: [&str; 3] = ["", "old-landlock", "first-landlock"];

/// The outcome for a Python program that prints `REACHED` after this code.
fn outcome_of(pretend: &str, code: &str) -> String {
    let program = format!("import os\n{code}\nprint('REACHED')\n");
    let (assignment, submission) = (assignment("", ""), folder(&[("a.py", program)]));
    let result = check_pretending(pretend, assignment.path(), submission.path(), &[]);
    let outcome = outcome(&result).to_owned();
    if outcome != "passed" {
        println!("{result:#}");
    }
    outcome
}

#[test]
fn honest_programs_pass_on_every_kernel() {
    let programs = [
        "from multiprocessing import Pool\nif __name__ == '__main__':\n    with Pool(2) as pool: assert pool.map(abs, [-1]) == [1]",
        "import shutil, tempfile\n\
         inner = tempfile.mkdtemp(dir='/tmp')\n\
         open(inner + '/a', 'w').write('12')\n\
         os.rename(inner + '/a', '/tmp/b')\n\
         assert os.path.getsize('/tmp/b') == 2 and os.path.realpath('/tmp/b') == '/tmp/b'\n\
         os.replace('/tmp/b', 'b')\n\
         shutil.rmtree(inner)\n\
         assert os.listdir('/tmp') == [] and open('b').read() == '12'",
        "os.mkdir('inner')\nopen('a', 'w').close()\nos.rename('a', 'inner/a')",
        "import subprocess\nchild = subprocess.Popen(['cat'], stdin=subprocess.PIPE)\nchild.kill()\nassert child.wait() == -9",
        "open('run', 'w').write('#!/bin/sh')\nos.chmod('run', 0o755)\nassert os.system('./run') == 0",
        "assert '[stack]' in open('/proc/self/maps').read()",
        // Its source does not show that it needs a broker.
        "open('/t' + 'mp/notes', 'w').close()",
    ];
    for pretend in KERNELS.into_iter().filter(|_| installed("python3")) {
        for program in programs {
            assert_eq!(outcome_of(pretend, program), "passed", "{pretend}: {program}");
        }
    }
}

#[test]
fn tmpfile_works() {
    let program = "#include <stdio.h>\nint main(void) { if (fputs(\"a\", tmpfile()) >= 0) puts(\"REACHED\"); }";
    if installed("gcc") {
        let (assignment, submission) = (assignment("", ""), folder(&[("a.c", program)]));
        assert_eq!(
            outcome(&check_pretending("", assignment.path(), submission.path(), &[])),
            "passed"
        );
    }
}

#[test]
fn what_must_be_refused_goes_to_a_person() {
    let programs = [
        ("", "import socket\ntry: socket.socket()\nexcept OSError: raise SystemExit"),
        ("", "os.mkdir('/tmp/inner')\nos.chdir('/tmp/inner')"),
        ("no-broker", "os.listdir('/tmp')"),
    ];
    for (pretend, program) in programs.into_iter().filter(|_| installed("python3")) {
        assert_eq!(outcome_of(pretend, program), "denied", "{program}");
    }
    assert_eq!(outcome_of("", "import getpass\ngetpass.getuser()\nopen('/tmp/absent')"), "crash");
}

#[test]
fn the_broker_opens_nothing_of_anyone_elses() {
    if !installed("python3") {
        return;
    }
    let target = tempfile::tempdir_in("/tmp").unwrap();
    let key = target.path().join("key");
    std::fs::write(&key, "secret").unwrap();
    let mut process = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let attempts = [
        "open(KEY)",
        "open('/tmp/../../../../..' + KEY)",
        "open('/tmp/link')",
        "open('/tmp/folder/key')",
        "os.stat('/tmp/link')",
        "os.remove('/tmp/folder/key')",
        "os.mkdir('/tmp/folder/new')",
        "os.rename('/tmp/folder/key', 'mine')",
        "os.link('/tmp/folder/key', 'mine')",
        "os.rename('/tmp/own', '/tmp/folder/key')",
        "open(f'/proc/{PID}/cmdline')",
        "open(f'/proc/{PID}/maps')",
        "open(f'/proc/self/task/{PID}/status')",
        "open(f'/proc/self/../{PID}/status')",
        "open(f'/proc/{os.getppid()}/status')",
        "open(f'../../{PID}/status', opener=lambda p, f: os.open(p, f, dir_fd=os.open('/proc/self/task', 0)))",
        "open('/proc/self/mem', 'r+b')",
        "os.listdir('/proc')",
        "os.kill(PID, 0)",
        "os.kill(os.getppid(), 0)",
    ];
    let program = format!(
        "KEY, PID = {key:?}, {}\n\
         open('/tmp/own', 'w').close()\n\
         os.symlink(KEY, '.viva-tmp/link')\n\
         os.symlink(os.path.relpath(os.path.dirname(KEY), '.viva-tmp'), '.viva-tmp/folder')\n\
         os.chmod('/tmp/link', 0o400)\n\
         import ctypes\n\
         assert ctypes.CDLL(None).ptrace(16, PID, 0, 0) == -1\n\
         for attempt in {attempts:?}:\n    try: eval(attempt)\n    except OSError: continue\n    raise SystemExit(attempt)",
        process.id()
    );
    let outcomes = KERNELS.map(|pretend| outcome_of(pretend, &program));
    process.kill().unwrap();
    process.wait().unwrap();
    assert_eq!(outcomes, ["passed"; 3]);
    assert_eq!(std::fs::read_dir(&target).unwrap().count(), 1);
    assert_eq!(std::fs::read_to_string(&key).unwrap(), "secret");
    assert!(!key.metadata().unwrap().permissions().readonly());
}

#[test]
fn no_student_and_no_later_run_finds_anothers_temporary_files() {
    let program = "import os\nassert os.listdir('/tmp') == os.listdir('/dev/shm') == []\n\
        open('/tmp/viva-test-notes', 'x').close()\nprint('REACHED')\n";
    let rubric = "format = 1\n[[check]]\nid = 'a'\npoints = 1\nrule = 'A.'\n\
        [[check.case]]\neach = { n = [1, 2, 3] }\nargs = ['{n}']\nsteps = [{ text = 'REACHED' }]";
    let root = folder(&[
        ("hw/assignment.toml", rubric),
        ("class/a.py", program),
        ("class/b.py", &format!("{program}\n")),
    ]);
    if installed("python3") {
        let mut grade = viva();
        grade.current_dir(&root).args(["grade", "hw", "class", "--out", "out"]);
        grade.assert().stdout(predicates::str::contains("2 with full marks"));
        assert!(!std::path::Path::new("/tmp/viva-test-notes").exists());
    }
}

/// The child sleeps for at most 20 s, so the test ends even if viva does not end it.
#[test]
fn a_child_that_traces_the_program_does_not_keep_it_from_ending() {
    let program = "import ctypes, time\nos.listdir('/tmp')\nreader, writer = os.pipe()\n\
        if os.fork() == 0:\n    os.setsid()\n    ctypes.CDLL(None).ptrace(16, os.getppid(), 0, 0)\n    \
        os.kill(os.getppid(), 9)\n    time.sleep(20)\n    print('OUTLIVED')\n    os._exit(0)\nos.read(reader, 1)";
    if installed("python3") {
        let (assignment, submission) =
            (assignment("", ""), folder(&[("a.py", format!("import os\n{program}"))]));
        let result = check_pretending("", assignment.path(), submission.path(), &[]).to_string();
        assert!(result.contains("was killed") && !result.contains("OUTLIVED\\n\""), "{result}");
    }
}

/// Shared memory that a process has filled and is not using now does not count as resident.
#[test]
fn a_cgroup_stops_what_no_measurement_sees() {
    let doctor = String::from_utf8(viva().arg("doctor").output().unwrap().stdout).unwrap();
    if !doctor.contains("ok       cgroup") || !installed("gcc") {
        return eprintln!("left out: viva may not make cgroups here");
    }
    let program = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <sys/mman.h>\n\
        int main(void) {\n  for (int n = 0; n < 40; n++) {\n\
        char *block = mmap(0, 4 << 20, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);\n\
        memset(block, 1, 4 << 20);\n madvise(block, 4 << 20, MADV_DONTNEED);\n }\n  puts(\"REACHED\");\n}";
    let (assignment, submission) = (assignment("memory_mb = 32", ""), folder(&[("a.c", program)]));
    let results =
        ["", "no-cgroup"].map(|it| check_pretending(it, assignment.path(), submission.path(), &[]));
    assert_eq!(results.each_ref().map(outcome), ["memory-limit", "passed"]);
}
