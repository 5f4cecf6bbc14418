//! Reads the signatures of a Rust program.

use std::collections::BTreeMap;

use tree_sitter::Node;
use viva_model::call::plain_name;

use crate::Source;
use crate::build::copy::SourceCopy;
use crate::calls::signature::{
    Function, MAX_TYPE_BYTES, Type, Variable, name_and_arguments, on_one_line, replace_words,
    split_outside_brackets,
};
use crate::syntax::{descendants, parse, text};

/// A generic function is tried with each of these in place of its type parameters.
const TYPE_ARGUMENTS: [&str; 3] = ["i64", "f64", "String"];

pub fn functions(copy: &SourceCopy) -> Vec<Function> {
    let mut functions = Vec::new();
    for (index, member) in
        copy.members.iter().enumerate().filter(|(at, it)| *at == 0 || it.is_imported)
    {
        let source = &member.parsed.source;
        let Some(tree) = parse(source) else { continue };
        let nodes = || descendants(tree.root_node());
        let aliases = nodes().filter(|it| it.kind() == "type_item");
        let aliases =
            aliases.map(|it| (field(it, "name", source), field(it, "type", source).to_owned()));
        let aliases: BTreeMap<_, _> = aliases.filter(|(name, _)| *name != "Result").collect();
        let file = member
            .copy_path
            .strip_prefix(viva_model::submission::paths::folder(&copy.main().copy_path));
        let module = file.unwrap_or_default().trim_end_matches(".rs").trim_end_matches("/mod");
        let module = if index == 0 {
            String::new()
        } else {
            format!("{}::", module.trim_matches('/').replace('/', "::"))
        };
        for node in nodes().filter(|it| matches!(it.kind(), "function_item" | "struct_item")) {
            let parameters = type_parameters(node, source);
            let is_generic = !parameters.is_empty();
            for argument in &TYPE_ARGUMENTS[..if is_generic { TYPE_ARGUMENTS.len() } else { 1 }] {
                let mut aliases = aliases.clone();
                aliases.extend(parameters.iter().map(|name| (*name, (*argument).to_owned())));
                let found = Reader { source, aliases, module: &module }.function(node);
                functions.extend(found.map(|it| Function {
                    is_generic,
                    is_guess: it.is_guess || is_generic,
                    ..it
                }));
            }
        }
    }
    // A derived `default` is used only if there is no other way to make the object.
    functions.sort_by_key(|function| function.is_guess && !function.is_generic);
    functions
}

fn field<'a>(node: Node, name: &str, source: &'a Source) -> &'a str {
    node.child_by_field_name(name).map_or("", |it| text(it, source))
}

fn with_ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), Node::parent)
}

fn type_parameters<'a>(node: Node, source: &'a Source) -> Vec<&'a str> {
    let lists = with_ancestors(node).map(|it| field(it, "type_parameters", source));
    let all = lists.flat_map(|list| name_and_arguments(list).1);
    all.filter(|it| !it.starts_with('\''))
        .filter_map(|it| it.split([':', ' ', '=']).next())
        .collect()
}

struct Reader<'a> {
    source: &'a Source,
    aliases: BTreeMap<&'a str, String>,
    /// The path of the file's module, with `::` after it.
    module: &'a str,
}

impl Reader<'_> {
    fn function(mut self, node: Node) -> Option<Function> {
        let source = self.source;
        let name = field(node, "name", source);
        let mut path = String::new();
        let mut owner = None;
        for scope in with_ancestors(node).skip(1) {
            match scope.kind() {
                "mod_item" => path = format!("{}::{path}", field(scope, "name", source)),
                "impl_item" => owner = Some(field(scope, "type", source)),
                "function_item" | "trait_item" => return None,
                _ => {}
            }
        }
        let path = format!("super::{}{path}", self.module);
        if node.kind() == "struct_item" {
            let attribute = node.prev_named_sibling().map_or("", |it| text(it, source));
            let result = self.variable(&format!("{path}{name}"));
            let (names, callee) =
                (vec![plain_name(name)], format!("<{}>::default", result.spelling));
            let derived = Function {
                names,
                callee,
                result,
                signature: format!("{name}::default()"),
                is_guess: true,
                ..Function::default()
            };
            return attribute.contains("Default").then_some(derived);
        }
        let mut callee = format!("{path}{name}");
        if let Some(owner) = owner {
            let spelling = self.variable(&format!("{path}{owner}")).spelling;
            callee = format!("<{spelling}>::{name}");
            self.aliases.insert("Self", spelling);
        }
        let list = node.child_by_field_name("parameters")?;
        let parameter = |it: Node| match it.kind() {
            "self_parameter" if text(it, source).starts_with('&') => {
                Some(self.variable(&text(it, source).replace("self", "Self")))
            }
            "self_parameter" => Some(self.variable("Self")),
            "parameter" => Some(self.variable(field(it, "type", source))),
            _ => None,
        };
        let parameters: Vec<_> =
            list.named_children(&mut node.walk()).filter_map(parameter).collect();
        let result = self.result(field(node, "return_type", source));
        let mut names = vec![plain_name(name)];
        if result.kind.is_object() && ["new", "default"].contains(&name) {
            names.extend(owner.map(|owner| plain_name(name_and_arguments(owner).0)));
        }
        let head = &source.text[node.start_byte()..node.child_by_field_name("body")?.start_byte()];
        let function = Function {
            names,
            callee,
            parameters,
            result,
            signature: on_one_line(head),
            ..Function::default()
        };
        (name != "main").then_some(function)
    }

    /// The spelling of a `Result` is kept, and its kind is that of its value.
    fn result(&self, written: &str) -> Variable {
        let whole = self.variable(if written.is_empty() { "()" } else { written });
        match name_and_arguments(&whole.spelling) {
            ("Result", arguments) => Variable {
                spelling: "Result".to_owned(),
                ..self.variable(arguments.first().unwrap_or(&"()"))
            },
            _ => whole,
        }
    }

    /// The spelling is that of a variable which owns the value.
    fn variable(&self, written: &str) -> Variable {
        let mut text = on_one_line(written);
        for _ in 0..2 {
            let lifetime = |word: &str| word.starts_with('\'').then(String::new);
            text = replace_words(&text, |word| {
                lifetime(word).or(self
                    .aliases
                    .get(word)
                    .filter(|_| text.len() < MAX_TYPE_BYTES)
                    .cloned())
            });
        }
        if text.len() >= MAX_TYPE_BYTES {
            return Variable::default();
        }
        let borrowed = text.strip_prefix('&').map(str::trim);
        let changed = borrowed.and_then(|it| it.strip_prefix("mut "));
        let owned = changed.or(borrowed).unwrap_or(&text).trim();
        let slice = owned.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        let spelling = match slice.filter(|it| split_outside_brackets(it, ';').len() == 1) {
            Some(item) => format!("Vec<{item}>"),
            None if owned == "str" => "String".to_owned(),
            None => owned.to_owned(),
        };
        let (kind, indirections) = (kind(&spelling), usize::from(borrowed.is_some()));
        Variable {
            kind,
            spelling,
            indirections,
            can_change: changed.is_some(),
            ..Variable::default()
        }
    }
}

fn kind(text: &str) -> Type {
    let text = text.trim_start_matches(['&', ' ']);
    let inside = |open, close| text.strip_prefix(open).and_then(|it: &str| it.strip_suffix(close));
    if let Some(items) = inside('(', ')') {
        let items: Vec<_> = split_outside_brackets(items, ',').into_iter().map(kind).collect();
        return if items.is_empty() { Type::Void } else { Type::Tuple(items) };
    } else if let Some(array) = inside('[', ']') {
        return match split_outside_brackets(array, ';')[..] {
            [item] => Type::List(Box::new(kind(item))),
            [item, count] => count
                .parse::<u8>()
                .map_or(Type::Unknown, |it| Type::Tuple(vec![kind(item); it.into()])),
            _ => Type::Unknown,
        };
    }
    let (name, arguments) = name_and_arguments(text);
    let item = |at: usize| Box::new(arguments.get(at).map_or(Type::Unknown, |it| kind(it)));
    let bits = name.strip_prefix(['i', 'u']).and_then(|it| it.replace("size", "64").parse().ok());
    match (name, bits) {
        (_, Some(bits)) => Type::Int { bits, is_signed: name.starts_with('i') },
        ("bool", _) => Type::Bool,
        ("f32" | "f64", _) => Type::Float,
        ("char", _) => Type::Letter,
        ("String" | "str", _) => Type::Text,
        ("Vec" | "VecDeque" | "LinkedList" | "HashSet" | "BTreeSet", _) => Type::List(item(0)),
        ("HashMap" | "BTreeMap", _) => Type::Map(item(0), item(1)),
        ("Option", _) => Type::Optional(item(0)),
        _ if text.starts_with("impl ") || text.contains("dyn ") || name == "Cow" => Type::Unknown,
        _ => Type::Object(format!("{name}{}", arguments.concat())),
    }
}
