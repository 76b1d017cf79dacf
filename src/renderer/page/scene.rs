//! A view as the JSON that `player/scene.d.ts` describes.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use crate::renderer::calls::{Call, Lowering, Pointer};
use crate::renderer::layout::{Layout, attachment_point};
use crate::values::constants::*;
use crate::values::draw::{Draw, TransformFeedback};
use crate::values::error::Result;
use crate::values::format::{Attachment, SAMPLES};
use crate::values::glsl_type::Base;
use crate::values::image::Image;
use crate::values::interface::{Linked, Variable};
use crate::values::numbers::Numbers;
use crate::values::orbit::{Motion, Role};
use crate::values::pixels::Pixels;
use crate::values::recording::Recording;
use crate::values::shared::{Id, Shared};
use crate::values::state::State;
use crate::values::step::{Clear, Step};
use crate::values::view::{Control, ControlKind, View, keyboard};

pub type Read<'a> = &'a mut dyn FnMut(&Recording, Attachment) -> Result<Pixels>;

struct Scene<'a, 'r> {
    view: &'a View,
    read: Read<'r>,
    resources: Map<String, Value>,
    passes: Vec<Value>,
    /// Each pass's position.
    positions: HashMap<Id, usize>,
}

/// Adds what the view reads to `resources`, which the views of a panel share.
pub fn json(view: &View, resources: &mut Map<String, Value>, read: Read) -> Result<Value> {
    let mut scene =
        Scene { view, read, resources: Map::new(), passes: Vec::new(), positions: HashMap::new() };
    for recording in view.feedback.iter().flatten() {
        recording.format.attachments().try_for_each(|attachment| scene.add_source(recording, attachment))?;
    }
    view.buffer_feedback.iter().flatten().try_for_each(|buffer| scene.add_feedback(buffer))?;
    scene.add_source(&view.recording, Attachment::Color(0))?;
    resources.append(&mut scene.resources);
    let control = |Control { label, kind, start, followers, .. }: &Control| {
        let zooms = followers.iter().any(|(_, role)| *role == Role::Zoom);
        json!({ "label": label, "kind": kind, "start": start, "zooms": zooms })
    };
    let targets = view.feedback.iter().map(|pair| pair.each_ref().map(Recording::id));
    let buffers = view.buffer_feedback.iter().map(|pair| pair.each_ref().map(Shared::id));
    Ok(json!({
        "passes": scene.passes,
        "shown": view.recording.id().to_string(),
        "controls": view.controls.iter().map(control).collect::<Vec<_>>(),
        "feedback": targets.chain(buffers).map(|pair| pair.map(|id| id.to_string())).collect::<Vec<_>>(),
    }))
}

fn setter(Variable { ty, .. }: &Variable) -> String {
    match (ty.base, ty.columns, ty.rows) {
        (Base::Float, 1, rows) => format!("uniform{rows}fv"),
        (Base::Float, columns, rows) if columns == rows => format!("uniformMatrix{rows}fv"),
        (Base::Float, columns, rows) => format!("uniformMatrix{columns}x{rows}fv"),
        (Base::Uint, _, rows) => format!("uniform{rows}uiv"),
        (.., rows) => format!("uniform{rows}iv"),
    }
}

fn program(Linked { vertex, fragment, interface }: &Linked) -> Value {
    let attributes = interface
        .attributes
        .iter()
        .filter(|attribute| attribute.used)
        .map(|attribute| (&attribute.name, attribute.location));
    let uniforms = interface.uniforms.iter().map(|uniform| {
        json!({ "name": uniform.name, "setter": setter(uniform), "unit": uniform.ty.sampler.map(|_| uniform.location) })
    });
    json!({
        "vertex": vertex.text,
        "fragment": fragment.text,
        "attributes": attributes.collect::<Vec<_>>(),
        "uniforms": uniforms.collect::<Vec<_>>(),
        "blocks": interface.blocks,
    })
}

/// The control that overrides a call's values.
fn driver(view: &View, draw: &Draw, call: &Call) -> Option<Value> {
    view.controls.iter().enumerate().rev().find_map(|(at, control)| match call {
        Call::Uniform(index, _) | Call::BlockMember(index, ..) => {
            let uniform = &draw.program.interface.uniforms[*index];
            if control.kind == ControlKind::Orbit {
                return Motion::of(view, control, draw, uniform)
                    .map(|motion| json!({ "control": at, "motion": motion }));
            }
            let scale = control.scales.iter().find(|(program, _)| *program == draw.program_id);
            (control.uniform == *uniform.name && control.reaches(draw))
                .then(|| json!({ "control": at, "scale": scale.map(|(_, scale)| scale) }))
        }
        Call::Texture(_, _, Some(image), _) => {
            (control.kind == ControlKind::Keyboard && *image == keyboard()).then(|| json!({ "control": at }))
        }
        _ => None,
    })
}

fn texels(size: [u32; 3], Layout { format, ty, .. }: Layout, bytes: &[u8]) -> Value {
    json!({ "size": size, "format": format, "type": ty, "bytes": BASE64_STANDARD.encode(bytes) })
}

/// WebGL takes integers only in the width that they are stored in.
fn narrowed(pixels: Pixels, mut layout: Layout, color: ColorFormat) -> Value {
    let width = color.channel_bytes();
    let types = match color.base() {
        Base::Int => [BYTE, SHORT, INT],
        Base::Uint => [UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT],
        _ => return texels(pixels.size, layout, &pixels.data.bytes),
    };
    layout.ty = types[width.ilog2() as usize] as u32;
    let bytes = pixels.data.iter().flat_map(|value| (value as i64).to_le_bytes().into_iter().take(width));
    texels(pixels.size, layout, &bytes.collect::<Vec<_>>())
}

impl Scene<'_, '_> {
    fn add(&mut self, id: Id, resource: impl FnOnce() -> Value) {
        self.resources.entry(id.to_string()).or_insert_with(resource);
    }

    fn add_buffer(&mut self, id: Id, numbers: &Numbers) {
        self.add(id, || json!({ "bytes": BASE64_STANDARD.encode(&numbers.bytes) }));
    }

    fn add_feedback(&mut self, feedback: &Shared<TransformFeedback>) -> Result<()> {
        if feedback.draw().is_none() {
            self.add_buffer(feedback.id(), &feedback.numbers);
            return Ok(());
        }
        let at = self.add_pass(feedback.id(), &feedback.pass)?;
        self.passes[at]["capture"] =
            json!({ "varying": feedback.varying, "bytes": feedback.numbers.bytes.len() });
        Ok(())
    }

    fn add_image(&mut self, image: &Shared<Image>) -> Result<()> {
        if self.resources.contains_key(&image.id().to_string()) {
            return Ok(());
        }
        let (layout, levels, mut parts) = (Layout::of_image(image), image.levels(), Vec::new());
        for (level, own) in levels.iter().enumerate() {
            if let Image::Pixels(pixels) = own {
                parts.push(
                    json!({ "level": level, "texels": texels(pixels.size, layout, &pixels.data.bytes) }),
                );
            }
            let Some((layers, attachment)) = own.rendered() else { continue };
            for (layer, recording) in layers.iter().enumerate() {
                self.add_source(recording, attachment)?;
                let at = recording.format.attachments().position(|own| own == attachment);
                parts.push(json!({ "level": level, "layer": layer, "pass": recording.id().to_string(), "attachment": at }));
            }
        }
        let picture = json!({ "size": image.size(), "internal": layout.internal, "levels": levels.len(), "parts": parts });
        self.add(image.id(), || picture);
        Ok(())
    }

    /// A snapshot cannot be drawn again, so its pass holds the attachments that are read.
    fn add_source(&mut self, recording: &Recording, attachment: Attachment) -> Result<()> {
        let (at, format) = (self.add_pass(recording.id(), recording)?, &recording.format);
        let point = attachment_point(format, attachment).to_string();
        if recording.snapshot.is_some() && self.passes[at]["contents"][&point].is_null() {
            let (pixels, layout) =
                ((self.read)(recording, attachment)?, Layout::of_attachment(format, attachment));
            self.passes[at]["contents"][&point] = match attachment {
                Attachment::Color(index) => narrowed(pixels, layout, format.colors[index]),
                Attachment::DepthStencil => texels(pixels.size, layout, &pixels.data.bytes),
            };
        }
        Ok(())
    }

    fn add_resources(&mut self, step: &Step, call: &Call) -> Result<()> {
        match call {
            Call::UseProgram(linked) => self.add(linked.id(), || program(linked)),
            Call::Texture(_, _, Some(image), _) | Call::ReadFrom(image) => self.add_image(image)?,
            Call::BlitFramebuffer(_)
                if let Some(blit) = step.as_blit().filter(|it| it.planes.overlaps(DEPTH | STENCIL)) =>
            {
                self.add_source(blit.recording(), Attachment::DepthStencil)?;
            }
            Call::Attribute(Pointer { feedback: Some(feedback), .. }) => self.add_feedback(feedback)?,
            Call::Attribute(Pointer { buffer, .. }) | Call::DrawElements(_, _, _, buffer, _) => {
                self.add_buffer(buffer.id(), buffer);
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives its position, which is after all that it reads.
    fn add_pass(&mut self, id: Id, recording: &Recording) -> Result<usize> {
        if let Some(at) = self.positions.get(&id) {
            return Ok(*at);
        }
        let (format, mut calls, mut driven) = (&recording.format, Vec::new(), Map::new());
        let (fresh, is_drawn) = (Step::Clear(Clear::fresh(State::new(0, 0))), recording.snapshot.is_none());
        let mut lowering = Lowering::default();
        for step in [&fresh].into_iter().chain(recording.steps()).filter(|_| is_drawn) {
            let first = calls.len();
            lowering.lower(step, format, &mut calls);
            for (at, call) in calls.iter().enumerate().skip(first) {
                let driver = step.as_draw().and_then(|draw| driver(self.view, draw, call));
                driven.extend(driver.map(|driver| (at.to_string(), driver)));
                self.add_resources(step, call)?;
            }
        }
        let attachments = format.attachments().map(|attachment| {
            let planes = if attachment == Attachment::DepthStencil { format.depth.planes() } else { COLOR };
            [
                attachment_point(format, attachment),
                Layout::of_attachment(format, attachment).internal,
                planes.0,
            ]
        });
        self.positions.insert(id, self.passes.len());
        self.passes.push(json!({
            "id": id.to_string(),
            "width": format.width,
            "height": format.height,
            "samples": if format.antialias && is_drawn { SAMPLES } else { 0 },
            "attachments": attachments.collect::<Vec<_>>(),
            "calls": calls,
            "driven": driven,
        }));
        Ok(self.passes.len() - 1)
    }
}
