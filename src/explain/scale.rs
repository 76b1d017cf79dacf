//! Turns a value at each pixel into colours, with a scale.

use glam::Vec3;

use crate::client;
use crate::display::text;
use crate::picture::Picture;
use crate::values::error::Result;
use crate::values::format::Attachment;
use crate::values::image::Image;
use crate::values::pixels::{Pixels, over_checkerboard, to_byte};
use crate::values::recording::Recording;

#[derive(Clone, Copy, PartialEq)]
pub enum Ramp {
    Grey,
    /// Dark blue through red to pale yellow, growing lighter all the way.
    Heat,
}

const HEAT: [[f32; 3]; 5] =
    [[0.04, 0.03, 0.2], [0.35, 0.1, 0.55], [0.8, 0.25, 0.35], [0.97, 0.6, 0.15], [1.0, 0.98, 0.7]];
const NOT_FINITE: [u8; 4] = [0, 255, 0, 255];
const BAR_HEIGHT: usize = 12;

fn opaque([red, green, blue]: [f32; 3]) -> [u8; 4] {
    [to_byte(red.into()), to_byte(green.into()), to_byte(blue.into()), 255]
}

impl Ramp {
    fn color(self, fraction: f32) -> [u8; 4] {
        if self == Ramp::Grey {
            return opaque([fraction; 3]);
        }
        let place = fraction.clamp(0.0, 1.0) * (HEAT.len() - 1) as f32;
        let low = (place as usize).min(HEAT.len() - 2);
        opaque(Vec3::from(HEAT[low]).lerp(HEAT[low + 1].into(), place - low as f32).into())
    }
}

/// A value of one to three channels at each pixel, bottom row first.
pub struct Field {
    pub size: [u32; 2],
    pub channels: usize,
    pub values: Vec<f32>,
    /// Whether each pixel has its value, unless all do.
    pub covered: Option<Vec<bool>>,
}

impl Field {
    /// One channel, which `value` works out from an attachment's pixels.
    pub fn read(
        recording: &Recording,
        attachment: Attachment,
        value: fn(&Pixels, usize) -> f32,
    ) -> Result<Field> {
        let (format, mut values) = (&recording.format, Vec::with_capacity(recording.format.area()));
        client::read_bands(recording, attachment, &mut |band| {
            values.extend((0..band.count()).map(|at| value(&band, at)));
        })?;
        Ok(Field { size: [format.width, format.height], channels: 1, values, covered: None })
    }

    fn pixels(&self) -> impl Iterator<Item = Option<&[f32]>> {
        let is_covered = |at: usize| self.covered.as_ref().is_none_or(|covered| covered[at]);
        self.values
            .chunks_exact(self.channels)
            .enumerate()
            .map(move |(at, value)| is_covered(at).then_some(value))
    }

    /// The least and the greatest of the finite values.
    fn range(&self) -> [f32; 2] {
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        for value in self.pixels().flatten().flatten().filter(|value| value.is_finite()) {
            if *value < low {
                low = *value;
            }
            if *value > high {
                high = *value;
            }
        }
        if low <= high { [low, high] } else { [0.0; 2] }
    }
}

/// One channel goes on the ramp, and two or three go to red, green and blue. `ends` makes a scale of the values' range.
pub fn false_color(name: &str, field: &Field, ramp: Ramp, ends: fn([f32; 2]) -> [f32; 2]) -> Picture {
    let (range, channels, width) = (field.range(), field.channels, field.size[0] as usize);
    let ([low, high], mut are_finite) = (ends(range), true);
    let fraction = |value: f32| if high > low { (value - low) / (high - low) } else { 0.0 };
    let color = |(at, value): (usize, Option<&[f32]>)| match value {
        None => over_checkerboard([0; 4], at % width, at / width),
        Some(value) if !value.iter().all(|value| value.is_finite()) => {
            are_finite = false;
            NOT_FINITE
        }
        Some([value]) => ramp.color(fraction(*value)),
        Some(value) => {
            opaque([fraction(value[0]), fraction(value[1]), value.get(2).map_or(0.0, |z| fraction(*z))])
        }
    };
    let rgba = field.pixels().enumerate().map(color).collect::<Vec<_>>().into_flattened();

    let [from, to] = text::distinct(low, high);
    let mut caption = match channels {
        1 => format!("{name}: {from} (dark) to {to} (light)"),
        2 => format!("{name}: x in red and y in green, {from} to {to}"),
        _ => format!("{name}: x, y and z in red, green and blue, {from} to {to}"),
    };
    if !are_finite {
        caption += "; NaN or infinity is bright green";
    }
    let bar_ramp = if channels == 1 { ramp } else { Ramp::Grey };
    let bar_row: Vec<u8> =
        (0..width).flat_map(|x| bar_ramp.color(x as f32 / (width - 1).max(1) as f32)).collect();
    let with_scale =
        [&rgba[..], &[245, 245, 245, 255].repeat(width * BAR_HEIGHT / 2), &bar_row.repeat(BAR_HEIGHT)]
            .concat();
    let with_scale = Pixels::rgba(field.size[0], (with_scale.len() / 4 / width) as u32, with_scale);
    Picture {
        range: Some(range),
        with_scale: Some(Image::Pixels(with_scale).share()),
        ..Picture::of_rgba(caption, field.size, rgba)
    }
}
