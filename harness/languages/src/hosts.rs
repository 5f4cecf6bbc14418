//! Builds many edited versions of a program at once, so that trying one of them costs little.
//!
//! Version 0 is the program itself, and [`VersionsBuild::numbers`] numbers the others. The file
//! `host/frame.rs` in the sandbox describes what a host must do.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use viva_model::submission::Submission;
use viva_sandbox::Launcher;

use crate::Language;
use crate::build::group::Member;
use crate::build::job::{BuildJob, CompileResult};
use crate::build::{BuildSettings, Built, Candidate};
use crate::calls::HostedFunctions;
use crate::edits::Patch;

/// The environment variable that gives a build for [`Purpose::Processes`] its version's number.
pub const VERSION_VARIABLE: &str = "VIVA_VERSION";

/// The status with which such a build exits if a run takes too many steps.
pub const OUT_OF_STEPS: i32 = 117;

/// How the versions will be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// In a host, with the frame `R`.
    Dialogues,
    /// In a host, with the frame `C`.
    Calls,
    /// Like any program, with [`VERSION_VARIABLE`] set. This serves every setup.
    Processes,
}

/// Whether a build has a certain version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inclusion {
    Included,
    /// The patched program does not compile.
    Invalid,
    /// It needs a build of its own.
    LeftOut,
}

/// What a host is sent in the frame `S`.
#[derive(Debug, Default)]
pub enum Selection {
    /// Nothing: the number of a version is enough.
    #[default]
    Number,
    /// These bytes, once for the build. They may name a folder of compiled code, for example. A host
    /// keeps running for as long as later builds give the same command.
    Build(Vec<u8>),
    /// The full path and the text of each of the student's files, each followed by a zero byte. Such
    /// a host includes every version, and is built only once.
    Text,
}

type PrepareText = Box<dyn Fn(&Member, String) -> String + Send + Sync>;

#[derive(Default)]
pub struct VersionsBuild {
    /// Its command starts the host or the program.
    pub built: Built,
    /// One for each patch, or none if all are included.
    pub patches: Vec<Inclusion>,
    /// The number of each patch's version. If there are none, they are counted from 1.
    pub numbers: Vec<usize>,
    pub selection: Selection,
    /// For [`Selection::Text`], if the host needs a changed text.
    pub(crate) prepare_text: Option<PrepareText>,
    /// For [`Purpose::Calls`].
    pub functions: HostedFunctions,
    /// For [`Purpose::Processes`]: new texts for sources, by their indexes, that contain all the
    /// versions and compile like any submission. Drivers of calls are built from them.
    pub texts: Option<Vec<(usize, String)>>,
    /// What building it costs on a typical machine, worked out from counts and never measured.
    pub microseconds: u64,
}

/// The table `[effort]` of a `language.toml`: what each piece of work costs on a typical machine,
/// in microseconds.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Costs {
    /// Building one version like a submission, up to its first run.
    pub build: u64,
    /// Compiling many versions at once, and what each 1,000 bytes of their source add.
    pub compile: u64,
    pub compile_kilobyte: u64,
    /// One dialogue in a real terminal.
    pub dialogue: u64,
    /// Starting a driver of calls.
    pub driver: u64,
    pub host_start: u64,
    /// The frame `S`.
    pub host_selection: u64,
    pub host_run: u64,
    pub host_turn: u64,
    pub thousand_steps: u64,
}

impl Default for Costs {
    fn default() -> Costs {
        Costs {
            build: 80_000,
            compile: 0,
            compile_kilobyte: 0,
            dialogue: 3_000,
            driver: 3_000,
            host_start: 3_000,
            host_selection: 300,
            host_run: 50,
            host_turn: 25,
            thousand_steps: 5,
        }
    }
}

/// A program that builds, and the patches that make its other versions.
#[derive(Clone, Copy)]
pub struct VersionsRequest<'a> {
    pub candidate: &'a Candidate,
    pub submission: &'a Submission,
    pub settings: &'a BuildSettings,
    pub patches: &'a [Patch],
    pub purpose: Purpose,
}

/// Builds the versions in `folder`, which is within [`Launcher::folder`]. `None` if the language
/// has no such build for this program.
pub fn build(
    request: VersionsRequest,
    launcher: &Launcher,
    folder: &Path,
) -> Result<Option<VersionsBuild>> {
    let VersionsRequest { candidate, submission, settings, patches, purpose } = request;
    let Some(language) = Language::named(&candidate.language) else { return Ok(None) };
    std::fs::create_dir_all(folder)?;
    let mut job = BuildJob::new(language, candidate, submission, settings, launcher, folder)?;
    language.module().build_versions(&mut job, patches, purpose)
}

impl VersionsBuild {
    /// For a job whose command starts a host that is sent the text of each version.
    pub(crate) fn for_scripts(job: &BuildJob) -> Result<Option<VersionsBuild>> {
        let (_, built) = job.finish(job.tool().find()?, CompileResult::Compiled);
        let selection = Selection::Text;
        Ok(built.map(|built| VersionsBuild { built, selection, ..VersionsBuild::default() }))
    }

    /// The bytes of the frame `S` for a version of `program`.
    pub fn selection_for(&self, program: &Candidate, patch: Option<&Patch>) -> Vec<u8> {
        let language = match (&self.selection, self.built.language) {
            (Selection::Text, Some(language)) => language,
            (Selection::Build(bytes), _) => return bytes.clone(),
            _ => return Vec::new(),
        };
        let (copy, mut selection) = (&self.built.copy, String::new());
        for (index, source) in program.sources.iter().enumerate() {
            let text = match patch.filter(|patch| patch.file == index) {
                Some(patch) => patch.apply(&source.text),
                None => source.text.clone(),
            };
            for member in copy.members.iter().filter(|it| it.parsed.source.path == source.path) {
                let path = copy.path(&format!("src/{}", member.copy_path));
                let mut text = copy.adapted(language, member, text.clone());
                if let Some(prepare) = &self.prepare_text {
                    text = prepare(member, text);
                }
                selection += &format!("{path}\0{text}\0");
            }
        }
        selection.into_bytes()
    }
}
