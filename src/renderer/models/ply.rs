//! PLY, as text or binary. A file with no faces is a cloud of points.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use glam::{Vec2, Vec4};
use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

use super::builder::Builder;
use super::vertex::ModelVertex;
use crate::values::constants::REPEAT;
use crate::values::error::{Error, Result, bail};

fn set_channel(color: &mut Vec4, name: &str, property: &Property) {
    let channel = match name.trim_start_matches("diffuse_") {
        "red" | "r" => &mut color.x,
        "green" | "g" => &mut color.y,
        "blue" | "b" => &mut color.z,
        "alpha" | "a" => &mut color.w,
        _ => return,
    };
    let value = property.to_f32_lossy().unwrap_or(1.0);
    *channel = match property {
        Property::Float(_) | Property::Double(_) if value <= 1.0 => value,
        Property::UShort(_) => value / 65_535.0,
        _ => value / 255.0,
    };
}

struct Vertex(ModelVertex);

impl PropertyAccess for Vertex {
    fn new() -> Vertex {
        Vertex(ModelVertex::at(Default::default()))
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let (ModelVertex { position, normal, uv, color, .. }, value) =
            (&mut self.0, property.to_f32_lossy().unwrap_or(0.0));
        match name {
            "x" => position.x = value,
            "y" => position.y = value,
            "z" => position.z = value,
            "nx" => normal.x = value,
            "ny" => normal.y = value,
            "nz" => normal.z = value,
            "s" | "u" | "texture_u" | "texture_s" => uv.x = value,
            "t" | "v" | "texture_v" | "texture_t" => uv.y = value,
            _ => set_channel(color, name, &property),
        }
        PropertyAccessResult::Set
    }
}

/// Also stands in for any element that is skipped.
struct Face {
    /// −1 ends a strip.
    corners: Vec<u32>,
    uvs: Vec<f32>,
    color: Vec4,
}

impl PropertyAccess for Face {
    fn new() -> Face {
        Face { corners: Vec::new(), uvs: Vec::new(), color: Vec4::ONE }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match (name, property) {
            ("vertex_indices" | "vertex_index", Property::ListInt(corners)) => {
                self.corners = bytemuck::cast_vec(corners)
            }
            ("vertex_indices" | "vertex_index", corners) => match corners.to_u32_list() {
                Some(corners) => self.corners = corners,
                None => return PropertyAccessResult::UnsupportedType,
            },
            ("texcoord", Property::ListFloat(uvs)) => self.uvs = uvs,
            ("texcoord", Property::ListDouble(uvs)) => {
                self.uvs = uvs.iter().map(|value| *value as f32).collect()
            }
            (_, property) => set_channel(&mut self.color, name, &property),
        }
        PropertyAccessResult::Set
    }
}

fn damaged(error: ParseError) -> Error {
    Error::new(format!(
        "it is damaged or cut short ({:.200})",
        error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
    ))
}

/// A face with a colour or texture coordinates of its own needs vertices of its own.
fn add_faces(mut faces: Vec<Face>, builder: &mut Builder) -> Result<()> {
    if faces.iter().any(|face| !face.uvs.is_empty() || face.color != Vec4::ONE) {
        let (shared, mut known) = (std::mem::take(&mut builder.vertices), HashMap::new());
        for Face { corners, uvs, color } in &mut faces {
            for (at, corner) in corners.iter_mut().enumerate() {
                let Some(vertex) = shared.get(*corner as usize) else {
                    bail!(
                        "a face names vertex {corner}, but there are only {}, counted from 0",
                        shared.len()
                    );
                };
                let uv = uvs.get(2 * at..2 * at + 2).map_or(vertex.uv, Vec2::from_slice);
                let key = (*corner, uv.to_array().map(f32::to_bits), color.to_array().map(f32::to_bits));
                *corner = *known.entry(key).or_insert_with(|| {
                    let color = if vertex.color == Vec4::ONE { *color } else { vertex.color };
                    builder.vertices.push(ModelVertex { uv, color, ..*vertex });
                    builder.vertices.len() as u32 - 1
                });
            }
        }
    }
    faces.iter().try_for_each(|face| builder.polygon(&face.corners))
}

fn add_strips(lists: &[Face], builder: &mut Builder) -> Result<()> {
    let strips = lists.iter().flat_map(|list| list.corners.split(|corner| *corner == u32::MAX));
    let mut triangles = strips.flat_map(|strip| strip.windows(3).enumerate());
    triangles
        .try_for_each(|(at, corners)| builder.polygon(&[corners[at % 2], corners[1 - at % 2], corners[2]]))
}

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    // The parser takes only UTF-8, and comments are in whatever their program used.
    let body = bytes.windows(10).position(|word| word == b"end_header").unwrap_or(0);
    let text = Cursor::new(String::from_utf8_lossy(&bytes[..body]).into_owned());
    let mut reader = Reader::new(text.chain(&bytes[body..]));
    let header = Parser::<Face>::new().read_header(&mut reader).map_err(damaged)?;
    let count = |name: &str| header.elements.get(name).map_or(0, |element| element.count);
    builder.check_room(count("face"), count("vertex"))?;
    let (mut faces, mut strips) = (Vec::new(), Vec::new());
    for (name, element) in &header.elements {
        if element.count > bytes.len() {
            bail!(
                "it is cut short: its header promises {} of `{name}`, in {} bytes",
                element.count,
                bytes.len()
            );
        }
        if name == "vertex" {
            let vertices = Parser::<Vertex>::new().read_payload_for_element(&mut reader, element, &header);
            builder.vertices = vertices.map_err(damaged)?.into_iter().map(|vertex| vertex.0).collect();
            continue;
        }
        let read =
            Parser::<Face>::new().read_payload_for_element(&mut reader, element, &header).map_err(damaged);
        match name.as_str() {
            "face" => faces = read?,
            "tristrips" => strips = read?,
            _ if faces.len() == count("face")
                && builder.vertices.len() == count("vertex")
                && count("tristrips") == 0 =>
            {
                break;
            }
            _ => drop(read?),
        }
    }
    add_strips(&strips, builder)?;
    add_faces(faces, builder)?;
    let name = header.comments.iter().find_map(|comment| comment.strip_prefix("TextureFile ")).map(str::trim);
    let texture = name.and_then(|name| builder.texture(name, [REPEAT; 2], |files| files.read(name)));
    builder.end_part("", texture);
    Ok(())
}
