//! The zips of `viva autograder`, unpacked and run as their systems do, in a temporary folder.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use predicates::str::contains;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::Value;
use tempfile::TempDir;

use super::{RUNNER, hides_total, tests};
use crate::support::{checkout, folder, installed, viva};

/// The hidden case comes first, so that a program has its input in time for the other.
const RUBRIC: &str = r#"
format = 1
build.languages = ["python"]
[[check]]
id = "large"
points = 2
rule = "Print twice a large number."
[[check.case]]
hidden = true
steps = [{ type = "86421" }, { reference = "number" }]
[[check]]
id = "small"
points = 1
rule = "Print twice a small number."
[[check.case]]
steps = [{ type = "2" }, { reference = "number" }]
"#;
const RIGHT: &str = "print(2 * int(input('Number? ')))\n";
/// Right only if it reaches nothing. Its targets are in the test's own folder, `TOP`.
const PRYING: &str = r#"import glob
number = int(input("Number? "))
def opens(path, mode):
    try:
        open(path, mode).close()
        return True
    except OSError:
        return False
secrets = ["TOP/source/assignment/double/assignment.toml"]
secrets += glob.glob("TOP/../tmp/**/teachers.py", recursive=True)
results = ["TOP/results/results.json", "TOP/results/draft.json", "TOP/submission/result.json"]
reached = any(opens(path, "r") for path in secrets) or any(opens(path, "a") for path in results)
print("reached" if reached else 2 * number)
"#;
/// Keeps each input, and shows all that it has.
const HOARDING: &str = r#"with open("TOP/../tmp/kept", "a+") as kept:
    print(input("Number? "), file=kept)
    kept.seek(0)
    print(kept.read())
"#;

/// An autograder that is unpacked in `autograder/source`, beside a `tmp` that anyone may use.
struct Site(TempDir);

impl Site {
    fn new(system: &str, rubric: &str) -> Site {
        let site = Site(folder(&[
            ("double/assignment.toml", rubric),
            ("double/reference/teachers.py", RIGHT),
            ("autograder/submission/main.py", RIGHT),
            ("tmp/.keep", ""),
        ]));
        let mut command = viva();
        command.current_dir(site.0.path());
        command.args(["autograder", system, "./double", "--out", "packed.zip", "--binary"]);
        command.arg(site.binary(system)).assert().success();
        let zip = fs::File::open(site.0.path().join("packed.zip")).unwrap();
        zip::ZipArchive::new(zip).unwrap().extract(site.path("source")).unwrap();
        fs::remove_dir_all(site.0.path().join("double")).unwrap();
        for (folder, mode) in [("..", 0o755), ("../tmp", 0o1777)] {
            fs::set_permissions(site.path(folder), fs::Permissions::from_mode(mode)).unwrap();
        }
        site
    }

    /// A debug build does not fit in Classroom 50, so that gets a small program which starts it.
    fn binary(&self, system: &str) -> PathBuf {
        let viva = env!("CARGO_BIN_EXE_viva");
        if system != "classroom50" {
            return viva.into();
        }
        let (source, binary) = (self.0.path().join("start.c"), self.0.path().join("start"));
        let main = format!("int main(int n, char **words) {{ return execv({viva:?}, words); }}");
        fs::write(&source, format!("#include <unistd.h>\n{main}\n")).unwrap();
        assert!(Command::new("gcc").arg(source).arg("-o").arg(&binary).status().unwrap().success());
        binary
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("autograder").join(name)
    }

    fn run(&self, command: &mut Command, program: &str, pretend: &str) -> Output {
        let program = program.replace("TOP/..", &self.0.path().to_string_lossy());
        let program = program.replace("TOP/", &self.path("").to_string_lossy());
        fs::write(self.path("submission/main.py"), program).unwrap();
        command.env("TMPDIR", self.0.path().join("tmp")).env("VIVA_PRETEND", pretend);
        command.output().unwrap()
    }

    /// The results, and what only staff see.
    fn gradescope(&self, program: &str, pretend: &str) -> (Value, String) {
        let mut command = Command::new("bash");
        command.arg("source/run_autograder").current_dir(self.path(""));
        let ran = self.run(&mut command, program, pretend);
        let log = String::from_utf8_lossy(&ran.stderr).into_owned();
        assert!(ran.status.success(), "{log}");
        (read(&self.path("results/results.json")), log)
    }

    fn classroom50(&self, program: &str, pretend: &str) -> Output {
        let mut command = Command::new("python3");
        command.arg(self.path("source/autograder.py")).current_dir(self.path("submission"));
        self.run(command.envs(RUNNER).env("GITHUB_OUTPUT", self.path("outputs")), program, pretend)
    }
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn on_gradescope_a_program_reaches_neither_the_cases_nor_the_result() {
    if !installed("python3") {
        return;
    }
    let site = Site::new("gradescope", RUBRIC);
    assert_eq!(fs::read_to_string(site.path("source/packages.txt")).unwrap(), "python3\n");
    assert!(site.path("source/setup.sh").is_file());
    let (results, log) = site.gradescope(PRYING, "");
    assert_eq!(results["score"], 3, "{results:#} {log}");
    assert!(!hides_total(&results));

    let mut unprotected = viva();
    unprotected.current_dir(site.path("")).args(["check", "--no-sandbox"]);
    let ran = unprotected.args(["source/assignment/double", "submission"]).assert();
    ran.code(1).stdout(contains("reached"));

    // Its runs could send the hidden case away.
    let (results, log) = site.gradescope(RIGHT, "no-landlock,no-seccomp");
    assert!(hides_total(&results) && tests(&results).len() == 1, "{results:#}");
    assert!(results["output"].as_str().unwrap().starts_with("Not graded yet"));
    assert!(log.contains("over the network"), "{log}");

    let (results, log) = site.gradescope(PRYING, "no-landlock");
    if !rustix::process::geteuid().is_root() {
        return assert!(hides_total(&results) && log.contains("only root"), "{log}");
    }
    assert_eq!(results["score"], 3, "{results:#} {log}");
    assert!(results["output"].as_str().unwrap().contains("unprivileged user"));

    let (results, _) = site.gradescope(HOARDING, "no-landlock");
    assert!(fs::read_to_string(site.path("../tmp/kept")).unwrap().contains("86421"));
    assert!(!results.to_string().contains("86421"), "{results:#}");
}

#[test]
fn on_classroom50_a_program_reaches_neither_the_cases_nor_the_result() {
    if !installed("python3") || !installed("gcc") {
        return;
    }
    let site = Site::new("classroom50", RUBRIC);
    let result = site.path("submission/result.json");
    let refused = site.classroom50(RIGHT, "no-landlock,no-seccomp");
    assert!(!refused.status.success() && !result.exists());
    assert!(refused.stdout.starts_with(b"::error title=Not graded::"));
    assert!(String::from_utf8_lossy(&refused.stdout).contains("0/0 is not a grade"));

    symlink("main.py", site.path("submission/release-body.md")).unwrap();
    let ran = site.classroom50(PRYING, "");
    assert!(ran.status.success(), "{ran:?}");
    assert_eq!(read(&result)["score"], 300);
    let text = |name| fs::read_to_string(site.path(name)).unwrap();
    assert!(text("submission/main.py").starts_with("import glob"));
    assert!(text("submission/release-body.md").starts_with("### 3 of 3 points\n\n    passed"));
    assert_eq!(text("outputs"), "status=success\nsummary=3 of 3 points\n");
}

#[test]
fn without_landlock_an_autograder_refuses_if_it_cannot_protect_its_files() {
    let refusals = [
        ("examples/nim", "could read and change the judge"),
        // Anyone may read this folder, and only root can change users at all.
        (
            "open",
            if rustix::process::geteuid().is_root() { "can still reach" } else { "only root" },
        ),
    ];
    let rubric = include_str!("../../../../../assignments/guess/assignment.toml");
    let open = folder(&[("assignment.toml", rubric)]);
    fs::set_permissions(open.path(), fs::Permissions::from_mode(0o755)).unwrap();
    for (assignment, reason) in refusals {
        let assignment = if assignment == "open" { open.path() } else { Path::new(assignment) };
        let mut command = viva();
        command.env("VIVA_PRETEND", "no-landlock").arg("unattended").arg(assignment);
        let ran = command.args(["examples/nim/reference", "--format", "json"]).assert();
        ran.code(2).stdout("").stderr(contains(reason));
    }
}

#[test]
fn packing_says_what_is_wrong_with_a_binary_and_leaves_out_an_unused_reference() {
    let rubric = RUBRIC.replace(r#"reference = "number""#, "number = 4");
    let work = folder(&[("double/assignment.toml", &*rubric), ("double/reference/a.py", RIGHT)]);
    let pack = |binary: &str| {
        let mut command = viva();
        command.current_dir(work.path()).args(["autograder", "classroom50", "./double"]);
        command.args(["--out", "packed.zip", "--binary", binary]).assert()
    };
    pack("double/assignment.toml").code(2).stderr(contains("not a program for x86-64 Linux"));
    pack("/usr/bin/env").success().stderr(contains("not static")).stderr(contains("a student can"));
    let zip = fs::read(work.path().join("packed.zip")).unwrap();
    let holds = |name: &str| zip.windows(name.len()).any(|bytes| bytes == name.as_bytes());
    assert!(holds("assignment/double/assignment.toml") && !holds("reference/a.py"));
}

#[test]
fn what_does_not_fit_in_classroom50_is_refused() {
    let mut noise = vec![0; 10_100_000];
    ChaCha8Rng::seed_from_u64(1).fill_bytes(&mut noise);
    let small = fs::read("/usr/bin/env").unwrap();
    let work = folder(&[
        ("large", [&small[..], &noise].concat()),
        ("almost", [&small[..], &noise[..9_500_000]].concat()),
        ("double/assignment.toml", RUBRIC.into()),
        ("double/reference/a.py", RIGHT.into()),
        ("double/picture.png", noise[..600_000].to_vec()),
    ]);
    for (binary, advice) in [("large", "with --binary"), ("almost", "remove large files")] {
        let mut command = viva();
        command.current_dir(work.path()).args(["autograder", "classroom50", "./double"]);
        let ran = command.args(["--out", "packed.zip", "--binary", binary]).assert();
        ran.code(2).stderr(contains("at most 10 MB")).stderr(contains(advice));
        assert!(!work.path().join("packed.zip").exists());
    }
}

#[test]
fn a_newer_node_is_installed_only_if_its_checksum_is_right() {
    let work = folder(&[
        ("node-v22.1.0-linux-x64/bin/node", "new"),
        ("prefix/.keep", ""),
        // This stands in for the download, and gives the file that the address ends with.
        ("tools/curl", "#!/bin/sh\ncat \"$SITE/${2##*/}\"\n"),
    ]);
    fs::set_permissions(work.path().join("tools/curl"), fs::Permissions::from_mode(0o755)).unwrap();
    let installs = |after_checksum: &str| {
        let script = format!(
            "tar czf $NODE.tar.gz $NODE && sha256sum $NODE.tar.gz >SHASUMS256.txt && \
             {after_checksum} && SITE=$PWD PATH=$PWD/tools:$PATH bash \"$0\" \"$PWD/prefix\""
        );
        let mut shell = Command::new("bash");
        shell
            .args(["-c", &script])
            .arg(checkout("harness/viva/src/cli/autograder/install_node.sh"));
        shell.env("NODE", "node-v22.1.0-linux-x64").current_dir(work.path());
        let succeeded = shell.output().unwrap().status.success();
        (succeeded, fs::read_to_string(work.path().join("prefix/bin/node")).ok())
    };
    assert_eq!(installs("tar czf $NODE.tar.gz $NODE tools"), (false, None));
    assert_eq!(installs("true"), (true, Some("new".to_owned())));
}
