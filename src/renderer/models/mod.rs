//! Reads model files into triangles.

mod builder;
mod gltf;
mod normals;
mod obj;
mod ply;
mod side_files;
mod stl;
mod vertex;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use self::builder::Builder;
use crate::display::file;
use crate::values::error::{Error, Result, bail};
use crate::values::model::Model;

pub fn read(path: &Path) -> Result<Model> {
    let (bytes, mut builder) = (file::read(path)?, Builder::new(path));
    let bytes = bytes.trim_prefix("\u{feff}".as_bytes());
    let parse = || match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        _ if bytes.trim_ascii().is_empty() => bail!("it is empty"),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            bail!("it is a Git LFS pointer, and not the model itself: run `git lfs pull`")
        }
        Some("obj") => obj::read(bytes, &mut builder),
        Some("stl") => stl::read(bytes, &mut builder),
        Some("ply") => ply::read(bytes, &mut builder),
        Some("gltf" | "glb") => gltf::read(bytes, &mut builder),
        _ => bail!(
            "its name does not end in .obj, .stl, .ply, .gltf or .glb: unpack it, or export it as one of those"
        ),
    };
    // The glTF crate panics at some contradictions in a file.
    let parsed = catch_unwind(AssertUnwindSafe(parse))
        .unwrap_or_else(|_| bail!("it is damaged: its parts contradict each other"));
    parsed
        .and_then(|()| builder.finish())
        .map_err(|error| Error::new(format!("cannot load {}: {error}", file::shown(path))))
}
