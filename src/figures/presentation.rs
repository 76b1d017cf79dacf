//! Makes what is bound fit to be copied to a page's canvas.

use crate::canvas::texture::Texture;
use crate::canvas::try_canvas;
use crate::values::constants::*;
use crate::values::error::{Result, bail};
use crate::values::recording::Recording;

const COVER: &str = "#version 300 es
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }";

/// Reading sRGB decodes it, and the still shows the stored bytes.
const ENCODE: &str = "#version 300 es
precision highp float;
uniform sampler2D shaderbook_source;
out vec4 color;
void main() {
    color = texelFetch(shaderbook_source, ivec2(gl_FragCoord), 0);
    vec3 curved = 1.055 * pow(color.rgb, vec3(1.0 / 2.4)) - 0.055;
    color.rgb = mix(color.rgb * 12.92, curved, greaterThan(color.rgb, vec3(0.0031308)));
}";

pub fn presentable(recording: &Recording) -> Result<Recording> {
    let format = &recording.format;
    if format.holds_integers() {
        bail!(
            "a live view cannot show {}, which is not a colour: draw its texture on the canvas first",
            format.colors[0]
        );
    }
    if format.colors[0] != SRGB8_ALPHA8 {
        return Ok(recording.clone());
    }
    let gl = try_canvas(format.width, format.height)?;
    gl.use_program(&gl.try_program(COVER, ENCODE)?);
    gl.uniform("shaderbook_source", Texture::of_image(recording.picture(), NEAREST));
    gl.draw_arrays(TRIANGLES, 0, 3);
    gl.recording()
}
