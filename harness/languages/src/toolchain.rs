//! Finds compilers and interpreters: the real program behind a shim, its version and its folders.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fmt, fs};

use serde::Deserialize;

use super::{Language, Pattern, TABLE};

/// How to find one compiler or interpreter.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tool {
    /// Names to look for on the `PATH`, the usual one first.
    commands: Vec<String>,
    /// The Debian package that holds it.
    pub package: String,
    /// Whether viva can grade every language without it.
    optional: bool,
    /// Arguments that make a shim say where the real program is.
    locate: Vec<String>,
    /// Reads that answer: the program's `path`, or its `home`, and further folders that it reads.
    located: Pattern,
    /// Ask even a program that is no shim, as a Python in a virtual environment must be asked.
    always_locate: bool,
    /// Where other versions lie, off the `PATH`. One part of each may end in `*`.
    others: Vec<String>,
    /// Arguments that print the version, if not `--version`.
    version: Vec<String>,
    /// Files in its home that may be links to a folder of settings elsewhere.
    settings: Vec<String>,
    #[serde(skip)]
    usual: OnceLock<Option<Toolchain>>,
    #[serde(skip)]
    newest: OnceLock<Option<Toolchain>>,
}

/// A tool as it is installed here.
#[derive(Debug)]
pub struct Toolchain {
    /// The real program: no shim, proxy or alternative.
    pub path: PathBuf,
    /// The folders that it must be able to read.
    pub readable: Vec<PathBuf>,
    version_arguments: Vec<String>,
    version: OnceLock<Vec<u32>>,
}

/// The error for a compiler that is not installed. Find it with `anyhow::Error::downcast_ref`.
#[derive(Clone, Debug, PartialEq)]
pub struct MissingTool {
    pub tool: String,
    pub package: String,
}

impl fmt::Display for MissingTool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let MissingTool { tool, package } = self;
        write!(f, "`{tool}` is not installed. Install it (on Debian or Ubuntu: ")?;
        write!(f, "`sudo apt install {package}`) and run viva again.")
    }
}

impl std::error::Error for MissingTool {}

/// One line of the list of toolchains.
pub struct Listing {
    /// The language that it serves, or the tool's own name.
    pub name: &'static str,
    pub optional: bool,
    pub found: Result<&'static Toolchain, MissingTool>,
}

/// Every tool that viva can use, installed or not: those of the languages first.
pub fn list() -> Vec<Listing> {
    let needed = Language::all().iter().map(|language| (&language.name, language.tool()));
    let spare = TABLE.tool.iter().filter(|(_, tool)| tool.optional);
    needed
        .chain(spare)
        .map(|(name, tool)| Listing { name, optional: tool.optional, found: tool.find() })
        .collect()
}

/// Changes when the tool of a language is moved or updated. Empty if there is none.
pub fn stamp(language: &str) -> String {
    let toolchain = Language::named(language).and_then(|language| language.tool().find().ok());
    let about = toolchain.and_then(|it| Some((&it.path, it.path.metadata().ok()?)));
    about.map_or(String::new(), |(path, it)| {
        format!("{} {} {}", path.display(), it.size(), it.mtime())
    })
}

impl Tool {
    /// Panics unless `languages.toml` has it.
    pub fn named(key: &str) -> &'static Tool {
        &TABLE.tool[key]
    }

    /// The one on the `PATH`, or else the newest elsewhere. It is looked for once.
    pub fn find(&self) -> Result<&Toolchain, MissingTool> {
        let usual = self.usual.get_or_init(|| {
            self.commands.iter().flat_map(|name| on_path(name)).find_map(|path| self.resolve(&path))
        });
        let elsewhere = || self.newest().filter(|_| self.optional);
        usual.as_ref().or_else(elsewhere).ok_or_else(|| MissingTool {
            tool: self.commands[0].clone(),
            package: self.package.clone(),
        })
    }

    /// The newest of the versions that lie off the `PATH`.
    pub fn newest(&self) -> Option<&Toolchain> {
        let newest = self.newest.get_or_init(|| {
            let paths = self.others.iter().flat_map(|pattern| matching(pattern));
            // The number in the path spares starting each of them.
            let numbered = |path: &PathBuf| numbers(&path.to_string_lossy().replace("-1.", "-"));
            self.resolve(&paths.filter(|path| is_binary(path)).max_by_key(numbered)?)
        });
        newest.as_ref()
    }

    fn resolve(&self, found: &Path) -> Option<Toolchain> {
        let mut path = found.canonicalize().ok()?;
        let mut readable = Vec::new();
        let is_proxy = ["rustup", "mise", "volta-shim", "snap"].iter().any(|it| path.ends_with(it));
        if self.locate.is_empty() {
            // A compiler cache would want a home to write in.
            if path.ends_with("ccache") {
                return None;
            }
        } else if self.always_locate || is_proxy || !is_binary(&path) {
            let answer = ask(found, &self.locate)?;
            let said = self.located.regex().captures(&answer)?;
            readable.extend(
                ["home", "base"].iter().filter_map(|it| Some(said.name(it)?.as_str().into())),
            );
            path = match said.name("path") {
                Some(path) => path.as_str().into(),
                None => Path::new(&said["home"]).join("bin").join(&self.commands[0]),
            };
        }
        let home = home_of(&path.canonicalize().ok()?)?;
        let settings = self.settings.iter().filter_map(|file| home.join(file).canonicalize().ok());
        readable.extend(settings.filter_map(|file| Some(file.parent()?.to_owned())));
        readable.push(home);
        readable.sort();
        readable.dedup();
        let version_arguments =
            if self.version.is_empty() { vec!["--version".into()] } else { self.version.clone() };
        Some(Toolchain { path, readable, version_arguments, version: OnceLock::new() })
    }
}

impl Toolchain {
    /// Such as `[3, 11, 7]`. Empty if the tool does not say.
    pub fn version(&self) -> &[u32] {
        self.version.get_or_init(|| {
            let answer = ask(&self.path, &self.version_arguments).unwrap_or_default();
            let words = answer.split_whitespace().map(|word| word.trim_start_matches('v'));
            let mut versions = words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
            let mut version = numbers(versions.next().unwrap_or_default());
            version.truncate(3);
            version
        })
    }

    /// Such as `3.11.7`.
    pub fn version_text(&self) -> String {
        self.version().iter().map(u32::to_string).collect::<Vec<_>>().join(".")
    }
}

/// The folder above `bin`, unless that would open up the user's own files.
fn home_of(program: &Path) -> Option<PathBuf> {
    let above = program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let user = env::home_dir().unwrap_or_default();
    let private = |folder: &Path| user.starts_with(folder) || folder == user.join(".local");
    Some(above.filter(|folder| !private(folder)).unwrap_or(program).to_owned())
}

fn on_path(name: &str) -> Vec<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let runs = |about: fs::Metadata| about.is_file() && about.permissions().mode() & 0o111 != 0;
    env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .filter(|path| path.metadata().is_ok_and(runs))
        .collect()
}

fn is_binary(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = fs::File::open(path).and_then(|mut file| std::io::Read::read(&mut file, &mut start));
    read.is_ok() && start != *b"#!"
}

fn matching(pattern: &str) -> Vec<PathBuf> {
    let pattern = pattern.replace('~', &env::home_dir().unwrap_or_default().to_string_lossy());
    let (before, rest) = pattern.split_once('*').unwrap_or((&pattern, ""));
    let (folder, _) = before.rsplit_once('/').unwrap_or_default();
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path().to_string_lossy().into_owned());
    paths.filter(|path| path.starts_with(before)).map(|path| PathBuf::from(path + rest)).collect()
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
}

/// Runs at the root, where no file of a student's can tell a shim which program to start.
fn ask(program: &Path, arguments: &[String]) -> Option<String> {
    let mut command = Command::new(program);
    let ran = command.args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    ran.status.success().then(|| String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into())
}
