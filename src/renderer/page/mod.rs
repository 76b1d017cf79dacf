//! Writes a view as lowered calls, beside the script that executes them in the reader's WebGL2.

mod scene;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::ZlibEncoder};

use self::scene::Read;
use crate::display::html;
use crate::values::error::Result;
use crate::values::view::View;

const PLAYER: &str = concat!(
    include_str!("player/objects.js"),
    include_str!("player/programs.js"),
    include_str!("player/textures.js"),
    include_str!("player/targets.js"),
    include_str!("player/orbit.js"),
    include_str!("player/machine.js"),
    include_str!("player/pointer.js"),
    include_str!("player/view.js"),
);

pub fn html(view: &View, still: &str, read: Read) -> Result<String> {
    // As base64, nothing of the user's text can mean anything to HTML.
    let packed = pack(scene::json(view, read)?.to_string().as_bytes());
    Ok(html::element("live", PLAYER, ("scene", &packed), still))
}

/// As zlib in base64.
pub fn pack(bytes: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(4));
    BASE64_STANDARD.encode(
        encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail"),
    )
}
