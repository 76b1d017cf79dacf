//! Turns a value at each pixel into colours, with a scale.

use super::picture::Picture;
use crate::display::text;
use crate::values::draw::Image;
use crate::values::image::{Pixels, TargetFormat, over_checkerboard, to_byte};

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
    [red, green, blue, 1.0].map(|channel| to_byte(channel.into()))
}

impl Ramp {
    fn color(self, fraction: f32) -> [u8; 4] {
        if self == Ramp::Grey {
            return opaque([fraction; 3]);
        }
        let place = fraction.clamp(0.0, 1.0) * (HEAT.len() - 1) as f32;
        let low = (place as usize).min(HEAT.len() - 2);
        opaque([0, 1, 2].map(|channel| {
            HEAT[low][channel] + (HEAT[low + 1][channel] - HEAT[low][channel]) * (place - low as f32)
        }))
    }
}

pub fn range_of(values: impl Iterator<Item = f32>) -> [f32; 2] {
    let range = values
        .filter(|value| value.is_finite())
        .map(|value| [value; 2])
        .reduce(|[low, high], [value, _]| [low.min(value), high.max(value)]);
    range.unwrap_or_default()
}

/// One channel goes on the ramp, and two or three go to red, green and blue. `ends` fixes the scale.
pub fn false_color(
    name: &str,
    format: &TargetFormat,
    values: &[Option<[f32; 3]>],
    channels: usize,
    ramp: Ramp,
    ends: Option<[f32; 2]>,
) -> Picture {
    let used = || values.iter().flatten().flat_map(|value| &value[..channels]).copied();
    let range = range_of(used());
    let [low, high] = ends.unwrap_or(range);
    let fraction = |value: f32| if high > low { (value - low) / (high - low) } else { 0.0 };
    let width = format.width as usize;
    let color = |(at, value): (usize, &Option<[f32; 3]>)| match *value {
        None => over_checkerboard([0; 4], at % width, at / width),
        Some(value) if !value[..channels].iter().all(|value| value.is_finite()) => NOT_FINITE,
        Some([value, ..]) if channels == 1 => ramp.color(fraction(value)),
        Some(value) => {
            opaque([0, 1, 2].map(|channel| if channel < channels { fraction(value[channel]) } else { 0.0 }))
        }
    };
    let rgba: Vec<u8> = values.iter().enumerate().flat_map(color).collect();

    let [from, to] = text::distinct(low, high);
    let mut caption = match channels {
        1 => format!("{name}: {from} (dark) to {to} (light)"),
        2 => format!("{name}: x in red and y in green, {from} to {to}"),
        _ => format!("{name}: x, y and z in red, green and blue, {from} to {to}"),
    };
    if used().any(|value| !value.is_finite()) {
        caption += "; NaN or infinity is bright green";
    }
    let bar_ramp = if channels == 1 { ramp } else { Ramp::Grey };
    let bar_row: Vec<u8> =
        (0..width).flat_map(|x| bar_ramp.color(x as f32 / (width - 1).max(1) as f32)).collect();
    let with_scale =
        [&rgba[..], &[245, 245, 245, 255].repeat(width * BAR_HEIGHT / 2), &bar_row.repeat(BAR_HEIGHT)]
            .concat();
    let with_scale = Pixels::rgba(format.width, (with_scale.len() / 4 / width) as u32, with_scale);
    Picture {
        range: Some(range),
        with_scale: Some(Image::Pixels(with_scale).share()),
        ..Picture::of_rgba(caption, [format.width, format.height], rgba)
    }
}
