//! `%%vertex`, `%%fragment` and `%%glsl` cells: checks an edit, puts it in force, and shows the scene again.

use super::comments::Comments;
use super::header::{GlslCell, Kind, Named};
use super::include::Expanded;
use super::scenes::Scenes;
use crate::client;
use crate::display::Bundle;
use crate::figures::live::Live;
use crate::session::Session;
use crate::settings::time_limit;
use crate::values::error::{Error, Result};
use crate::values::protocol::Compile;
use crate::values::recording::Recording;
use crate::values::shader_text::ShaderText;
use crate::values::view::Control;

pub struct Checked<'a> {
    name: &'a str,
    text: ShaderText,
    controls: Vec<Control>,
}

pub fn check<'a>(name: &'a str, cell: &GlslCell, source: &Expanded) -> Result<Option<Checked<'a>>> {
    let Kind::Stage(stage) = cell.kind else { return Ok(None) };
    let mut text = source.shader(stage);
    text.name = Some(name.into());
    let uniforms = client::ask(Compile { shader: text.clone(), time_limit: time_limit()? })?;
    let controls = Comments::new(source, &source.parse()).controls(&uniforms)?;
    let widgets = controls.iter().filter(|control| control.kind.is_widget());
    text.initial_values =
        widgets.map(|control| (control.uniform.as_str().into(), control.start[..].into())).collect();
    Ok(Some(Checked { name, text, controls }))
}

/// `named` holds the new text of the cell `name`. Gives the output, and the scene if it shows one.
pub fn define(
    session: &Session,
    scenes: &Scenes,
    name: &str,
    named: &Named,
) -> Result<(Bundle, Option<Recording>)> {
    // A snippet's own includes must be there, even before a shader uses it.
    let mut shaders = Vec::from_iter(check(name, &named[name], &Expanded::of(&named[name], named)?)?);
    for (other, cell) in
        named.iter().filter(|(other, cell)| *other != name && matches!(cell.kind, Kind::Stage(_)))
    {
        // The file that another cell includes may be gone, which is no fault of this one.
        if let Some(source) = Expanded::of(cell, named).ok().filter(|source| source.included.contains(name)) {
            shaders.extend(check(other, cell, &source)?);
        }
    }
    let put = |name: &str, text: &ShaderText| {
        session.define_shader(name, text).map_err(|error| Error::new(format!("cannot keep {name}: {error}")))
    };
    let last_good: Vec<_> =
        shaders.iter().filter_map(|shader| Some((shader.name, session.shader(shader.name)?))).collect();
    shaders.iter().try_for_each(|shader| put(shader.name, &shader.text))?;
    show(scenes, name, &shaders, named)
        .inspect_err(|_| last_good.iter().for_each(|(name, text)| drop(put(name, text))))
}

fn show(
    scenes: &Scenes,
    name: &str,
    edited: &[Checked],
    named: &Named,
) -> Result<(Bundle, Option<Recording>)> {
    let text = match scenes.redrawn(&edited.iter().map(|shader| shader.name).collect::<Vec<_>>()) {
        None if edited.is_empty() => format!("{name} is ready for `#include {name}`."),
        None if edited[0].name == name => format!("{name} compiles, and is ready for `gl.program`."),
        None => format!("{name} is ready, and the shaders that include it follow."),
        // An edit that touches both stages passes through this state, so the text stays in force.
        Some(Err(error)) => {
            format!("{name} compiles and is in force, but the last picture cannot be drawn with it. {error}")
        }
        Some(Ok(scene)) => {
            let mut controls: Vec<_> = edited.iter().flat_map(|shader| shader.controls.clone()).collect();
            let partners = scene.view.recording.shader_names().into_iter();
            for partner in partners.filter(|partner| edited.iter().all(|shader| shader.name != *partner)) {
                let checked = named
                    .get(partner)
                    .and_then(|cell| check(partner, cell, &Expanded::of(cell, named).ok()?).ok()?);
                controls.extend(checked.into_iter().flat_map(|shader| shader.controls));
            }
            // Another draw may have a uniform of the same name and another type, which then gets no control.
            let add = |live: Live, control: Control| {
                live.with(None, &control.uniform, control.kind).unwrap_or(live)
            };
            let live = controls.into_iter().fold(scene, add);
            return Ok((live.output()?, Some(live.view.recording)));
        }
    };
    Ok((Bundle { text, ..Bundle::default() }, None))
}
