//! glTF 2.0 and GLB: the default scene in its rest pose, with the base colour and texture of its materials.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4, vec2};
use gltf::accessor::{DataType, Dimensions};
use gltf::json::validation::Validate;
use gltf::mesh::{Mode, Semantic};
use gltf::texture::{Info, WrappingMode};
use gltf::{Document, Gltf, Node, Primitive, buffer, image};
use percent_encoding::percent_decode_str;

use super::builder::Builder;
use super::vertex::ModelVertex;
use crate::values::constants::{CLAMP_TO_EDGE, MIRRORED_REPEAT, REPEAT};
use crate::values::error::{Error, Result, bail};
use crate::values::pixels::to_srgb;

/// Those that change how vertices are stored. Any other leaves the shape as it is.
const UNREAD_EXTENSIONS: [&str; 5] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
];

fn load(uri: &str, read: impl FnOnce(&str) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, data)) => BASE64_STANDARD
            .decode(data)
            .map_err(|error| Error::new(format!("its base64 is damaged ({error})"))),
        None => read(&percent_decode_str(uri).decode_utf8_lossy()),
    }
}

fn validate(document: &Document) -> Result<()> {
    if let Some(name) = document.extensions_required().find(|name| UNREAD_EXTENSIONS.contains(name)) {
        bail!("it needs {name}, which shaderbook does not read: export it again without that");
    }
    let (root, mut first) = (document.as_json(), None);
    root.validate(root, gltf::json::Path::new, &mut |path, error| {
        let path = path().to_string();
        // Viewers do without these, and so can we.
        if !(path.starts_with("extensionsRequired") || path.ends_with(".min") || path.ends_with(".max")) {
            first.get_or_insert(format!("it is damaged at {path} ({error})"));
        }
    });
    first.map_or(Ok(()), |message| Err(Error::new(message)))
}

struct Scene<'a> {
    document: &'a Document,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl Scene<'_> {
    fn texture(&self, info: &Info, builder: &mut Builder) -> Option<usize> {
        let (texture, sampler) = (info.texture(), info.texture().sampler());
        let webp = texture.extension_value("EXT_texture_webp").and_then(|webp| webp["source"].as_u64());
        let Some(image) = texture.source().or_else(|| self.document.images().nth(webp? as usize)) else {
            builder
                .note(format!("its texture {} is left out: it is in a compressed format", texture.index()));
            return None;
        };
        let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::ClampToEdge => CLAMP_TO_EDGE,
            WrappingMode::MirroredRepeat => MIRRORED_REPEAT,
            WrappingMode::Repeat => REPEAT,
        });
        builder.texture(&format!("images[{}]", image.index()), wrap, |files| match image.source() {
            image::Source::Uri { uri, .. } => load(uri, |name| files.read(name)),
            image::Source::View { view, .. } => {
                let bytes =
                    self.buffers[view.buffer().index()].get(view.offset()..view.offset() + view.length());
                bytes.map(<[u8]>::to_vec).ok_or_else(|| Error::new("it lies past the end of its buffer"))
            }
        })
    }

    fn add_primitive(
        &self,
        primitive: &Primitive,
        name: &str,
        transform: Mat4,
        builder: &mut Builder,
    ) -> Result<()> {
        let (Some(positions), mode) = (primitive.get(&Semantic::Positions), primitive.mode()) else {
            return Ok(());
        };
        if matches!(mode, Mode::Lines | Mode::LineLoop | Mode::LineStrip) {
            builder.note("its lines are left out".into());
            return Ok(());
        }
        if (positions.data_type(), positions.dimensions()) != (DataType::F32, Dimensions::Vec3) {
            bail!(
                "its accessor {} has positions that are not three floats: export it without quantization",
                positions.index()
            );
        }
        let count = primitive.indices().map_or(positions.count(), |indices| indices.count());
        builder.check_room(count / 3, positions.count())?;
        let (material, reader) =
            (primitive.material(), primitive.reader(|buffer| Some(&self.buffers[buffer.index()])));
        let (tint, info) = match material.pbr_specular_glossiness() {
            Some(glossy) => (glossy.diffuse_factor(), glossy.diffuse_texture()),
            None => (
                material.pbr_metallic_roughness().base_color_factor(),
                material.pbr_metallic_roughness().base_color_texture(),
            ),
        };
        let moving = info.as_ref().and_then(Info::texture_transform);
        let set =
            moving.as_ref().and_then(|it| it.tex_coord()).or(info.as_ref().map(Info::tex_coord)).unwrap_or(0);
        let (turn, shift) = moving.map_or((Mat2::IDENTITY, Vec2::ZERO), |it| {
            (Mat2::from_angle(-it.rotation()) * Mat2::from_diagonal(it.scale().into()), it.offset().into())
        });
        let past_the_end = |what| {
            Error::new(format!("it is damaged: the {what} of mesh `{name}` lie past the end of their buffer"))
        };
        let (mut normals, mut tangents) =
            (reader.read_normals().into_iter().flatten(), reader.read_tangents().into_iter().flatten());
        let mut uvs = reader.read_tex_coords(set).into_iter().flat_map(|uvs| uvs.into_f32());
        let mut colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32());
        let (first, linear) = (builder.vertices.len() as u32, Mat3::from_mat4(transform));
        let (for_normals, is_mirrored) = (linear.inverse().transpose(), linear.determinant() < 0.0);
        for position in reader.read_positions().ok_or_else(|| past_the_end("positions"))? {
            let (tangent, color) = (
                Vec4::from(tangents.next().unwrap_or_default()),
                Vec4::from(tint) * colors.next().map_or(Vec4::ONE, Vec4::from),
            );
            builder.vertices.push(ModelVertex {
                position: transform.transform_point3(position.into()),
                normal: for_normals * Vec3::from(normals.next().unwrap_or_default()),
                // glTF's v runs downwards.
                uv: uvs
                    .next()
                    .map_or(Vec2::ZERO, |uv| (turn * Vec2::from(uv) + shift) * vec2(1.0, -1.0) + Vec2::Y),
                tangent: (linear * tangent.truncate()).normalize_or_zero().extend(if is_mirrored {
                    -tangent.w
                } else {
                    tangent.w
                }),
                color: color.truncate().map(to_srgb).extend(color.w),
            });
        }
        let corners: Vec<u32> = match primitive.indices() {
            Some(_) => reader.read_indices().ok_or_else(|| past_the_end("indices"))?.into_u32().collect(),
            None => (0..count as u32).collect(),
        };
        if let Some(corner) = corners.iter().find(|corner| **corner as usize >= positions.count()) {
            bail!(
                "it is damaged: mesh `{name}` names vertex {corner}, but has only {}, counted from 0",
                positions.count()
            );
        }
        let (triangles, corners_of): (_, fn(usize) -> [usize; 3]) = match mode {
            Mode::Triangles => (corners.len() / 3, |at| [3 * at, 3 * at + 1, 3 * at + 2]),
            Mode::TriangleStrip => {
                (corners.len().saturating_sub(2), |at| [at + at % 2, at + 1 - at % 2, at + 2])
            }
            Mode::TriangleFan => (corners.len().saturating_sub(2), |at| [0, at + 1, at + 2]),
            _ => return Ok(()),
        };
        for [a, b, c] in (0..triangles).map(|at| corners_of(at).map(|at| first + corners[at])) {
            builder.polygon(&if is_mirrored { [a, c, b] } else { [a, b, c] })?;
        }
        let texture = info.and_then(|info| self.texture(&info, builder));
        builder.end_part(name, texture);
        Ok(())
    }

    fn add_nodes(&self, roots: Vec<Node>, builder: &mut Builder) -> Result<()> {
        let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, Mat4::IDENTITY, 0)).collect();
        let mut visits = 0;
        while let Some((node, parent, depth)) = pending.pop() {
            visits += 1;
            if depth > self.document.nodes().len() || visits > 1000 * self.document.nodes().len() {
                bail!("it is damaged: its nodes do not form a tree, at node {}", node.index());
            }
            let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            if let Some(mesh) = node.mesh() {
                let name = node.name().or(mesh.name()).unwrap_or_default();
                // The spec places a skinned mesh by its joints alone.
                let placing = if node.skin().is_some() { Mat4::IDENTITY } else { transform };
                mesh.primitives()
                    .try_for_each(|primitive| self.add_primitive(&primitive, name, placing, builder))?;
            }
            let first = pending.len();
            pending.extend(node.children().map(|child| (child, transform, depth + 1)));
            pending[first..].reverse();
        }
        Ok(())
    }
}

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let parsed = Gltf::from_slice_without_validation(bytes);
    let Gltf { document, blob } =
        &parsed.map_err(|error| Error::new(format!("it is damaged, or is not glTF 2.0 ({error})")))?;
    validate(document)?;
    let contents = |buffer: buffer::Buffer| {
        let bytes = match buffer.source() {
            buffer::Source::Bin => Cow::Borrowed(blob.as_deref().unwrap_or_default()),
            buffer::Source::Uri(uri) => Cow::Owned(load(uri, |name| builder.files.read_vertices(name))?),
        };
        if bytes.len() < buffer.length() {
            bail!(
                "it is cut short: its buffer {} has {} bytes of {}",
                buffer.index(),
                bytes.len(),
                buffer.length()
            );
        }
        Ok(bytes)
    };
    let scene = Scene { document, buffers: document.buffers().map(contents).collect::<Result<_>>()? };
    builder.is_faceted = true;
    if let Some(chosen) = document.default_scene().or(document.scenes().next()) {
        return scene.add_nodes(chosen.nodes().collect(), builder);
    }
    for mesh in document.meshes() {
        let name = mesh.name().unwrap_or_default();
        mesh.primitives()
            .try_for_each(|primitive| scene.add_primitive(&primitive, name, Mat4::IDENTITY, builder))?;
    }
    Ok(())
}
