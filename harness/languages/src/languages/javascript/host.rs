//! Prepares `versions.cjs`, the host for edited versions of a JavaScript program, and adds the
//! counting of steps to each version's text.

use anyhow::Result;
use viva_model::call::plain_name;

use crate::Source;
use crate::build::group::Member;
use crate::build::job::BuildJob;
use crate::edits::{Change, Patch};
use crate::hosts::{Purpose, VersionsBuild};
use crate::syntax::{descendants, parse};

/// Names with which a program could get around the host's streams, or needs a real terminal.
const UNSUPPORTED_NAMES: &str = "import isTTY setRawMode emitKeypressEvents cursorTo moveCursor \
    clearLine columns uncaughtException unhandledRejection beforeExit";
const LOOPS: [&str; 4] = ["for_statement", "for_in_statement", "while_statement", "do_statement"];

const SCRIPTS: [(&str, &str); 3] = [
    ("versions.cjs", include_str!("versions.cjs")),
    ("run.cjs", include_str!("run.cjs")),
    ("modules.cjs", include_str!("modules.cjs")),
];

pub fn build(job: &mut BuildJob, purpose: Purpose) -> Result<Option<VersionsBuild>> {
    if purpose == Purpose::Processes
        || job.copy.members.iter().any(|member| super::is_es_module(&member.parsed))
        || UNSUPPORTED_NAMES.split_whitespace().any(|name| job.copy.has_word(name))
    {
        return Ok(None);
    }
    for (name, text) in SCRIPTS {
        job.copy.write(&format!("support/{name}"), text)?;
    }
    let wanted: Vec<_> = job.settings.functions.iter().map(|name| plain_name(name)).collect();
    super::calls::start_with_driver(job, SCRIPTS[0].0)?;
    if purpose == Purpose::Calls {
        super::calls::open_files(job)?;
    }
    let prepare = move |member: &Member, text: String| {
        let mut source = Source { text, ..member.parsed.source.clone() };
        if purpose == Purpose::Calls {
            source.text = super::calls::opened(&source, &wanted, !member.is_imported);
        }
        counting_steps(&source)
    };
    let build = VersionsBuild::for_scripts(job)?;
    Ok(build.map(|build| VersionsBuild { prepare_text: Some(Box::new(prepare)), ..build }))
}

/// Makes each round of a loop and each call of a function a step. Every line keeps its number.
fn counting_steps(source: &Source) -> String {
    let Some(tree) = parse(source) else { return source.text.clone() };
    let mut changes = Vec::new();
    let mut insert = |at: usize, text| changes.push(Change::new(at..at, text));
    for node in descendants(tree.root_node()) {
        let kind = node.kind();
        let is_function = kind.contains("function") || kind == "method_definition";
        let body = (is_function || LOOPS.contains(&kind)).then(|| node.child_by_field_name("body"));
        match body.flatten() {
            Some(body) if body.kind() == "statement_block" => {
                insert(body.start_byte() + 1, "vivaStep();");
            }
            Some(body) if !is_function => {
                insert(body.start_byte(), "{vivaStep();");
                insert(body.end_byte(), "}");
            }
            _ => {}
        }
    }
    changes.sort_by_key(|change| change.bytes.start);
    Patch { file: 0, changes }.apply(&source.text)
}
