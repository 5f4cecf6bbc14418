//! Prepares `viva_versions.py`, the host for edited versions of a Python program.

use anyhow::Result;
use viva_model::submission::paths;

use crate::build::copy::SourceCopy;
use crate::build::job::BuildJob;
use crate::hosts::{Purpose, VersionsBuild};

/// The standard modules with which one run cannot affect the next, or for which the host undoes it.
const HARMLESS_MODULES: &str = "__future__ abc array bisect calendar cmath collections copy \
    dataclasses datetime decimal enum fractions functools heapq itertools json math numbers operator \
    os platform pprint queue random re statistics string sys textwrap time typing unicodedata";
/// Names with which a program could get around the host's streams or its count of steps.
const UNSUPPORTED_NAMES: &str = "open fdopen fileno popen fork _exit chdir environ settrace \
    __import__ __builtins__ __stdin__ __stdout__";

const SCRIPTS: [(&str, &str); 3] = [
    ("viva_versions.py", include_str!("viva_versions.py")),
    ("viva_run.py", include_str!("viva_run.py")),
    ("viva_code.py", include_str!("viva_code.py")),
];

pub fn build(job: &mut BuildJob, purpose: Purpose) -> Result<Option<VersionsBuild>> {
    if purpose == Purpose::Processes || !can_be_hosted(&job.copy) {
        return Ok(None);
    }
    for (name, text) in SCRIPTS {
        job.copy.write(&format!("support/{name}"), text)?;
    }
    super::start_with_driver(job, SCRIPTS[0].0)?;
    job.env.push(("VIVA_PURPOSE".to_owned(), format!("{purpose:?}")));
    VersionsBuild::for_scripts(job)
}

fn can_be_hosted(copy: &SourceCopy) -> bool {
    let is_own = |module: &str| {
        let mut paths = copy.members.iter().map(|member| &member.copy_path);
        paths.any(|path| path.split('/').any(|part| paths::stem(part) == module))
    };
    let is_harmless = |import: &String| {
        let module = import.split('/').next().unwrap_or_default();
        module == "."
            || is_own(module) != HARMLESS_MODULES.split_whitespace().any(|it| it == module)
    };
    copy.imports().all(is_harmless)
        && !UNSUPPORTED_NAMES.split_whitespace().any(|name| copy.mentions(name))
}
