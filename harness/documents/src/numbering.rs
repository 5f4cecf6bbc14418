//! Computes the labels of numbered lists, which Word and LaTeX files do not store.

use std::collections::HashMap;

use super::xml::Element;

/// The lists of a Word file, and the number of items seen so far at each level of each list.
#[derive(Default)]
pub struct Lists {
    definitions: Element,
    styles: Element,
    counts: HashMap<String, [usize; 9]>,
}

impl Lists {
    pub fn new(definitions: Element, styles: Element) -> Lists {
        Lists { definitions, styles, ..Lists::default() }
    }

    /// The label of the next paragraph, if its `properties` put it in a list.
    pub fn next(&mut self, properties: &Element) -> Option<String> {
        let of_style = || {
            let style =
                self.styles.child_with("style", "styleId", properties.setting("pStyle")?)?;
            style.child("pPr")?.child("numPr")
        };
        let item = properties.child("numPr").or_else(of_style)?;
        let (id, level) = (item.setting("numId")?, item.setting("ilvl").unwrap_or("0"));
        let list = self.definitions.child_with("num", "numId", id)?;
        let definition = self.definitions.child_with(
            "abstractNum",
            "abstractNumId",
            list.setting("abstractNumId")?,
        )?;
        let definition = definition.child_with("lvl", "ilvl", level)?;
        let restart = list
            .child_with("lvlOverride", "ilvl", level)
            .and_then(|it| it.setting("startOverride"));
        let start: u16 = restart.or(definition.setting("start")).unwrap_or("1").parse().ok()?;
        let level: usize = level.parse().ok()?;
        let counts = self.counts.entry(id.to_owned()).or_default();
        let (count, deeper) = counts.get_mut(level..)?.split_first_mut()?;
        deeper.fill(0);
        *count += 1;
        let label = numeral(definition.setting("numFmt")?, usize::from(start) + *count - 1);
        Some(format!("{}{} ", "  ".repeat(level), label.map_or("-".to_owned(), |it| it + ")")))
    }
}

/// Writes a number in one of Word's list formats. Returns `None` for a bullet.
pub fn numeral(format: &str, count: usize) -> Option<String> {
    let roman = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"];
    match format {
        "bullet" | "none" => None,
        "lowerLetter" | "upperLetter" => ('a'..='z').nth(count.checked_sub(1)?).map(String::from),
        "lowerRoman" | "upperRoman" => roman.get(count.checked_sub(1)?).map(|it| it.to_string()),
        _ => Some(count.to_string()),
    }
}
