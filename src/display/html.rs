//! Pieces of HTML. They set no colours, so they suit light and dark themes alike.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::values::shared::Id;

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// The classes keep MathJax away from dollar signs in the user's text.
pub fn block(inner: &str) -> String {
    format!(r#"<div class="tex2jax_ignore mathjax_ignore">{inner}</div>"#)
}

pub fn paragraph(text: &str) -> String {
    format!(r#"<p style="margin:0.4em 0">{}</p>"#, escape(text))
}

pub fn image(mime: &str, bytes: &[u8], description: &str) -> String {
    format!(
        r#"<img src="data:{mime};base64,{}" alt="{}">"#,
        BASE64_STANDARD.encode(bytes),
        escape(description)
    )
}

pub struct Tile<'a> {
    pub label: &'a str,
    pub png: &'a [u8],
    pub width: u32,
    /// Whether a place in the PNG is that place in the picture, which a scale beside it would shift.
    pub is_bare: bool,
}

/// Pictures under their labels, in rows. In a narrow window the pictures shrink, and the labels do not.
pub fn tiles(tiles: &[Tile], columns: usize) -> String {
    let share = 100.0 / columns as f32;
    let tile = |Tile { label, png, width, is_bare }: &Tile| {
        let lines: String = label.lines().map(|line| format!("<div>{}</div>", escape(line))).collect();
        format!(
            r#"<div class="{}" style="display:inline-block;vertical-align:bottom;box-sizing:border-box;padding:0 8px 8px 0;width:{:.1}%;min-width:6em;max-width:{}px">{lines}{}</div>"#,
            if *is_bare { "shaderbook-tile" } else { "" },
            share - 0.1,
            width.max(&120) + 8,
            image("image/png", png, label).replacen("<img", r#"<img style="max-width:100%""#, 1)
        )
    };
    tiles
        .chunks(columns)
        .map(|row| format!("<div>{}</div>", row.iter().map(tile).collect::<String>()))
        .collect()
}

/// A custom element with one data attribute, and the script that defines it under the name in `tag`.
///
/// The script may be several modules, each after those that it imports.
pub fn element(kind: &str, script: &str, (name, data): (&str, &str), inner: &str) -> String {
    // Each version of a script has a tag of its own, so that outputs of different ages can share a page.
    let tag = format!("shaderbook-{kind}-{:.8}", Id::of(&script).to_string());
    let code: Vec<_> = script
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['/', '*']) && !line.starts_with("import "))
        .map(|line| line.trim_start_matches("export "))
        .collect();
    format!(
        "<{tag} data-{name}=\"{}\">{inner}</{tag}><script>{{ const tag = \"{tag}\";\n{}}}</script>",
        escape(data),
        code.join("\n")
    )
}

pub fn page(body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>shaderbook</title>\n<body style=\"font-family:sans-serif\">\n{body}\n</body>\n</html>\n"
    )
}
