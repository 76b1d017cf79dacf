//! What animations and scrubbed grids share: limits on their size, and a slider over their frames.

use std::time::Duration;

use serde_bytes::ByteBuf;

use crate::client;
use crate::display::html;
use crate::values::error::{Result, bail};
use crate::values::image::Image;
use crate::values::protocol::Encode;
use crate::values::shared::Shared;

pub const MAX_FRAMES: usize = 3600;
/// More than this in one output makes a notebook too heavy to open.
const MAX_INLINE_BYTES: usize = 50 << 20;

pub const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

/// Takes a line such as "frame 120 of 600" now and then.
pub type Progress<'a> = &'a dyn Fn(&str);

pub fn megabytes(bytes: f64) -> String {
    format!("{:.0} MB", (bytes / f64::from(1 << 20)).max(1.0))
}

pub fn check_inline(bytes: usize, fix: &str) -> Result<()> {
    if bytes > MAX_INLINE_BYTES {
        bail!(
            "this output would put {} in the notebook, and the limit is {}: {fix}",
            megabytes(bytes as f64),
            megabytes(MAX_INLINE_BYTES as f64)
        );
    }
    Ok(())
}

pub fn encode(images: Vec<Shared<Image>>, alpha: bool) -> Result<Vec<ByteBuf>> {
    let batches = images.chunks(BATCH).map(|batch| client::ask(Encode { images: batch.to_vec(), alpha }));
    Ok(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Frames travel together, so that one is encoded while the next renders.
pub const BATCH: usize = 8;

/// HTML for a slider over labelled PNGs. Where scripts do not run, it shows `still`.
pub fn scrubber(frames: &[(&str, ByteBuf)], still: &str) -> String {
    let images: String = frames.iter().map(|(label, png)| html::image("image/png", png, label)).collect();
    html::element("scrub", include_str!("scrubber.js"), ("frames", &images), still)
}
