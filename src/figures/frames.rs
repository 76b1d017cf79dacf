//! What animations and scrubbed grids share: limits on their size, and their encoding.

use std::time::Duration;

use serde_bytes::ByteBuf;

use crate::values::error::{Result, bail};
use crate::values::image::Image;
use crate::values::protocol::Encode;
use crate::values::shared::Shared;
use crate::{client, display};

pub const MAX_FRAMES: usize = 3600;
/// More than this in one output makes a notebook too heavy to open.
const MAX_INLINE_BYTES: usize = 50 << 20;

pub const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

/// What a job says on its way.
#[derive(Clone, Copy)]
pub enum Remark<'a> {
    Note(&'a str),
    /// Such as "frame 120 of 600". It is of no use once the job is done.
    Progress(&'a str),
}

pub type Tell<'a> = &'a dyn Fn(Remark);

/// Tells a Rust cell's reader, or a terminal.
pub fn tell_user(remark: Remark) {
    match remark {
        Remark::Note(note) => eprintln!("{note}"),
        Remark::Progress(line) => display::progress(line),
    }
}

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

pub fn encode(images: Vec<Shared<Image>>) -> Result<Vec<ByteBuf>> {
    let batches = images.chunks(BATCH).map(|batch| client::ask(Encode { images: batch.to_vec() }));
    Ok(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Frames travel together, so that one is encoded while the next renders.
pub const BATCH: usize = 8;
