//! Draws a mesh with a camera and a light of our own.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use glam::Vec3;

use super::{Mesh, white};
use crate::canvas::texture::Texture;
use crate::canvas::{Canvas, antialiased_canvas};
use crate::display::{Bundle, html, shows_itself, text};
use crate::figures::pictured::Pictured;
use crate::picture::Picture;
use crate::transforms::{look_at, perspective, scaling, translation};
use crate::values::constants::*;
use crate::values::error::{Result, counted};

const SIZE: [i32; 2] = [400, 300];
/// A live view puts the vertices and the textures in the notebook. Past this, a mesh shows as a still.
const LIVE_BYTES: usize = 8 << 20;

const VERTEX: &str = "#version 300 es
uniform mat4 projection, view, model;
in vec4 position, color; in vec3 normal; in vec2 uv;
out vec3 facing, tint; out vec2 place;
void main() {
    gl_Position = projection * view * model * position;
    gl_PointSize = 2.0;
    facing = mat3(view) * normal; tint = color.rgb; place = uv;
}";

const FRAGMENT: &str = "#version 300 es
precision highp float;
uniform sampler2D skin; uniform float contrast;
in vec3 facing, tint; in vec2 place;
out vec4 color;
void main() {
    float light = dot(normalize(gl_FrontFacing ? facing : -facing), vec3(-0.3, 0.45, 0.84));
    color = vec4(tint * texture(skin, place).rgb * (1.0 - contrast * (1.0 - max(light, 0.0))), 1.0);
}";

impl Mesh {
    /// It seen from the front, above and to the right, with its colours and textures.
    #[track_caller]
    pub fn canvas(&self) -> Canvas {
        let (gl, [low, high]) = (antialiased_canvas(SIZE[0], SIZE[1]), self.bounds());
        let centre = low.midpoint(high);
        let radius =
            self.positions.iter().map(|position| position.distance(centre)).fold(f32::MIN_POSITIVE, f32::max);
        gl.clear_color(0.16, 0.18, 0.22, 1);
        gl.clear(COLOR);
        gl.enable(DEPTH_TEST);
        gl.use_program(&gl.program(VERTEX, FRAGMENT));
        gl.uniform("projection", perspective(0.52, gl.aspect(), 2, 6));
        gl.uniform("view", look_at(Vec3::new(0.5, 0.45, 1.0).normalize() * 4.0, [0, 0, 0], [0, 1, 0]));
        gl.uniform("model", scaling([1.0 / radius; 3]) * translation(-centre));
        gl.bind_mesh(self);
        gl.uniform("skin", white());
        if self.indices.is_empty() {
            gl.uniform("contrast", 0);
            gl.draw_arrays(POINTS, 0, self.positions.len());
            return gl;
        }
        gl.uniform("contrast", 0.75);
        let mut drawn = 0;
        // The fields are public, so the parts may no longer fit the indices.
        for part in self.parts.iter().filter(|part| part.indices.end <= self.indices.len()) {
            let Some(texture) = part.texture.as_ref().filter(|_| drawn <= part.indices.start) else {
                continue;
            };
            for (skin, indices) in [(&white(), drawn..part.indices.start), (texture, part.indices.clone())] {
                self.draw_some(&gl, skin, indices);
            }
            drawn = part.indices.end;
        }
        self.draw_some(&gl, &white(), drawn..self.indices.len());
        gl
    }

    #[track_caller]
    fn draw_some(&self, gl: &Canvas, skin: &Texture, indices: Range<usize>) {
        if !indices.is_empty() {
            gl.uniform("skin", skin);
            gl.draw_elements(TRIANGLES, &self.indices[indices]);
        }
    }

    #[track_caller]
    fn bundle(&self) -> Result<Bundle> {
        if self.positions.is_empty() {
            return Ok(Bundle { text: self.to_string(), ..Bundle::default() });
        }
        let gl = self.canvas();
        let recording = gl.recording()?;
        let images = recording.draws().flat_map(|(.., draw)| draw.held_images());
        let texels: HashMap<_, _> =
            images.map(|image| (image.id(), image.size().iter().product::<u32>() as usize)).collect();
        let bytes = 32 * self.positions.len() + 4 * (self.indices.len() + texels.values().sum::<usize>());
        let (png, picture) =
            (gl.try_png()?, (bytes <= LIVE_BYTES).then(|| gl.live().orbit("view").zoom("projection")));
        let still = html::image("image/png", &png, "a mesh");
        let caption: String = self.to_string().lines().map(html::paragraph).collect();
        let view_caption = picture.is_some().then(|| self.to_string());
        let picture = picture.map_or(Ok(still.clone()), |live| live.player(still))?;
        let html = Some(html::block(&(picture + &caption)));
        Ok(Bundle { text: self.to_string(), png: Some(png), html, view_caption })
    }
}

impl Pictured for Mesh {
    fn picture(&self) -> Picture {
        self.canvas().picture()
    }
}

impl fmt::Display for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Sines leave noise beside zero.
        let size =
            self.bounds().map(Vec3::abs).into_iter().fold(0.0, |most, corner| corner.max_element().max(most));
        let corners = self
            .bounds()
            .map(|corner| corner.map(|value| if value.abs() < size * 1e-6 { 0.0 } else { value }));
        let ([low, high], vertices) =
            (corners.map(|it| text::floats(&it.to_array())), counted(self.positions.len(), "vertex"));
        write!(f, "mesh of {} and {vertices}", counted(self.indices.len() / 3, "triangle"))?;
        if self.parts.len() > 1 {
            write!(f, " in {} parts", self.parts.len())?;
        }
        write!(f, ", from {low} to {high}")?;
        self.notes.iter().try_for_each(|note| write!(f, "\nNote: {note}"))
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

shows_itself!(Mesh);
