//! STL, as text or binary. Its own normals are often zero or stale, so they are made from the corners' order.

use super::builder::Builder;
use super::vertex::ModelVertex;
use crate::values::error::{Error, Result, bail};

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    const HEADER: usize = 84;
    const TRIANGLE: usize = 50;
    let start = &bytes[..bytes.len().min(4 * HEADER)];
    let is_text = start.trim_ascii_start().starts_with(b"solid") && !start.contains(&0);
    if !is_text && let Some(count) = bytes.get(HEADER - 4..HEADER) {
        let (promised, held) =
            (bytemuck::pod_read_unaligned::<u32>(count) as usize, (bytes.len() - HEADER) / TRIANGLE);
        if promised > held {
            bail!(
                "it is cut short, or is not an STL: its header promises {promised} triangles, and it has room for {held}"
            );
        }
        builder.check_room(held, 3 * held)?;
    }
    builder.is_faceted = true;
    // The parser wants a space even where a solid has no name.
    let text = is_text.then(|| {
        String::from_utf8_lossy(bytes).replace("solid\r", "solid \r").replace("solid\n", "solid \n")
    });
    let bytes = text.as_ref().map_or(bytes, String::as_bytes);
    let scene = mesh_loader::stl::from_slice(bytes)
        .map_err(|error| Error::new(format!("it is damaged ({error})")))?;
    for solid in scene.meshes {
        let first = builder.vertices.len() as u32;
        builder.check_room(solid.faces.len(), solid.vertices.len())?;
        builder.vertices.extend(solid.vertices.iter().map(|position| ModelVertex::at((*position).into())));
        solid.faces.iter().try_for_each(|face| builder.polygon(&face.map(|corner| first + corner)))?;
        builder.end_part(&solid.name, None);
    }
    Ok(())
}
