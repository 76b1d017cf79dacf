//! `%%vertex`, `%%fragment` and `%%glsl` cells: checks an edit, puts it in force, and shows the scene again.

use shaderbook::host::{self, Session, ShaderText};

use super::Named;
use super::comments::{self, Control};
use super::header::{Cell, Kind};
use super::include::Expanded;
use crate::frontend::{Data, Failure, data_of, text_data};

struct Checked<'a> {
    name: &'a str,
    text: ShaderText,
    controls: Vec<Control>,
}

fn check<'a>(name: &'a str, cell: &Cell, named: &Named) -> Result<Option<Checked<'a>>, Failure> {
    let Kind::Stage(stage) = cell.kind else { return Ok(None) };
    let source = Expanded::of(cell, named)?;
    let mut text = source.shader(stage);
    text.name = Some(name.into());
    let controls = comments::controls(&source, &host::compile(&text)?)?;
    Ok(Some(Checked { name, text, controls }))
}

/// `named` holds the new text of the cell `name`.
pub fn define(session: &Session, name: &str, named: &Named) -> Result<Data, Failure> {
    // A snippet's own includes must be there, even before a shader uses it.
    Expanded::of(&named[name], named)?;
    let mut shaders = Vec::new();
    for (other, cell) in named {
        // The file that another cell includes may be gone, which is no fault of this one.
        if other == name || Expanded::of(cell, named).is_ok_and(|source| source.included.contains(name)) {
            shaders.extend(check(other, cell, named)?);
        }
    }
    let put = |name: &str, text: &ShaderText| {
        session
            .define_shader(name, text)
            .map_err(|error| Failure::new("Error", format!("cannot keep {name}: {error}")))
    };
    let last_good: Vec<_> =
        shaders.iter().filter_map(|shader| Some((shader.name, session.shader(shader.name)?))).collect();
    shaders.iter().try_for_each(|shader| put(shader.name, &shader.text))?;
    show(session, name, &shaders, named)
        .inspect_err(|_| last_good.iter().for_each(|(name, text)| drop(put(name, text))))
}

fn show(session: &Session, name: &str, edited: &[Checked], named: &Named) -> Result<Data, Failure> {
    let scene = edited.iter().find_map(|shader| host::redrawn_scene(session, shader.name).transpose());
    match scene {
        None if edited.is_empty() => Ok(text_data(format!("{name} is ready for `#include {name}`."))),
        None if edited[0].name == name => {
            Ok(text_data(format!("{name} compiles, and is ready for `gl.program`.")))
        }
        None => Ok(text_data(format!("{name} is ready, and the shaders that include it follow."))),
        // An edit that touches both stages passes through this state, so the text stays in force.
        Some(Err(error)) => Ok(text_data(format!(
            "{name} compiles and is in force, but the last picture cannot be drawn with it. \
             Edit the other shader to suit, or run the Rust cell again.\n\n{error}"
        ))),
        Some(Ok(scene)) => {
            let mut controls: Vec<_> = edited.iter().flat_map(|shader| shader.controls.clone()).collect();
            for partner in host::shader_names(&scene)
                .iter()
                .filter(|partner| edited.iter().all(|shader| shader.name != *partner))
            {
                let checked = named.get(partner).and_then(|cell| check(partner, cell, named).ok().flatten());
                controls.extend(checked.into_iter().flat_map(|shader| shader.controls));
            }
            Ok(data_of(host::bundle(&comments::apply(scene, &controls))?))
        }
    }
}
