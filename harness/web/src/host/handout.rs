//! Turns a handout's Markdown into HTML. HTML inside it is shown as text.

use pulldown_cmark::{CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

/// `files` is the address of the folder that the handout's relative links lead into.
pub fn to_html(markdown: &str, files: &str) -> String {
    let target = |url: CowStr<'_>| -> CowStr<'static> {
        match url.split_once(':') {
            Some(("http" | "https" | "mailto", _)) => url.to_string(),
            None if url.starts_with('#') => url.to_string(),
            _ => format!("{files}/{}", url.trim_start_matches("./")),
        }
        .into()
    };
    // The page has the only heading of the first level.
    let lower = |level: HeadingLevel| HeadingLevel::try_from(level as usize + 1).unwrap_or(level);
    // A comment is not meant to be read.
    let mut is_comment = false;
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
        .filter(|event| {
            let (Event::Html(text) | Event::InlineHtml(text)) = event else { return true };
            let is_shown = !is_comment && !text.trim_start().starts_with("<!--");
            is_comment = !is_shown && !text.contains("-->");
            is_shown
        });
    let events = events.map(|mut event| {
        match &mut event {
            Event::Html(text) | Event::InlineHtml(text) => return Event::Text(text.clone()),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                *dest_url = target(dest_url.clone())
            }
            Event::Start(Tag::Heading { level, .. }) | Event::End(TagEnd::Heading(level)) => {
                *level = lower(*level)
            }
            _ => {}
        }
        event
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_and_scripts_stay_text_and_links_lead_to_the_handouts_files() {
        let text = "# A\n<!-- not\nthis -->\n\n<script>x</script>\n\n[a](javascript:x) ![b](./b.png) [c](https://example.org)";
        let page = super::to_html(text, "/f");
        for part in [
            "<h2>A</h2>",
            "&lt;script&gt;",
            "\"/f/javascript:x\"",
            "src=\"/f/b.png\"",
            "\"https://example.org\"",
        ] {
            assert!(page.contains(part) && !page.contains("this"), "{page}");
        }
    }
}
