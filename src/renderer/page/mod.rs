//! Writes a view as lowered calls, beside the script that executes them in the reader's WebGL2.

use std::collections::HashSet;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::ZlibEncoder};
use serde_json::{Map, Value, json};

use super::calls::{Call, Lowering, Pointer};
use super::layout::{Layout, attachment_point};
use crate::display::html;
use crate::values::draw::Draw;
use crate::values::error::Result;
use crate::values::format::{Attachment, SAMPLES};
use crate::values::glsl_type::Base;
use crate::values::image::Image;
use crate::values::interface::{Linked, Variable};
use crate::values::pixels::Pixels;
use crate::values::recording::Recording;
use crate::values::shared::{Id, Shared};
use crate::values::state::State;
use crate::values::step::{Clear, Step};
use crate::values::view::{Control, ControlKind, View, keyboard};

const PLAYER: &str = include_str!("player.js");

type Read<'a> = &'a mut dyn FnMut(&Recording, Attachment) -> Result<Pixels>;

pub fn html(
    view: &View,
    still: &str,
    mut read: impl FnMut(&Recording, Attachment) -> Result<Pixels>,
) -> Result<String> {
    let mut scene =
        Scene { view, read: &mut read, resources: Map::new(), passes: Vec::new(), seen: HashSet::new() };
    // The page shows the last pass.
    view.feedback
        .iter()
        .flatten()
        .chain([&view.recording])
        .try_for_each(|recording| scene.add_pass(recording))?;
    let controls: Vec<_> = view
        .controls
        .iter()
        .map(|control| json!({ "label": control.label, "kind": control.kind, "start": control.start }))
        .collect();
    let feedback: Vec<_> = view
        .feedback
        .iter()
        .map(|pair| pair.each_ref().map(|recording| recording.id().to_string()))
        .collect();
    let json = json!({ "passes": scene.passes, "resources": scene.resources, "controls": controls, "feedback": feedback });
    // As base64, nothing of the user's text can mean anything to HTML.
    let packed = pack(json.to_string().as_bytes());
    Ok(html::element("live", PLAYER, ("scene", &packed), still))
}

/// As zlib in base64.
pub fn pack(bytes: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(4));
    BASE64_STANDARD.encode(
        encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail"),
    )
}

struct Scene<'a> {
    view: &'a View,
    read: Read<'a>,
    /// Programs, buffers and images, by id.
    resources: Map<String, Value>,
    /// Each after those that it samples.
    passes: Vec<Value>,
    seen: HashSet<Id>,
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

/// The control that overrides a call's values, and what to multiply its value by.
fn driver(controls: &[Control], draw: &Draw, call: &Call) -> Option<Value> {
    let at = controls.iter().rposition(|control| match call {
        Call::Uniform(index, _) | Call::BlockMember(index, ..) => {
            control.uniform == *draw.program.interface.uniforms[*index].name && control.drives(draw)
        }
        Call::Texture(_, _, Some(image), _) => control.kind == ControlKind::Keyboard && *image == keyboard(),
        _ => false,
    })?;
    let scale = controls[at].scales.iter().find(|(program, _)| *program == draw.program_id);
    Some(json!([at, scale.map_or([1.0; 2], |(_, scale)| *scale)]))
}

impl Scene<'_> {
    fn add(&mut self, id: Id, resource: impl FnOnce() -> Value) {
        self.resources.entry(id.to_string()).or_insert_with(resource);
    }

    fn add_image(&mut self, image: &Shared<Image>) -> Result<()> {
        if !self.seen.insert(image.id()) {
            return Ok(());
        }
        let upload = |pixels: &Pixels, layout: Layout| json!({ "size": pixels.size, "layout": layout, "bytes": BASE64_STANDARD.encode(&pixels.data.bytes) });
        let resource = match &**image {
            Image::Pixels(pixels) => upload(pixels, Layout::of_pixels(pixels)),
            Image::Rendered(recording, attachment) if recording.snapshot.is_some() => upload(
                &(self.read)(recording, *attachment)?,
                Layout::of_attachment(&recording.format, *attachment),
            ),
            Image::Rendered(recording, attachment) => {
                self.add_pass(recording)?;
                json!({ "pass": recording.id().to_string(), "point": attachment_point(*attachment) })
            }
            Image::RenderedCube(faces) => {
                faces.iter().try_for_each(|face| self.add_pass(face))?;
                json!({ "faces": faces.iter().map(|face| face.id().to_string()).collect::<Vec<_>>() })
            }
        };
        self.add(image.id(), || resource);
        Ok(())
    }

    fn add_pass(&mut self, recording: &Recording) -> Result<()> {
        if !self.seen.insert(recording.id()) {
            return Ok(());
        }
        let (format, mut calls, mut driven) = (&recording.format, Vec::new(), Map::new());
        let fresh = Step::Clear(Clear::fresh(State::new(format.width, format.height)));
        let mut lowering = Lowering::default();
        for step in [&fresh].into_iter().chain(recording.steps()) {
            let first = calls.len();
            lowering.lower(step, &mut calls);
            let Some(draw) = step.as_draw() else { continue };
            for (at, call) in calls.iter().enumerate().skip(first) {
                driven.extend(driver(&self.view.controls, draw, call).map(|driver| (at.to_string(), driver)));
                match call {
                    Call::UseProgram(linked) => self.add(linked.id(), || program(linked)),
                    Call::Texture(_, _, Some(image), _) => self.add_image(image)?,
                    Call::Attribute(Pointer { buffer, .. }) | Call::DrawElements(_, _, _, buffer, _) => {
                        self.add(buffer.id(), || json!({ "bytes": BASE64_STANDARD.encode(&buffer.bytes) }));
                    }
                    _ => {}
                }
            }
        }
        let attachments: Vec<_> = format
            .attachments()
            .map(|attachment| {
                (attachment_point(attachment), Layout::of_attachment(format, attachment).internal)
            })
            .collect();
        self.passes.push(json!({
            "id": recording.id().to_string(),
            "width": format.width,
            "height": format.height,
            "samples": if format.antialias { SAMPLES } else { 0 },
            "attachments": attachments,
            "calls": calls,
            "driven": driven,
        }));
        Ok(())
    }
}
