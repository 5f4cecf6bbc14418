//! Says where edited copies can stand in a Rust program.

use tree_sitter::Node;

use crate::combined::table::{Addition, Choice, Constant, Role, SiteTable, Wrapper};
use crate::combined::table::{has_word_before, is_field, is_literal};
use crate::{Pattern, Source, syntax};

const STEP: &str = "{ crate::viva_versions::step(); ";

/// The first arm decides the type, so a copy of another type gets the error.
const MATCH: Choice = Choice {
    original: ["(match () { _ if {test} => {", "}"],
    copy: ["_ if {test} => {", "}"],
    last_copy: ["_ => {", "}"],
    end: "})",
};

pub static TABLE: SiteTable = SiteTable {
    blocks: &["block"],
    blocks_have_values: true,
    statement_lists: &[],
    role,
    constant,
    addition,
    prologue: "",
    version: "crate::viva_versions::running()",
    statements: Choice { original: ["{ match () { _ if {test} => {", "}"], end: "}}", ..MATCH },
    values: MATCH,
    start_function: ["", ""],
    max_bytes: 60_000,
    unknown_name: Pattern::new(""),
    related_line: Pattern::new(r"(?m)^ *(?<line>\d+) \|"),
    too_large: Pattern::new(""),
};

/// The last lines of the main file. Its status is `hosts::OUT_OF_STEPS`.
pub const EPILOGUE: &str = r#"
mod viva_versions {
    static mut VERSION: i64 = -1;
    static mut STEPS_LEFT: i64 = 3_000_000;

    #[inline(always)]
    pub fn running() -> i64 {
        unsafe { if VERSION < 0 { choose() } VERSION }
    }

    fn choose() {
        unsafe { VERSION = ::std::env::var("VIVA_VERSION").unwrap().parse().unwrap() }
    }

    pub fn step() {
        unsafe { STEPS_LEFT -= 1; if STEPS_LEFT < 0 { ::std::process::exit(117) } }
    }
}
"#;

fn role(node: Node, parent: Node, _: &Source) -> Role {
    let is_in = |field| is_field(node, parent, field);
    match (node.kind(), parent.kind()) {
        ("let_condition" | "let_chain" | "attribute_item" | "label", _) => Role::Other,
        (kind, "block") if kind.ends_with("_declaration") || kind.ends_with("_item") => {
            Role::Declaration
        }
        ("macro_definition", _) => Role::Declaration,
        (_, "block") if node.is_named() => Role::Statement,
        (_, "if_expression" | "while_expression") if is_in("condition") => {
            Role::Value(Wrapper::default())
        }
        // Only in a `let` itself does a temporary value live as long as a reference to it.
        ("reference_expression", _) => Role::Other,
        // `a..b` and `a..=b` have different types.
        ("range_expression", _) => Role::Other,
        (_, "let_declaration" | "for_expression") if is_in("value") => {
            Role::Value(Wrapper::default())
        }
        _ => Role::Other,
    }
}

fn constant<'a>(node: Node<'a>, source: &Source) -> Option<Constant<'a>> {
    let field = |name| node.child_by_field_name(name);
    if !matches!(node.kind(), "const_item" | "static_item") {
        return None;
    }
    let (name, value, kind) = (field("name")?, field("value")?, field("type")?);
    let wrapper = Wrapper::new("((", format!(") as {})", syntax::text(kind, source)));
    let is_constant = is_literal(value) && !has_word_before(node, name, source, &["mut"]);
    is_constant.then_some(Constant { name, value, wrapper })
}

fn addition(node: Node, source: &Source) -> Option<Addition> {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "function_item" if has_word_before(node, field("name")?, source, &["const"]) => None,
        "function_item" | "for_expression" | "while_expression" | "loop_expression" => {
            Some(Addition::around(field("body")?, STEP, "}"))
        }
        "call_expression"
            if syntax::text(field("function")?, source).ends_with("thread::sleep") =>
        {
            Some(Addition::around(node, "if false { ", " }"))
        }
        _ => None,
    }
}

#[test]
fn each_change_gets_the_smallest_site_that_keeps_its_meaning() {
    let program = "const MAX: i32 = 9; fn f(a: Option<i32>) -> i32 { let mut n = 1; \
        for i in 0..MAX { n += i; } if let Some(3) = a { n = 0; } n * 2 }";
    let examples = [
        ["= 1", "= 0", "1"],
        ["9", "10", "for i in ..."],
        ["n * 2", "n * 2; n", "n * 2"],
        ["n += i;", "", "n += i;"],
        ["Some(3)", "Some(4)", "if let ..."],
        ["n * 2", "n", "n * 2"],
        ["mut n", "mut n: i32", "let mut n = 1; for..."],
    ];
    crate::combined::testing::assert_sites(&TABLE, "rust", program, &examples);
}
