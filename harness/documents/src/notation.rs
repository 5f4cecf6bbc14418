//! Rewrites the mathematics and markup of every format in one plain notation, such as `O(√(n))` and
//! `n^(1/2)`.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

/// The character that replaces a picture, or a symbol that a file draws instead of storing as text.
pub const PICTURE: char = '\u{fffc}';

/// Patterns and their replacements, which are applied in order. `GROUP` matches a pair of braces
/// with up to two levels of braces inside, and `STYLE` matches a LaTeX font command. A pattern that
/// searches for a distant closing mark has a row of its own: as an alternative to another pattern,
/// it would search the rest of the text again before each match of that one.
const REWRITES: &[(&str, &str)] = &[
    // Line endings, and text that is struck out or hidden.
    (r"\r\n?|[\f\v\u{2028}\u{2029}]", "\n"),
    (r"(?s)<!--.*?-->", ""),
    (r"~~[^~\n]+~~", ""),
    (r"(?s)<(?:s|del|strike)>.*?</(?:s|del|strike)>", ""),
    (
        r"\\(?:sout|st|[xb]?cancel)GROUP|[\u{200b}-\u{200f}\u{2061}-\u{2064}\u{305}\u{ad}\u{fe0f}]",
        "",
    ),
    // HTML, which Markdown allows.
    (r"<sup>([^<]*)</sup>", "^($1)"),
    (r"<sub>([^<]*)</sub>", "_($1)"),
    (r"</t[dh]>\s*", "|"),
    (r"<br ?/?>", " "),
    (
        r"</?(?:[biup]|em|strong|code|span|div|h\d|li|[ou]l|t[dhr]|table|tbody|thead)(?: \w+=[^<>]*)?>",
        "",
    ),
    (r"!\[[^\]\n]*\]\([^)\n]*\)", "\u{fffc}"),
    (r"<img [^<>]*>", "\u{fffc}"),
    (r"\\includegraphics(?:\[[^\[\]]*\])?GROUP", "\u{fffc}"),
    (r"&radic;|&#8730;|\u{f0d6}", "√"),
    (r"&Theta;|\\(?:var)?[Tt]heta|[θϑϴƟӨ\u{f051}\u{f071}]", "Θ"),
    (r"&Omega;|\\Omega", "Ω"),
    (r"&nbsp;", " "),
    (r"&frac12;", "(1/2)"),
    // LaTeX's mathematics.
    (
        r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|textstyle|bf|it|rm|em|cal|noindent)\b|\\[()\[\]!]|\$",
        "",
    ),
    (r"\\[,;: ]|\\q?quad\b", " "),
    (r"\\(?:boxed|fbox)GROUP", " Answer: $1"),
    (r"\\textsuperscriptGROUP", "^{$1}"),
    (r"\\textsubscriptGROUP", "_{$1}"),
    (r"STYLEGROUP", "$1"),
    (r"STYLEGROUP", "$1"),
    (r"STYLE", ""),
    (r"\\(?:[bB]ig[oO]h?|Oh?|order)GROUP", "O($1)"),
    (r"\\(?:[bB]ig[oO]h?|Oh?)\b", "O"),
    (r"\\[dtc]?frac\s*(\d)\s*(\d)", "($1/$2)"),
    (r"\\(?:[dtcs]|nice)?frac\s*GROUP\s*GROUP", "(($1)/($2))"),
    (r"\\sqrt\s*\[(\d+)\]\s*GROUP", "($2)^(1/$1)"),
    (r"\\(?:sqrt|surd)", "√"),
    (r"\\(?:cdot|times|ast)\b|[·⋅×∗∙]", "*"),
    (r"\\l(?:floor|ceil)", "⌊"),
    (r"\\r(?:floor|ceil)", "⌋"),
    (r"\\(?:to|[Rr]ightarrow|Longrightarrow|implies|therefore)\b|[-=]+>|[⇒⟹⟶∴]", "→"),
    (r"\\(?:neq?|notin)\b|[≠∉]|!=", "≠"),
    (r"\\in\b", "∈"),
    (r"\\leq?\b", "≤"),
    (r"\\geq?\b", "≥"),
    (r"\\(log|lg|ln)", " $1"),
    (r"\\([_.#%&*^{}])", "$1"),
    // Markdown. An asterisk may also mean a power or a product.
    (r"(\b[nN2]|\))(?:\*\*| \*\* )(\.?\d|\(\.?\d|n\b)", "$1^$2"),
    (r"\^([\d./]+)\^", "^($1)"),
    (r"~(\d+)~", "_($1)"),
    (r"\*\*+|`+|\b__|__\b", ""),
    (r"\B\*([^*\s](?:[^*\n]*[^*\s])?)\*\B", "$1"),
    (r"\b_([^_\s({][^_\n]*)_\b", "$1"),
    // Letters and signs that look like others.
    (r"[ΟО]\s?\(", "O("),
    (r"[⁄∕]", "/"),
    (r"−", "-"),
    (r"[’‘]", "'"),
];

/// Returns the text in the plain notation.
pub fn plain(text: &str) -> String {
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let group = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}";
        let style = r"\\(?:math(?:cal|rm|bf|it|scr|sf|tt|bb)|text(?:bf|it|tt|rm|sc)?|emph|underline|operatorname|boldsymbol|bm|ensuremath|mbox)\b\s*";
        let rule = |&(pattern, by): &(&str, _)| {
            (regex(&pattern.replace("GROUP", group).replace("STYLE", style)), by)
        };
        REWRITES.iter().map(rule).collect()
    });
    let text: String = spell_out_scripts(text).nfkc().collect();
    RULES.iter().fold(text, |text, (pattern, by)| pattern.replace_all(&text, *by).into_owned())
}

/// Rewrites superscripts and subscripts with `^` and `_`. Unicode normalisation would otherwise
/// turn `n²` into `n2`.
fn spell_out_scripts(text: &str) -> String {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\^?([⁰¹²³⁴-⁹ⁿ⁽½¼¾⅓](?:[⁰¹²³⁴-⁹ⁿ⁺⁻⁽⁾ᐟ]|[/⁄.·˙⋅][⁰¹²³⁴-⁹₀-₉])*)|([₀-₉]+)")
    });
    let spelled = SCRIPT.replace_all(text, |found: &Captures| match found.get(1) {
        Some(high) => {
            let high = high.as_str().replace('ᐟ', "/").replace(['·', '˙', '⋅'], ".");
            let raised = found[0].starts_with('^') || !high.starts_with(['½', '¼', '¾', '⅓']);
            format!("{}({high})", if raised { "^" } else { "" })
        }
        None => format!("_({})", &found[0]),
    });
    spelled.into_owned()
}

/// Compiles one of our own patterns.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
