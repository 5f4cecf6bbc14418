//! Extracts the text of a PDF. A PDF stores only glyphs and lines with their positions, so powers,
//! roots, table cells and struck-out text are inferred from those positions.

use pdf_extract::{
    ColorSpace, Document, MediaBox, Object, OutputDev, OutputError, Path, PathOp, Transform,
};

use super::Text;
use crate::notation::PICTURE;

pub fn text(bytes: &[u8]) -> Text {
    let mut document = Document::load_mem(bytes).map_err(|_| "it is a damaged PDF")?;
    if document.is_encrypted() {
        return Err("it is locked with a password".to_owned());
    }
    if has_invisible_text(&document) {
        return Err("it is a scan, and automatically recognised text is not reliable".to_owned());
    }
    let has_pictures = remove_pictures(&mut document);
    let mut pages = Pages::default();
    pdf_extract::output_doc(&document, &mut pages).map_err(|_| "it is a damaged PDF")?;
    if has_pictures || pages.text.trim().is_empty() {
        pages.text.push(PICTURE);
    }
    Ok(pages.text)
}

fn has_invisible_text(document: &Document) -> bool {
    let pages =
        document.page_iter().filter_map(|page| document.get_and_decode_page_content(page).ok());
    let mut operations = pages.flat_map(|content| content.operations);
    operations.any(|it| it.operator == "Tr" && matches!(it.operands[..], [Object::Integer(3)]))
}

/// Empties every picture, because the library would parse its bytes as drawing commands. Returns
/// whether there were any.
fn remove_pictures(document: &mut Document) -> bool {
    let mut any = false;
    for stream in document.objects.values_mut().filter_map(|object| object.as_stream_mut().ok()) {
        if stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|name| name == b"Image")
        {
            stream.set_plain_content(Vec::new());
            any = true;
        }
    }
    any
}

/// A character on a page. Coordinates are in points, and y increases upwards.
#[derive(Clone)]
struct Glyph {
    text: String,
    left: f64,
    right: f64,
    y: f64,
    size: f64,
}

/// A thin horizontal line.
struct Stroke {
    left: f64,
    right: f64,
    y: f64,
}

impl Glyph {
    /// Finds a line that crosses the glyph's horizontal centre. `heights` is the allowed distance
    /// above the baseline, as a multiple of the font size.
    fn stroke_across<'a>(
        &self,
        strokes: &'a [Stroke],
        heights: std::ops::Range<f64>,
    ) -> Option<&'a Stroke> {
        let middle = (self.left + self.right) / 2.0;
        let from = strokes.partition_point(|stroke| stroke.y < self.y + heights.start * self.size);
        let mut near =
            strokes[from..].iter().take_while(|stroke| stroke.y < self.y + heights.end * self.size);
        near.find(|stroke| (stroke.left..stroke.right).contains(&middle))
    }
}

#[derive(Default)]
struct Pages {
    text: String,
    glyphs: Vec<Glyph>,
    strokes: Vec<Stroke>,
}

impl Pages {
    fn draw(&mut self, to: &Transform, path: &Path) -> Result<(), OutputError> {
        let points = path.ops.iter().flat_map(|op| match *op {
            PathOp::MoveTo(x, y) | PathOp::LineTo(x, y) | PathOp::CurveTo(.., x, y) => vec![(x, y)],
            PathOp::Rect(x, y, width, height) => vec![(x, y), (x + width, y + height)],
            PathOp::Close => Vec::new(),
        });
        let placed = points
            .map(|(x, y)| (x * to.m11 + y * to.m21 + to.m31, x * to.m12 + y * to.m22 + to.m32));
        let (xs, ys): (Vec<f64>, Vec<f64>) = placed.unzip();
        let span = |all: Vec<f64>| {
            all.iter().fold((f64::MAX, f64::MIN), |(low, high), it| (it.min(low), it.max(high)))
        };
        let ((left, right), (low, high)) = (span(xs), span(ys));
        if high - low < 1.5 && right - left > 2.0 {
            self.strokes.push(Stroke { left, right, y: (low + high) / 2.0 });
        }
        Ok(())
    }
}

impl OutputDev for Pages {
    fn output_character(
        &mut self,
        to: &Transform,
        width: f64,
        _: f64,
        size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        let (left, y) = (to.m31, to.m32);
        let right = left + width * size * to.m11.hypot(to.m12);
        let unknown = text.is_empty() || text.contains('\0');
        let text = if unknown { PICTURE.to_string() } else { text.replace('\u{f0d6}', "√") };
        self.glyphs.push(Glyph { text, left, right, y, size: size.abs() * to.m21.hypot(to.m22) });
        Ok(())
    }

    fn stroke(
        &mut self,
        to: &Transform,
        _: &ColorSpace,
        _: &[f64],
        path: &Path,
    ) -> Result<(), OutputError> {
        self.draw(to, path)
    }

    fn fill(
        &mut self,
        to: &Transform,
        _: &ColorSpace,
        _: &[f64],
        path: &Path,
    ) -> Result<(), OutputError> {
        self.draw(to, path)
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        self.strokes.sort_by(|a, b| a.y.total_cmp(&b.y));
        self.text += &lines(&self.glyphs, &self.strokes);
        self.glyphs.clear();
        self.strokes.clear();
        Ok(())
    }

    fn begin_page(
        &mut self,
        _: u32,
        _: &MediaBox,
        _: Option<(f64, f64, f64, f64)>,
    ) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}

/// Converts a page's glyphs to text, in the order in which they were drawn.
fn lines(glyphs: &[Glyph], strokes: &[Stroke]) -> String {
    let mut text = String::new();
    let Some(mut base) = glyphs.first() else { return text };
    let mut last = base;
    let mut in_script = false;
    for glyph in glyphs {
        let rise = (glyph.y - base.y) / base.size;
        let gap = (glyph.left - last.right) / base.size;
        // Root signs and tall brackets are often drawn above or below the baseline.
        let ignores_baseline =
            ["√", "(", ")"].contains(&glyph.text.as_str()) && rise.abs() < 1.6 && gap > -0.5;
        let script =
            glyph.size < 0.9 * base.size && (0.08..0.9).contains(&rise.abs()) && gap.abs() < 1.0;
        let script = script && (in_script || !ignores_baseline || rise.abs() > 0.2);
        let under_root = last.text == "√" && gap.abs() < 0.5;
        if in_script && !script {
            text.push(')');
        }
        if script && !in_script {
            text += if rise > 0.0 { "^(" } else { "_(" };
        } else if script && gap < -0.15 {
            text.push('/');
        } else if !script && !ignores_baseline && rise.abs() > 0.6 && !under_root {
            text += if rise < -1.9 { "\n\n" } else { "\n" };
        } else if !script {
            text += text_of_gap(last, glyph, gap, strokes);
        }
        if glyph.stroke_across(strokes, 0.15..0.42).is_none() {
            text += &glyph.text;
        }
        in_script = script;
        base = if script || ignores_baseline { base } else { glyph };
        last = glyph;
    }
    text + if in_script { ")\n" } else { "\n" }
}

/// Returns the text that a gap between two glyphs of a line represents. `gap` is a multiple of the
/// font size.
fn text_of_gap(last: &Glyph, glyph: &Glyph, gap: f64, strokes: &[Stroke]) -> &'static str {
    let bar = glyph
        .stroke_across(strokes, 0.45..1.2)
        .filter(|bar| (bar.left - glyph.left).abs() < 0.3 * glyph.size);
    match gap {
        _ if last.text == "√" => "",
        0.4..1.5 if bar.is_some_and(|bar| bar.right - bar.left < 6.0 * glyph.size) => "√",
        // A symbol was drawn here. If it were dropped, `O(√n)` would be read as `O(n)`.
        0.45.. if last.text == "(" || glyph.text == ")" => "\u{fffc}",
        1.1.. => "\t",
        0.15.. if last.text != " " && glyph.text != " " => " ",
        _ => "",
    }
}
