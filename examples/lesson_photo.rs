//! Paints `notebooks/images/hills.jpg`, the JPEG that lesson 04 loads.

use std::error::Error;
use std::fs::File;

use image::codecs::jpeg::JpegEncoder;
use shaderbook::prelude::*;

const HILLS: &str = "precision highp float;
void main() {
    vec2 p = gl_FragCoord.xy / 192.0;
    vec3 color = mix(vec3(1.0, 0.65, 0.35), vec3(0.3, 0.4, 0.75), smoothstep(0.4, 1.0, p.y));
    color = mix(vec3(1.0, 0.97, 0.8), color, smoothstep(0.1, 0.11, distance(p, vec2(0.27, 0.7))));
    for (float ridge = 0.0; ridge < 3.0; ridge++) {
        float height = 0.5 - 0.15 * ridge + 0.07 * sin(p.x * (5.0 + ridge) + 3.5 + 2.2 * ridge);
        vec3 ground = mix(vec3(0.5, 0.4, 0.55), vec3(0.1, 0.3, 0.25), ridge / 2.0);
        color = mix(ground, color, smoothstep(height, height + 0.008, p.y));
    }
    gl_FragColor = vec4(color, 1.0);
}";

fn main() -> Result<(), Box<dyn Error>> {
    let gl = canvas(192, 192);
    gl.use_program(&gl.program("attribute vec2 p; void main() { gl_Position = vec4(p, 0.0, 1.0); }", HILLS));
    gl.attribute("p", 2, [-1, -1, 3, -1, -1, 3]);
    gl.draw_arrays(TRIANGLES, 0, 3);
    let file = File::create("notebooks/images/hills.jpg")?;
    Ok(JpegEncoder::new_with_quality(file, 90)
        .encode_image(&image::load_from_memory(&gl.png())?.into_rgb8())?)
}
