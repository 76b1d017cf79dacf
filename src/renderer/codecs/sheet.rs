//! Lays labelled pictures out in a grid, as one opaque picture that reads the same in any theme.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::png::Bitmap;
use crate::values::error::{Result, bail};
use crate::values::limits::MAX_SIZE;
use crate::values::pixels::over_checkerboard;

const GAP: usize = 8;
const LINE: usize = RasterHeight::Size16.val();
const GLYPH: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size16);
/// A small picture's cell is widened for up to this many characters of its label.
const LABEL_CHARACTERS: usize = 24;
const PAPER: u8 = 245;
const INK: u8 = 20;

/// Breaks at spaces where it can.
fn wrap(label: &str, width: usize) -> Vec<Vec<char>> {
    let mut lines = Vec::new();
    for paragraph in label.lines() {
        let characters: Vec<char> = paragraph.chars().collect();
        let mut rest = &characters[..];
        while rest.len() > width {
            let end = rest[..=width].iter().rposition(|c| *c == ' ').map_or(width, |space| space + 1);
            lines.push(rest[..end.min(width)].to_vec());
            rest = &rest[end..];
        }
        lines.push(rest.to_vec());
    }
    lines
}

/// `picture` is asked for each tile in turn, so that only one is in memory.
pub fn sheet(
    tiles: &[(&str, [u32; 3])],
    columns: usize,
    mut picture: impl FnMut(usize) -> Result<Bitmap>,
) -> Result<Bitmap> {
    let largest = |axis: usize| tiles.iter().map(|(_, size)| size[axis] as usize).max().unwrap_or(1);
    let longest_label =
        tiles.iter().flat_map(|(label, _)| label.lines()).map(|line| line.chars().count()).max().unwrap_or(0);
    let cell_width = largest(0).max(GLYPH * longest_label.clamp(1, LABEL_CHARACTERS));
    let labels: Vec<_> = tiles.iter().map(|(label, _)| wrap(label, cell_width / GLYPH)).collect();
    let label_height = LINE * labels.iter().map(Vec::len).max().unwrap_or(0) + GAP / 2;
    let (across, down) = (cell_width + GAP, label_height + largest(1) + GAP);
    let (width, height) = (columns * across + GAP, tiles.len().div_ceil(columns) * down + GAP);
    if width.max(height) > MAX_SIZE as usize {
        bail!(
            "{} pictures make a grid of {width}×{height}, and the limit is {MAX_SIZE} a side: use fewer or smaller ones",
            tiles.len()
        );
    }
    let mut pixels = vec![[PAPER, PAPER, PAPER, 255]; width * height];
    let mut put = |x: usize, from_top: usize, [red, green, blue]: [u8; 3]| {
        pixels[(height - 1 - from_top) * width + x] = [red, green, blue, 255]
    };
    for (index, lines) in labels.iter().enumerate() {
        let (left, top) = (GAP + index % columns * across, GAP + index / columns * down);
        for (line, column, character) in lines
            .iter()
            .enumerate()
            .flat_map(|(line, text)| text.iter().enumerate().map(move |(column, c)| (line, column, *c)))
        {
            let glyph = [character, '\u{fffd}']
                .into_iter()
                .find_map(|c| get_raster(c, FontWeight::Regular, RasterHeight::Size16));
            for (y, row) in glyph.iter().flat_map(|glyph| glyph.rows()).enumerate() {
                for (x, cover) in row.iter().enumerate() {
                    let grey = PAPER - (u32::from(PAPER - INK) * u32::from(*cover) / 255) as u8;
                    put(left + column * GLYPH + x, top + line * LINE + y, [grey; 3]);
                }
            }
        }
        let tile = picture(index)?;
        for (y, row) in tile.pixels().rchunks(tile.width as usize).enumerate() {
            for (x, pixel) in row.iter().enumerate() {
                let [red, green, blue, _] = over_checkerboard(*pixel, x, y);
                put(left + x, top + label_height + y, [red, green, blue]);
            }
        }
    }
    Ok(Bitmap { width: width as u32, height: height as u32, rgba: pixels.into_flattened() })
}
