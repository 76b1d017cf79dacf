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
