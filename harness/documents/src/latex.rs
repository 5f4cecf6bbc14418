//! Converts the macros, headings, lists and tables of a LaTeX file to plain lines.
//! [`crate::notation`] converts its mathematics.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::MAX_TEXT_BYTES;
use super::numbering::numeral;
use crate::notation::regex;

/// Only this many of a file's macros are expanded.
const MAX_MACROS: usize = 100;

pub fn text(source: &str) -> String {
    static HIDDEN: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(\\.)|(?m)^[ \t]*%.*\n|%.*|(?s)\\iffalse.*?\\fi\b|\\begin\{comment\}.*?\\end\{comment\}",
        )
    });
    let source = HIDDEN.replace_all(source, "$1");
    let (preamble, body) = source.split_once(r"\begin{document}").unwrap_or(("", &source));
    let body = body.split(r"\end{document}").next().unwrap_or_default();
    let author = preamble.find(r"\author").map_or("", |at| {
        let rest = &preamble[at..];
        group(&rest[r"\author".len()..]).map_or("", |(_, after)| &rest[..rest.len() - after.len()])
    });
    let header = preamble
        .lines()
        .filter(|line| [r"\lhead", r"\rhead", r"\chead"].iter().any(|it| line.starts_with(it)));
    let header = header.collect::<Vec<_>>().join("\n");
    structure(&expand_macros(format!("{header}\n{author}\n\n{body}"), &source))
}

/// Returns the text inside the braces at the start of `text`, and the text after them.
fn group(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start().strip_prefix('{')?;
    let mut depth = 1;
    let (end, _) = text.char_indices().take(2000).find(|(_, c)| {
        depth += i32::from(*c == '{') - i32::from(*c == '}');
        depth == 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

/// Expands the macros with at most one argument that `source` defines. It starts with the last
/// definition, which may use earlier ones.
fn expand_macros(mut text: String, source: &str) -> String {
    static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\*?\{?(\\[A-Za-z]+)\}?(\[1\]|#1)?")
    });
    let definitions: Vec<Captures> = DEFINITION.captures_iter(source).take(MAX_MACROS).collect();
    for found in definitions.iter().rev() {
        let Some((replacement, _)) = group(&source[found.get_match().end()..]) else { continue };
        text = text.replace(&format!("{}{{{replacement}}}", &found[0]), "");
        let mut result = String::new();
        let mut rest = text.as_str();
        while let Some((before, after)) =
            rest.split_once(&found[1]).filter(|_| result.len() <= MAX_TEXT_BYTES)
        {
            result += before;
            rest = after;
            match group(after).filter(|_| found.get(2).is_some()) {
                _ if after.starts_with(char::is_alphabetic) => result += &found[1],
                Some((argument, after)) => {
                    result += &replacement.replace("#1", argument);
                    rest = after;
                }
                None => result += replacement,
            }
        }
        text = result + rest;
        // The file will be refused as too long, and each further macro could make it much longer.
        if text.len() > 2 * MAX_TEXT_BYTES {
            break;
        }
    }
    text
}

fn structure(text: &str) -> String {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        let argument = r"\{((?:[^{}]|\{[^{}]*\})*)\}";
        // The limit on `[` keeps each unclosed bracket from being searched to the end of the file.
        let options = r"(?:\[([^\[\]]*(?:\[[^\[\]]*){0,3})\])?";
        regex(&format!(
            r"(?x) \\(begin|end)\{{(\w+)\*?\}}{options}(?:\{{[lcrp|\ ](?:[lcrpX|@\ ]|\{{[^{{}}]*\}})*\}})?
            | \\(item|question|part)\b\s*{options}
            | \\((?:sub)*section|paragraph|title|author|date|[lrc]head)(\*?){argument}
            | \\(?:label|[vh]space\*?|thanks|setlength\{{[^{{}}]*\}})\{{[^{{}}]*\}}
            | \\(?:maketitle|hline|(?:top|mid|bottom)rule|centering|(?:big|med|small)skip|newpage|hfill|[lL]arge)\b
            | \\\\(?:\[\w+\])? | \\(?:newline|par|and)\b | \\?& | ~ | \n"
        ))
    });
    let mut lists: Vec<(&str, usize)> = Vec::new();
    let (mut sections, mut in_table) = (0, false);
    let plain = COMMAND.replace_all(text, |found: &Captures| {
        let part = |index| found.get(index).map_or("", |it| it.as_str());
        match (part(1), part(2), part(4), part(6)) {
            (
                "begin",
                name @ ("enumerate" | "itemize" | "description" | "questions" | "parts"),
                ..,
            ) => {
                lists.push((list_format(name, part(3), lists.len()), 0));
            }
            ("end", "enumerate" | "itemize" | "description" | "questions" | "parts", ..) => {
                lists.pop();
            }
            (edge, "tabular" | "tabularx" | "longtable", ..) => in_table = edge == "begin",
            ("begin", ..) if part(3).len() > 4 => return format!("\n{}\n", part(3)),
            (.., "item", _) if !part(5).is_empty() => return format!("\n{}\t", part(5)),
            (.., "item" | "question" | "part", _) => {
                let indent = "  ".repeat(lists.len().saturating_sub(1).min(4));
                let Some((format, count)) = lists.last_mut() else { return "\n".to_owned() };
                *count += 1;
                return format!(
                    "\n{indent}{} ",
                    numeral(format, *count).map_or("-".into(), |it| it + ")")
                );
            }
            (.., "author") => {
                return format!(
                    "\nAuthors: {}\n",
                    part(8).replace(r"\and", ",").replace(r"\\", "\n")
                );
            }
            (.., "section") if part(7).is_empty() => {
                sections += 1;
                return format!("\n\n{sections}. {}\n", part(8));
            }
            (.., heading) if !heading.is_empty() => return format!("\n\n{}\n", part(8)),
            _ => {}
        }
        let replacement = match &found[0] {
            "&" if in_table => "|",
            "\n" if in_table => " ",
            r"\&" => "&",
            "&" | "~" => " ",
            "\n" | r"\newline" | r"\par" | r"\and" => "\n",
            other
                if other.starts_with(r"\\")
                    || part(2).contains("tab")
                    || part(2) == "enumerate" =>
            {
                "\n"
            }
            _ => " ",
        };
        replacement.to_owned()
    });
    plain.into_owned()
}

/// Returns the format of a list's labels, under the name that Word uses for that format.
fn list_format(name: &str, options: &str, depth: usize) -> &'static str {
    let options = options.to_lowercase();
    let sample = options.trim_matches(|c: char| !c.is_alphanumeric());
    match name {
        "itemize" | "description" => "bullet",
        _ if options.contains("alph") || sample == "a" || sample.ends_with(" a") => "lowerLetter",
        _ if options.contains("roman") || sample == "i" => "lowerRoman",
        _ if depth == 1 && options.is_empty() => "lowerLetter",
        _ => "decimal",
    }
}
