//! Copies every sample out of an antialiased surface and back in. GL can only read their average, so shaders do it.

use glow::HasContext;

use super::Gpu;
use super::objects::ProgramObject;
use super::program::use_covering_program;
use super::replay::Counted;
use super::surface::Surface;
use super::texture::GlTexture;
use crate::renderer::calls::lower_state;
use crate::renderer::layout::Layout;
use crate::values::constants::*;
use crate::values::error::Result;
use crate::values::format::{Attachment, SAMPLES, TargetFormat};
use crate::values::numbers::Numbers;
use crate::values::pixels::{DEPTH_STEPS, Pixels};
use crate::values::recording::Recording;
use crate::values::state::{State, Stencil};

const FETCH: &str = "uniform sampler2DMS image; uniform int index; out vec4 color;
    void main() { color = texelFetch(image, ivec2(gl_FragCoord), index); }";
const SHOW_BIT: &str = "uniform int bit; out vec4 color; void main() { color = vec4(bit) / 255.0; }";
/// Sampling may round a depth. So this tries one near it under the depth test `EQUAL`, and writes which that was.
const TRY_DEPTH: &str = "uniform sampler2DMS image; uniform int nudge; out vec4 color;
    void main() {
        double steps = round(double(texelFetch(image, ivec2(gl_FragCoord), gl_SampleID).x) * 16777215.0lf);
        gl_FragDepth = float((steps + nudge - 1) / 16777215.0lf);
        color = vec4(nudge) / 255.0;
    }";

/// A shader that writes one sample of each colour buffer. With `bit` set, it keeps only the pixels whose stencil value has that bit.
fn storing(colors: usize) -> String {
    let for_each = |code: &str| (0..colors).map(|at| code.replace('#', &at.to_string())).collect::<String>();
    format!(
        "uniform sampler2D depth_and_stencil; uniform int index, bit; {}
        void main() {{
            vec2 stored = texelFetch(depth_and_stencil, ivec2(gl_FragCoord), 0).xy;
            if ((int(stored.y) & bit) != bit) discard;
            {}
            gl_FragDepth = stored.x;
            gl_SampleMask[0] = 1 << index;
        }}",
        for_each("uniform sampler2D image#; layout(location = #) out vec4 color#;"),
        for_each("color# = texelFetch(image#, ivec2(gl_FragCoord), 0);")
    )
}

fn bits() -> impl Iterator<Item = u8> {
    (0..8).map(|place| 1 << place)
}

impl Gpu {
    /// Covers a surface with the program in use, after setting its `int` and sampler uniforms.
    pub(super) fn cover(
        &mut self,
        surface: &Surface,
        state: &State,
        program: &ProgramObject,
        uniforms: &[(&str, u32)],
    ) -> Result<()> {
        let (gl, mut calls) = (self.gl, Vec::new());
        lower_state(state, None, &mut calls);
        calls.iter().try_for_each(|call| self.execute(call))?;
        surface.bind();
        unsafe {
            for (name, value) in uniforms {
                gl.uniform_1_i32(gl.get_uniform_location(program.name, name).as_ref(), *value as i32);
            }
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        Ok(())
    }

    fn bind_samples(&self, texture: Option<glow::Texture>) {
        unsafe {
            self.gl.active_texture(glow::TEXTURE0);
            self.gl.bind_sampler(0, None);
            self.gl.bind_texture(glow::TEXTURE_2D_MULTISAMPLE, texture);
        }
    }

    /// A multisample texture as the colours of a plain target, with a layer for each sample.
    fn fetch(&mut self, texture: Option<glow::Texture>, format: TargetFormat) -> Result<Pixels> {
        let (plain, program, mut layers) =
            (Surface::new(self.gl, &format)?, use_covering_program(self.gl, FETCH)?, Vec::new());
        self.bind_samples(texture);
        for index in 0..SAMPLES {
            self.cover(&plain, &State::new(format.width, format.height), &program, &[("index", index)])?;
            layers.push(plain.read(Attachment::Color(0), format.rect()));
        }
        Ok(Pixels::stack(TEXTURE_2D, layers))
    }

    /// Draws over a surface so that red holds the stencil value, which GL 4.1 cannot sample, and green the nudge to its depth.
    fn reveal(&mut self, copy: &Surface, depths: Option<glow::Texture>) -> Result<()> {
        let (program, plain) =
            (use_covering_program(self.gl, SHOW_BIT)?, State::new(copy.format.width, copy.format.height));
        self.cover(copy, &plain, &program, &[("bit", 0)])?;
        let mut adding = plain.with(STENCIL_TEST).with(BLEND);
        adding.blend_func = [ONE; 4];
        for bit in bits() {
            adding.stencil =
                [Stencil { func: EQUAL, reference: bit, read_mask: bit, write_mask: 0, ops: [KEEP; 3] }; 2];
            self.cover(copy, &adding, &program, &[("bit", bit.into())])?;
        }
        let (program, mut matching) = (use_covering_program(self.gl, TRY_DEPTH)?, plain.with(DEPTH_TEST));
        (matching.depth_func, matching.color_mask) = (EQUAL, [false, true, false, false]);
        self.bind_samples(depths);
        (0..3).try_for_each(|nudge| self.cover(copy, &matching, &program, &[("nudge", nudge)]))
    }

    /// The colours, and then the depth packed with the stencil value.
    pub fn read_samples(&mut self, recording: &Recording) -> Result<Vec<Pixels>> {
        let format = &recording.format;
        let plain = |color| TargetFormat::single(format.width, format.height, color);
        self.with_results(&[recording], Counted::FirstSteps, |gpu| {
            let copy = Surface::new(gpu.gl, &TargetFormat { antialias: true, ..plain(RGBA8) })?;
            let surface = &gpu.results[recording.id()];
            surface.copy_attachment(&copy, Attachment::DepthStencil, format.rect());
            let textures: Vec<_> =
                format.attachments().map(|attachment| surface.samples(attachment)).collect();
            let depths = textures[format.colors.len()];
            gpu.reveal(&copy, depths)?;
            let (depth, revealed) = (
                gpu.fetch(depths, plain(RGBA32F))?,
                gpu.fetch(copy.samples(Attachment::Color(0)), plain(RGBA8))?,
            );
            let pack = |at| {
                let [stencil, nudge, ..] = revealed.color_bytes(at);
                let steps = (f64::from(depth.color(at)[0]) * DEPTH_STEPS).round() + f64::from(nudge) - 1.0;
                (steps.min(DEPTH_STEPS) as u32) << 8 | u32::from(stencil)
            };
            let data = Numbers {
                scalar: UNSIGNED_INT,
                bytes: (0..depth.count()).map(pack).flat_map(u32::to_ne_bytes).collect(),
            };
            let colors =
                format.colors.iter().zip(textures).map(|(color, samples)| gpu.fetch(samples, plain(*color)));
            colors.chain([Ok(Pixels { channels: 1, data, ..depth })]).collect()
        })
    }

    /// Puts what [`Gpu::read_samples`] gave into a surface.
    pub(super) fn restore_samples(&mut self, surface: &Surface, attachments: &[Pixels]) -> Result<()> {
        let (packed, colors) = attachments.split_last().expect("every target has depth");
        let (gl, program) = (self.gl, use_covering_program(self.gl, &storing(colors.len()))?);
        let samplers: Vec<_> =
            (0..colors.len()).map(|at| format!("image{at}")).chain(["depth_and_stencil".into()]).collect();
        for index in 0..SAMPLES {
            let packed = packed.layer(index);
            let pairs = (0..packed.count())
                .flat_map(|at| [packed.stored_depth(at) as f32, packed.stencil(at).into()]);
            let data = Numbers { scalar: FLOAT, bytes: pairs.flat_map(f32::to_ne_bytes).collect() };
            let mut textures = Vec::new();
            for (pixels, unit) in colors
                .iter()
                .map(|color| color.layer(index))
                .chain([Pixels { channels: 2, data, ..packed }])
                .zip(0..)
            {
                let texture = GlTexture::new(
                    gl,
                    TEXTURE_2D,
                    pixels.size,
                    Layout::of_pixels(&pixels),
                    Some(&pixels.data.bytes),
                )?;
                unsafe {
                    gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, NEAREST as i32);
                    gl.active_texture(glow::TEXTURE0 + unit);
                    gl.bind_sampler(unit, None);
                    gl.bind_texture(glow::TEXTURE_2D, Some(texture.object.name));
                }
                textures.push(texture);
            }
            let mut state =
                State::new(surface.format.width, surface.format.height).with(DEPTH_TEST).with(STENCIL_TEST);
            state.depth_func = ALWAYS;
            // The first draw zeroes the stencil values, and each later one sets a bit.
            for bit in [0].into_iter().chain(bits()) {
                let write_mask = if bit == 0 { 255 } else { bit };
                state.stencil =
                    [Stencil { func: ALWAYS, reference: bit, read_mask: 255, write_mask, ops: [REPLACE; 3] };
                        2];
                let units = samplers.iter().map(String::as_str).zip(0..);
                let uniforms: Vec<_> = units.chain([("index", index), ("bit", bit.into())]).collect();
                self.cover(surface, &state, &program, &uniforms)?;
            }
        }
        Ok(())
    }
}
