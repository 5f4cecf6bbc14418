//! Generates the code that calls a C or C++ program's functions. It is appended to the student's
//! files, so that it sees their types and their static functions.

use std::collections::BTreeMap;

use anyhow::Result;
use viva_model::submission::paths;

use crate::build::job::BuildJob;
use crate::calls::signature::{Form, Function, Type, Variable, replace_words};

pub fn add(job: &mut BuildJob, functions: &[(usize, &Function)], is_cpp: bool) -> Result<()> {
    let mut additions: BTreeMap<usize, String> = BTreeMap::new();
    let (mut prototypes, mut cases) = (String::new(), String::new());
    for &(number, function) in functions {
        let body = Generator { function, is_cpp }.body();
        let addition = additions.entry(compiled_file(job, function.member)).or_default();
        *addition += &format!("void viva_call_{number}(void) {{\n{body}}}\n");
        prototypes += &format!("void viva_call_{number}(void);\n");
        cases += &format!("case {number}: viva_call_{number}(); break;\n");
    }
    let templates = if is_cpp { include_str!("calls.hpp") } else { "" };
    for (member, addition) in additions {
        let path = format!("src/{}", job.copy.members[member].copy_path);
        let header = include_str!("calls.h");
        job.copy.append(&path, &format!("\n\n#line 1 \"viva\"\n{header}{templates}{addition}"))?;
    }
    let path = format!("support/calls.{}", job.language.extensions[0]);
    let dispatch =
        format!("{prototypes}void viva_call(long which) {{ switch (which) {{\n{cases}}} }}\n");
    job.copy.write("support/calls.h", include_str!("calls.h"))?;
    job.copy.write(&path, [include_str!("calls.c"), &dispatch].concat())?;
    job.extra_sources.retain(|source| !source.contains(super::EMPTY_MAIN));
    job.extra_sources.push(job.copy.path(&path));
    // The student's code has already been held to the teacher's warning flags.
    job.options.extend(["-Dmain=viva_unused_main", "-w"].map(str::to_owned));
    Ok(())
}

/// The member itself, or the one that includes it.
fn compiled_file(job: &BuildJob, member: usize) -> usize {
    let members = &job.copy.members;
    if !members[member].is_imported {
        return member;
    }
    let name = paths::name(&members[member].copy_path);
    let includes = |imports: &[String]| imports.iter().any(|it| paths::name(it) == name);
    members
        .iter()
        .position(|it| !it.is_imported && includes(&it.parsed.summary.imports))
        .unwrap_or(0)
}

struct Generator<'a> {
    function: &'a Function,
    is_cpp: bool,
}

impl Generator<'_> {
    fn body(&self) -> String {
        let Function { parameters, callee, result, form, .. } = self.function;
        let (mut code, mut arguments, mut afterwards) = (String::new(), Vec::new(), String::new());
        for (position, parameter) in parameters.iter().enumerate() {
            let name = format!("viva_{position}");
            if parameter.kind.is_object() {
                let spelling = &parameter.spelling;
                code += &format!("void **{name} = viva_variable();\n");
                arguments.push(match parameter.indirections {
                    0 => format!("(*({spelling} *)*{name})"),
                    1 => format!("({spelling} *)*{name}"),
                    _ => format!("({spelling} **){name}"),
                });
            } else {
                code += &self.declaration(parameter, &name);
                afterwards.extend(parameter.can_change.then(|| self.put(parameter, &name)));
                arguments.push(name);
            }
        }
        let call = match form {
            Form::Method => format!("{}.{callee}({})", arguments[0], arguments[1..].join(", ")),
            Form::Initializer => format!(
                "{callee}({})",
                [vec!["viva_result".to_owned()], arguments].concat().join(", ")
            ),
            Form::Plain => format!("{callee}({})", arguments.join(", ")),
        };
        let flush = if self.is_cpp { "std::cout.flush(); " } else { "" };
        let (call, put) = self.call_and_result(&call);
        let end = if result.kind == Type::Void { "finished" } else { "returned" };
        let is_pointer =
            result.indirections > 0 && !result.kind.is_object() && call.contains("viva_result =");
        let hold = if is_pointer { "viva_hold(viva_result); " } else { "" };
        let rest = format!("{call}\n{hold}{flush}viva_report(\"{end}\");\n{put}{afterwards}");
        if result.kind.target().is_some_and(|item| *item != Type::Byte) {
            code += "long viva_length_at = viva_whole();\n";
        }
        match self.is_cpp {
            true => format!("{code}try {{\n{rest}}} catch (...) {{ viva::report_exception(); }}\n"),
            false => code + &rest,
        }
    }

    /// The statement that makes the call, and the code that reports its result.
    fn call_and_result(&self, call: &str) -> (String, String) {
        let result @ Variable { kind, spelling, indirections, .. } = &self.function.result;
        let unreadable = |what: &str| format!("viva_put_text('o', \"{what}\", -1);\n");
        let new =
            format!("{spelling} *viva_result = ({spelling} *)viva_array(1, sizeof({spelling}));");
        match kind {
            Type::Void => (format!("{call};"), String::new()),
            Type::Object(_) => {
                let (making, object) = match (self.function.form, indirections) {
                    (Form::Initializer, 1) => (format!("{new} {call};"), "viva_result"),
                    (Form::Initializer, 0) => (
                        format!("{spelling} &viva_result = *new {spelling}(); {call};"),
                        "&viva_result",
                    ),
                    (Form::Initializer, _) => (
                        format!("{spelling} *viva_new = 0, **viva_result = &viva_new; {call};"),
                        "viva_new",
                    ),
                    (_, 0) if self.is_cpp => (
                        format!("{spelling} *viva_result = new {spelling}({call});"),
                        "viva_result",
                    ),
                    (_, 0) => (format!("{new} *viva_result = {call};"), "viva_result"),
                    _ => (format!("const void *viva_result = {call};"), "viva_result"),
                };
                (format!("{making} viva_keep((void *){object});"), unreadable("object"))
            }
            Type::Unknown if !self.is_cpp => (format!("{call};"), unreadable("pointer")),
            Type::Pointer(item) if **item != Type::Byte => {
                let stars = "*".repeat(*indirections);
                let call = format!("{spelling} {stars}viva_result = ({spelling} {stars}){call};");
                if item.target().is_some_and(|it| *it != Type::Byte) {
                    return (call, unreadable("array of arrays"));
                }
                let (length, put) = (self.returned_length(), self.put(result, "viva_result"));
                (
                    call,
                    format!(
                        "{length}if (viva_result_count >= 0) {{ {put} }} else {}",
                        unreadable("array of unknown length")
                    ),
                )
            }
            _ if self.is_cpp => {
                (format!("auto viva_result = {call};"), "viva::put(viva_result);\n".to_owned())
            }
            _ => {
                let stars = "*".repeat(*indirections);
                (
                    format!("const {spelling} {stars}viva_result = {call};"),
                    self.put(result, "viva_result"),
                )
            }
        }
    }

    /// A returned array has the length that a parameter received, or that of the argument that it is.
    fn returned_length(&self) -> String {
        let mut code = "long viva_result_count = -1;\n".to_owned();
        let parameters = || self.function.parameters.iter().map(|it| it.kind.target()).enumerate();
        for (at, _) in parameters().filter(|(_, item)| item.is_some_and(|it| *it != Type::Byte)) {
            code += &format!(
                "if ((void *)viva_result == (void *)viva_{at}) viva_result_count = viva_{at}_count;\n"
            );
        }
        for (at, _) in parameters().filter(|(_, item)| matches!(item, Some(Type::Int { .. }))) {
            code += &format!("if (viva_length_at == {at}) viva_result_count = *viva_{at};\n");
        }
        code
    }

    /// Declares a variable and reads its value.
    fn declaration(
        &self,
        Variable { kind, spelling, row_length, .. }: &Variable,
        name: &str,
    ) -> String {
        let Some(item) = kind.target() else {
            return format!(
                "{spelling} {name}{}; {}",
                if self.is_cpp { "{}" } else { "" },
                self.get(kind, name)
            );
        };
        if *item == Type::Byte {
            return format!("char *{name} = viva_text();\n");
        }
        // The length of a row may be an earlier parameter.
        let position = |word: &str| self.function.parameters.iter().position(|it| it.name == word);
        let room = replace_words(row_length, |word| Some(format!("viva_{}", position(word)?)));
        let declarator = match (item.target(), room.as_str()) {
            (None, _) => format!("*{name}"),
            (Some(_), "") => format!("**{name}"),
            (Some(_), _) => format!("(*{name})[{room}]"),
        };
        let allocation = match item.target().is_none()
            && self.is_cpp
            && !matches!(item, Type::Int { .. } | Type::Float)
        {
            true => format!("new {spelling}[{name}_count + 1]()"),
            false => format!("(__typeof__({name}))viva_array({name}_count, sizeof *{name})"),
        };
        let row = format!("{name}[viva_i]");
        let get = match item.target() {
            None => self.get(item, &row),
            Some(Type::Byte) if room.is_empty() => format!("{row} = viva_text();"),
            Some(Type::Byte) => format!("viva_copy_text({row}, {room});"),
            Some(cell) => {
                let make_room = match room.as_str() {
                    "" => format!(
                        "{row} = ({spelling} *)viva_array({name}_width, sizeof({spelling}));"
                    ),
                    _ => format!("viva_check_row({name}_width, {room});"),
                };
                let cells = repeat(
                    "viva_j",
                    &format!("{name}_width"),
                    &self.get(cell, &format!("{row}[viva_j]")),
                );
                format!("{name}_width = viva_count(); {make_room} {cells}")
            }
        };
        let rows = repeat("viva_i", &format!("{name}_count"), &get);
        format!(
            "long {name}_count = viva_count(), {name}_width = 0;\n{spelling} {declarator} = {allocation};\n{rows}"
        )
    }

    fn get(&self, kind: &Type, place: &str) -> String {
        match kind {
            _ if self.is_cpp => format!("viva::get({place});\n"),
            Type::Float => format!("{place} = viva_real();\n"),
            Type::Byte => format!("{place} = viva_letter();\n"),
            _ => format!("{place} = viva_whole();\n"),
        }
    }

    fn put(&self, variable: &Variable, name: &str) -> String {
        let list = |counter: &str, count: String, item: String| {
            format!("viva_put_word(\"l\", {count}); {}", repeat(counter, &count, &item))
        };
        let row = format!("{name}[viva_i]");
        match variable.kind.target().filter(|item| **item != Type::Byte) {
            None => self.put_one(&variable.kind, name),
            Some(Type::Pointer(cell)) if **cell != Type::Byte => {
                let cells = list(
                    "viva_j",
                    format!("{name}_width"),
                    self.put_one(cell, &format!("{row}[viva_j]")),
                );
                list("viva_i", format!("{name}_count"), cells)
            }
            Some(item) => list("viva_i", format!("{name}_count"), self.put_one(item, &row)),
        }
    }

    fn put_one(&self, kind: &Type, place: &str) -> String {
        match kind {
            Type::Pointer(_) => format!("viva_put_text('s', {place}, -1);\n"),
            _ if self.is_cpp => format!("viva::put({place});\n"),
            Type::Bool => format!("viva_put_word({place} ? \"t\" : \"f\", -1);\n"),
            Type::Float => format!("viva_put_real({place}, sizeof {place} == 4);\n"),
            Type::Byte => format!("viva_put_text('s', &{place}, 1);\n"),
            Type::Int { is_signed: false, .. } => format!("viva_put_unsigned({place});\n"),
            _ => format!("viva_put_whole({place});\n"),
        }
    }
}

fn repeat(counter: &str, count: &str, body: &str) -> String {
    format!(
        "{{ long {counter}; for ({counter} = 0; {counter} < {count}; {counter}++) {{ {body} }} }}\n"
    )
}
