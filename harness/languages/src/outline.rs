//! What a source file's syntax tree says of its place in a program: whether the program can
//! start there, what it defines, and what it needs from other files.

use std::collections::BTreeSet;

use tree_sitter::Node;
use viva_model::submission::paths;

use super::Source;
use super::syntax::{descendants, parse};

/// Nothing that shapes a program lies deeper in its tree, and looking up costs a step a level.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub start: Start,
    /// The names at its top level that other files can use.
    pub defines: BTreeSet<String>,
    /// Its functions, told apart as a linker would: no two files of a program share one.
    pub symbols: BTreeSet<String>,
    /// Every identifier in it.
    pub mentions: BTreeSet<String>,
    /// The files that it asks for, as paths, some without their extension.
    pub imports: Vec<String>,
    /// Java: the package, the public class, and the class with `main` as the JVM names it.
    pub package: String,
    pub public_class: Option<String>,
    pub main_class: Option<String>,
    /// Java: `main` is not `public static` with its array. JavaScript: it is an ES module.
    pub modern: bool,
    pub has_errors: bool,
}

/// Whether a program can start in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    #[default]
    No,
    /// A script that does something when it is run, or imported.
    Perhaps,
    Yes,
}

impl Outline {
    pub fn of(source: &Source) -> Outline {
        let Some(tree) = parse(source) else { return Outline::default() };
        let mut reader = Reader { text: &source.text, outline: Outline::default() };
        let root = tree.root_node();
        let read = match source.language.as_str() {
            "java" => Reader::java,
            "python" => Reader::python,
            "rust" => Reader::rust,
            "javascript" => Reader::javascript,
            _ => Reader::c,
        };
        let mut above: Vec<Node> = Vec::new();
        for node in descendants(root) {
            while above.last().is_some_and(|it| it.end_byte() <= node.start_byte()) {
                above.pop();
            }
            if node.child_count() == 0 && node.kind().ends_with("identifier") {
                reader.outline.mentions.insert(reader.text(node).to_owned());
            }
            if above.len() < MAX_DEPTH {
                read(&mut reader, node, &above);
            }
            above.push(node);
        }
        let mut outline = reader.outline;
        outline.has_errors = root.has_error();
        if source.language == "c" {
            // C has no overloading, so the name alone counts.
            let name = |symbol: &String| symbol.split('(').next().unwrap_or_default().to_owned();
            outline.symbols = outline.symbols.iter().map(name).collect();
        }
        if outline.has_errors && source.language == "java" {
            outline.defines.insert(paths::stem(&source.path).to_owned());
        }
        // The compiler must have its say on a file whose `main` is lost among syntax errors.
        if outline.has_errors && outline.start == Start::No && outline.mentions.contains("main") {
            outline.start = Start::Yes;
        }
        outline
    }
}

/// Each language's method sees every node in turn, with the nodes `above` it from the root down.
struct Reader<'a> {
    text: &'a str,
    outline: Outline,
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| self.text(child))
    }

    fn child(&self, node: Node, kind: &str) -> &'a str {
        let child = node.children(&mut node.walk()).find(|child| child.kind() == kind);
        child.map_or("", |child| self.text(child))
    }

    fn starts(&mut self, start: Start) {
        self.outline.start = self.outline.start.max(start);
    }

    fn import(&mut self, quoted: &str) {
        self.outline.imports.push(quoted.trim_matches(['"', '\'', '`', '<', '>']).to_owned());
    }

    fn java(&mut self, node: Node, above: &[Node]) {
        let is_type = |node: &Node| {
            let kinds = ["class", "interface", "enum", "record", "annotation_type"];
            node.kind().strip_suffix("_declaration").is_some_and(|kind| kinds.contains(&kind))
        };
        let name = self.field(node, "name");
        if node.kind() == "package_declaration" {
            let words = self.text(node).trim_start_matches("package").trim_end_matches(';');
            self.outline.package = words.split_whitespace().collect();
        } else if is_type(&node) && above.len() == 1 {
            self.outline.defines.insert(name.to_owned());
            if self.child(node, "modifiers").contains("public") {
                self.outline.public_class.get_or_insert(name.to_owned());
            }
        } else if node.kind() == "method_declaration" && name == "main" {
            let (modifiers, parameters) =
                (self.child(node, "modifiers"), self.field(node, "parameters"));
            let takes_words = parameters.contains("String") && parameters.contains(['[', '.']);
            let classic =
                takes_words && modifiers.contains("public") && modifiers.contains("static");
            let takes_nothing = parameters.trim_matches(['(', ')', ' ']).is_empty();
            let classes: Vec<_> =
                above.iter().filter(|it| is_type(it)).map(|it| self.field(*it, "name")).collect();
            let is_public = self.outline.public_class.as_deref() == classes.first().copied();
            let better =
                self.outline.start == Start::No || classic && (self.outline.modern || is_public);
            if (takes_words || takes_nothing) && better {
                self.outline.main_class = (!classes.is_empty()).then(|| classes.join("$"));
                self.outline.modern = !classic;
                self.starts(Start::Yes);
            }
        }
    }

    fn c(&mut self, node: Node, above: &[Node]) {
        let at_top = || {
            above
                .iter()
                .all(|it| !matches!(it.kind(), "compound_statement" | "field_declaration_list"))
        };
        match node.kind() {
            "preproc_include" => self.import(self.field(node, "path")),
            "preproc_arg" => {
                let words = self.text(node).split(|c: char| !c.is_alphanumeric() && c != '_');
                self.outline.mentions.extend(words.map(str::to_owned));
            }
            "function_definition" | "declaration" if at_top() => {
                if self.child(node, "storage_class_specifier").is_empty() {
                    for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
                        self.c_declarator(declarator, node.kind() == "function_definition");
                    }
                }
                // In old C, `main() {...}` has no type.
                if self.text(node).starts_with("main") && self.field(node, "type") == "main" {
                    self.starts(Start::Yes);
                }
            }
            "call_expression" if at_top() && self.field(node, "function") == "main" => {
                self.starts(Start::Yes);
            }
            _ => {}
        }
    }

    fn c_declarator(&mut self, declarator: Node, is_function: bool) {
        let whole = self.text(declarator);
        let head = whole.split(['(', '=', '[']).next().unwrap_or_default();
        if !is_function
            && whole[head.len()..].starts_with('(')
            && declarator.kind() != "init_declarator"
        {
            return;
        }
        let names = head.split(|c: char| !c.is_alphanumeric() && c != '_');
        let names: Vec<_> = names.filter(|name| !name.is_empty()).map(str::to_owned).collect();
        if is_function {
            if matches!(names.as_slice(), [name] if ["main", "_tmain"].contains(&name.as_str())) {
                self.starts(Start::Yes);
            }
            self.outline.symbols.insert(whole.split_whitespace().collect());
        }
        self.outline.defines.extend(names);
    }

    fn rust(&mut self, node: Node, above: &[Node]) {
        match node.kind() {
            "function_item" if above.len() == 1 && self.field(node, "name") == "main" => {
                self.starts(Start::Yes);
            }
            "mod_item" if node.child_by_field_name("body").is_none() => {
                let attribute = node.prev_named_sibling().map_or("", |it| self.text(it));
                let path = attribute.strip_prefix("#[path").and_then(|it| it.split('"').nth(1));
                let path = path.filter(|path| !path.starts_with(".."));
                self.import(path.unwrap_or(self.field(node, "name")));
            }
            _ => {}
        }
    }

    fn python(&mut self, node: Node, above: &[Node]) {
        match node.kind() {
            "import_statement" | "import_from_statement" => self.python_import(node),
            "function_definition" | "class_definition" => {
                self.outline.defines.insert(self.field(node, "name").to_owned());
            }
            "assignment" if above.len() <= 2 => {
                self.outline.defines.insert(self.field(node, "left").to_owned());
            }
            "if_statement" if self.field(node, "condition").contains("__main__") => {
                self.starts(Start::Yes);
            }
            "call" if above.iter().all(|it| it.kind() != "function_definition") => {
                self.starts(Start::Perhaps);
            }
            _ => {}
        }
    }

    /// `from a.b import c` may need `a`, `a/b` and `a/b/c`. A relative import starts with `./`.
    fn python_import(&mut self, node: Node) {
        let module = self.field(node, "module_name");
        let dotted = module.trim_start_matches('.');
        let start = match module.len() - dotted.len() {
            0 => String::new(),
            dots => format!("./{}", "../".repeat(dots - 1)),
        };
        let mut cursor = node.walk();
        let names = node.children_by_field_name("name", &mut cursor);
        let names: Vec<_> =
            names.filter_map(|it| self.text(it).split_whitespace().next()).collect();
        for name in names.into_iter().chain([""]) {
            let parts: Vec<_> =
                dotted.split('.').chain(name.split('.')).filter(|it| !it.is_empty()).collect();
            for count in 1..=parts.len() {
                self.import(&format!("{start}{}", parts[..count].join("/")));
            }
        }
    }

    fn javascript(&mut self, node: Node, above: &[Node]) {
        let at_top = || {
            above
                .iter()
                .all(|it| !it.kind().contains("function") && it.kind() != "method_definition")
        };
        match node.kind() {
            "import_statement" | "export_statement" => {
                self.outline.modern = true;
                self.import(self.field(node, "source"));
            }
            "await" if at_top() => self.outline.modern = true,
            "call_expression" if ["require", "import"].contains(&self.field(node, "function")) => {
                self.import(self.field(node, "arguments").trim_matches(['(', ')', ' ']));
            }
            "call_expression" | "new_expression" if at_top() => self.starts(Start::Perhaps),
            "function_declaration" | "class_declaration" | "variable_declarator" => {
                self.outline.defines.insert(self.field(node, "name").to_owned());
            }
            _ => {}
        }
    }
}
