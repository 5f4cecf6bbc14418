//! Extracts the text of a Word file, including superscripts, equations, list labels and tables.

use std::io::Cursor;

use super::Text;
use super::numbering::Lists;
use super::xml::{Element, Package};
use crate::notation::PICTURE;

pub fn text(bytes: &[u8]) -> Text {
    let refuse = |_| "it is not a valid Word file (.docx)".to_owned();
    let mut package =
        Package::new(Cursor::new(bytes)).map_err(anyhow::Error::from).map_err(refuse)?;
    let body = Element::read(&mut package, "word/document.xml").map_err(refuse)?;
    let mut part =
        |name: &str| Element::read(&mut package, &format!("word/{name}.xml")).unwrap_or_default();
    let mut extractor = TextExtractor { lists: Lists::new(part("numbering"), part("styles")) };
    let headers =
        ["header1", "header2", "header3"].map(|name| extractor.children_text(&part(name)));
    let text = headers.concat() + &extractor.children_text(&body);
    // U+E000 and U+E001 mark the start and the end of a superscript. Word may split one superscript
    // into several runs, so adjacent ones are joined.
    Ok(text.replace("\u{e001}\u{e000}", "").replace('\u{e000}', "^(").replace('\u{e001}', ")"))
}

struct TextExtractor {
    lists: Lists,
}

impl TextExtractor {
    fn children_text(&mut self, element: &Element) -> String {
        element.children.iter().map(|child| self.element_text(child)).collect()
    }

    fn element_text(&mut self, element: &Element) -> String {
        match element.name.as_str() {
            "t" => element.text.clone(),
            "tab" => "\t".to_owned(),
            "br" | "cr" => "\n".to_owned(),
            "noBreakHyphen" => "-".to_owned(),
            "sym" => {
                let code =
                    element.attribute("char").and_then(|hex| u32::from_str_radix(hex, 16).ok());
                code.and_then(char::from_u32).unwrap_or(PICTURE).to_string()
            }
            "p" => {
                let label = element.child("pPr").and_then(|properties| self.lists.next(properties));
                format!("{}{}\n", label.unwrap_or_default(), self.children_text(element))
            }
            "r" => self.run(element),
            "tc" => self.children_text(element).trim().replace(['\n', '\t'], "; ") + " | ",
            "tr" => format!("| {}\n", self.children_text(element)),
            "drawing" | "pict" | "object" => {
                let text_box = self.children_text(element);
                if text_box.is_empty() { PICTURE.to_string() } else { text_box }
            }
            "del" | "moveFrom" | "Fallback" => String::new(),
            name if name.ends_with("Pr") => String::new(),
            _ => self.equation(element).unwrap_or_else(|| self.children_text(element)),
        }
    }

    fn run(&mut self, run: &Element) -> String {
        let text = self.children_text(run);
        let Some(style) = run.child("rPr").filter(|_| !text.trim().is_empty()) else { return text };
        let is_on = |name| {
            style.child(name).is_some() && !matches!(style.setting(name), Some("0" | "false"))
        };
        let raised = style.setting("position").and_then(|by| by.parse::<i32>().ok()) > Some(2);
        match style.setting("vertAlign") {
            _ if ["strike", "dstrike", "vanish"].into_iter().any(is_on) => String::new(),
            Some("subscript") => format!("_({text})"),
            height if raised || height == Some("superscript") => format!("\u{e000}{text}\u{e001}"),
            _ => text,
        }
    }

    fn equation(&mut self, element: &Element) -> Option<String> {
        let mut part =
            |name| element.child(name).map(|child| self.children_text(child)).unwrap_or_default();
        Some(match element.name.as_str() {
            "rad" => match part("deg").trim() {
                "" => format!("√({})", part("e")),
                degree => format!("({})^(1/{degree})", part("e")),
            },
            "sSup" => format!("{}^({})", part("e"), part("sup")),
            "sSub" => format!("{}_({})", part("e"), part("sub")),
            "sSubSup" => format!("{}_({})^({})", part("e"), part("sub"), part("sup")),
            "f" => format!("(({})/({}))", part("num"), part("den")),
            "func" => format!("{} {}", part("fName"), part("e")),
            "d" => {
                let terms = element.children.iter().filter(|child| child.name == "e");
                format!(
                    "({})",
                    terms.map(|term| self.children_text(term)).collect::<Vec<_>>().join(",")
                )
            }
            _ => return None,
        })
    }
}
