//! The last picture that was shown with each named shader, kept in the kernel to be drawn again.

use std::collections::BTreeSet;
use std::collections::hash_map::{Entry, HashMap};
use std::mem;

use crate::canvas::program::look_up;
use crate::client;
use crate::figures::live::Live;
use crate::values::draw::Draw;
use crate::values::error::{Error, Result, bail};
use crate::values::limits::{RECORDED_BYTES, RECORDED_NESTING, RECORDED_STEPS};
use crate::values::recording::Recording;
use crate::values::shader_text::ShaderText;
use crate::values::validate::check_draw;
use crate::values::view::View;

#[derive(Default)]
pub struct Scenes(HashMap<String, View>);

impl Scenes {
    pub fn keep(&mut self, scene: &View) {
        self.0.extend(scene.shader_names().into_iter().map(|name| (name.into(), scene.clone())));
    }

    /// The last picture of one of these shaders, with every named shader at its latest text.
    /// An error starts with its fix.
    pub fn redrawn(&self, edited: &[&str]) -> Option<Result<Live>> {
        let scene = edited.iter().find_map(|name| self.0.get(*name).cloned())?;
        Some(redrawn(scene, edited))
    }
}

fn redrawn(mut view: View, edited: &[&str]) -> Result<Live> {
    let controls = mem::take(&mut view.controls);
    let frozen: BTreeSet<_> = view.results().flat_map(Recording::frozen_shader_names).collect();
    if let Some(name) = edited.iter().find(|name| frozen.contains(*name)) {
        bail!(
            "Run the Rust cell again.\n\nPast {RECORDED_STEPS} steps, {} MiB or {RECORDED_NESTING} passes of feedback, a canvas keeps \
             only a snapshot of its pixels, and some draws with {name} can no longer be made again.",
            RECORDED_BYTES >> 20
        );
    }
    let view = with_latest_shaders(&view).map_err(|error| {
        Error::new(format!(
            "Run the Rust cell again, or edit the other shader if the two do not fit.\n\n{error}"
        ))
    })?;
    // A control whose uniform the edit removed is left out.
    Ok(controls.into_iter().fold(Live::new(view), |live, control| {
        let Ok(live) = live.with(control.program, &control.uniform, control.kind) else { return live };
        control
            .followers
            .iter()
            .fold(live, |live, (name, role)| live.with_follower(name, *role).unwrap_or(live))
    }))
}

fn with_latest_shaders(view: &View) -> Result<View> {
    let latest =
        |text: &ShaderText| text.name.as_ref().map_or(Ok(text.clone()), |name| look_up(name, text.stage));
    let mut relinked = HashMap::new();
    let mut relink = |draw: &mut Draw, pass: &Recording| {
        draw.program = match relinked.entry(draw.program.id()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(client::link_program(
                latest(&draw.program.vertex)?,
                latest(&draw.program.fragment)?,
                draw.time_limit,
            )?),
        }
        .clone();
        check_draw(draw, &pass.format)
    };
    view.revised(&mut relink, client::transform_feedback)
}
