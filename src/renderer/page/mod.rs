//! Writes a view as lowered calls, beside the script that executes them in the reader's WebGL2.

mod scene;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::ZlibEncoder};

use self::scene::Read;
use crate::display::html;
use crate::values::error::Result;
use crate::values::panel::{Panel, Variant};
use serde_json::{Map, json};

const PLAYER: &str = concat!(
    include_str!("player/objects.js"),
    include_str!("player/programs.js"),
    include_str!("player/textures.js"),
    include_str!("player/targets.js"),
    include_str!("player/orbit.js"),
    include_str!("player/machine.js"),
    include_str!("player/pointer.js"),
    include_str!("player/keyboard.js"),
    include_str!("player/widgets.js"),
    include_str!("player/style.js"),
    include_str!("player/state.js"),
    include_str!("player/panel.js"),
    include_str!("player/view.js"),
    "if (!customElements.get(tag)) customElements.define(tag, LiveView);",
);

/// Of the data that `player/scene.d.ts` describes. The JupyterLab extension plays it from saved notebooks.
const FORMAT_VERSION: u32 = 1;
/// The player hides this.
const WHY_STILL: &str = "This is a still. It plays in a trusted notebook, or once its cell has run.";

pub fn html(Panel { parameters, variants }: &Panel, still: &str, read: Read) -> Result<String> {
    let mut resources = Map::new();
    let variants = variants.iter().map(|variant| match variant {
        Variant::Live(view) => scene::json(view, &mut resources, read),
        Variant::Png(png) => Ok(json!({ "png": BASE64_STANDARD.encode(png) })),
    });
    let variants = variants.collect::<Result<Vec<_>>>()?;
    let mut data = json!({ "version": FORMAT_VERSION, "parameters": parameters });
    (data["variants"], data["resources"]) = (variants.into(), resources.into());
    // As base64, nothing of the user's text can mean anything to HTML.
    let packed = pack(data.to_string().as_bytes());
    Ok(html::element("live", PLAYER, ("scene", &packed), &(still.to_owned() + &html::paragraph(WHY_STILL))))
}

/// As zlib in base64.
pub fn pack(bytes: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(4));
    BASE64_STANDARD.encode(
        encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail"),
    )
}
