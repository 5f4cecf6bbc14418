//! Says where edited copies can stand in a Java program.
//!
//! Java's rules on the flow of control look at all the copies together. So that one copy cannot
//! make the others illegal, every local variable gets an initial value, and every method that must
//! return something throws an error at its end.

use tree_sitter::Node;

use crate::combined::table::{Addition, Choice, Constant, Role, SiteTable, Wrapper};
use crate::combined::table::{has_word_before, is_field, is_literal};
use crate::{Pattern, Source, syntax};

const STEP: &str = "{ viva.Run.step(); ";
const LOOPS: [&str; 4] =
    ["while_statement", "do_statement", "for_statement", "enhanced_for_statement"];
const PRIMITIVE_TYPES: [&str; 3] = ["integral_type", "floating_point_type", "boolean_type"];

pub static TABLE: SiteTable = SiteTable {
    blocks: &["block", "constructor_body"],
    blocks_have_values: false,
    statement_lists: &["switch_block_statement_group"],
    role,
    constant,
    addition,
    prologue: "",
    version: "viva.Run.version",
    statements: Choice::IF,
    values: Choice::CONDITIONAL_OPERATOR,
    start_function: ["", ""],
    max_bytes: 150_000,
    unknown_name: Pattern::new(""),
    related_line: Pattern::new(""),
    too_large: Pattern::new("error: code too large"),
};

fn role(node: Node, parent: Node, source: &Source) -> Role {
    let is_in = |field| is_field(node, parent, field);
    let is_list =
        TABLE.blocks.contains(&parent.kind()) || TABLE.statement_lists.contains(&parent.kind());
    // A pattern declares a variable that the code after it can use.
    let declares = || {
        let mut all = syntax::descendants(node);
        all.any(|it| it.kind() == "instanceof_expression" && it.named_child_count() > 2)
    };
    match (node.kind(), parent.kind()) {
        (kind, _) if kind.ends_with("_declaration") => Role::Declaration,
        // A label must stay on its loop, and the expression after an arrow may be a value.
        (_, "labeled_statement") | ("expression_statement", "switch_rule") => Role::Other,
        (kind, _) if kind.ends_with("_statement") => Role::Statement,
        ("switch_expression" | "block" | ";", _) if is_list => Role::Statement,
        ("block" | ";", "if_statement") => Role::Statement,
        ("block" | ";", kind) if LOOPS.contains(&kind) && is_in("body") => Role::Statement,
        (_, "variable_declarator") if is_in("value") => {
            initial_value(node, parent, source).map_or(Role::Other, Role::Value)
        }
        (_, kind)
            if (kind == "if_statement" || LOOPS.contains(&kind))
                && is_in("condition")
                && !declares() =>
        {
            Role::Value(Wrapper::new("!!(", ")"))
        }
        ("update_expression" | "assignment_expression", "for_statement") => {
            Role::Effect(Wrapper::new("viva.Run.ignore(", ")"))
        }
        _ => Role::Other,
    }
}

fn initial_value(value: Node, variable: Node, source: &Source) -> Option<Wrapper> {
    let declaration = variable.parent()?;
    let kind = declaration.child_by_field_name("type")?;
    let name = syntax::text(kind, source);
    if name == "var" || is_constant(declaration, value, source) {
        return None;
    }
    let brackets =
        variable.child_by_field_name("dimensions").map_or("", |it| syntax::text(it, source));
    Some(match value.kind() {
        "array_initializer" => Wrapper::new(format!("new {name}{brackets} "), ""),
        // The array checks each copy as the variable would. `?:` alone would mix their types.
        _ if PRIMITIVE_TYPES.contains(&kind.kind()) && brackets.is_empty() => {
            Wrapper::new(format!("(new {name}[] {{"), "})[0]")
        }
        _ => Wrapper::default(),
    })
}

fn is_constant(declaration: Node, value: Node, source: &Source) -> bool {
    let is_final = declaration.kind() == "constant_declaration"
        || has_word_before(declaration, value, source, &["final"]);
    is_final && is_literal(value)
}

fn constant<'a>(node: Node<'a>, source: &Source) -> Option<Constant<'a>> {
    let variable = Some(node).filter(|node| node.kind() == "variable_declarator")?;
    let (name, value) =
        (variable.child_by_field_name("name")?, variable.child_by_field_name("value")?);
    let declaration = variable.parent().filter(|it| it.kind() != "local_variable_declaration")?;
    let kind = syntax::text(declaration.child_by_field_name("type")?, source);
    let wrapper = Wrapper::new(format!("(({kind}) ("), "))");
    is_constant(declaration, value, source).then_some(Constant { name, value, wrapper })
}

fn addition(node: Node, source: &Source) -> Option<Addition> {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        kind if LOOPS.contains(&kind) => Some(Addition::around(field("body")?, STEP, "}")),
        "method_declaration" => {
            let end = if field("type")?.kind() == "void_type" {
                "}"
            } else {
                " throw new java.lang.Error(); }"
            };
            Some(Addition::around(field("body")?, format!("{STEP}if (true) "), end))
        }
        "variable_declarator" if field("value").is_none() => first_value(node, source),
        "method_invocation" => {
            let (owner, name) =
                (syntax::text(field("object")?, source), syntax::text(field("name")?, source));
            let mut arguments = syntax::descendants(field("arguments")?).skip(1);
            let argument = arguments.find(|it| it.is_named() && !it.is_extra())?;
            match (syntax::last_name(owner), name) {
                ("System", "exit") => Some(Addition::around(argument, "viva.Run.exit(", ")")),
                (class, "sleep") if class == "Thread" || owner.contains("TimeUnit.") => {
                    Some(Addition::around(argument, "0 * (", ")"))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// A variable that is final, or that a lambda or an inner class may use, can be set only once.
fn first_value(variable: Node, source: &Source) -> Option<Addition> {
    let declaration = variable.parent().filter(|it| it.kind() == "local_variable_declaration")?;
    let name = syntax::text(variable.child_by_field_name("name")?, source);
    let captures = |node: Node| {
        matches!(node.kind(), "lambda_expression" | "class_body")
            && syntax::words(syntax::text(node, source)).any(|word| word == name)
    };
    if has_word_before(declaration, variable, source, &["final"])
        || syntax::descendants(declaration.parent()?).any(captures)
    {
        return None;
    }
    let value = match declaration.child_by_field_name("type")?.kind() {
        _ if variable.child_by_field_name("dimensions").is_some() => " = null",
        "boolean_type" => " = false",
        kind if PRIMITIVE_TYPES.contains(&kind) => " = 0",
        _ => " = null",
    };
    Some(Addition::around(variable, "", value))
}

#[test]
fn each_change_gets_the_smallest_site_that_keeps_its_meaning() {
    let program = "class A { static final int MAX = 9; static int low = 1; int f(Object o) { \
        var n = 2; outer: for (int i = 0; i < MAX; i++) { if (o instanceof B b && n > 3) continue outer; } \
        switch (n) { case MAX: n++; break; } return n; } }";
    let examples = [
        ["low = 1", "low = 0", "1"],
        ["i++", "i--", "i++"],
        ["9", "10", "i < MAX | switch (n) ..."],
        ["n > 3", "n > 4", "if (o instanceof ..."],
        ["int i", "long i", "outer: for ..."],
        ["n = 2", "n = 2.0", "var n = 2; outer..."],
        [" break;", "", "break;"],
        ["int f", "long f", "no site"],
    ];
    crate::combined::testing::assert_sites(&TABLE, "java", program, &examples);
}
