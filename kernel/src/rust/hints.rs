//! Mends for the Rust errors that come of notebooks and of WebGL habits, which rustc cannot know.

use std::collections::BTreeMap;
use std::path::Path;

use evcxr::CompilationError;

pub enum Loss {
    /// It was moved, or lasted for one cell only.
    NotKept,
    TypeChanged,
}

/// The variables that earlier cells had, and no longer keep.
pub type Unavailable = BTreeMap<String, Loss>;

pub fn hint(error: &CompilationError, unavailable: &Unavailable) -> Option<String> {
    let message = error.message();
    let name = message.split('`').nth(1).unwrap_or("");
    let is_canvas = message.contains("Canvas`");
    if message.starts_with("couldn't read `") && Path::new(name).is_relative() {
        return Some(format!(
            "a cell is not compiled in the notebook's folder. To read a file there, use `std::fs::read_to_string({name:?})?`"
        ));
    }
    match error.code()? {
        "E0425" => Some(match unavailable.get(name)? {
            Loss::NotKept => format!(
                "an earlier cell had `{name}`, but could not keep it. If it was moved, run that cell again and pass `&{name}`. \
                 A closure, an iterator or a borrow lasts for one cell only: use a `fn`, or collect it"
            ),
            Loss::TypeChanged => {
                format!("`{name}` was lost when its type was defined anew: run the cell that made it again")
            }
        }),
        "E0609" if is_canvas && !name.contains(char::is_lowercase) => {
            Some(format!("constants stand alone: write `{name}`"))
        }
        "E0599" if is_canvas && name.contains(char::is_uppercase) => {
            let snake: String = name
                .chars()
                .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()))
                .collect();
            Some(format!(
                "WebGL's calls are in snake case, like `{snake}`. Set-up takes `program`, `uniform`, `attribute` and `texture`"
            ))
        }
        "E0308" if error.json.to_string().contains("expected `f32`, found `f64`") => {
            Some("a number from an earlier cell is an f64: write `as f32` after it".into())
        }
        _ => None,
    }
}

/// For a cell that did not compile as Rust.
pub fn is_stray_glsl(cell: &str) -> bool {
    !cell.contains('"')
        && cell.lines().any(|line| {
            ["%%", "#version", "void main"].iter().any(|start| line.trim_start().starts_with(start))
        })
}
