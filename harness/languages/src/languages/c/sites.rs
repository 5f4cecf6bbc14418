//! Says where edited copies can stand in a C or C++ program.

use tree_sitter::Node;

use crate::combined::table::{Addition, Choice, Constant, Role, SiteTable, Wrapper};
use crate::combined::table::{has_word_before, is_field, is_literal};
use crate::{Pattern, Source, syntax};

const STEP: &str = "{ if (--viva_steps < 0) viva_out_of_steps(); ";
const SLEEPS: [&str; 5] = ["sleep", "usleep", "nanosleep", "Sleep", "sleep_for"];
const CONSTANT_WORDS: [&str; 2] = ["const", "constexpr"];

pub static TABLE: SiteTable = SiteTable {
    blocks: &["compound_statement"],
    blocks_have_values: false,
    statement_lists: &["case_statement"],
    role,
    constant,
    addition,
    prologue: include_str!("versions.h"),
    version: "viva_version",
    statements: Choice::IF,
    values: Choice::CONDITIONAL_OPERATOR,
    start_function: [
        "\n__attribute__((constructor)) static void viva_set_globals(void) {\n",
        "}\n",
    ],
    max_bytes: 400_000,
    unknown_name: Pattern::new(r"error: [‘'](\w+)[’'] undeclared|undefined reference to `(\w+)"),
    related_line: Pattern::new(r":(?<line>\d+):\d+: +(?:note|required from)"),
    too_large: Pattern::new(""),
};

fn role(node: Node, parent: Node, source: &Source) -> Role {
    let has_condition = ["if_statement", "while_statement", "do_statement", "for_statement"];
    match (node.kind(), parent.kind()) {
        ("declaration" | "type_definition", _) => Role::Declaration,
        // A copy would have the same label.
        ("case_statement" | "labeled_statement" | "init_statement", _) => Role::Other,
        (kind, _) if kind.ends_with("_statement") || kind == "for_range_loop" => Role::Statement,
        (_, "init_declarator") if is_field(node, parent, "value") => {
            initial_value(node, parent, source).unwrap_or(Role::Other)
        }
        (_, kind) if has_condition.contains(&kind) && is_field(node, parent, "condition") => {
            let declares = |it: Node| matches!(it.kind(), "declaration" | "init_statement");
            match node.children(&mut node.walk()).any(declares) {
                true => Role::Other,
                false => Role::Value(Wrapper::new("!!(", ")")),
            }
        }
        (_, "for_statement") if node.is_named() => Role::Value(Wrapper::new("(void)(", ")")),
        _ => Role::Other,
    }
}

fn initial_value(value: Node, variable: Node, source: &Source) -> Option<Role> {
    let (declaration, declarator) =
        (variable.parent()?, variable.child_by_field_name("declarator")?);
    let name =
        syntax::text(syntax::descendants(declarator).find(|it| it.kind() == "identifier")?, source);
    let has = |words: &[&str]| has_word_before(declaration, value, source, words);
    if has(&CONSTANT_WORDS) || has(&["auto"]) || value.kind() == "argument_list" {
        return None;
    }
    if declaration.parent()?.kind() == "translation_unit" {
        let kind = declaration.child_by_field_name("type")?.kind();
        let is_plain = matches!(kind, "primitive_type" | "sized_type_specifier");
        let has_names = syntax::descendants(value).any(syntax::is_name);
        let set = Wrapper::new(
            format!("{{ __typeof__({name}) viva_value = "),
            format!("; __builtin_memcpy(&{name}, &viva_value, sizeof {name}); }}"),
        );
        return (is_plain && (source.language == "c" || !has_names)).then_some(Role::Global(set));
    }
    let is_simple = matches!(declarator.kind(), "identifier" | "pointer_declarator")
        && value.kind() != "initializer_list"
        && !has(&["static"]);
    is_simple.then(|| Role::Value(Wrapper::new(format!("(__typeof__({name}))("), ")")))
}

fn constant<'a>(node: Node<'a>, source: &Source) -> Option<Constant<'a>> {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "preproc_def" => Some(Constant {
            name: field("name")?,
            value: field("value")?,
            wrapper: Wrapper::new(" ", " "),
        }),
        "init_declarator" => {
            let (declaration, name, value) =
                (node.parent()?, field("declarator")?, field("value")?);
            let kind = syntax::text(declaration.child_by_field_name("type")?, source);
            let is_constant = declaration.parent()?.kind() == "translation_unit"
                && has_word_before(declaration, value, source, &CONSTANT_WORDS)
                && name.kind() == "identifier"
                && is_literal(value);
            let wrapper = Wrapper::new(format!("(({kind})("), "))");
            is_constant.then_some(Constant { name, value, wrapper })
        }
        _ => None,
    }
}

fn addition(node: Node, source: &Source) -> Option<Addition> {
    let body = || node.child_by_field_name("body");
    let counted = match node.kind() {
        "while_statement" | "do_statement" | "for_statement" | "for_range_loop" => body()?,
        "goto_statement" => node,
        "function_definition" => body().filter(|body| {
            body.kind() == "compound_statement"
                && !has_word_before(node, *body, source, &["constexpr", "consteval"])
        })?,
        "call_expression" => {
            let name =
                syntax::last_name(syntax::text(node.child_by_field_name("function")?, source));
            let is_sleep =
                SLEEPS.contains(&name) && node.parent()?.kind() == "expression_statement";
            return is_sleep.then(|| Addition::around(node, "(1 ? 0 : (", ", 0))"));
        }
        _ => return None,
    };
    Some(Addition::around(counted, STEP, "}"))
}

#[test]
fn each_change_gets_the_smallest_site_that_keeps_its_meaning() {
    let program = "#define MAX 9\n#define SIZE 3\nint low = 1, cells[SIZE];\n\
        int main(void) { int n; int i = MAX; for (i = 0; i < MAX; i++) if (i > low) n++; n--; return n; }";
    let examples = [
        ["i > low", "i >= low", "(i > low)"],
        ["i++", "i += 2", "i++"],
        ["n--;", "n -= 2;", "n--;"],
        ["n--;", "", "n--;"],
        ["n--;", "n--; low++;", "^"],
        ["n--; return n;", "return n; n--;", "^ | return n;"],
        ["n++;", "n++; else break;", "if (i > low) n++;"],
        // The next statement moves into the loop.
        ["n++;", "", "for (i = 0; i < MAX; i++) if (i > low) n++; | n--;"],
        ["int n;", "int n = 0;", "int n; int i..."],
        ["int i =", "long i =", "int i = MAX; for..."],
        ["low = 1", "low = 0", "1"],
        ["9", "10", "MAX | i < MAX"],
        ["3", "4", "no site"],
        ["int main", "long main", "no site"],
        ["n--;", "n--; }", "syntax error"],
    ];
    crate::combined::testing::assert_sites(&TABLE, "c", program, &examples);
}
