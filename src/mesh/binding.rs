//! Gives a mesh's data to the attributes that are named for it.

use glam::Vec4;

use super::Mesh;
use crate::canvas::Canvas;
use crate::canvas::buffer::{Buffer, buffer};
use crate::values::constants::TRIANGLES;
use crate::values::error::{OrPanic, Result, bail};
use crate::values::number::LARGEST;

/// Our name for each field, and then the others that tutorials use.
const NAMES: [&[&str]; 5] = [
    &["position", "pos", "vertex"],
    &["normal", "norm"],
    &["uv", "uv0", "texcoord", "texcoords", "texcoord0", "texturecoord"],
    &["tangent"],
    &["color", "colour", "color0"],
];

/// Whether a shader's name, such as `aVertexPosition` or `a_texcoord`, is one of these after a usual prefix.
fn is_spelling(name: &str, spellings: &[&str]) -> bool {
    let name = name.to_ascii_lowercase().replace('_', "");
    let mut prefixes = spellings.iter().filter_map(|spelling| name.strip_suffix(spelling));
    prefixes.any(|prefix| ["", "a", "i", "in", "v"].contains(&prefix.trim_end_matches("vertex")))
}

impl Canvas {
    /// Sets the attributes `position`, `normal`, `uv`, `tangent` and `color`, for this program and later ones.
    ///
    /// The program in use may also spell them as tutorials do: `a_position`, `aPos`, `aVertexNormal`, `a_texcoord`.
    #[track_caller]
    pub fn bind_mesh(&self, mesh: &Mesh) {
        self.bind_fields(mesh).or_panic();
    }

    /// Calls [`Canvas::bind_mesh`], and draws all its triangles.
    #[track_caller]
    pub fn draw_mesh(&self, mesh: &Mesh) {
        self.bind_mesh(mesh);
        self.draw_elements(TRIANGLES, &mesh.indices);
    }

    fn bind_fields(&self, mesh: &Mesh) -> Result<()> {
        let is_white = mesh.colors.iter().all(|color| *color == Vec4::ONE);
        let colors = if is_white { buffer(Vec4::ONE).divisor(LARGEST) } else { buffer(&mesh.colors) };
        let fields: [(u32, Buffer); 5] = [
            (3, buffer(&mesh.positions)),
            (3, buffer(&mesh.normals)),
            (2, buffer(&mesh.uvs)),
            (4, buffer(&mesh.tangents)),
            (4, colors),
        ];
        let declared = self.attribute_names()?;
        if !declared.is_empty()
            && !declared.iter().any(|name| NAMES.iter().any(|names| is_spelling(name, names)))
        {
            bail!(
                "the program in use has the attributes {declared:?}, and a mesh has {:?}: rename them, or set each with `attribute`",
                NAMES.map(|names| names[0])
            );
        }
        for (spellings, (size, data)) in NAMES.iter().zip(fields) {
            let own = declared.iter().map(String::as_str).filter(|name| is_spelling(name, spellings));
            own.chain([spellings[0]]).try_for_each(|name| self.store_attribute(name, size.into(), &data))?;
        }
        Ok(())
    }
}
