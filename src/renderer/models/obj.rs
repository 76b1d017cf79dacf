//! Wavefront OBJ, with the base colour and texture of its materials.

use std::cell::RefCell;
use std::collections::HashMap;
use std::iter::{repeat, repeat_n};

use foldhash::fast::FixedState;
use glam::{Vec2, Vec3, Vec4};
use tobj::{LoadError, LoadOptions, Material};

use super::builder::Builder;
use super::vertex::ModelVertex;
use crate::values::constants::REPEAT;
use crate::values::error::{Error, Result, bail};

/// A file in the strict form that `tobj` reads, with each line at its number.
#[derive(Default)]
struct Tidied {
    text: String,
    /// For each face, whether it names texture coordinates and normals. `tobj` would lend it another face's.
    faces: Vec<[bool; 2]>,
    triangles: usize,
}

fn tidied(bytes: &[u8]) -> Tidied {
    let (source, mut tidy) = (String::from_utf8_lossy(bytes), Tidied::default());
    let (mut joined, mut breaks) = (String::new(), 0);
    let has_colors =
        source.lines().any(|line| line.starts_with("v ") && line.split_ascii_whitespace().count() >= 7);
    for line in source.split_terminator(if source.contains('\n') { '\n' } else { '\r' }) {
        breaks += 1;
        if let Some(start) = line.trim_end().strip_suffix('\\') {
            joined.extend([start, " "]);
            continue;
        }
        joined.push_str(line);
        let mut words = joined.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        let (keyword, mut words) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>());
        match (keyword, words.len()) {
            // Some programs colour only some vertices, and some add an alpha.
            ("v", 3..=4) if has_colors => drop(words.splice(3.., ["1"; 3])),
            ("v", _) => words.truncate(6),
            ("vt", 1) => words.push("0"),
            ("usemtl", 0) => words.push("none"),
            ("f", corners @ 3..) => {
                let names = |slot| {
                    words.iter().all(|word| word.split('/').nth(slot).is_some_and(|it| !it.is_empty()))
                };
                tidy.faces.push([names(1), names(2)]);
                tidy.triangles += corners - 2;
            }
            _ => {}
        }
        if keyword != "l" && (keyword != "f" || words.len() >= 3) {
            tidy.text.push_str(keyword);
            words.iter().for_each(|word| tidy.text.extend([" ", word]));
        }
        tidy.text.extend(repeat_n('\n', std::mem::take(&mut breaks)));
        joined.clear();
    }
    tidy
}

/// The first face that names something that the file has not given by then, with its line's number.
fn stray_index(text: &str) -> Option<(usize, String)> {
    const KINDS: [(&str, &str); 3] = [("v ", "vertex"), ("vt ", "texture coordinate"), ("vn ", "normal")];
    let mut counts = [0_i64; 3];
    text.lines().zip(1..).find_map(|(line, number)| {
        KINDS
            .iter()
            .zip(&mut counts)
            .for_each(|((start, _), count)| *count += i64::from(line.starts_with(start)));
        let mut indices = line.strip_prefix("f ")?.split(' ').flat_map(|corner| corner.split('/').zip(0..3));
        indices.find_map(|(index, slot)| {
            let (index, count) = (index.parse::<i64>().ok()?, counts[slot]);
            let is_stray = !(1..=count).contains(&index.saturating_abs()) && (slot == 0 || count > 0);
            is_stray.then(|| {
                (number, format!("names {} {index}, but there are {count}, counted from 1", KINDS[slot].1))
            })
        })
    })
}

fn complaint(error: LoadError, text: &str, unread: usize) -> Error {
    use LoadError::{FaceNormalOutOfBounds, FaceTexCoordOutOfBounds, FaceVertexOutOfBounds};
    let is_stray = matches!(error, FaceVertexOutOfBounds | FaceTexCoordOutOfBounds | FaceNormalOutOfBounds);
    let last_read = || (text[..text.len() - unread].lines().count(), format!("cannot be read ({error})"));
    let (number, what) = is_stray.then(|| stray_index(text)).flatten().unwrap_or_else(last_read);
    Error::new(format!(
        "line {number} {what}: {:.80}",
        text.lines().nth(number.saturating_sub(1)).unwrap_or_default()
    ))
}

/// Only what is used here, so that an oddity in another line does not cost the material.
fn materials(bytes: &[u8]) -> tobj::MTLLoadResult {
    let text = tidied(bytes.trim_prefix("\u{feff}".as_bytes())).text;
    let is_used = |line: &&str| ["newmtl ", "Kd ", "map_Kd "].iter().any(|start| line.starts_with(start));
    tobj::load_mtl_buf(&mut text.lines().filter(is_used).collect::<Vec<_>>().join("\n").as_bytes())
}

fn texture_of(material: &Material, builder: &mut Builder) -> Option<usize> {
    let line = material.diffuse_texture.as_deref()?;
    // Options such as `-s 1 1 1` come first, and the name may hold spaces.
    let mut ends = [line].into_iter().chain(line.match_indices(' ').map(|(at, _)| &line[at + 1..]));
    let name = ends.find(|name| builder.files.find(name).is_ok()).unwrap_or(line);
    builder.texture(name, [REPEAT; 2], |files| files.read(name))
}

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    if bytes.starts_with(b"\xff\xfe") {
        bail!("it is UTF-16 text: save it as UTF-8");
    }
    let (Tidied { text, faces, triangles }, failures) = (tidied(bytes), RefCell::new(Vec::new()));
    builder.check_room(triangles, 0)?;
    let (mut unread, mut faces) = (text.as_bytes(), faces.into_iter());
    let loaded = tobj::load_obj_buf(&mut unread, &LoadOptions::default(), |name| {
        let found = builder.files.read(&name.to_string_lossy());
        let parsed = found.and_then(|bytes| materials(&bytes).map_err(|error| Error::new(error.to_string())));
        let fail = |error| {
            failures.borrow_mut().push(format!("the materials in {} are left out: {error}", name.display()))
        };
        Ok(parsed.map_err(fail).unwrap_or_default())
    });
    let (objects, materials) = loaded.map_err(|error| complaint(error, &text, unread.len()))?;
    failures.into_inner().into_iter().for_each(|note| builder.note(note));
    for tobj::Model { mesh, name } in objects {
        let material = mesh.material_id.and_then(|at| materials.as_ref().ok()?.get(at));
        let texture = material.and_then(|material| texture_of(material, builder));
        // Exporters leave a grey or a black `Kd` beside a texture, and mean the texture alone.
        let tint =
            material.and_then(|it| it.diffuse).filter(|_| texture.is_none()).map_or(Vec3::ONE, Vec3::from);
        let scale = if mesh.vertex_color.iter().any(|channel| *channel > 1.5) { 255.0 } else { 1.0 };
        let vertex = |[position, uv, normal]: [Option<u32>; 3]| {
            let triple = |values: &[f32], at: Option<u32>| {
                Some(Vec3::from_slice(values.get(3 * at? as usize..)?.get(..3)?))
            };
            let color = triple(&mesh.vertex_color, position).map_or(tint, |color| color / scale);
            ModelVertex {
                position: triple(&mesh.positions, position).unwrap_or_default(),
                normal: triple(&mesh.normals, normal).unwrap_or_default(),
                uv: uv.map_or(Vec2::ZERO, |at| Vec2::from_slice(&mesh.texcoords[2 * at as usize..])),
                tangent: Vec4::ZERO,
                color: color.extend(1.0),
            }
        };
        let (mut known, mut corners, mut next) = (HashMap::<_, _, FixedState>::default(), Vec::new(), 0);
        let mut arities = mesh.face_arities.iter().copied().chain(repeat(3));
        while next < mesh.indices.len() {
            let ([has_uvs, has_normals], first) = (faces.next().unwrap_or_default(), next);
            next += arities.next().unwrap_or(3) as usize;
            corners.clear();
            corners.extend((first..next).map(|at| {
                let named = |indices: &[u32], is_named: bool| indices.get(at).copied().filter(|_| is_named);
                let key = [
                    named(&mesh.indices, true),
                    named(&mesh.texcoord_indices, has_uvs),
                    named(&mesh.normal_indices, has_normals),
                ];
                *known.entry(key).or_insert_with(|| {
                    builder.vertices.push(vertex(key));
                    builder.vertices.len() as u32 - 1
                })
            }));
            builder.polygon(&corners)?;
        }
        builder.end_part(if name == "unnamed_object" { "" } else { &name }, texture);
    }
    Ok(())
}
