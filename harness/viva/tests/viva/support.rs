//! What the tests share.

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

/// The environment in which viva does not search for repairs. That keeps the tests quick.
pub const NO_SEARCH: [(&str, &str); 1] = [("VIVA_NO_REPAIR", "1")];

/// A path within the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// `viva`, run at the root of the checkout, with [`NO_SEARCH`].
pub fn viva() -> Command {
    let mut command = searching_viva();
    command.envs(NO_SEARCH);
    command
}

/// Like [`viva`], but it searches for repairs, as it does for users.
pub fn searching_viva() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_viva"));
    command.current_dir(checkout("")).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// The result of `viva check`.
pub fn check(assignment: &str, submission: impl AsRef<Path>) -> Value {
    let mut command = viva();
    command.args(["check", assignment, "--format", "json"]);
    let output = command.arg(submission.as_ref()).output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("no result: {}", String::from_utf8_lossy(&output.stderr)))
}

/// One check of a result.
pub fn verdict<'a>(result: &'a Value, id: &str) -> &'a Value {
    let mut checks = result["checks"].as_array().unwrap().iter();
    checks.find(|check| check["id"] == id).unwrap_or_else(|| panic!("no check {id} in {result:#}"))
}

/// A new folder with these files in it.
pub fn folder<T: AsRef<[u8]>>(files: &[(&str, T)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    folder
}

/// Whether a tool such as `javac` is installed. A test that needs a missing one says so and
/// returns, except in CI, where nothing may be left out.
pub fn installed(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    if !found {
        assert!(std::env::var_os("CI").is_none(), "{tool} is not installed");
        // Written past the test harness, which hides what a passing test prints.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let line = format!("left out: {test}, because {tool} is not installed\n");
        std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    }
    found
}
