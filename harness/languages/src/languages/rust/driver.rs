//! Generates the code that calls a Rust program's functions. It is appended to the main file, so
//! that it sees the private ones.

use anyhow::Result;

use crate::Pattern;
use crate::build::job::BuildJob;
use crate::calls::signature::{Function, Type, Variable};

static MAIN: Pattern = Pattern::new(r"\bfn\s+main\s*\(");
/// Static variables that can change, or a lifetime, which does no harm here.
static STATIC: Pattern = Pattern::new(r"(?:^|[^'\w])static\s");

pub fn add(job: &mut BuildJob, functions: &[(usize, &Function)]) -> Result<()> {
    let path = format!("src/{}", job.copy.main().copy_path);
    let text = std::fs::read_to_string(job.copy.path(&path))?;
    let text = MAIN.regex().replace_all(&text, "fn viva_unused_main(");
    let has_statics = STATIC.regex().is_match(&job.code_without_comments());
    let arms: String =
        functions.iter().map(|(number, it)| format!("{number} => {{\n{}}}\n", body(it))).collect();
    let runtime = include_str!("runtime.rs");
    job.copy.write(
        &path,
        format!(
            "{text}
            mod viva_runtime {{ {runtime} }}
            mod viva_calls {{
                use super::*;
                use super::viva_runtime::{{Calls, Message, WithDebug, WithoutDebug}};
                use std::collections::{{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque}};
                pub fn call(viva_number: usize, viva: &mut Calls) -> std::option::Option<()> {{
                    match viva_number {{ {arms} _ => {{}} }}
                    std::option::Option::Some(())
                }}
            }}
            fn main() {{ viva_runtime::main(viva_calls::call, {has_statics}) }}"
        ),
    )?;
    // The student's code has already been held to its own lints, and to the teacher's.
    job.options.push("--cap-lints=allow".to_owned());
    Ok(())
}

fn body(Function { parameters, callee, result, .. }: &Function) -> String {
    let (mut code, mut arguments, mut afterwards) = (String::new(), Vec::new(), String::new());
    for (at, Variable { kind, spelling, indirections, can_change, .. }) in
        parameters.iter().enumerate()
    {
        let name = format!("viva_{at}");
        let borrow = if *can_change { "&mut " } else { &"&"[..*indirections] };
        arguments.push(format!("{borrow}{name}"));
        if kind.is_object() {
            code += &format!("let ({name}_number, mut {name}) = viva.take::<{spelling}>()?;\n");
            afterwards.extend(
                (*indirections > 0).then(|| format!("viva.put_back({name}_number, {name});\n")),
            );
        } else {
            code += &format!("let mut {name}: {spelling} = viva.get();\n");
            afterwards.extend(can_change.then(|| format!("viva.put(&{name});\n")));
        }
    }
    let mut report = match &result.kind {
        Type::Void => "viva.finished()",
        Type::Object(_) if result.indirections == 0 => "viva.keep(viva_value)",
        kind if kind.is_data() => "viva.returned(&viva_value)",
        _ => "viva.unreadable()",
    }
    .to_owned();
    if result.spelling == "Result" {
        let failed = "viva.failed((&Message(&viva_error)).message())";
        report = format!(
            "match viva_value {{ Ok(viva_value) => {report}, Err(viva_error) => {failed} }}"
        );
    }
    // Moving the references into the closure lets the result borrow from the arguments.
    let (tuple, names) = (
        arguments.iter().map(|it| format!("{it},")),
        (0..arguments.len()).map(|at| format!("viva_passed.{at}")),
    );
    let (tuple, names): (String, Vec<_>) = (tuple.collect(), names.collect());
    format!(
        "{code}let viva_passed = ({tuple});
        if let Some(viva_value) = viva.guard(move || {{ let viva_passed = viva_passed; {callee}({}) }}) {{ {report}; }}
        {afterwards}",
        names.join(", ")
    )
}
