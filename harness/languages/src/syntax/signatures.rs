//! Reads the signatures of functions, and makes a starter file that has nothing else.

use serde::Deserialize;
use tree_sitter::Node;

use super::{NodeReader, descendants, is_name, text, words};
use crate::{Language, Source};

/// Functions are looked for in classes and modules that are nested at most this deeply.
const MAX_DEPTH: usize = 4;

/// What a language's starter files consist of.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Starter {
    /// The name and the text of an empty program.
    pub file: String,
    pub program: String,
    /// What a file of functions must start with.
    header: String,
    /// What follows the signature of a function that is still to be written.
    body: String,
    /// The kinds of nodes that a signature may need for its types.
    imports: Vec<String>,
    /// The name of a constructor, unless it is named after its class.
    constructor: String,
}

/// Tells whether a function has one of the wanted names.
type Wanted<'a> = &'a dyn Fn(&str) -> bool;

/// A file with the wanted functions, but without their bodies and without any comment, constant or
/// other function. `None` if the source has none of them.
pub fn signatures(source: &Source, is_wanted: Wanted) -> Option<String> {
    let (nodes, tree) = NodeReader::parse(source)?;
    let starter = &Language::named(&source.language)?.starter;
    let root = tree.root_node();
    let functions = Writer { nodes, starter, is_wanted }.contents(root, 0);
    // An import that no signature needs could show how the solution works.
    let is_needed = |import: &&str| {
        let last = words(import).rfind(|it| !it.is_empty()).unwrap_or_default();
        import.contains(['*', '<'])
            || import.contains("namespace")
            || words(&functions).any(|it| it == last)
    };
    let mut cursor = root.walk();
    let imports = root
        .children(&mut cursor)
        .filter(|it| starter.imports.iter().any(|kind| kind == it.kind()));
    let imports = imports.map(|it| without_comments(nodes, it, it.end_byte()));
    let imports: String =
        imports.filter(|it| is_needed(&it.as_str())).map(|it| it + "\n").collect();
    let file = format!("{}{imports}\n{functions}\n", starter.header).replace("\r\n", "\n");
    (!functions.is_empty()).then(|| file.trim_start().to_owned())
}

/// The names of the parameters of the first wanted function.
pub fn parameters(source: &Source, is_wanted: Wanted) -> Option<Vec<String>> {
    let (nodes, tree) = NodeReader::parse(source)?;
    let is_it =
        |node: &Node| nodes.function_name(*node).is_some_and(|it| is_wanted(text(it, source)));
    let function = descendants(tree.root_node()).find(is_it)?;
    let list = descendants(function).find_map(|it| it.child_by_field_name("parameters"))?;
    let name = |parameter: Node| {
        let named = ["declarator", "name", "pattern"]
            .iter()
            .find_map(|it| parameter.child_by_field_name(it));
        descendants(named.unwrap_or(parameter))
            .find(|it| is_name(*it))
            .map(|it| text(it, source).to_owned())
    };
    // In some languages, several names can share a type.
    let names = |parameter: Node| {
        let mut cursor = parameter.walk();
        let others = parameter.children_by_field_name("name", &mut cursor).skip(1);
        [parameter].into_iter().chain(others).filter_map(name).collect::<Vec<_>>()
    };
    Some(list.named_children(&mut list.walk()).flat_map(names).collect())
}

/// The text of a node up to this byte.
fn without_comments(nodes: NodeReader, node: Node, end: usize) -> String {
    let (mut code, mut from, text) = (String::new(), node.start_byte(), &nodes.source.text);
    for comment in
        descendants(node).take_while(|it| it.start_byte() < end).filter(|it| nodes.is_comment(*it))
    {
        code += text.get(from..comment.start_byte()).unwrap_or_default();
        from = from.max(comment.end_byte());
    }
    (code + text.get(from..end).unwrap_or_default()).trim_end().to_owned()
}

struct Writer<'a> {
    nodes: NodeReader<'a>,
    starter: &'a Starter,
    is_wanted: Wanted<'a>,
}

impl Writer<'_> {
    /// The wanted functions of a file or a class.
    fn contents(&self, parent: Node, depth: usize) -> String {
        let mut cursor = parent.walk();
        let parts = parent.named_children(&mut cursor).filter_map(|it| self.part(it, depth));
        parts.collect::<Vec<_>>().join("\n\n")
    }

    fn part(&self, node: Node, depth: usize) -> Option<String> {
        // This goes inside `export`, `const f =` and a decorator.
        let definition = descendants(node).find(|it| it.child_by_field_name("body").is_some())?;
        let body = definition.child_by_field_name("body")?;
        let name = [Some(definition), definition.parent()]
            .into_iter()
            .find_map(|it| self.nodes.function_name(it?));
        let is_decorated = node.child_by_field_name("definition").is_some();
        let head = without_comments(
            self.nodes,
            if is_decorated { definition } else { node },
            body.start_byte(),
        );
        if let Some(name) = name.map(|it| text(it, self.nodes.source)) {
            let is_constructor = depth > 0 && name == self.starter.constructor;
            return (is_constructor || (self.is_wanted)(name)).then(|| head + &self.starter.body);
        }
        if depth == MAX_DEPTH || self.nodes.as_loop(definition).is_some() {
            return None;
        }
        let members = self.contents(body, depth + 1);
        let has_wanted_name =
            |text: &str| words(text).any(|it| !it.is_empty() && (self.is_wanted)(it));
        let indented =
            |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") };
        let inside: String = members.lines().map(indented).collect();
        let ending = if node.next_sibling().is_some_and(|it| it.kind() == ";") { ";" } else { "" };
        (has_wanted_name(&head) || has_wanted_name(&members)).then(|| {
            match text(body, self.nodes.source).starts_with('{') {
                true => format!("{head} {{\n{inside}}}{ending}"),
                false => format!("{head}\n{}", inside.trim_end()),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::sample;
    use super::*;

    const SOLUTIONS: [(&str, &str, &str); 8] = [
        (
            "python",
            "import secret\nSECRET = 1\n@secret\ndef f(xs: list, k=2):  # secret\n    '''secret'''\n    return 1\ndef secret(): pass\nprint(f([]))",
            "def f(xs: list, k=2):\n    pass",
        ),
        (
            "c",
            "#include <stddef.h>\n#include \"secret.h\"\n#define SECRET 1\nint secret(void) { return 1; }\nint f(int *xs, size_t k /* secret */) { return secret(); }",
            "#include <stddef.h>\n\nint f(int *xs, size_t k ) {",
        ),
        (
            "cpp",
            "#include <vector>\nusing namespace std;\n// secret\nint f(const vector<int> &xs, int k) { return secret; }",
            "using namespace std;\n\nint f(const vector<int> &xs, int k) {",
        ),
        (
            "java",
            "import java.util.List;\nimport a.Secret;\npublic class A { int secret;\n static int f(List<Integer> xs, int k) { return secret; } void secret() {} }",
            "import java.util.List;\n\npublic class A {\n    static int f(List<Integer> xs, int k) {",
        ),
        (
            "javascript",
            "const secret = 1;\nconst f = (xs, k = 2) => secret;",
            "const f = (xs, k = 2) => {",
        ),
        ("javascript", "export function f(xs, k) { return secret; }", "export function f(xs, k) {"),
        (
            "rust",
            "use a::Secret;\n/// secret\npub fn f(xs: &[i32], mut k: usize) -> i32 { secret() }",
            "pub fn f(xs: &[i32], mut k: usize) -> i32 {",
        ),
        (
            "go",
            "package main\nimport \"secret\"\n// secret\nfunc f(xs, k []int) int { return secret.N }",
            "package main\n\nfunc f(xs, k []int) int {",
        ),
    ];

    #[test]
    fn a_starter_has_the_signature_and_nothing_else_of_the_solution() {
        for (language, solution, expected) in SOLUTIONS {
            let source = sample(language, solution);
            let starter = signatures(&source, &|name| name == "f").unwrap();
            assert!(starter.contains(expected), "{starter}");
            assert!(!starter.to_lowercase().contains("secret"), "{starter}");
            let tree = super::super::parse(&sample(language, &starter)).unwrap();
            assert!(!tree.root_node().has_error(), "{starter}");
            assert_eq!(
                parameters(&source, &|name| name == "f").unwrap(),
                ["xs", "k"],
                "{language}"
            );
            assert_eq!(signatures(&source, &|name| name == "g"), None);
        }
    }

    #[test]
    fn a_class_keeps_its_constructor_and_the_wanted_methods() {
        let solution = "class Stack:\n  def __init__(self):\n    self.a = []\n  def push(self, x):\n    self.a.append(x)\n  def grow(self): pass";
        let starter =
            signatures(&sample("python", solution), &|name| ["Stack", "push"].contains(&name));
        let body = "pass  # Write your code here.";
        let expected = format!(
            "class Stack:\n    def __init__(self):\n        {body}\n\n    def push(self, x):\n        {body}\n"
        );
        assert_eq!(starter.unwrap(), expected);
    }
}
