//! Reads a program's `go.mod`. Go's own tools never see it, so it cannot make them download anything.

use viva_model::submission::paths;

use crate::Pattern;
use crate::build::job::BuildJob;

/// The text of the nearest `go.mod` above the student's first file. It is empty if there is none.
pub struct Manifest(String);

impl Manifest {
    pub fn of(job: &BuildJob) -> Manifest {
        let first = job.candidate.sources.first().map_or("", |it| &it.path);
        let file = paths::ancestors(first).find_map(|folder| {
            job.submission.files.iter().find(|it| paths::within(folder, &it.path) == Some("go.mod"))
        });
        Manifest(file.map(|it| it.text()).unwrap_or_default())
    }

    /// The version of Go that it names, such as `[1, 22]`.
    pub fn version(&self) -> Option<[u32; 2]> {
        static VERSION: Pattern = Pattern::new(r"(?m)^\s*go\s+1\.(\d+)");
        Some([1, VERSION.regex().captures(&self.0)?[1].parse().ok()?])
    }

    /// Whether the package is in a required module that no folder replaces.
    pub fn downloads(&self, import: &str) -> bool {
        static REQUIRED: Pattern = Pattern::new(r"(\S+)[ \t]+v\d");
        let is_replaced = |it: &str| self.0.lines().any(|l| l.contains(it) && l.contains("=> ."));
        REQUIRED.regex().captures_iter(&self.0).any(|found| {
            let module = &found[1];
            (import == module || paths::within(module, import).is_some()) && !is_replaced(module)
        })
    }
}
