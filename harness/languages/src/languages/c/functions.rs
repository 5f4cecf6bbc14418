//! Reads the signatures of a C or C++ program.

use tree_sitter::Node;
use viva_model::call::plain_name;

use super::types::Aliases;
use crate::Source;
use crate::build::copy::SourceCopy;
use crate::calls::signature::{Form, Function, Type, Variable, on_one_line};
use crate::syntax::{descendants, is_name, parse, text, words};

/// A template is tried with each of these in place of its type parameters.
const TEMPLATE_ARGUMENTS: [&str; 4] =
    ["long long", "double", "std::string", "std::vector<long long>"];
/// A C function that makes an object has one of these words in its name.
const MAKING_WORDS: [&str; 7] = ["new", "create", "make", "init", "alloc", "empty", "setup"];

pub fn functions(copy: &SourceCopy, is_cpp: bool) -> Vec<Function> {
    let sources = copy.members.iter().map(|member| &member.parsed.source).enumerate();
    let files: Vec<_> = sources.filter_map(|(member, it)| Some((member, it, parse(it)?))).collect();
    let nodes = || {
        files.iter().flat_map(|(member, source, tree)| {
            descendants(tree.root_node()).map(move |node| (*member, *source, node))
        })
    };
    let mut aliases = Aliases::default();
    nodes().for_each(|(_, source, node)| add_alias(&mut aliases, node, source));
    let mut functions = Vec::new();
    for (member, source, node) in nodes() {
        let is_class = is_cpp && is_class(node) && node.child_by_field_name("body").is_some();
        if node.kind() != "function_definition" && !is_class {
            continue;
        }
        let type_parameters = type_parameters(node, source);
        let is_generic = !type_parameters.is_empty();
        for argument in &TEMPLATE_ARGUMENTS[..if is_generic { TEMPLATE_ARGUMENTS.len() } else { 1 }]
        {
            let mut aliases = aliases.clone();
            aliases.texts.extend(
                type_parameters.iter().map(|it| ((*it).to_owned(), (*argument).to_owned())),
            );
            let reader = Reader { source, aliases, is_cpp, argument };
            let found =
                if is_class { reader.default_constructor(node) } else { reader.definition(node) };
            let complete = |it: Function| Function {
                member,
                is_generic,
                is_guess: it.is_guess || is_generic,
                ..it
            };
            functions.extend(found.into_iter().flatten().map(complete));
        }
    }
    functions
}

fn is_class(node: Node) -> bool {
    matches!(node.kind(), "class_specifier" | "struct_specifier")
}

fn field<'a>(node: Node, name: &str, source: &'a Source) -> &'a str {
    node.child_by_field_name(name).map_or("", |it| text(it, source))
}

fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

fn add_alias(aliases: &mut Aliases, node: Node, source: &Source) {
    let field = |name| field(node, name, source);
    let (name, meaning) = match node.kind() {
        "enum_specifier" => return aliases.enums.push(field("name").to_owned()),
        "alias_declaration" => (field("name"), field("type").to_owned()),
        "preproc_def" if field("name") != "bool" => {
            (field("name"), field("value").split('/').next().unwrap_or_default().to_owned())
        }
        "type_definition" => {
            let name = field("declarator").trim_start_matches(['*', ' ']);
            let stars = &field("declarator")[..field("declarator").len() - name.len()];
            let head = field("type").split('{').next().unwrap_or_default().trim();
            if head.starts_with("enum") {
                return aliases.enums.push(name.to_owned());
            } else if head == "struct" {
                return;
            }
            (name, format!("{head}{stars}"))
        }
        _ => return,
    };
    aliases.texts.insert(name.to_owned(), meaning);
}

fn type_parameters<'a>(node: Node, source: &'a Source) -> Vec<&'a str> {
    let templates = ancestors(node).filter(|it| it.kind() == "template_declaration");
    let lists = templates.map(|it| field(it, "parameters", source));
    let declarations = lists.flat_map(|list| list.split(','));
    declarations
        .filter_map(|it| words(it.split('=').next()?).rfind(|word| !word.is_empty()))
        .collect()
}

struct Reader<'a> {
    source: &'a Source,
    aliases: Aliases,
    is_cpp: bool,
    /// What stands for the type parameters.
    argument: &'a str,
}

impl Reader<'_> {
    /// The text of a node from its start up to a byte, without comments and attributes.
    fn text_up_to(&self, node: Node, end: usize) -> String {
        let is_left_out = |it: &Node| {
            matches!(it.kind(), "comment" | "attribute_declaration" | "attribute_specifier")
        };
        let (mut kept, mut from) = (String::new(), node.start_byte());
        for left_out in descendants(node).take_while(|it| it.start_byte() < end).filter(is_left_out)
        {
            kept += self.source.text.get(from..left_out.start_byte()).unwrap_or_default();
            from = left_out.end_byte();
        }
        on_one_line(&(kept + self.source.text.get(from..end).unwrap_or_default()))
    }

    /// A class as the generated code names it.
    fn class_spelling(&self, class: Node) -> String {
        let name = field(class, "name", self.source);
        match type_parameters(class, self.source).len() {
            0 => name.to_owned(),
            count => format!("{name}<{} >", vec![self.argument; count].join(", ")),
        }
    }

    fn default_constructor(&self, class: Node) -> Option<Vec<Function>> {
        let (name, callee) = (field(class, "name", self.source), self.class_spelling(class));
        let is_constructor = |it: Node| {
            it.kind() == "function_declarator" && field(it, "declarator", self.source) == name
        };
        (!descendants(class).any(is_constructor)).then(|| {
            let result = self.aliases.variable(&callee, &[]);
            let (names, signature) = (vec![plain_name(name)], format!("{name}()"));
            vec![Function {
                names,
                callee,
                result,
                signature,
                is_guess: true,
                ..Function::default()
            }]
        })
    }

    /// Every way to call the function.
    fn definition(&self, node: Node) -> Option<Vec<Function>> {
        let declarator = descendants(node.child_by_field_name("declarator")?)
            .find(|it| it.kind() == "function_declarator")?;
        let (path, body) =
            (declarator.child_by_field_name("declarator")?, node.child_by_field_name("body")?);
        let list = declarator.child_by_field_name("parameters")?;
        let (qualifier, name) =
            text(path, self.source).rsplit_once("::").unwrap_or(("", text(path, self.source)));
        let class = ancestors(node).find(|it| is_class(*it));
        let owner = class.map_or(qualifier.to_owned(), |it| self.class_spelling(it));
        let is_constructor = name == owner.split('<').next()?;
        let trailing = declarator
            .named_children(&mut node.walk())
            .find(|it| it.kind() == "trailing_return_type");
        let written = match trailing {
            _ if is_constructor => owner.clone(),
            Some(trailing) => text(trailing, self.source).replacen("->", "", 1),
            None => self.text_up_to(node, path.start_byte()),
        };
        let declared: Vec<_> = list
            .named_children(&mut node.walk())
            .filter(|it| it.kind() != "comment" && text(*it, self.source) != "void")
            .collect();
        let namespaces = ancestors(node).filter(|it| it.kind() == "namespace_definition");
        let namespaces =
            namespaces.map(|it| field(it, "name", self.source)).filter(|it| !it.is_empty());
        let scope = namespaces.fold(String::new(), |inner, name| format!("{name}::{inner}"));
        let function = Function {
            names: vec![plain_name(name)],
            callee: if self.is_cpp { format!("::{scope}{name}") } else { name.to_owned() },
            parameters: declared.iter().map(|it| self.parameter(*it, body)).collect(),
            result: self.aliases.variable(&written, &[]),
            signature: self.text_up_to(node, declarator.end_byte()),
            ..Function::default()
        };
        // A parameter with a default value may be left out.
        let required =
            declared.iter().take_while(|it| it.kind() != "optional_parameter_declaration").count();
        let shortened = (required..=declared.len()).map(|count| Function {
            parameters: function.parameters[..count].to_vec(),
            ..function.clone()
        });
        let forms = shortened.flat_map(|function| match owner.as_str() {
            "" => {
                let object = declared
                    .first()
                    .map_or(String::new(), |it| self.text_up_to(*it, it.end_byte()));
                with_object_names(function, name, &format!("{written} {object}"))
            }
            _ if is_constructor => vec![Function { callee: format!("{scope}{owner}"), ..function }],
            _ => self.method(
                function,
                &format!("{scope}{owner}"),
                name,
                words(&written).any(|it| it == "static"),
            ),
        });
        (name != "main" && !name.starts_with('~')).then(|| forms.collect())
    }

    /// A method can also stand for a function, as in `class Solution`.
    fn method(
        &self,
        function: Function,
        owner: &str,
        name: &str,
        is_static: bool,
    ) -> Vec<Function> {
        let callee = format!("{owner}{}{name}", if is_static { "::" } else { "()." });
        let alone = Function { callee, is_guess: !is_static, ..function.clone() };
        let object = self.aliases.variable(owner, &[]);
        let parameters = [object].into_iter().chain(function.parameters.clone()).collect();
        vec![
            Function { callee: name.to_owned(), form: Form::Method, parameters, ..function },
            alone,
        ]
    }

    fn parameter(&self, node: Node, body: Node) -> Variable {
        let declarator = node.child_by_field_name("declarator");
        let name = declarator.and_then(|it| descendants(it).find(|it| is_name(*it)));
        let whole = self.text_up_to(node, node.end_byte());
        let whole = whole.split('=').next().unwrap_or_default();
        if whole.contains(['(', '.']) || !node.kind().ends_with("parameter_declaration") {
            return Variable::default();
        }
        let written = name.map_or(whole.split('[').next().unwrap_or_default().to_owned(), |it| {
            self.text_up_to(node, it.start_byte())
        });
        let extents: Vec<_> =
            whole.split('[').skip(1).map(|it| it.trim().trim_end_matches(']')).collect();
        let variable = self.aliases.variable(&written, &extents);
        let name = name.map_or("", |it| text(it, self.source));
        let code: String = text(body, self.source).split_whitespace().collect();
        let is_followed_by = |code: &str, sign: &str| {
            let mut found = code
                .match_indices(name)
                .filter(|(at, _)| words(&code[..*at]).next_back() == Some(""));
            found.any(|(at, _)| code[at + name.len()..].starts_with(sign))
        };
        let loops =
            descendants(body).filter(|it| matches!(it.kind(), "for_statement" | "while_statement"));
        let mut heads = loops
            .flat_map(|it| ["initializer", "condition"].map(|part| field(it, part, self.source)));
        Variable {
            name: name.to_owned(),
            is_indexed: variable.is_indexed
                || ["[", "+"].iter().any(|it| is_followed_by(&code.replace("return", " "), it))
                    && !code.contains(&format!("*{name}+"))
                || code.contains(&format!("*{name}++")),
            bounds_a_loop: heads.any(|head| {
                head.split("&&").any(|it| !it.contains('[') && words(it).any(|word| word == name))
            }),
            ..variable
        }
    }
}

/// In C, `stack_push(s, x)` stands for `s.push(x)`, and `new_stack()` or `init(&s)` for `Stack()`.
/// `types` is the text of the result's type and of the first parameter.
fn with_object_names(mut function: Function, name: &str, types: &str) -> Vec<Function> {
    let plain = plain_name(name);
    let mut type_names: Vec<_> =
        words(types).map(|it| plain_name(it.trim_end_matches("_t"))).collect();
    type_names.retain(|it| !it.is_empty());
    let takes_object = function.parameters.first().is_some_and(|it| it.kind.is_object());
    let mut functions = Vec::new();
    if let Some(word) = MAKING_WORDS.into_iter().find(|word| plain.contains(word)) {
        let names = [type_names.clone(), vec![plain.replacen(word, "", 1)]].concat();
        let mut maker = Function { names, ..function.clone() };
        if function.result.kind.is_object() {
            functions.push(maker);
        } else if takes_object && function.result.kind == Type::Void && word != "empty" {
            maker.result = maker.parameters.remove(0);
            functions.push(Function { form: Form::Initializer, ..maker });
        }
    }
    if takes_object {
        let stripped =
            type_names.iter().filter_map(|it| plain.strip_prefix(it).or(plain.strip_suffix(it)));
        function.names.extend(stripped.map(str::to_owned));
        function.names.extend(name.split_once('_').map(|(_, rest)| plain_name(rest)));
    }
    functions.insert(0, function);
    functions
}
