//! Draws of one triangle over a whole target, and the two shaders of our own that playback needs.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::client;
use crate::settings::time_limit;
use crate::values::by_name::ByName;
use crate::values::constants::*;
use crate::values::draw::{Attribute, Draw, ProgramId, Range, Uniform};
use crate::values::error::Result;
use crate::values::format::TargetFormat;
use crate::values::glsl_type::Base;
use crate::values::image::{Image, Sampled, Sampler};
use crate::values::interface::Linked;
use crate::values::numbers::Numbers;
use crate::values::recording::Recording;
use crate::values::shader_text::{ADDED_CODE, Origin, ShaderText, Stage};
use crate::values::shared::Shared;
use crate::values::state::State;
use crate::values::step::Step;

/// The attribute that holds the corners of the triangle.
pub const CORNER: &str = "shaderbook_corner";
/// Set for a picture, and not for a buffer, whose alpha is data.
pub const OPAQUE: &str = "shaderbook_opaque";
const PANORAMA_SIZE: [u32; 2] = [512, 256];

const COPY: &str = "uniform highp sampler2D shaderbook_source;
uniform bool shaderbook_opaque, shaderbook_flip, shaderbook_srgb;
void main() {
    ivec2 at = ivec2(gl_FragCoord);
    if (shaderbook_flip) at.y = textureSize(shaderbook_source, 0).y - 1 - at.y;
    color = texelFetch(shaderbook_source, at, 0);
    vec3 curved = pow((abs(color.rgb) + 0.055) / 1.055, vec3(2.4));
    if (shaderbook_srgb) color.rgb = mix(color.rgb / 12.92, curved, greaterThan(color.rgb, vec3(0.04045)));
    if (shaderbook_opaque) color.a = 1.0;
}";

/// Every direction, with −z in the middle and +y at the top.
const PANORAMA: &str = "uniform highp samplerCube shaderbook_source;
void main() {
    vec2 angle = radians(gl_FragCoord.xy * 180.0 / 256.0 - vec2(180.0, 90.0));
    vec3 direction = vec3(sin(angle.x) * cos(angle.y), sin(angle.y), -cos(angle.x) * cos(angle.y));
    color = vec4(texture(shaderbook_source, direction).rgb, 1.0);
}";

pub fn covering(program: Shared<Linked>, [width, height]: [u32; 2]) -> Result<Draw> {
    let bytes = bytemuck::cast_slice(&[-1.0_f32, -1.0, 3.0, -1.0, -1.0, 3.0]).to_vec();
    let corners = Attribute::new(Numbers { scalar: FLOAT, bytes }.share(), 2);
    Ok(Draw {
        program,
        program_id: ProgramId::default(),
        state: Shared::new(State::new(width, height)),
        uniforms: ByName::default(),
        attributes: Shared::new(ByName::from_iter([(CORNER.into(), corners)])),
        mode: TRIANGLES,
        range: Range::Arrays { first: 0, count: 3 },
        instances: 1,
        time_limit: time_limit()?,
        is_repeated: false,
    })
}

/// Sets a numeric uniform if the program has it. It takes as many of the values as it has room for.
pub fn set(draw: &mut Draw, name: &str, values: &[f64]) {
    let mut uniforms = draw.program.interface.uniforms.iter();
    if let Some(variable) = uniforms.find(|uniform| *uniform.name == *name && uniform.ty.sampler.is_none()) {
        let values =
            values.iter().map(|value| if variable.ty.base == Base::Float { *value } else { value.trunc() });
        draw.uniforms
            .insert(variable.name.clone(), Uniform::Numbers(variable.ty, variable.fit(values.collect())));
    }
}

/// A draw of `source` with a fragment shader of our own, which is linked once.
fn own_draw(
    linked: &OnceLock<Shared<Linked>>,
    fragment: &str,
    source: Sampled,
    size: [u32; 2],
) -> Result<Draw> {
    let program = match linked.get() {
        Some(program) => program,
        None => {
            let vertex = format!(
                "#version 300 es\nin vec2 {CORNER}; void main() {{ gl_Position = vec4({CORNER}, 0, 1); }}"
            );
            let fragment = format!(
                "#version 300 es\nprecision highp float;\nprecision highp int;\nout vec4 color;\n{fragment}"
            );
            let origins = vec![Origin { from: 1, source: ADDED_CODE.into(), line: 1 }];
            let fragment = ShaderText { origins, ..ShaderText::new(Stage::Fragment, &fragment) };
            let program =
                client::link_program(ShaderText::new(Stage::Vertex, &vertex), fragment, time_limit()?)?;
            linked.get_or_init(|| program)
        }
    };
    let mut draw = covering(program.clone(), size)?;
    draw.uniforms.insert("shaderbook_source".into(), Uniform::Texture(source));
    Ok(draw)
}

/// What a copy does to the texels on their way.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Conversion {
    pub flips: bool,
    pub decodes_srgb: bool,
    pub makes_opaque: bool,
}

/// A new target that holds a 2D image.
pub fn copy(image: Shared<Image>, color: ColorFormat, conversion: Conversion) -> Result<Recording> {
    static LINKED: OnceLock<Shared<Linked>> = OnceLock::new();
    let [width, height, _] = image.size();
    let mut draw =
        own_draw(&LINKED, COPY, Sampled { image, sampler: Sampler::new(NEAREST) }, [width, height])?;
    let Conversion { flips, decodes_srgb, makes_opaque } = conversion;
    for (name, is_on) in
        [("shaderbook_flip", flips), ("shaderbook_srgb", decodes_srgb), (OPAQUE, makes_opaque)]
    {
        set(&mut draw, name, &[is_on.into()]);
    }
    Ok(Recording::new(TargetFormat::single(width, height, color)).followed_by(Step::Draw(draw)))
}

pub fn converted(image: Shared<Image>, conversion: Conversion) -> Result<Shared<Image>> {
    if conversion == Conversion::default() {
        Ok(image)
    } else {
        Ok(copy(image, RGBA32F, conversion)?.picture())
    }
}

pub fn panorama(cube: Shared<Image>) -> Result<Recording> {
    static LINKED: OnceLock<Shared<Linked>> = OnceLock::new();
    let size @ [width, height] = PANORAMA_SIZE;
    let draw = own_draw(&LINKED, PANORAMA, Sampled { image: cube, sampler: Sampler::new(LINEAR) }, size)?;
    Ok(Recording::new(TargetFormat::single(width, height, RGBA8)).followed_by(Step::Draw(draw)))
}
