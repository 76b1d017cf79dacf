//! Pictures of our own that take the place of Shadertoy's stock ones, which are not ours to ship.

use std::array;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use xxhash_rust::xxh3::xxh3_64;

use crate::values::constants::*;
use crate::values::numbers::Numbers;
use crate::values::pixels::{Pixels, to_byte};

#[derive(Clone, Copy)]
enum Pattern {
    /// Soft blotches of about this colour.
    Clouds([u8; 3]),
    GreyNoise,
    ColorNoise,
    Bayer,
    Font,
    /// A cube of sky over ground of this colour.
    Sky([u8; 3]),
    GreyVolume,
    ColorVolume,
}

pub struct StandIn {
    pub name: &'static str,
    /// How the name of Shadertoy's file starts.
    stock: &'static str,
    side: u32,
    pattern: Pattern,
}

const fn stand_in(name: &'static str, stock: &'static str, side: u32, pattern: Pattern) -> StandIn {
    StandIn { name, stock, side, pattern }
}

/// Shaders count the texels of noise, so it has the stock size. Photos are smaller, to keep notebooks light.
static ALL: [StandIn; 30] = {
    use Pattern::*;
    [
        stand_in("abstract-1", "52d2a8f5", 256, Clouds([110, 85, 60])),
        stand_in("abstract-2", "bd646477", 256, Clouds([110, 125, 120])),
        stand_in("abstract-3", "8979352a", 256, Clouds([170, 170, 165])),
        stand_in("bayer", "85a6d686", 8, Bayer),
        stand_in("blue-noise", "cb49c003", 1024, ColorNoise),
        stand_in("font", "08b42b43", 512, Font),
        stand_in("gray-noise-medium", "0c7bf5fe", 256, GreyNoise),
        stand_in("gray-noise-small", "0a405623", 64, GreyNoise),
        stand_in("lichen", "fb918796", 256, Clouds([120, 120, 95])),
        stand_in("london", "8de3a392", 256, Clouds([140, 130, 125])),
        stand_in("nyancat", "cbcbb5a6", 256, Clouds([200, 140, 180])),
        stand_in("organic-1", "cd4c518b", 256, Clouds([140, 110, 75])),
        stand_in("organic-2", "92d7758c", 256, Clouds([150, 115, 85])),
        stand_in("organic-3", "79520a3d", 256, Clouds([135, 120, 100])),
        stand_in("organic-4", "3871e838", 256, Clouds([120, 110, 85])),
        stand_in("pebbles", "ad56fba9", 256, Clouds([110, 110, 110])),
        stand_in("rgba-noise-medium", "f735bee5", 256, ColorNoise),
        stand_in("rgba-noise-small", "3083c722", 64, ColorNoise),
        stand_in("rock-tiles", "10eb4fe0", 256, Clouds([140, 120, 100])),
        stand_in("rusty-metal", "95b90082", 256, Clouds([125, 90, 65])),
        stand_in("stars", "e6e5631c", 256, Clouds([25, 25, 40])),
        stand_in("wood", "1f7dca9c", 256, Clouds([150, 100, 55])),
        stand_in("forest", "94284d43", 128, Sky([70, 95, 45])),
        stand_in("forest-blurred", "0681c014", 64, Sky([70, 95, 45])),
        stand_in("st-peters", "488bd403", 128, Sky([110, 80, 50])),
        stand_in("st-peters-blurred", "550a8cce", 64, Sky([110, 80, 50])),
        stand_in("uffizi", "585f9546", 128, Sky([85, 75, 70])),
        stand_in("uffizi-blurred", "793a1056", 64, Sky([85, 75, 70])),
        stand_in("gray-noise-3d", "27012b4e", 32, GreyVolume),
        stand_in("rgba-noise-3d", "aea6b99d", 32, ColorVolume),
    ]
};

pub fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|stand_in| stand_in.name)
}

pub fn named(name: &str) -> Option<&'static StandIn> {
    ALL.iter().find(|stand_in| stand_in.name == name)
}

/// The stand-in for one of Shadertoy's files.
pub fn for_stock(file_name: &str) -> Option<&'static StandIn> {
    ALL.iter().find(|stand_in| file_name.starts_with(stand_in.stock))
}

fn random(place: [u32; 3]) -> [u8; 4] {
    (xxh3_64(place.map(u32::to_le_bytes).as_flattened()) as u32).to_le_bytes()
}

/// From 0 to 1, and it tiles.
fn clouds(place: [f64; 2], seed: u32) -> f64 {
    let octave = |level: u32| {
        let cells = 4 << level;
        let [(x, across), (y, up)] = place.map(|at| at * f64::from(cells)).map(|at| (at as u32, at.fract()));
        let corner = |x: u32, y: u32| f64::from(random([x % cells, y % cells, seed ^ level])[0]) / 255.0;
        let blend = |from: f64, to: f64, share: f64| from + (to - from) * share * share * (3.0 - 2.0 * share);
        let row = |y| blend(corner(x, y), corner(x + 1, y), across);
        blend(row(y), row(y + 1), up)
    };
    [0.35, 0.25, 0.18, 0.12, 0.1].iter().zip(0..).map(|(weight, level)| weight * octave(level)).sum()
}

/// Sixteen rows of sixteen characters by their codes, from the top. Alpha is the distance to the outline, about 0.5.
fn font(x: u32, y: u32, side: u32) -> [u8; 4] {
    let (cell, y) = (side / 16, side - 1 - y);
    let character = char::from((y / cell * 16 + x / cell) as u8);
    let Some(glyph) = get_raster(character, FontWeight::Regular, RasterHeight::Size16) else {
        return [0, 128, 128, 255];
    };
    // The glyph is drawn at twice its size, in the middle of its cell.
    let ink = |x: i32, y: i32| {
        let (column, row) = ((x - cell as i32 / 2 + glyph.width() as i32).div_euclid(2), y.div_euclid(2));
        glyph.pixel(column as usize, row as usize).unwrap_or(0)
    };
    let (x, y) = ((x % cell) as i32, (y % cell) as i32);
    let is_inside = ink(x, y) > 100;
    let around = (-5..=5).flat_map(|dx| (-5..=5).map(move |dy| (dx, dy)));
    let others = around.filter(|(dx, dy)| (ink(x + dx, y + dy) > 100) != is_inside);
    let distance = (f64::from(others.map(|(dx, dy)| dx * dx + dy * dy).min().unwrap_or(36)).sqrt() - 0.5)
        / f64::from(cell);
    [ink(x, y).saturating_mul(2), 128, 128, to_byte(if is_inside { 0.5 - distance } else { 0.5 + distance })]
}

impl StandIn {
    pub fn kind(&self) -> TextureKind {
        match self.pattern {
            Pattern::Sky(_) => TEXTURE_CUBE_MAP,
            Pattern::GreyVolume | Pattern::ColorVolume => TEXTURE_3D,
            _ => TEXTURE_2D,
        }
    }

    /// Whether Shadertoy gives the stock picture a red channel alone.
    pub fn is_red(&self) -> bool {
        matches!(self.pattern, Pattern::GreyNoise | Pattern::Bayer) || self.name == "pebbles"
    }

    fn texel(&self, [x, y, z]: [u32; 3]) -> [u8; 4] {
        let (side, grey) = (self.side, |level| [level, level, level, 255]);
        let [s, t] = [x, y].map(|at| (f64::from(at) + 0.5) / f64::from(side));
        let opaque = |channel: &dyn Fn(usize) -> f64| {
            array::from_fn(|at| if at < 3 { to_byte(channel(at) / 255.0) } else { 255 })
        };
        match self.pattern {
            Pattern::Clouds(tint) => {
                let light = 2.0 * clouds([s, t], xxh3_64(self.name.as_bytes()) as u32);
                opaque(&|at| f64::from(tint[at]) * light)
            }
            Pattern::GreyNoise => grey(random([x, y, 1])[0]),
            // Many shaders rely on green and alpha being red and blue, moved by (37, 17) texels from the top left.
            Pattern::ColorNoise => {
                let period = side.min(256);
                let at = |x: u32, y: u32| random([x % period, y % period, 0]);
                let (own, moved) = (at(x, y), at(x + period - 37, y + 17));
                [own[0], moved[0], own[1], moved[1]]
            }
            Pattern::Bayer => grey(
                (0..3).map(|bit| (((x ^ y) >> bit & 1) * 2 + (y >> bit & 1)) << (6 - 2 * bit)).sum::<u32>()
                    as u8,
            ),
            Pattern::Font => font(x, y, side),
            Pattern::Sky(ground) => {
                let (across, down) = (2.0 * s - 1.0, 2.0 * t - 1.0);
                let up = [-down, -down, 1.0, -1.0, -down, -down][z as usize]
                    / (1.0 + across * across + down * down).sqrt();
                let (sky, share) = (
                    |at: usize| 235.0 - [150.0, 100.0, 20.0][at] * up.max(0.0),
                    (0.5 + 6.0 * up).clamp(0.0, 1.0),
                );
                opaque(&|at| sky(at) * share + f64::from(ground[at]) * (1.0 - share))
            }
            Pattern::GreyVolume => [random([x, y, z])[0], 0, 0, 255],
            Pattern::ColorVolume => random([x, y, z]),
        }
    }

    /// The right way up, as a file's are once loaded.
    pub fn pixels(&self) -> Pixels {
        let (side, kind) = (self.side, self.kind());
        let layers = match kind {
            TEXTURE_CUBE_MAP => 6,
            TEXTURE_3D => side,
            _ => 1,
        };
        let places = (0..side * side * layers).map(|at| [at % side, at / side % side, at / side / side]);
        let bytes = places.flat_map(|place| self.texel(place)).collect();
        Pixels::new(kind, [side, side, layers], 4, Numbers { scalar: UNSIGNED_BYTE, bytes })
    }
}
