//! Writes a shader as a notebook, with a cell for each tab.

use std::path::{Path, absolute};

use serde_json::{Value, json};

use super::tabs::{Media, Project, Tab};
use crate::canvas::layers::canvas_format;
use crate::cells::Kind;
use crate::display::file;
use crate::values::error::{Result, bail};

const LICENCE: &str = "Licence: [CC BY-NC-SA 3.0](https://creativecommons.org/licenses/by-nc-sa/3.0/), which is \
    Shadertoy's default, unless a comment in the code names another.";

/// Text that means nothing to Markdown, HTML or MathJax.
fn plain(text: &str) -> String {
    let escaped = |character: char| match character {
        // MathJax finds no delimiter that is in an element of its own.
        '$' | '\\' => format!("<span>&#{};</span>", character as u32),
        '&' | '<' | '>' | '*' | '_' | '`' | '[' | ']' | '#' | '~' | '|' | '@' => {
            format!("&#{};", character as u32)
        }
        '\n' => "<br>".into(),
        _ if character.is_control() => " ".into(),
        _ => character.into(),
    };
    text.trim().chars().map(escaped).collect()
}

fn heading(project: &Project) -> String {
    let (info, given) =
        (&project.info, |text: &Option<String>| text.as_deref().map(plain).filter(|text| !text.is_empty()));
    let mut paragraphs = vec![format!("# {}", given(&info.name).unwrap_or("Untitled".into()))];
    let author =
        given(&info.username).map_or("From Shadertoy".into(), |name| format!("By {name}, on Shadertoy"));
    paragraphs.push(
        match info.id.as_deref().filter(|id| id.chars().all(|c| c.is_ascii_alphanumeric()) && !id.is_empty())
        {
            Some(id) => format!("{author}: <https://www.shadertoy.com/view/{id}>"),
            None => author + ".",
        },
    );
    paragraphs.push(LICENCE.into());
    paragraphs.extend(given(&info.description).map(|text| format!("<blockquote>{text}</blockquote>")));
    if !project.notes.is_empty() {
        let notes: String =
            project.notes.iter().map(|note| format!("<li>{}</li>", plain(&note.replace('`', "")))).collect();
        paragraphs.extend(["It differs from Shadertoy here:".into(), format!("<ul>{notes}</ul>")]);
    }
    paragraphs.join("\n\n")
}

fn quoted(word: &str) -> String {
    match word.split_once('=') {
        Some((name, value)) if !value.chars().all(|c| c.is_alphanumeric() || "_-.,:/".contains(c)) => {
            format!("{name}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
        }
        _ => word.into(),
    }
}

fn source(tab: &Tab, common: &[String]) -> String {
    let words = tab.words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
    if tab.kind() == Kind::Snippet {
        return format!("%%glsl {words}\n{}", tab.code);
    }
    let includes: String = common.iter().map(|name| format!("#include {name}\n")).collect();
    format!("%%shader {words}\n{includes}{}", tab.code)
}

fn notebook(project: &Project) -> Value {
    let lines = |text: &str| json!(text.split_inclusive('\n').collect::<Vec<_>>());
    let mut cells = vec![
        json!({ "cell_type": "markdown", "id": "about", "metadata": {}, "source": lines(&heading(project)) }),
    ];
    cells.extend(project.tabs.iter().map(|tab| {
        json!({
            "cell_type": "code",
            "execution_count": null,
            "id": tab.words[0].to_lowercase(),
            "metadata": {},
            "outputs": [],
            "source": lines(&source(tab, &project.common())),
        })
    }));
    let kernel = json!({ "display_name": "shaderbook", "language": "rust", "name": "shaderbook" });
    json!({ "cells": cells, "metadata": { "kernelspec": kernel }, "nbformat": 4, "nbformat_minor": 5 })
}

#[derive(Default)]
pub struct Import<'a> {
    /// Chooses among the shaders of a file that has several.
    pub id: Option<&'a str>,
    pub size: Option<[u32; 2]>,
    /// Of the Image tab's still.
    pub frame: Option<u32>,
    /// The folder of Shadertoy's stock pictures.
    pub media: Option<&'a Path>,
    pub overwrites: bool,
}

/// Returns the notes on what differs from Shadertoy.
pub fn import(json: &Path, out: &Path, options: &Import) -> Result<Vec<String>> {
    if !options.overwrites && out.symlink_metadata().is_ok() {
        bail!("{} is there already: choose another name, or replace it with --force", out.display());
    }
    options.size.map(|size| canvas_format(size.map(f64::from), false)).transpose()?;
    // A cell's paths start at its notebook. A folder beside it is named so that the two can move together.
    let folder = options.media.map(|folder| folder.canonicalize().unwrap_or(folder.into()));
    let home = absolute(out).ok().and_then(|out| out.parent()?.canonicalize().ok());
    let media = folder.as_deref().map(|folder| Media {
        folder,
        named: home.as_ref().and_then(|home| folder.strip_prefix(home).ok()).unwrap_or(folder),
    });
    let mut project = Project::with_media(json, options.id, options.size, media)?;
    if let Some(frame) = options.frame {
        project.image().words.insert(2, format!("frame={frame}"));
    }
    file::save(out, &["ipynb"], &mut |_| Ok(format!("{:#}\n", notebook(&project)).into()))?;
    Ok(project.notes)
}
