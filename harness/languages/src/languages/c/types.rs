//! Reads the types of C and C++ from their text.

use std::collections::BTreeMap;

use viva_model::call::plain_name;

use crate::calls::signature::{
    MAX_TYPE_BYTES, Type, Variable, name_and_arguments, on_one_line, replace_words,
};
use crate::syntax::words;

/// Words that do not change how a value is passed.
const QUALIFIERS: &str = "const volatile static inline extern register restrict __restrict constexpr \
    virtual explicit friend typename";
const INTEGER_WORDS: [&str; 6] = ["int", "long", "short", "signed", "unsigned", "char"];

/// The names that a program gives to types, with what each stands for.
#[derive(Clone, Default)]
pub struct Aliases {
    pub texts: BTreeMap<String, String>,
    pub enums: Vec<String>,
}

impl Aliases {
    /// `written` is what comes before the name, and `extents` are the texts in the brackets after it.
    pub fn variable(&self, written: &str, extents: &[&str]) -> Variable {
        let mut text = written.to_owned();
        // An alias may be made of other aliases.
        for _ in 0..3 {
            text = replace_words(&text, |word| {
                let alias = self.texts.get(word).filter(|alias| words(alias).all(|it| it != word));
                alias.filter(|_| text.len() < MAX_TYPE_BYTES).cloned()
            });
        }
        let is_constant = words(text.split('*').next().unwrap_or_default()).any(|it| it == "const");
        let text = replace_words(&text, |word| {
            QUALIFIERS.split(' ').any(|it| it == word).then(String::new)
        });
        let base = text.trim_end_matches(|it: char| "*&".contains(it) || it.is_whitespace());
        let indirections = text[base.len()..].matches('*').count() + extents.len();
        let spelling =
            Some(on_one_line(base)).filter(|it| !it.is_empty()).unwrap_or("int".to_owned());
        let kind = match (
            if text.len() < MAX_TYPE_BYTES { self.kind(&spelling) } else { Type::Unknown },
            indirections,
        ) {
            (kind, 0) => kind,
            (Type::Object(name), 1 | 2) if extents.is_empty() => Type::Object(name),
            (Type::Void | Type::Object(_) | Type::Unknown, _) | (_, 3..) => Type::Unknown,
            (kind, 1) => Type::Pointer(Box::new(kind)),
            (kind, _) => Type::Pointer(Box::new(Type::Pointer(Box::new(kind)))),
        };
        Variable {
            can_change: (indirections > 0 || text.trim_end().ends_with('&'))
                && !is_constant
                && kind.is_data(),
            row_length: extents.get(1).copied().unwrap_or_default().to_owned(),
            is_indexed: !extents.is_empty(),
            spelling: spelling.replace("string_view", "string"),
            kind,
            indirections,
            ..Variable::default()
        }
    }

    fn kind(&self, text: &str) -> Type {
        let (name, arguments) = name_and_arguments(text);
        let has = |word| name.split(' ').any(|it| it == word);
        let item =
            |at: usize| Box::new(arguments.get(at).map_or(Type::Unknown, |it| self.kind(it)));
        let int = |bits, is_signed| Type::Int { bits, is_signed };
        let bits = name
            .trim_start_matches('u')
            .strip_prefix("int")
            .and_then(|it| it.strip_suffix("_t")?.parse().ok());
        match name {
            "void" => Type::Void,
            "bool" | "_Bool" => Type::Bool,
            "char" => Type::Byte,
            "float" | "double" | "long double" => Type::Float,
            "string" | "string_view" => Type::Text,
            "size_t" | "uintmax_t" => int(64, false),
            "ssize_t" | "ptrdiff_t" | "intmax_t" => int(64, true),
            _ if bits.is_some() => int(bits.unwrap_or_default(), !name.starts_with('u')),
            _ if name.split(' ').all(|word| INTEGER_WORDS.contains(&word)) => {
                let sizes = [("long", 64), ("short", 16), ("char", 8)];
                int(sizes.into_iter().find(|it| has(it.0)).map_or(32, |it| it.1), !has("unsigned"))
            }
            _ if has("enum") || self.enums.iter().any(|it| it == name) => int(32, true),
            _ if text.contains(['*', '(', '&']) || name == "auto" => Type::Unknown,
            _ if arguments.is_empty() => {
                Type::Object(plain_name(name.rsplit(' ').next().unwrap_or(name)))
            }
            "vector" | "list" | "deque" | "set" | "unordered_set" | "multiset" => {
                Type::List(item(0))
            }
            "map" | "unordered_map" => Type::Map(item(0), item(1)),
            "optional" => Type::Optional(item(0)),
            "pair" | "tuple" => Type::Tuple(arguments.iter().map(|it| self.kind(it)).collect()),
            "array" => match arguments.get(1).and_then(|count| count.parse::<u8>().ok()) {
                Some(count) => Type::Tuple(vec![*item(0); count.into()]),
                None => Type::Unknown,
            },
            _ => Type::Object(plain_name(text)),
        }
    }
}
